"""Decides between a selective and a full compile, and keeps what the next one needs.

A *target* is one destination's memory: the state of each source set's last successful compile, and the ledger of
its files. A compile that fails leaves both as they were, so the next one is measured against the last success.
"""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from jkiln.caller import Caller
from jkiln.classfile.model import ClassFormatError
from jkiln.compile import shards
from jkiln.compile.destinations import unbuilt_modules
from jkiln.compile.incremental.ledger import Ledger
from jkiln.compile.incremental.libraries import Libraries, Paths
from jkiln.compile.incremental.partial import NeedsFull
from jkiln.compile.incremental.selective import Update, check_packages
from jkiln.compile.incremental.sources import Source, are_as_read, read_sources
from jkiln.compile.incremental.state import EarlierFiles, State, by_source, name_clash, updated_packages
from jkiln.compile.options import OUTPUT_OPTIONS, CommandLine
from jkiln.compile.request import CompileRequest
from jkiln.compile.runner import run_javac
from jkiln.compile.searchpaths import module_sources
from jkiln.diagnostics import JkilnError, plural
from jkiln.files.memo import Memo
from jkiln.files.publish import File, publish
from jkiln.jvm.job import HAS_ERRORS, Run, Split
from jkiln.jvm.locales import locale_of
from jkiln.jvm.sourcejar import JVM_VARIABLES
from jkiln.toolchain.jdk import find_jdk

MOST_BYTES = 400 << 20  # of all targets together; the least recently used start cold again
MOST_SOURCE_SETS = 16  # of one target whose states are kept
_BYTES_PER_SOURCE_BYTE = 3  # the source, its classes, and what is known of both

_targets: Memo[object, Target] = Memo(capacity=MOST_BYTES)
# One that is dropped from there while in use is still found here, so that its compiles go on taking turns.
_live_targets: weakref.WeakValueDictionary[object, Target] = weakref.WeakValueDictionary()
_targets_lock = threading.Lock()


class Outcome(NamedTuple):
    run: Run  # as a clean compile would have it
    compiled: int
    explanation: tuple[str, ...]


@contextlib.contextmanager
def open_target(request: CompileRequest, line: CommandLine, caller: Caller) -> Iterator[Target]:
    """Compiles for one destination take turns. `line` is as the user gave it."""
    named = line.value("-d") if line.has("-d") else request.jar or "."
    destination = os.path.realpath(caller.directory / (named or "."))
    key = (request.target or destination, request.incremental)
    with _targets_lock:
        target = _live_targets.get(key)
        if target is None:
            target = _live_targets[key] = Target(Ledger(destination, caller, request.incremental))
    while not target.lock.acquire(timeout=0.1):
        caller.cancellation.check()
    try:
        if target.ledger.destination != destination:
            target.ledger = Ledger(destination, caller, request.incremental)
        yield target
    finally:
        _targets.put(key, target, 4096 + target.size * _BYTES_PER_SOURCE_BYTE)
        target.lock.release()


