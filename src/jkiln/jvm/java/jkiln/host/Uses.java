package jkiln.host;

import com.sun.tools.javac.code.Attribute;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.*;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeScanner;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.JavaFileObject;

/** What one source's attributed trees depend on. The fields are those of `Uses` in jvm/trace.py. */
final class Uses extends TreeScanner {
    private final Set<CharSequence> names = new HashSet<>();
    private final Set<ClassSymbol> classes = new HashSet<>();
    private final Set<ClassSymbol> inherited = new HashSet<>();
    private final Set<ClassSymbol> bridged = new HashSet<>();
    private final Set<CharSequence> platformMethods = new HashSet<>();
    /** The annotations of the class declaration last met, which are on no type. */
    private Collection<JCAnnotation> onClass = Set.of();
    private int openBlocks;
    private Set<Type> seen;
    private Types types;

    void scan(JCTree tree, Types typeRules) {
        types = typeRules;
        seen = Collections.newSetFromMap(new IdentityHashMap<>());
        scan(tree);
        seen = null;
        onClass = Set.of();
    }

    void describe(Pickle pickle) {
        pickle.add(String.join(" ", names)).add(join(classes)).add(join(inherited)).add(join(bridged));
        pickle.add(String.join(" ", platformMethods));
    }

    /** Takes a class that has been lowered. */
    void addBridges(JCClassDecl tree) {
        TreeScanner calls = new TreeScanner() {
            @Override
            public void visitApply(JCMethodInvocation call) {
                if (TreeInfo.symbol(call.meth).owner instanceof ClassSymbol owner && owner != tree.sym) {
                    bridged.add(owner);
                }
            }
        };
        for (JCTree member : tree.defs) {
            if (member instanceof JCMethodDecl method && (method.sym.flags() & Flags.BRIDGE) != 0) {
                calls.scan(method.body);
            }
        }
    }

    private static String join(Collection<ClassSymbol> symbols) {
        return symbols.stream().map(symbol -> symbol.flatname).collect(Collectors.joining(" ")).replace('.', '/');
    }

    @Override
    public void scan(JCTree tree) {
        if (tree != null) {
            add(tree.type);
            tree.accept(this);
        }
    }

    private void add(Type type) {
        if (type == null || type.isPrimitiveOrVoid() || !seen.add(type)) {
            return;
        }
        switch (type) {
            case Type.ErrorType _ -> {}
            case Type.IntersectionClassType parts -> parts.getComponents().forEach(this::add);
            case Type.ClassType named -> {
                addWithSupertypes(named.tsym, classes);
                add(named.getEnclosingType());
                // A class's own type learns its parameters by loading the class, which javac has not done yet.
                if (named.typarams_field != null) {
                    named.typarams_field.forEach(this::add);
                }
            }
            case Type.ArrayType array -> add(array.elemtype);
            case Type.WildcardType wildcard -> add(wildcard.type);
            case Type.TypeVar variable -> {
                add(variable.getUpperBound());
                add(variable.lower);
            }
            case Type.MethodType method -> {
                method.argtypes.forEach(this::add);
                method.thrown.forEach(this::add);
                add(method.restype);
            }
            case Type.ForAll generic -> add(generic.qtype);
            default -> {}
        }
    }

    /** A class that javac never loaded has had nothing looked up in it. */
    private void addWithSupertypes(Symbol symbol, Set<ClassSymbol> found) {
        if (symbol instanceof ClassSymbol type && found.add(type)) {
            if (found == classes) {
                addWithSupertypes(type.owner, found);
            }
            if (type.isCompleted() && !type.type.isErroneous()) {
                if (found == inherited && isUnwatched(type.classfile)) {
                    type.members().getSymbols(Symbol.MethodSymbol.class::isInstance)
                            .forEach(method -> platformMethods.add(method.name));
                }
                addWithSupertypes(types.supertype(type.type).tsym, found);
                types.interfaces(type.type).forEach(above -> addWithSupertypes(above.tsym, found));
            }
        }
    }

