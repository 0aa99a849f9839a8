"""`jkiln javac [jkiln options] -- [javac options and sources]`."""

from __future__ import annotations

import argparse
import functools
import time

from jkiln.cli import modes
from jkiln.cli.arguments import Parser, positive, split_at_dashes
from jkiln.cli.bindings import describe_binding_options, named_groups
from jkiln.cli.session import Outcome, Session
from jkiln.cli.transcript import print_summary, print_transcript
from jkiln.cli.worker import add_worker_options, for_bazel, run_tool
from jkiln.compile.options import VALUE_OPTIONS
from jkiln.compile.request import CompileRequest
from jkiln.compile.service import compile_request
from jkiln.diagnostics import ExitCode

EXAMPLES = (
    "jkiln javac -- -d out src/Hello.java",
    "jkiln javac --jar app.jar --manifest MANIFEST.MF -- src/Main.java src/Util.java",
    "jkiln javac --incremental --explain -- -d out @sources.txt",
    "jkiln javac --abi-only --emit-abi lib-abi.jar -- src/Api.java",
    "jkiln javac -- --jextract 'include/*.h' --jextract-package ffi --jextract-class Api -d out Main.java",
    "jkiln javac -- -help",
)
_MODE_SPELLINGS = ("-J-Xmode:", "-XDzeroMod", "-XDnomodules")  # taken on either side of --


@functools.cache
def parser() -> Parser:
    parser = Parser(
        "javac",
        "Compile Java exactly as javac does. Without --, every argument that is not listed here is javac's.",
        EXAMPLES,
        "jkiln javac [options] -- [javac options and sources]",
    )
    parser.after_dashes = "javac's options and sources"
    parser.add_argument("--jar", metavar="FILE", help="write the classes to a reproducible jar")
    parser.add_argument("--manifest", metavar="FILE", help="the manifest of that jar")
    parser.add_argument("--emit-abi", metavar="OUT", help="also write headers, to a .jar or a folder")
    parser.add_argument("--abi-only", action="store_true", help="write only headers, and check no bodies")
    parser.add_argument(
        "--incremental", action="store_true", help="compile only what could come out differently"
    )
    parser.add_argument(
        "--jobs", type=positive, metavar="N", help="the number of shards (default: by cores and size)"
    )
    parser.add_argument("--explain", action="store_true", help="say what was compiled, and why")
    parser.add_argument("--capabilities", action="store_true", help="print versions and features as JSON")
    parser.add_argument("--no-server", action="store_true", help="compile in this process")
    modes.add_options(parser)
    add_worker_options(parser)
    describe_binding_options(parser)
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    return run_tool(_compile, parser(), arguments, session)


def _compile(arguments: list[str], session: Session) -> Outcome:
    started = time.perf_counter()
    options, javac_arguments = read_arguments(arguments)
    if options.capabilities:
        from jkiln.cli.capabilities import describe

        session.stdout.write(describe(session.caller))
        return ExitCode.OK
    if options.explain_modes:
        from jkiln.compile.modes.explanation import explain

        session.stdout.write(explain(request_of(options, javac_arguments), session.caller))
        return ExitCode.OK
    request = for_bazel(request_of(options, javac_arguments), session)
    result = compile_request(request, session.caller, named_groups)
    print_transcript(result.transcript, session)
    if options.explain:
        session.stdout.writelines(f"{line}\n" for line in result.explanation)
    print_summary(result, time.perf_counter() - started, session)
    return result.exit_code


def request_of(options: argparse.Namespace, javac_arguments: list[str]) -> CompileRequest:
    return CompileRequest(
        tuple(javac_arguments),
        options.jar,
        options.manifest,
        options.emit_abi,
        options.abi_only,
        options.incremental,
        options.jobs,
        modes=modes.read_options(options),
    )


def read_arguments(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """jkiln's options, and the arguments that are javac's."""
    if "--" in arguments:
        ours, theirs = split_at_dashes(arguments)
        modal = [word for word in ours if word.startswith(_MODE_SPELLINGS)]
        return parser().parse([word for word in ours if word not in modal]), [*modal, *theirs]
    ours, theirs = [], []
    words = iter(arguments)
    for word in words:
        name = word.partition("=")[0]
        mine = name.startswith("--") and parser().knows(name)
        side = ours if mine else theirs
        side.append(word)
        if word in VALUE_OPTIONS or (mine and word == name and parser().takes_value(name)):
            side.extend(value for value in [next(words, None)] if value is not None)
    return parser().parse(ours), theirs
