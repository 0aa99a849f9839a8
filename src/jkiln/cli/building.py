"""What the project commands share: their options, the report of a build, and watching."""

from __future__ import annotations

import argparse
import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence

from jkiln.cli.arguments import Parser
from jkiln.cli.bindings import add_binding_options, binding_options
from jkiln.cli.session import Outcome, Session
from jkiln.cli.transcript import print_transcript
from jkiln.diagnostics import ExitCode, JkilnError, duration, from_os_error, plural, render_error
from jkiln.jvm.job import Chunk, Stream
from jkiln.project.bindings import additions
from jkiln.project.build import Build, Options, exclusively
from jkiln.project.junit.events import summarise
from jkiln.project.model import Project
from jkiln.project.plan import TEST, plan_of
from jkiln.project.tasks import Task, run_tasks
from jkiln.project.workspace import find_project_folder, load_workspace

_CLEAR_LINE = "\r\x1b[K"


def project_parser(
    command: str, description: str, examples: Sequence[str], usage: str | None = None, watch: bool = False
) -> Parser:
    parser = Parser(command, description, examples, usage)
    parser.add_argument(
        "--project", "-p", metavar="DIR", help="the project's folder (default: the nearest one)"
    )
    parser.add_argument(
        "--offline", action="store_true", help="use the lock file and the local repository only"
    )
    if watch:
        parser.add_argument("--watch", action="store_true", help="do it again whenever a file changes")
        add_binding_options(parser)
    return parser


class Report:
    """A line for each task that did something and, on a terminal, a last line with those at work.

    A `quiet` report that goes to no terminal holds only the compilers' messages and failures.
    """

    def __init__(self, session: Session, quiet: bool = False) -> None:
        self._session = session
        self._live = session.stderr.isatty() and session.caller.environ.get("TERM") != "dumb"
        self._quiet = quiet and not self._live
        self._colour = self._live and session.wants_colour(session.stderr)
        self._here = os.path.join(session.caller.directory, "")
        self._lock = threading.Lock()
        self._running: list[str] = []
        self._performed = False

    @contextlib.contextmanager
    def _above_status(self) -> Iterator[None]:
        stream = self._session.stderr
        with self._lock:
            if self._live:
                stream.write(_CLEAR_LINE)
                stream.flush()
            yield
            if self._live and self._running:
                width = os.get_terminal_size(stream.fileno()).columns or 80
                stream.write(f"> {', '.join(self._running)}"[: width - 1])
            stream.flush()

    def _shorten(self, text: str) -> str:
        return text.replace(f" {self._here}", " ")

    def line(self, text: str, colour: int = 0) -> None:
        with self._above_status():
            self._session.stderr.write(
                f"\x1b[{colour}m{text}\x1b[0m\n" if colour and self._colour else f"{text}\n"
            )

    def error(self, error: JkilnError) -> None:
        self.line(self._shorten(render_error(error)).rstrip("\n"))

    def started(self, task: str) -> None:
        with self._above_status():
            self._running.append(task)

    def finished(self, task: str, outcome: str | JkilnError, seconds: float) -> None:
        with self._above_status():
            self._running.remove(task)
            self._performed |= bool(outcome)
        if isinstance(outcome, JkilnError):
            hint = f"\n  hint: {outcome.hint}" if outcome.hint else ""
            self.line(self._shorten(f"{task} failed: {outcome.message}{hint}"), 31)
        elif outcome and not self._quiet:
            self.line(self._shorten(f"{task}: {outcome} ({duration(seconds)})"))

    def printed(self, transcript: Sequence[Chunk]) -> None:
        """Compilers are given absolute paths, which are shown as the user would type them."""
        start = b"\n" + os.fsencode(self._here)
        chunks = [
            c._replace(data=(b"\n" + c.data).replace(start, b"\n")[1:]) if c.stream is Stream.ERR else c
            for c in transcript
        ]
        if chunks:
            with self._above_status():
                print_transcript(chunks, self._session)

    def notice(self, text: str) -> None:
        self.line(self._shorten(f"jkiln: note: {text}"))

    def conclude(self, failed: bool, seconds: float) -> None:
        performed, self._performed = self._performed, False
        if failed:
            self.line(f"Build failed in {duration(seconds)}", 31)
        elif not self._quiet:
            self.line(f"Build {'succeeded' if performed else 'is up to date'} in {duration(seconds)}", 32)


