"""`jkiln build [task…]`."""

from __future__ import annotations

from jkiln.cli.arguments import Parser
from jkiln.cli.building import Report, once_or_watching, open_build, perform, project_parser
from jkiln.cli.session import Outcome, Session
from jkiln.diagnostics import ExitCode
from jkiln.project.plan import RUN, plan_of

EXAMPLES = (
    "jkiln build",
    "jkiln build compile-java-main",
    "jkiln build app:jar --offline",
    "jkiln build --list",
)


def parser() -> Parser:
    usage = "jkiln build [options] [TASK ...]"
    parser = project_parser(
        "build", "Compile a project and write its artifacts.", EXAMPLES, usage, watch=True
    )
    parser.add_argument(
        "tasks", nargs="*", metavar="TASK", help="task or member:task (default: all but tests and run)"
    )
    parser.add_argument("--list", action="store_true", help="show the tasks")
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    options = parser().parse(arguments)
    report = Report(session)
    if options.list:
        build, project = open_build(options, report, session)
        tasks = plan_of(build.workspace).listed(project, build)
        width = max(len(task.label) for task in tasks) + 2
        session.stdout.writelines(f"{task.label:<{width}}{task.summary}\n" for task in tasks)
        return ExitCode.OK
    for name in options.tasks:
        member, _, task = name.removeprefix(":").rpartition(":")
        if task == RUN:
            from jkiln.cli.run import build_and_run

            others = [other for other in options.tasks if other != name]
            return build_and_run(options, member or None, others, [], report, session)
    return once_or_watching(
        options,
        report,
        session,
        lambda build, project: perform(build, project, options.tasks, report, session),
    )
