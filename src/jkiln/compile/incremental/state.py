"""What the last successful compile knew, and how a new one gets its classes in place of their sources."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from jkiln.compile.incremental.ledger import Ledger
from jkiln.compile.incremental.libraries import Libraries
from jkiln.compile.incremental.sources import Source
from jkiln.jvm.job import Earlier, Output, Run
from jkiln.jvm.trace import COMPACT, FileTrace, Trace

Packages = dict[str, dict[str, Output]]  # classes by package and by the rest of their name


@dataclass(frozen=True)
class State:
    settings: object  # all that must stay the same for any of this to be reused
    path_outline: object
    sources: Mapping[str, Source]
    outputs: Mapping[str, tuple[Output, ...]]  # by source
    packages: Packages
    trace: Trace
    order_is_current: bool  # whether `trace.order` is still that of a clean compile
    libraries: Libraries
    run: Run  # as a clean compile would have it

    def classes(self) -> Iterator[tuple[str, bytes]]:
        for members in self.packages.values():
            yield from ((output.name.removesuffix(".class"), output.content) for output in members.values())

    @functools.cached_property
    def size(self) -> int:
        return sum(len(source.content) for source in self.sources.values())


def by_source(outputs: Iterable[Output], sources: Iterable[str]) -> dict[str, tuple[Output, ...]]:
    lists: dict[str | None, list[Output]] = {}
    for output in outputs:
        lists.setdefault(output.source, []).append(output)
    return {name: tuple(lists.get(name, ())) for name in sources}


def updated_packages(packages: Packages, removed: Iterable[Output], added: Iterable[Output]) -> Packages:
    """A new index that shares the untouched packages with the old."""
    result = dict(packages)
    copied: set[str] = set()
    for outputs, adding in ((removed, False), (added, True)):
        for output in outputs:
            if not output.name.endswith(".class"):
                continue
            package, _, name = output.name.removesuffix(".class").rpartition("/")
            if package not in copied:
                copied.add(package)
                result[package] = dict(result.get(package, {}))
            if adding:
                result[package][name] = output
            else:
                result[package].pop(name, None)
    return result


def package_of(file: FileTrace) -> str:
    return next((name[:-1].replace(".", "/") for name in file.declared if name.endswith(".")), "")


def emptied_packages(before: Trace, after: Trace) -> set[str]:
    """Those that lost their last class, or their last source at any depth."""
    old, new = ({file.declared for file in trace.files.values()} for trace in (before, after))
    if old <= new:
        return set()
    (old_homes, old_all), (new_homes, new_all) = _packages(old), _packages(new)
    return {name.replace(".", "/") for name in (old_homes - new_homes) | (old_all - new_all)}


def _packages(declared: Iterable[tuple[str, ...]]) -> tuple[set[str], set[str]]:
    """The packages that hold classes; and those that sources declare, with their parents."""
    names = {name for each in declared for name in each}
    homes = {name.rpartition(".")[0] for name in names if not name.endswith((".", "package-info"))}
    packages = (name for name in names if name.endswith("."))
    return homes, {name[:at] for name in packages for at, letter in enumerate(name) if letter == "."}


def hollow_packages(state: State, looked_up: Iterable[str]) -> set[str]:
    """Those that a source declares or that hold other packages, and that may hold no class. They are dotted."""
    names = {*looked_up, *(package_of(file) + "/" for file in state.trace.files.values())}
    found = {name[:at] for name in names for at, letter in enumerate(name) if letter == "/"}
    return {name.replace("/", ".") for name in found if not state.packages.get(name)}


def has_auxiliary(name: str, file: FileTrace) -> bool:
    """Whether the source declares a top-level class that it is not named after."""
    stem = os.path.basename(name).removesuffix(".java")
    return any(declared.rpartition(".")[2] not in ("", stem) for declared in file.declared)


def name_clash(trace: Trace) -> str | None:
    """What javac finds only when it enters all the sources together."""
    classes = [name for file in trace.files.values() for name in file.declared if not name.endswith(".")]
    _, prefixes = _packages(file.declared for file in trace.files.values())
    seen: set[str] = set()
    for name in classes:
        if name in seen or name in prefixes:
            return f"two things are named {name}"
        seen.add(name)
    # Such a class can take the name of another's member or anonymous class.
    dollars = (name for name in classes if any(name[:at] in seen for at, c in enumerate(name) if c == "$"))
    return next((f"{name} is named like a nested class" for name in dollars if "$" in name), None)


def unnameable_class(trace: Trace, compiled: Iterable[str], packages: Packages) -> str | None:
    """A class that a source reaches by a name that javac accepts of a class file and not of a source.

    Such are `Outer$Inner`, and the class of a compact source file.
    """
    for uses in (trace.files[name].uses for name in compiled):
        for name in uses.classes if "$" in uses.name_words else ():
            package, _, simple = name.rpartition("/")
            output = packages.get(package, {}).get(simple) if "$" in simple and simple in uses.names else None
            if output and output.source and name.replace("/", ".") not in trace.files[output.source].declared:
                return simple
    compact = {
        name: output.source
        for name, output in packages.get("", {}).items()
        if output.source and COMPACT in trace.files[output.source].uses.names
    }
    for source, file in trace.files.items() if compact else ():
        for name in file.uses.classes & compact.keys():
            if compact[name] != source:
                return name
    return None


def may_name_hidden(source: Source, packages: Packages) -> bool:
    """Whether it may spell a name that only class files have, told from its text where there are no uses."""
    if b"$" not in source.content and b"\\u" not in source.content:
        return False
    if re.search(rb"\\u+0024|lambda\$", source.content):
        return True
    tails = {tail.decode("ascii") for tail in re.findall(rb"\$\w*", source.content)}
    return any(
        name[name.rfind("$") :] in tails or not name.isascii()
        for members in packages.values()
        for name in members
        if "$" in name
    )


def prints_alike(before: Trace, after: Trace, compiled: Iterable[str]) -> bool:
    """Whether the same sources, of which those were `compiled` again, give the same transcript."""
    if (before.opening, before.entering, before.order) != (after.opening, after.entering, after.order):
        return False
    versions = ((before.files[name], after.files[name]) for name in compiled)
    return all(old._replace(uses=new.uses) == new for old, new in versions)


@dataclass
class EarlierFiles:
    """Answers the questions of Earlier.java."""

    ledger: Ledger
    packages: Packages = dataclasses.field(default_factory=dict)
    excluded: Collection[str] = ()  # the sources whose classes do not stand in
    unbuilt: Earlier | None = None  # hides more

    def outputsIn(self, folder: object) -> str:
        more = self.unbuilt.outputsIn(folder) if self.unbuilt else ""
        return more or "/".join(self.ledger.outputs_in(str(folder)))

    def classesIn(self, package: object) -> str:
        members = self.packages.get(str(package).replace(".", "/"), {})
        return "/".join([name for name, output in members.items() if output.source not in self.excluded])

    def content(self, binary_name: object) -> bytes:
        package, _, name = str(binary_name).rpartition(".")
        content = self.packages[package.replace(".", "/")][name].content
        # Without the mark of preview features, which javac warns of in a class file and not in a source.
        return content[:4] + b"\0\0" + content[6:] if content[4] else content
