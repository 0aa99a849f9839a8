package jkiln.host;

import com.sun.tools.javac.code.Lint.LintCategory;
import com.sun.tools.javac.file.FSInfo;
import com.sun.tools.javac.file.JavacFileManager;
import com.sun.tools.javac.file.PathFileObject;
import com.sun.tools.javac.jvm.Target;
import com.sun.tools.javac.main.Option;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;
import java.util.zip.ZipFile;
import javax.tools.FileObject;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.StandardLocation;

/** javac's file manager, with the caller's directory, outputs held in memory and jars kept open. */
final class HostFileManager extends JavacFileManager {
    private static final String PLUGIN_LIST = "META-INF/services/com.sun.source.util.Plugin";

    /** One element of the class path: a jar that is kept open, or else a location that holds it alone. */
    private record Element(Path path, Archives.View jar) implements Location {
        @Override
        public String getName() {
            return "ELEMENT";
        }

        @Override
        public boolean isOutputLocation() {
            return false;
        }
    }

    final Outputs outputs;
    private final Context context;
    private final Compilation compilation;
    private List<Path> classPath;
    private List<Element> elements;

    static void preRegister(Context context, Compilation compilation) {
        context.put(JavaFileManager.class,
                (Context.Factory<JavaFileManager>) c -> compilation.files = new HostFileManager(c, compilation));
    }

    private HostFileManager(Context context, Compilation compilation) {
        super(context, true, null);
        this.context = context;
        this.compilation = compilation;
        this.outputs = new Outputs(this, compilation.isolated());
        if (!compilation.isolated()) {
            Path anchor = Path.of(compilation.anchor);
            setPathFactory((first, more) -> anchor.resolve(Path.of(first, more)));
        }
    }

    @Override
    public boolean handleOptions(Map<Option, String> given) {
        if (compilation.classPath != null && !given.containsKey(Option.CLASS_PATH)) {
            handleOption(Option.CLASS_PATH, compilation.classPath);
        }
        return super.handleOptions(given);
    }

    boolean lints(LintCategory category) {
        return lint.isEnabled(category);
    }

    // Reading

    private List<Element> elements() throws IOException {
        List<Path> paths = List.copyOf(getLocationAsPaths(StandardLocation.CLASS_PATH));
        if (!paths.equals(classPath)) {
            classPath = paths;
            elements = new ArrayList<>();
            // javac has warned of these paths already.
            Log.DiagnosticHandler silence = log.new DiscardDiagnosticHandler();
            try {
                for (Path path : paths) {
                    Element element = new Element(path, keptOpen(path));
                    if (element.jar == null) {
                        setLocationFromPaths(element, List.of(path));
                    }
                    elements.add(element);
                }
            } finally {
                log.popDiagnosticHandler(silence);
            }
        }
        return elements;
    }

    private Archives.View keptOpen(Path path) {
        Archives.Jar jar = FSInfo.instance(context) instanceof Archives archives ? archives.jar(path) : null;
        try {
            return jar == null ? null : jar.view(Target.instance(context).multiReleaseValue());
        } catch (IOException | UnsupportedOperationException damaged) {
            return null; // javac opens it again and words the error
        }
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        compilation.checkCancelled();
        Iterable<JavaFileObject> found = listPath(location, packageName, kinds, recurse);
        if (compilation.lookups == null) {
            return found;
        }
        if (!recurse && Lookups.LOCATIONS.contains(location)) {
            return compilation.lookups.list(location, packageName, kinds, found);
        }
        return StreamSupport.stream(found.spliterator(), false).filter(file -> !hides(file)).toList();
    }

    @Override
    public JavaFileObject getJavaFileForInput(Location location, String className, Kind kind) throws IOException {
        if (location == StandardLocation.CLASS_OUTPUT && className.equals("module-info") && options.isSet("nomodules")) {
            return null;
        }
        JavaFileObject file = super.getJavaFileForInput(location, className, kind);
        return hides(file) ? null : file;
    }

    /** Whether an earlier compile wrote the file, so that a clean one would not find it. */
    boolean hides(FileObject file) {
        return compilation.lookups != null && compilation.lookups.hides(file);
    }

