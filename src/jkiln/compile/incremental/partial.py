"""Runs javac on some of the sources, with the earlier classes of the others *standing in* for them.

Where a class file tells less than its source, that source is *given* to javac too, for its declarations alone.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Set

from jkiln.caller import Caller
from jkiln.compile import shards
from jkiln.compile.incremental import failure
from jkiln.compile.incremental.ledger import Ledger
from jkiln.compile.incremental.sources import Source, are_as_read, is_descriptor, size_of
from jkiln.compile.incremental.state import EarlierFiles, State, has_auxiliary
from jkiln.compile.options import SOURCE, CommandLine, option
from jkiln.compile.runner import run_javac
from jkiln.jvm.job import HAS_ERRORS, Run, Split
from jkiln.jvm.trace import TRACE_ERRORS, UNKEPT, FileTrace


class NeedsFull(Exception):
    """The reason is the argument."""


@dataclasses.dataclass(frozen=True)
class PartialJavac:
    _state: State
    _sources: Mapping[str, Source]
    _ledger: Ledger
    _line: CommandLine
    _caller: Caller
    _jobs: int | None

    def compile(self, chosen: Set[str], enter_all: bool, spared: Collection[str]) -> Run:
        """With `enter_all`, javac reads every source's declarations, and so shows its order of work.

        Of the `spared` among the chosen it reads no more than that.
        """
        known = self._state.trace.files
        given = {*chosen, *filter(is_descriptor, self._sources)}
        given |= self._needed_sources(known[name] for name in chosen if name in known)
        if self._line.starting("-Xlint"):  # the lint "auxiliaryclass" words a class file differently
            given.update(
                name for name, file in known.items() if name in self._sources and has_auxiliary(name, file)
            )
        if not given:  # javac must still have its say on the options and paths
            given = {min(self._sources, key=lambda name: len(self._sources[name].content))}
        while True:
            run = self._run_javac(set(self._sources) if enter_all else given, set(chosen).difference(spared))
            assert run.trace is not None
            missing = self._needed_sources(run.trace.files.values()) - given
            if enter_all or not missing:
                return run
            given |= missing

    def _needed_sources(self, files: Iterable[FileTrace]) -> set[str]:
        """Those whose classes cannot stand in: parameters are copied from them, or a warning shows their types."""
        needed, known = set[str](), self._state.trace.files
        for file in files:
            needed |= self._sources_of(file.uses.bridged_words)
            if file.diagnostics():
                used, shown = self._sources_of(file.uses.class_words), failure.words_annotations(file)
                needed.update(name for name in used if shown or UNKEPT in known[name].uses.name_words)
        return needed

    def _sources_of(self, class_words: str) -> set[str]:
        names = (name.rpartition("/") for name in class_words.split())
        outputs = (self._state.packages.get(package, {}).get(simple) for package, _, simple in names)
        return {output.source for output in outputs if output and output.source} & self._sources.keys()

    def _run_javac(self, given: set[str], compiled: set[str], jobs: int | None = None) -> Run:
        """The classes of the sources that are not given stand in for them."""
        sources = [source for name, source in self._sources.items() if name in given]
        count = shards.shard_count(
            size_of(self._sources, compiled), len(compiled), jobs or self._jobs, self._caller
        )
        flags = (*self._line.flags, option(TRACE_ERRORS)) if count == 1 else self._line.flags
        line = dataclasses.replace(
            self._line, options=(*flags, *(option(SOURCE, s.name) for s in sources if not s.in_memory))
        )
        split = Split(count, tuple(s.name for s in sources if s.name not in compiled), records_uses=True)
        earlier = EarlierFiles(
            self._ledger, self._state.packages, given | (self._state.sources.keys() - self._sources.keys())
        )
        with shards.occupying(count):
            run = run_javac(
                line, self._caller, tuple(s.in_memory for s in sources if s.in_memory), None, split, earlier
            )
        if run.obstacle == HAS_ERRORS and count > 1:
            return self._run_javac(given, compiled, jobs=1)
        if run.trace is None or run.trace.files.keys() != compiled:
            raise NeedsFull(run.obstacle or "a source is named twice")
        if not are_as_read(sources, str(self._caller.directory)):
            raise NeedsFull("a source changed during the compile")
        return run
