"""Header outputs of a compile: `--abi-only`, and `--emit-abi` beside a full compile.

Headers come by one of two routes, which give the same classes. The header compiler makes them from source.
Where it cannot know what javac would do (an option that it does not understand, a plugin, a processor that
rewrites trees), they are cut from javac's classes.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from jkiln.caller import Caller, Cancelled
from jkiln.compile import bpf
from jkiln.compile.abi_options import header_request
from jkiln.compile.errors import rendered_errors
from jkiln.compile.options import CommandLine
from jkiln.compile.request import CompileRequest, CompileResult
from jkiln.compile.shards import javac_name
from jkiln.diagnostics import ExitCode, JkilnError, UsageError
from jkiln.files.publish import File, behind_links, publish, single
from jkiln.header.compiler import compile_headers
from jkiln.header.prune import strip_classes
from jkiln.header.request import HeaderRequest, HeaderResult
from jkiln.jvm.host import usable_cores
from jkiln.jvm.job import Location, Output, Run

CORES_FOR_BOTH = 4


class HeadersBeside:
    """The headers of a full compile. They are made on another thread from the moment this is created.

    That thread takes three times the work of cutting them from javac's classes afterwards. So it runs only where
    the shards can spare it the time, or where most headers are left from the compile before.
    """

    def __init__(self, request: CompileRequest, line: CommandLine, caller: Caller) -> None:
        assert request.emit_abi is not None
        self._place = _HeaderPlace(request.emit_abi, caller)
        self._place.refuse_overlap(request, line, caller)
        line, memory = bpf.for_headers(line, request.memory_sources, caller)
        self._named = {*map(javac_name, line.sources), *(source.name for source in memory)}
        self._files: list[File] | None = None
        self._thread: threading.Thread | None = None
        if line.class_path is None:  # javac's default, so that the two cannot disagree
            line = line.setting("--class-path", os.curdir)
        # Processors have run by the time javac is done, and should not run twice.
        # With previews the two routes differ: javac marks a class for those in its bodies too.
        beside = request.incremental or usable_cores() >= CORES_FOR_BOTH or line.has("--enable-preview")
        wanted = header_request(line, memory, caller) if beside and not line.runs_processors else None
        if wanted is not None:
            self._thread = threading.Thread(target=self._compile, args=(wanted, caller), daemon=True)
            self._thread.start()

    def _compile(self, wanted: HeaderRequest, caller: Caller) -> None:
        try:
            result = compile_headers(wanted, caller)
            if not result.diagnostics:
                self._files = self._place.files(result.classes)
        except (JkilnError, OSError, Cancelled):
            pass  # javac meets the same fault and words it; if it does not, its classes will do

    def files(self, outputs: Sequence[Output]) -> list[File]:
        """Call it once javac has succeeded, with all that it wrote."""
        if self._thread is not None:
            self._thread.join()
        # Which sources javac finds by itself depends on method bodies.
        if self._files is None or any(output.source not in self._named for output in outputs):
            return self._place.files(_stripped(outputs))
        return self._files


def compile_abi_only(request: CompileRequest, line: CommandLine, caller: Caller) -> CompileResult:
    places = [_HeaderPlace(name, caller) for name in [request.emit_abi] if name is not None]
    if request.jar is not None:
        places.append(_HeaderPlace(request.jar, caller, archive=True, manifest=request.manifest))
    elif request.manifest is not None:
        raise UsageError("--manifest needs --jar")
    if not places:
        raise UsageError("--abi-only needs somewhere to write", "add --emit-abi OUT or --jar FILE")
    run, result = _headers(request, line, caller)
    count = len(line.sources)
    if result is None:
        return CompileResult(run.exit_code, run.transcript, run.diagnostics, sources=count)
    if result.diagnostics:
        transcript = (*run.transcript, rendered_errors(result.diagnostics, line, caller))
        return CompileResult(ExitCode.ERROR, transcript, run.diagnostics + result.diagnostics, sources=count)
    files = list({file.path: file for place in places for file in place.files(result.classes)}.values())
    caller.cancellation.check()
    publish(files, touch=True)
    paths, names = tuple(file.path for file in files), tuple(place.name for place in places)
    return CompileResult(0, run.transcript, run.diagnostics, paths, count, min(result.compiled, count), names)


def _headers(request: CompileRequest, line: CommandLine, caller: Caller) -> tuple[Run, HeaderResult | None]:
    """What javac said, if it ran at all, and the headers unless it failed."""
    declaring, memory = bpf.for_headers(line, request.memory_sources, caller)
    wanted = header_request(declaring, memory, caller)
    run = Run(0)
    try:
        if wanted is not None and line.runs_processors:
            from jkiln.compile.abi_javac import process

            run, wanted = process(wanted, declaring, caller)
            if run.exit_code:
                return run, None
        if wanted is not None:
            return run, compile_headers(wanted, caller)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        pass  # javac has its own words for a source that is not there
    from jkiln.compile.abi_javac import compile_fully

    run = compile_fully(line, request.memory_sources, caller)
    if run.exit_code or not (line.sources or run.outputs):
        return run, None
    return run, HeaderResult(_stripped(run.outputs), (), len(line.sources))


def _stripped(outputs: Sequence[Output]) -> dict[str, bytes]:
    by_module: dict[str, dict[str, bytes]] = {}
    for output in outputs:
        if output.location is Location.CLASSES and output.name.endswith(".class"):
            module = f"{output.module}/" if output.module else ""
            by_module.setdefault(module, {})[output.name] = output.content
    return {
        module + path: content
        for module, classes in by_module.items()
        for path, content in strip_classes(classes).items()
    }


class _HeaderPlace:
    """A jar or a folder that headers go to."""

    def __init__(self, name: str, caller: Caller, archive: bool = False, manifest: str | None = None) -> None:
        if not name:
            raise UsageError("the header output has an empty name")
        self.name = name
        self._path = behind_links(caller.directory / name)
        self._archive = archive or name.endswith(".jar")
        self._manifest = None
        if os.path.exists(self._path) and os.path.isdir(self._path) == self._archive:
            raise UsageError(f"the header output {name} is {'a folder' if self._archive else 'not a folder'}")
        if manifest is not None:
            from jkiln.compile.destinations import read_manifest

            self._manifest = read_manifest(manifest, caller)

    def refuse_overlap(self, request: CompileRequest, line: CommandLine, caller: Caller) -> None:
        others = [name for name in (line.value("-d"), request.jar) if name is not None]
        for other in others:
            theirs = os.path.realpath(caller.directory / other)
            if _contains(self._path, theirs) or _contains(theirs, self._path):
                raise self._overlap(other)
        # With neither -d nor --jar, each class lands beside its source.
        for source in () if others or self._archive else line.sources:
            if _contains(self._path, os.path.realpath(caller.directory / source)):
                raise self._overlap(f"beside {source}")

    def _overlap(self, other: str) -> UsageError:
        message = f"the header output {self.name} overlaps the implementation output {other}"
        return UsageError(message, "give each a path of its own")

    def files(self, classes: Mapping[str, bytes]) -> list[File]:
        if not self._archive:
            return [
                File(os.path.join(self._path, *name.split("/")), classes[name], self._path)
                for name in classes
            ]
        from jkiln.classfile.jarwriter import write_jar

        modules = [
            name.removesuffix("module-info.class") for name in classes if name.endswith("/module-info.class")
        ]
        if len(modules) > 1:
            raise UsageError(
                f"a jar holds one module, and this compile has {len(modules)}", "name a folder instead"
            )
        entries = {name.removeprefix(modules[0]): classes[name] for name in classes} if modules else classes
        # Headers are small and read often, so they are stored as they are.
        return [single(self._path, write_jar(entries, self._manifest, compress=False))]


def _contains(folder: str, path: str) -> bool:
    return PurePath(path).is_relative_to(folder)
