"""Rebuilds what a clean compile prints from the traces of its sources.

It walks the traces in the order of javac's own pipeline (`JavaCompiler.compile`, policy "by todo") and then
applies what javac's log applies: the limit on warnings, the closing notes and the count.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from jkiln.diagnostics import Diagnostic, Severity
from jkiln.jvm.job import Chunk, Stream
from jkiln.jvm.trace import Event, Mention, Need, Node, Printed, Summary, Trace, Wording


def order_matters(trace: Trace) -> bool:
    """Whether `trace.order` can show in the output. Mentions alone give the same notes in any order."""
    printing = 0
    for file in trace.files.values():
        if file.entering or file.noisy_steps:
            printing += sum(
                any(isinstance(e, Printed) for e in step) for step in (file.entering, *file.noisy_steps)
            )
    return printing > 1


def replay(
    trace: Trace, sources: Iterable[str], charset: str
) -> tuple[tuple[Chunk, ...], tuple[Diagnostic, ...]]:
    files = [trace.files[name] for name in sources if name in trace.files]
    events = [*trace.opening, *(event for file in files for event in file.parsing)]
    if order_matters(trace):
        events += entering_order(trace)
        events += Pipeline(trace).run()
    else:
        events += trace.entering
        events += (event for file in files for step in (file.entering, *file.noisy_steps) for event in step)
    lines, diagnostics = _log(events, trace.wording)
    text = "".join(line if line.endswith("\n") else line + "\n" for line in lines).replace("\n", os.linesep)
    return (Chunk(Stream.ERR, text.encode(charset, "replace")),) if text else (), tuple(diagnostics)


def entering_order(trace: Trace) -> Iterator[Event]:
    pending: dict[str | None, Iterator[Event]] = {None: iter(trace.entering)}
    pending.update((name, iter(file.entering)) for name, file in trace.files.items())
    for name in trace.order.entering:
        if (event := next(pending[name], None)) is not None:
            yield event
    for rest in pending.values():
        yield from rest


class Pipeline:
    def __init__(self, trace: Trace) -> None:
        self._queue = trace.order.queue
        self._nodes = {node.id: node for file in trace.files.values() for node in file.nodes}
        self._events: list[Event] = []
        self._prepared: set[str] = set()
        self._attributed: set[str] = set()
        self._analysed: set[str] = set()

    def run(self) -> list[Event]:
        for name in self._queue:
            self._analyse(self._nodes[name])
        return self._events

    def _analyse(self, node: Node) -> None:
        """Attribution and flow, then the same for what must be lowered before it."""
        if node.id not in self._analysed:
            self._attribute(node)
            self._events += node.flow
            self._analysed.add(node.id)
            needed: dict[str, Node] = {}
            self._find_dependencies(node, node, needed)
            for dependency in needed.values():
                self._analyse(dependency)

    def _attribute(self, node: Node) -> None:
        if node.id not in self._prepared:
            self._attribute_first(node.superclasses)
            self._attribute_first([node.owner] if node.owner else [])
            self._prepared.add(node.id)
        if node.id not in self._attributed:
            self._attributed.add(node.id)
            for event in node.attribution:
                if isinstance(event, Need):
                    self._attribute_first(event.classes)
                else:
                    self._events.append(event)

    def _attribute_first(self, names: Sequence[str]) -> None:
        for name in names:
            if name in self._nodes:
                return self._attribute(self._nodes[name])

    def _find_dependencies(self, start: Node, node: Node, needed: dict[str, Node]) -> None:
        for superclasses in node.superclasses_inside:
            tops = (self._top(self._nodes[name]) for name in superclasses if name in self._nodes)
            top = next((top for top in tops if top is not start), None)
            if top is not None and top.id not in needed:
                needed[top.id] = top
                self._find_dependencies(start, top, needed)

    def _top(self, node: Node) -> Node:
        return node if node.owner is None else self._top(self._nodes[node.owner])


class _Tally:
    """What one category's closing note will say."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self.shown_in: set[str | None] = set()
        self.unshown_in: dict[str | None, None] = {}

    def notes(self) -> list[tuple[str, str]]:
        """Each with the end of its key."""
        summary, files = self.summary, list(self.unshown_in)
        if not files:
            return []
        if len(files) > 1:
            note = (
                (".plural.additional", summary.more_in_files)
                if summary.verbose
                else (".plural", summary.in_files)
            )
        elif files[0] in self.shown_in:
            note = (".filename.additional", summary.more_in_file.replace("\0", str(files[0])))
        else:
            note = (".filename", summary.in_file.replace("\0", str(files[0])))
        return [note] if summary.verbose else [note, (".recompile", summary.recompile)]


def _log(events: Iterable[Event], wording: Wording) -> tuple[list[str], list[Diagnostic]]:
    tallies = {summary.category: _Tally(summary) for summary in wording.summaries}
    lines, diagnostics = [], []
    shown = hidden = 0
    for event in events:
        room = shown < wording.most_warnings
        if isinstance(event, Mention):
            tally = tallies[event.category]
            if tally.summary.verbose and room:
                tally.shown_in.add(event.file)
            else:
                tally.unshown_in[event.file] = None
        elif isinstance(event, Printed):
            is_warning = event.diagnostic.severity is Severity.WARNING
            if room or not is_warning:
                lines.append(event.text)
                diagnostics.append(event.diagnostic)
                shown += is_warning
            elif event.category not in tallies:
                hidden += 1
    for tally in tallies.values():
        for suffix, text in tally.notes():
            lines.append(text)
            code = f"compiler.note.{tally.summary.key}{suffix}"
            diagnostics.append(Diagnostic(Severity.NOTE, text.partition(": ")[2], code=code))
    if shown:
        lines.append((wording.one_warning if shown == 1 else wording.many_warnings).replace("\0", str(shown)))
    if hidden:
        lines.append(wording.some_hidden.replace("\0", str(shown)).replace("\1", str(shown + hidden)))
    return lines, diagnostics
