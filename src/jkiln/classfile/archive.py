"""Reads zip archives by their central directory, several times faster than `zipfile` opens one.

An archive keeps no file open, so any number can stay cached. Each entry is checked against its CRC,
which also catches a file that was replaced after its directory was read.
"""

from __future__ import annotations

import os
import re
import struct
import time
import zlib
from collections.abc import Iterable
from typing import Final

from jkiln.classfile.errors import ArchiveError

MAX_ENTRY_BYTES: Final = 64 << 20  # unpacked; a class file of 65,535 constants stays well below
MAX_DIRECTORY_BYTES: Final = 256 << 20  # some two million entries
MAX_UNPACKED_BYTES: Final = 2 << 30  # of the entries that are read together
MAX_NAME_BYTES: Final = 4096
MAX_FOLDERS: Final = 100  # above one entry; each gets an entry of its own in a jar that jkiln writes

_END_SIZE: Final = 22
_END64_SIZE: Final = 76  # the zip64 end record and its locator
_ENTRY_SIZE: Final = 46
_LOCAL_SIZE: Final = 30
_IN_ZIP64: Final = 0xFFFFFFFF
_STORED: Final = 0
_DEFLATED: Final = 8
_OUTSIDE: Final = re.compile(r"\A[/\\]|(?:\A|[/\\])\.\.(?:[/\\]|\Z)")


def name_fault(name: str) -> str | None:
    """Why an entry of this name is neither unpacked nor written."""
    if len(name.encode(errors="replace")) > MAX_NAME_BYTES or name.count("/") > MAX_FOLDERS:
        return f"the entry {name[:80]}... passes the limit of {MAX_NAME_BYTES} bytes or {MAX_FOLDERS} folders in a name"
    if (".." in name or name.startswith(("/", "\\"))) and _OUTSIDE.search(name):
        return f"the entry {name} points outside the jar"
    return None


