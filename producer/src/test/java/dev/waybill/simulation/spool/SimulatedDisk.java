package dev.waybill.simulation.spool;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.World;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A folder on a disk that fills up, fails, hangs and loses power. It outlives the processes that use it. */
final class SimulatedDisk {
    private final World world;
    private final SeededRandom random;
    private final Hazards hazards;
    private final long maxBytes;
    private final int sectorBytes;
    private final Map<String, SimulatedFile> files = new TreeMap<>();

    /** The directory as of its last sync. */
    private final Map<String, SimulatedFile> storedFiles = new TreeMap<>();

    private long capacity = Long.MAX_VALUE;

    SimulatedDisk(World world, Hazards hazards, long maxBytes) {
        this.world = world;
        this.random = world.random();
        this.hazards = hazards;
        this.maxBytes = maxBytes;
        this.sectorBytes = random.pick(16, 128, 512);
    }

    Map<String, SimulatedFile> files() {
        return files;
    }

    long usedBytes() {
        long bytes = 0;
        for (SimulatedFile file : files.values()) {
            bytes += file.size();
        }
        return bytes;
    }

    /** Others take all the room that is free now. */
    void fill() {
        capacity = usedBytes() + random.between(0, 300);
    }

    void makeRoom() {
        capacity = Long.MAX_VALUE;
    }

    void losePower() {
        Set<String> names = new TreeSet<>(files.keySet());
        names.addAll(storedFiles.keySet());
        for (String name : names) {
            if (files.get(name) != storedFiles.get(name) && random.oneIn(2)) {
                world.trace("the directory entry of %s goes back", name);
                files.compute(name, (unused, current) -> storedFiles.get(name));
            }
        }
        files.values().forEach(file -> file.losePower(random));
        syncFolder();
    }

    private void syncFolder() {
        storedFiles.clear();
        storedFiles.putAll(files);
    }

    /** One process's view. Once that has died, every call throws {@link Crash}. */
    final class Mount implements Disk {
        private final Set<SimulatedFile> failed = new HashSet<>();
        int syncs;
        long bytesRead;
        long bytesWritten;

        /** What each sync takes beyond its random time. */
        long slowSyncNs;

        /** Whether every read fails, as one of a bad sector does. */
        boolean unreadable;

        private int changesLeft = Integer.MAX_VALUE;
        private Hazard cause;
        private boolean running;
        private boolean dead;

        /** Kills the process in its so-manieth change to the disk from now. */
        void crashAfter(int changes, Hazard hazard) {
            changesLeft = changes;
            cause = hazard;
        }

        /** From now on, syncs take time in which the rest of the world goes on. */
        void setRunning() {
            running = true;
        }

        void kill() {
            dead = true;
        }

        boolean isDead() {
            return dead;
        }

        @Override
        public String location() {
            return "the simulated folder";
        }

        @Override
        public List<String> list() {
            return List.copyOf(files.keySet());
        }

        @Override
        public DiskFile create(String name) throws IOException {
            change("create", name);
            failSometimes(Hazard.FAILED_WRITE);
            SimulatedFile file = files.computeIfAbsent(name, unused -> new SimulatedFile(sectorBytes));
            file.truncate(0);
            return new Open(name, file);
        }

        @Override
        public DiskFile open(String name) throws IOException {
            if (!files.containsKey(name)) {
                throw new NoSuchFileException(name);
            }
            return new Open(name, files.get(name));
        }

        @Override
        public void delete(String name) throws IOException {
            if (files.containsKey(name)) {
                change("delete", name);
                failSometimes(Hazard.FAILED_WRITE);
                files.remove(name);
            }
        }

        @Override
        public void syncFolder() throws IOException {
            change("sync", "the folder");
            failSometimes(Hazard.FAILED_SYNC);
            SimulatedDisk.this.syncFolder();
        }

        @Override
        public long freeBytes() {
            return Math.max(0, capacity - usedBytes());
        }

        @Override
        public void close() {}

        private void change(String what, String name) {
            if (!dead && changesLeft-- == 0) {
                hazards.note(cause);
                dead = true;
            }
            if (dead) {
                throw new Crash();
            }
            world.trace("disk: %s %s", what, name);
        }

        private void failSometimes(Hazard hazard) throws IOException {
            if (hazards.strikes(hazard, 40)) {
                throw new IOException("Input/output error");
            }
        }

        private final class Open implements DiskFile {
            private final String name;
            private final SimulatedFile file;

            Open(String name, SimulatedFile file) {
                this.name = name;
                this.file = file;
            }

            @Override
            public long size() {
                return file.size();
            }

            @Override
            public void read(long position, byte[] to, int offset, int length) throws IOException {
                if (unreadable) {
                    throw new IOException("Input/output error");
                } else if (running) {
                    failSometimes(Hazard.FAILED_READ);
                }
                bytesRead += length;
                file.read(position, to, offset, length);
            }

            @Override
            public void write(long position, byte[] from, int offset, int length) throws IOException {
                world.check(!failed.contains(file), "%s is written again after its sync failed", name);
                int fits = (int) Math.max(
                        0, Math.min(length, file.size() - position + Math.min(freeBytes(), Integer.MAX_VALUE)));
                boolean fails = !dead && (changesLeft == 0 || hazards.strikes(Hazard.FAILED_WRITE, 60));
                if (!dead) {
                    // A frame starts with its type, so this leaves out the zeros that are written ahead.
                    bytesWritten += from[offset] == 0 ? 0 : length;
                    file.write((int) position, from, offset, fails ? random.between(0, fits) : fits);
                }
                change(world.isTracing() ? "write " + length + " at " + position + " of" : "", name);
                world.check(
                        usedBytes() <= maxBytes, "The spool takes %d bytes, and may take %d", usedBytes(), maxBytes);
                if (fails || fits < length) {
                    throw new IOException(fails ? "Input/output error" : "No space left on device");
                }
            }

            @Override
            public void truncate(long size) throws IOException {
                world.check(!failed.contains(file), "%s is cut after its sync failed", name);
                change("truncate", name);
                failSometimes(Hazard.FAILED_WRITE);
                file.truncate((int) size);
            }

            @Override
            public void sync() throws IOException {
                if (running && !dead) {
                    world.pause(slowSyncNs + random.spanNs(hazards.strikes(Hazard.DISK_HANGS, 40) ? 4_000 : 3));
                }
                change("sync", name);
                syncs++;
                if (hazards.strikes(Hazard.FAILED_SYNC, 25)) {
                    failed.add(file);
                    file.failSync(random);
                    throw new IOException("Input/output error");
                }
                file.sync();
            }

            @Override
            public void close() {}
        }
    }
}
