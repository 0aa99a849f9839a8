"""A full compile on several cores.

Every shard parses and enters all the sources, about a fifth of the work, so each has the symbols of a clean compile.
Each then analyses and generates the sources that it claims, and `replay` puts their warnings in javac's order.
Whatever goes wrong in a shard, an error included, is answered by one plain compile.
"""

from __future__ import annotations

import contextlib
import dataclasses
import os
import re
import threading
from collections.abc import Iterator, Sequence

from jkiln.caller import Caller
from jkiln.compile import bpf
from jkiln.compile.options import CLASS_NAME, CommandLine
from jkiln.compile.runner import run_javac
from jkiln.diagnostics import plural
from jkiln.files.memo import Memo
from jkiln.jvm import host, optimiser
from jkiln.jvm.javac import History
from jkiln.jvm.job import HAS_ERRORS, Earlier, MemorySource, Run, Split
from jkiln.jvm.locales import locale_of

MOST_SHARDS = 8  # past this the part that every shard repeats outweighs the rest
BYTES_PER_SHARD = 120_000
# A resident JVM's own compilers keep one core busy: the quick one for the first so many bytes of source, and the
# optimiser for so many seconds of compiling.
QUICK_COMPILER_BYTES = 5_000_000
OPTIMISING_SECONDS = 6

# Options known to leave each class's compilation independent of the others.
SELECTIVE_OPTIONS = frozenset((
    "-d", "-s", "-h", "--class-path", "--source-path", "--module-path", "--add-modules", "--add-exports",
    "--add-reads", "--add-opens", "--limit-modules", "--module-version", "-encoding", "--source", "--target",
    "--release", "--enable-preview", "-g", "-parameters", "-nowarn", "-deprecation", "-Werror", "-Xlint",
    "-Xmaxerrs", "-Xmaxwarns", "-proc:none", "-processor", "-Xdoclint:none", "-XDignore.symbol.file",
    "-XDignore.symbol.file=true", "-XDnomodules", "-XDskipDuplicateBridges=true",
))  # fmt: skip
_PREFIXES = ("-g:", "-Xlint:", "-implicit:", "-Xprefer:", "-Xpkginfo:", "-Xdiags:", "-XDstringConcat=", "-A")
_SHARDED_OPTIONS = SELECTIVE_OPTIONS | {
    "--patch-module", "--system", "--upgrade-module-path", "--boot-class-path", "--module-source-path",
}  # fmt: skip

_busy = [0]  # threads that are compiling in this process
_busy_lock = threading.Lock()
# Command lines that could not be split last time, so that they do not pay for the attempt again.
_obstructed: Memo[tuple[object, ...], str] = Memo(capacity=1000)


def obstacle(line: CommandLine, known: frozenset[str] = _SHARDED_OPTIONS) -> str | None:
    """Why the options rule out compiling sources apart, if they do."""
    if line.program is not None:
        return "the compiler is not the embedded one"
    if line.runs_processors:
        return "annotation processors may run"
    for option in line.flags:
        if option.name not in known and not option.name.startswith(_PREFIXES):
            return f"{option.words[0]} {'names a class' if option.name == CLASS_NAME else 'is given'}"
    return None


def javac_name(source: str) -> str:
    """A source's name as javac prints it."""
    if os.altsep:
        source = source.replace(os.altsep, os.sep)
    return re.sub("//+", "/", source) if "//" in source else source


def shard_count(size: int, sources: int, jobs: int | None, caller: Caller) -> int:
    warming = size < QUICK_COMPILER_BYTES if optimiser.is_held() else History.seconds < OPTIMISING_SECONDS
    idle = host.usable_cores() - _busy[0] - (caller.resident and warming)
    wanted = jobs or min(MOST_SHARDS, idle, size // BYTES_PER_SHARD)
    return max(1, min(wanted, sources))


@contextlib.contextmanager
def occupying(threads: int) -> Iterator[None]:
    with _busy_lock:
        _busy[0] += threads
    try:
        yield
    finally:
        with _busy_lock:
            _busy[0] -= threads


def compile_full(
    line: CommandLine,
    caller: Caller,
    memory_sources: Sequence[MemorySource],
    jobs: int | None,
    earlier: Earlier | None = None,
) -> tuple[Run, str]:
    """The run, and a line that says how it went."""
    if bpf.is_requested(line):
        with occupying(1):
            return bpf.run_with_plugin(
                line, caller, tuple(memory_sources), earlier
            ), "compiled with BPFCompilerPlugin"
    names = [*dict.fromkeys(map(javac_name, line.sources)), *(source.name for source in memory_sources)]
    key = (caller.directory, line.flags, len(names))
    why = obstacle(line) or (None if jobs else _obstructed.get(key)) or None
    count = (
        1
        if why or len(names) < 2
        else shard_count(_size(line, caller, memory_sources), len(names), jobs, caller)
    )
    if count > 1:
        with occupying(count):
            run = assembled(
                run_javac(line, caller, tuple(memory_sources), None, Split(count), earlier), names, caller
            )
        if run.obstacle is None:
            return run, f"compiled {plural(len(names), 'source')} in {count} shards"
        _obstructed.put(key, why := run.obstacle)
    with occupying(1):
        run = run_javac(line, caller, tuple(memory_sources), earlier=earlier)
    if why == HAS_ERRORS and run.exit_code == 0:
        _obstructed.put(key, "")
    return run, f"compiled {plural(len(names), 'source')} in one shard" + (f": {why}" if why else "")


def assembled(run: Run, names: Sequence[str], caller: Caller) -> Run:
    """Gives a split run the transcript of a clean compile, or an obstacle."""
    if run.trace is None or run.ordinary:
        return run
    from jkiln.compile.replay import replay

    try:
        transcript, diagnostics = replay(run.trace, names, locale_of(caller.environ).charset)
    except RecursionError:
        return dataclasses.replace(run, obstacle="classes extend one another too deeply", trace=None)
    return dataclasses.replace(run, transcript=(*run.banner, *transcript), diagnostics=diagnostics)


def _size(line: CommandLine, caller: Caller, memory_sources: Sequence[MemorySource]) -> int:
    size = sum(len(source.text) for source in memory_sources)
    with contextlib.suppress(OSError):  # javac names a missing source
        for source in line.sources:
            size += os.stat(os.path.join(caller.directory, source)).st_size
            if size > QUICK_COMPILER_BYTES:
                break
    return size
