"""`--abi-only` and `--emit-abi`: their outputs, their inputs, and processors."""

import os
import zipfile

import pytest

from benchmarks.corpus import jars
from jkiln.header.prune import strip_classes
from tests.header.compiling import classes, headers, try_headers

API = {"p/A.java": "package p; public class A { public int m() { return 1; } }"}
BROKEN_BODY = {"p/A.java": "package p; public class A { public int m() { return missing +; } }"}


def test_abi_only_checks_no_bodies_and_writes_nothing_else(workspace):
    workspace.write(BROKEN_BODY)
    for output in (("--emit-abi", "abi"), ("--emit-abi", "a.jar"), ("--jar", "b.jar")):
        workspace.jkiln("javac", "--abi-only", *output, "--", "-d", "out", "p/A.java", check=True)
    workspace.jkiln("--no-server", "javac", "--abi-only", "--jar", "c.jar", "--", "p/A.java", check=True)
    files = workspace.tree()
    assert list(files) == ["a.jar", "abi/p/A.class", "b.jar", "c.jar", "p/A.java"]
    assert files["a.jar"] == files["b.jar"] == files["c.jar"]
    assert zipfile.ZipFile(workspace / "a.jar").read("p/A.class") == files["abi/p/A.class"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class A { void toString(int n) {} int toString() { return 0; } }", "cannot override"),
        ("class A implements Runnable {}", "does not override abstract method"),
        ("class A { java.util.EnumSet<String> names; }", "not within bounds"),
    ],
)
def test_overriding_and_bounds_are_left_to_the_full_compile(workspace, text, message):
    workspace.write({"A.java": text})
    beside = workspace.jkiln("javac", "--emit-abi", "abi", "--", "-d", "out", "A.java")
    assert beside.returncode == 1 and message in beside.stderr
    assert list(workspace.tree()) == ["A.java"]
    workspace.jkiln("javac", "--abi-only", "--emit-abi", "abi", "--", "A.java", check=True)
    assert list(workspace.tree("abi")) == ["A.class"]


@pytest.mark.parametrize("route", [(), ("--incremental",)])
def test_emit_abi_publishes_both_or_neither(workspace, route):
    workspace.write(API)
    command = ("javac", *route, "--emit-abi", "abi", "--", "-d", "out", "p/A.java")
    workspace.jkiln(*command, check=True)
    assert workspace.tree("abi") == strip_classes(workspace.tree("out")) != {}
    workspace.write({"p/A.java": BROKEN_BODY["p/A.java"].replace(" m()", " renamed()")})
    before = workspace.tree()
    assert workspace.jkiln(*command).returncode == 1
    assert workspace.tree() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--emit-abi", "out", "--", "-d", "./out"), "overlaps"),
        (("--emit-abi", "out/abi.jar", "--", "-d", "out"), "overlaps"),
        (("--emit-abi", "build", "--", "-d", "build/out"), "overlaps"),
        (("--emit-abi", "link", "--", "-d", "p"), "overlaps"),
        (("--emit-abi", "a.jar", "--jar", "a.jar", "--"), "overlaps"),
        (("--emit-abi", ".", "--"), "overlaps"),
        (("--emit-abi", "p/A.java", "--"), "is not a folder"),
        (("--abi-only", "--"), "needs somewhere to write"),
        (("--abi-only", "--jar", "a.jar", "--", "-nonsense"), "invalid flag: -nonsense"),
        (("--abi-only", "--jar", "a.jar", "--", "--release", "7"), "release version 7 not supported"),
        (("--abi-only", "--jar", "a.jar", "--", "Missing.java"), "file not found: Missing.java"),
    ],
)
def test_refusals(workspace, arguments, message):
    workspace.write(API)
    (workspace / "link").symlink_to("p")
    before = workspace.tree()
    done = workspace.jkiln("javac", *arguments, "p/A.java")
    assert done.returncode == 2 and message in done.stderr
    assert workspace.tree() == before


def test_a_source_without_end_is_refused(workspace):
    (workspace / "A.java").symlink_to("/dev/zero")
    done = workspace.jkiln("--no-server", "javac", "--abi-only", "--jar", "a.jar", "--", "A.java")
    assert done.returncode == 1 and "A.java is larger than the limit of 256 MiB" in done.stderr


def test_the_current_directory_is_no_default_class_path(workspace):
    workspace.write({**API, "B.java": "class B extends p.A {}"})
    command = ("javac", "--abi-only", "--emit-abi", "abi", "--", "B.java")
    assert "package p does not exist" in workspace.jkiln(*command).stderr
    classes(workspace, "lib", "p/A.java")
    workspace.jkiln(*command, env={"CLASSPATH": "lib"}, check=True)
    assert list(workspace.tree("abi")) == ["B.class"]