    private Iterable<JavaFileObject> listPath(Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        if (location != StandardLocation.CLASS_PATH || recurse) {
            return super.list(location, packageName, kinds, recurse);
        }
        List<JavaFileObject> found = new ArrayList<>();
        String[] parts = packageName.isEmpty() ? new String[0] : packageName.split("\\.");
        for (Element element : elements()) {
            if (element.jar == null) {
                super.list(element, packageName, kinds, false).forEach(found::add);
                continue;
            }
            for (Path file : element.jar.files(parts)) {
                if (kinds.contains(getKind(file))) {
                    found.add(PathFileObject.forJarPath(this, file, element.path));
                }
            }
        }
        return found;
    }

    /** javac asks on every compile, to look for plugins that start themselves. */
    @Override
    public ClassLoader getClassLoader(Location location) {
        if (compilation.isolated() && compilation.share == null) {
            return super.getClassLoader(location);
        }
        if (location != StandardLocation.CLASS_PATH || offersPlugins()) {
            throw Compilation.stop(Compilation.NEEDS_ISOLATION);
        }
        return ClassLoader.getPlatformClassLoader();
    }

    private boolean offersPlugins() {
        for (Path path : getLocationAsPaths(StandardLocation.CLASS_PATH)) {
            Archives.View jar = keptOpen(path);
            if (jar != null ? jar.has(PLUGIN_LIST) : holds(path, PLUGIN_LIST)) {
                return true;
            }
        }
        return false;
    }

    private static boolean holds(Path element, String name) {
        if (!Files.isRegularFile(element)) {
            return Files.exists(element.resolve(name));
        }
        try (ZipFile zip = new ZipFile(element.toFile())) {
            return zip.getEntry(name) != null;
        } catch (IOException damaged) {
            return false; // a class loader passes over it too
        }
    }

    @Override
    public FileObject getFileForInput(Location location, String packageName, String name) throws IOException {
        if (location.isOutputLocation() && hasLocation(location)) {
            Outputs.File file = getFileForOutput(location, packageName, name, null);
            if (file.isWritten()) {
                return file;
            }
        }
        FileObject file = super.getFileForInput(location, packageName, name);
        return hides(file) ? null : file;
    }

    // Writing

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject sibling)
            throws IOException {
        compilation.checkCancelled();
        // Without -d, a generated source counts as lying in its package's folder under the current one.
        FileObject beside = sibling instanceof MemorySource ? getJavaFileObject(sibling.getName()) : unwrap(sibling);
        JavaFileObject onDisk = super.getJavaFileForOutput(location, className, kind, beside);
        return outputs.new File(onDisk, location.getName(), className.replace('.', '/') + kind.extension, sibling);
    }

    @Override
    public Outputs.File getFileForOutput(Location location, String packageName, String name, FileObject sibling)
            throws IOException {
        FileObject onDisk = super.getFileForOutput(location, packageName, name, unwrap(sibling));
        String relativeName = packageName.isEmpty() ? name : packageName.replace('.', '/') + "/" + name;
        return outputs.new File((JavaFileObject) onDisk, location.getName(), relativeName, log.currentSourceFile());
    }

    // Questions about files that javac's own manager did not make

    static FileObject unwrap(FileObject file) {
        return switch (file) {
            case Outputs.File output -> output.onDisk();
            case Lookups.Watched watched -> watched.onDisk();
            case null, default -> file;
        };
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Lookups.StandIn standIn
                ? standIn.binaryName : super.inferBinaryName(location, (JavaFileObject) unwrap(file));
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return super.isSameFile(unwrap(a), unwrap(b));
    }

    @Override
    public boolean contains(Location location, FileObject file) throws IOException {
        return file instanceof MemorySource ? location == StandardLocation.SOURCE_PATH : super.contains(location, file);
    }

    @Override
    public Location getLocationForModule(Location location, JavaFileObject file) throws IOException {
        return super.getLocationForModule(location, (JavaFileObject) unwrap(file));
    }

    @Override
    public Path asPath(FileObject file) {
        return super.asPath(unwrap(file));
    }
}
