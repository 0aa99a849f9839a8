"""An error that compiled modules raise, and may not define.

mypyc gives a subclass of an uncompiled class one slot for its attributes and its weak references, on which
Python's collector crashes.
"""

from __future__ import annotations

from jkiln.diagnostics import JkilnError


class ArchiveError(JkilnError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"error reading {path}; {reason}")
