"""The parts of a header-only compile that need javac: annotation processing, and the slow route."""

from __future__ import annotations

import dataclasses
import os
import tempfile

from jkiln.caller import Caller
from jkiln.classfile.containers import Folder
from jkiln.classfile.paths import Opener
from jkiln.compile import bpf
from jkiln.compile.options import OUTPUT_OPTIONS, SOURCE, CommandLine, option
from jkiln.compile.runner import run_javac
from jkiln.diagnostics import Diagnostic
from jkiln.header.request import HeaderRequest, SourceInput
from jkiln.header.reuse import read_source
from jkiln.header.syntax.parser import without_bodies
from jkiln.jvm.job import Extension, Location, MemorySource, Run
from jkiln.jvm.rewrites import RewriteWatcher

_SERVICE = "META-INF/services/javax.annotation.processing.Processor"


def compile_fully(line: CommandLine, memory: tuple[MemorySource, ...], caller: Caller) -> Run:
    return _run(_with_policy(line, "-proc:full") if line.has("-proc:only") else line, memory, caller)


def process(wanted: HeaderRequest, line: CommandLine, caller: Caller) -> tuple[Run, HeaderRequest | None]:
    """Runs the processors' rounds, and adds what they generate to the request.

    There is no request if they did what sources cannot show: rewrote trees, or wrote class files.
    """
    if not _has_processors(wanted, line, caller):
        return Run(0), wanted
    stubs = []
    for source in wanted.sources:
        unit = read_source(source, wanted.options.encoding, caller.resident)
        if isinstance(unit, Diagnostic):
            return Run(0), wanted  # the header compiler reports it
        stubs.append(MemorySource(source.name, without_bodies(unit.source)))
    rounds = _with_policy(line, "-proc:only")
    if line.has("--module-source-path", "--patch-module") or any(
        s.name.endswith("module-info.java") for s in stubs
    ):
        # javac tells a file's module by where it lies, so these it must read itself.
        stubs = [stub for stub, source in zip(stubs, wanted.sources, strict=True) if source.text is not None]
    else:
        rounds = rounds.without(lambda given: given.name == SOURCE)
    run = _run(rounds, tuple(stubs), caller, RewriteWatcher())
    if run.extension_result is not False or any(output.name.endswith(".class") for output in run.outputs):
        return run if run.extension_result is None else Run(0), None
    generated = [
        SourceInput(
            output.name,
            os.path.join(os.sep, output.location.value, output.module or "", output.name),
            output.content.decode(wanted.options.encoding, "replace"),
            output.module,
        )
        for output in run.outputs
        if output.location is Location.SOURCES and output.name.endswith(".java")
    ]
    return run, dataclasses.replace(wanted, sources=(*wanted.sources, *generated))


def _has_processors(wanted: HeaderRequest, line: CommandLine, caller: Caller) -> bool:
    if line.has("-processor", "--processor-module-path"):
        return True
    given = line.value("--processor-path")
    paths = (
        wanted.options.class_path
        if given is None
        else [str(caller.directory / p) for p in given.split(os.pathsep)]
    )
    return any(
        os.path.isfile(place.describe(_SERVICE)) if isinstance(place, Folder) else place.has(_SERVICE)
        for place in Opener(wanted.options.target).search_path(paths)
    )


def _with_policy(line: CommandLine, policy: str) -> CommandLine:
    return line.without(lambda given: given.name.startswith("-proc:")).adding(option(policy))


def _run(
    line: CommandLine, memory: tuple[MemorySource, ...], caller: Caller, extension: Extension | None = None
) -> Run:
    """Keeps javac, and processors that bypass the Filer, away from the user's output folders."""
    line = line.without(lambda given: given.name in OUTPUT_OPTIONS and given.value is not None)
    with tempfile.TemporaryDirectory(prefix="jkiln-") as scratch:
        if line.class_path is None:  # headers never depend on the current directory unasked
            line = line.setting("--class-path", scratch)
        line = line.setting("-d", os.path.realpath(scratch))
        if bpf.is_requested(line):
            return bpf.run_with_plugin(line, caller, memory, None)
        return run_javac(line, caller, memory, extension)