def test_sources_on_the_source_path_get_headers_where_signatures_need_them(workspace):
    workspace.write(
        {
            "B.java": "class B { p.A shown; private p.Hidden hidden; final int x = p.Hidden.X; }",
            "src/p/A.java": "package p; public class A extends Base {}",
            "src/p/Base.java": "package p; class Base { public void m() {} }",
            "src/p/Hidden.java": "package p; public class Hidden { public static final int X = 1; }",
        }
    )
    expected = strip_classes(classes(workspace, "out", "-sourcepath", "src", "B.java"))
    del expected["p/Hidden.class"]
    assert headers(workspace, "abi", "-sourcepath", "src", "B.java") == expected
    assert list(headers(workspace, "one", "-sourcepath", "src", "-implicit:none", "B.java")) == ["B.class"]


MODULES = {
    "src/api/module-info.java": """
        /** @deprecated */
        module api { requires static transitive java.sql;
            exports a; exports hidden to impl; opens a; uses a.Service.In; }
    """,
    "src/api/a/Service.java": "package a; public interface Service<T> { T get(); interface In {} }",
    "src/api/hidden/Key.java": "package hidden; public class Key { public static final int K = 1; }",
    "src/api/own/Twin.java": "package own; public class Twin {}",
    "src/impl/module-info.java": """
        import a.Service;
        @SuppressWarnings("deprecation") open module impl { requires api; provides Service with b.Impl; }
    """,
    "src/impl/b/Impl.java": """
        package b;
        import module api;
        public class Impl implements Service<Date> { public Date get() { return null; }
            final int k = Key.K; own.Twin.X x; }
    """,
    "src/impl/own/Twin.java": "package own; public class Twin { public class X {} }",
}


def sources_in(folder):
    return [name for name in MODULES if name.startswith(folder)]


def assert_same(workspace, name, *arguments):
    assert (
        headers(workspace, f"{name}-abi", *arguments)
        == strip_classes(classes(workspace, name, *arguments))
        != {}
    )


def test_several_modules_give_a_tree_each(workspace):
    workspace.write(MODULES)
    arguments = ("--module-source-path", "src", "--module-version", "1.2", *MODULES)
    classes(workspace, "out", *arguments)
    headers(workspace, "abi", *arguments)
    for module in ("api", "impl"):
        assert workspace.tree(f"abi/{module}") == strip_classes(workspace.tree(f"out/{module}"))


def test_module_path_and_patches(workspace):
    workspace.write({**MODULES, "auto/c/C.java": "package c; public class C {}"})
    assert_same(workspace, "api", "--release", "17", "--module-version", "3", *sources_in("src/api"))
    headers(workspace, "mods/api.jar", *sources_in("src/api"))
    headers(workspace, "mods/auto-lib-1.0.jar", "auto/c/C.java")
    assert_same(workspace, "impl", "-p", "api", *sources_in("src/impl"))

    workspace.write({"patch/a/More.java": "package a; class More extends own.Twin implements Service.In {}"})
    assert_same(workspace, "patched", "-p", "mods", "--patch-module", "api=patch", "patch/a/More.java")

    workspace.write(
        {
            "m/module-info.java": "module m { requires auto.lib; }",
            "m/d/D.java": "package d; class D extends c.C {}",
        }
    )
    assert_same(workspace, "m-out", "-p", "mods", "m/module-info.java", "m/d/D.java")

    workspace.write({"U.java": "class U extends own.Twin implements a.Service.In {}"})
    arguments = ("-p", "mods", "--add-modules", "api", "U.java")
    assert "package own is not visible" in try_headers(workspace, "abi", *arguments).stderr
    assert_same(workspace, "unnamed", "--add-exports", "api/own=ALL-UNNAMED", *arguments)


def test_a_module_goes_on_from_its_output_folder(workspace):
    workspace.write(
        {**MODULES, "More.java": "package a; class More extends own.Twin implements Service.In {}"}
    )
    classes(workspace, "out", *sources_in("src/api"))
    expected = strip_classes(classes(workspace, "out", "More.java"))["a/More.class"]
    assert headers(workspace, "abi", "-d", "out", "More.java") == {"a/More.class": expected}


def test_preview_apis_mark_a_header(workspace):
    workspace.write({"A.java": "class A { StableValue<A> value; }"})
    assert_same(workspace, "out", "--enable-preview", "--release", "25", "A.java")


def test_a_file_that_is_no_archive_is_passed_over_unless_named_like_one(workspace):
    workspace.write({**API, "lib.pom": "<project/>", "lib.jar": "<project/>"})
    assert headers(workspace, "abi", "-cp", "lib.pom", "p/A.java")
    done = workspace.jkiln("javac", "--abi-only", "--jar", "a.jar", "--", "-cp", "lib.jar", "p/A.java")
    assert done.returncode == 1 and "lib.jar; zip END header not found" in done.stderr


