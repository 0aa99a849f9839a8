"""Writes reproducible jars: the manifest first, then entries by name, all with one fixed time.

The zip records (APPNOTE 4.3) are packed here because `zipfile` cannot take an entry that is already
compressed, and an incremental build compresses only the few that changed.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Mapping

from jkiln.classfile import manifest as manifests
from jkiln.classfile.archive import name_fault
from jkiln.diagnostics import JkilnError
from jkiln.files.memo import Memo

MOST_BYTES = 0xFFFF_FFFF  # past this, offsets would need zip64 fields of their own
# 1980-02-01 00:00, which every time zone can still show as a date that zip allows.
_DOS_TIME, _DOS_DATE = 0, (2 << 5) | 1
_UTF8_NAMES = 1 << 11
_STORED, _DEFLATED = 0, 8
_JAR_MAGIC = b"\xfe\xca\0\0"  # the extra field by which `file` and the JDK tell a jar from a zip

_SHARED_FIELDS = struct.Struct("<5H3L2H")
_CENTRAL_TAIL = struct.Struct("<3H2L")

_deflated: Memo[bytes, bytes] = Memo(capacity=64 << 20)


def write_jar(
    entries: Mapping[str, bytes], manifest: manifests.Manifest | None = None, compress: bool = True
) -> bytes:
    """`entries` maps names such as "a/B.class" to content. Without `manifest`, theirs is used, or a plain one."""
    if manifest is None:
        manifest = manifests.parse(entries.get(manifests.PATH, b""), manifests.PATH)
    for name in entries:
        if fault := name_fault(name):
            raise JkilnError(fault)
    contents = {"META-INF/": b"", manifests.PATH: manifests.render(manifest)}
    for name in sorted({*entries, *_folders(entries)} - contents.keys()):
        contents[name] = entries.get(name, b"")

    body: list[bytes] = []
    directory: list[bytes] = []
    offset = 0
    for name, content in contents.items():
        method = _DEFLATED if compress and content else _STORED
        data = _deflate(content) if method == _DEFLATED else content
        if offset + max(len(data), len(content)) > MOST_BYTES:
            raise JkilnError(f"the jar would pass the limit of 4 GiB at its entry {name}")
        encoded, extra = name.encode(errors="surrogateescape"), b"" if offset else _JAR_MAGIC
        fields = _SHARED_FIELDS.pack(
            20, _UTF8_NAMES, method, _DOS_TIME, _DOS_DATE,
            zlib.crc32(content), len(data), len(content), len(encoded), len(extra),
        )  # fmt: skip
        local = b"PK\3\4" + fields + encoded + extra
        body += (local, data)
        directory += (b"PK\1\2\24\0", fields, _CENTRAL_TAIL.pack(0, 0, 0, 0, offset), encoded, extra)
        offset += len(local) + len(data)
    central = b"".join(directory)
    return b"".join((*body, central, _end_records(len(contents), len(central), offset)))


def _folders(entries: Mapping[str, bytes]) -> set[str]:
    """Class-path scanners find a package only through its folder's entry."""
    folders = set()
    for name in entries:
        while (name := name.rpartition("/")[0]) and name + "/" not in folders:
            folders.add(name + "/")
    return folders


def _deflate(content: bytes) -> bytes:
    data = _deflated.get(content)
    if data is None:
        data = zlib.compress(content, level=1, wbits=-zlib.MAX_WBITS)
        _deflated.put(content, data, len(content) + len(data))
    return data


def _end_records(count: int, size: int, offset: int) -> bytes:
    short = min(count, 0xFFFF)
    end = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, short, short, size, offset, 0)
    if count < 0xFFFF:
        return end
    end64 = struct.pack("<4sQ2H2L4Q", b"PK\6\6", 44, 45, 45, 0, 0, count, count, size, offset)
    return end64 + struct.pack("<4sLQL", b"PK\6\7", 0, offset + size, 1) + end
