"""A source file's text after Unicode escapes (JLS 3.3), and the way back to lines and columns."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import Final

from jkiln.classfile.strings import utf16_units
from jkiln.diagnostics import Diagnostic, Severity

# A backslash pair is matched too, so that its second half cannot begin an escape.
_ESCAPE: Final = re.compile(r"\\(?:\\|u+([0-9a-fA-F]{4})?)")
_LINE_END: Final = re.compile(r"[\r\n]|\Z")


class SourceError(Exception):
    """An error at an offset of the text. Whoever knows the file's path makes a diagnostic of it."""

    def __init__(self, message: str, pos: int) -> None:
        super().__init__(message)
        self.message = message
        self.pos = pos


class Source:
    """`raw` is the decoded file, and `text` what the scanner reads. `stem` is the name without `.java`.

    `bad_escape` is the offset in `text` of the first malformed Unicode escape, or -1.
    """

    def __init__(self, raw: str, stem: str) -> None:
        self.raw: Final = raw
        self.stem: Final = stem
        self.bad_escape = -1
        self._escapes: Final[list[int]] = []  # where each escaped character is in `text`
        self._shifts: Final = [0]  # how much longer `raw` is, after that many escapes
        self.text: Final = self._translate() if "\\" in raw and "\\u" in raw else raw

    def _translate(self) -> str:
        raw = self.raw
        pieces: list[str] = []
        copied = length = 0
        for match in _ESCAPE.finditer(raw):
            start: int = match.start()
            if match[1] is not None:
                pieces.append(raw[copied:start])
                pieces.append(chr(int(match[1], 16)))
                length += start - copied + 1
                copied = match.end()
                self._escapes.append(length - 1)
                self._shifts.append(copied - length)
            elif raw[start + 1] == "u" and self.bad_escape < 0:
                digits = re.match("[0-9a-fA-F]*", raw[match.end() : match.end() + 4])
                self.bad_escape = length + match.end() - copied + (digits.end() if digits else 0)
        pieces.append(raw[copied:])
        return "".join(pieces)

    def raw_offsets(self, offsets: list[int]) -> list[int]:
        """Where offsets of `text` are in `raw`."""
        return [pos + self._shifts[bisect_left(self._escapes, pos)] for pos in offsets]

    def diagnostic(self, path: str, pos: int, message: str) -> Diagnostic:
        raw = self.raw
        at = min(self.raw_offsets([pos])[0], len(raw))
        if raw[at - 1 : at + 1] == "\r\n":
            at -= 1
        start = max(raw.rfind("\n", 0, at), raw.rfind("\r", 0, at)) + 1
        line = 1 + raw.count("\n", 0, start) + raw.count("\r", 0, start) - raw.count("\r\n", 0, start)
        end = _LINE_END.search(raw, start)
        shown = raw[start : end.start() if end else len(raw)]
        column = len(utf16_units(raw[start:at])) + 1
        return Diagnostic(Severity.ERROR, message, path, line, column, shown or None)
