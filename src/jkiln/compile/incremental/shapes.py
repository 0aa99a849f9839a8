"""What other classes can see of a class, in a form made for comparing two versions of it."""

from __future__ import annotations

from dataclasses import dataclass

from jkiln.classfile import flags as flag
from jkiln.classfile.model import ClassFile, ClassFormatError, Member
from jkiln.classfile.reader import read_class
from jkiln.classfile.references import referenced_classes
from jkiln.classfile.writer import write_class
from jkiln.files.memo import Memo
from jkiln.jvm.trace import SWITCH

_CALLED_UNASKED = ("<init>", "provider", "main")


@dataclass(frozen=True)
class MemberShape:
    """`name` is as in `Uses.names`."""

    name: str
    form: bytes
    mentions: frozenset[str]
    inheritable: bool  # a method or constructor that a subclass's own compilation looks at
    functional: bool  # a method that has a say in whether a lambda fits the interface
    # An inheritable method that asks nothing of a subclass unless another method there has its name. It has a body,
    # and it is in a public class, since a public subclass of any other gets a bridge to it.
    quiet: bool = False


@dataclass(frozen=True)
class Shape:
    """The *head* is all but the members. An annotation's elements and a record's components are in it."""

    head: bytes
    head_mentions: frozenset[str]
    members: tuple[MemberShape, ...]  # member classes too
    parameter_names: tuple[tuple[str, ...], ...] = ()  # from debugging data, which a bridge may copy


_shapes: Memo[bytes, Shape] = Memo(capacity=32 << 20)
_INVISIBLE = Shape(b"", frozenset(), ())


def shape_of(content: bytes) -> Shape | None:
    """None for a local or anonymous class. Bytes that are no class file are all head."""
    shape = _shapes.get(content)
    if shape is None:
        try:
            shape = _shape(read_class(content))
        except ClassFormatError:
            shape = Shape(content, frozenset(), ())
        _shapes.put(content, shape, len(content))
    return None if shape is _INVISIBLE else shape


def _shape(whole: ClassFile) -> Shape:
    nesting = whole.own_entry()
    if nesting is not None and not nesting.outer:
        return _INVISIBLE
    head = whole.copy()
    head.fields, head.nest_members, head.inner_classes = [], (), [nesting] if nesting else []
    head.methods = [m for m in whole.methods if m.is_nameable()] if whole.flags & flag.ANNOTATION else []
    members = [_member(whole, member) for member in (*whole.fields, *whole.methods) if member.is_nameable()]
    members += [
        MemberShape(inner.simple_name, inner.flags.to_bytes(2), frozenset([inner.name]), False, False)
        for inner in sorted(whole.inner_classes, key=lambda inner: inner.name)
        if inner.outer == whole.name
    ]
    if constants := [field.name for field in whole.fields if field.flags & flag.ENUM]:
        members.append(MemberShape(SWITCH, ascii(constants).encode(), frozenset(), False, False))
    names = tuple(m.debug_names for m in whole.methods if m.is_nameable() and not m.flags & flag.PRIVATE)
    return Shape(write_class(head), frozenset(referenced_classes(head)), tuple(members), names)


def _member(whole: ClassFile, member: Member) -> MemberShape:
    alone = ClassFile(whole.major, 0, 0, "_")
    is_method = member.descriptor.startswith("(")
    (alone.methods if is_method else alone.fields).append(member)
    inheritable = is_method and (member.name == "<init>" or not member.flags & flag.PRIVATE)
    functional = inheritable and whole.flags & flag.INTERFACE != 0 and not member.flags & flag.STATIC
    name = member.name + whole.name if member.name == "<init>" else member.name
    own = whole.own_entry()
    public = (own.flags if own else whole.flags) & flag.PUBLIC != 0
    quiet = public and not member.flags & flag.ABSTRACT and member.name not in _CALLED_UNASKED
    mentions = frozenset(referenced_classes(alone))
    return MemberShape(name, write_class(alone), mentions, inheritable, functional, quiet)
