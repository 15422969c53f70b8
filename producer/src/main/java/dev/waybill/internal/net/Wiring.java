package dev.waybill.internal.net;

import dev.waybill.internal.model.Activity;
import dev.waybill.internal.net.channel.IoBuffer;
import java.nio.channels.Selector;
import java.util.Queue;

/**
 * What the connections of one loop share.
 *
 * @param unflushed the connections with something new to write, which the loop flushes after the engine's work
 */
record Wiring(
        Selector selector,
        IoBuffer buffer,
        Dialer dialer,
        Errands errands,
        Queue<FramedSocket> unflushed,
        Activity activity) {}
