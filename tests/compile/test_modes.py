"""Each mode, end to end, beside what the default does with the same input."""

import re
import zipfile

import pytest

from benchmarks.corpus import COMMONS_LANG, jars, jdk_home, jdk_sources, jdk_tool
from jkiln.classfile.jarwriter import write_jar
from tests.processors import processor

SERVICE = {
    "src/api/module-info.java": "module api { exports api; }",
    "src/api/api/Greeter.java": "package api; public interface Greeter { String greet(); }",
    "src/impl/module-info.java": "module impl { requires api; provides api.Greeter with impl.Hi; }",
    "src/impl/impl/Hi.java": "package impl; public class Hi implements api.Greeter {"
    ' public String greet() { return "hi"; } }',
    "src/app/module-info.java": "module app { requires api; uses api.Greeter; }",
    "src/app/app/Main.java": """
        package app;
        public class Main {
            public static void main(String[] words) {
                System.out.print(java.util.ServiceLoader.load(api.Greeter.class).findFirst().get().greet());
            }
        }
        """,
}
APP = ("src/app/module-info.java", "src/app/app/Main.java")


def javac(workspace, ours, *arguments, **options):
    return workspace.jkiln("javac", *ours.split(), "--", *arguments, **options)


def api_jar(workspace, jar, version, constant):
    workspace.write(
        {"src/api/api/V.java": f"package api; public class V {{ public static final int N = {constant}; }}"}
    )
    sources = ("src/api/module-info.java", "src/api/api/Greeter.java", "src/api/api/V.java")
    javac(
        workspace, f"--jar {jar}", *(["--module-version", version] if version else []), *sources, check=True
    )


@pytest.fixture(autouse=True)
def sources(workspace):
    workspace.write(
        {**SERVICE, "A.java": "/** <p> */ class A { java.util.List raw; Runnable r = () -> {}; }"}
    )


@pytest.fixture
def patch(workspace):
    """A javac that names the source of each class as PATCHED."""
    text = (jdk_sources("jdk.compiler") / "com/sun/tools/javac/jvm/ClassWriter.java").read_text()
    patched, count = re.subn(r"String simpleName = [^;]*;", 'String simpleName = "PATCHED";', text)
    assert count == 1
    workspace.write({"patch-src/ClassWriter.java": patched.encode()})
    javac(
        workspace,
        "",
        "--patch-module",
        "jdk.compiler=patch-src",
        "-d",
        "patch",
        "patch-src/ClassWriter.java",
        check=True,
    )


# Execution


def test_legacy_runs_javac_from_the_class_path(workspace):
    where = processor(workspace, "System.out.print(processingEnv.getClass().getModule().getName());")
    assert javac(workspace, "", *where, "A.java").stdout == "jdk.compiler"
    assert javac(workspace, "", "-J-Xmode:module", *where, "A.java").stdout == "jdk.compiler"
    assert javac(workspace, "", "-J-Xmode:legacy", *where, "A.java").stdout == "null"


@pytest.mark.parametrize("mode", ["legacy", "external"])
def test_the_same_compiler_gives_the_same_bytes(workspace, mode):
    ours = ("--execution-mode", mode, *(["--boot-jdk", jdk_home()] if mode == "external" else []))
    workspace.same_as_javac("-Xlint:all", "-Xdoclint", "--release", "17", "-d", "out", "A.java", ours=ours)
    workspace.write({"Bad.java": "class Bad { int f() {} }"})
    workspace.same_as_javac("A.java", "Bad.java", ours=ours)


def test_legacy_finds_a_modules_earlier_classes_in_the_output_folder(workspace):
    workspace.write(
        {"m/module-info.java": "module m { exports p; }", "m/p/P.java": "package p; public class P {}"}
    )
    javac(workspace, "", "-d", "classes", "m/p/P.java", check=True)
    workspace.same_as_javac("-d", "classes", "m/module-info.java", ours=("-J-Xmode:legacy",))


