"""Splits `@argfiles` and JDK_JAVAC_OPTIONS into words, by javac's rules."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from pathlib import Path

from jkiln.diagnostics import ExitCode, UsageError
from jkiln.files.bounded import read_bounded
from jkiln.files.memo import on_release

MOST_BYTES = 64 << 20

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "f": "\f"}
# In quotes a backslash escapes one character, or joins the next line. A line's end closes any quote.
_QUOTED = r"""{0}(?:[^{0}\\\r\n]++|\\[\r\n][ \t\f\r\n]*+|\\.?)*+{0}?"""
_PIECE = "|".join((r"""[^ \t\f\r\n"']++""", _QUOTED.format('"'), _QUOTED.format("'")))
_WORD = re.compile(rf"\#[^\r\n]*+|((?:{_PIECE})++)", re.DOTALL)
_PIECES = re.compile(_PIECE, re.DOTALL)
_INSIDE = re.compile(r"""\\[\r\n][ \t\f\r\n]*+|\\(.?)|(["'])\Z""", re.DOTALL)
_VARIABLE_WORD = re.compile(r"""(?:[^ \t\f\r\n"']++|"[^"]*+"|'[^']*+')*+""")
_VARIABLE_QUOTES = re.compile(r""""([^"]*)"|'([^']*)'""")


class Unreadable(Exception):
    """An argument file or the variable is at fault in a way that javac has its own words for."""


def expand(words: Iterable[str], directory: Path, encoding: str = "utf-8") -> list[str]:
    """Replaces each `@file` by the file's words. Those are not expanded again."""
    expanded = []
    for word in words:
        if "\0" in word:  # from a params file or a worker request
            raise UsageError(f"the argument {word[:80]!r} holds a NUL character")
        if not word.startswith("@") or word == "@":
            expanded.append(word)
        elif word.startswith("@@"):
            expanded.append(word[1:])
        else:
            found = _split_again(text := _read(directory, word[1:], encoding))
            if "\0" in text and any("\0" in one for one in found):
                raise UsageError(f"the argument file {word[1:]} holds a NUL character", "save it as UTF-8")
            expanded += found
    return expanded


def _read(directory: Path, name: str, encoding: str) -> str:
    try:
        title = f"the argument file {name}"
        return read_bounded(directory / name, MOST_BYTES, title, ExitCode.USAGE).decode(encoding)
    except (OSError, ValueError):
        raise Unreadable from None


@functools.lru_cache(maxsize=4)  # a long list of sources comes back unchanged with every edit
def _split_again(text: str) -> tuple[str, ...]:
    return tuple(split_file(text))


on_release(_split_again.cache_clear)


def split_file(text: str) -> list[str]:
    words = (word for word in _WORD.findall(text) if word)
    return [_PIECES.sub(_unquote, word) if '"' in word or "'" in word else word for word in words]


def _unquote(piece: re.Match[str]) -> str:
    quote = piece[0][0]
    if quote not in "\"'":
        return piece[0]

    def replace(found: re.Match[str]) -> str:
        if found[1] is not None:  # at the end of the file, javac escapes its own end-of-file mark
            return _ESCAPES.get(found[1], found[1] or "\uffff")
        return "" if found[2] in (None, quote) else found[2]

    return _INSIDE.sub(replace, piece[0][1:])


def split_variable(text: str) -> list[str]:
    """Leading space makes an empty first word, which javac then refuses."""
    if not text.strip("".join(map(chr, range(33)))):
        return []
    words: list[str] = []
    at = 0
    while True:
        found = _VARIABLE_WORD.match(text, at)
        assert found is not None, "the pattern matches the empty string"
        word, at = _VARIABLE_QUOTES.sub(r"\1\2", found[0]), found.end()
        if at == len(text):
            return [*words, word] if word else words
        if text[at] in "\"'":
            raise Unreadable
        words.append(word)
        while at < len(text) and text[at] in " \t\f\r\n":
            at += 1


def render(words: Iterable[str]) -> str:
    """An argument file that holds `words`, one a line."""
    return "".join(quote(word) + "\n" for word in words)


def quote(word: str) -> str:
    """The form of `word` that an argument file gives back unchanged."""
    if word and not re.search(r"""[ \t\f\r\n"']|^#""", word):
        return word
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r")
    return f'"{escaped}"'
