"""Places that hold class files and sources: folders and archives, behind one interface.

An *entry* is a file's path inside its container, with slashes. A *package* is an entry's folder.
"""

from __future__ import annotations

import os
from typing import Final

from jkiln.classfile.archive import MAX_ENTRY_BYTES, MAX_UNPACKED_BYTES, Archive
from jkiln.classfile.descriptors import package_of
from jkiln.classfile.errors import ArchiveError
from jkiln.classfile.model import ClassFile
from jkiln.classfile.reader import read_class
from jkiln.diagnostics import JkilnError
from jkiln.files.bounded import read_bounded


class Container:
    """Class files are parsed once and kept. Threads may race to parse one; they get equal results."""

    def __init__(self, path: str) -> None:
        self.path: Final = path
        self._heads: Final[dict[str, ClassFile]] = {}
        self._wholes: Final[dict[str, ClassFile]] = {}

    def has_package(self, package: str) -> bool:
        raise NotImplementedError

    def has(self, entry: str) -> bool:
        raise NotImplementedError

    def entries(self) -> list[str]:
        raise NotImplementedError

    def read(self, entry: str) -> bytes:
        raise NotImplementedError

    def modified(self, entry: str) -> float:
        return 0.0

    def describe(self, entry: str) -> str:
        """The entry's name in a message."""
        return f"{self.path}(/{entry})"

    def load(self, entry: str, members: bool) -> ClassFile:
        """As `read_class`, but members may come even if not asked for."""
        found = self._wholes.get(entry)
        if found is None:
            kept = self._wholes if members else self._heads
            found = kept.get(entry)
            if found is None:
                found = kept[entry] = read_class(self.read(entry), members)
        return found


class Packed(Container):
    """Chosen entries of an archive, under the names that a compiler knows them by."""

    def __init__(self, archive: Archive, handles: dict[str, int]) -> None:
        super().__init__(archive.path)
        self.archive: Final = archive
        self._handles: Final = handles
        self._packages: set[str] | None = None
        self._measured = False

    def has_package(self, package: str) -> bool:
        if self._packages is None:
            self._packages = {package_of(entry) for entry in self._handles}
        return package in self._packages

    def has(self, entry: str) -> bool:
        return entry in self._handles

    def entries(self) -> list[str]:
        """Whoever lists them may go on to read every class."""
        if not self._measured:
            classes = [handle for entry, handle in self._handles.items() if entry.endswith(".class")]
            if self.archive.unpacked_size(classes) > MAX_UNPACKED_BYTES:
                raise ArchiveError(self.path, f"its classes pass the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
            self._measured = True
        return list(self._handles)

    def read(self, entry: str) -> bytes:
        return self.archive.read(self._handles[entry])

    def modified(self, entry: str) -> float:
        return self.archive.modified(self._handles[entry])


class Folder(Container):
    """A folder as one compile sees it. It remembers what it saw, so `is_current` can vouch for a result."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._listings: Final[dict[str, frozenset[str]]] = {}
        self._contents: Final[dict[str, bytes]] = {}
        self._times: Final[dict[str, float]] = {}
        self._walked: list[str] | None = None

    def has_package(self, package: str) -> bool:
        return bool(self.listing(package))

    def has(self, entry: str) -> bool:
        return entry[entry.rfind("/") + 1 :] in self.listing(package_of(entry))

    def listing(self, package: str) -> frozenset[str]:
        """The class files and sources in a package. Listing keeps lookups case-sensitive everywhere."""
        names = self._listings.get(package)
        if names is None:
            try:
                found = [] if "." in package else os.listdir(f"{self.path}/{package}")
            except (OSError, ValueError):
                found = []
            names = frozenset([name for name in found if name.endswith((".class", ".java"))])
            self._listings[package] = names
        return names

    def entries(self) -> list[str]:
        if self._walked is None:
            self._walked = sorted(
                [
                    os.path.relpath(os.path.join(folder, name), self.path).replace(os.sep, "/")
                    for folder, _, names in os.walk(self.path)
                    for name in names
                ]
            )
        return self._walked

    def read(self, entry: str) -> bytes:
        content = self._contents.get(entry)
        if content is None:
            path = self.describe(entry)
            content = self._contents[entry] = read_bounded(path, MAX_ENTRY_BYTES, path)
        return content

    def modified(self, entry: str) -> float:
        self._times[entry] = os.stat(self.describe(entry)).st_mtime
        return self._times[entry]

    def describe(self, entry: str) -> str:
        return os.path.join(self.path, *entry.split("/"))

    def copy(self) -> Folder:
        twin = Folder(self.path)
        twin._listings.update(self._listings)
        twin._contents.update(self._contents)
        twin._times.update(self._times)
        twin._walked = self._walked
        return twin

    def is_current(self) -> bool:
        """Whether every answer given so far would be given again."""
        now = Folder(self.path)
        try:
            return (
                all(now.listing(package) == names for package, names in self._listings.items())
                and all(now.read(entry) == content for entry, content in self._contents.items())
                and all(now.modified(entry) == seen for entry, seen in self._times.items())
                and (self._walked is None or now.entries() == self._walked)
            )
        except (OSError, JkilnError):
            return False