@pytest.mark.parametrize("mode", ["", "--execution-mode legacy", "--incremental"])
def test_the_jar_of_a_module_that_is_up_to_date_is_whole(workspace, mode):
    arguments = ("--module-source-path", "src", "--module", "api", "-d", "out")
    javac(workspace, "", *arguments, check=True)
    javac(workspace, f"{mode} --jar api.jar --emit-abi abi", *arguments, check=True)
    with zipfile.ZipFile(workspace / "api.jar") as jar:
        assert {"module-info.class", "api/Greeter.class"} < set(jar.namelist())
    assert "api/api/Greeter.class" in workspace.tree("abi")


def test_legacy_sees_no_stale_class_when_incremental(workspace):
    workspace.write({"B.java": "class B { A a; }"})
    arguments = ("-d", "out", "-cp", "out", "B.java")
    javac(workspace, "--incremental", *arguments, "A.java", check=True)
    assert "cannot find symbol" in javac(workspace, "--incremental -J-Xmode:legacy", *arguments).stderr


def test_bootstrap_runs_a_patched_javac(workspace, patch):
    javac(
        workspace,
        "--execution-mode bootstrap --compiler-path patch --emit-abi abi",
        "-d",
        "out",
        "A.java",
        check=True,
    )
    assert b"PATCHED" in workspace.tree("out")["A.class"] and workspace.tree("abi")
    javac(workspace, "", "-d", "out", "A.java", check=True)
    assert b"PATCHED" not in workspace.tree("out")["A.class"]
    partial = javac(workspace, "--execution-mode legacy --compiler-path patch", "A.java")
    assert partial.returncode == 1 and "use bootstrap mode" in partial.stderr


def test_bootstrap_refuses_classes_that_are_too_new(workspace):
    workspace.write({"patch/com/X.class": b"\xca\xfe\xba\xbe\0\0\0\x47"})
    done = javac(workspace, "--execution-mode bootstrap --compiler-path patch", "A.java")
    assert done.returncode == 1 and "X.class was compiled for Java 27, too new for the JDK 25" in done.stderr


def test_external_runs_the_other_jdks_javac(workspace):
    workspace.write({"other/bin/javac": f'#!/bin/sh\necho other\nexec "{jdk_tool("javac")}" "$@"\n'})
    (workspace / "other/bin/javac").chmod(0o755)
    done = javac(workspace, "--execution-mode external --boot-jdk other --jar a.jar --incremental", "A.java")
    assert (done.returncode, done.stdout) == (0, "other\n") and (workspace / "a.jar").exists()
    assert "src is not a JDK" in javac(workspace, "--boot-jdk src", "A.java").stderr


# Resolution


@pytest.mark.parametrize(("ours", "theirs"), [("-L library", ()), ("", ("-L", "library"))])
def test_a_library_is_searched_after_the_module_path(workspace, ours, theirs):
    api_jar(workspace, "library/api.jar", "1", 1)
    api_jar(workspace, "path/api.jar", "2", 2)
    assert "module not found: api" in javac(workspace, "", "-d", "out", *APP).stderr
    for path, version in (((), "1"), (("-p", "path"), "2")):
        javac(workspace, ours, *theirs, *path, "-d", "out", *APP, check=True)
        assert f"// {version}\n" in workspace.run(jdk_tool("javap"), "-v", "out/module-info.class").stdout


@pytest.mark.parametrize(("ours", "theirs"), [("--module-resolution zeromod", ()), ("", ("-XDzeroMod",))])
def test_zeromod_takes_the_highest_version_and_forgives_an_unbuilt_module(workspace, ours, theirs):
    for name, version, constant in (
        ("a", "1.9", 1),
        ("b", "1.10", 2),
        ("c", "1.10-ea", 3),
        ("api-1.2", None, 4),
    ):
        api_jar(workspace, f"mods/{name}.jar", version, constant)
    workspace.write(
        {
            "m/module-info.java": "module m { requires api; requires not.built; }",
            "m/m/M.java": "package m; class M { void main() { IO.print(api.V.N); } }",
        }
    )
    arguments = ("-p", "mods", "-d", "out", "m/module-info.java", "m/m/M.java")
    assert "duplicate module" in javac(workspace, "", *arguments).stderr
    javac(workspace, f"{ours} --emit-abi abi", *theirs, *arguments, check=True)
    assert workspace.java("-cp", "out", "m.M").stdout == "2"
    explained = javac(workspace, f"{ours} --explain-modes", *theirs, *arguments).stdout
    assert "api@1.10: mods/b.jar, on the module path" in explained and "not.built: not built yet" in explained
    workspace.write({"m/m/M.java": "package m; class M { not.built.Thing thing; }"})
    assert "package not.built does not exist" in javac(workspace, ours, *theirs, *arguments).stderr


