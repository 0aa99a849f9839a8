"""Tells when an edit to declarations leaves javac's order of work as it was.

javac queues a source's class when it first needs its declarations, so the order follows from which classes each
source's imports, heads and members name, and when. It looks at a class's members after it has queued the class and
what its file imports by name. So a member that names none but those, and classes that are earlier in the queue, can
come and go freely. So can an import of what is in no source.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from jkiln.compile.incremental.sources import Source
from jkiln.jvm.trace import Trace


def keeps_order(trace: Trace, old: Mapping[str, Source], edited: Iterable[Source]) -> bool:
    """`trace` is that of the `old` sources, and has their order."""
    places = {name: place for place, name in enumerate(trace.order.queue)}
    last: dict[str, int] = {}  # for each simple name, where the last class that has it is queued
    for source_name, file in trace.files.items():
        place = max([places.get(node.id, 0) for node in file.nodes], default=0)
        for node in (node for node in file.nodes if node.id != source_name):
            name = node.id[len(node.owner) + 1 :] if node.owner else node.id.rpartition(".")[2]
            last[name] = max(place, last.get(name, 0))
    for source in edited:
        before = old[source.name]
        if before is not source and before.outline != source.outline:
            tops = [places[node.id] for node in trace.files[source.name].nodes if node.id in places]
            later = {name for name, place in last.items() if place > min(tops, default=-1)}
            was = _what_sets_order(before, last, later)
            if was is None or was != _what_sets_order(source, last, later):
                return False
    return True


def _what_sets_order(source: Source, class_names: Collection[str], later: set[str]) -> object:
    outline = source.outline
    if outline is None:
        return None
    imports = [
        each
        for each in outline.imports
        if each.on_demand or each.module or any(part in class_names for part in each.name.split("."))
    ]
    unqueued = later - {
        each.name.rpartition(".")[2] for each in imports if not (each.static or each.on_demand)
    }
    types = [
        (
            declared.binary_name,
            declared.head,
            [m.tokens for m in declared.members if not unqueued.isdisjoint(m.tokens) or _evaluates(m.tokens)],
        )
        for declared in outline.types
    ]
    return outline.package_tokens, imports, types


def _evaluates(tokens: Sequence[str]) -> bool:
    """Whether an annotation may need a constant, whose initializer can name any class."""
    if "@" not in tokens and "default" not in tokens:
        return False
    depth, in_name = 0, False
    for at, token in enumerate(tokens):
        if depth:
            depth += (token == "(") - (token == ")")
            if token.isidentifier() and "=" not in tokens[at + 1 : at + 2]:
                return True
        elif token == "(" and in_name:
            depth, in_name = 1, False
        elif token == "default" and at and tokens[at - 1] in ")]":
            return True
        else:
            in_name = token == "@" or (in_name and (token == "." or tokens[at - 1] in "@."))
    return False
