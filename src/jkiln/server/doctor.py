"""`jkiln doctor`: checks what jkiln depends on, and says how to mend what is wrong. It fetches nothing."""

from __future__ import annotations

import ctypes
import enum
import json
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from jkiln import __version__
from jkiln.caller import Caller
from jkiln.cli.arguments import Parser
from jkiln.cli.session import Outcome, Session
from jkiln.diagnostics import ExitCode, JkilnError
from jkiln.header.syntax import scanner
from jkiln.jvm.process import run_verbatim
from jkiln.server import address, control, wire
from jkiln.toolchain.cache import cache_root, derived_folder, derived_root
from jkiln.toolchain.jdk import find_jdk
from jkiln.toolchain.pins import JDK, TOOLS, Tool
from jkiln.toolchain.pruning import size_of
from jkiln.toolchain.tools import prefix_of

LEAST_FREE_BYTES = 1 << 30


class Verdict(enum.StrEnum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


class Finding(NamedTuple):
    verdict: Verdict
    subject: str
    text: str


def parser() -> Parser:
    return Parser("doctor", "Check the toolchain, the cache, the server and libbpf.", ("jkiln doctor",))


def run(arguments: list[str], session: Session) -> Outcome:
    parser().parse(arguments)
    caller = session.caller
    findings = [_installation(), _cache(caller), *_tools(caller), _server(session), _libbpf()]
    for finding in findings:
        print(f"{finding.verdict:<9}{finding.subject:<8}{finding.text}", file=session.stdout)
    return ExitCode.ERROR if any(finding.verdict == Verdict.PROBLEM for finding in findings) else ExitCode.OK


def _installation() -> Finding:
    text = f"{__version__} on Python {sys.version.split()[0]}"
    if scanner.__file__.endswith(".py"):
        return Finding(
            Verdict.NOTE,
            "jkiln",
            f"{text}, not compiled: install it where there is a C compiler for faster ABI jars",
        )
    return Finding(Verdict.OK, "jkiln", text)


def _cache(caller: Caller) -> Finding:
    root = cache_root(caller)
    own = derived_folder(caller, "java")  # which a run under sudo may have left as root's
    existing = next(folder for folder in (own, *own.parents) if os.path.exists(folder))
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        return Finding(
            Verdict.PROBLEM,
            "cache",
            f"cannot write to {existing}: {error.strerror}; name another in JKILN_CACHE",
        )
    free = shutil.disk_usage(existing).free
    text = f"{root}: {size_of(derived_root(caller)) / 1e6:.0f} MB built, {free / 1e9:.1f} GB free"
    if free < LEAST_FREE_BYTES:
        return Finding(Verdict.NOTE, "cache", f"{text}, which may be too little for the tools")
    return Finding(Verdict.OK, "cache", text)


def _tools(caller: Caller) -> Iterator[Finding]:
    for tool in TOOLS.values():
        if tool is JDK and (caller.environ.get("JKILN_JDK") or prefix_of(tool, caller).exists()):
            yield _jdk(caller)
        elif prefix_of(tool, caller).exists():
            yield _whole(tool, caller)
        else:
            yield Finding(
                Verdict.NOTE,
                tool.name,
                f"{tool.version} will be fetched when first needed, for {tool.purpose}",
            )


def _whole(tool: Tool, caller: Caller) -> Finding:
    """Each package has left a record of the files that it brought."""
    prefix = prefix_of(tool, caller)
    try:
        records = [json.loads(path.read_bytes()) for path in (prefix / "conda-meta").glob("*.json")]
        lost = [name for record in records for name in record["files"] if not os.path.lexists(prefix / name)]
    except (OSError, ValueError, KeyError):
        records, lost = [], []
    if lost or not records:
        fault = f"{lost[0]} is missing" if lost else "it is damaged"
        return Finding(Verdict.PROBLEM, tool.name, f"{fault}; delete {prefix} to fetch it again")
    return Finding(Verdict.OK, tool.name, tool.version)


def _jdk(caller: Caller) -> Finding:
    try:
        jdk = find_jdk(caller)
        trial = run_verbatim([jdk.executable("javac"), "-version"], caller)
    except JkilnError as error:
        return Finding(Verdict.PROBLEM, "jdk", f"{error.message}; {error.hint}")
    except OSError as error:
        return Finding(Verdict.PROBLEM, "jdk", f"cannot run {error.filename}: {error.strerror}")
    if trial.exit_code:
        said = b" ".join(b"".join(chunk.data for chunk in trial.transcript).split()).decode(errors="replace")
        return Finding(Verdict.PROBLEM, "jdk", f"the javac in {jdk.home} fails: {said}")
    if not caller.environ.get("JKILN_JDK") and (finding := _whole(JDK, caller)).verdict == Verdict.PROBLEM:
        return finding
    return Finding(Verdict.OK, "jdk", f"{jdk.version} in {jdk.home}")


def _server(session: Session) -> Finding:
    caller = session.caller
    if caller.environ.get("JKILN_SERVER") == "0" or sys.platform == "win32":
        return Finding(Verdict.NOTE, "server", "not used, so every command starts the compiler anew")
    if running := control.ask_all(wire.STATUS, session):
        return Finding(
            Verdict.OK, "server", "running, pid " + ", ".join(str(each["pid"]) for each in running.values())
        )
    folder = address.socket_folder(caller.environ, str(caller.directory))
    if os.path.lexists(folder) and not (
        stat.S_ISDIR((status := os.lstat(folder)).st_mode) and status.st_uid == os.getuid()
    ):
        return Finding(
            Verdict.PROBLEM, "server", f"{folder} is not a folder of yours, so no server can start; remove it"
        )
    return Finding(Verdict.OK, "server", "not running; the next compile starts it")


def _libbpf() -> Finding:
    if sys.platform != "linux":
        return Finding(Verdict.NOTE, "libbpf", "eBPF programs run on Linux only")
    try:
        library = ctypes.CDLL("libbpf.so.1")
    except OSError:
        return Finding(
            Verdict.NOTE, "libbpf", "libbpf.so.1 is not installed; only running eBPF programs needs it"
        )
    version = f"{library.libbpf_major_version()}.{library.libbpf_minor_version()}"
    if not os.path.exists("/sys/kernel/btf/vmlinux"):
        return Finding(
            Verdict.NOTE, "libbpf", f"{version}, but the kernel has no BTF; name a file with -Aebpf.btf"
        )
    return Finding(Verdict.OK, "libbpf", version)
