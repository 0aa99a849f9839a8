"""`jkiln.lock`: for each project its resolved dependencies, in class path order, with their SHA-256.

format 1

project <16 hex digits: a digest of what it declares><4 more: the count of its entries> <its folder>
  <scope> maven <coordinate> sha256:<hex>
  <scope> member <its folder>
  <scope> file <path>
"""

from __future__ import annotations

import codecs
import enum
import re
from collections.abc import Mapping
from dataclasses import dataclass

from jkiln.diagnostics import JkilnError
from jkiln.files.bounded import read_bounded
from jkiln.project.coordinates import parse_coordinate
from jkiln.project.model import Scope

LOCK_FILE = "jkiln.lock"
FORMAT = 1
MOST_BYTES = 64 << 20  # some 400,000 entries
DAMAGE_HINT = f"restore it, or delete {LOCK_FILE} to resolve and trust every dependency anew"
CHANGING = "changing"  # in place of the checksum of a snapshot that was installed locally

_PROJECT = re.compile(r"project ([0-9a-f]+) (.+)")
_ENTRY = re.compile(
    rf"({'|'.join(scope.value for scope in Scope)}) +"
    rf"(?:maven (\S+) (?:sha256:([0-9a-f]{{64}})|{CHANGING})|(member|file) (.+))"
)


class Origin(enum.Enum):
    MAVEN = "maven"
    MEMBER = "member"
    FILE = "file"


@dataclass(frozen=True)
class Entry:
    scope: Scope
    origin: Origin
    name: str  # a coordinate, or a path relative to the workspace
    sha256: str | None = None


@dataclass(frozen=True)
class Section:
    declared: str
    entries: tuple[Entry, ...]


def read(path: str) -> dict[str, Section]:
    """The sections, by the folders of their projects. There are none if there is no file."""
    try:
        content = read_bounded(path, MOST_BYTES, f"the lock file {path}")
    except FileNotFoundError:
        return {}
    sections: dict[str, tuple[str, list[Entry]]] = {}
    entries: list[Entry] | None = None
    version = None
    for number, raw in enumerate(content.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        line = raw.decode(errors="surrogateescape").strip()
        if not line or line.startswith("#"):
            continue
        if version is None and re.fullmatch(r"format +\d+", line):
            if (version := line.split()[1][:20]) != str(FORMAT):
                message = f"{path}:{number}: the format is {version}, and this jkiln reads format {FORMAT}"
                raise JkilnError(message, "upgrade jkiln")
        elif version and (found := _PROJECT.fullmatch(line)) and found[2] not in sections:
            sections[found[2]] = (found[1], entries := [])
        elif entries is not None and (entry := _entry(line)):
            entries.append(entry)
        else:
            raise JkilnError(f"{path}:{number}: the lock file is damaged at {line[:80]!r}", DAMAGE_HINT)
    if version is None:
        raise JkilnError(f"{path}: the lock file is empty", DAMAGE_HINT)
    for folder, (declared, listed) in sections.items():
        if declared[16:] != f"{len(listed):04x}":  # so that lost lines are not taken for a shorter class path
            raise JkilnError(
                f"{path}: the lock file's list for the project '{folder}' is incomplete", DAMAGE_HINT
            )
    return {folder: Section(declared[:16], tuple(listed)) for folder, (declared, listed) in sections.items()}


def _entry(line: str) -> Entry | None:
    found = _ENTRY.fullmatch(line)
    if found is None:
        return None
    if found[2] and not ((coordinate := parse_coordinate(found[2])) and coordinate.version):
        return None
    return Entry(Scope(found[1]), Origin(found[4] or "maven"), found[2] or found[5], found[3])


def render(sections: Mapping[str, Section]) -> bytes:
    lines = ["# Written by jkiln. Keep it in version control.", f"format {FORMAT}"]
    for folder, section in sorted(sections.items()):
        lines += ("", f"project {section.declared}{len(section.entries):04x} {folder}")
        for entry in section.entries:
            checksum = f" sha256:{entry.sha256}" if entry.sha256 else f" {CHANGING}"
            tail = checksum if entry.origin is Origin.MAVEN else ""
            lines.append(f"  {entry.scope.value} {entry.origin.value} {entry.name}{tail}")
    return "\n".join([*lines, ""]).encode(errors="surrogateescape")
