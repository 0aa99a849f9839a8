"""Tasks, how one is known to be up to date, and the scheduler that runs the others in parallel.

A task's *record* is one digest of all that it read and all that it wrote, as of its last success. The task is
up to date when the same digest comes out of the files as they are now. So a record cannot be wrong about
outputs that were deleted, half written or replaced, and losing one costs only time.
"""

from __future__ import annotations

import abc
import contextlib
import hashlib
import os
import queue
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from jkiln import __version__
from jkiln.diagnostics import JkilnError, from_os_error
from jkiln.files.memo import Memo
from jkiln.files.publish import File, publish
from jkiln.jvm.host import usable_cores
from jkiln.project.build import Build
from jkiln.project.model import Project
from jkiln.project.trees import Selection, scan

RECORDS = "records"

_records: Memo[str, bytes] = Memo(capacity=100_000)


class Task(abc.ABC):
    """Made once for a workspace and shared by its builds, so it keeps no state."""

    def __init__(self, name: str, project: Project, summary: str) -> None:
        self.name = name
        self.label = name  # with its project's name, in a workspace of several
        self.project = project
        self.summary = summary
        self.needs: list[Task] = []

    def applies(self, build: Build) -> bool:
        """Whether the project has anything for this task to work on."""
        return True

    @abc.abstractmethod
    def is_current(self, build: Build) -> bool:
        """Must be quick: it runs for every task of every build, on the scheduler's own thread."""

    @abc.abstractmethod
    def perform(self, build: Build) -> str:
        """Does the work and says what it was, if it is worth a line, or raises `JkilnError`."""


class RecordedTask(Task):
    """A task whose outputs follow from its inputs."""

    def __init__(
        self,
        name: str,
        project: Project,
        summary: str,
        reads: Sequence[Selection],
        writes: Sequence[Selection],
    ) -> None:
        super().__init__(name, project, summary)
        self.reads = reads
        self.writes = writes
        self._record = project.build_path(RECORDS, name)
        self._identity = os.fsencode(f"{__version__} {reads}")

    @abc.abstractmethod
    def inputs(self, build: Build) -> Iterable[bytes]:
        """Digests of everything that matters apart from `reads`."""

    @abc.abstractmethod
    def produce(self, build: Build) -> str:
        """Brings `writes` up to date, and says what that took."""

    def _inputs(self, build: Build) -> bytes:
        return b"/".join(
            [self._identity, *[build.tree(read).digest for read in self.reads], *self.inputs(build)]
        )

    def _digest(self, inputs: bytes, build: Build) -> bytes:
        return hashlib.sha256(
            b"/".join([inputs, *[build.tree(write).digest for write in self.writes]])
        ).digest()

    def is_current(self, build: Build) -> bool:
        if not self.applies(build):
            return not any(build.tree(write).files for write in self.writes)
        digest = self._digest(self._inputs(build), build)
        if _records.get(self._record) != digest:
            with contextlib.suppress(OSError):
                _records.put(self._record, Path(self._record).read_bytes())
        return _records.get(self._record) == digest

    def perform(self, build: Build) -> str:
        if not self.applies(build):
            for write in self.writes:
                replace_files(build, write, {})
            return "removed the outputs, as there are no sources"
        inputs, times = self._inputs(build), self._change_times(build)
        outcome = self.produce(build)
        for write in self.writes:
            build.rescan(write)
        # If a file was edited meanwhile, there is no knowing which version the outputs are of.
        same = all(scan(read).digest == build.tree(read).digest for read in self.reads)
        if same and times == self._change_times(build):
            _records.put(self._record, digest := self._digest(inputs, build))
            os.makedirs(os.path.dirname(self._record), exist_ok=True)
            Path(self._record).write_bytes(digest)
        return outcome

    def _change_times(self, build: Build) -> list[int] | None:
        """They tell of an edit that was undone, which the content does not."""
        try:
            return [os.stat(path).st_ctime_ns for read in self.reads for path in build.tree(read).paths()]
        except OSError:
            return None

    def forget(self) -> None:
        _records.put(self._record, b"")
        Path(self._record).unlink(missing_ok=True)


def replace_files(build: Build, output: Selection, files: Mapping[str, bytes]) -> None:
    """Makes a folder of the build's own hold these files and no others."""
    tree = build.tree(output)
    stale = [File(os.path.join(tree.root, name), b"", tree.root) for name in tree.files if name not in files]
    publish([], stale)  # first, as a new folder may have an old file's name
    publish([File(os.path.join(output.base, name), content, output.base) for name, content in files.items()])
    build.rescan(output)


def run_tasks(tasks: Sequence[Task], build: Build) -> tuple[JkilnError, ...]:
    """Returns the failures. Each stops only the tasks that need its task, which come later in `tasks`."""
    done: set[Task] = set()
    errors: list[JkilnError] = []
    running: dict[Future[JkilnError | None], Task] = {}
    finished: queue.SimpleQueue[Future[JkilnError | None]] = queue.SimpleQueue()
    with ThreadPoolExecutor(usable_cores()) as threads:
        while True:
            build.caller.cancellation.check()
            waiting = []
            for task in tasks:
                if not done.issuperset(task.needs):
                    waiting.append(task)
                elif _is_current(task, build):
                    done.add(task)
                else:
                    running[future := threads.submit(_perform, task, build)] = task
                    future.add_done_callback(finished.put)
            tasks = waiting
            if not running:
                return tuple(errors)
            task = running.pop(future := finished.get())
            if (error := future.result()) is None:
                done.add(task)
            else:
                errors.append(error)


def _is_current(task: Task, build: Build) -> bool:
    try:
        return task.is_current(build)
    except (JkilnError, OSError):
        return False  # performing it meets the same fault, and reports it


def _perform(task: Task, build: Build) -> JkilnError | None:
    build.caller.cancellation.check()
    started = time.perf_counter()
    build.observer.started(task.label)
    outcome: str | JkilnError
    try:
        outcome = task.perform(build)
    except JkilnError as error:
        outcome = error
    except OSError as error:
        outcome = from_os_error(error)
    build.observer.finished(task.label, outcome, time.perf_counter() - started)
    return outcome if isinstance(outcome, JkilnError) else None
