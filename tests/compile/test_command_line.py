"""Every kind of javac command line gives javac's own files, text and exit code."""

import os
import zipfile

import pytest

FILES = {
    "src/p/A.java": "package p; public class A { public static final int N = 3; class Inner {} }",
    "src/p/B.java": "package p; public class B { A a; Runnable r = () -> new Object() {}; }",
    "src/Warn.java": """
        class Warn {
        \tvoid f(java.util.List raw) { raw.add(new java.util.Date(1, 2, 3)); }
        }
        """,
    "src/Bad.java": 'class Bad {\r\n  int é = "naïve";\r\n  Missing m;\r\n}',
    "src/Native.java": "class Native { native int f(int x); }",
    "src/Preview.java": "class Preview { boolean f(long x) { return x instanceof int; } }",
    "src/Latin.java": 'class Latin { String s = "\xe9"; }'.encode("latin-1"),
    "src/Bom.java": "\ufeffclass Bom {}",
    "Top.java": "public class Top { Other other; }",
    "Other.java": "class Other { int x = 1 / 0; }",
    "mods/m.a/module-info.java": "module m.a { exports a; }",
    "mods/m.a/a/A.java": "package a; public class A {}",
    "mods/m.b/module-info.java": "module m.b { requires m.a; }",
    "mods/m.b/b/B.java": "package b; class B extends a.A { java.sql.Date d; }",
    "args": '# comment\r\n-d "out dir"\r\n\'src/p/A.java\'\t-g\r\n"src/\\\n   p/B.java"',
    "bom-args": "\ufeff-d out src/p/A.java",
    "empty-args": "",
    "file": "",
}

CASES = {
    "no arguments": "",
    "help": "-help",
    "extra help": "--help-extra",
    "version": "-version",
    "version and compile": "--version -d out src/p/A.java",
    "unknown option": "-nope src/p/A.java",
    "missing value": "src/p/A.java -d",
    "no sources": "-g",
    "missing source": "./src/../Nope.java",
    "class name": "Top",
    "beside the sources": "src/p/A.java src/p/B.java",
    "output folder": "-d out/deep src/p/A.java src/p/B.java -g -parameters",
    "output folder here": "-d . src/p/A.java",
    "output folder is a file": "-d file src/p/A.java",
    "implicit source here": "Top.java",
    "implicit source on a path": "-sourcepath src -d out src/p/B.java",
    "no implicit classes": "-implicit:none -cp :src -d out src/p/B.java",
    "notes": "-d out src/Warn.java",
    "warnings": "-Xlint:all -cp nowhere:no.jar -d out ./src//Warn.java",
    "warnings as errors": "-Xlint:all -Werror -d out src/p/A.java src/Warn.java",
    "errors": "-d out src/p/A.java src/Bad.java",
    "raw diagnostics": "-XDrawDiagnostics -d out src/Bad.java",
    "release 8": "--release 8 -d out src/p/A.java src/p/B.java",
    "release 17": "--release=17 -d out src/Warn.java",
    "unknown release": "--release 99 src/p/A.java",
    "release and source": "--release 17 -source 17 src/p/A.java",
    "source and target": "-source 11 -target 11 -d out src/p/A.java",
    "source 8": "-source 8 -target 8 -d out src/p/A.java",
    "preview": "--enable-preview --release 25 -d out src/Preview.java",
    "preview refused": "-d out src/Preview.java",
    "native headers": "-h include -d out src/Native.java",
    "encoding": "-encoding ISO-8859-1 -d out src/Latin.java",
    "wrong encoding": "-d out src/Latin.java",
    "byte order mark": "-d out src/Bom.java",
    "one module": "-d out mods/m.a/module-info.java mods/m.a/a/A.java",
    "many modules": "--module-source-path mods -d out --module m.a",
    "module not read": "--module-source-path ./mods -d out mods/m.b/b/B.java",
    "patched module": "--patch-module java.logging=src -d out src/p/B.java",
    "limited modules": "--limit-modules java.base -d out mods/m.b/b/B.java",
    "doclint": "-Xdoclint:all -d out src/p/A.java",
    "print": "-Xprint src/p/A.java",
    "argument file": "@args",
    "argument file with a mark": "@bom-args",
    "empty argument file": "@empty-args",
    "missing argument file": "@nope",
    "escaped at": "@@args",
    "JVM options": "-J-Xmx200m -J-Duser.language=ja -d out src/Bad.java",
    "small heap": "-J-Xmx32m -d out src/Warn.java",
    "other collector": "-J-XX:+UseSerialGC -J-Xms64m -J-Xmn16m -d out src/Warn.java",
    "bad JVM option": "-J-Xmxlots src/p/A.java",
    "launcher option": "-J--add-opens -Jjava.base/java.lang=ALL-UNNAMED -d out src/Warn.java",
}

ENVIRONMENTS = {
    "class path": ({"CLASSPATH": "src"}, "-d out src/p/B.java"),
    "class path hides the folder": ({"CLASSPATH": "src"}, "-d out Top.java"),
    "options": ({"JDK_JAVAC_OPTIONS": "-Xlint:all -d 'out dir'"}, "src/Warn.java"),
    "options in a sandbox": (
        {"JDK_JAVAC_OPTIONS": "--add-exports=java.base/x=y"},
        "-proc:full src/Warn.java",
    ),
    "unmatched quote": ({"JDK_JAVAC_OPTIONS": "'-g"}, "src/Warn.java"),
    "tool options": ({"JAVA_TOOL_OPTIONS": "-Dx=1"}, "-d out src/Warn.java"),
}


