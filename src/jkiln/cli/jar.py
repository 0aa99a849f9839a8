"""`jkiln jar --output FILE [--merge JAR]… [--library JAR]… -- [NAME FILE]…`."""

from __future__ import annotations

import functools
import os

from jkiln.classfile import manifest as manifests
from jkiln.classfile.jarwriter import write_jar
from jkiln.cli.arguments import Parser, split_at_dashes
from jkiln.cli.session import Outcome, Session
from jkiln.cli.worker import add_worker_options, run_tool
from jkiln.diagnostics import ExitCode, UsageError
from jkiln.files.publish import publish, single
from jkiln.project.merging import Merger

EXAMPLES = (
    "jkiln jar --output app.jar --merge classes.jar -- app/logo.png art/logo.png",
    "jkiln jar --output all.jar --main-class app.Main --merge app.jar --library guava.jar",
)


@functools.cache
def parser() -> Parser:
    parser = Parser(
        "jar",
        "Write a reproducible jar. After -- come pairs of an entry's name and the file that it holds.\n"
        "The first entry of a name wins, as on a class path; service lists are joined.",
        EXAMPLES,
        "jkiln jar --output FILE [options] [-- NAME FILE ...]",
    )
    parser.after_dashes = "pairs of a name and a file"
    parser.add_argument("--output", metavar="FILE", help="the jar to write")
    parser.add_argument("--merge", action="append", metavar="JAR", help="add all of this jar's entries")
    parser.add_argument(
        "--library",
        action="append",
        metavar="JAR",
        help="the same, without its manifest, module and signatures",
    )
    parser.add_argument("--main-class", metavar="NAME", help="the class that 'java -jar' runs")
    add_worker_options(parser)
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    return run_tool(_write, parser(), arguments, session)


def _write(arguments: list[str], session: Session) -> Outcome:
    ours, pairs = split_at_dashes(arguments)
    options, directory = parser().parse(ours), session.caller.directory
    if not options.output:
        raise UsageError("there is nowhere to write the jar", "add --output FILE")
    if len(pairs) % 2:
        raise UsageError(f"the entry {pairs[-1]} has no file", "after -- come pairs of a name and a file")
    merger = Merger()
    for name, file in zip(pairs[::2], pairs[1::2], strict=True):
        if {"", ".", ".."} & set(name.split("/")):
            raise UsageError(f"'{name}' is no name for an entry", "write it like 'folder/file.txt'")
        merger.add({name: (directory / file).read_bytes()})
    for jar in options.merge or ():
        merger.add_jar(str(directory / jar))
    for jar in options.library or ():
        merger.add_library(str(directory / jar))
    attributes = {"Main-Class": options.main_class} if options.main_class else {}
    attributes |= {"Multi-Release": "true"} if merger.multi_release else {}
    entries = merger.entries
    manifest = manifests.parse(entries.get(manifests.PATH, b""), manifests.PATH)
    content = write_jar(entries, manifest.with_attributes(attributes))
    session.caller.cancellation.check()
    publish([single(os.path.realpath(directory / options.output), content)], touch=True)
    return ExitCode.OK
