"""Merges class folders and jars into the entries of one jar, so that it behaves as their class path did.

The first entry of a name wins, as on a class path, except for files that are looked up in every jar (service
lists) and for legal notices: those are joined.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from jkiln.classfile import manifest as manifests
from jkiln.classfile.archive import MAX_UNPACKED_BYTES, Archive
from jkiln.diagnostics import JkilnError
from jkiln.files.memo import Memo
from jkiln.project.trees import Selection, file_digest, scan

_FACTORIES = re.compile(r"META-INF/spring(/aot)?\.factories")
_JOINED = re.compile(
    r"META-INF/(services/[^/]+|spring/.+\.imports|spring\.(handlers|schemas)|sisu/[^/]+|(?i:licen[cs]e|notice)[^/]*)"
)
# Signatures no longer match, and the rest describes the jar that it came from.
_DROPPED = re.compile(
    r"(?i:META-INF/([^/]+\.(SF|RSA|DSA|EC)|SIG-[^/]+|MANIFEST\.MF|INDEX\.LIST))|(META-INF/versions/\d+/)?module-info\.class"
)

_unpacked: Memo[bytes, dict[str, bytes]] = Memo(capacity=64 << 20)  # bytes


class Merger:
    def __init__(self) -> None:
        self._first: dict[str, bytes] = {}
        self._versions: dict[str, dict[bytes, None]] = {}  # of each file that is joined, in order
        self.multi_release = False
        self._room = MAX_UNPACKED_BYTES

    @property
    def entries(self) -> dict[str, bytes]:
        return self._first | {name: _join(name, *versions) for name, versions in self._versions.items()}

    def add(self, files: Mapping[str, bytes], foreign: bool = False) -> None:
        for name, content in files.items():
            if foreign and _DROPPED.fullmatch(name):
                continue
            earlier = self._first.setdefault(name, content)
            if earlier != content and (_FACTORIES.fullmatch(name) or _JOINED.fullmatch(name)):
                self._versions.setdefault(name, {earlier: None})[content] = None

    def add_library(self, path: str) -> None:
        if os.path.isdir(path):
            tree = scan(Selection(path))
            self.add({name: tree.read(name) for name in tree.files}, foreign=True)
            return
        contents = self._unpack(path)
        if re.search(rb"(?im)^Multi-Release: *true", contents.get(manifests.PATH, b"")):
            self.multi_release = True
        self.add(contents, foreign=True)

    def add_jar(self, path: str) -> None:
        """One of the user's own, of which nothing is left out."""
        self.add(self._unpack(path))

    def _unpack(self, path: str) -> dict[str, bytes]:
        archive = Archive(path)
        size = archive.unpacked_size(archive.entries.values())
        self._room -= size
        if self._room < 0:
            raise JkilnError(
                f"{path}: the merged jars pass the limit of {MAX_UNPACKED_BYTES >> 30} GiB unpacked"
            )
        digest = file_digest(path)
        if (contents := _unpacked.get(digest)) is None:
            _unpacked.put(digest, contents := archive.unpack(), size)
        return contents


def _join(name: str, *versions: bytes) -> bytes:
    joined = b"\n".join([*(version.rstrip(b"\r\n") for version in versions[:-1]), versions[-1]])
    return _join_lists(joined) if _FACTORIES.fullmatch(name) else joined


def _join_lists(properties: bytes) -> bytes:
    """In Spring's factories a key's value is a list of classes, and a second key would replace the first."""
    lists: dict[bytes, list[bytes]] = {}
    for line in re.sub(rb"\\\r?\n", b"", re.sub(rb"(?m)^[ \t]*[#!].*$", b"", properties)).splitlines():
        key, equals, value = line.partition(b"=")
        if equals:
            lists.setdefault(key.strip(), []).extend(filter(None, map(bytes.strip, value.split(b","))))
    return b"".join(key + b"=" + b",".join(dict.fromkeys(names)) + b"\n" for key, names in lists.items())
