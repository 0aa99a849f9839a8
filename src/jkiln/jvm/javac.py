"""Runs one job on the javac in this process's JVM."""

from __future__ import annotations

import contextlib
import dataclasses
import pickle
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from jkiln.caller import Cancellation, Cancelled
from jkiln.jvm import host, optimiser
from jkiln.jvm.anchor import Anchor
from jkiln.jvm.job import Chunk, Cut, Job, Lookups, Run, Split, read_diagnostic, read_output, read_transcript

# As in Compilation.java.
_CANCELLED = -1
_NEEDS_ISOLATION = -2
LONG_RUN_SECONDS = 0.15  # one that has left enough garbage to be worth a collection


class NeedsIsolation(Exception):
    """The class path offers a plugin, and users' code may not run in a JVM that others share."""


class _Report(NamedTuple):
    """What `Compilation.report` pickles."""

    frames: bytes
    diagnostics: Sequence[Any]
    outputs: Sequence[Any]
    trace: Any = None
    lookups: Any = None


class History:
    """What this JVM's javac has done, which tells how warm it is and what to warm it with."""

    seconds = 0.0
    longest: tuple[float, Job, Anchor] | None = None


def run_job(job: Job, anchor: Anchor | None, cancellation: Cancellation) -> Run:
    """With an anchor, the job's sources and output folders must be attached to it already.

    Without one, the process must be in the caller's directory and serve nobody else.
    """
    started = time.monotonic()
    run = _run_shards(job, anchor, cancellation)
    _account(job, anchor, time.monotonic() - started)  # now that nothing holds on to javac's trees
    return run


def _run_shards(job: Job, anchor: Anchor | None, cancellation: Cancellation) -> Run:
    share = None if job.split is None else _share(job, job.split, anchor)
    shards = [_compilation(job, anchor, share) for _ in range(job.split.shards if job.split else 1)]
    # javac would read an argument that starts with @ as a file's name.
    words = ["@" + word if word.startswith("@") and word != "@" else word for word in job.arguments]
    with contextlib.ExitStack() as stack:
        for shard in shards:
            stack.enter_context(cancellation.on_cancel(shard.cancel))
        codes = _run_all(shards, "\0".join(["", *words]).encode(errors="surrogateescape"))
    if _CANCELLED in codes:
        raise Cancelled
    if _NEEDS_ISOLATION in codes:
        if share is None:
            raise NeedsIsolation
        return Run(1, obstacle="the class path offers a compiler plugin", ordinary=False)
    reports = [_Report(*pickle.loads(memoryview(shard.report()))) for shard in shards]
    run = _read(max(codes), reports, job, anchor)
    return run if share is None else _with_trace(run, reports, share, anchor.cut if anchor else str)


def _share(job: Job, split: Split, anchor: Anchor | None) -> Any:
    share = host.java_class("jkiln.host.Share")(split.whole, split.records_uses)
    in_memory = {source.name for source in job.memory_sources}
    names = (anchor.attach(name) if anchor and name not in in_memory else name for name in split.withheld)
    share.withhold("\0".join(names))
    return share


def _compilation(job: Job, anchor: Anchor | None, share: Any) -> Any:
    compilation = host.java_class("jkiln.host.Compilation")()
    compilation.anchor = anchor.path if anchor else None
    compilation.classPath = job.class_path
    compilation.charset = job.locale.charset
    compilation.language = job.locale.language if anchor else None
    compilation.share = share
    for source in job.memory_sources:
        compilation.addSource(source.name, source.text)
    if job.extension is not None:
        compilation.extension = job.extension.attach
    if job.earlier is not None:
        compilation.earlier = host.proxy("jkiln.host.Earlier", job.earlier)
    return compilation


def _run_all(shards: Sequence[Any], words: bytes) -> list[int]:
    if len(shards) == 1:
        return [int(shards[0].run(words))]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(len(shards) - 1, initializer=host.adopt_thread) as threads:
        others = [threads.submit(shard.run, words) for shard in shards[1:]]
        return [int(shards[0].run(words)), *(int(other.result()) for other in others)]


def _account(job: Job, anchor: Anchor | None, seconds: float) -> None:
    History.seconds += seconds
    if seconds < LONG_RUN_SECONDS:
        return
    optimiser.release()
    host.tidy()
    repeatable = job.extension is None and (job.split is None or len(job.arguments) > 20)
    if anchor and repeatable and (History.longest is None or seconds > History.longest[0]):
        split = job.split and Split(1)
        History.longest = (seconds, dataclasses.replace(job, split=split, earlier=None), anchor)


def _read(exit_code: int, reports: Sequence[_Report], job: Job, anchor: Anchor | None) -> Run:
    transcript = read_transcript(reports[0].frames)
    cut = anchor.cut if anchor else str
    diagnostics = tuple(read_diagnostic(fields, cut) for fields in reports[0].diagnostics)
    if anchor:
        transcript = tuple(Chunk(c.stream, anchor.cut_bytes(c.data, job.locale.charset)) for c in transcript)
    outputs = tuple(read_output(fields, cut) for report in reports for fields in report.outputs)
    extension_result = None if job.extension is None else job.extension.result()
    return Run(exit_code, transcript, diagnostics, outputs, extension_result)


def _with_trace(run: Run, reports: Sequence[_Report], share: Any, cut: Cut) -> Run:
    from jkiln.jvm.trace import read_trace

    run = dataclasses.replace(run, ordinary=bool(share.ordinary))
    if (obstacle := share.obstacle()) is not None:
        return dataclasses.replace(run, obstacle=cut(str(obstacle)))
    lookups = Lookups({}, {})
    for listed, read in (report.lookups for report in reports if report.lookups):
        for location, package, names in listed:
            lookups.listed[location, package] = frozenset(names.split("/") if names else ())
        lookups.read.update(((location, name), content) for location, name, content in read)
    return dataclasses.replace(
        run, trace=read_trace([report.trace for report in reports], cut), lookups=lookups
    )
