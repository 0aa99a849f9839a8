"""`jkiln javac --incremental` and shards, beside a warm Gradle daemon and javac hot in a loop."""

from __future__ import annotations

import itertools
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpus import COMMONS_LANG, GUAVA, Library, jdk_home, jdk_tool, peer
from benchmarks.harness import JKILN, Bench, Contender, Row, race

TITLE = "Incremental and parallel compiles"
HOT_ROUNDS = 25
HOT_JAVAC = """
void main(String[] arguments) {
    while (IO.readln() != null) {
        IO.println(com.sun.tools.javac.Main.compile(arguments, new PrintWriter(Writer.nullWriter())));
    }
}
"""


@dataclass(frozen=True)
class Edit:
    """Puts `text` after `anchor`, with a number in it that is new each time."""

    file: str
    anchor: str
    text: str


@dataclass(frozen=True)
class Edits:
    body: Edit
    method: Edit
    everything: Edit


_METHOD = " public static int added{n}() {{ return 1; }}"
EDITS = {
    COMMONS_LANG: Edits(
        Edit("org/apache/commons/lang3/CharUtils.java", "isAscii(final char ch) {", " int n = {n};"),
        Edit("org/apache/commons/lang3/CharSetUtils.java", "public class CharSetUtils {", _METHOD),
        Edit(
            "org/apache/commons/lang3/StringUtils.java",
            "public class StringUtils",
            " implements Marker{parity}",
        ),
    ),
    GUAVA: Edits(
        Edit("com/google/common/base/Ascii.java", "isLowerCase(char c) {", " int n = {n};"),
        Edit("com/google/common/base/Utf8.java", "public final class Utf8 {", _METHOD),
        Edit(
            "com/google/common/base/Preconditions.java",
            "public final class Preconditions",
            " implements Marker{parity}",
        ),
    ),
}


def editor(root: Path, edit: Edit) -> Callable[[], None]:
    path, numbers = root / edit.file, itertools.count(1)
    original = path.read_text()
    assert edit.anchor in original

    def apply() -> None:
        n = next(numbers)
        text = (
            edit.text.format(n=n, parity=n % 2)
            .replace("Marker0", "Cloneable")
            .replace("Marker1", "java.util.RandomAccess")
        )
        path.write_text(original.replace(edit.anchor, edit.anchor + text, 1))

    return apply


def measure(bench: Bench) -> Iterator[Row]:
    for library in EDITS:
        yield from against_peers(bench, library)
    yield scaling(bench)


@contextmanager
def gradle(bench: Bench, folder: Path, library: Library) -> Iterator[Callable[[], str]]:
    program = next(path for path in peer("gradle", "9.3.1").rglob("bin/gradle") if path.is_file())
    jars = ", ".join(f"'{jar}'" for jar in library.class_path)
    (folder / "settings.gradle").write_text("rootProject.name = 'peer'\n")
    (folder / "build.gradle").write_text(
        f"plugins {{ id 'java' }}\ndependencies {{ compileOnly files({jars}) }}\n"
    )
    (folder / "gradle.properties").write_text(
        "org.gradle.configuration-cache=true\norg.gradle.jvmargs=-Xmx2g\n"
    )
    environ = {"JAVA_HOME": str(jdk_home()), "GRADLE_USER_HOME": str(bench.folder / "gradle-home")}
    try:
        yield lambda: bench.run(program, "--offline", "--quiet", "compileJava", cwd=folder, environ=environ)
    finally:
        bench.run(program, "--stop", cwd=folder, environ=environ)


