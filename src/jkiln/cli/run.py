"""`jkiln run [member or script] [-- arguments]`."""

from __future__ import annotations

import argparse
import contextlib
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence

from jkiln.cli.arguments import Parser, split_at_dashes
from jkiln.cli.building import Report, once_or_watching, perform, project_parser
from jkiln.cli.session import Handover, Outcome, Session
from jkiln.diagnostics import ExitCode, UsageError, suggestion
from jkiln.project.build import Build
from jkiln.project.launching import end_group, environ_for, main_classes, program_command
from jkiln.project.model import MAIN, Project
from jkiln.project.plan import RUN

EXAMPLES = ("jkiln run", "jkiln run -- --port 8080", "jkiln run app --watch")
STOP_SECONDS = 1.5  # for a program's shutdown hooks, before it is killed


def parser() -> Parser:
    usage = "jkiln run [options] [NAME] [-- arguments of the program]"
    parser = project_parser("run", "Build a project and run its program.", EXAMPLES, usage, watch=True)
    parser.after_dashes = "the program's arguments"
    parser.add_argument("name", nargs="?", metavar="NAME", help="a member of the workspace, or a script")
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    own, programs = split_at_dashes(arguments)
    options = parser().parse(own)
    if (
        options.name
        and options.name.endswith(".java")
        and (session.caller.directory / options.name).is_file()
    ):
        raise UsageError("this command runs a project, and not a file", f"try 'jkiln java {options.name}'")
    return build_and_run(options, options.name, [], programs, Report(session, quiet=True), session)


def build_and_run(
    options: argparse.Namespace,
    name: str | None,
    tasks: Sequence[str],
    arguments: Sequence[str],
    report: Report,
    session: Session,
) -> Outcome:
    """Once, the program takes the launcher's place. When watching, it is a child that each good build replaces."""
    caller = session.caller

    def act(build: Build, project: Project) -> Outcome:
        if name is not None and name in project.scripts:
            shell = _shell_command(name, project.scripts[name], arguments, caller.environ)
            program = Handover(shell, caller.environ, project.folder)
        else:
            candidates = _candidates(build, project, name)
            goals = [*tasks, *(f"{p.name}:{RUN}" if p is not project else RUN for p in candidates)]
            if code := perform(build, project, goals, report, session):
                return code
            command = program_command(build, _runnable(build, candidates), arguments)
            program = Handover(tuple(command), environ_for(command, caller), str(caller.directory))
        if not options.watch:
            return program
        children.close()
        children.enter_context(_child(program, session))
        return ExitCode.OK

    with contextlib.ExitStack() as children:
        return once_or_watching(options, report, session, act)


def _shell_command(
    name: str, script: str, arguments: Sequence[str], environ: Mapping[str, str]
) -> tuple[str, ...]:
    shell = "/bin/sh"
    if sys.platform == "win32":  # cmd would read the arguments as commands
        shell = shutil.which("sh", path=environ.get("PATH")) or ""
        if not shell:
            raise UsageError(f"the script '{name}' needs sh on the PATH", "Git for Windows has one")
    return (shell, "-c", f'{script} "$@"' if arguments else script, name, *arguments)


def _candidates(build: Build, project: Project, name: str | None) -> Sequence[Project]:
    workspace = build.workspace
    if name is None:
        declared = [p for p in workspace.within(project) if p.jvm.main or p.entrypoints]
        return [project] if project in declared else declared or workspace.within(project)
    if name not in workspace.by_name:
        hint = (
            suggestion(name, [*workspace.by_name, *project.scripts]) or "the program's arguments go after --"
        )
        raise UsageError(f"there is no member or script '{name}'", hint)
    return [workspace.by_name[name]]


def _runnable(build: Build, candidates: Sequence[Project]) -> Project:
    if len(candidates) > 1:
        found = [p for p in candidates if p.jvm.main or p.entrypoints or main_classes(build, p.sets[MAIN])]
        if len(found) > 1:
            names = ", ".join(project.name for project in found)
            raise UsageError(
                f"several members have a program: {names}", f"choose one: jkiln run {found[0].name}"
            )
        candidates = found or candidates
    return candidates[0]


@contextlib.contextmanager
def _child(program: Handover, session: Session) -> Iterator[None]:
    process = subprocess.Popen(
        program.argv,
        cwd=program.directory,
        env=program.environ,
        stdin=session.stdin.fileno(),
        stdout=session.stdout.fileno(),
        stderr=session.stderr.fileno(),
        start_new_session=True,
    )
    try:
        yield
    finally:
        end_group(process, gently=True)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
        end_group(process)
        process.wait()