class Target:
    def __init__(self, ledger: Ledger) -> None:
        self.lock = threading.Lock()
        self.ledger = ledger
        self._header_ledger: Ledger | None = None
        self._states: list[State] = []  # one for each source set, the latest first
        self._why_no_state = "this is the first compile since the compiler started"

    @property
    def size(self) -> int:
        return sum(state.size for state in self._states)

    def _state_for(self, request: CompileRequest, line: CommandLine) -> State | None:
        """Any state gives the right result, and the one with most of these sources gives it soonest."""
        names = [*line.sources, *(source.name for source in request.memory_sources)]
        if len(self._states) == 1 and names and names[0] in self._states[0].sources:
            return self._states[0]
        wanted = set(map(shards.javac_name, names))
        nearest = max(self._states, key=lambda state: len(wanted & state.sources.keys()), default=None)
        return None if nearest is None or wanted.isdisjoint(nearest.sources) else nearest

    def _replace(self, old: State | None, new: State | None) -> None:
        others = [state for state in self._states if state is not old]
        self._states = [new, *others[: MOST_SOURCE_SETS - 1]] if new else others

    def compile(self, request: CompileRequest, line: CommandLine, caller: Caller, jar_only: bool) -> Outcome:
        directory = str(caller.directory)
        self.ledger.begin(_named(line, directory), directory)
        state = self._state_for(request, line)
        try:
            if why := shards.obstacle(line, shards.SELECTIVE_OPTIONS):
                raise NeedsFull(why)
            paths = Paths(line, directory, self.ledger.outputs_in)
            if paths.offer_plugins():
                raise NeedsFull("the class path offers a compiler plugin")
            settings = (_settings(line, caller, jar_only), paths.modules)
            known = state.sources if state and state.settings == settings else {}
            encoding = line.value("-encoding") or "utf-8"
            sources = read_sources(line.sources, request.memory_sources, directory, encoding, known)
            if not sources:
                raise NeedsFull("no source is named")
        except (NeedsFull, OSError, JkilnError, ValueError) as error:  # javac words all but the first
            run, how = shards.compile_full(
                line,
                caller,
                request.memory_sources,
                request.jobs,
                EarlierFiles(self.ledger, unbuilt=unbuilt_modules(request, line, caller)),
            )
            return Outcome(run, len(line.sources), (how, f"nothing was reused: {error}"))
        why = "the options, the modules or the JDK changed"
        if state is None:
            why = "none of these sources was compiled before" if self._states else self._why_no_state
        elif known:
            update = Update(state, sources, paths, self.ledger, line, caller, request.jobs)
            try:
                result = update.run()
            except NeedsFull as reason:
                why = str(reason)
            except ClassFormatError as error:
                why = f"a class on the paths cannot be read: {error}"
            except (OSError, JkilnError) as error:
                why = str(error)
            else:
                reasons = (f"  {name}: {reason}" for name, reason in update.chosen.items())
                heading = f"recompiled {len(update.chosen)} of {plural(len(sources), 'source')}"
                count = sum(sources[name].in_memory is None for name in update.chosen)
                if isinstance(result, State):
                    self._replace(state, result)
                return Outcome(
                    result.run if isinstance(result, State) else result, count, (heading, *reasons)
                )
        run, how = self._compile_all(request, line, caller, sources, paths, settings, state, why)
        return Outcome(run, len(line.sources), (how, f"nothing was reused: {why}"))

    def _compile_all(
        self,
        request: CompileRequest,
        line: CommandLine,
        caller: Caller,
        sources: Mapping[str, Source],
        paths: Paths,
        settings: object,
        old: State | None,
        why: str,
    ) -> tuple[Run, str]:
        size = sum(len(source.content) for source in sources.values())
        count = (
            1 if why.startswith(HAS_ERRORS) else shards.shard_count(size, len(sources), request.jobs, caller)
        )
        path_outline = paths.outline
        while True:
            split = Split(count, whole=count == 1, records_uses=True)
            with shards.occupying(count):
                run = run_javac(line, caller, request.memory_sources, None, split, EarlierFiles(self.ledger))
            run = shards.assembled(run, list(sources), caller)
            if run.obstacle is None or count == 1:
                break
            count = 1
        try:
            if run.trace is None or run.lookups is None:
                raise NeedsFull(run.obstacle)
            if run.trace.files.keys() != sources.keys():
                raise NeedsFull("a source is named twice")
            if not are_as_read(sources.values(), str(caller.directory)):
                raise NeedsFull("a source changed during the last compile")
            if clash := name_clash(run.trace):
                raise NeedsFull(clash)
            check_packages(run.trace, line)
            outputs, packages = by_source(run.outputs, sources), updated_packages({}, (), run.outputs)
            libraries = Libraries(run.lookups)
            state = State(settings, path_outline, sources, outputs, packages, run.trace, True, libraries, run)
            self._replace(old, state)
        except NeedsFull as reason:
            if run.obstacle is not None and not run.ordinary:
                run = run_javac(line, caller, request.memory_sources, earlier=EarlierFiles(self.ledger))
            if run.exit_code == 0:
                self._replace(old, None)
                self._why_no_state = str(reason)
        return (
            run,
            f"compiled {plural(len(sources), 'source')} in {f'{count} shards' if count > 1 else 'one shard'}",
        )

    def publish(
        self,
        files: Sequence[File],
        jars: Sequence[File],
        headers: Sequence[File],
        request: CompileRequest,
        line: CommandLine,
        caller: Caller,
    ) -> None:
        """Writes what is missing or different on disk, and removes the classes that are no longer outputs."""
        books = [(self.ledger, files)]
        pending, stale = list(jars), []
        if request.emit_abi is not None and not request.emit_abi.endswith(".jar"):
            folder = os.path.realpath(caller.directory / request.emit_abi)
            if self._header_ledger is None or self._header_ledger.destination != folder:
                self._header_ledger = Ledger(folder, caller)
            self._header_ledger.begin(_named(line, str(caller.directory)), str(caller.directory))
            books.append((self._header_ledger, headers))
        else:
            pending += headers
        with contextlib.ExitStack() as stack:
            for ledger, wanted in books:
                missing, gone = stack.enter_context(ledger.replacing(wanted))
                pending += missing
                stale += gone
            publish(pending, stale)


def _named(line: CommandLine, directory: str) -> Sequence[str]:
    """The sources, and the folders of the modules that stand for theirs."""
    modules = {name for value in line.values("--module") for name in value.split(",")}
    found = module_sources(line, directory) if modules else ()
    return (*line.sources, *(folder for name, folders in found if name in modules for folder in folders))


def _settings(line: CommandLine, caller: Caller, jar_only: bool) -> object:
    """Outputs are kept by absolute path, so where they go is a setting unless they go only into a jar."""
    flags = [f for f in line.flags if f.name != "--class-path" and not (jar_only and f.name == "-d")]
    folders = [flag.value or "" for flag in flags if flag.name in OUTPUT_OPTIONS] + (
        [] if line.has("-d") else [""]
    )
    places = [os.path.realpath(caller.directory / folder) for folder in folders]
    variables = [caller.environ.get(name) for name in JVM_VARIABLES]
    return flags, line.vm_flags, variables, places, locale_of(caller.environ), find_jdk(caller)
