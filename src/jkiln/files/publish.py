"""Replaces outputs so that a failure changes nothing and no file is ever seen half-written.

Every new file is first written into a staging folder under its root. Only when all are written are they
renamed into place, those of a new folder all at once. A root is locked meanwhile, so a staging folder found
there belongs to a killed process.

The outcome is that of writing in place, as javac does: a symbolic link is written through, a replaced file keeps
its mode and owner, and a device or a pipe stays one.
"""

from __future__ import annotations

import contextlib
import errno
import functools
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jkiln.diagnostics import JkilnError

STAGING = ".jkiln-staging"


class File(NamedTuple):
    """`path` is absolute. `root` is the output folder above it, or its own folder."""

    path: str
    content: bytes
    root: str


class _Change(NamedTuple):
    file: File  # with the path behind any link
    old: os.stat_result | None


def single(path: str | os.PathLike[str], content: bytes) -> File:
    return File(os.fspath(path), content, os.path.dirname(path))


def behind_links(path: str | os.PathLike[str]) -> str:
    """The real path. A link such as /dev/stdout stays, if it leads to a pipe, which has none."""
    real = os.path.realpath(path)
    return os.fspath(path) if os.path.exists(path) and not os.path.exists(real) else real


def publish(files: Sequence[File], stale: Iterable[File] = (), touch: bool = False) -> None:
    """Writes `files`, then removes each `stale` file and the folders that this empties below its root.

    A file that already has its content is left alone; with `touch` it gets the current time, as if written.
    The content of a stale file plays no part.
    """
    changed: list[_Change] = []
    same: list[File] = []
    exists = functools.cache(os.path.exists)
    for file in files:
        old = _status(file.path) if exists(file.path.rpartition(os.sep)[0] or os.sep) else None
        if old is not None and stat.S_ISLNK(old.st_mode):
            file = single(behind_links(file.path), file.content)
            old = _status(file.path)
        if (
            old
            and old.st_size == len(file.content)
            and stat.S_ISREG(old.st_mode)
            and holds(file.path, file.content)
        ):
            same.append(file)
        else:
            changed.append(_Change(file, old))
    if changed:
        with contextlib.ExitStack() as cleanup:
            _Publication(cleanup).run(changed)
    if touch:
        for file in same:
            os.utime(file.path)
    for file in stale:
        _remove(file)


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def holds(path: str, content: bytes) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(len(content) + 1) == content
    except OSError:
        return False


def _write(path: str, content: bytes, like: os.stat_result | None = None) -> None:
    """Without a file object, whose making costs as much as a class file's writing."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0), 0o666)
    try:
        if like is not None and sys.platform != "win32":
            _inherit(descriptor, like)
        while content:
            content = content[os.write(descriptor, content) :]
    finally:
        os.close(descriptor)


def _inherit(descriptor: int, old: os.stat_result) -> None:
    """As far as this user and the file system allow."""
    new = os.fstat(descriptor)
    if new.st_mode != old.st_mode:
        with contextlib.suppress(OSError):
            os.fchmod(descriptor, old.st_mode & 0o777)
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        with contextlib.suppress(OSError):
            os.fchown(descriptor, -1, old.st_gid)
            os.fchown(descriptor, old.st_uid, -1)


def _remove(file: File) -> None:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(file.path)
    folder = os.path.dirname(file.path)
    with contextlib.suppress(OSError):  # the first folder that still holds something
        while folder.startswith(file.root + os.sep):
            os.rmdir(folder)
            folder = os.path.dirname(folder)


class _Publication:
    def __init__(self, cleanup: contextlib.ExitStack) -> None:
        self._cleanup = cleanup
        self._made: list[str] = []
        self._path = ""  # what a failure is about

    def run(self, changes: list[_Change]) -> None:
        regular: list[_Change] = []
        others: list[File] = []
        for change in changes:
            if change.old is None or stat.S_ISREG(change.old.st_mode):
                regular.append(change)
            else:
                others.append(change.file)
        try:
            # A folder or a loop of links fails here, and a pipe waits for its reader, before any lock is held.
            for self._path, content, _ in others:
                _write(self._path, content)
            for staged, path in self._stage(regular):
                self._path = path
                _rename(staged, path)
        except BaseException as error:
            self._cleanup.close()
            for folder in reversed(self._made):
                with contextlib.suppress(OSError):
                    os.rmdir(folder)
            if isinstance(error, OSError):
                raise JkilnError(f"cannot write {self._path}: {error.strerror}") from None
            raise

    def _stage(self, changes: list[_Change]) -> list[tuple[str, str]]:
        """Returns the renames to make: of single files, and of new folders with all that they hold."""
        firsts = {os.path.dirname(file.path): file for file, _ in reversed(changes)}
        for self._path, _, root in firsts.values():
            self._make(root)
        tops = {folder: _highest_missing(folder) for folder in firsts}
        roots: dict[str, str] = {}  # for each folder, the folder whose staging serves it
        for folder, (self._path, _, root) in firsts.items():
            roots[folder] = _root_for(os.path.dirname(tops[folder]) or folder, root)
        for self._path in sorted(set(roots.values())):
            self._claim(self._path)
        staged: dict[str, str] = {}

        def place(path: str, folder: str) -> str:
            return staged.setdefault(path, f"{roots[folder]}{os.sep}{STAGING}{os.sep}{len(staged)}")

        new = {folder: place(top, folder) + folder[len(top) :] for folder, top in tops.items() if top}
        for self._path, stand_in in new.items():
            os.makedirs(stand_in, exist_ok=True)
        for (self._path, content, _), old in changes:
            folder, name = os.path.split(self._path)
            if self._path in self._made:  # for another output
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
            _write(
                f"{new[folder]}{os.sep}{name}" if folder in new else place(self._path, folder), content, old
            )
        return [(stand_in, path) for path, stand_in in staged.items()]

    def _make(self, folder: str) -> None:
        if not os.path.lexists(folder):
            self._make(os.path.dirname(folder))
            with contextlib.suppress(FileExistsError):
                os.mkdir(folder)
                self._made.append(folder)

    def _claim(self, root: str) -> None:
        if sys.platform != "win32":
            import fcntl

            descriptor = os.open(root, os.O_RDONLY)
            self._cleanup.callback(os.close, descriptor)
            with contextlib.suppress(OSError):  # some network file systems lock no folders
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        staging = os.path.join(root, STAGING)
        if os.path.lexists(staging):  # its files would pass their modes on
            shutil.rmtree(staging, ignore_errors=True)
        os.makedirs(staging, exist_ok=True)
        self._cleanup.callback(shutil.rmtree, staging, ignore_errors=True)


def _root_for(folder: str, root: str) -> str:
    """A rename cannot cross file systems, and must not be the step that finds a folder read-only."""
    status = os.stat(folder)
    if not stat.S_ISDIR(status.st_mode):
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
    usable = os.access(folder, os.W_OK) and os.access(root, os.W_OK) and os.stat(root).st_dev == status.st_dev
    return os.path.realpath(root if usable else folder)


def _highest_missing(folder: str) -> str:
    """The folder or the ancestor of it that must be made first; empty if it exists."""
    missing = ""
    while not os.path.lexists(folder):
        missing, folder = folder, os.path.dirname(folder)
    return missing


def _rename(staged: str, path: str) -> None:
    try:
        os.replace(staged, path)
    except OSError:
        if not (os.path.isdir(staged) and os.path.isdir(path)):
            raise
        for name in os.listdir(staged):  # another process has made the folder meanwhile
            _rename(os.path.join(staged, name), os.path.join(path, name))
