"""`jkiln toolchain install|list|path NAME`."""

from __future__ import annotations

import dataclasses
import os
import shutil
import sys
import sysconfig
from pathlib import Path

from jkiln import __version__
from jkiln.caller import Caller
from jkiln.cli.arguments import Parser
from jkiln.cli.session import Outcome, Session
from jkiln.diagnostics import ExitCode, JkilnError
from jkiln.toolchain.gradle import javac_in_a_home
from jkiln.toolchain.jdk import find_jdk
from jkiln.toolchain.pins import JDK, TOOLS
from jkiln.toolchain.tools import prefix_of, tool_home

BPF_RUNTIME = "bpf-runtime"  # built from jkiln's own source, where the others are fetched
GRADLE_JAVAC = "gradle-javac"
NAMES = (*TOOLS, BPF_RUNTIME, GRADLE_JAVAC)


def parser() -> Parser:
    examples = ("jkiln toolchain list", "jkiln toolchain install jdk clang", "jkiln toolchain path jdk")
    parser = Parser("toolchain", "Install, list and locate the pinned tools.", examples)
    parser.add_argument("action", choices=("install", "list", "path"))
    parser.add_argument(
        "names",
        nargs="*",
        default=[],
        choices=NAMES,
        metavar="NAME",
        help=f"{', '.join(NAMES)} (default: jdk)",
    )
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    options = parser().parse(arguments)
    caller = session.caller
    if options.action == "list":
        for name in options.names or TOOLS:
            print(_describe(name, caller), file=session.stdout)
        return ExitCode.OK
    if options.action == "install":
        caller = dataclasses.replace(caller, progress=session.stderr)
    for name in options.names or [JDK.name]:
        path = _locate(name, caller)
        if options.action == "install" and name == JDK.name:
            from jkiln.jvm.image import prepare

            prepare(caller)
        print(path if options.action == "path" else f"{name} is installed in {path}", file=session.stdout)
    return ExitCode.OK


def _locate(name: str, caller: Caller) -> Path:
    if name == BPF_RUNTIME:
        from jkiln.bpf.runtime import runtime_jar

        return runtime_jar(caller)
    if name == GRADLE_JAVAC:
        return javac_in_a_home(_installed_javac(caller), caller)
    return find_jdk(caller).home if name == JDK.name else tool_home(TOOLS[name], caller)


def _installed_javac(caller: Caller) -> Path:
    """The `jkiln-javac` beside the program that is running, else this Python's, else the one on the PATH."""
    beside = os.path.dirname(os.path.realpath(sys.argv[0]))
    folders = (beside, sysconfig.get_path("scripts"), caller.environ.get("PATH", ""))
    if found := shutil.which("jkiln-javac", path=os.pathsep.join(folders)):
        return caller.directory / found
    raise JkilnError("the program jkiln-javac is not installed", "install jkiln with pip")


def _describe(name: str, caller: Caller) -> str:
    if name not in TOOLS:
        return f"{name} {__version__} {_locate(name, caller)}"
    tool = TOOLS[name]
    if tool is JDK and caller.environ.get("JKILN_JDK"):
        jdk = find_jdk(caller)
        return f"{name:<8}{jdk.version:<9}{jdk.home} (JKILN_JDK)"
    state = str(_locate(name, caller)) if prefix_of(tool, caller).exists() else "not installed"
    return f"{name:<8}{tool.version:<9}{state}"
