package dev.waybill.simulation.cluster;

import dev.waybill.internal.link.Link;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The network between the producer and the model cluster. */
public final class ModelNetwork implements Network {
    /** No fault holds up a request, a reply or a write for longer. */
    public static final int LONGEST_DELAY_MS = 4_000;

    private final World world;
    private final Cluster cluster;
    private final Consumer<Runnable> onNetworkThread;
    private final List<ModelLink> links = new ArrayList<>();

    /**
     * Joins a producer to the cluster.
     *
     * @param cluster null if every connection is refused
     * @param onNetworkThread hands one event to the engine, as the real loop would
     */
    public ModelNetwork(World world, Cluster cluster, Consumer<Runnable> onNetworkThread) {
        this.world = world;
        this.cluster = cluster;
        this.onNetworkThread = onNetworkThread;
    }

    @Override
    public Link connect(Endpoint endpoint, String clusterId, Link.Listener listener) {
        ModelLink link = new ModelLink(world, cluster, "link " + links.size(), listener, onNetworkThread);
        links.add(link);
        link.connect(endpoint, clusterId != null);
        return link;
    }

    /** Closes what is still open, as the real loop does when the engine has stopped. */
    public void close() {
        links.forEach(ModelLink::close);
    }
}
