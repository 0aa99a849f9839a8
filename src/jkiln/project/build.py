"""One run of tasks over a workspace: what was asked for, who is told, and the files as the tasks see them."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from jkiln.bindings.group import Bindings, Group
from jkiln.caller import Caller
from jkiln.diagnostics import JkilnError
from jkiln.jvm.job import Chunk
from jkiln.jvm.sourcejar import JVM_VARIABLES
from jkiln.project.junit.events import Case
from jkiln.project.libraries import Libraries, Linker
from jkiln.project.model import Kind, Project, SourceSet
from jkiln.project.poms import Contents
from jkiln.project.trees import Selection, Tree, digest_of, scan
from jkiln.project.workspace import Workspace
from jkiln.toolchain.jdk import find_jdk

BUILD_LOCK = "build.lock"
_CONTENTS = {
    (a, b, c): Contents(a, b, c) for a in (False, True) for b in (False, True) for c in (False, True)
}


@dataclass(frozen=True)
class Options:
    offline: bool = False
    rerun: bool = False  # tests that passed and cannot have changed
    test_filters: tuple[str, ...] = ()
    added_bindings: Mapping[SourceSet, tuple[Group, ...]] = dataclasses.field(default_factory=dict)
    emit_bindings: bool = False


class Observer(Protocol):
    """Called from any thread. Tasks that have nothing to do are never mentioned."""

    def started(self, task: str) -> None: ...

    def finished(self, task: str, outcome: str | JkilnError, seconds: float) -> None: ...

    def printed(self, transcript: Sequence[Chunk]) -> None: ...

    def notice(self, text: str) -> None: ...


class Build:
    def __init__(self, workspace: Workspace, caller: Caller, options: Options, observer: Observer) -> None:
        self.workspace = workspace
        self.caller = caller
        self.options = options
        self.observer = observer
        self.libraries = Libraries({}, {})  # until the task `maven-dependencies` is done
        self.cases: list[Case] = []  # the tests that ran
        self.unchanged_suites: list[str] = []
        self.abis: dict[SourceSet, bytes] = {}
        self.bindings: dict[SourceSet, Sequence[Bindings]] = {}  # once the task `bindings-<set>` is done
        self.failed_bindings: dict[SourceSet, JkilnError] = {}
        self._trees: dict[Selection, Tree] = {}

    @functools.cached_property
    def compiler(self) -> bytes:
        """What decides, from outside the project, how sources are compiled."""
        variables = [self.caller.environ.get(name) for name in ("JDK_JAVAC_OPTIONS", *JVM_VARIABLES)]
        return digest_of(find_jdk(self.caller).identity, variables)

    def tree(self, selection: Selection) -> Tree:
        """As it was when this build first looked, or last wrote there."""
        return self._trees.get(selection) or self.rescan(selection)

    def rescan(self, selection: Selection) -> Tree:
        self._trees[selection] = tree = scan(selection)
        return tree

    def has_sources(self, source_set: SourceSet, suffix: str) -> bool:
        return any(suffix in self.tree(root).suffixes for root in source_set.roots)

    def sources(self, source_set: SourceSet, suffix: str = "") -> list[str]:
        return list(
            dict.fromkeys(path for root in source_set.roots for path in self.tree(root).paths(suffix))
        )

    def owns_bindings(self, source_set: SourceSet) -> bool:
        return bool(source_set.bindings) or source_set in self.options.added_bindings

    def generated(self, source_set: SourceSet) -> Sequence[Bindings]:
        return self.bindings.get(source_set, ())

    def caller_in(self, project: Project) -> Caller:
        """Relative paths in a manifest's flags belong to its folder."""
        return dataclasses.replace(self.caller, directory=Path(project.folder))

    def contents(self) -> dict[Project, Contents]:
        found = {}
        for project in self.workspace.projects:
            tests = kotlin = kotlin_tests = False
            for source_set in project.sets.values():
                for root in source_set.roots:
                    suffixes = self.tree(root).suffixes
                    if source_set.kind is Kind.TEST:
                        tests |= bool(suffixes)
                        kotlin_tests |= ".kt" in suffixes
                    else:
                        kotlin |= ".kt" in suffixes
            found[project] = _CONTENTS[tests, kotlin, kotlin_tests]
        return found

    def linker(self) -> Linker:
        return Linker(
            self.workspace, self.contents(), self.caller, self.options.offline, self.observer.notice
        )


@contextlib.contextmanager
def exclusively(workspace: Workspace, caller: Caller, observer: Observer) -> Iterator[None]:
    """Keeps every other build of the workspace waiting, in this process or another."""
    import filelock

    path = workspace.root.build_path(BUILD_LOCK)
    lock = filelock.FileLock(path)
    waited = 0
    while not lock.is_locked:
        caller.cancellation.check()
        os.makedirs(os.path.dirname(path), exist_ok=True)
        try:
            lock.acquire(timeout=0.1, poll_interval=0.01)
        except (filelock.Timeout, FileNotFoundError):  # the second, if `jkiln clean` has just run
            waited += 1
            if waited == 10:
                observer.notice("waiting for another build of this project")
    try:
        yield
    finally:
        lock.release()
