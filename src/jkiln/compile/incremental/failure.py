"""What a clean compile prints when some of its sources have errors, put together from traces.

After an error in parsing javac parses the rest and stops. After any other it still attributes every class, and
analyses the flow of no more. So the untouched sources contribute what they did before, less their later flow.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from jkiln.compile.replay import Pipeline, entering_order, replay
from jkiln.diagnostics import Diagnostic, ExitCode, Severity
from jkiln.jvm.job import Chunk, Run, Stream
from jkiln.jvm.trace import Event, FileTrace, Need, Order, Printed, Trace

# Errors whose words are the same whether the classes that they mention come from sources or from class files.
_PLAIN = re.compile(
    r"compiler\.err\.(cant\.resolve.*|doesnt\.exist|prob\.found\.req|cant\.apply\.symbol|cant\.deref"
    r"|operator\.cant\.be\.applied.*|incomparable\.types|non-static\.cant\.be\.ref|report\.access|already\.defined"
    r"|missing\.ret\.stmt|unreachable\.stmt|var\.might\..*|var\.not\.initialized\..*|unreported\.exception\..*"
    r"|except\.never\.thrown\.in\.try|cant\.assign\.val\.to\.var|cant\.ref\.non\.effectively\.final\.var"
    r"|abstract\.cant\.be\.instantiated|method\.does\.not\.override\.superclass|not\.exhaustive.*"
    r"|missing\.meth\.body\.or\.decl\.abstract|array\.req\.but\.found|foreach\.not\.applicable\.to\.type)"
)


class Unsure(Exception):
    """The traces do not tell what a clean compile prints. The reason is the argument."""


def errors_in(events: Iterable[Event]) -> list[Diagnostic]:
    return [
        e.diagnostic for e in events if isinstance(e, Printed) and e.diagnostic.severity is Severity.ERROR
    ]


def errors_of(file: FileTrace) -> list[Diagnostic]:
    return [each for each in file.diagnostics() if each.severity is Severity.ERROR]


def _is_plain(error: Diagnostic) -> bool:
    """A wildcard knows the bound of its parameter better in a source."""
    return _PLAIN.fullmatch(error.code or "") is not None and not re.search(r"\?|CAP#", error.message)


def is_worded_alike(file: FileTrace) -> bool:
    """Whether its diagnostics would be these if the classes that stood in had been sources."""
    return all(map(_is_plain, errors_of(file))) and not words_annotations(file)


def words_annotations(file: FileTrace) -> bool:
    return any("@" in each.message for each in file.diagnostics())


def check_independent(errors: Iterable[Diagnostic], hollow_packages: Collection[str]) -> None:
    """Refuses errors that depend on what javac had loaded for other sources.

    A package that holds no class "does not exist" until a class below it is loaded. A method that clashes
    counts as overriding a bridge, once javac has made the bridge.
    """
    for error in errors:
        if error.code == "compiler.err.cant.access":
            raise Unsure("a class cannot be loaded")
        if (error.code or "").startswith("compiler.err.name.clash"):
            raise Unsure("two methods clash")
        if (error.code or "").startswith(("compiler.err.cant.resolve", "compiler.err.doesnt.exist")):
            for word in re.findall(r"[\w$.]+", error.message):
                if word in hollow_packages:
                    raise Unsure(f"an error is about the package {word}, which holds no class")


def needs_order(trace: Trace) -> bool:
    """Whether javac's order of work can show: it cannot where one top-level class says all."""
    entering = [file for file in trace.files.values() if _prints(file.entering)]
    loud = [
        file
        for file in trace.files.values()
        if file.noisy_steps and any(_prints(node.attribution) or node.flow for node in file.nodes)
    ]
    several = any(sum(node.owner is None for node in file.nodes) > 1 for file in loud)
    return several or len(loud) > 1 or len(entering) + _prints(trace.entering) > 1


def _prints(events: Iterable[Event]) -> bool:
    return any(isinstance(event, Printed) for event in events)


def in_any_order(trace: Trace) -> Trace:
    tops = (node.id for file in trace.files.values() for node in file.nodes if node.owner is None)
    return dataclasses.replace(trace, order=Order((), tuple(tops)))


def failed_run(
    trace: Trace, sources: Sequence[str], unfinished: Collection[str], banner: tuple[Chunk, ...], charset: str
) -> Run:
    """The `unfinished` nodes were not generated, so nothing is known of them past their first error."""
    events = [*trace.opening, *(event for name in sources for event in trace.files[name].parsing)]
    if not errors_in(events):
        events += entering_order(trace)
        events += _analysis(trace, unfinished, bool(errors_in(events)))
    count, wording = len(errors_in(events)), trace.wording
    if not 0 < count <= wording.most_errors:
        raise Unsure("there are more errors than javac shows")
    # The notes that end the warnings come first, and the count of warnings last.
    flat = Trace(tuple(events), (), Order((), ()), {}, wording)
    ending = [event.text.rstrip("\n") for event in trace.closing]
    ending.append((wording.one_error if count == 1 else wording.many_errors).replace("\0", str(count)))
    text = "\n".join(ending) + "\n"
    counted = wording._replace(
        one_warning=text + wording.one_warning, many_warnings=text + wording.many_warnings
    )
    transcript, diagnostics = replay(dataclasses.replace(flat, wording=counted), (), charset)
    if not any(diagnostic.severity is Severity.WARNING for diagnostic in diagnostics):
        transcript = (Chunk(Stream.ERR, transcript[0].data + _encoded(text, flat, charset)),)
    diagnostics += tuple(event.diagnostic for event in trace.closing)
    return Run(ExitCode.ERROR, (*banner, *transcript), diagnostics)


def _encoded(text: str, like: Trace, charset: str) -> bytes:
    note = Printed(text, None, Diagnostic(Severity.NOTE, text))
    return replay(dataclasses.replace(like, opening=(note,)), (), charset)[0][0].data


def _analysis(trace: Trace, unfinished: Collection[str], failed: bool) -> Iterator[Event]:
    """Leaving a class's flow out does not change the order in which classes are attributed."""
    flows = {
        node.id: node.flow
        for file in trace.files.values()
        for node in file.nodes
        if node.flow or node.id in unfinished
    }
    marked = {
        name: file._replace(
            nodes=tuple(n._replace(flow=(Need((n.id,)),)) if n.id in flows else n for n in file.nodes)
        )
        if any(node.id in flows for node in file.nodes)
        else file
        for name, file in trace.files.items()
    }
    for event in Pipeline(dataclasses.replace(trace, files=marked)).run():
        if not isinstance(event, Need):
            failed = failed or bool(errors_in([event]))
            yield event
        elif not failed:
            (name,) = event.classes
            failed = bool(errors_in(flows[name]))
            if name in unfinished and not failed:
                raise Unsure(f"an error elsewhere kept javac from finishing {name}")
            yield from flows[name]
