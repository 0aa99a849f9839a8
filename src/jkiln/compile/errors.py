"""Errors that jkiln finds in users' code, printed as javac would print them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from jkiln.caller import Caller
from jkiln.compile.options import CommandLine
from jkiln.diagnostics import Diagnostic, render, render_counts
from jkiln.jvm.job import Chunk, Stream
from jkiln.jvm.locales import locale_of

DEFAULT_MAX_ERRORS = 100


def rendered_errors(
    errors: Sequence[Diagnostic], line: CommandLine, caller: Caller, warnings: int = 0
) -> Chunk:
    """With the closing counts, which include the `warnings` that javac has printed already."""
    given = line.value("-Xmaxerrs") or ""
    most = int(given) if re.fullmatch(r"[+-]?\d{1,10}", given) else DEFAULT_MAX_ERRORS
    most = most if most > 0 else len(errors)
    text = "".join(map(render, errors[:most])) + render_counts(len(errors[:most]), warnings)
    if len(errors) > most:
        advice = "use -Xmaxerrs if you would like to see more"
        text += f"only showing the first {most} errors, of {len(errors)} total; {advice}\n"
    return Chunk(Stream.ERR, text.encode(locale_of(caller.environ).charset, "replace"))
