"""Runs the pinned clang. Nothing of the build machine gets into the object, so equal C gives equal bytes."""

from __future__ import annotations

import dataclasses
import platform
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jkiln.bpf.assembly import CFile
from jkiln.bpf.model.places import Place, Refusal, SourceFile
from jkiln.caller import Caller
from jkiln.diagnostics import Diagnostic
from jkiln.jvm.process import run_verbatim
from jkiln.toolchain import pins
from jkiln.toolchain.tools import tool_home

FLAGS = ("-O2", "-g", "-std=gnu2y", "-target", "bpf")
# Java's arithmetic wraps, Ptr.cast reinterprets memory, a loop need not end, and there is no C library to call.
MEANING_FLAGS = ("-fwrapv", "-fno-strict-aliasing", "-fno-finite-loops", "-ffreestanding")
_PLAIN_FLAGS = (
    "-w",
    "-fbracket-depth=4096",
    "-fno-caret-diagnostics",
    "-fno-crash-diagnostics",
    "--no-default-config",
)
_C_NAME = "program.bpf.c"
_COMPILE = ("-c", _C_NAME, "-o", "-")
_ERROR = re.compile(
    r"^(?:error: )?(?P<file>.+?):(?P<line>\d+):\d+: (?:(?:fatal )?error: |in function .*?\): )(?P<text>.*)",
    re.M,
)
_ADVICE = {
    "stack limit": "eBPF has 512 bytes of stack: keep large arrays and structs in a BPFPerCpuArray",
    "file not found": "install the header, or put it under -Aebpf.folder",
    "undeclared": "declare it in EBPF_PROGRAM, or annotate its method with @KFunc if the kernel has it",
}


def _run(arguments: Sequence[str], folder: Path, caller: Caller) -> tuple[int, bytes, str]:
    """The exit code, the output and the messages."""
    home = tool_home(pins.CLANG, caller)
    # The system's headers expect their machine's macro and its <asm/...> folder, which the BPF target lacks.
    machine = platform.machine()
    includes = (f"-D__{machine}__", f"-idirafter/usr/include/{machine}-linux-gnu", "-idirafter/usr/include")
    paths = (
        "-fdebug-compilation-dir=.",
        f"-ffile-prefix-map={home}=clang",
        f"-ffile-prefix-map={home.resolve()}=clang",
    )
    command = [
        str(home / "bin" / "clang-20"),
        *FLAGS,
        *MEANING_FLAGS,
        *_PLAIN_FLAGS,
        *includes,
        *paths,
        *arguments,
    ]
    run = run_verbatim(command, dataclasses.replace(caller, directory=folder, environ={}))
    output, errors = (chunk.data for chunk in run.transcript)
    return run.exit_code, output, errors.decode(errors="replace")


def preprocess(includes: Sequence[str], place: Place, caller: Caller) -> str:
    """The headers' text, with their macros' definitions."""
    text = "".join(f"#include {name}\n" for name in includes)
    with tempfile.TemporaryDirectory(prefix="jkiln-") as folder:
        Path(folder, _C_NAME).write_bytes(text.encode())
        status, output, errors = _run(("-E", "-dD", "-P", _C_NAME), Path(folder), caller)
    if status:
        found = _ERROR.search(errors)
        raise Refusal(found["text"] if found else errors.strip(), _ADVICE["file not found"], place)
    return output.decode(errors="replace")


def compile_object(file: CFile, place: Place, caller: Caller) -> bytes | list[Diagnostic]:
    """`place` is for errors that have none of their own."""
    with tempfile.TemporaryDirectory(prefix="jkiln-") as name:
        folder = Path(name)
        for source in file.sources:
            _write_for_verifier(source, folder)
        (folder / _C_NAME).write_bytes(file.text.encode())
        status, output, errors = _run(_COMPILE, folder, caller)
        if "__multi3" in errors:  # the optimiser replaced a loop by a formula that needs 128-bit products
            status, output, errors = _run((*_COMPILE, "-mllvm", "-replexitval=never"), folder, caller)
    if not status:
        return output
    sources = {source.name: source for source in file.sources}
    found = dict.fromkeys(_diagnostic(error, sources, place) for error in _ERROR.finditer(errors))
    return list(found) or [place.error(f"clang failed with status {status}:\n  {errors.strip()[:2000]}")]


def _write_for_verifier(source: SourceFile, folder: Path) -> None:
    """clang copies into the object the text of each line that has code, and the verifier's log quotes it.

    Kernels before 6.9 print nothing else, so the text ends with its own place.
    """
    path = folder / source.name
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (f"{line.strip()[:200]} @ {path.name}:{number}\n" for number, line in enumerate(source.lines, 1))
    path.write_bytes("".join(lines).replace("\0", " ").encode(errors="replace"))


def _diagnostic(error: re.Match[str], sources: dict[str, SourceFile], place: Place) -> Diagnostic:
    source, line = sources.get(error["file"].removeprefix("./")), int(error["line"])
    if source is not None and 0 < line <= len(source.lines):
        text = source.lines[line - 1]
        place = Place(source, line, len(text) - len(text.lstrip()) + 1)
    message = error["text"].partition(". For large stack")[0].partition(". Please move")[0]
    default = (
        "clang says this of the C for this line; templates and EBPF_PROGRAM are copied into it as they are"
    )
    advice = next((text for key, text in _ADVICE.items() if key in message), default)
    return place.error(f"{message}\n  {advice}")
