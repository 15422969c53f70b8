package dev.waybill.internal.net;

import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.net.channel.IoBuffer;
import java.nio.channels.Selector;
import java.util.Queue;

/**
 * What the connections of one loop share.
 *
 * @param unflushed the connections with something new to write, which the loop flushes after the engine's work
 */
record LoopContext(
        Selector selector,
        IoBuffer buffer,
        Connector connector,
        BlockingTasks blockingTasks,
        Queue<FramedSocket> unflushed,
        ProducerListener listener) {}
