package dev.waybill.internal.engine.spool;

import dev.waybill.internal.buffer.SpoolEntrance;
import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.spool.Spool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a spool's records from going to any cluster but the one that it first reached. */
final class ClusterCheck {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterCheck.class);

    private final EngineContext context;
    private final ControlChannel control;
    private final Spool spool;
    private final SpoolEntrance entrance;
    private @Nullable String warnedOf;

    ClusterCheck(EngineContext context, ControlChannel control, Spool spool, SpoolEntrance entrance) {
        this.context = context;
        this.control = control;
        this.spool = spool;
        this.entrance = entrance;
    }

    /** Whether the metadata, as far as there is any, is that of the spool's cluster. */
    boolean isConfirmed() {
        String reached = context.cluster().id();
        if (reached != null && !reached.isEmpty() && entrance.clusterId().isEmpty()) {
            spool.setClusterId(reached);
        }
        boolean confirmed = entrance.belongsTo(reached);
        if (!confirmed && reached != null && !reached.equals(warnedOf)) {
            warnedOf = reached;
            LOG.error("Nothing is sent. The spool waits for {}", describeForeign(reached));
        }
        return confirmed;
    }

    /** What records wait for until then, to follow those words. */
    String waitingFor() {
        String trouble = control.trouble();
        return trouble != null
                ? "an answer from the cluster: " + trouble
                : describeForeign(context.cluster().id());
    }

    String describeForeign(@Nullable String reached) {
        return "its own cluster: the spool in " + spool.location() + " belongs to cluster " + entrance.clusterId()
                + ", and the brokers " + (reached == null ? "give no id" : "are of cluster " + reached)
                + ". Check bootstrap.servers, or send the records there with `waybill spool drain --new-cluster`";
    }
}
