package dev.waybill.simulation.spool;

import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.FrameReader;
import dev.waybill.internal.spool.format.SegmentName;
import dev.waybill.internal.wire.batch.EncodedRecords;
import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.World;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Damages segments, and knows which records that may cost: those of the frame that was hit, and no others. */
final class BitFlips {
    private record Place(int from, int to, Frame frame) {}

    private final World world;
    private final SimulatedDisk disk;
    private final Set<Integer> hit = new HashSet<>();

    BitFlips(World world, SimulatedDisk disk) {
        this.world = world;
        this.disk = disk;
    }

    boolean mayHaveCost(int id) {
        return hit.contains(id);
    }

    /** Flips one bit, and says whether there was one. It spares a last group, where nobody can tell that from a tear. */
    boolean flip() {
        List<String> names = disk.files().keySet().stream()
                .filter(name -> SegmentName.parse(name) != null)
                .toList();
        if (names.isEmpty()) {
            return false;
        }
        String name = world.random().pick(names);
        SimulatedFile file = disk.files().get(name);
        List<Place> places = places(SegmentName.parse(name), file.stored());
        int confirmed = places.stream()
                .mapToInt(place -> place.frame() instanceof Frame.Commit commit ? commit.groupStart() : 0)
                .max()
                .orElse(0);
        List<Place> targets = places.stream()
                .filter(place -> place.to() <= confirmed || isSummary(place.frame()))
                .toList();
        if (targets.isEmpty()) {
            return false;
        }
        Place target = world.random().pick(targets);
        if (target.frame() instanceof Frame.Records frame) {
            for (EncodedRecords.Cursor record = frame.records().cursor(); record.next(); ) {
                hit.add(Payload.id(ByteBuffer.wrap(record.copy().value())));
            }
        }
        world.trace("a bit flips in %s at %d, in %s", name, target.from(), target.frame());
        file.flip(
                world.random().between(target.from(), target.to() - 1),
                world.random().between(0, 7));
        return true;
    }

    private static boolean isSummary(Frame frame) {
        return frame instanceof Frame.Index || frame instanceof Frame.Extent || frame instanceof Frame.Seal;
    }

    private static List<Place> places(SegmentName name, byte[] bytes) {
        FrameReader reader = new FrameReader(
                (position, to, length) -> System.arraycopy(bytes, position, to, 0, length), name, bytes.length);
        List<Place> places = new ArrayList<>();
        try {
            for (int position = 0; position < bytes.length; ) {
                FrameReader.Span span = reader.read(position, bytes.length);
                if (span.frame() != null) {
                    places.add(new Place(position, span.end(), span.frame()));
                }
                position = span.end();
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return places;
    }
}
