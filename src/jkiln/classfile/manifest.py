"""Reads and writes jar manifests (JAR File Specification, "JAR Manifest")."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from jkiln.diagnostics import JkilnError

PATH = "META-INF/MANIFEST.MF"
LINE_BYTES = 72
MOST_BYTES = 16 << 20  # a signed jar has some 150 bytes for each entry

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,69}")

Section = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Manifest:
    main: Section = ()
    entries: tuple[Section, ...] = ()

    def with_attributes(self, attributes: Mapping[str, str]) -> Manifest:
        """Sets main attributes. Names are compared without regard to case."""
        replaced = {name.lower() for name in attributes}
        kept = tuple(pair for pair in self.main if pair[0].lower() not in replaced)
        return Manifest(kept + tuple(attributes.items()), self.entries)


def parse(data: bytes, origin: str) -> Manifest:
    """Lines of any length and with any ending are taken, and so is a last line without one."""
    if len(data) > MOST_BYTES:
        raise JkilnError(f"the manifest {origin} is larger than the limit of {MOST_BYTES >> 20} MiB")
    sections: list[list[tuple[int, list[bytes]]]] = [[]]
    for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if line.startswith(b" ") and sections[-1]:
            sections[-1][-1][1].append(line[1:])
        elif line.strip():
            sections[-1].append((number, [line]))
        elif sections[-1]:
            sections.append([])
    main: list[tuple[str, str]] = []
    entries: list[Section] = []
    for lines in filter(None, sections):
        section = tuple(_attribute(b"".join(parts), f"{origin}:{number}") for number, parts in lines)
        if section[0][0].lower() == "name" and (main or entries):
            entries.append(section)
        elif entries:
            raise JkilnError(f"{origin}:{lines[0][0]}: a section of a manifest must start with 'Name:'")
        else:
            main.extend(section)  # a stray blank line does not end the main section
    return Manifest(tuple(main), tuple(entries))


def _attribute(line: bytes, place: str) -> tuple[str, str]:
    try:
        name, colon, value = line.decode().partition(":")
    except UnicodeDecodeError:
        raise JkilnError(f"{place}: the manifest is not UTF-8 text") from None
    if not colon or not _NAME.fullmatch(name) or "\0" in value:
        raise JkilnError(f"{place}: expected 'Name: value' in the manifest, found {line.decode()[:80]!r}")
    return name, value.removeprefix(" ")


def render(manifest: Manifest) -> bytes:
    version = [pair for pair in manifest.main if pair[0].lower() == "manifest-version"]
    others = [pair for pair in manifest.main if pair[0].lower() != "manifest-version"]
    main = [*(version[-1:] or [("Manifest-Version", "1.0")]), *others]
    return b"".join(_section(section) for section in (main, *manifest.entries))


def _section(attributes: Iterable[tuple[str, str]]) -> bytes:
    lines = []
    for name, value in attributes:
        if not _NAME.fullmatch(name) or re.search("[\r\n\0\ud800-\udfff]", value):
            raise JkilnError(f"a manifest cannot hold the attribute {name!r} with the value {value!r}")
        line = b""
        for character in f"{name}: {value}":
            encoded = character.encode()
            if len(line) + len(encoded) > LINE_BYTES:
                lines.append(line)
                line = b" "
            line += encoded
        lines.append(line)
    return b"\r\n".join([*lines, b"", b""])
