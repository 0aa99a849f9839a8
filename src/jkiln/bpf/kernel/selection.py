"""Picks from BTF what a program uses: the types that it names, their fields that it names, and those fields' types.

Members of anonymous structs and unions become members of the type around them, as in C. A member of an anonymous
type gets the type `<owner>__<member>`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set

from jkiln.bpf.c.names import WORD
from jkiln.bpf.kernel.btf import ENUMS, MOST_DEPTH, RECORDS, Btf, BtfMember, BtfType, Kind
from jkiln.bpf.model import types
from jkiln.bpf.model.declarations import (
    Constant,
    Declaration,
    EnumDeclaration,
    Form,
    Member,
    StructDeclaration,
)
from jkiln.bpf.model.types import KERNEL, Primitive, Type
from jkiln.header.keywords import NOT_TYPE_NAMES

MOST_MEMBERS = 65_535  # of one struct, with those of its anonymous members

# The library has these whole: they are part of the kernel's stable interface.
BUILT_IN = frozenset({"xdp_md", "xdp_action", "__sk_buff", "sk_action", "__sk_action"})
# A protocol fixes their layout, so no kernel moves their fields.
WIRE_FORMATS = frozenset(
    {
        "ethhdr",
        "vlan_hdr",
        "arphdr",
        "iphdr",
        "ipv6hdr",
        "in_addr",
        "in6_addr",
        "icmphdr",
        "icmp6hdr",
        "tcphdr",
        "udphdr",
    }
)
_INTEGERS = {1: types.BYTE, 2: types.SHORT, 4: types.INT, 8: types.LONG}
_SIGNED, _BOOL = 1 << 24, 4 << 24  # in an integer's encoding


def java_name(c_name: str) -> str:
    return f"_{c_name}" if c_name in NOT_TYPE_NAMES else c_name


def select(
    btf: Btf, names: Iterable[str], fields: Set[str], built_in: Set[str] = BUILT_IN
) -> dict[str, Declaration]:
    """By binary name. A name that the kernel lacks is passed over."""
    selection = _Selection(btf, fields, built_in)
    for name in sorted(names):
        selection.type(btf.find(name[1:] if java_name(name[1:]) == name else name) or 0, "")
    return selection.finish()


def table_members(btf: Btf, name: str) -> dict[str, Type | None] | None:
    """The members of a struct_ops table that a program may set; a callback's type is None."""
    table = btf.resolve(btf.find(name) or 0)[0]
    if table.kind is not Kind.STRUCT:
        return None
    found: dict[str, Type | None] = {}
    selection = _Selection(btf, set(), BUILT_IN)
    for member in btf.members(table):
        type = btf.resolve(member.type)[0]
        if type.kind is Kind.POINTER and btf.resolve(type.size)[0].kind is Kind.PROTOTYPE:
            found[member.name] = None
        elif isinstance(value := selection.type(member.type, ""), Primitive | types.Text):
            found[member.name] = value
    return {name: type for name, type in found.items() if WORD.fullmatch(name)}


