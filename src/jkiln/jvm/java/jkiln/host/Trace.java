package jkiln.host;

import com.sun.tools.javac.code.Lint.LintCategory;
import com.sun.tools.javac.code.Preview;
import com.sun.tools.javac.code.Source;
import com.sun.tools.javac.comp.Check;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.JCDiagnostic;
import com.sun.tools.javac.util.Log;
import com.sun.tools.javac.util.MandatoryWarningHandler;
import com.sun.tools.javac.util.Options;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.tools.JavaFileObject;

/** Records what one shard warned of and in the course of what work. jvm/trace.py describes the result. */
final class Trace {
    private static final int PRINTED = 0;
    private static final int MENTION = 1;
    private static final int NEED = 2;

    /** The events of one step, which may only be about {@code file} unless that is null. */
    static final class Step {
        final File file;
        final List<Consumer<Pickle>> events = new ArrayList<>();

        Step(File file) {
            this.file = file;
        }

        void describe(Pickle pickle) {
            pickle.open();
            events.forEach(event -> event.accept(pickle));
            pickle.close();
        }
    }

    /** A class that is not local, or a package or module declaration. */
    static final class Node {
        final Step attribution;
        final Step flow;
        final List<List<String>> superclassesInside = new ArrayList<>();
        List<String> superclasses = List.of();
        String owner;

        Node(File file) {
            attribution = new Step(file);
            flow = new Step(file);
        }
    }

    static final class File {
        final String name;
        final Step parsing = new Step(this);
        final Step entering = new Step(this);
        final Map<String, Node> nodes = new LinkedHashMap<>();
        final List<String> declared = new ArrayList<>();
        final Uses uses = new Uses();
        Boolean owned;

        File(String name) {
            this.name = name;
        }

        Node node(String id) {
            return nodes.computeIfAbsent(id, key -> new Node(this));
        }
    }

    final Share share;
    final Map<JavaFileObject, File> files = new LinkedHashMap<>();
    final List<String> queue = new ArrayList<>();
    final Step opening = new Step(null);
    final Step entering = new Step(null);
    /** For what javac says as it ends, which is rebuilt from the rest but for the note on simplified errors. */
    final Step closing = new Step(null);
    Step step = opening;
    /** How many fields' initializers are being evaluated as constants. */
    int openConstants;

    private final HostLog log;
    private final List<String> enteringOrder = new ArrayList<>();
    private final List<Consumer<Pickle>> summaries = new ArrayList<>();
    private int mostWarnings = Integer.MAX_VALUE;
    private int mostErrors;
    private boolean tracesErrors;

    Trace(Share share, HostLog log) {
        this.share = share;
        this.log = log;
    }

    boolean owns(JavaFileObject source) {
        File file = files.get(source);
        if (file != null && file.owned == null) {
            file.owned = share.claim(file.name, this);
        }
        return file == null || file.owned;
    }

    void need(List<String> superclasses) {
        if (step != null && !superclasses.isEmpty()) {
            step.events.add(pickle -> pickle.open().add(NEED).addAll(superclasses).close());
        }
    }

    void written(JCDiagnostic diagnostic, HostLog.Entry entry, String text) {
        String category = diagnostic.isMandatory() && diagnostic.hasLintCategory()
                ? diagnostic.getLintCategory().option : null;
        Consumer<Pickle> event = pickle -> {
            entry.describe(pickle.open().add(PRINTED).add(text).add(category));
            pickle.close();
        };
        if (diagnostic.getType() == JCDiagnostic.DiagnosticType.ERROR && !canPlaceError(diagnostic.getSource())) {
            share.obstruct("there are errors");
        } else if (step != closing) {
            if (openConstants > 0) {
                // It comes whenever some class first needs the value, and no trace says when that is.
                share.obstruct("a warning is about the value of a constant in " + entry.path());
            }
            add(diagnostic.getSource(), event);
        } else if (diagnostic.getCode().equals("compiler.note.compressed.diags")) {
            closing.events.add(event);
        }
    }

    private boolean canPlaceError(JavaFileObject source) {
        File file = files.get(source);
        return tracesErrors && openConstants == 0 && file != null && owns(source)
                && (step == entering || (step != null && step.file == file));
    }

