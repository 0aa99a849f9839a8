"""Makes text from a header safe to stand in Java source: as a name, a string, a number or a comment.

Generated source is ASCII, so it means the same under any `-encoding`. A backslash from a header never
reaches it unescaped, since Java reads `\\u` escapes even in comments.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable

from jkiln.bindings.declarations import Carrier, Origin
from jkiln.header.keywords import NOT_TYPE_NAMES

# Words that cannot name a type, and types that generated code or nearly any program names without a package.
RESERVED = NOT_TYPE_NAMES | frozenset(
    """java AddressLayout Arena Boolean Byte Character Consumer Double Float
    FunctionDescriptor GroupLayout Integer Long MemoryLayout MemorySegment MethodHandle Object SegmentAllocator
    SequenceLayout Short String SuppressWarnings Throwable ValueLayout""".split()  # noqa: SIM905
)
# What the generated methods' names end in. C allows `$` in names, so a header could take one of those.
_DERIVED = re.compile(r"\$(?:address|descriptor|dimensions|handle|layout|link|offset|segment)$|^\$")
_START = ("Lu", "Ll", "Lt", "Lm", "Lo", "Nl", "Sc", "Pc")
_PART = (*_START, "Nd", "Mn", "Mc")
_PLAIN_NAME = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_STRING_ESCAPES = re.compile(r"[^ !#-\[\]-~]")
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_CHARACTERS_OF_A_LITERAL = 10_000  # a class file allows 65,535 bytes, and a character takes up to six
_COMMENT_MARKS = re.compile(r"\n[ \t]*(?:/\*+[!<]*|//[/!<]*|\*+(?!/)) ?")
_COMMENT_ENDS = re.compile(r"\*/[ \t]*(?=\n|$)")
_ENTITIES = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("@", "&#64;"), ("\\", "&#92;"), ("*/", "*&#47;"))
_NOT_COMMENT_TEXT = re.compile(r"[^\n -~]")


def identifier(name: str) -> str:
    """`name` with `_` for each character that Java does not allow there."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    safe = "".join(letter if unicodedata.category(letter) in _PART else "_" for letter in name)
    return safe if safe and unicodedata.category(safe[0]) in _START else "_" + safe


class Names:
    """Gives out the Java names of one scope. A C name that needs no change always keeps its spelling."""

    def __init__(self, wanted: Iterable[str], reserved: Iterable[str] = ()) -> None:
        self._wanted = set(wanted)
        self._taken = set(reserved)

    def claim(self, name: str, clashes: bool = False) -> str:
        java = identifier(name)
        if "$" in java:
            java = _DERIVED.sub(lambda found: "_$" if found[0] == "$" else found[0] + "_", java)
        if clashes or java != name or java in RESERVED or java in self._taken:
            java += "_" if java == name else ""
            while java in RESERVED or java in self._taken or java in self._wanted:
                java += "_"
        self._taken.add(java)
        return java


def ascii_source(source: str) -> str:
    """Only names can hold other characters by now."""
    return source if source.isascii() else _NOT_ASCII.sub(lambda found: _unicode_escape(found[0]), source)


def _unicode_escape(letter: str) -> str:
    units = letter.encode("utf-16-be", "surrogatepass").hex()
    return "".join(f"\\u{units[at : at + 4]}" for at in range(0, len(units), 4))


def string(text: str) -> str:
    step = _CHARACTERS_OF_A_LITERAL
    if len(text) > step:
        return (
            f'String.join("", {", ".join(string(text[at : at + step]) for at in range(0, len(text), step))})'
        )
    return (
        '"'
        + _STRING_ESCAPES.sub(lambda found: _SHORT_ESCAPES.get(found[0]) or _unicode_escape(found[0]), text)
        + '"'
    )


def number(value: int | float, carrier: Carrier) -> str:
    """An unsigned value keeps its bits."""
    if carrier is Carrier.BOOL:
        return "true" if value else "false"
    if carrier.floating:
        box = carrier.java.capitalize()
        if math.isnan(value):
            return f"{box}.NaN"
        if math.isinf(value):
            return f"{box}.{'POSITIVE' if value > 0 else 'NEGATIVE'}_INFINITY"
        return f"{float(value)!r}{'f' if carrier is Carrier.FLOAT else ''}"
    half = 1 << (8 * carrier.size - 1)
    return f"{(int(value) + half) % (2 * half) - half}{'L' if carrier.size == 8 else ''}"


def long(value: int) -> str:
    return f"{value}L" if value >= 1 << 31 else str(value)


def comment_text(text: str) -> str:
    """HTML that cannot end a comment, start a Javadoc tag or hold a Unicode escape."""
    for plain, entity in _ENTITIES:
        text = text.replace(plain, entity)
    return _NOT_COMMENT_TEXT.sub(lambda found: f"&#{ord(found[0])};" if found[0].isprintable() else " ", text)


def javadoc(origin: Origin, indent: str) -> str:
    """The C declaration, and the header's comment as it is laid out there. It ends with a line break."""
    declaration = f"<code>{comment_text(' '.join(origin.text.split()))}</code>"
    if not origin.comment:
        return f"{indent}/** {declaration} */\n"
    lines = "\n" + origin.comment.replace("\r\n", "\n").expandtabs()
    text = comment_text(_COMMENT_MARKS.sub("\n", _COMMENT_ENDS.sub("", lines)).strip())
    if "\n" in text:
        text = f"{declaration}\n<pre>\n{text}\n</pre>"
    else:
        text = f"{text}\n<p>{declaration}" if text else declaration
    body = text.replace("\n", f"\n{indent} * ").replace(" \n", "\n")
    return f"{indent}/**\n{indent} * {body}\n{indent} */\n"
