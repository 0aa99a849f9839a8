package jkiln.host;

import com.sun.tools.javac.file.CacheFSInfo;
import com.sun.tools.javac.file.FSInfo;
import com.sun.tools.javac.util.Context;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Jars kept open between compiles, as one compile sees them. A jar is reused only while its inode, size
 * and change time stand, and is kept only if that time was already in the past (the rule of files/stamps.py).
 * A jar that is dropped closes when the last compile that uses it lets go.
 */
final class Archives extends CacheFSInfo {
    private static final int MOST_OPEN = 2000;
    private static final boolean HAS_CHANGE_TIME = FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
    private static final LinkedHashMap<Path, Jar> OPEN = new LinkedHashMap<>(16, 0.75f, true);

    private final Map<Path, Optional<Jar>> seen = new HashMap<>();

    /** javac installs its own cache of file facts with no way to name another, so this swaps it on the way in. */
    static final class CachingContext extends Context {
        @Override
        public <T> void put(Class<T> type, Factory<T> factory) {
            if (type == FSInfo.class) {
                put(type, type.cast(new Archives()));
            } else {
                super.put(type, factory);
            }
        }
    }

    /** One version of one jar. */
    static final class Jar {
        private final Path path;
        private final Map<String, Object> stamp;
        private final Map<String, View> views = new HashMap<>();
        private volatile List<Path> classPath;

        private Jar(Path path, Map<String, Object> stamp) {
            this.path = path;
            this.stamp = stamp;
        }

        synchronized View view(String release) throws IOException {
            if (!views.containsKey(release)) {
                Map<String, String> options = Map.of("zipinfo-time", "false", "multi-release", release);
                views.put(release, new View(new FSInfo() {}.getJarFSProvider().newFileSystem(path, options)));
            }
            return views.get(release);
        }
    }

    /** A folder of a jar, listed when it is first needed. */
    private static final class Folder {
        private record Listing(List<Path> files, Map<String, Folder> folders) {}

        private final Path path;
        private volatile Listing listing;

        Folder(Path path) {
            this.path = path;
        }

        Listing listing() throws IOException {
            if (listing == null) {
                Listing found = new Listing(new ArrayList<>(), new HashMap<>());
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                    for (Path entry : entries) {
                        if (Files.isDirectory(entry)) {
                            found.folders.put(entry.getFileName().toString(), new Folder(entry));
                        } else {
                            found.files.add(entry);
                        }
                    }
                }
                listing = found;
            }
            return listing;
        }
    }

    /** A jar as one release sees it. */
    static final class View {
        private final FileSystem zip;
        private final Folder root;

        private View(FileSystem zip) {
            this.zip = zip;
            this.root = new Folder(zip.getPath("/"));
        }

        /** The files of a package. Each jar is asked about every package, and most lack its first part or two. */
        List<Path> files(String[] packageParts) throws IOException {
            Folder folder = root;
            for (String part : packageParts) {
                if ((folder = folder.listing().folders.get(part)) == null) {
                    return List.of();
                }
            }
            return folder.listing().files;
        }

        boolean has(String name) {
            return Files.exists(zip.getPath(name));
        }
    }

    static synchronized void forget() {
        OPEN.clear();
    }

    /** The jar at {@code path}, or null if it is not a jar or not safe to keep. */
    Jar jar(Path path) {
        return seen.computeIfAbsent(path, key -> Optional.ofNullable(find(key))).orElse(null);
    }

    private Jar find(Path path) {
        if (!HAS_CHANGE_TIME || !path.toString().endsWith(".jar") || !isFile(path)) {
            return null;
        }
        try {
            Instant now = Instant.now();
            Map<String, Object> stamp = Files.readAttributes(path, "unix:dev,ino,size,lastModifiedTime,ctime");
            Instant changed = ((FileTime) stamp.get("ctime")).toInstant();
            boolean settled = changed.plusMillis(changed.getNano() == 0 ? 2100 : 30).isBefore(now);
            return settled ? keep(path.toAbsolutePath(), stamp) : null;
        } catch (IOException e) {
            return null;
        }
    }

    private static synchronized Jar keep(Path path, Map<String, Object> stamp) {
        Jar jar = OPEN.get(path);
        if (jar == null || !jar.stamp.equals(stamp)) {
            OPEN.put(path, jar = new Jar(path, stamp));
            if (OPEN.size() > MOST_OPEN) {
                OPEN.pollFirstEntry();
            }
        }
        return jar;
    }

    @Override
    public List<Path> getJarClassPath(Path path) throws IOException {
        Jar jar = jar(path);
        if (jar == null) {
            return super.getJarClassPath(path);
        }
        if (jar.classPath == null) {
            jar.classPath = super.getJarClassPath(path);
        }
        return jar.classPath;
    }
}
