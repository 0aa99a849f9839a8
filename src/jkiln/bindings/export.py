"""Writes generated sources to disk for IDEs, a folder for each group.

A record in the export's folder lists the files that jkiln put there. Only those are ever removed.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jkiln.bindings.group import Bindings
from jkiln.diagnostics import JkilnError
from jkiln.files.bounded import read_bounded
from jkiln.files.publish import File, holds, publish

RECORD = ".jkiln-bindings.json"
FORMAT = 1
MOST_BYTES = 64 << 20


@dataclass(frozen=True)
class Export:
    files: list[File]
    stale: list[File]

    def is_published(self) -> bool:
        return not self.stale and all(holds(file.path, file.content) for file in self.files)

    def publish(self) -> list[str]:
        """Returns the sources' paths."""
        publish(self.files, self.stale)
        return [file.path for file in self.files if file.path.endswith(".java")]


def prepare(generated: Sequence[Bindings], folder: Path, complete: bool = False) -> Export:
    """Writes nothing yet. With `complete`, earlier exports of other groups are stale as well."""
    root = os.path.realpath(folder)
    if os.path.exists(root) and not os.path.isdir(root):
        raise JkilnError(f"cannot export bindings to {folder}: it is not a folder")
    groups = {bindings.group.name: bindings.sources for bindings in generated}
    if complete:
        groups = {name: {} for name in exported_groups(Path(root))} | groups
    files: list[File] = []
    stale: list[File] = []
    for name, sources in groups.items():
        if name in ("", ".", "..") or {"/", os.sep, "\0"} & set(name):
            raise JkilnError(f"cannot export the bindings '{name}': their name cannot be a folder's")
        home = os.path.join(root, name)
        gone = [path for path in _recorded(home) if path not in sources]
        stale += (File(os.path.join(home, path), b"", root) for path in gone if _inside(home, path))
        files += (File(os.path.join(home, path), text.encode(), root) for path, text in sources.items())
        record = json.dumps({"format": FORMAT, "files": list(sources)}, indent=1) + "\n"
        (files if sources else stale).append(File(os.path.join(home, RECORD), record.encode(), root))
    return Export(files, stale)


def exported_groups(folder: Path) -> list[str]:
    return sorted(record.parent.name for record in folder.glob(f"*/{RECORD}"))


def _recorded(home: str) -> list[str]:
    """A damaged record owns nothing."""
    path = Path(home, RECORD)
    try:
        record = json.loads(read_bounded(path, MOST_BYTES, f"the export record {path}"))
        version, names = record["format"], list(record["files"])
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []
    if version != FORMAT:
        raise JkilnError(f"{path} has format {version}, and this jkiln knows {FORMAT}", "upgrade jkiln")
    return [name for name in names if isinstance(name, str) and name.endswith(".java") and "\0" not in name]


def _inside(home: str, name: str) -> bool:
    path = os.path.join(home, name)
    return os.path.isfile(path) and os.path.realpath(path).startswith(os.path.realpath(home) + os.sep)
