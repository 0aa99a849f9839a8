"""Timing and reporting that every suite shares.

A suite is a module with `TITLE` and `measure(bench) -> Iterable[Row]`. Contenders run in turns, so that a
noisy minute costs them alike. Each starts on a quiet machine, and each figure is a median.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import CALLER, COMMONS_LANG
from jkiln.toolchain.cache import cache_root

JKILN = str(Path(sys.executable).with_name("jkiln"))
MOST_QUIET_WAITS = 100  # of 50 ms each


@dataclass(frozen=True)
class Row:
    """One line of the report. With a `peer`, the result is `theirs / ours` and `target` is its floor."""

    work: str
    ours: float
    peer: str = ""
    theirs: float = 0.0
    target: float | None = None
    unit: str = "s"
    # For a target that is no ratio to a peer: its wording, the result's, and whether it is met.
    goal: tuple[str, str, bool] | None = None


@dataclass(frozen=True)
class Contender:
    run: Callable[[], object]
    prepare: Callable[[], object] = lambda: None  # not timed


@dataclass
class Bench:
    """A scratch folder, and an environment whose jkiln server serves this suite alone."""

    folder: Path
    environ: dict[str, str] = field(default_factory=dict)

    def run(self, *command: object, cwd: Path | None = None, environ: Mapping[str, str] = {}) -> str:
        words = [str(word) for word in command]
        done = subprocess.run(
            words,
            cwd=cwd or self.folder,
            env={**self.environ, **environ},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(
                f"{' '.join(words)[:300]} exited {done.returncode}:\n{done.stdout}{done.stderr}"
            )
        return done.stdout

    def stop_server(self) -> None:
        self.run(JKILN, "server", "stop")

    def server_pid(self) -> int:
        return int(self.run(JKILN, "server", "status").split()[2])

    def start_warm(self) -> None:
        """A new server warms itself up whenever it is idle, which would be while a peer is being timed."""
        self.run(JKILN, "javac", "-d", "first", self.argfile("first.txt", COMMONS_LANG.sources))
        self.await_warm()

    def await_warm(self) -> None:
        """Lets a new server finish the warm-up that it does when idle."""
        words = self.run(JKILN, "server", "status").split()
        if words[0] != "running,":
            return

        def ticks() -> int:
            return sum(map(int, Path(f"/proc/{words[2]}/stat").read_text().rpartition(")")[2].split()[11:13]))

        while True:
            before = ticks()
            time.sleep(2.5)
            if ticks() - before <= 10:
                return

    def argfile(self, name: str, paths: Sequence[Path]) -> str:
        (self.folder / name).write_text("".join(f'"{path}"\n' for path in paths))
        return f"@{self.folder / name}"


def private_cache(folder: Path) -> Path:
    """A cache with the user's tools, libraries and prepared compiler in it, and so with a server of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("tools", "derived", "corpus"):
        (cache_root(CALLER) / name).mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to((cache_root(CALLER) / name).resolve())
    return folder


@contextmanager
def open_bench() -> Iterator[Bench]:
    with TemporaryDirectory(prefix="jkiln-bench-") as name:
        folder = Path(name)
        bench = Bench(folder, {**os.environ, "JKILN_CACHE": str(private_cache(folder / "cache"))})
        try:
            yield bench
        finally:
            bench.stop_server()


def await_quiet() -> None:
    """A JVM goes on collecting and optimising after it has answered, which would slow whoever runs next."""

    def busy_ticks() -> int:
        return sum(map(int, Path("/proc/stat").read_text().split(maxsplit=4)[1:4]))

    for _ in range(MOST_QUIET_WAITS):
        before = busy_ticks()
        time.sleep(0.05)
        if busy_ticks() - before <= 1:
            return


def timed(contender: Contender, quiet: bool = True) -> float:
    contender.prepare()
    if quiet:
        await_quiet()
    started = time.perf_counter()
    contender.run()
    return time.perf_counter() - started


def race(*contenders: Contender, rounds: int, warmups: int = 0) -> list[float]:
    """The median seconds of each."""
    for contender in contenders * warmups:
        timed(contender, quiet=False)
    times = [[timed(contender) for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def resident_megabytes(pid: int, peak: bool = False) -> float:
    label = "VmHWM:" if peak else "VmRSS:"
    line = next(
        line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(label)
    )
    return int(line.split()[1]) / 1024