    private static boolean isUnwatched(JavaFileObject file) {
        return file != null && file.getKind() != JavaFileObject.Kind.SOURCE
                && !(file instanceof Lookups.StandIn || file instanceof Lookups.Watched);
    }

    private void add(CharSequence name, Symbol symbol) {
        if (symbol != null && symbol.isConstructor()) {
            names.add("<init>" + symbol.owner.flatName().toString().replace('.', '/'));
        }
        names.add(name);
        if (symbol != null) {
            addWithSupertypes(symbol.owner, classes);
        }
    }

    @Override
    public void visitModuleImport(JCModuleImport tree) {
        names.add("<module>");
    }

    @Override
    public void visitBlock(JCBlock tree) {
        openBlocks++;
        super.visitBlock(tree);
        openBlocks--;
    }

    @Override
    public void visitAnnotation(JCAnnotation tree) {
        if (openBlocks == 0 && !onClass.contains(tree) && tree.annotationType.type != null
                && tree.annotationType.type.tsym instanceof ClassSymbol type
                && types.getRetention(type) == Attribute.RetentionPolicy.SOURCE
                && String.valueOf(type.getAnnotationTypeMetadata().getTarget()).contains("TYPE_USE")) {
            names.add("<unkept>");
        }
        super.visitAnnotation(tree);
    }

    @Override
    public void visitIdent(JCIdent tree) {
        add(tree.name, tree.sym);
    }

    @Override
    public void visitSelect(JCFieldAccess tree) {
        add(tree.name, tree.sym);
        super.visitSelect(tree);
    }

    @Override
    public void visitNewClass(JCNewClass tree) {
        add("new", tree.constructor);
        add(tree.constructorType);
        // An anonymous class's constructor copies its parameters, as a bridge does.
        if (tree.def != null && tree.constructor.type.getParameterTypes().nonEmpty()
                && types.supertype(tree.def.sym.type).tsym instanceof ClassSymbol superclass) {
            bridged.add(superclass);
        }
        super.visitNewClass(tree);
    }

    @Override
    public void visitReference(JCMemberReference tree) {
        add(tree.name, tree.sym);
        add(tree.referentType);
        addFunction(tree);
        super.visitReference(tree);
    }

    @Override
    public void visitLambda(JCLambda tree) {
        addFunction(tree);
        super.visitLambda(tree);
    }

    private void addFunction(JCFunctionalExpression tree) {
        names.add("<lambda>");
        if (tree.target != null) {
            add(tree.target);
            add(tree.getDescriptorType(types));
        }
    }

    @Override
    public void visitClassDef(JCClassDecl tree) {
        if (tree.sym.isImplicit()) {
            names.add("<compact>");
        }
        addWithSupertypes(tree.sym, inherited);
        addWithSupertypes(tree.sym, classes);
        onClass = tree.mods.annotations;
        super.visitClassDef(tree);
    }

    @Override
    public void visitForeachLoop(JCEnhancedForLoop tree) {
        Collections.addAll(names, "iterator", "hasNext", "next");
        super.visitForeachLoop(tree);
    }

    @Override
    public void visitTry(JCTry tree) {
        if (tree.resources.nonEmpty()) {
            names.add("close");
        }
        super.visitTry(tree);
    }

    @Override
    public void visitCase(JCCase tree) {
        names.add("<switch>");
        super.visitCase(tree);
    }

    @Override
    public void visitRecordPattern(JCRecordPattern tree) {
        tree.record.getRecordComponents().forEach(component -> names.add(component.name));
        tree.fullComponentTypes.forEach(this::add);
        super.visitRecordPattern(tree);
    }

    /** A service provider is made by its constructor or by its method `provider`. */
    @Override
    public void visitProvides(JCProvides tree) {
        for (JCExpression provider : tree.implNames) {
            addWithSupertypes(provider.type.tsym, inherited);
        }
        super.visitProvides(tree);
    }
}