@pytest.mark.parametrize(("ours", "theirs"), [("--module-resolution none", ()), ("", ("-XDnomodules",))])
def test_none_ignores_descriptors(workspace, ours, theirs):
    javac(workspace, "", "--module-source-path", "src", "-d", "mods", "--module", "api,impl", check=True)
    javac(workspace, "", "-p", "mods", "-d", "out", *APP, check=True)
    descriptor = workspace.tree("out")["module-info.class"]
    workspace.write({"src/app/app/Peek.java": "package app; class Peek { impl.Hi hidden; Main main; }"})
    arguments = (
        "-p",
        "mods",
        "--add-modules",
        "impl",
        "-sourcepath",
        "src/app",
        "-d",
        "out",
        APP[0],
        "src/app/app/Peek.java",
    )
    assert "package impl is not visible" in javac(workspace, "", *arguments).stderr
    javac(workspace, f"{ours} --emit-abi abi", *theirs, *arguments, check=True)
    assert workspace.tree("out")["module-info.class"] == descriptor
    assert "app/Peek.class" in workspace.tree("abi") and "module-info.class" not in workspace.tree("abi")


def test_inferred_works_out_every_kind_of_directive(workspace):
    api_jar(workspace, "mods/api.jar", None, 1)
    workspace.write(
        {
            "lib/java/p/Open.java": """
                package p;
                import java.util.*;
                import javax.naming.Context;
                public class Open {
                    // java.rmi.Remote is only in a comment.
                    public java.sql.Date exposed() { return null; }
                    java.util.logging.Logger hidden = java.util.logging.Logger.getGlobal();
                    Object text = org.apache.commons.lang3.StringUtils.trim("");
                    Object found(int n) {
                        switch (n) { case 1, 2, 3: n += 1000; } switch (n) { case 1, 1000: n++; }
                        return ServiceLoader.load(Runnable.class, Open.class.getClassLoader());
                    }
                    public static class Hello implements api.Greeter { public String greet() { return ""; } }
                }
                """,
            "lib/resources/META-INF/services/api.Greeter": "\ufeff# ours\r\np.Open$Hello\r\nsomeone.Elses",
        }
    )
    arguments = ("-p", "mods", "-cp", jars(COMMONS_LANG.coordinate)[0], "-d", "out", "lib/java/p/Open.java")
    ours = "--module-resolution inferred --module-name my.lib --emit-descriptor made/module-info.java --emit-abi abi"
    javac(workspace, ours, *arguments, check=True)
    assert [
        line.strip() for line in (workspace / "made/module-info.java").read_text().split("\n") if line
    ] == [
        "module my.lib {",
        "requires transitive api;",
        "requires java.logging;",
        "requires static java.naming;",
        "requires transitive java.sql;",
        "requires org.apache.commons.lang3;",
        "exports p;",
        "uses java.lang.Runnable;",
        "provides api.Greeter with p.Open.Hello;",
        "}",
    ]
    assert "module-info.class" in workspace.tree("out") and "module-info.class" in workspace.tree("abi")


def test_inferred_passes_over_the_descriptor_that_it_wrote(workspace):
    api_jar(workspace, "api.jar", None, 1)
    workspace.write({"lib/p/L.java": "package p; class L { api.Greeter greeter; }"})
    for _ in range(2):
        ours = "--module-name l --emit-descriptor lib/module-info.java"
        javac(
            workspace, ours, "-cp", "api.jar", "-sourcepath", "lib", "-d", "out", "lib/p/L.java", check=True
        )
    assert "requires api;" in (workspace / "lib/module-info.java").read_text()