@pytest.mark.parametrize("arguments", CASES.values(), ids=CASES)
def test_command_line(workspace, arguments):
    workspace.write(FILES)
    workspace.same_as_javac(*arguments.split(), times=2)


@pytest.mark.parametrize(("env", "arguments"), ENVIRONMENTS.values(), ids=ENVIRONMENTS)
def test_environment(workspace, env, arguments):
    workspace.write(FILES)
    workspace.same_as_javac(*arguments.split(), env=env, times=2)


@pytest.mark.parametrize("env", [{"LC_ALL": "C"}, {"LC_ALL": None, "LANG": None}, {"LC_ALL": "xx_YY.UTF-8"}])
def test_a_locale_without_accents_prints_as_javac_does(workspace, tmp_path, env):
    workspace.path = tmp_path / "plain"
    workspace.write(FILES)
    assert "na?ve" in workspace.same_as_javac("src/Bad.java", env=env).stderr


def test_accented_paths_work_in_the_c_locale(workspace):
    workspace.write({"é/A.java": "class A {}"})
    workspace.jkiln("javac", "é/A.java", env={"LC_ALL": "C"}, check=True)
    assert (workspace / "é/A.class").exists()


def test_absolute_paths_and_symlinks(workspace):
    workspace.write(FILES)
    (workspace / "link").symlink_to("src")
    (workspace / "real").mkdir()
    (workspace / "out").symlink_to("real")
    workspace.same_as_javac(
        "-Xlint:all", "-d", "out", workspace / "link/Warn.java", "../café dir/link/p/A.java"
    )


def test_verbose_names_paths_as_typed(workspace):
    workspace.write(FILES)
    arguments = ("-verbose", "-sourcepath", "src", "-d", "out", "src/p/B.java")

    def untimed(done):
        """The JDK's modules come in an order that differs from run to run."""
        return sorted(line for line in done.stderr.splitlines() if not line.endswith("ms]"))

    assert untimed(workspace.jkiln("javac", *arguments)) == untimed(workspace.javac(*arguments))


def library(workspace, name, constant, manifest=""):
    workspace.write(
        {"lib-src/L.java": f"package l; public class L {{ public static final int N = {constant}; }}"}
    )
    workspace.jkiln("javac", "-d", "lib-classes", "lib-src/L.java", check=True)
    (workspace / name).parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(workspace / name, "w") as jar:
        jar.writestr(zipfile.ZipInfo("META-INF/MANIFEST.MF"), f"Manifest-Version: 1.0\n{manifest}\n")
        jar.writestr(zipfile.ZipInfo("l/L.class"), (workspace / "lib-classes/l/L.class").read_bytes())
    workspace.write({"Use.java": "class Use { int n = l.L.N; }"})


@pytest.mark.parametrize(
    "arguments", ["-cp lib/*", "--class-path=none/*:lib/*", "@wild", "-cp * -Xlint:path"]
)
def test_wildcards(workspace, arguments):
    library(workspace, "lib/a.jar", 1)
    library(workspace, "lib/b.JAR", 2)
    workspace.write({"wild": "-cp lib/*"})
    workspace.same_as_javac(*arguments.split(), "Use.java")


def test_a_jar_rebuilt_with_the_same_size_and_time_is_reread(workspace):
    for constant in (100, 200, 300):
        library(workspace, "l.jar", constant)
        os.utime(workspace / "l.jar", (1, 1))
        workspace.same_as_javac("-cp", "l.jar", "-d", f"out{constant}", "Use.java", times=2)


def test_manifest_class_path_and_multi_release_jars(workspace):
    library(workspace, "lib/nine.jar", 9)
    library(workspace, "lib/l.jar", 1, "Multi-Release: true\n")
    with (
        zipfile.ZipFile(workspace / "lib/l.jar", "a") as jar,
        zipfile.ZipFile(workspace / "lib/nine.jar") as nine,
    ):
        jar.writestr("META-INF/versions/11/l/L.class", nine.read("l/L.class"))
    with zipfile.ZipFile(workspace / "path.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Class-Path: lib/l.jar gone.jar\n")
    for release in ("9", "17"):
        workspace.same_as_javac(
            "-Xlint:path", "--release", release, "-cp", "path.jar", "-d", release, "Use.java"
        )


def test_a_damaged_jar(workspace):
    workspace.write({"l.jar": "not a zip", "A.java": "class A {}"})
    assert workspace.same_as_javac("-cp", "l.jar", "A.java", times=2).returncode


def test_a_failure_keeps_earlier_outputs(workspace):
    workspace.write({"A.java": "class A {}", "B.java": "class B {}"})
    workspace.jkiln("javac", "-d", "out", "A.java", "B.java", check=True)
    before = workspace.tree("out")
    workspace.write({"A.java": "class A { int changed; }", "B.java": "class B { int f() {} }"})
    assert workspace.jkiln("javac", "-d", "out", "A.java", "B.java").returncode == 1
    assert workspace.tree("out") == before


@pytest.mark.parametrize("how", [("--no-server",), ()])
def test_in_place_equals_served(workspace, how):
    workspace.write(FILES)
    env = {} if how else {"JKILN_SERVER": "0"}
    workspace.same_as_javac("-Xlint:all", "-d", "out", "src/Warn.java", ours=how, env=env)
