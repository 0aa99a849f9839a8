"""`jkiln add GROUP:NAME:VERSION`."""

from __future__ import annotations

import os
from pathlib import Path

from jkiln.cli.arguments import Parser
from jkiln.cli.building import Report, open_build, project_parser
from jkiln.cli.session import Outcome, Session
from jkiln.diagnostics import ExitCode, JkilnError, UsageError
from jkiln.files.publish import publish, single
from jkiln.project.build import exclusively
from jkiln.project.coordinates import FORMS, parse_coordinate
from jkiln.project.editing import EMPTY_MANIFEST, with_dependency

EXAMPLES = ("jkiln add com.google.guava:guava:33.5.0-jre", "jkiln add --test org.assertj:assertj-core:3.27.6")
LISTINGS = {
    "--test": "testPackages",
    "--compile-only": "compileOnly",
    "--runtime-only": "runtimeOnly",
    "--processor": "processors",
    "--bom": "boms",
}
MAVEN_NAMES = {"--compile-only": ("--provided",), "--runtime-only": ("--runtime",)}


def parser() -> Parser:
    parser = project_parser("add", "Add Maven dependencies to elide.pkl, fetch them and lock them.", EXAMPLES)
    parser.add_argument(
        "coordinates", nargs="+", metavar="GROUP:NAME:VERSION", help="a BOM may supply the version"
    )
    for flag, listing in LISTINGS.items():
        parser.add_argument(
            flag,
            *MAVEN_NAMES.get(flag, ()),
            dest="listings",
            action="append_const",
            const=listing,
            help=f"add to {listing}",
        )
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    """If the result does not evaluate and resolve, the manifest is put back."""
    options = parser().parse(arguments)
    listings = options.listings or ["packages"]
    report = Report(session)
    build, project = open_build(options, report, session)
    with exclusively(build.workspace, session.caller, report):
        path = Path(os.path.realpath(project.manifest.path))
        before = project.manifest.read() if project.manifest.exists else None
        text = EMPTY_MANIFEST if before is None else before.decode()
        for written in options.coordinates:
            coordinate = parse_coordinate(written)
            if coordinate is None or "*" in written:
                raise UsageError(f"'{written}' is not a Maven coordinate", FORMS)
            for listing in listings:
                text = with_dependency(text, listing, coordinate)
        _replace(path, text.encode())
        try:
            open_build(options, report, session)[0].linker().link()
        except BaseException as error:
            _replace(path, before)
            if isinstance(error, JkilnError) and not error.hint:
                bare = [written for written in options.coordinates if written.count(":") == 1]
                advice = f"unless a BOM has it, give a version, as in {bare[0]}:1.2.3; " if bare else ""
                error.hint = f"{advice}nothing was added"
            raise
    session.stdout.write(f"Added {', '.join(options.coordinates)} to {' and '.join(listings)}\n")
    return ExitCode.OK


def _replace(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
        return
    mode = path.stat().st_mode if path.exists() else None
    publish([single(path, content)])
    if mode is not None:
        path.chmod(mode)