def test_options_that_only_javac_understands_take_the_slow_route(workspace):
    workspace.write(API)
    assert headers(workspace, "slow", "-encoding", "IBM437", "p/A.java") == headers(
        workspace, "abi", "p/A.java"
    )


PROCESSOR = {
    "proc/Echo.java": """
        import com.sun.source.util.Trees;
        import java.util.Set;
        import javax.annotation.processing.*;
        import javax.lang.model.element.*;

        @SupportedAnnotationTypes("*")
        public class Echo extends AbstractProcessor {
          boolean done;
          public javax.lang.model.SourceVersion getSupportedSourceVersion() {
            return javax.lang.model.SourceVersion.latest(); }
          public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
            if (done) return false;
            done = true;
            var seen = Trees.instance(processingEnv).getTree(round.getRootElements().iterator().next()).toString();
            try (var out = processingEnv.getFiler().createSourceFile("p.Made").openWriter()) {
              out.write("package p; class Made { static final boolean SAW_BODY = " + seen.contains("return") + "; }");
            } catch (java.io.IOException e) { throw new RuntimeException(e); }
            return false;
          }
        }
    """,
    "echo/META-INF/services/javax.annotation.processing.Processor": "Echo",
    "p/A.java": "package p; public class A { Made made; int m() { return missing +; } }",
    "expected/Made.java": "package p; class Made { static final boolean SAW_BODY = false; }",
}


def test_processors_run_only_when_enabled_and_see_no_bodies(workspace):
    workspace.write(PROCESSOR)
    classes(workspace, "echo", "proc/Echo.java")
    expected = headers(workspace, "expected-abi", "p/A.java", "expected/Made.java")
    enabling = [
        ("-processorpath", "echo"),
        ("-cp", "echo", "-proc:full"),
        ("-cp", "echo", "-processor", "Echo"),
    ]
    for number, options in enumerate(enabling):
        workspace.jkiln(
            "javac", "--abi-only", "--emit-abi", f"abi{number}", "--", *options, "p/A.java", check=True
        )
        assert workspace.tree(f"abi{number}") == expected
    for options in (("-cp", "echo"), ("-processorpath", "echo", "-proc:none"), ("-proc:full", "-Werror")):
        assert "symbol:   class Made" in try_headers(workspace, "none", *options, "p/A.java").stderr
    assert not list(workspace.path.glob("p/Made.*"))


GENERATORS = {
    "auto-value": (
        ["com.google.auto.value:auto-value:1.11.1", "com.google.auto.value:auto-value-annotations:1.11.1"],
        """@com.google.auto.value.AutoValue public abstract class A {
             public abstract String name(); public static A of() { return new AutoValue_A(""); } }""",
        b"AutoValue_A",
    ),
    "dagger": (
        ["com.google.dagger:dagger-compiler:2.60.1"],
        """@dagger.Component(modules = A.M.class) public interface A {
             String name(); @dagger.Module class M { @dagger.Provides static String name() { return ""; } } }""",
        b"DaggerA",
    ),
    "mapstruct": (
        ["org.mapstruct:mapstruct-processor:1.6.3", "org.mapstruct:mapstruct:1.6.3"],
        "@org.mapstruct.Mapper public interface A { record X(int n) {} record Y(int n) {} Y map(X x); }",
        b"AImpl",
    ),
    "lombok": (
        ["org.projectlombok:lombok:1.18.48"],
        "@lombok.Data @lombok.Builder public class A { private final String name; }",
        b"getName",
    ),
}


@pytest.mark.parametrize("name", GENERATORS)
def test_real_processors(workspace, name):
    coordinates, source, generated = GENERATORS[name]
    workspace.write({"p/A.java": f"package p; {source}"})
    path = os.pathsep.join(map(str, jars(*coordinates)))
    arguments = ("-cp", path, "-processorpath", path, "p/A.java")
    workspace.jkiln("javac", "--abi-only", "--emit-abi", "only", "--", *arguments, check=True)
    workspace.jkiln("javac", "--emit-abi", "beside", "--", "-d", "out", *arguments, check=True)
    assert workspace.tree("only") == workspace.tree("beside")
    assert any(generated in content for content in workspace.tree("only").values())
    assert not workspace.jkiln("abi", "diff", "only", "out").stdout


def test_a_preview_in_a_body_does_not_mark_the_header_of_a_full_compile(workspace):
    workspace.write({"A.java": "class A { void f() { StableValue.of(); } }"})
    arguments = ("--", "--enable-preview", "--release", "25", "-d", "out", "A.java")
    workspace.jkiln("javac", "--emit-abi", "beside", *arguments, check=True)
    workspace.jkiln("javac", "--abi-only", "--emit-abi", "alone", *arguments, check=True)
    assert workspace.tree("beside") == workspace.tree("alone")
    assert [workspace.tree(name)["A.class"][4:6] for name in ("beside", "out")] == [b"\0\0", b"\xff\xff"]
