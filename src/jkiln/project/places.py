"""Finds where a manifest says something. Pkl's values do not remember their lines, so the text is searched."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from jkiln.diagnostics import JkilnError, suggestion
from jkiln.files.bounded import read_bounded

MANIFEST = "elide.pkl"
MOST_BYTES = 16 << 20
# Strings and comments. A string with an interpolation that holds quotes reads as several, which does no harm.
TEXT = re.compile(r'(#*)""".*?"""\1|(#+)"[^\n]*?"\2|"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?\*/', re.DOTALL)


@dataclass(frozen=True)
class Manifest:
    path: str
    exists: bool = True

    def read(self) -> bytes:
        return read_bounded(self.path, MOST_BYTES, f"the manifest {self.path}")

    def place(self, *trail: str) -> str:
        """`file:line` of the last word that is found, each being looked for after the one before."""
        try:
            text = self.read().decode(errors="replace")
        except (OSError, JkilnError):
            return self.path
        text = TEXT.sub(lambda found: "\n" * found[0].count("\n") if found[0][0] == "/" else found[0], text)
        at = None
        for word in trail:
            if found := re.compile(rf"(?<![\w/]){re.escape(word)}(?![\w/])").search(text, at or 0):
                at = found.end()
        return self.path if at is None else f"{self.path}:{text.count(chr(10), 0, at) + 1}"

    def error(self, trail: Iterable[str], message: str, hint: str | None = None) -> JkilnError:
        return JkilnError(f"{self.place(*trail)}: {message}", hint)

    def unknown(self, trail: Iterable[str], kind: str, name: str, choices: Iterable[str]) -> JkilnError:
        return self.error((*trail, f'"{name}"'), f"there is no {kind} '{name}'", nearest(name, choices))


def nearest(name: str, choices: Iterable[str]) -> str | None:
    names = list(choices)
    return suggestion(name, names) or (f"choose from {', '.join(names[:20])}" if names else None)
