"""The plugin's steps around javac: kernel types before it, and after it C, clang and the generated classes."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jkiln.bpf import clang
from jkiln.bpf.assembly import CFile, Surroundings, assemble
from jkiln.bpf.front.listener import FrontEnd, Reading
from jkiln.bpf.implementation import MOST_CONSTANT_BYTES, pack, write_implementation
from jkiln.bpf.instructions import ors_stack_address
from jkiln.bpf.kernel.btf import RUNNING_KERNEL, Btf, load
from jkiln.bpf.kernel.selection import select
from jkiln.bpf.kernel.sources import Mentions, java_sources, mentions
from jkiln.bpf.model.declarations import Program, World
from jkiln.bpf.model.types import simple_name
from jkiln.caller import Caller
from jkiln.diagnostics import Diagnostic, ExitCode, JkilnError
from jkiln.jvm.job import Extension, Location, MemorySource, Output, Run

Javac = Callable[[tuple[MemorySource, ...], Extension], Run]


@dataclass(frozen=True)
class Settings:
    """Paths are absolute."""

    folder: Path  # where the paths of users' C files start
    btf: Path | None = None  # None for the running kernel's
    dump_beside_source: bool = False
    dump_file: Path | None = None
    generated_sources: Path | None = None

    def kernel(self) -> Btf | None:
        """None where the machine has no BTF; only a program that needs some minds."""
        if self.btf is None and not RUNNING_KERNEL.exists():
            return None
        return load(self.btf or RUNNING_KERNEL)


@dataclass(frozen=True)
class Analysis:
    run: Run
    world: World | None  # None if javac failed
    mentions: Mentions


def kernel_sources(texts: Sequence[str], settings: Settings) -> tuple[Mentions, tuple[MemorySource, ...]]:
    wanted = mentions(texts)
    names = wanted.named | wanted.guessed
    kernel = settings.kernel() if names else None
    return wanted, java_sources(select(kernel, names, wanted.fields)) if kernel else ()


def analyze(javac: Javac, likely_texts: Sequence[str], settings: Settings) -> Analysis:
    """Runs javac with the kernel types that the sources mention, again if it found sources that mention more."""
    if settings.btf is not None:
        settings.kernel()
    texts, supplied = list(likely_texts), None
    run = Run(0)
    while True:
        wanted, sources = kernel_sources(texts, settings)
        if sources == supplied:
            break
        run, supplied = javac(sources, FrontEnd()), sources
        unseen = [text for text in _reading(run).texts if text not in texts] if run.extension_result else []
        if not unseen:
            break
        texts += unseen
    if run.exit_code or run.extension_result is None:
        return Analysis(run, None, wanted)
    if _reading(run).failure is not None:
        raise JkilnError(f"the eBPF compiler failed: {_reading(run).failure}", exit_code=ExitCode.ABNORMAL)
    return Analysis(run, _reading(run).world, wanted)


def _reading(run: Run) -> Reading:
    assert isinstance(run.extension_result, Reading)
    return run.extension_result


def translate(
    program: Program, analysis: Analysis, settings: Settings, caller: Caller, hides_indexes: bool = False
) -> CFile | list[Diagnostic]:
    assert analysis.world is not None
    surroundings = Surroundings(
        settings.folder,
        analysis.mentions,
        settings.kernel,
        lambda names, at: clang.preprocess(names, at, caller),
    )
    with contextlib.suppress(RecursionError):
        return assemble(program, analysis.world, surroundings, hides_indexes)
    return [
        program.place.error(
            "this program's calls and code are nested too deeply\n  split it into flatter functions"
        )
    ]


def generate(analysis: Analysis, settings: Settings, caller: Caller) -> tuple[list[Output], list[Diagnostic]]:
    """The files that join javac's, and the errors. With any of those, nothing may be published."""
    assert analysis.world is not None
    classes = {o.name: o for o in analysis.run.outputs if o.location is Location.CLASSES}
    outputs: list[Output] = []
    errors: list[Diagnostic] = []
    texts = []
    for program in analysis.world.programs:
        stem = program.name.replace(".", "/")
        if (own := classes.get(f"{stem}.class")) is None:  # javac only read it, as with -implicit:none
            continue
        for hides_indexes in (False, True):  # which costs instructions, so only where it is needed
            file = translate(program, analysis, settings, caller, hides_indexes)
            elf = clang.compile_object(file, program.place, caller) if isinstance(file, CFile) else file
            if not (isinstance(elf, bytes) and ors_stack_address(elf)):
                break
        if not isinstance(elf, bytes):
            errors += elf
            continue
        assert isinstance(file, CFile)
        description = pack(file.description.encode())
        if f"{stem}Impl.class" in classes:
            problem = f"the class {simple_name(program.name)}Impl is generated for this program"
            errors.append(program.place.error(f"{problem}\n  give your own class of that name another"))
        elif len(description) > MOST_CONSTANT_BYTES:
            errors.append(
                program.place.error("this program has too many maps, types and entry points\n  split it")
            )
        else:
            outputs += _class_outputs(program, own, elf, description)
            outputs += _c_outputs(program, own, file.text.encode(), settings, caller)
            texts.append(file.text)
    if settings.dump_file is not None and texts:
        outputs.append(
            Output(
                str(settings.dump_file),
                Location.ELSEWHERE,
                settings.dump_file.name,
                None,
                "\n".join(texts).encode(),
            )
        )
    return outputs, list(dict.fromkeys(errors))


def _class_outputs(program: Program, own: Output, elf: bytes, packed_description: str) -> list[Output]:
    made = write_implementation(program.name, own.content[4:8], elf, packed_description)
    path, name = (text.removesuffix(".class") + "Impl.class" for text in (own.path, own.name))
    outputs = [own._replace(path=path, name=name, content=made.class_file)]
    if made.resource is not None:
        root = own.path.removesuffix(own.name) if own.path.endswith(own.name) else os.path.dirname(own.path)
        outputs.append(own._replace(path=os.path.join(root, made.resource), name=made.resource, content=elf))
    return outputs


def _c_outputs(
    program: Program, own: Output, text: bytes, settings: Settings, caller: Caller
) -> list[Output]:
    name = own.name.removesuffix(".class") + ".bpf.c"
    outputs = []
    if settings.generated_sources is not None:
        outputs.append(
            Output(str(settings.generated_sources / name), Location.SOURCES, name, own.source, text)
        )
    if settings.dump_beside_source:
        path = (caller.directory / program.place.source.path).resolve().with_name(os.path.basename(name))
        outputs.append(Output(str(path), Location.ELSEWHERE, path.name, own.source, text))
    return outputs
