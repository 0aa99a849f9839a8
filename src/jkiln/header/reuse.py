"""What a resident process keeps between header compiles, and how much of it an edit spoils.

Trees are kept by path, and reused while the file's content is the same. The last successful compile of
each list of sources is kept too. While its dependencies are unchanged, a file's headers are reused unless
it was edited or another file's edit reaches it.
"""

from __future__ import annotations

from typing import Final

from jkiln.classfile.modulepath import CompiledModule
from jkiln.classfile.paths import Opener
from jkiln.diagnostics import Diagnostic
from jkiln.files.bounded import read_bounded
from jkiln.files.memo import Memo
from jkiln.files.stamps import Stamp, stamp
from jkiln.header.request import HeaderOptions, SourceInput
from jkiln.header.syntax.reading import parse_file
from jkiln.header.syntax.tree import Unit

MAX_SOURCE_BYTES: Final = 256 << 20
WEIGHT_OF_DEPENDENCIES: Final = 512 << 10  # a guess at what a kept compile holds on to besides its sources
_FEW_EDITS: Final = 8


class _Parsed:
    def __init__(self, seen: Stamp | None, content: bytes, unit: Unit) -> None:
        self.stamp: Final = seen
        self.content: Final = content
        self.unit: Final = unit


class Footprint:
    """What went into one file's headers."""

    def __init__(self, names: set[str]) -> None:
        self.names: Final = names  # every simple name that was looked up
        self.classes: Final[set[str]] = set()  # the binary names of its classes
        self.ancestors: Final[set[str]] = set()  # and those of all their supertypes
        self.constants: Final[set[str]] = set()  # the names of its fields that could be constants
        self.looked_up: Final[set[str]] = set()  # mentioned classes whose sources were not given, but found


class FileHeaders:
    def __init__(self, unit: Unit, classes: dict[str, bytes], footprint: Footprint) -> None:
        self.unit: Final = unit
        self.classes: Final = classes
        self.footprint: Final = footprint


class Previous:
    """`looked_up` tells that sources took part which were not given. They have no footprints."""

    def __init__(
        self, platform: dict[str, CompiledModule], opener: Opener, files: list[FileHeaders], looked_up: bool
    ) -> None:
        self.platform: Final = platform
        self.opener: Final = opener
        self.files: Final = files
        self.looked_up: Final = looked_up


# Both are weighed in bytes of source. Content, text and tree together take some five times that.
_trees: Final[Memo[tuple[str, str], _Parsed]] = Memo(capacity=64 << 20)
compiles: Final[Memo[tuple[tuple[SourceInput, ...], HeaderOptions], Previous]] = Memo(capacity=64 << 20)


def forget() -> None:
    _trees.clear()
    compiles.clear()


def read_source(source: SourceInput, encoding: str, keep: bool) -> Unit | Diagnostic:
    """Raises OSError."""
    key = (source.path, encoding)
    kept = _trees.get(key) if keep else None
    seen: Stamp | None = None
    if source.text is not None:
        content, encoding = source.text.encode(errors="replace"), "utf-8"
    else:
        seen = stamp(source.path) if keep else None
        if kept is not None and seen is not None and kept.stamp == seen:
            return kept.unit
        content = read_bounded(source.path, MAX_SOURCE_BYTES, source.name)
    found = (
        kept.unit
        if kept is not None and kept.content == content
        else parse_file(source.name, content, encoding)
    )
    if keep and isinstance(found, Unit):
        _trees.put(key, _Parsed(seen, content, found), len(content))
    return found


def reusable(previous: Previous, units: list[Unit]) -> list[FileHeaders | None]:
    """For each source, its headers if they still hold."""
    files = previous.files
    edited = [index for index, unit in enumerate(units) if unit is not files[index].unit]
    if len(edited) > max(_FEW_EDITS, len(units) // 8):
        return [None] * len(units)  # comparing them would take longer than lowering all
    from jkiln.header.edits import Reach

    reach = Reach()
    for index in edited:
        reach.add(files[index].unit, units[index])
    found = [None if index in edited else file for index, file in enumerate(files)]
    if previous.looked_up and (reach.member_names or reach.type_names):
        return [None] * len(units)
    others = [file for index, file in enumerate(files) if [index] != edited]
    if reach.everywhere or any(not reach.type_names.isdisjoint(file.footprint.names) for file in others):
        return [None] * len(units)
    names = reach.member_names
    known = -1
    while known < len(names):
        known = len(names)
        for index, file in enumerate(files):
            if not names.isdisjoint(file.footprint.names):
                names.update(file.footprint.constants)
                reach.superclasses.update(
                    file.footprint.classes
                )  # bridges copy annotations, and their constants
                found[index] = None
    superclasses = reach.superclasses
    return [
        one if one is not None and superclasses.isdisjoint(one.footprint.ancestors) else None for one in found
    ]
