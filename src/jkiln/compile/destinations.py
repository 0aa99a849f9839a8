"""Where a compile's outputs go: the files that javac would write, and the jar made of them."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jkiln.caller import Caller
from jkiln.classfile import manifest as manifests
from jkiln.compile.options import CommandLine
from jkiln.compile.request import CompileRequest
from jkiln.diagnostics import JkilnError, UsageError
from jkiln.files.bounded import read_bounded
from jkiln.files.publish import File, behind_links, single
from jkiln.jvm.job import Location, Output


@dataclass(frozen=True)
class Destinations:
    line: CommandLine  # with a -d of jkiln's own where only a jar is wanted
    names: tuple[str, ...]  # as the user knows them
    jar: str | None = None
    manifest: manifests.Manifest | None = None
    scratch: str | None = None  # that -d, which nothing is published to

    def files(self, outputs: Sequence[Output]) -> list[File]:
        if self.scratch is not None:
            unpublished = (Location.CLASSES,) if self.line.has("-s") else (Location.CLASSES, Location.SOURCES)
            outputs = [output for output in outputs if output.location not in unpublished]
        return [as_file(output) for output in outputs]

    def jars(self, outputs: Sequence[Output]) -> list[File]:
        if self.jar is None:
            return []
        from jkiln.classfile.jarwriter import write_jar

        return [single(self.jar, write_jar(self.jar_entries(outputs), self.manifest))]

    def jar_entries(self, outputs: Sequence[Output]) -> dict[str, bytes]:
        entries = {o.name: o.content for o in outputs if o.location is Location.CLASSES}
        if self.scratch is not None and os.path.isdir(self.scratch):
            from jkiln.compile.external import collect

            # What processors wrote there without the Filer.
            entries = {o.name: o.content for o in collect(Path(self.scratch), "", Location.CLASSES)} | entries
        modules = {o.module for o in outputs if o.location is Location.CLASSES and o.module}
        if len(modules) > 1:
            raise UsageError(f"a jar holds one module, and this compile has {len(modules)}", "use -d alone")
        return entries


@dataclass(frozen=True)
class Unbuilt:
    """Hides the classes of modules. `--module` skips those that are up to date, and a jar or headers need them all."""

    folders: tuple[str, ...]

    def outputsIn(self, folder: object) -> str:
        inside = (str(folder) + os.sep).startswith(self.folders) and os.path.isdir(str(folder))
        return "/".join(name for name in os.listdir(str(folder)) if name.endswith(".class")) if inside else ""

    def classesIn(self, package: object) -> str:
        return ""

    def content(self, binary_name: object) -> bytes:
        raise KeyError(binary_name)


def unbuilt_modules(request: CompileRequest, line: CommandLine, caller: Caller) -> Unbuilt | None:
    if (request.jar is None and request.emit_abi is None) or not line.has("--module"):
        return None
    root = caller.directory / (line.value("-d") or "")
    return Unbuilt(tuple(os.path.realpath(root / name) + os.sep for name in line.listed("--module")))


def as_file(output: Output) -> File:
    path, _, name, _, content, _ = output
    root = path.removesuffix(os.sep + name.replace("/", os.sep))
    beside_source = len(root) == len(path)
    return File(path, content, os.path.dirname(path) if beside_source else root or os.sep)


@contextmanager
def destinations(request: CompileRequest, line: CommandLine, caller: Caller) -> Iterator[Destinations]:
    folder = line.value("-d")
    if request.jar is None:
        if request.manifest is not None:
            raise UsageError("--manifest needs --jar")
        yield Destinations(line, () if folder is None else (folder,))
        return
    jar = behind_links(caller.directory / request.jar)
    if os.path.isdir(jar):
        raise UsageError(f"--jar names a folder: {request.jar}")
    manifest = None if request.manifest is None else read_manifest(request.manifest, caller)
    if folder is not None:
        yield Destinations(line, (folder, request.jar), jar, manifest)
        return
    parent = os.path.realpath(tempfile.mkdtemp(prefix="jkiln-"))
    scratch = os.path.join(parent, "classes")
    try:
        yield Destinations(line.setting("-d", scratch), (request.jar,), jar, manifest, scratch)
    finally:
        shutil.rmtree(parent, ignore_errors=True)


def read_manifest(name: str, caller: Caller) -> manifests.Manifest:
    title = f"the manifest {name}"
    try:
        return manifests.parse(read_bounded(caller.directory / name, manifests.MOST_BYTES, title), name)
    except OSError as error:
        raise JkilnError(f"cannot read {title}: {error.strerror}") from None
