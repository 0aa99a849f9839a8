"""What a split compile records of each source, so that javac's output can be rebuilt from parts.

javac prints warnings in the order of its work, and that order crosses files: it analyses a class's superclass
first, wherever that is declared. So a trace keeps, for each piece of work, its *events* in order: warnings, and
the points where other classes were needed. Trace.java writes what is read here.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from jkiln.diagnostics import Diagnostic
from jkiln.jvm.job import Cut, read_diagnostic

# Marks among the names of `Uses`, as in Uses.java. Each says that the source:
LAMBDA = "<lambda>"  # has a lambda or a method reference
SWITCH = "<switch>"  # has a switch, and so may depend on the set of an enum's constants
MODULE = "<module>"  # imports a module
COMPACT = "<compact>"  # is a compact source file
UNKEPT = "<unkept>"  # has a member with a type annotation that no class file keeps

TRACE_ERRORS = (
    "-XDjkiln.traceErrors"  # makes errors events too, for one shard; otherwise they are an obstacle
)


class Printed(NamedTuple):
    """`category` is set for the kinds of warning that a closing note sums up once the limit is reached."""

    text: str
    category: str | None
    diagnostic: Diagnostic


class Mention(NamedTuple):
    """javac met something of a summed-up category, whether or not it printed a warning."""

    category: str
    file: str | None


class Need(NamedTuple):
    """The first of these classes that is in a source gets attributed now."""

    classes: tuple[str, ...]


Event = Printed | Mention | Need


class Node(NamedTuple):
    """A class that is not local, by binary name; or a package or module declaration, by its file's name."""

    id: str
    owner: str | None
    superclasses: tuple[str, ...]  # nearest first
    attribution: tuple[Event, ...]
    flow: tuple[Event, ...]  # of a top-level node only, like the next
    superclasses_inside: tuple[
        tuple[str, ...], ...
    ]  # those of each class in it, local ones too, in source order


@dataclass(frozen=True)
class Uses:
    """What a source depends on, each as words with spaces between. Class names have slashes."""

    # Every identifier, and the members that the language calls unasked, such as `close`. A constructor is
    # `<init>` and its class. The marks above are here too.
    name_words: str
    class_words: str  # every class in any of its types, with their supertypes and outer classes
    inherited_words: str  # the classes that it declares, with their supertypes
    # The classes that its bridges and its anonymous classes' constructors call. Both copy their parameters from
    # there, with details (names and `final`) that a source has and a class file may lack.
    bridged_words: str
    platform_words: str  # the names of the methods that its classes inherit from the JDK and the module path

    @functools.cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self.name_words.split())

    @functools.cached_property
    def classes(self) -> frozenset[str]:
        return frozenset(self.class_words.split())

    @functools.cached_property
    def inherited(self) -> frozenset[str]:
        return frozenset(self.inherited_words.split())


class FileTrace(NamedTuple):
    declared: tuple[str, ...]  # its top-level classes, dotted, and its package with a final dot
    parsing: tuple[Event, ...]
    entering: tuple[Event, ...]
    nodes: tuple[Node, ...]
    uses: Uses
    noisy_steps: tuple[tuple[Event, ...], ...]  # those of its nodes' steps that hold more than needs

    def diagnostics(self) -> list[Diagnostic]:
        steps = (self.parsing, self.entering, *self.noisy_steps)
        return [event.diagnostic for step in steps for event in step if isinstance(event, Printed)]


class Summary(NamedTuple):
    """The closing notes of one category, in the caller's language. A zero stands for a file's name."""

    category: str
    key: str
    verbose: int
    in_file: str
    more_in_file: str
    more_in_files: str
    in_files: str
    recompile: str


class Wording(NamedTuple):
    most_warnings: int
    one_warning: str
    many_warnings: str  # a zero stands for the count
    some_hidden: str  # a zero for the number shown and a one for the total
    most_errors: int
    one_error: str
    many_errors: str
    summaries: tuple[Summary, ...]


class Order(NamedTuple):
    """How javac went through the declarations. It follows from them and from the order of the sources."""

    entering: tuple[str | None, ...]  # the file of each event of that phase
    queue: tuple[str, ...]  # the top-level nodes


@dataclass(frozen=True)
class Trace:
    opening: tuple[Event, ...]  # about options and paths
    entering: tuple[Event, ...]  # of that phase, about no file
    order: Order
    files: Mapping[str, FileTrace]
    wording: Wording
    closing: tuple[Printed, ...] = ()  # notes about the errors


def read_trace(shards: Sequence[Any], cut: Cut) -> Trace:
    """Every shard saw the same up to the end of entering, and has the files that it owned."""
    opening, entering, entering_order, queue, _, (*counts, summaries), closing = shards[0]
    order = Order(tuple(name and cut(name) for name in entering_order), tuple(map(cut, queue)))
    files = {cut(fields[0]): _file(fields, cut) for shard in shards for fields in shard[4]}
    wording = Wording._make((*counts, tuple(map(Summary._make, summaries))))
    notes = tuple(event for event in _events(closing, cut) if isinstance(event, Printed))
    return Trace(_events(opening, cut), _events(entering, cut), order, files, wording, notes)


def _file(fields: Sequence[Any], cut: Cut) -> FileTrace:
    _, declared, parsing, entering, raw_nodes, *uses = fields
    nodes = tuple(
        Node(cut(name), owner, superclasses, _events(attribution, cut), _events(flow, cut), inside)
        for name, owner, superclasses, attribution, flow, inside in raw_nodes
    )
    steps = (step for node in nodes for step in (node.attribution, node.flow) if step)
    noisy = tuple(step for step in steps if not all(isinstance(event, Need) for event in step))
    return FileTrace(declared, _events(parsing, cut), _events(entering, cut), nodes, Uses(*uses), noisy)


def _events(raw: Sequence[Any], cut: Cut) -> tuple[Event, ...]:
    return tuple([_event(fields, cut) for fields in raw]) if raw else ()


def _event(fields: Sequence[Any], cut: Cut) -> Event:
    match fields:
        case (0, text, category, diagnostic):
            return Printed(cut(text), category, read_diagnostic(diagnostic, cut))
        case (1, category, file):
            return Mention(category, file and cut(file))
    return Need(fields[1])
