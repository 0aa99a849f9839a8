"""Keeps the cache's `derived` folder bounded, under processes of any version that are using it.

An *entry* is `derived/<version>/<kind>/<name>`. One that is a folder holds things that were built, and has a *lease*:
a file whose time is that of its last use, and which every process that uses the folder holds open, with a shared
lock, until it ends. An entry that is a file is a small record. Once a day, whichever process comes first removes
what has aged, and then the folders used longest ago until the rest fit. A folder is renamed away under the
exclusive lock, so nobody sees half of one. Windows has no such locks, but refuses the renaming while a file is open.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import threading
import time
from pathlib import Path

DAY = 86_400  # seconds
FOLDER_AGE = 30 * DAY
RECORD_AGE = 365 * DAY  # they are tiny, and some say which stale classes are jkiln's to delete
LEAST_AGE = DAY  # covers the programs that jkiln started, which hold no lease
MOST_BYTES = 1 << 30
MOST_LEASES = 128  # each costs a descriptor; further folders are only marked as used
LEASE = ".lease"
LAST_PRUNED = ".pruned"
_REMOVED = ".removed"
# Nothing else is jkiln's to remove, whatever else the user keeps in a folder of this name.
KINDS = ("empty-modules", "java", "junit", "legacy", "manifests", "outputs")
_VERSION = "[0-9]*.[0-9]*.[0-9]*"
_HANDED_OUT = "jkiln-bpf-runtime.jar"  # users' class paths name it

_leases: dict[Path, int] = {}
_guard = threading.Lock()


def lease(folder: Path) -> None:
    """Makes the folder, and keeps it from being removed while this process lives."""
    path = folder / LEASE
    with _guard, contextlib.suppress(OSError):  # a cache that is read-only here is still of use
        while folder not in _leases or not _is_at(_leases[folder], path):
            if folder in _leases:
                os.close(_leases.pop(folder))
            folder.mkdir(parents=True, exist_ok=True)
            _leases[folder] = os.open(path, os.O_RDONLY | os.O_CREAT, 0o666)
            _lock(_leases[folder], exclusive=False)
        if len(_leases) > MOST_LEASES:
            os.close(_leases.pop(folder))
        os.utime(path)


def prune_daily(derived: Path) -> None:
    with contextlib.suppress(OSError):
        mark = derived / LAST_PRUNED
        if not mark.exists() or abs(time.time() - mark.stat().st_mtime) > DAY:
            mark.touch()
            prune(derived)


def prune(derived: Path, most_bytes: int = MOST_BYTES) -> None:
    now, folders = time.time(), []
    kinds = [folder for kind in KINDS for folder in derived.glob(f"{_VERSION}/{kind}")]
    for entry in [entry for kind in kinds for entry in kind.glob("*")]:
        with contextlib.suppress(OSError):
            if entry.parent.parent.is_symlink() or entry.parent.is_symlink() or entry.is_symlink():
                continue
            if (entry / _HANDED_OUT).exists():
                continue
            if entry.name.endswith(_REMOVED) and entry.name.startswith("."):
                shutil.rmtree(entry)
            elif entry.is_dir():
                if not (entry / LEASE).exists():  # its age counts from now, since nothing tells of its use
                    (entry / LEASE).touch()
                folders.append(((entry / LEASE).stat().st_mtime, size_of(entry), entry))
            elif now - entry.stat().st_mtime > RECORD_AGE:
                entry.unlink()
    total = sum(size for _, size, _ in folders)
    for used, size, folder in sorted(folders):
        age = LEAST_AGE if total > most_bytes else FOLDER_AGE
        if now - used > age and _remove(folder, used):
            total -= size
    for folder in (*kinds, *(kind.parent for kind in kinds)):
        with contextlib.suppress(OSError):  # it is not empty
            if now - folder.stat().st_mtime > LEAST_AGE:
                folder.rmdir()


def size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def _remove(folder: Path, used: float) -> bool:
    away = folder.with_name(f".{folder.name}{_REMOVED}")
    try:
        with open(folder / LEASE, "r+b") as file:
            _lock(file.fileno(), exclusive=True)
            if os.fstat(file.fileno()).st_mtime != used or not _is_at(file.fileno(), folder / LEASE):
                return False
            if sys.platform == "win32":
                file.close()
            folder.rename(away)
    except OSError:
        with contextlib.suppress(OSError):
            os.utime(folder / LEASE)  # it is in use now
        return False
    shutil.rmtree(away, ignore_errors=True)
    return True


def _lock(descriptor: int, exclusive: bool) -> None:
    """The exclusive lock is not waited for."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if exclusive else fcntl.LOCK_SH)


def _is_at(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), os.stat(path))
    except FileNotFoundError:
        return False