def test_the_descriptor_of_commons_lang_is_that_of_jdeps(workspace):
    javac(workspace, "--jar lang.jar", *COMMONS_LANG.sources, check=True)
    workspace.run(jdk_tool("jdeps"), "--generate-module-info", "theirs", "lang.jar", check=True)
    javac(
        workspace,
        "--module-name lang --emit-descriptor ours --jar module.jar",
        *COMMONS_LANG.sources,
        check=True,
    )
    ours, theirs = (
        {*(workspace / name).read_text().split("\n")} for name in ("ours", "theirs/lang/module-info.java")
    )
    assert {line for line in ours if "requires static" not in line} == theirs
    described = workspace.java("-p", "module.jar", "--describe-module", "lang", check=True).stdout
    assert "requires java.desktop transitive" in described


# Compilation


@pytest.mark.parametrize(
    "arguments",
    [
        "--module-source-path src --module api,impl,app",
        "-modulepath none -sourcepath src src/impl/impl/Hi.java src/app/app/Main.java",
        "-modulepath none " + " ".join(SERVICE),
    ],
)
def test_three_modules_with_a_service(workspace, arguments):
    javac(workspace, "--emit-abi abi", "-d", "out", *arguments.split(), check=True)
    assert workspace.java("-p", "out", "-m", "app/app.Main").stdout == "hi"
    assert {"api/module-info.class", "impl/impl/Hi.class", "app/app/Main.class"} <= workspace.tree(
        "abi"
    ).keys()


def test_explain_modes_compiles_nothing(workspace):
    before = workspace.tree()
    done = javac(
        workspace,
        "--explain-modes",
        "-J-Xmode:legacy",
        "--module-source-path",
        "src",
        "-m",
        "app",
        "-d",
        "out",
    )
    assert [line for line in done.stdout.splitlines() if "runs" not in line] == [
        "execution:   legacy (because of -J-Xmode:legacy)",
        "resolution:  jigsaw (the default)",
        "compilation: multi-module (because of --module-source-path)",
        "modules:",
        "  app: src/app/module-info.java",
        "    requires java.base, api",
        "  java.base: the JDK",
        "  api: src/api/module-info.java",
        "    requires java.base",
    ]
    assert workspace.tree() == before


@pytest.mark.parametrize(
    ("ours", "theirs", "first", "second"),
    [
        ("--execution-mode module", "-J-Xmode:legacy", "--execution-mode module", "-J-Xmode:legacy"),
        ("--execution-mode module --compiler-path src", "", "--execution-mode module", "--compiler-path"),
        ("--execution-mode legacy --boot-jdk src", "", "--execution-mode legacy", "--boot-jdk"),
        ("--execution-mode bootstrap", "", "--execution-mode bootstrap", "--compiler-path"),
        ("--module-resolution jigsaw", "-XDnomodules", "--module-resolution jigsaw", "-XDnomodules"),
        ("", "-XDzeroMod -XDnomodules", "-XDzeroMod", "-XDnomodules"),
        (
            "--module-resolution none",
            "--module-source-path=src",
            "--module-resolution none",
            "--module-source-path",
        ),
        ("--module-resolution inferred", "", "--module-resolution inferred", "--module-name"),
        ("--module-name m", APP[0], "--module-name", APP[0]),
        ("--module-name m", "--release 8", "--module-name", "--release 8"),
        ("", "-modulepath a -cp b", "-modulepath", "-classpath"),
    ],
)
def test_contradictions_name_both_options(workspace, ours, theirs, first, second):
    done = javac(workspace, ours, *theirs.split(), "A.java")
    assert done.returncode == 2 and re.search(
        f"{re.escape(first)} (contradicts|needs) {re.escape(second)}", done.stderr
    )


@pytest.mark.parametrize("folder", ["{}", "../../../../../../../..{}"])
def test_a_source_jar_is_unpacked_only_in_the_scratch_folder(workspace, folder):
    workspace.write({"g.srcjar": write_jar({"p/A.java": b"package p; class A {}"})})
    jar = f"{folder.format(workspace.path)}/g.srcjar"
    before = workspace.tree()
    workspace.jkiln("javac", "--execution-mode", "legacy", "--", "-d", "out", jar, check=True)
    assert workspace.tree().keys() - before.keys() == {"out/p/A.class"}