class Archive:
    """`entries` maps each file's name to a handle for `read`. Raises ArchiveError and OSError."""

    def __init__(self, path: str) -> None:
        self.path: Final = path
        self.entries: Final[dict[str, int]] = {}
        self._origin = 0  # the size of what precedes the archive proper, such as a launch script
        self.directory: Final = self._read_directory()
        try:
            self._index()
        except IndexError:
            raise ArchiveError(path, "invalid CEN header (bad header size)") from None

    def _read_directory(self) -> bytes:
        with open(self.path, "rb") as file:
            size = file.seek(0, os.SEEK_END)
            start = file.seek(max(0, size - 0xFFFF - _END_SIZE - _END64_SIZE))
            tail = file.read()
            at = tail.rfind(b"PK\5\6", 0, max(0, len(tail) - _END_SIZE + 4))
            if at < 0:
                raise ArchiveError(self.path, "zip END header not found" if size else "zip file is empty")
            length, offset = struct.unpack_from("<LL", tail, at + 12)
            if at >= _END64_SIZE and tail.startswith(b"PK\6\6", at - _END64_SIZE):
                at -= _END64_SIZE
                length, offset = struct.unpack_from("<QQ", tail, at + 40)
            self._origin = start + at - length - offset
            if self._origin < 0:
                raise ArchiveError(self.path, "invalid END header (bad central directory offset)")
            if length > MAX_DIRECTORY_BYTES:
                raise ArchiveError(
                    self.path, f"its directory passes the limit of {MAX_DIRECTORY_BYTES >> 20} MiB"
                )
            file.seek(self._origin + offset)
            return file.read(length)

    def _index(self) -> None:
        directory = self.directory
        at = 0
        while at < len(directory):
            if directory[at] != 80 or directory[at + 1] != 75 or directory[at + 2] != 1:
                raise ArchiveError(self.path, "invalid CEN header (bad signature)")
            end = at + _ENTRY_SIZE + self._u2(at + 28)
            if directory[end - 1] != 47:
                self.entries[directory[at + _ENTRY_SIZE : end].decode("utf-8", "replace")] = at
            at = end + self._u2(at + 30) + self._u2(at + 32)

    def _u2(self, at: int) -> int:
        return self.directory[at] | self.directory[at + 1] << 8

    def modified(self, handle: int) -> float:
        day, clock = self._u2(handle + 14), self._u2(handle + 12)
        date = (1980 + (day >> 9), day >> 5 & 15, day & 31)
        return time.mktime((*date, clock >> 11, clock >> 5 & 63, (clock & 31) * 2, 0, 0, -1))

    def unpacked_size(self, handles: Iterable[int]) -> int:
        """As the directory states it. Reading never yields more, whatever the data holds."""
        try:
            return sum([self._extent(handle)[0] for handle in handles])
        except struct.error:
            raise ArchiveError(self.path, "invalid CEN header (bad zip64 field)") from None

    def unpack(self, suffix: str = "", room: int = MAX_UNPACKED_BYTES) -> dict[str, bytes]:
        """Every entry whose name ends so. Names and sizes are checked before anything is inflated."""
        handles = {name: handle for name, handle in self.entries.items() if name.endswith(suffix)}
        for name in handles:
            if fault := name_fault(name):
                raise ArchiveError(self.path, fault)
        if self.unpacked_size(handles.values()) > room:
            raise ArchiveError(self.path, f"unpacked, it passes the limit of {room >> 20} MiB")
        return {name: self.read(handle, room) for name, handle in handles.items()}

    def read(self, handle: int, most: int = MAX_ENTRY_BYTES) -> bytes:
        try:
            return self._read(handle, most)
        except (zlib.error, struct.error, ValueError, OverflowError) as error:
            name = self.directory[handle + _ENTRY_SIZE : handle + _ENTRY_SIZE + self._u2(handle + 28)]
            raise ArchiveError(self.path, f"{name.decode('utf-8', 'replace')}: {error}") from None

    def _read(self, handle: int, most: int) -> bytes:
        checksum = struct.unpack_from("<L", self.directory, handle + 16)[0]
        size, packed_size, offset = self._extent(handle)
        if size > most:
            raise ValueError(f"larger than the limit of {most >> 20} MiB")
        if packed_size > 8 * size + 1024:  # else many small entries could each have the whole file read
            raise ValueError("its size or checksum is wrong")
        with open(self.path, "rb", buffering=0) as file:
            end = os.fstat(file.fileno()).st_size
            file.seek(min(self._origin + offset, end))
            signature, name_size, extra_size = struct.unpack("<4s22xHH", file.read(_LOCAL_SIZE))
            if signature != b"PK\3\4":
                raise ValueError("invalid LOC header (bad signature)")
            file.seek(name_size + extra_size, os.SEEK_CUR)
            content = file.read(min(packed_size, end))
        method = self._u2(handle + 10)
        if method == _DEFLATED:
            content = zlib.decompressobj(-zlib.MAX_WBITS).decompress(content, size + 1)
        elif method != _STORED:
            raise ValueError(f"unsupported compression method {method}")
        if len(content) != size or zlib.crc32(content) != checksum:
            raise ValueError("its size or checksum is wrong")
        return content

    def _extent(self, handle: int) -> list[int]:
        """An entry's size, packed size and offset, which is the order of their zip64 forms."""
        packed_size, size, offset = struct.unpack_from("<LL14xL", self.directory, handle + 20)
        extent: list[int] = [size, packed_size, offset]
        at = handle + _ENTRY_SIZE + self._u2(handle + 28)
        end = at + self._u2(handle + 30)
        while _IN_ZIP64 in extent and at < end:
            kind, length = struct.unpack_from("<HH", self.directory, at)
            if kind == 1:
                wide = [index for index in range(3) if extent[index] == _IN_ZIP64]
                for place, index in enumerate(wide):
                    extent[index] = struct.unpack_from("<Q", self.directory, at + 4 + 8 * place)[0]
                break
            at += 4 + length
        return extent
