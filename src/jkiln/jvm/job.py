"""What is asked of the hosted javac, and what it answers. Both cross process boundaries by pickle."""

from __future__ import annotations

import enum
import functools
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from jkiln.diagnostics import Diagnostic, Severity
from jkiln.jvm.locales import Locale

if TYPE_CHECKING:
    from jkiln.jvm.trace import Trace

Cut = Callable[[str], str]  # takes the anchor off the paths in a text
HAS_ERRORS = "there are errors"  # the obstacle that Trace.java names when javac reports one


class Stream(enum.IntEnum):
    OUT = 1
    ERR = 2


class Chunk(NamedTuple):
    """Bytes that javac or a processor printed."""

    stream: Stream
    data: bytes


class MemorySource(NamedTuple):
    """A generated source. `name` is its path as diagnostics show it, such as "a/b/C.java"."""

    name: str
    text: str


class Location(enum.Enum):
    """By javac's names for them, but for the last."""

    CLASSES = "CLASS_OUTPUT"
    SOURCES = "SOURCE_OUTPUT"
    NATIVE_HEADERS = "NATIVE_HEADER_OUTPUT"
    ELSEWHERE = ""


class Output(NamedTuple):
    """A file that javac would have written."""

    path: str  # absolute
    location: Location
    name: str  # under that location, with forward slashes
    source: str | None  # the source that it came from, as the arguments name it
    content: bytes
    module: str | None = None  # where the location has a folder for each


class Extension(Protocol):
    """Python code that joins a compile. It is pickled into whichever process runs javac."""

    def attach(self, task: Any) -> None:
        """Gets the `com.sun.source.util.JavacTask` after the options are read and before parsing."""

    def result(self) -> object:
        """Called once javac has ended. The value comes back in `Run.extension_result`."""


class Earlier(Protocol):
    """What earlier compiles left; see Earlier.java, whose method names these are."""

    def outputsIn(self, folder: object) -> str: ...

    def classesIn(self, package: object) -> str: ...

    def content(self, binary_name: object) -> bytes: ...


@dataclass(frozen=True)
class Split:
    """Asks for a traced compile, shared out among threads. It can run no users' code."""

    shards: int
    withheld: tuple[str, ...] = ()  # sources that are entered for their declarations, and not compiled
    whole: bool = False  # one shard compiles all the sources that a clean compile would
    records_uses: bool = False  # and lookups; this needs `Job.earlier`


@dataclass(frozen=True)
class Lookups:
    """What javac saw on the user's paths. Keys are a location's name and a name with slashes."""

    listed: dict[tuple[str, str], frozenset[str]]  # the class files and sources in a package
    read: dict[tuple[str, str], bytes]


@dataclass(frozen=True)
class Job:
    arguments: tuple[str, ...]  # argument files and JDK_JAVAC_OPTIONS already expanded
    locale: Locale
    class_path: str | None = None  # the caller's CLASSPATH
    memory_sources: tuple[MemorySource, ...] = ()
    extension: Extension | None = None
    split: Split | None = None
    earlier: Earlier | None = None


@dataclass(frozen=True)
class Run:
    exit_code: int
    transcript: tuple[Chunk, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    outputs: tuple[Output, ...] = ()
    extension_result: object = None
    # Of a split job, either a trace or the obstacle to it. The transcript counts only if the run is `ordinary`.
    trace: Trace | None = None
    lookups: Lookups | None = None
    obstacle: str | None = None
    ordinary: bool = True
    banner: tuple[Chunk, ...] = ()  # the start of the transcript, which the JVM printed before javac ran


def read_output(fields: Sequence[Any], cut: Cut) -> Output:
    path, place, name, source, content = fields
    location, module = _read_location(place)
    return Output(path, location, name, source and cut(source), content, module)


@functools.lru_cache(maxsize=64)
def _read_location(name: str) -> tuple[Location, str | None]:
    """javac writes a module's part of a location as "CLASS_OUTPUT[module]"."""
    kind, _, module = name.partition("[")
    known = (location for location in Location if location.value == kind)
    return next(known, Location.ELSEWHERE), module.removesuffix("]") or None


def read_diagnostic(fields: Sequence[Any], cut: Cut) -> Diagnostic:
    kind, message, path, line, column, source_line, code = fields
    return Diagnostic(Severity(kind), cut(message), path and cut(path), line, column, source_line, code)


def read_transcript(frames: bytes) -> tuple[Chunk, ...]:
    """Reads what Transcript.java wrote, joining neighbours of the same stream."""
    runs: list[tuple[int, list[bytes]]] = []
    at = 0
    while at + 5 <= len(frames):
        stream, length = struct.unpack_from(">BI", frames, at)
        if not runs or runs[-1][0] != stream:
            runs.append((stream, []))
        runs[-1][1].append(frames[at + 5 : at + 5 + length])
        at += 5 + length
    return tuple(Chunk(Stream(stream), b"".join(parts)) for stream, parts in runs)
