package dev.waybill.simulation;

import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.engine.ProducerCore;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.world.World;
import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Stands in for two billion records: where the engine and a log agree on the next sequence number, it moves both to
 * just below the largest. It reaches into the engine so that the product needs no switch for it.
 */
final class SequenceJump {
    private SequenceJump() {}

    static void toNearOverflow(World world, Cluster cluster, ProducerCore core) {
        if (!core.shared().incomplete.isAllDecided()) {
            return;
        }
        int target = Integer.MAX_VALUE - world.random().between(0, 8);
        Map<?, ?> senders = (Map<?, ?>) read(read(core.engine(), "sender"), "partitions");
        List<PartitionBuffer> partitionBuffers = senders.keySet().stream()
                .map(PartitionBuffer.class::cast)
                .sorted(Comparator.comparing(
                        partitionBuffer -> partitionBuffer.partition().toString()))
                .toList();
        for (PartitionBuffer partitionBuffer : partitionBuffers) {
            Object sequences = read(senders.get(partitionBuffer), "sequences");
            int next = (int) read(sequences, "nextSequence");

            if (read(sequences, "producer") instanceof ProducerId producer
                    && cluster.skipSequences(
                            partitionBuffer.partition(), producer.id(), producer.epoch(), next, target)) {
                write(sequences, "nextSequence", target);
            }
        }
    }

    private static Object read(Object owner, String name) {
        try {
            return field(owner, name).get(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The engine has changed under the simulation", e);
        }
    }

    private static void write(Object owner, String name, int value) {
        try {
            field(owner, name).setInt(owner, value);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The engine has changed under the simulation", e);
        }
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
