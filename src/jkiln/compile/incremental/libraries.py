"""The user's paths: whether what javac saw on them is still there, and what differs if not."""

from __future__ import annotations

import functools
import hashlib
import os
from collections.abc import Callable, Iterator

from jkiln.classfile.containers import Container, Folder
from jkiln.classfile.paths import Jar, Opener
from jkiln.compile.incremental.impact import Changes
from jkiln.compile.options import CommandLine
from jkiln.compile.searchpaths import elements, target_release
from jkiln.files.memo import Memo
from jkiln.files.stamps import stamp
from jkiln.jvm.job import Lookups

PLUGIN_LIST = "META-INF/services/com.sun.source.util.Plugin"
Place = tuple[str, str]

_packages: Memo[Container, dict[str, frozenset[str]]] = Memo(capacity=300_000)


class Paths:
    """The paths of one request, opened. Raises OSError or JkilnError for a jar that cannot be read."""

    def __init__(self, line: CommandLine, directory: str, own_outputs: Callable[[str], set[str]]) -> None:
        self._line = line
        self._directory = directory
        self._own_outputs = own_outputs
        self._held: dict[Place, list[tuple[Container, frozenset[str]]]] = {}
        opener = Opener(target_release(line))
        class_path = "." if line.class_path is None else line.class_path
        self.containers = {
            "CLASS_PATH": opener.search_path(
                self._resolve([part or "." for part in class_path.split(os.pathsep)])
            ),
            "SOURCE_PATH": opener.search_path(self._elements("--source-path")),
            "CLASS_OUTPUT": opener.search_path(self._resolve(line.values("-d")[-1:])),
        }

    def _elements(self, option: str) -> list[str]:
        return self._resolve(elements(self._line, option))

    def _resolve(self, names: list[str]) -> list[str]:
        """Links are followed before `..` is, as the system does."""
        paths = (os.path.join(self._directory, name) for name in names)
        return [os.path.realpath(path) if ".." in path else path for path in paths]

    def offer_plugins(self) -> bool:
        return any(
            os.path.exists(each.describe(PLUGIN_LIST)) if isinstance(each, Folder) else each.has(PLUGIN_LIST)
            for each in self.containers["CLASS_PATH"]
        )

    @functools.cached_property
    def outline(self) -> object:
        """All that javac's warnings about the paths depend on."""
        found = [
            (
                each.path.removeprefix(self._directory + os.sep),
                isinstance(each, Jar) and each.attributes.get("class-path"),
            )
            for location in ("CLASS_PATH", "SOURCE_PATH")
            for each in self.containers[location]
        ]
        return self._line.class_path, found

    @functools.cached_property
    def modules(self) -> object:
        """Equal for two requests only if javac would find the same modules."""
        descriptors = [
            name in self.listing((location, ""))
            for location, name in (("SOURCE_PATH", "module-info.java"), ("CLASS_OUTPUT", "module-info.class"))
        ]
        return descriptors, [list(_fingerprints(element)) for element in self._elements("--module-path")]

    def listing(self, place: Place) -> frozenset[str]:
        found = [names for _, names in self._holders(place)]
        return found[0] if len(found) == 1 else frozenset[str]().union(*found)

    def find(self, place: Place) -> tuple[Container, str] | None:
        package, _, simple = place[1].rpartition("/")
        for container, names in self._holders((place[0], package)):
            if f"{simple}.class" in names:
                return container, f"{place[1]}.class"
        return None

    def _holders(self, place: Place) -> list[tuple[Container, frozenset[str]]]:
        """The containers that have files in a package, each with their names."""
        if place not in self._held:
            location, package = place
            self._held[place] = [
                (each, names)
                for each, packages in self._indexes[location]
                if (names := self._in_folder(each, package) if packages is None else packages.get(package))
            ]
        return self._held[place]

    @functools.cached_property
    def _indexes(self) -> dict[str, list[tuple[Container, dict[str, frozenset[str]] | None]]]:
        return {
            location: [
                (each, None if isinstance(each, Folder) else _packages_of(each)) for each in containers
            ]
            for location, containers in self.containers.items()
        }

    def _in_folder(self, folder: Container, package: str) -> frozenset[str]:
        assert isinstance(folder, Folder)
        names = folder.listing(package)
        own = self._own_outputs(os.path.realpath(f"{folder.path}/{package}")) if names else None
        return names - own if own else names


