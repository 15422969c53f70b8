package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.Request;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Short descriptions of requests and replies, for the trace. */
final class Messages {
    private Messages() {}

    static String describe(Request<?> request, List<Batch> batches) {
        if (request instanceof Produce.Call call) {
            return IntStream.range(0, batches.size())
                    .mapToObj(i -> call.parts().get(i).partition() + " " + batches.get(i))
                    .collect(Collectors.joining("; ", "Produce ", ""));
        }
        return plain(request);
    }

    static String describe(Object reply) {
        if (reply instanceof Produce.Reply produced) {
            return produced.results().stream()
                    .map(result -> result.partition() + " "
                            + (result.error() == ErrorCode.NONE ? "at " + result.baseOffset() : result.error()))
                    .collect(Collectors.joining("; ", "Produce ", ""));
        }
        if (reply instanceof Metadata.Reply metadata) {
            return "Metadata " + metadata.brokers() + " "
                    + metadata.topics().stream().map(Messages::describe).toList();
        }
        return plain(reply);
    }

    private static String describe(Metadata.Topic topic) {
        return topic.error() != ErrorCode.NONE
                ? topic.name() + " " + topic.error()
                : topic.partitions().stream()
                        .map(partition -> partition.leader() + "/" + partition.leaderEpoch())
                        .collect(Collectors.joining(
                                " ",
                                topic.name() + " id " + topic.id().toString().substring(0, 4) + " leaders/epochs ",
                                ""));
    }

    private static String plain(Object message) {
        return message.getClass().getEnclosingClass().getSimpleName()
                + message.toString().replaceFirst("^\\w+", "");
    }
}
