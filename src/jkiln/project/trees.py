"""The content of files and folders as digests, at the price of one `stat` each while nothing changes.

A *selection* names files: a folder or a single file, narrowed by a glob. Its *tree* maps their names to the
SHA-256 of their content. The last tree of each selection is kept with the stamps of all that was looked at,
folders included, so that a new or deleted file shows too.
"""

from __future__ import annotations

import functools
import hashlib
import os
import stat
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from jkiln.diagnostics import JkilnError
from jkiln.files.globs import depth_of, glob_pattern, split_glob
from jkiln.files.memo import Memo
from jkiln.files.publish import STAGING
from jkiln.files.stamps import Stamp, stamp

BUILD_FOLDER = ".dev"
MOST_DEPTH = 200
NEVER_ENTERED = frozenset((BUILD_FOLDER, ".git", STAGING))


class Selection(NamedTuple):
    base: str  # absolute
    glob: str = ""  # below the base; empty for everything
    suffixes: tuple[str, ...] = ("",)
    without: str = ""  # a folder below the base that is left out
    unread: bool = False  # stamps stand in for content: cheap for any size, but a mere touch is a change


@dataclass(frozen=True, eq=False)
class Tree:
    root: str = ""  # what the names are relative to: the base, or the folder of a single file
    files: Mapping[str, bytes] = field(default_factory=dict)  # sorted; the names have forward slashes
    digest: bytes = b""  # empty if there are no files

    @functools.cached_property
    def suffixes(self) -> frozenset[str]:
        return frozenset(name[name.rfind(".") :] for name in self.files)

    def paths(self, suffix: str = "") -> list[str]:
        prefix = os.path.join(self.root, "")
        return [prefix + name for name in self.files if name.endswith(suffix)]

    def read(self, name: str) -> bytes:
        with open(os.path.join(self.root, name), "rb") as file:
            return file.read()


_Listing = frozenset[tuple[str, bool, bool]]  # each entry's name, and whether it is a file or a folder


class _Seen(NamedTuple):
    tree: Tree
    paths: list[str]
    stamps: list[Stamp | None]
    trusted: bool  # whether every path has a stamp
    roles: dict[str, str | _Listing]  # for each path, a file's name in the tree or what a folder held


NOTHING = Tree()
_trees: Memo[Selection, _Seen] = Memo(capacity=1_000_000)  # paths


def select(folder: str, path: str, suffixes: tuple[str, ...] = ("",)) -> Selection:
    """`path` is a file, a folder or a glob, relative to `folder`."""
    return Selection(*split_glob(folder, path), suffixes)


def scan(selection: Selection) -> Tree:
    before = _trees.get(selection)
    seen = None
    if before is not None:
        try:
            stamps = list(map(stamp, before.paths))
            if before.trusted and stamps == before.stamps:
                return before.tree
            seen = _updated(before, stamps, selection)
        except OSError:
            pass
    if seen is None:
        if not os.access(selection.base, os.F_OK):
            return NOTHING
        seen = _Walk(selection, before).result()
    _trees.put(selection, seen, len(seen.paths))
    return seen.tree


def _updated(before: _Seen, stamps: list[Stamp | None], selection: Selection) -> _Seen | None:
    """After edits alone, only the edited files are read. None if files came or went."""
    files = dict(before.tree.files)
    for path, old, new in zip(before.paths, before.stamps, stamps, strict=True):
        if new is None or new != old:
            role = before.roles.get(path)
            if isinstance(role, str) and os.path.isfile(path):
                files[role] = _content_digest(path, new, selection)
            elif role != _listing(_entries(path)):
                return None
    return _Seen(_tree(before.tree.root, files), before.paths, stamps, None not in stamps, before.roles)


def _tree(root: str, files: Mapping[str, bytes]) -> Tree:
    listing = os.fsencode("\0".join(files)) + b"\0" + b"".join(files.values())
    return Tree(root, files, hashlib.sha256(listing).digest() if files else b"")


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return list(entries)


def _listing(entries: list[os.DirEntry[str]]) -> _Listing:
    return frozenset([(entry.name, entry.is_file(), entry.is_dir()) for entry in entries])


def _content_digest(path: str, now: Stamp | None, selection: Selection) -> bytes:
    if selection.unread:
        return digest_of(now or os.urandom(16))
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 16):
            digest.update(block)
    return digest.digest()


def file_digest(path: str) -> bytes:
    """The SHA-256 of a file; empty if there is none."""
    return next(iter(scan(Selection(path)).files.values()), b"")


def digest_of(*parts: object) -> bytes:
    """For values whose `repr` says all about them."""
    return hashlib.sha256(ascii(parts).encode()).digest()


class _Walk:
    def __init__(self, selection: Selection, before: _Seen | None) -> None:
        self._selection = selection
        self._matches = glob_pattern(selection.glob).fullmatch
        self._depth = depth_of(selection.glob)
        self._earlier_files = before.tree.files if before else {}
        self._earlier_stamps = dict(zip(before.paths, before.stamps, strict=True)) if before else {}
        self._stamps: dict[str, Stamp | None] = {}
        self._files: dict[str, bytes] = {}
        self._roles: dict[str, str | _Listing] = {}

    def result(self) -> _Seen:
        root = base = self._selection.base
        if stat.S_ISDIR(os.stat(base).st_mode):
            self._folder(base, "", (os.path.realpath(base),))
        else:
            root, name = os.path.split(base)
            self._stamps[base] = stamp(base)
            if name.endswith(self._selection.suffixes) and os.path.isfile(base):
                self._file(base, name)
        tree, stamps = _tree(root, dict(sorted(self._files.items()))), list(self._stamps.values())
        return _Seen(tree, list(self._stamps), stamps, None not in stamps, self._roles)

    def _folder(self, path: str, prefix: str, followed: tuple[str, ...]) -> None:
        """`followed` holds the real paths of the links taken to get here, so that a loop of them ends."""
        if prefix.count("/") > MOST_DEPTH:
            raise JkilnError(f"{path} lies deeper than the limit of {MOST_DEPTH} folders")
        self._stamps[path] = stamp(path)
        entries = _entries(path)
        self._roles[path] = _listing(entries)
        suffixes = self._selection.suffixes
        for entry in entries:
            name = prefix + entry.name
            try:
                if entry.is_file():
                    if name.endswith(suffixes) and self._matches(name):
                        self._file(entry.path, name)
                elif entry.is_dir():
                    wanted = entry.name not in NEVER_ENTERED and name != self._selection.without
                    if wanted and prefix.count("/") != self._depth:
                        self._enter(entry, name, followed)
                elif entry.is_symlink():
                    self._stamps[entry.path] = None  # its target may yet appear
            except FileNotFoundError:
                self._stamps[entry.path] = None
                self._roles.pop(entry.path, None)

    def _enter(self, entry: os.DirEntry[str], name: str, followed: tuple[str, ...]) -> None:
        if entry.is_symlink():
            real = os.path.realpath(entry.path)
            here = os.path.realpath(os.path.dirname(entry.path))
            if real in followed or (here + os.sep).startswith(real + os.sep):
                return
            followed = (*followed, real)
        self._folder(entry.path, name + "/", followed)

    def _file(self, path: str, name: str) -> None:
        self._stamps[path] = now = stamp(path)
        unchanged = now is not None and now == self._earlier_stamps.get(path) and name in self._earlier_files
        self._files[name] = (
            self._earlier_files[name] if unchanged else _content_digest(path, now, self._selection)
        )
        self._roles[path] = name
