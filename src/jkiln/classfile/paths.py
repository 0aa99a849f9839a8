"""Opens the elements of a class path as javac does, and keeps jars open for later compiles."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Sequence
from typing import Final

from jkiln.classfile import manifest as manifests
from jkiln.classfile.archive import Archive
from jkiln.classfile.containers import Container, Folder, Packed
from jkiln.classfile.errors import ArchiveError
from jkiln.diagnostics import JkilnError
from jkiln.files.memo import Memo
from jkiln.files.stamps import Stamp, stamp

_VERSIONED: Final = re.compile(r"META-INF/versions/(\d{1,4})/(.+)", re.DOTALL)


class Jar(Packed):
    """A jar or a jmod, with the entries that a multi-release jar has for `release` laid over the others."""

    def __init__(self, archive: Archive, release: int) -> None:
        self.attributes: Final = _main_attributes(archive)
        handles = archive.entries
        if archive.path.endswith(".jmod"):
            handles = {name[8:]: at for name, at in handles.items() if name.startswith("classes/")}
        elif self.attributes.get("multi-release", "").lower() == "true":
            matches = [match for name in handles if (match := _VERSIONED.fullmatch(name))]
            handles = dict(handles)
            for version, entry, name in sorted([(int(match[1]), match[2], match[0]) for match in matches]):
                if version <= release:
                    handles[entry] = handles[name]
        super().__init__(archive, handles)


def _main_attributes(archive: Archive) -> dict[str, str]:
    """By lower-case name. A manifest that cannot be parsed says nothing."""
    handle = archive.entries.get(manifests.PATH)
    if handle is None:
        return {}
    main = re.split(rb"\r?\n\r?\n", archive.read(handle), maxsplit=1)[0]
    if not re.search(rb"(?i)class-path|multi-release|automatic-module-name", main):
        return {}
    try:
        return {name.lower(): value.strip() for name, value in manifests.parse(main, archive.path).main}
    except JkilnError:
        return {}


# Weighed in entries. Each takes some 200 bytes, and a few thousand more once its class has been parsed.
_jars: Final[Memo[tuple[str, int], tuple[Stamp, Jar]]] = Memo(capacity=300_000)


def open_jar(path: str, release: int) -> Jar:
    """The same object comes back for as long as the file is certainly unchanged."""
    seen = stamp(path)
    kept = _jars.get((path, release))
    if kept is not None and kept[0] == seen:
        return kept[1]
    jar = Jar(Archive(path), release)
    if seen is not None:
        _jars.put((path, release), (seen, jar), 1 + len(jar.archive.entries))
    return jar


class Opener:
    """Opens the paths of one compile, and can tell afterwards whether all is still as that compile saw it."""

    def __init__(self, release: int) -> None:
        self.release: Final = release
        self._opened: Final[dict[str, Container | None]] = {}
        self._listed: Final[dict[str, list[str]]] = {}

    def open(self, path: str) -> Container | None:
        """None for what is neither a folder nor a file. A file must be an archive, whatever its name."""
        if path not in self._opened:
            try:
                mode = os.stat(path).st_mode
            except (OSError, ValueError):
                mode = 0
            jar = open_jar(path, self.release) if stat.S_ISREG(mode) else None
            self._opened[path] = Folder(path) if stat.S_ISDIR(mode) else jar
        return self._opened[path]

    def children(self, folder: str) -> list[str]:
        if folder not in self._listed:
            self._listed[folder] = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        return self._listed[folder]

    def search_path(self, paths: Sequence[str]) -> list[Container]:
        """Each jar is followed by what its manifest's Class-Path names. Missing paths are passed over."""
        found: list[Container] = []
        seen: set[str] = set()
        pending = list(reversed(paths))
        while pending:
            path = os.path.normpath(pending.pop())
            try:
                container = None if path in seen else self.open(path)
            except ArchiveError:
                if path.lower().endswith((".jar", ".zip")):
                    raise
                container = None  # such as a .pom, which build tools do put on class paths
            seen.add(path)
            if container is not None:
                found.append(container)
            if isinstance(container, Jar) and "class-path" in container.attributes:
                pending += reversed(_linked_paths(path, container.attributes["class-path"]))
        return found

    def copy(self) -> Opener:
        """One that has seen all that this one has, for another compile to go on with."""
        twin = Opener(self.release)
        twin._listed.update(self._listed)
        for path, container in self._opened.items():
            twin._opened[path] = container.copy() if isinstance(container, Folder) else container
        return twin

    def is_current(self) -> bool:
        now = Opener(self.release)
        try:
            for path, container in self._opened.items():
                fresh = now.open(path)
                if isinstance(container, Folder) and isinstance(fresh, Folder):
                    if not container.is_current():
                        return False
                elif fresh is not container:
                    return False
            return all(now.children(folder) == names for folder, names in self._listed.items())
        except (OSError, JkilnError):
            return False


def _linked_paths(jar: str, class_path: str) -> list[str]:
    """Class-Path holds URLs relative to the jar. Only those of files count."""
    from urllib.parse import unquote

    links = [re.sub("^file:(//(?=/))?", "", link) for link in class_path.split()]
    local = [unquote(link) for link in links if not re.match(r"[A-Za-z][\w+.-]+:", link)]
    return [os.path.join(os.path.dirname(jar), link) for link in local]
