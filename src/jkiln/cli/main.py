"""Finds the command, runs it, and turns its errors into messages and exit codes.

A command is a module of this package with `run(arguments, session) -> Outcome`, imported only when used.
"""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Callable, Sequence

from jkiln import __version__
from jkiln.caller import Cancelled
from jkiln.cli.arguments import HelpRequested, option_suggestion
from jkiln.cli.session import Outcome, Session
from jkiln.diagnostics import (
    ExitCode,
    JkilnError,
    UsageError,
    from_os_error,
    internal_error,
    render_error,
    suggestion,
)

COMMANDS = {
    "javac": "compile Java, exactly as javac does",
    "java": "run the bundled java",
    "abi": "list the API differences between two jars or class folders",
    "jextract": "write Java bindings for C headers",
    "kotlinc": "run the Kotlin compiler",
    "init": "start a project from a template",
    "build": "compile a project and write its artifacts",
    "run": "build a project and run its program",
    "test": "build a project and run its tests",
    "add": "add a Maven dependency to a project",
    "deps": "show a project's dependency tree",
    "clean": "remove what builds wrote",
    "idea": "write IntelliJ IDEA's project files",
    "jar": "write a reproducible jar from files and other jars",
    "bundle": "copy jkiln and its JDK into a folder, for Bazel",
    "toolchain": "install, list and locate the tools that jkiln fetches",
    "server": "show or stop the resident compiler",
    "doctor": "check the toolchain, the cache, the server and libbpf",
    "completion": "print a completion script for bash, zsh or fish",
}
# What other build tools call these commands.
_ELSEWHERE = {
    "compile": "build",
    "package": "build",
    "assemble": "build",
    "install": "build",
    "verify": "test",
    "check": "test",
    "new": "init",
    "create": "init",
    "exec": "run",
    "dependencies": "deps",
    "tasks": "build --list",
    "stop": "server stop",
    "status": "server status",
}


def main(arguments: Sequence[str], session: Session) -> Outcome:
    return guarded(_dispatch, list(arguments), session)


def guarded(
    command: Callable[[list[str], Session], Outcome], arguments: list[str], session: Session
) -> Outcome:
    try:
        try:
            outcome = command(arguments, session)
        except HelpRequested as request:
            session.stdout.write(request.text)
            outcome = ExitCode.OK
        session.stdout.flush()
        return outcome
    except (Cancelled, KeyboardInterrupt):
        return ExitCode.INTERRUPTED
    except BrokenPipeError:
        return ExitCode.ERROR
    except OSError as error:
        return _report(from_os_error(error), session)
    except JkilnError as error:
        return _report(error, session)
    except MemoryError:
        hint = "raise the limit of this process or its container"
        return _report(JkilnError("out of memory", hint, ExitCode.SYSTEM), session)
    except Exception:
        return _report(internal_error(), session)


def _dispatch(arguments: list[str], session: Session) -> Outcome:
    name = arguments[0] if arguments else "--help"
    if name in ("-h", "--help", "help"):
        session.stdout.write(_overview())
        return ExitCode.OK
    if name in ("--version", "-version", "version"):
        session.stdout.write(f"jkiln {__version__}\n")
        return ExitCode.OK
    if name not in COMMANDS:
        raise _unknown(name)
    outcome: Outcome = importlib.import_module(f"jkiln.cli.{name}").run(arguments[1:], session)
    return outcome


def _unknown(name: str) -> UsageError:
    if name.startswith("-"):
        hint = option_suggestion(name, ("--help", "--version", "--no-server"))
        return UsageError(f"unknown option '{name}'", hint or "the command comes first; see 'jkiln --help'")
    if name in _ELSEWHERE:
        hint = f"did you mean '{_ELSEWHERE[name]}'?"
    elif name.endswith(".java"):
        hint = f"'jkiln javac {name}' compiles it, and 'jkiln java {name}' runs it"
    else:
        hint = suggestion(name, list(COMMANDS))
    return UsageError(f"unknown command '{name}'", hint or "see 'jkiln --help'")


def _overview() -> str:
    rows = "".join(f"  {name:<12}{summary}\n" for name, summary in COMMANDS.items())
    return (
        "usage: jkiln [--no-server] <command> [arguments]\n\n"
        "A Java 25 compiler toolchain that needs no installed JDK.\n\n"
        f"commands:\n{rows}\n"
        "examples:\n"
        "  jkiln javac -- -d out Hello.java\n"
        "  jkiln java -- -cp out Hello\n"
        "  jkiln init app && jkiln test --project app\n\n"
        "'jkiln <command> --help' describes a command, and 'jkiln --version' prints the version.\n"
    )


def _report(error: JkilnError, session: Session) -> int:
    with contextlib.suppress(OSError):
        session.stdout.flush()
    with contextlib.suppress(OSError):
        session.stderr.write(render_error(error))
        session.stderr.flush()
    return error.exit_code
