"""One full compile through every interface, on four sizes of input that no other suite uses.

Every source is changed and every output removed before each run, so nothing is answered from a cache.
"""

from __future__ import annotations

import itertools
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import corpus
from benchmarks.bazel_clients import Worker
from benchmarks.builds import GRADLE_VERSION, maven_command, maven_pom, write
from benchmarks.harness import JKILN, Bench, Contender, Row, race
from jkiln import api

TITLE = "Every interface"
JARS = 300
SOURCE_ROOT = "src/main/java"

_stamps = itertools.count()


@dataclass(frozen=True)
class Input:
    title: str
    sources: Mapping[str, str]  # by their paths under the source root
    class_path: Sequence[Path]
    rounds: int
    warmups: int  # of those that stay running
    cold_target: float  # without a server
    warm_target: float


def inputs() -> Iterator[Input]:
    tiny = "class Tiny { int count(java.util.List<String> words) { return words.size(); } }\n"
    yield Input("One file", {"Tiny.java": tiny}, (), 5, 20, 1, 15)
    jars = sorted(corpus.peer("gradle", GRADLE_VERSION).rglob("*.jar"))[:JARS]
    user = tiny.replace("words.size()", "com.google.common.collect.ImmutableSet.copyOf(words).size()")
    yield Input(f"One file, {JARS} jars", {"Tiny.java": user}, jars, 5, 20, 1, 15)
    library = corpus.COMMONS_IO
    sources = {str(path.relative_to(library.root)): path.read_text("utf-8") for path in library.sources}
    yield Input(library.title, sources, library.class_path, 3, 3, 2, 6)
    copies = {
        name.replace("/commons/io/", f"/commons/io{n}/"): text.replace(".commons.io", f".commons.io{n}")
        for n in range(10)
        for name, text in sources.items()
    }
    yield Input(f"Ten copies of {library.title}", copies, library.class_path, 1, 1, 2, 6)


def measure(bench: Bench) -> Iterator[Row]:
    with Worker((JKILN, "javac", "--persistent_worker"), bench.folder, bench.environ) as worker:
        for _ in range(25):  # a worker has no warm-up of its own
            worker.ask("--", "-d", "warming", *corpus.COMMONS_LANG.sources)
        for number, given in enumerate(inputs()):
            yield from compare(bench, given, bench.folder / str(number), worker)


def compare(bench: Bench, given: Input, folder: Path, worker: Worker) -> Iterator[Row]:
    write(folder, {"elide.pkl": _manifest(given), "pom.xml": _pom(given)})
    sources = bench.argfile("sources.txt", [folder / SOURCE_ROOT / name for name in given.sources])
    class_path = os.pathsep.join(map(str, given.class_path or [folder / "none"]))
    arguments = ["-g", "-d", str(folder / "out"), "-cp", class_path, sources]

    def prepare() -> None:
        for outputs in ("out", "target", ".dev/jvm"):
            shutil.rmtree(folder / outputs, ignore_errors=True)
        stamp = next(_stamps)
        write(folder / SOURCE_ROOT, {name: f"{text}// {stamp}\n" for name, text in given.sources.items()})

    def timed(*runs: Callable[[], object], warmups: int = 0) -> list[float]:
        return race(*(Contender(run, prepare) for run in runs), rounds=given.rounds, warmups=warmups)

    def through_api() -> None:
        assert api.javac(arguments, directory=folder, environ=bench.environ).ok

    def through_worker() -> None:
        assert worker.ask("--", *arguments).exit_code == 0

    javac, alone = timed(
        lambda: bench.run(corpus.jdk_tool("javac"), *arguments),
        lambda: bench.run(JKILN, "--no-server", "javac", *arguments),
    )
    yield Row(f"{given.title}: `--no-server`", alone, "javac", javac, given.cold_target)
    resident = {
        "command line": lambda: bench.run(JKILN, "javac", *arguments),
        "Python API": through_api,
        "`jkiln build`": lambda: bench.run(JKILN, "build", "compile-java-main", cwd=folder),
        "worker": through_worker,
    }
    for name, ours in zip(resident, timed(*resident.values(), warmups=given.warmups), strict=True):
        yield Row(f"{given.title}: {name}", ours, "javac", javac, given.warm_target)

    maven = maven_command(bench, folder)
    if given.rounds > 1:
        prepare()
        maven("compile")  # fetches its plugins
    forked = ("-Dmaven.compiler.fork=true", f"-Dmaven.compiler.executable={JKILN}-javac")
    ours, theirs = timed(
        lambda: maven("--offline", *forked, "compile"), lambda: maven("--offline", "compile")
    )
    yield Row(f"{given.title}: `mvn compile` with `jkiln-javac`", ours, "Maven alone", theirs, 1)


def _manifest(given: Input) -> str:
    jars = "; ".join(f'"{jar}"' for jar in given.class_path)
    return f'amends "elide:project.pkl"\ndependencies {{ maven {{ packages {{ {jars} }} }} }}\n'


def _pom(given: Input) -> str:
    dependencies = "".join(
        f"<dependency><groupId>local</groupId><artifactId>j{number}</artifactId><version>1</version>"
        f"<scope>system</scope><systemPath>{jar}</systemPath></dependency>"
        for number, jar in enumerate(given.class_path)
    )
    return maven_pom("subject", f"<dependencies>{dependencies}</dependencies>")
