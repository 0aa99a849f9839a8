"""The user's cache folder, and how a folder in it is built exactly once and never seen half-made."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from jkiln import __version__
from jkiln.caller import Caller
from jkiln.toolchain import places, pruning

SEALED_TIME = 1_000_000_000  # any write moves a file's time off this one


def cache_root(caller: Caller) -> Path:
    return Path(places.cache_folder(caller.environ, str(caller.directory)))


def derived_root(caller: Caller) -> Path:
    return (cache_root(caller) / "derived").resolve()


def derived_folder(caller: Caller, kind: str) -> Path:
    """Where this version of jkiln keeps disposable results of one kind. It may not exist yet."""
    assert kind in pruning.KINDS
    return derived_root(caller) / __version__ / kind


def build_once(
    target: Path, build: Callable[[Path], Path], caller: Caller, is_good: Callable[[Path], bool] = Path.exists
) -> Path:
    """Makes `target` unless it is good, one process at a time.

    `build` gets an empty scratch folder and returns what to rename to `target`. A scratch folder that a
    killed process left is removed by the next one.
    """
    if is_good(target):
        return target
    import filelock

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(target.with_name(f".{target.name}.lock"))
    while not lock.is_locked:
        caller.cancellation.check()
        try:
            lock.acquire(timeout=0.2)
        except filelock.Timeout:
            continue
    scratch = target.with_name(f".{target.name}.partial")
    try:
        if not is_good(target):
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            build(scratch).replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()
    return target


def build_sealed(target: Path, build: Callable[[Path], Path], caller: Caller) -> Path:
    """Like `build_once`, for one derived file, which is built again if anything has written to it since.

    It belongs in a folder of its own within a `derived_folder`, which is then kept while this process lives.
    """
    derived = derived_root(caller)
    if target.parents[3:4] == (derived,):
        pruning.lease(target.parent)
        pruning.prune_daily(derived)

    def seal(scratch: Path) -> Path:
        built = build(scratch)
        os.utime(built, (SEALED_TIME, SEALED_TIME))
        return built

    return build_once(target, seal, caller, _is_sealed)


def _is_sealed(file: Path) -> bool:
    try:
        return file.stat().st_mtime == SEALED_TIME
    except FileNotFoundError:
        return False
