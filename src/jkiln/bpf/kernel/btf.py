"""Reads BTF, the kernel's description of its own types (Documentation/bpf/btf.rst).

A type is three words (name, kind and count, size or target) and then entries whose size depends on the kind. One
pass finds where each type starts and indexes the named ones; the rest is decoded only when it is asked for.
"""

from __future__ import annotations

import enum
import functools
import hashlib
import struct
from dataclasses import dataclass
from pathlib import Path

from jkiln.diagnostics import JkilnError
from jkiln.files.bounded import read_bounded
from jkiln.files.memo import Memo
from jkiln.files.stamps import Stamp, stamp

RUNNING_KERNEL = Path("/sys/kernel/btf/vmlinux")
MOST_BYTES = 128 << 20
MOST_NAME_BYTES = 512  # the kernel's own limit
MOST_DEPTH = 64  # of types inside types; the kernel allows 32


class Kind(enum.IntEnum):
    VOID, INT, POINTER, ARRAY, STRUCT, UNION, ENUM, FORWARD, TYPEDEF, VOLATILE = range(10)
    CONST, RESTRICT, FUNCTION, PROTOTYPE, VARIABLE, SECTION, FLOAT, DECLARATION_TAG, TYPE_TAG, ENUM64 = range(
        10, 20
    )


# The words that follow a type's first three: a fixed number, and a number for each entry.
_TAILS = dict.fromkeys(range(1, len(Kind)), (0, 0)) | {
    Kind.INT: (1, 0), Kind.ARRAY: (3, 0), Kind.STRUCT: (0, 3), Kind.UNION: (0, 3), Kind.ENUM: (0, 2),
    Kind.PROTOTYPE: (0, 2), Kind.VARIABLE: (1, 0), Kind.SECTION: (0, 3), Kind.DECLARATION_TAG: (1, 0),
    Kind.ENUM64: (0, 3),
}  # fmt: skip
RECORDS = frozenset({Kind.STRUCT, Kind.UNION})
ENUMS = frozenset({Kind.ENUM, Kind.ENUM64})
_ALIASES = frozenset({Kind.TYPEDEF, Kind.VOLATILE, Kind.CONST, Kind.RESTRICT, Kind.TYPE_TAG})
_HEADER = struct.Struct("=HBBIIIII")


@dataclass(frozen=True)
class BtfType:
    id: int
    kind: Kind
    name: str
    flag: bool  # a record's offsets hold bit widths too; an enum is signed
    size: int  # or the id of the type that it refers to
    tail: tuple[int, ...]


@dataclass(frozen=True)
class BtfMember:
    name: str
    type: int
    bit_offset: int
    bit_width: int


class Btf:
    def __init__(self, data: bytes, origin: str) -> None:
        self._origin = origin
        if len(data) < _HEADER.size or _HEADER.unpack_from(data)[:2] != (0xEB9F, 1):
            hint = "give a copy of /sys/kernel/btf/vmlinux; 'objcopy --dump-section .BTF=FILE' cuts it from an ELF file"
            raise JkilnError(f"{origin} is not BTF in this machine's byte order", hint)
        start, types_at, types_size, names_at, names_size = _HEADER.unpack_from(data)[3:]
        if start + max(types_at + types_size, names_at + names_size) > len(data) or types_size % 4:
            raise self.damage("it is cut short")
        self._names = data[start + names_at :][:names_size]
        self._words = memoryview(data[start + types_at :][:types_size]).cast("I")
        self._starts = [0]  # type 0 is void
        self._by_name: dict[str, int] = {}
        self._enums: list[int] = []
        self._index()

    def damage(self, reason: str) -> JkilnError:
        return JkilnError(f"the BTF in {self._origin} is damaged: {reason}")

    def _index(self) -> None:
        words, starts, at, end = self._words, self._starts, 0, len(self._words)
        named, typedefs = RECORDS | ENUMS, []
        while at + 3 <= end:
            info = words[at + 1]
            kind = info >> 24 & 0x7F
            if kind not in _TAILS:
                raise self.damage(f"type {len(starts)} is of the unknown kind {kind}")
            if kind in named:
                self._by_name.setdefault(self._name(words[at]), len(starts))
                if kind in ENUMS:
                    self._enums.append(len(starts))
            elif kind == 8:
                typedefs.append(len(starts))
            starts.append(at)
            fixed, each = _TAILS[kind]
            at += 3 + fixed + each * (info & 0xFFFFFF)
        if at != end:
            raise self.damage("its last type is cut short")
        starts.append(end)
        for id in typedefs:
            self._by_name.setdefault(self._name(words[starts[id]]), id)
        self._by_name.pop("", None)

    def _name(self, offset: int) -> str:
        end = self._names.find(0, offset, offset + MOST_NAME_BYTES + 1)
        if end < 0:
            raise self.damage(f"there is no name at offset {offset}")
        return self._names[offset:end].decode("latin-1")

    def find(self, name: str) -> int | None:
        """The id of the struct, union, enum or typedef."""
        return self._by_name.get(name)

    def type(self, id: int) -> BtfType:
        if not id:
            return BtfType(0, Kind.VOID, "", False, 0, ())
        if id >= len(self._starts) - 1:
            raise self.damage(f"there is no type {id}")
        name, info, size, *tail = self._words[self._starts[id] : self._starts[id + 1]]
        return BtfType(id, Kind(info >> 24 & 0x7F), self._name(name), bool(info >> 31), size, tuple(tail))

    def resolve(self, id: int) -> tuple[BtfType, str]:
        """The type behind typedefs and qualifiers, and the last name on the way to it."""
        name = ""
        for _ in range(MOST_DEPTH):
            type = self.type(id)
            name = (type.name or name) if type.kind is not Kind.TYPE_TAG else name
            if type.kind not in _ALIASES:
                return type, name
            id = type.size
        raise self.damage(f"the typedefs of type {id} never end")

    def members(self, record: BtfType) -> list[BtfMember]:
        entries = zip(record.tail[::3], record.tail[1::3], record.tail[2::3], strict=True)
        mask = 0xFFFFFF if record.flag else 0xFFFFFFFF
        return [BtfMember(self._name(name), id, at & mask, (at & ~mask) >> 24) for name, id, at in entries]

    def constants(self, enumeration: BtfType) -> dict[str, int]:
        step, tail = _TAILS[enumeration.kind][1], enumeration.tail
        bits, found = 32 * (step - 1), {}
        for at in range(0, len(tail), step):
            value = tail[at + 1] | (tail[at + 2] << 32 if step == 3 else 0)
            found[self._name(tail[at])] = value - (value >> (bits - 1) << bits) if enumeration.flag else value
        return found

    @functools.cached_property
    def enumerators(self) -> dict[str, int]:
        return {name: value for id in self._enums for name, value in self.constants(self.type(id)).items()}


_by_stamp: Memo[Stamp, Btf] = Memo(2)
_by_content: Memo[bytes, Btf] = Memo(2)


def load(path: Path) -> Btf:
    """Indexes each content once."""
    try:
        seen = stamp(path)
        if seen is not None and (known := _by_stamp.get(seen)) is not None:
            return known
        data = read_bounded(path, MOST_BYTES, f"the BTF in {path}")
    except OSError as error:
        hint = "name a kernel's BTF with -Aebpf.btf=FILE"
        raise JkilnError(f"cannot read kernel types from {path}: {error.strerror}", hint) from None
    key = hashlib.sha256(bytes(path) + data).digest()
    btf = _by_content.get(key) or Btf(data, str(path))
    _by_content.put(key, btf)
    if seen is not None:
        _by_stamp.put(seen, btf)
    return btf
