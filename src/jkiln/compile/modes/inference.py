"""Works out a module's descriptor from the classes of its sources, compiled once as plain class-path code.

`requires` comes from the classes' references, and is `transitive` where the public API has one. A module that only
the sources name (in an import, say) is `static`. Every package is exported, as it was visible on the class path.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from jkiln.caller import Caller
from jkiln.classfile import flags as flag
from jkiln.classfile.code import CodeReader
from jkiln.classfile.descriptors import package_of
from jkiln.classfile.model import ClassFile
from jkiln.classfile.reader import read_class
from jkiln.classfile.references import referenced_classes
from jkiln.compile.modes.graph import Module
from jkiln.compile.options import CommandLine
from jkiln.compile.searchpaths import elements
from jkiln.diagnostics import JkilnError
from jkiln.jvm.job import Location, Output

SERVICES = "META-INF/services"
_QUALIFIED_NAME = re.compile(
    r'//[^\n]*|/\*.*?\*/|""".*?(?<!\\)"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|(import\s+module\s+)?(\w+(?:\.\w+)*)',
    re.DOTALL,
)


@dataclass(frozen=True)
class Descriptor:
    text: str
    requires: tuple[str, ...]


def infer(
    name: str, outputs: Sequence[Output], modules: Mapping[str, Module], line: CommandLine, caller: Caller
) -> Descriptor:
    contents = [o.content for o in outputs if o.location is Location.CLASSES and o.name.endswith(".class")]
    classes = {seen.name: seen for seen in map(read_class, contents)}
    own = {package_of(each) for each in classes if not each.endswith("package-info")}
    exporters: dict[str, str] = {}
    for module in modules.values():
        for export in module.compiled.info().exports if module.compiled else ():
            exporters.setdefault(export.name, module.name)

    readers = [CodeReader(content) for content in contents]
    services = {service for reader in readers for service in reader.loaded_services()}
    provided = _provided(classes, outputs, line, caller)
    at_run_time = {each for reader in readers for each in reader.referenced_classes()} | set(provided)
    at_run_time.update(each for seen in classes.values() for each in referenced_classes(_without_hints(seen)))
    exposed = {each for seen in classes.values() for each in _api_references(seen, classes)}
    for each in sorted(at_run_time):
        if package_of(each) not in own and package_of(each) not in exporters and each not in classes:
            raise JkilnError(
                f"the module {name} would need {each.replace('/', '.')}, which no module exports",
                "put its library in a jar on the class path or the module path",
            )

    def owners(packages: set[str]) -> set[str]:
        return {exporters[package] for package in packages - own if package in exporters}

    packages, imported = _named_in_sources(line, outputs, caller)
    requires = dict.fromkeys(owners(packages) | imported & modules.keys(), "static ")
    requires |= dict.fromkeys(owners(set(map(package_of, at_run_time))), "")
    requires |= dict.fromkeys(owners(set(map(package_of, exposed))), "transitive ")
    requires.pop("java.base", None)

    def spell(each: str) -> str:
        nesting = classes[each].own_entry() if each in classes else None
        if nesting is not None:
            return f"{spell(nesting.outer)}.{nesting.simple_name}"
        return (each if each in classes else each.replace("$", ".")).replace("/", ".")

    groups = (
        [f"requires {requires[module]}{module};" for module in sorted(requires)],
        [f"exports {package.replace('/', '.')};" for package in sorted(own) if package],
        [f"uses {spell(service)};" for service in sorted(services)],
        [f"provides {spell(s)} with {', '.join(map(spell, provided[s]))};" for s in sorted(provided)],
    )
    body = "\n".join("".join(f"    {directive}\n" for directive in group) for group in groups if group)
    return Descriptor(f"module {name} {{\n{body}}}\n", tuple(requires))


def _without_hints(seen: ClassFile) -> ClassFile:
    """Drops, in place, the annotations that only compilers read."""
    for owner in (seen, *seen.fields, *seen.methods, *(seen.components or ())):
        owner.annotations = tuple(annotation for annotation in owner.annotations if annotation.visible)
        owner.type_annotations = ()
    for method in seen.methods:
        method.parameter_annotations = ()
    return seen


def _api_references(seen: ClassFile, classes: Mapping[str, ClassFile]) -> list[str]:
    visible = flag.PUBLIC | flag.PROTECTED
    outermost = seen
    while (nesting := outermost.own_entry()) is not None:
        if not nesting.outer or not nesting.flags & visible:
            return []
        outermost = classes[nesting.outer]
    if not outermost.flags & flag.PUBLIC:
        return []
    api = seen.copy()
    api.fields, api.methods = (
        [m for m in members if m.flags & visible] for members in (seen.fields, seen.methods)
    )
    return referenced_classes(api)


def _named_in_sources(
    line: CommandLine, outputs: Sequence[Output], caller: Caller
) -> tuple[set[str], set[str]]:
    """What could be packages, and the modules that are imported whole."""
    contents = [(caller.directory / source).read_bytes() for source in line.sources]
    contents += (output.content for output in outputs if output.name.endswith(".java"))
    found = {
        match for content in contents for match in _QUALIFIED_NAME.findall(content.decode(errors="replace"))
    }
    packages = set()
    for is_module, name in found:
        if not is_module and (prefix := re.match(r"[^A-Z]\w*(\.[^A-Z]\w*)+", name)):
            packages.add(prefix[0].replace(".", "/"))
    return packages, {name for is_module, name in found if is_module}


def _provided(
    classes: Mapping[str, ClassFile], outputs: Sequence[Output], line: CommandLine, caller: Caller
) -> dict[str, list[str]]:
    """The module's own classes that service files name."""
    files = [(o.name.rpartition("/")[2], o.content) for o in outputs if o.name.startswith(f"{SERVICES}/")]
    for root in dict.fromkeys(_resource_roots(classes, line, caller)):
        files += (
            (file.name, file.read_bytes()) for file in sorted((root / SERVICES).glob("*")) if file.is_file()
        )
    provided: dict[str, list[str]] = {}
    for service, content in files:
        for text in content.decode("utf-8-sig", "replace").splitlines():
            provider = text.partition("#")[0].strip().replace(".", "/")
            if provider in classes and provider not in (
                known := provided.setdefault(service.replace(".", "/"), [])
            ):
                known.append(provider)
    return provided


def _resource_roots(classes: Mapping[str, ClassFile], line: CommandLine, caller: Caller) -> Iterator[Path]:
    """The paths, the output folder, each root of the sources, and the `resources` folder beside it."""
    names = [*(line.class_path or "").split(os.pathsep), *elements(line, "--source-path"), *line.values("-d")]
    yield from (caller.directory / name for name in names if name)
    packages = {tuple(package_of(name).split("/")) for name in classes}
    for folder in sorted({(caller.directory / source).parent for source in line.sources}):
        for depth in range(1, len(folder.parts)):
            if folder.parts[-depth:] in packages:
                yield from (folder.parents[depth - 1], folder.parents[depth - 1].parent / "resources")