def _packages_of(jar: Container) -> dict[str, frozenset[str]]:
    packages = _packages.get(jar)
    if packages is None:
        lists: dict[str, list[str]] = {}
        for entry in jar.entries():
            if entry.endswith((".class", ".java")):
                package, _, name = entry.rpartition("/")
                lists.setdefault(package, []).append(name)
        packages = {package: frozenset(names) for package, names in lists.items()}
        _packages.put(jar, packages, 1 + sum(map(len, lists.values())))
    return packages


def _fingerprints(element: str) -> Iterator[object]:
    files, entered = list[str](), set[str]()
    for folder, folders, names in os.walk(element, followlinks=True):
        real = os.path.realpath(folder)
        folders[:] = [] if real in entered else sorted(folders)  # a link may lead back up
        entered.add(real)
        files += (os.path.join(folder, name) for name in names)
    for path in [element] if os.path.isfile(element) else sorted(files):
        yield path[len(element) :], _digest(path)
    yield os.path.basename(element), os.path.exists(element)


_digests: Memo[object, bytes] = Memo(capacity=100_000)


def _digest(path: str) -> bytes:
    seen = stamp(path)
    digest = _digests.get(seen)
    if digest is None:
        with open(path, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").digest()
        if seen is not None:
            _digests.put(seen, digest)
    return digest


class Libraries:
    """Everything that javac has looked up since the last full compile. What it never read cannot matter."""

    def __init__(self, lookups: Lookups, vouchers: dict[Place, Container] | None = None) -> None:
        self.lookups = lookups
        self._vouchers = (
            vouchers or {}
        )  # the jar, still open and so unchanged, that a class was last read from

    def adding(self, more: Lookups) -> Libraries:
        # What was seen first stays, so that a file which changed in between shows as a change next time.
        return Libraries(
            Lookups(more.listed | self.lookups.listed, more.read | self.lookups.read), self._vouchers
        )

    def classes(self) -> Iterator[tuple[str, bytes]]:
        return ((name, content) for (_, name), content in self.lookups.read.items())

    def content(self, name: str) -> bytes:
        read = self.lookups.read
        return b"".join(read.get((location, name), b"") for location in ("CLASS_PATH", "CLASS_OUTPUT"))

    def refreshed(self, paths: Paths, changes: Changes) -> Libraries:
        """The same lookups on the paths as they are now. The differences are added to `changes`."""
        listed, read, vouchers = {}, {}, {}
        for place, old_names in self.lookups.listed.items():
            names = listed[place] = paths.listing(place)
            prefix = place[1] + "/" if place[1] else ""
            changes.names.update(prefix + name.rpartition(".")[0] for name in names ^ old_names)
            if old_names and not names:
                changes.packages.add(place[1])
        for place, old in self.lookups.read.items():
            new = None
            if found := paths.find(place):
                vouchers[place] = found[0]
                new = read[place] = old if self._vouchers.get(place) is found[0] else found[0].read(found[1])
            changes.compare(place[1], old, new)
        return Libraries(Lookups(listed, read), vouchers)

    def contested_class(self) -> str | None:
        """A class that has a source on the paths too, so that file times decide which javac takes."""
        for _, name in self.lookups.read:
            package, _, simple = name.rpartition("/")
            for location in ("CLASS_PATH", "SOURCE_PATH"):
                if f"{simple}.java" in self.lookups.listed.get((location, package), ()):
                    return name.replace("/", ".")
        return None
