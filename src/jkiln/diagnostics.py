"""Errors as data, and their one renderer.

A `Diagnostic` is a finding about the user's code and is rendered in javac's format. A `JkilnError`
ends a command: it carries a message that names the cause and the place, and a hint.
"""

from __future__ import annotations

import enum
from collections.abc import Sequence
from dataclasses import dataclass


class ExitCode(enum.IntEnum):
    """Exit codes. The first five are javac's."""

    OK = 0
    ERROR = 1
    USAGE = 2
    SYSTEM = 3
    ABNORMAL = 4
    INTERRUPTED = 130


class Severity(enum.Enum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Diagnostic:
    """One finding. Lines and columns count from 1, a tab as one column; 0 means unknown."""

    severity: Severity
    message: str
    path: str | None = None
    line: int = 0
    column: int = 0
    source_line: str | None = None
    code: str | None = None  # javac's key where there is one, such as "compiler.err.cant.resolve"


class JkilnError(Exception):
    """A failure that the user can mend. It is shown without a traceback."""

    def __init__(self, message: str, hint: str | None = None, exit_code: ExitCode = ExitCode.ERROR) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.exit_code = exit_code

    def __reduce__(self) -> tuple[object, ...]:
        return JkilnError, (self.message, self.hint, self.exit_code)


class UsageError(JkilnError):
    """Options that are unknown, incomplete or contradictory."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint, ExitCode.USAGE)


def render(diagnostic: Diagnostic) -> str:
    """Lays a diagnostic out as javac does: summary, source line, caret, details."""
    summary, *details = diagnostic.message.split("\n")
    label = "Note" if diagnostic.severity is Severity.NOTE else diagnostic.severity.value
    place = ""
    if diagnostic.path is not None:
        place = f"{diagnostic.path}:{diagnostic.line}: " if diagnostic.line else f"{diagnostic.path}: "
    lines = [f"{place}{label}: {summary}"]
    if diagnostic.source_line is not None and diagnostic.column:
        before = diagnostic.source_line.ljust(diagnostic.column)[: diagnostic.column - 1]
        lines += [diagnostic.source_line, "".join(one if one == "\t" else " " for one in before) + "^"]
    return "\n".join([*lines, *details]) + "\n"


def render_counts(errors: int, warnings: int) -> str:
    """javac's closing lines, such as "1 error"."""
    counts = ((errors, "error"), (warnings, "warning"))
    return "".join(f"{plural(count, noun)}\n" for count, noun in counts if count)


def render_error(error: JkilnError) -> str:
    hint = f"  hint: {error.hint}\n" if error.hint else ""
    return f"jkiln: error: {error.message}\n{hint}"


def from_os_error(error: OSError) -> JkilnError:
    """Names the file and the system's reason."""
    place = error.filename2 or error.filename
    message = f"{place}: {error.strerror}" if place and error.strerror else str(error)
    return JkilnError(message, exit_code=ExitCode.SYSTEM)


def internal_error() -> JkilnError:
    """For the exception being handled, which is a fault of jkiln's."""
    import traceback

    message = f"internal error, please report it:\n{traceback.format_exc().rstrip()}"
    return JkilnError(message, exit_code=ExitCode.ABNORMAL)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def suggestion(word: str, choices: Sequence[str]) -> str | None:
    """A "did you mean" hint for a misspelt name, if a choice is near enough."""
    import difflib

    nearest = difflib.get_close_matches(word, choices, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else None
