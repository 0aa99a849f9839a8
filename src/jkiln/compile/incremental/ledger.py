"""The files that incremental compiles wrote to one destination: the only ones that jkiln may delete there.

Several *source sets* may share a destination, and none's files are stale to another. A compile continues the set that
is most like its sources, and takes over any set that has no other source left on disk. A source or a file belongs to
the set that had it last. The sets are also kept in the cache, so that stale classes go even after a restart.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from jkiln.caller import Caller
from jkiln.diagnostics import JkilnError
from jkiln.files.publish import File, holds, publish, single
from jkiln.files.stamps import Stamp, stamp
from jkiln.toolchain.cache import derived_folder


@dataclass(eq=False)
class _SourceSet:
    sources: frozenset[str]  # by absolute path
    files: dict[str, File]
    stamps: dict[str, Stamp | None] = field(default_factory=dict)  # of files known to hold their content

    def likeness(self, sources: frozenset[str]) -> float:
        if sources is self.sources:
            return 1
        return len(self.sources & sources) / (len(self.sources | sources) or 1)

    def without(self, other: _SourceSet) -> _SourceSet:
        files = {path: file for path, file in self.files.items() if path not in other.files}
        return _SourceSet(self.sources - other.sources, files, self.stamps)


class Ledger:
    def __init__(self, destination: str, caller: Caller, owns_files: bool = True) -> None:
        self.destination = destination
        name = hashlib.sha256(ascii(destination).encode()).hexdigest()[:32]
        self._record = derived_folder(caller, "outputs") / name
        self._sets: list[_SourceSet] = []
        self._continued: list[_SourceSet] = []  # by the compile in hand
        self._named: object = None
        self._sources: frozenset[str] = frozenset()
        self._folders: dict[str, set[str]] | None = None
        if not owns_files:
            return
        with contextlib.suppress(OSError, ValueError, TypeError, RecursionError):
            self._sets = [
                _SourceSet(
                    frozenset(map(str, sources)),
                    {str(path): File(str(path), b"", str(root)) for path, root in files},
                )
                for sources, files in json.loads(self._record.read_bytes())
            ]

    def begin(self, sources: Sequence[str], directory: str) -> None:
        """Finds the sets that a compile of these sources continues. Nothing changes unless it publishes."""
        if self._named != (sources, directory):
            self._named = (sources, directory)
            self._sources = frozenset([os.path.normpath(os.path.join(directory, name)) for name in sources])
        now = self._sources
        nearest = max(self._sets, key=lambda each: each.likeness(now), default=None)
        continued = [
            each
            for each in self._sets
            if (each is nearest and each.likeness(now))
            or not any(path not in now and os.path.exists(path) for path in each.sources)
        ]
        if continued != self._continued:
            self._continued, self._folders = continued, None

    def outputs_in(self, folder: str) -> set[str]:
        if self._folders is None:
            folders: dict[str, set[str]] = {}
            for path in self._known().files:
                parent, name = os.path.split(path)
                folders.setdefault(parent, set()).add(name)
            self._folders = folders
        return self._folders.get(folder, set())

    def _known(self) -> _SourceSet:
        if len(self._continued) == 1:
            return self._continued[0]
        files = {path: file for each in self._continued for path, file in each.files.items()}
        return _SourceSet(frozenset(), files)

    @contextlib.contextmanager
    def replacing(self, files: Sequence[File]) -> Iterator[tuple[list[File], list[File]]]:
        """Yields the files to write and the files to remove, and records that this was done."""
        known, stamps, pending = self._known(), {}, []
        for file in files:
            path = file.path
            try:
                seen = stamp(path)
            except OSError:
                pending.append(file)
                continue
            vouched = seen is not None and known.stamps.get(path) == seen and known.files.get(path) == file
            if vouched or holds(path, file.content):
                stamps[path] = seen
            else:
                pending.append(file)
        now = {file.path: file for file in files}
        stale = []
        if now.keys() != known.files.keys() or not (
            known in self._sets and known.likeness(self._sources) == 1
        ):
            stale = [file for path, file in known.files.items() if path not in now]
            self._save(known.files | now)  # until publishing has ended, either may be on disk
        if any(file.path.endswith(".java") for file in stale):  # a generated source may be the user's by now
            adopted = {os.path.realpath(source) for each in self._sets for source in each.sources}
            stale = [file for file in stale if os.path.realpath(file.path) not in adopted]
        yield pending, stale
        if len(now) != len(self._known().files):
            self._save(now)
        current = self._known()
        current.sources, current.files, current.stamps = self._sources, now, stamps

    def _save(self, files: dict[str, File]) -> None:
        current = _SourceSet(self._sources, files)
        others = (each.without(current) for each in self._sets if each not in self._continued)
        self._sets = [current, *(each for each in others if each.files)]
        self._continued, self._folders = [current], None
        record = [
            (list(each.sources), [(file.path, file.root) for file in each.files.values()])
            for each in self._sets
        ]
        # A cache that cannot be written costs only the clean-up after a restart.
        with contextlib.suppress(JkilnError):
            publish([single(self._record, json.dumps(record).encode())])

    def __getstate__(self) -> object:
        """A sandbox needs the names alone."""
        self.outputs_in("")
        return {"_folders": self._folders}
