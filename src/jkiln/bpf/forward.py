"""Declares each program's `@BPFImpl` class ahead of its making, so that sources can name it and headers hold it.

The real class needs the object, which exists only after javac is done. Its API is known from the program's name.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from jkiln.bpf.implementation import write_implementation
from jkiln.classfile.flags import COMPACT, PRIVATE
from jkiln.diagnostics import Diagnostic
from jkiln.header.syntax.reading import parse_file
from jkiln.header.syntax.tree import Declaration, TypeDeclaration
from jkiln.jvm.job import MemorySource

_JAVA_8 = b"\0\0\0\x34"  # every javac reads it


@dataclass(frozen=True)
class ProgramName:
    package: str
    classes: tuple[str, ...]  # from the top level down

    @property
    def binary(self) -> str:
        """The generated class is a top-level one even for a nested program: `Outer$ProgramImpl`."""
        return f"{self.package}.{'$'.join(self.classes)}".removeprefix(".")

    def file(self, extension: str) -> str:
        return f"{self.binary.replace('.', '/')}Impl.{extension}"


def program_names(texts: Iterable[str]) -> list[ProgramName]:
    """The `@BPF` classes that their packages can name. javac reports the sources that cannot be parsed."""
    units = (parse_file("Program.java", text.encode(errors="replace")) for text in texts if "BPF" in text)
    return [
        ProgramName(unit.package_name, classes)
        for unit in units
        if not isinstance(unit, Diagnostic)
        for classes in _programs_among(unit.types, ())
    ]


def _programs_among(members: Iterable[Declaration], outer: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for member in members:
        if isinstance(member, TypeDeclaration) and not member.flags & (PRIVATE | COMPACT):
            classes = (*outer, member.name)
            if any(annotation.name.name == "BPF" for annotation in member.annotations):
                yield classes
            yield from _programs_among(member.members, classes)


def as_source(program: ProgramName) -> MemorySource:
    head = f"public class {'$'.join(program.classes)}Impl extends {'.'.join(program.classes)}"
    text = f"{head} {{ public byte[] getByteCode() {{ return null; }} }}"
    return MemorySource(
        program.file("java"), f"package {program.package}; {text}" if program.package else text
    )


def write_class(program: ProgramName, folder: Path) -> None:
    """For a class path. javac would refuse the source, which leaves a program's builtins abstract."""
    path = folder / program.file("class")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(write_implementation(program.binary, _JAVA_8, b"", "").class_file)