class _Selection:
    def __init__(self, btf: Btf, fields: Set[str], built_in: Set[str]) -> None:
        self._built_in = built_in
        self._btf = btf
        self._fields = fields
        self._wanted: dict[str, BtfType] = {}
        self._pending: list[str] = []
        self._alignments: dict[int, int] = {}
        self._names: dict[int, str] = {}

    def finish(self) -> dict[str, Declaration]:
        declarations: dict[str, Declaration] = {}
        while self._pending:
            name = self._pending.pop()
            type = self._wanted[name]
            declare = self._struct if type.kind in RECORDS else self._enum
            declarations[KERNEL + java_name(name)] = declare(name, type)
        return dict(sorted(declarations.items()))

    def type(self, id: int, fallback_name: str, depth: int = 0) -> Type | None:
        """None for what Java has no type for."""
        type, name = self._btf.resolve(id)
        self._check(depth)
        if type.kind is Kind.INT and type.size in _INTEGERS:
            encoding = type.tail[0]
            return (
                types.BOOLEAN if encoding & _BOOL else _INTEGERS[type.size].with_sign(not encoding & _SIGNED)
            )
        if type.kind is Kind.POINTER:
            if self._is_char(type.size):
                return types.Text()
            return types.Pointer(self.type(type.size, fallback_name, depth + 1) or types.VOID)
        if type.kind is Kind.ARRAY:
            element_id, _, length = type.tail
            if self._is_char(element_id):
                return types.Text(length)
            element = self.type(element_id, fallback_name, depth + 1)
            return element and types.Array(element, length)
        if type.kind in RECORDS or (type.kind in ENUMS and type.size in _INTEGERS):
            return self._named(type, name or fallback_name)
        return None

    def _named(self, type: BtfType, name: str) -> Type | None:
        if not WORD.fullmatch(name):
            return None
        if type.id not in self._names and name not in self._built_in:
            while name in self._wanted:  # the kernel has several types of some names
                name += "___2"
            self._wanted[name] = type
            self._names[type.id] = name
            self._pending.append(name)
        name = KERNEL + java_name(self._names.get(type.id, name))
        return types.Struct(name) if type.kind in RECORDS else types.Enumeration(name)

    def _is_char(self, id: int) -> bool:
        type = self._btf.resolve(id)[0]
        return type.kind is Kind.INT and type.name == "char"

    def _check(self, depth: int) -> None:
        if depth > MOST_DEPTH:
            raise self._btf.damage(f"types are nested more than {MOST_DEPTH} deep")

    def _flat_members(self, record: BtfType, start: int, depth: int) -> Iterator[BtfMember]:
        self._check(depth)
        for member in self._btf.members(record):
            yield BtfMember(member.name, member.type, start + member.bit_offset, member.bit_width)
            if not member.name and (inner := self._btf.resolve(member.type)[0]).kind in RECORDS:
                yield from self._flat_members(inner, start + member.bit_offset, depth + 1)

    def _struct(self, name: str, record: BtfType) -> StructDeclaration:
        members: dict[str, Member] = {}
        for count, member in enumerate(self._flat_members(record, 0, 0)):
            if count > MOST_MEMBERS:
                raise self._btf.damage(f"{name} has more than {MOST_MEMBERS} members")
            field = java_name(member.name)
            if (field in self._fields or member.name in self._fields) and WORD.fullmatch(field):
                type = self.type(member.type, f"{name}__{member.name}")
                if type is not None:
                    members[field] = Member(field, type, member.name, member.bit_offset, member.bit_width)
        return StructDeclaration(
            KERNEL + java_name(name),
            Form.UNION if record.kind is Kind.UNION else Form.CLASS,
            tuple(members.values()),
            name,
            size=record.size,
            alignment=self._alignment(record.id, 0),
            relocated=name.partition("__")[0] not in WIRE_FORMATS,
        )

    def _alignment(self, id: int, depth: int) -> int:
        """BTF does not record it. A struct gets its members' largest that its size and offsets bear out."""
        if id not in self._alignments:
            self._check(depth)
            type = self._btf.resolve(id)[0]
            alignment = type.size if type.size in _INTEGERS and type.kind is not Kind.POINTER else 8
            if type.kind is Kind.ARRAY:
                alignment = self._alignment(type.tail[0], depth + 1)
            elif type.kind in RECORDS:
                members = [(m, self._alignment(m.type, depth + 1)) for m in self._btf.members(type)]
                alignment = max((needed for _, needed in members), default=1)
                if type.size % alignment or any(
                    m.bit_offset % (8 * n) for m, n in members if not m.bit_width
                ):
                    alignment = 1
            self._alignments[id] = alignment
        return self._alignments[id]

    def _enum(self, name: str, type: BtfType) -> EnumDeclaration:
        base = _INTEGERS[type.size].with_sign(not type.flag)
        given = self._btf.constants(type).items()
        constants = tuple(
            Constant(java_name(n), base.wrap(value), n) for n, value in given if WORD.fullmatch(n)
        )
        return EnumDeclaration(KERNEL + java_name(name), constants, base, name)
