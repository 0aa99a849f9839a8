"""`jkiln javac` and `jkiln java` beside the bundled javac and java. Every run compiles all that it is given."""

from __future__ import annotations

import os
import shutil
import statistics
import time
from collections.abc import Iterator

from benchmarks.corpus import COMMONS_LANG, GUAVA, Library, jdk_tool
from benchmarks.harness import JKILN, Bench, Contender, Row, race, resident_megabytes, timed
from jkiln import api
from jkiln.server.idle import SHRINK_SECONDS

TITLE = "Compiling"
HELLO = (
    'public class Hello { public static void main(String[] a) { System.out.println("Hello, " + a.length); } }'
)


def library_arguments(bench: Bench, library: Library) -> list[str]:
    class_path = ["-cp", os.pathsep.join(map(str, library.class_path))] if library.class_path else []
    return [*class_path, bench.argfile(f"{library.title}.txt", library.sources)]


def compiler(bench: Bench, *command: str, cold: bool = False) -> Contender:
    """Into an empty folder each time, and if `cold` with no server running."""

    def prepare() -> None:
        shutil.rmtree(bench.folder / "out", ignore_errors=True)
        if cold:
            bench.stop_server()

    return Contender(lambda: bench.run(*command, "-d", "out"), prepare)


def measure(bench: Bench) -> Iterator[Row]:
    yield from small_file(bench)
    for library in (COMMONS_LANG, GUAVA):
        yield from large(bench, library)
    yield from memory(bench)


def small_file(bench: Bench) -> Iterator[Row]:
    (bench.folder / "Hello.java").write_text(HELLO)
    javac = compiler(bench, jdk_tool("javac"), "Hello.java")
    cold = compiler(bench, JKILN, "javac", "Hello.java", cold=True)
    alone = compiler(bench, JKILN, "--no-server", "javac", "Hello.java", cold=True)
    first, serverless, theirs = race(cold, alone, javac, rounds=7, warmups=1)
    yield Row("One small file, no server yet", first, "javac", theirs, 1)
    yield Row("One small file, `--no-server`", serverless, "javac", theirs)

    timed(cold)
    bench.await_warm()
    for title, options in (("server running", ()), ("server running, `--release 17`", ("--release", "17"))):
        pair = (
            compiler(bench, *tool, *options, "Hello.java")
            for tool in ((JKILN, "javac"), (jdk_tool("javac"),))
        )
        ours, theirs = race(*pair, rounds=15, warmups=1)
        yield Row(f"One small file, {title}", ours, "javac", theirs, 15)
    call = Contender(
        lambda: api.javac(["-d", "out", "Hello.java"], directory=bench.folder, environ=bench.environ)
    )
    ours, theirs = race(call, javac, rounds=9, warmups=1)
    yield Row("One small file, Python API", ours, "javac", theirs)

    runs = (
        Contender(lambda t=tool: bench.run(*t, "-cp", "out", "Hello"))
        for tool in ((JKILN, "java"), (jdk_tool("java"),))
    )
    ours, theirs = race(*runs, rounds=31, warmups=1)
    extra = (ours - theirs) * 1000
    yield Row("`jkiln java`", ours, "java", theirs, goal=("within 15 ms", f"{extra:+.0f} ms", extra <= 15))


def large(bench: Bench, library: Library) -> Iterator[Row]:
    arguments = library_arguments(bench, library)
    javac = compiler(bench, jdk_tool("javac"), *arguments)
    alone = compiler(bench, JKILN, "--no-server", "javac", *arguments, cold=True)
    serverless, theirs = race(alone, javac, rounds=3)
    yield Row(f"{library.title}, `--no-server`", serverless, "javac", theirs, 2)

    def in_a_row() -> list[float]:
        bench.stop_server()
        step = Contender(
            lambda: bench.run(JKILN, "javac", *arguments, "-d", "out"),
            lambda: shutil.rmtree(bench.folder / "out", ignore_errors=True),
        )
        return [timed(step, quiet=False) for _ in range(5)]

    series = [statistics.median(column) for column in zip(*(in_a_row() for _ in range(3)), strict=True)]
    for index, (place, target) in {0: ("1st", 2), 1: ("2nd", None), 4: ("5th", None)}.items():
        yield Row(f"{library.title}, {place} compile of a new server", series[index], "javac", theirs, target)
    bench.await_warm()
    ours, theirs = race(compiler(bench, JKILN, "javac", *arguments), javac, rounds=5, warmups=1)
    yield Row(f"{library.title}, server warm", ours, "javac", theirs, 6)


def memory(bench: Bench) -> Iterator[Row]:
    bench.stop_server()
    arguments = library_arguments(bench, COMMONS_LANG)
    for _ in range(20):
        bench.run(JKILN, "javac", *arguments, "-d", "out")
    pid = bench.server_pid()
    peak = resident_megabytes(pid, peak=True)
    yield Row(
        "Server memory, peak over 20 compiles of Commons Lang",
        peak,
        unit="MB",
        goal=("under 1 GB", "", peak < 1024),
    )
    sizes = []
    for number in range(1100):
        (bench.folder / "Hello.java").write_text(HELLO.replace("Hello, ", str(number)))
        assert api.javac(["-d", "out", "Hello.java"], directory=bench.folder, environ=bench.environ).ok
        sizes.append(resident_megabytes(pid))
    growth = sizes[-1] / sizes[99] - 1
    yield Row(
        "Server memory after 1,000 more compiles",
        sizes[-1],
        unit="MB",
        goal=("flat", f"{growth:+.0%}", growth < 0.05),
    )
    bench.await_warm()
    time.sleep(SHRINK_SECONDS + 4)
    idle = resident_megabytes(pid)
    yield Row(
        "Server memory when idle",
        idle,
        unit="MB",
        goal=("released", f"{idle / sizes[-1] - 1:+.0%}", idle < sizes[-1] / 2),
    )