@contextmanager
def hot_javac(bench: Bench, arguments: list[str]) -> Iterator[Callable[[], None]]:
    (bench.folder / "Hot.java").write_text(HOT_JAVAC)
    command = [jdk_tool("java"), "-XX:+UseParallelGC", "Hot.java", *arguments]
    with subprocess.Popen(
        command, cwd=bench.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as java:

        def compile_once() -> None:
            assert java.stdin is not None and java.stdout is not None
            java.stdin.write(b"\n")
            assert java.stdout.readline().strip() == b"0"

        yield compile_once


def against_peers(bench: Bench, library: Library) -> Iterator[Row]:
    ours_root, project = bench.folder / library.title / "ours", bench.folder / library.title / "gradle"
    theirs_root = project / "src/main/java"
    for root in (ours_root, theirs_root):
        shutil.copytree(library.root, root, ignore=shutil.ignore_patterns("module-info.java", "META-INF"))
    class_path = os.pathsep.join(map(str, library.class_path)) or "none"
    arguments = ["-g", "-cp", class_path, bench.argfile("sources.txt", sorted(ours_root.rglob("*.java")))]

    def emptying(folder: Path) -> Callable[[], None]:
        return lambda: shutil.rmtree(folder, ignore_errors=True)

    def update() -> str:
        return bench.run(JKILN, "javac", "--incremental", "--", "-d", ours_root.parent / "kept", *arguments)

    full = Contender(
        lambda: bench.run(JKILN, "javac", "-d", "full", *arguments), emptying(bench.folder / "full")
    )
    with hot_javac(bench, ["-d", "hot", *arguments]) as hot:
        ours, theirs = race(
            full, Contender(hot, emptying(bench.folder / "hot")), rounds=7, warmups=HOT_ROUNDS
        )
    yield Row(f"{library.title}, full compile", ours, "hot javac", theirs, 1.3)
    with gradle(bench, project, library) as build:
        ours, theirs = race(full, Contender(build, emptying(project / "build")), rounds=5, warmups=10)
        yield Row(f"{library.title}, full compile", ours, "Gradle", theirs, 4)
        ours, theirs = race(Contender(update), Contender(build), rounds=11, warmups=5)
        yield Row(f"{library.title}, no change (nothing is compiled)", ours, "Gradle", theirs, 20)
        edits = EDITS[library]
        for title, edit, target in (("body edit", edits.body, 15), ("new public method", edits.method, 8)):
            pair = (Contender(update, editor(ours_root, edit)), Contender(build, editor(theirs_root, edit)))
            ours, theirs = race(*pair, rounds=11, warmups=5)
            yield Row(f"{library.title}, {title}", ours, "Gradle", theirs, target)
    again = Contender(lambda: bench.run(JKILN, "javac", "-d", "full", *arguments))
    ours, theirs = race(Contender(update, editor(ours_root, edits.everything)), again, rounds=9, warmups=3)
    goal = ("within 10%", f"{ours / theirs - 1:+.0%}", ours <= 1.1 * theirs)
    yield Row(
        f"{library.title}, new supertype of its most used class", ours, "own full compile", theirs, goal=goal
    )


def generated(bench: Bench, count: int) -> Contender:
    """Classes in packages of fifty, each of which uses the one before it and one far away."""
    root = bench.folder / f"generated-{count}"
    for n in range(count):
        near, far = (f"p{other // 50}.C{other}" for other in (max(0, n - 1), n * 7 % count))
        methods = "".join(
            f"    public int m{m}({far} other) {{ return near.m{m}(null) + {m}; }}\n" for m in range(10)
        )
        (root / f"p{n // 50}").mkdir(parents=True, exist_ok=True)
        text = f"package p{n // 50};\npublic class C{n} {{\n    {near} near;\n    void body() {{ }}\n{methods}}}\n"
        (root / f"p{n // 50}/C{n}.java").write_text(text)
    sources = bench.argfile(f"{root.name}.txt", sorted(root.rglob("*.java")))
    return Contender(
        lambda: bench.run(JKILN, "javac", "--incremental", "--", "-d", f"{root}-out", sources),
        editor(root, Edit("p2/C100.java", "void body() {", " int n = {n};")),
    )


def scaling(bench: Bench) -> Row:
    large, small = race(generated(bench, 10_000), generated(bench, 264), rounds=11, warmups=4)
    goal = ("at most 5 times", f"{large / small:.1f} times", large <= 5 * small)
    return Row("Body edit among 10,000 files", large, "among 264 files", small, goal=goal)
