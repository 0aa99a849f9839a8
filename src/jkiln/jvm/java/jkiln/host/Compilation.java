package jkiln.host;

import com.sun.source.util.JavacTask;
import com.sun.tools.javac.main.Main;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.PropagatedException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import javax.tools.JavaFileObject;

/** One run of javac's command line, with its files and its text captured. Python sets the public fields. */
public final class Compilation {
    public static final int CANCELLED = -1;
    public static final int NEEDS_ISOLATION = -2;

    /** What relative paths are resolved against; null where the process has the caller's directory. */
    public String anchor;
    /** The caller's CLASSPATH, wildcards expanded; null if it has none. */
    public String classPath;
    public String charset = "UTF-8";
    /** A language tag for messages; null for the JVM's own. */
    public String language;
    /** Sees the task after the options are read and before the first file is parsed. */
    public Consumer<JavacTask> extension;
    /** Set for a shard, and for a compile whose warnings and uses are traced. */
    public Share share;
    /** Set for an incremental compile. */
    public Earlier earlier;

    final List<JavaFileObject> memorySources = new ArrayList<>();
    final Transcript transcript = new Transcript();
    HostFileManager files;
    Lookups lookups;
    private HostLog log;
    private volatile boolean cancelled;

    /** Unwinds javac, which passes a PropagatedException's cause on to its caller. */
    private static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 0;
        final int code;

        Stop(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    static RuntimeException stop(int code) {
        return new PropagatedException(new Stop(code));
    }

    public void addSource(String name, String text) {
        memorySources.add(new MemorySource(name, text));
    }

    public void cancel() {
        cancelled = true;
    }

    void checkCancelled() {
        if (cancelled) {
            throw stop(CANCELLED);
        }
        if (share != null && share.abandoned()) {
            throw stop(Main.Result.ERROR.exitCode);
        }
    }

    /** Whether this run's request has the process to itself, and so may run users' code. */
    boolean isolated() {
        return anchor == null;
    }

    /** Runs javac and returns its exit code, or one of the codes above. A zero byte precedes each argument. */
    public int run(byte[] words) throws IOException {
        int exitCode = compile(words);
        if (share != null) {
            log.trace.finish(exitCode);
        }
        return exitCode;
    }

    private int compile(byte[] words) throws IOException {
        String[] parts = new String(words, System.getProperty("sun.jnu.encoding")).split("\0", -1);
        String[] arguments = Arrays.copyOfRange(parts, 1, parts.length);
        Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
        boolean amongProcessors = isolated() && share == null;
        PrintWriter out = writer(amongProcessors ? System.out : transcript.stream(Transcript.OUT));
        PrintWriter err = writer(amongProcessors ? System.err : transcript.stream(Transcript.ERR));
        Context context = new Archives.CachingContext();
        if (language != null) {
            context.put(Locale.class, Locale.forLanguageTag(language));
        }
        log = new HostLog(context, out, err);
        if (earlier != null) {
            lookups = new Lookups(earlier, share != null && share.recordsUses);
        }
        if (share != null) {
            log.trace = new Trace(share, log);
            HostCompiler.preRegister(context, this, log.trace);
        }
        if (!amongProcessors) {
            HostScanners.preRegister(context);
        }
        HostFileManager.preRegister(context, this);
        HostArguments.preRegister(context, this);
        Memory.RUNNING.incrementAndGet();
        try {
            return new Main("javac").compile(arguments, context).exitCode;
        } catch (RuntimeException thrown) {
            if ((thrown instanceof PropagatedException ? thrown.getCause() : thrown) instanceof Stop stop) {
                return stop.code;
            }
            return uncaught(thrown, err);
        } catch (Error thrown) {
            return uncaught(thrown, err);
        } finally {
            Memory.RUNNING.decrementAndGet();
            out.flush();
            err.flush();
            if (files != null) {
                files.close();
            }
        }
    }

    /** What the java launcher does when a plugin's exception leaves javac's main method. */
    private static int uncaught(Throwable thrown, PrintWriter err) {
        err.print("Exception in thread \"main\" ");
        thrown.printStackTrace(err);
        return 1;
    }

    private PrintWriter writer(OutputStream stream) {
        return new PrintWriter(stream, true, Charset.forName(charset));
    }

    /** The pickled tuple (transcript, diagnostics, outputs), and then the trace and the lookups if there are any. */
    public byte[] report() {
        Pickle pickle = new Pickle();
        pickle.open().add(transcript.bytes());
        log.describe(pickle);
        if (files == null) {
            pickle.open().close();
        } else {
            files.outputs.describe(pickle);
        }
        if (share != null && share.obstacle() == null) {
            log.trace.describe(pickle);
            if (share.recordsUses) {
                lookups.describe(pickle);
            }
        }
        return pickle.close().finish();
    }
}
