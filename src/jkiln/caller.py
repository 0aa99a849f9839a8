"""Who asked: the directory and environment that a request must see, and its way to cancel.

The server works for many callers at once, so code below `cli/` takes these from a `Caller` and never
from the process.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO


class Cancelled(Exception):
    """The caller no longer wants the result."""


class Cancellation:
    """A flag that any thread may raise, with callbacks for work that cannot poll it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callbacks: list[Callable[[], object]] = []
        self.requested = False

    def cancel(self) -> None:
        with self._lock:
            self.requested = True
            for callback in self._callbacks:
                callback()

    def check(self) -> None:
        if self.requested:
            raise Cancelled

    @contextmanager
    def holding(self, lock: threading.Lock | threading.Semaphore) -> Iterator[None]:
        """Like `with lock`, but a cancelled request stops waiting for it."""
        while not lock.acquire(timeout=0.1):
            self.check()
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def on_cancel(self, callback: Callable[[], object]) -> Iterator[None]:
        """Calls `callback`, from the cancelling thread, if the request is cancelled inside the block."""
        with self._lock:
            self.check()
            self._callbacks.append(callback)
        try:
            yield
        finally:
            with self._lock:
                self._callbacks.remove(callback)


@dataclass(frozen=True)
class Caller:
    directory: Path
    environ: Mapping[str, str]
    progress: TextIO | None = None  # where downloads report, if the caller wants to see that
    cancellation: Cancellation = field(default_factory=Cancellation)
    resident: bool = False  # whether this process goes on to serve more requests, so that warming pays