    private void add(JavaFileObject source, Consumer<Pickle> event) {
        File file = files.get(source);
        if (step == entering && (file != null || source == null)) {
            enteringOrder.add(file == null ? null : file.name);
            (file == null ? entering : file.entering).events.add(event);
        } else if (step != null && step != entering && step.file == file && (file != null || source == null)) {
            step.events.add(event);
        } else {
            share.obstruct("a warning belongs to no one source" + (source == null ? "" : ": " + source.getName()));
        }
    }

    /** Listens to the warnings that javac sums up in a closing note, such as "Some input files use…". */
    void attach(Context context) throws ReflectiveOperationException {
        mostWarnings = log.mostWarnings();
        log.liftWarningLimit();
        mostErrors = Isolation.field(Log.class, "MaxErrors").getInt(log);
        tracesErrors = Options.instance(context).isSet("jkiln.traceErrors");
        for (String name : List.of("deprecationHandler", "removalHandler", "uncheckedHandler")) {
            listen(Check.instance(context), name, null);
        }
        listen(Preview.instance(context), "previewHandler", Source.instance(context).name);
    }

    private void listen(Object holder, String name, String release) throws ReflectiveOperationException {
        Field field = Isolation.field(holder.getClass(), name);
        MandatoryWarningHandler real = (MandatoryWarningHandler) field.get(holder);
        LintCategory category = (LintCategory) Isolation.field(real.getClass(), "lintCategory").get(real);
        String prefix = (String) Isolation.field(real.getClass(), "prefix").get(real);
        boolean verbose = Isolation.field(real.getClass(), "verbose").getBoolean(real);
        summaries.add(pickle -> {
            pickle.open().add(category.option).add(prefix).add(verbose ? 1 : 0);
            for (String suffix : List.of(".filename", ".filename.additional")) {
                pickle.add(log.note(prefix + suffix, "\0", release));
            }
            for (String suffix : List.of(".plural.additional", ".plural", ".recompile")) {
                pickle.add(log.note(prefix + suffix, release));
            }
            pickle.close();
        });
        field.set(holder, new MandatoryWarningHandler(log, null, verbose, true, category) {
            @Override
            public void report(JCDiagnostic.DiagnosticPosition position, JCDiagnostic.LintWarning warning) {
                JavaFileObject source = log.currentSourceFile();
                String file = source == null ? null : source.getName();
                add(source, pickle -> pickle.open().add(MENTION).add(category.option).add(file).close());
                real.report(position, warning);
            }

            @Override
            public void reportDeferredDiagnostic() {
                real.reportDeferredDiagnostic();
            }
        });
    }

    void finish(int exitCode) {
        if (exitCode != 0 && !(tracesErrors && exitCode == 1 && log.nerrors > 0 && log.nerrors < mostErrors)) {
            share.obstruct("there are errors");
        }
        share.ordinary = share.whole && log.nwarnings <= mostWarnings;
    }

    void describe(Pickle pickle) {
        pickle.open();
        opening.describe(pickle);
        entering.describe(pickle);
        pickle.addAll(enteringOrder).addAll(queue).open();
        files.forEach((source, file) -> describe(file, owns(source), pickle));
        pickle.close().open().add(mostWarnings).add(log.localize("count.warn", "\0"))
                .add(log.localize("count.warn.plural", "\0")).add(log.localize("count.warn.recompile", "\0", "\1"))
                .add(mostErrors).add(log.localize("count.error", "\0"))
                .add(log.localize("count.error.plural", "\0")).open();
        summaries.forEach(summary -> summary.accept(pickle));
        closing.describe(pickle.close().close());
        pickle.close();
    }

    private void describe(File file, boolean owned, Pickle pickle) {
        if (!owned) {
            return;
        }
        pickle.open().add(file.name).addAll(file.declared);
        file.parsing.describe(pickle);
        file.entering.describe(pickle);
        pickle.open();
        file.nodes.forEach((id, node) -> {
            pickle.open().add(id).add(node.owner).addAll(node.superclasses);
            node.attribution.describe(pickle);
            node.flow.describe(pickle);
            pickle.open();
            node.superclassesInside.forEach(pickle::addAll);
            pickle.close().close();
        });
        file.uses.describe(pickle.close());
        pickle.close();
    }
}