def open_build(arguments: argparse.Namespace, report: Report, session: Session) -> tuple[Build, Project]:
    """A build that has done nothing yet, and the project that the command was given in."""
    caller = session.caller
    workspace, project = load_workspace(
        find_project_folder(arguments.project, caller), caller, arguments.offline
    )
    options = Options(
        arguments.offline,
        getattr(arguments, "rerun", False),
        tuple(getattr(arguments, "filters", ())),
        additions(project, binding_options(arguments), getattr(arguments, "bindings_source_set", None)),
        getattr(arguments, "emit_bindings", False),
    )
    return Build(workspace, caller, options, report), project


def perform(build: Build, project: Project, names: Sequence[str], report: Report, session: Session) -> int:
    """Runs the named tasks, or the default ones, and reports the result."""
    started = time.perf_counter()
    tasks = _choose(build, project, names)
    if unused := dict.fromkeys(block for member in build.workspace.projects for block in member.unused):
        report.notice(f"jkiln does not act on {', '.join(unused)}")
    with exclusively(build.workspace, build.caller, report):
        errors = list(run_tasks(tasks, build))
    if any(task.name == TEST for task in tasks) and (build.cases or not errors):
        if build.options.test_filters and not build.cases:
            errors.append(JkilnError(f"no test matches {' or '.join(map(repr, build.options.test_filters))}"))
            report.error(errors[0])
        else:
            _print_test_totals(build, session)
    report.conclude(bool(errors), time.perf_counter() - started)
    return errors[0].exit_code if errors else ExitCode.OK


def _choose(build: Build, project: Project, names: Sequence[str]) -> Sequence[Task]:
    plan = plan_of(build.workspace)
    for name in names:
        try:
            plan.named(project, name)
        except JkilnError as error:
            if name in ("clean", "test", "idea"):
                error.hint = f"that is a command of its own: jkiln {name}"
            elif name in ("jar", "package", "assemble") and not project.artifacts:
                error.hint = (
                    'declare one in elide.pkl, after import "elide:Jvm.pkl" as Jvm: '
                    f'artifacts {{ ["{name}"] = new Jvm.Jar {{ name = "{project.name}" }} }}'
                )
            raise
    return plan.choose(project, names)


def _print_test_totals(build: Build, session: Session) -> None:
    parts = [summarise(build.cases)] if build.cases or not build.unchanged_suites else []
    if build.unchanged_suites:
        members = plural(len(build.unchanged_suites), "member")
        parts.append(f"{members} passed before and had no change (--rerun runs them again)")
    print(f"Tests: {'; '.join(parts)}", file=session.stdout, flush=True)


def once_or_watching(
    arguments: argparse.Namespace,
    report: Report,
    session: Session,
    act: Callable[[Build, Project], Outcome],
) -> Outcome:
    """Watching ends only when the request is cancelled."""
    if not arguments.watch:
        return act(*open_build(arguments, report, session))
    from jkiln.project.watching import Watcher

    folder = find_project_folder(arguments.project, session.caller)
    with contextlib.closing(Watcher(folder, session.caller)) as watcher:
        while True:
            try:
                build, project = open_build(arguments, report, session)
                watcher.follow(build.workspace)
                act(build, project)
            except BrokenPipeError:
                raise
            except OSError as error:
                report.error(from_os_error(error))
            except JkilnError as error:
                report.error(error)
            report.line("Watching for changes (Ctrl-C ends it)")
            watcher.wait()
