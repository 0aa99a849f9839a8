"""`jkiln jextract`: writes the Java bindings of C headers, with the options of OpenJDK's jextract."""

from __future__ import annotations

import argparse
import os
from itertools import groupby

from jkiln import __version__
from jkiln.bindings.group import Bindings, Group, Kind, Symbol, find_headers
from jkiln.bindings.javatext import Names
from jkiln.bindings.service import generate
from jkiln.caller import Caller
from jkiln.cli.arguments import Parser
from jkiln.cli.session import Outcome, Session
from jkiln.compile import argfiles
from jkiln.diagnostics import Diagnostic, ExitCode, Severity, UsageError, plural, render
from jkiln.files.bounded import read_bounded
from jkiln.files.publish import File, publish, single
from jkiln.toolchain.pins import CLANG

EXAMPLES = (
    "jkiln jextract --output src -t org.sqlite -l sqlite3 '<sqlite3.h>'",
    "jkiln jextract --dump-includes includes.txt include/point.h",
    "jkiln jextract @includes.txt -I include -D NDEBUG include/point.h",
)
FLAGS_FILE = "compile_flags.txt"


def parser() -> Parser:
    parser = Parser(
        "jextract",
        f"Write Java bindings for C headers. A {FLAGS_FILE} in the current folder adds clang options.",
        EXAMPLES,
        "jkiln jextract [options] HEADER...",
    )

    def repeated(*names: str, metavar: str, help: str) -> None:
        parser.add_argument(*names, action="append", default=[], metavar=metavar, help=help)

    parser.add_argument("headers", nargs="*", metavar="HEADER", help="a path, a glob, or '<name.h>'")
    parser.add_argument("--output", default=".", metavar="DIR", help="the source root to write to")
    parser.add_argument("-t", "--target-package", default="", metavar="NAME", help="the classes' package")
    parser.add_argument("--header-class-name", metavar="NAME", help="by default foo_h for foo.h")
    repeated("-I", "--include-dir", metavar="DIR", help="add a folder to the include path")
    repeated("-D", "--define-macro", metavar="NAME[=VALUE]", help="define a macro")
    repeated("-l", "--library", metavar="NAME|:PATH", help="a library for the bindings to load")
    parser.add_argument(
        "--use-system-load-library", action="store_true", help="load it by System.loadLibrary"
    )
    repeated("--capture-errno", metavar="FUNCTION", help="keep errno after each call of this function")
    for kind in Kind:
        repeated(
            f"--include-{kind.value}", metavar="NAME", help=f"bind this {kind.value} and only what is named"
        )
    parser.add_argument("--dump-includes", metavar="FILE", help="list the symbols as options; write no Java")
    parser.add_argument("--version", action="store_true", help="print jkiln's and clang's versions")
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    caller = session.caller
    options = parser().parse(_expand(arguments, caller))
    if options.version:
        session.stdout.write(f"jkiln {__version__}\nclang {CLANG.version}\n")
        return ExitCode.OK
    group = _group(options, caller)
    bindings = generate(group, caller)
    if options.dump_includes is not None:
        publish([single(os.path.realpath(caller.directory / options.dump_includes), _dump(bindings))])
        return ExitCode.OK
    root = os.path.realpath(caller.directory / options.output)
    publish([File(os.path.join(root, path), text.encode(), root) for path, text in bindings.sources.items()])
    unknown = sorted(f"--include-{kind.value} {name}" for kind, name in group.only - bindings.symbols.keys())
    warnings = [Diagnostic(Severity.WARNING, f"{option} matches nothing") for option in unknown]
    session.stderr.write("".join(map(render, bindings.notes(caller.directory, all_of_them=True) + warnings)))
    if session.stderr.isatty():
        session.stderr.write(f"Wrote {plural(len(bindings.sources), 'source')} to {options.output}\n")
    return ExitCode.OK


def _expand(arguments: list[str], caller: Caller) -> list[str]:
    words: list[str] = []
    for word in arguments[1:] if arguments[:1] == ["--"] else arguments:
        try:
            words += argfiles.expand([word], caller.directory, encoding="utf-8-sig")
        except argfiles.Unreadable:
            raise UsageError(
                f"cannot read the argument file {word[1:]}: it is missing or not UTF-8"
            ) from None
    return words


def _group(options: argparse.Namespace, caller: Caller) -> Group:
    headers = tuple(options.headers)
    if not headers:
        raise UsageError("name a C header", "see 'jkiln jextract --help'")
    class_name = options.header_class_name
    if class_name is None:
        first, *others = find_headers(Group("jextract", caller.directory, headers, "", ""))
        if others:
            raise UsageError("several headers need --header-class-name")
        class_name = Names(()).claim(os.path.basename(first.strip("<>")))
    flags = caller.directory / FLAGS_FILE
    content = read_bounded(flags, argfiles.MOST_BYTES, FLAGS_FILE) if flags.is_file() else b""
    lines = content.decode("utf-8-sig", "surrogateescape").splitlines()
    return Group(
        class_name,
        caller.directory,
        headers,
        options.target_package,
        class_name,
        tuple(options.include_dir),
        tuple(options.define_macro),
        tuple(options.library),
        options.use_system_load_library,
        tuple(options.capture_errno),
        frozenset(Symbol(kind, name) for kind in Kind for name in getattr(options, f"include_{kind.value}")),
        tuple(filter(None, map(str.strip, lines))),
    )


def _dump(bindings: Bindings) -> bytes:
    """An argument file that selects everything, by header."""
    rows = sorted(
        (" ".join(path.splitlines()), kind.value, name) for (kind, name), path in bindings.symbols.items()
    )
    sections = []
    for path, section in groupby(rows, lambda row: row[0]):
        options = [f"--include-{kind} {name}" for _, kind, name in section]
        width = max(map(len, options))
        lines = "".join(f"{option:<{width}} # header: {path}\n" for option in options)
        sections.append(f"#### Extracted from: {path}\n\n{lines}")
    return "\n".join(sections).encode(errors="replace")
