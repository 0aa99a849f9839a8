"""The sources of one compile as they are now, read only where their stamps cannot vouch for them."""

from __future__ import annotations

import codecs
import functools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jkiln.compile.shards import javac_name
from jkiln.diagnostics import Diagnostic
from jkiln.files.stamps import Stamp, stamp
from jkiln.jvm.job import MemorySource

if TYPE_CHECKING:
    from jkiln.header.outline import Outline


@dataclass(eq=False)
class Source:
    """One version of one source: the same object stands for it until its content changes."""

    name: str
    content: bytes
    encoding: str
    stamp: Stamp | None
    in_memory: MemorySource | None = None
    changed_ns: int = 0  # without a stamp, this still shows most edits that are undone

    @functools.cached_property
    def outline(self) -> Outline | None:
        """None if the declarations cannot be parsed."""
        from jkiln.header.outline import outline
        from jkiln.header.syntax.reading import parse_file

        try:
            unit = parse_file(self.name, self.content, codecs.lookup(self.encoding).name)
        except LookupError:
            return None
        return None if isinstance(unit, Diagnostic) else outline(unit)


def read_sources(
    names: Iterable[str],
    memory_sources: Iterable[MemorySource],
    directory: str,
    encoding: str,
    known: Mapping[str, Source],
) -> dict[str, Source]:
    """In javac's order. Raises OSError."""
    sources = {}
    for name in map(javac_name, names):
        old = known.get(name)
        # For thousands of sources, os.path.join would take as long as the stamps.
        path = (
            os.path.join(directory, name)
            if os.altsep
            else name
            if name.startswith("/")
            else f"{directory}/{name}"
        )
        seen = stamp(path)
        if old is None or seen is None or old.stamp != seen:
            changed_ns = 0 if seen else os.stat(path).st_ctime_ns
            content = _read(path)
            if old is None or old.content != content:
                old = Source(name, content, encoding, seen)
            old.stamp, old.changed_ns = seen, changed_ns
        sources[name] = old
    for generated in memory_sources:
        old = known.get(generated.name)
        if old is None or old.in_memory != generated:
            old = Source(generated.name, generated.text.encode(errors="replace"), "utf-8", None, generated)
        sources[generated.name] = old
    return sources


def are_as_read(sources: Iterable[Source], directory: str) -> bool:
    """Whether javac, which has just read these from disk, saw the content that they hold."""
    try:
        for source in sources:
            path = os.path.join(directory, source.name)
            if source.in_memory is None and not (
                source.stamp == stamp(path)
                if source.stamp
                else (source.content, source.changed_ns) == (_read(path), os.stat(path).st_ctime_ns)
            ):
                return False
    except OSError:
        return False
    return True


def is_descriptor(name: str) -> bool:
    return name.endswith("module-info.java") and os.path.basename(name) == "module-info.java"


def size_of(sources: Mapping[str, Source], names: Iterable[str]) -> int:
    return sum(len(sources[name].content) for name in names)


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()
