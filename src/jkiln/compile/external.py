"""Runs a javac program as a child process."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from jkiln.caller import Caller
from jkiln.compile import argfiles
from jkiln.compile.options import SOURCE, CommandLine, option
from jkiln.compile.searchpaths import elements
from jkiln.jvm.job import Chunk, Earlier, Location, MemorySource, Output, Run
from jkiln.jvm.process import run_verbatim

LOCATIONS = {"-d": Location.CLASSES, "-s": Location.SOURCES, "-h": Location.NATIVE_HEADERS}
# The first is among the arguments already, and the second is for `java`, which runs javac in legacy mode.
_EXPANDED = ("JDK_JAVAC_OPTIONS", "JDK_JAVA_OPTIONS")


def run_external(
    program: Sequence[str],
    line: CommandLine,
    memory_sources: Sequence[MemorySource],
    caller: Caller,
    earlier: Earlier | None = None,
) -> Run:
    """Points javac's output folders at scratch ones, so that a failure changes nothing.

    Without -d only javac knows where each class belongs, so it writes them itself once a trial has succeeded.
    """
    if not line.has("-d") and line.sources:
        trial = _run(program, line.setting("-d", os.curdir), memory_sources, caller)
        if trial.exit_code:
            return trial
    if line.value("-d") is None:
        return _run(program, line, memory_sources, caller)
    root = (caller.directory / (line.value("-d") or "")).resolve()
    # The copy stands in for -d on the class path too, where stale classes must be out of sight.
    path = (line.class_path or "").split(os.pathsep) if earlier else []
    aliases = {element for element in path if element and (caller.directory / element).resolve() == root}
    if aliases:
        shown = list(_files(root, earlier))
    elif _is_modular(line, memory_sources, root, caller):
        shown = [file for file in _files(root, earlier) if file.suffix == ".class"]
    else:
        shown = []
    return _run(program, line, memory_sources, caller, shown, aliases)


def _is_modular(
    line: CommandLine, memory_sources: Sequence[MemorySource], root: Path, caller: Caller
) -> bool:
    """For a module, javac reads the output folder too."""
    names = (*line.sources, *(source.name for source in memory_sources))
    folders = (caller.directory / folder for folder in elements(line, "--source-path"))
    return not line.has("-XDnomodules") and (
        line.has("--module-source-path", "--patch-module")
        or any(os.path.basename(name) == "module-info.java" for name in names)
        or any((folder / "module-info.java").exists() for folder in folders)
        or (root / "module-info.class").exists()
    )


def _files(root: Path, earlier: Earlier | None) -> Iterator[Path]:
    """Relative to the output folder, and without what `earlier` hides."""
    for folder, _, names in os.walk(root):
        hidden = set(earlier.outputsIn(folder).split("/") if earlier else ())
        paths = (Path(folder, name) for name in names if name not in hidden)
        yield from (path.relative_to(root) for path in paths if path.is_file())


def _run(
    program: Sequence[str],
    line: CommandLine,
    memory_sources: Sequence[MemorySource],
    caller: Caller,
    shown: Sequence[Path] = (),
    aliases: Collection[str] = (),
) -> Run:
    """`shown` are copied from -d to its scratch folder, which replaces `aliases` on the class path."""
    with tempfile.TemporaryDirectory(prefix="jkiln-") as folder:
        scratch = {
            name: Path(folder, name[1:]).resolve() for name in LOCATIONS if line.value(name) is not None
        }
        given = {name: line.value(name) or "" for name in scratch}
        for name, path in scratch.items():
            if not os.path.isfile(caller.directory / given[name]):  # else javac refuses it by name
                line = line.setting(name, str(path))
        if aliases:
            parts = (line.class_path or "").split(os.pathsep)
            moved = (str(scratch["-d"]) if part in aliases else part for part in parts)
            line = line.setting("--class-path", os.pathsep.join(moved))
        generated = Path(folder, "generated").resolve()
        written = {_within(generated, source.name): source.text for source in memory_sources}
        for path, text in written.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        line = replace(line, options=(*line.options, *(option(SOURCE, str(path)) for path in written)))
        if memory_sources and line.has("--source-path"):  # a module's sources must all be on it
            line = line.setting("--source-path", f"{line.value('--source-path')}{os.pathsep}{generated}")
        for path in scratch.values():
            path.mkdir()  # old versions of javac do not
        copies = {}
        for relative in shown:
            (copy := scratch["-d"] / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(caller.directory / given["-d"] / relative, copy)
            copies[copy] = copy.stat().st_mtime_ns
        arguments = Path(folder, "arguments")
        arguments.write_bytes(os.fsencode(argfiles.render(line.words)))
        environ = {name: value for name, value in caller.environ.items() if name not in _EXPANDED}
        quiet = Caller(caller.directory, environ, cancellation=caller.cancellation)
        run = run_verbatim([*program, *([f"@{arguments}"] if line.options else [])], quiet)
        for copy, modified in copies.items():
            if copy.exists() and copy.stat().st_mtime_ns == modified:
                copy.unlink()  # javac did not write it
        outputs = tuple(
            output
            for name, path in scratch.items()
            for output in collect(path, os.path.realpath(caller.directory / given[name]), LOCATIONS[name])
        )
    if line.has("--module-source-path"):
        outputs = tuple(map(_in_its_module, outputs))
    transcript = run.transcript
    for name, path in scratch.items():
        typed = os.fsencode(Path(given[name]))
        transcript = tuple(Chunk(c.stream, c.data.replace(os.fsencode(path), typed)) for c in transcript)
    return Run(run.exit_code, transcript, (), outputs)


def _within(folder: Path, name: str) -> Path:
    """A source in a jar is named by the jar's path, which may be absolute or lead upwards."""
    path = Path(name)
    return folder.joinpath(*("__" if part in (path.anchor, os.pardir) else part for part in path.parts))


def _in_its_module(output: Output) -> Output:
    module, _, name = output.name.partition("/")
    return output._replace(module=module, name=name) if name else output


def collect(folder: Path, destination: str, location: Location) -> list[Output]:
    """The files under `folder`, as outputs bound for `destination`."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [
        Output(os.path.join(destination, name), location, name.as_posix(), None, (folder / name).read_bytes())
        for name in names
    ]
