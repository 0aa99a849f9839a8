"""Java's types as eBPF sees them. A box is its primitive, and type annotations are part of the type."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Primitive:
    name: str
    bits: int
    unsigned: bool = False

    def wrap(self, number: int) -> int:
        """The value that this type holds for the low bits of `number`."""
        low = number & ((1 << self.bits) - 1)
        return low if self.unsigned or not low >> (self.bits - 1) else low - (1 << self.bits)

    def with_sign(self, unsigned: bool) -> Primitive:
        return Primitive(self.name, self.bits, unsigned)


@dataclass(frozen=True)
class Text:
    """A String: `size` bytes in place, or without a size a pointer to bytes that end with a zero."""

    size: int | None = None


@dataclass(frozen=True)
class Array:
    """Elements in place, or without a length a pointer to the first."""

    element: Type
    length: int | None = None


@dataclass(frozen=True)
class Pointer:
    """A `Ptr`, or a `GlobalVariable`, which stands for its variable's address."""

    target: Type
    arena: bool = False


@dataclass(frozen=True)
class Struct:
    name: str  # the binary name


@dataclass(frozen=True)
class Enumeration:
    name: str


@dataclass(frozen=True)
class Map:
    kind: str  # the class's simple name
    key: Type | None
    value: Type | None


@dataclass(frozen=True)
class Parameter:
    """A type variable."""

    name: str


@dataclass(frozen=True)
class Foreign:
    """A type with no values in eBPF, such as `double` or `java.util.List`."""

    name: str


Type = Primitive | Text | Array | Pointer | Struct | Enumeration | Map | Parameter | Foreign

BOOLEAN = Primitive("boolean", 8, True)
BYTE = Primitive("byte", 8)
SHORT = Primitive("short", 16)
CHAR = Primitive("char", 16, True)
INT = Primitive("int", 32)
LONG = Primitive("long", 64)
VOID = Foreign("void")
NULL = Foreign("null")
PROGRAM = Foreign("the program")  # what `this` is in a program's own methods

LIBRARY = "jkiln.bpf."
KERNEL = "jkiln.bpf.kernel."


def is_aggregate(type: Type) -> bool:
    """Whether a value of this type is a piece of memory of known size, and does not fit a register."""
    match type:
        case Array(_, length) | Text(length):
            return length is not None
    return isinstance(type, Struct)


def is_reference(type: Type) -> bool:
    """Whether a variable of this type refers to an object in Java, whatever is known of its size."""
    return isinstance(type, Struct | Array | Text)


def substitute(type: Type, bindings: Mapping[str, Type]) -> Type:
    match type:
        case Parameter(name):
            return bindings.get(name, type)
        case Pointer(target, arena):
            return Pointer(substitute(target, bindings), arena)
        case Array(element, length):
            return Array(substitute(element, bindings), length)
        case Map(kind, key, value):
            return Map(kind, key and substitute(key, bindings), value and substitute(value, bindings))
    return type


def unify(declared: Type, actual: Type, bindings: dict[str, Type]) -> None:
    """Binds the type variables in `declared` that are still free to their counterparts in `actual`."""
    match declared, actual:
        case Parameter(name), _ if actual != NULL:
            bindings.setdefault(name, actual)
        case (Pointer(inner), Pointer(other)) | (Array(inner), Array(other)):
            unify(inner, other, bindings)
        case Map(), Map():
            for mine, theirs in ((declared.key, actual.key), (declared.value, actual.value)):
                if mine and theirs:
                    unify(mine, theirs, bindings)


def refine(declared: Type, actual: Type) -> Type:
    """`declared`, with what only the value knows: its size, and whether it points into an arena."""
    match declared, actual:
        case Text(None), Text():
            return actual
        case Array(element, length), Array(other, known):
            return Array(refine(element, other), known if length is None else length)
        case Pointer(target), Pointer(other, arena):
            return dataclasses.replace(declared, target=refine(target, other), arena=declared.arena or arena)
    return declared


def simple_name(binary_name: str) -> str:
    return binary_name.rpartition(".")[2].rpartition("$")[2].lstrip("0123456789") or "type"


def describe(type: Type) -> str:
    """The type as a Java programmer would write it."""
    match type:
        case Primitive(name, _, unsigned):
            return f"@Unsigned {name}" if unsigned and type not in (BOOLEAN, CHAR) else name
        case Text(size):
            return "String" if size is None else f"@Size({size}) String"
        case Array(element, length):
            return f"{describe(element)}[{'' if length is None else length}]"
        case Pointer(target):
            return f"Ptr<{'?' if target == VOID else describe(target)}>"
        case Struct(name) | Enumeration(name):
            return simple_name(name)
        case Map(kind):
            return kind
    return type.name
