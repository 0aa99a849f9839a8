"""Child processes that are slow to start, kept idle for the next request that they suit."""

from __future__ import annotations

import atexit
import threading
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from jkiln.files import memo


class Child(Protocol):
    @property
    def alive(self) -> bool: ...

    def close(self) -> None: ...


C = TypeVar("C", bound=Child)


class IdlePool(Generic[C]):
    """Make these at module level only: each is emptied when the process has long been idle, and when it ends."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._lock = threading.Lock()
        self._idle: list[C] = []
        memo.on_release(self.close)
        atexit.register(self.close)

    def take(self, suits: Callable[[C], bool]) -> C | None:
        """The one that was used last. It is the caller's to close, or to `keep`."""
        with self._lock:
            child = next((child for child in reversed(self._idle) if suits(child) and child.alive), None)
            if child is not None:
                self._idle.remove(child)
            return child

    def keep(self, child: C) -> None:
        """Past the capacity, the one that has been idle longest is closed."""
        with self._lock:
            self._idle.append(child)
            surplus = self._idle.pop(0) if len(self._idle) > self._capacity else None
        if surplus is not None:
            surplus.close()

    def close(self) -> None:
        with self._lock:
            closing, self._idle = self._idle, []
        for child in closing:
            child.close()
