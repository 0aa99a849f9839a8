"""`jkiln test [filter…]`."""

from __future__ import annotations

from jkiln.cli.arguments import Parser
from jkiln.cli.building import Report, once_or_watching, perform, project_parser
from jkiln.cli.session import Outcome, Session
from jkiln.project.plan import TEST

EXAMPLES = ("jkiln test", "jkiln test ParserTest", "jkiln test 'ParserTest#reads*' --watch")


def parser() -> Parser:
    usage = "jkiln test [options] [FILTER ...]"
    parser = project_parser("test", "Build a project and run its JUnit tests.", EXAMPLES, usage, watch=True)
    parser.add_argument(
        "filters", nargs="*", metavar="FILTER", help="any part of package.Class#method; * is anything"
    )
    parser.add_argument(
        "--rerun", action="store_true", help="also run the tests of members that had no change"
    )
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    options = parser().parse(arguments)
    report = Report(session)
    return once_or_watching(
        options, report, session, lambda build, project: perform(build, project, [TEST], report, session)
    )
