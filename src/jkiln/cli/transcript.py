"""Prints a compile's result: javac's own bytes when piped, with colour and a summary on a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable

from jkiln.cli.session import Session
from jkiln.compile.request import CompileResult
from jkiln.diagnostics import duration, plural
from jkiln.jvm.job import Chunk, Stream

_BOLD, _RED, _GREEN, _YELLOW, _CYAN, _RESET = (
    f"\x1b[{code}m" for code in ("1", "1;31", "32", "1;33", "36", "0")
)
_LABELS = {b"error:": _RED, b"warning:": _YELLOW, b"Note:": _CYAN}
_MARKS = re.compile(rb"^(\S.*?:\d+: )?(error:|warning:|Note:)|^([ \t]*)\^$", re.MULTILINE)


def print_transcript(transcript: Iterable[Chunk], session: Session) -> None:
    for chunk in transcript:
        stream = session.stdout if chunk.stream is Stream.OUT else session.stderr
        coloured = chunk.stream is Stream.ERR and session.wants_colour(stream)
        stream.flush()
        stream.buffer.write(_MARKS.sub(_colour, chunk.data) if coloured else chunk.data)
        stream.flush()


def _colour(found: re.Match[bytes]) -> bytes:
    place, label, indent = found.groups()
    if label is None:
        return indent + f"{_GREEN}^{_RESET}".encode()
    located = _BOLD.encode() + place + _RESET.encode() if place else b""
    return located + _LABELS[label].encode() + label + _RESET.encode()


def print_summary(result: CompileResult, seconds: float, session: Session) -> None:
    if not result.ok or not (result.sources or result.files) or not session.stderr.isatty():
        return
    verb = f"{_GREEN}Compiled{_RESET}" if session.wants_colour(session.stderr) else "Compiled"
    what = plural(result.sources, "source") if result.sources else plural(len(result.files), "file")
    if result.compiled < result.sources:
        what = f"{result.compiled} of {what} (the rest reused)"
    where = "to " + " and ".join(result.destinations) if result.destinations else "in place"
    session.stderr.write(f"{verb} {what} {where} in {duration(seconds)}\n")
    session.stderr.flush()
