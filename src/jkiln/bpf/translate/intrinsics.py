"""The library methods that no template can express, since they yield places or depend on types and layouts."""

from __future__ import annotations

from collections.abc import Callable

from jkiln.bpf.c import tree as c
from jkiln.bpf.model import tree, types
from jkiln.bpf.model.declarations import Form
from jkiln.bpf.model.places import Refusal
from jkiln.bpf.model.types import LIBRARY, Pointer
from jkiln.bpf.translate import values
from jkiln.bpf.translate.frame import NOTHING, Flux, Frame, Value
from jkiln.bpf.translate.memory import member_of
from jkiln.bpf.translate.operators import operate, primitive
from jkiln.bpf.translate.strings import string_method
from jkiln.bpf.translate.templates import address, size_of
from jkiln.bpf.translate.values import number

Intrinsic = Callable[[Frame, tree.Call, Value, list[Value]], Value]  # with the receiver and the arguments


def _get(frame: Frame, node: tree.Call, pointer: Value, arguments: list[Value]) -> Value:
    return values.dereference(frame, pointer)


def _set(frame: Frame, node: tree.Call, pointer: Value, arguments: list[Value]) -> Value:
    values.store(frame, values.dereference(frame, pointer), arguments[0])
    return NOTHING


def _pointer_to(frame: Frame, node: tree.Call, _: Value, arguments: list[Value]) -> Value:
    value = arguments[0]
    if isinstance(value.type, types.Map):  # it stands for its address already
        return Value(value.code, Pointer(types.VOID), value.flux)
    if not isinstance(node.method.parameters[0], types.Array | types.Text):
        type, code = Pointer(value.type, value.arena), address(frame, value)
    else:
        element = value.type.element if isinstance(value.type, types.Array) else types.BYTE
        type = Pointer(element, value.arena and types.is_aggregate(value.type))
        code = c.cast(frame.unit.spelling.name(type), value.code)
    return Value(code, type, value.flux)


def _size(frame: Frame, node: tree.Call, _: Value, arguments: list[Value]) -> Value:
    values.discard(frame, arguments[0])
    return number(size_of(frame, arguments[0]))


def _buffer(frame: Frame, node: tree.Call, _: Value, arguments: list[Value]) -> Value:
    if not isinstance(arguments[0].constant, int):
        raise Refusal(
            "a buffer's size must be a constant in eBPF", "make it as large as it can ever need to be"
        )
    return values.reserve(frame, types.Text(arguments[0].constant), frame.name_for(node, "buffer"))


def _enum_value(frame: Frame, node: tree.Call, constant: Value, arguments: list[Value]) -> Value:
    return Value(c.cast("s64", constant.code), types.LONG, constant.flux)


def _ordinal(frame: Frame, node: tree.Call, constant: Value, arguments: list[Value]) -> Value:
    assert isinstance(constant.type, types.Enumeration)
    numbers = [known.value for known in frame.unit.layouts.enum(constant.type).constants]
    if numbers == list(range(len(numbers))):
        return Value(c.cast("s32", constant.code), types.INT, constant.flux)
    constant, code = values.once(frame, constant), number(len(numbers) - 1).code
    for ordinal in reversed(range(len(numbers) - 1)):
        matches = c.Binary("==", constant.code, number(numbers[ordinal], types.LONG).code)
        code = c.Conditional(matches, number(ordinal).code, code)
    return Value(code, types.INT, max(constant.flux, Flux.LOCAL))


def _all_constants(frame: Frame, node: tree.Call, _: Value, arguments: list[Value]) -> Value:
    type = types.Enumeration(node.method.owner)
    constants = (tree.EnumConstant(node.place, type, k.name) for k in frame.unit.layouts.enum(type).constants)
    return frame.value(tree.NewArray(node.place, types.Array(type), (), tuple(constants)))


def _same_constant(frame: Frame, node: tree.Call, constant: Value, arguments: list[Value]) -> Value:
    return operate(frame, "==", constant, arguments[0])


def _same_box(frame: Frame, node: tree.Call, box: Value, arguments: list[Value]) -> Value:
    """A box equals only one of its own class: the Long 1 is not the Integer 1."""
    other = arguments[0]
    if isinstance(other.type, types.Primitive) and other.type.name == primitive(box).name:
        return operate(frame, "==", box, other)
    values.discard(frame, box)
    values.discard(frame, other)
    return number(0, types.BOOLEAN)


def _component(frame: Frame, node: tree.Call, record: Value, arguments: list[Value]) -> Value:
    return member_of(frame, record, node.method.name)


def _string(frame: Frame, node: tree.Call, text: Value, arguments: list[Value]) -> Value:
    return string_method(frame, node.method.name, text, arguments)


_INTRINSICS: dict[str, Intrinsic] = {
    LIBRARY + "Ptr.val": _get,
    LIBRARY + "Ptr.set": _set,
    LIBRARY + "Ptr.of": _pointer_to,
    LIBRARY + "GlobalVariable.get": _get,
    LIBRARY + "GlobalVariable.set": _set,
    LIBRARY + "BPFJ.sizeof": _size,
    LIBRARY + "BPFJ.charBuf": _buffer,
    LIBRARY + "Enum.value": _enum_value,
    "java.lang.Enum.ordinal": _ordinal,
    "java.lang.Enum.equals": _same_constant,
    **{
        f"java.lang.{box}.equals": _same_box
        for box in ("Boolean", "Byte", "Short", "Character", "Integer", "Long")
    },
}


def intrinsic(frame: Frame, method: tree.Method) -> Intrinsic | None:
    layouts = frame.unit.layouts
    if method.owner == "java.lang.String" and not method.static:
        return _string
    if (
        layouts.is_struct(method.owner)
        and not method.parameters
        and method.key not in frame.unit.world.bodies
    ):
        declaration = layouts.struct(types.Struct(method.owner))
        if declaration.form is Form.RECORD and any(
            member.name == method.name for member in declaration.members
        ):
            return _component
    if (method.name, method.parameters, method.result) == (
        "values",
        (),
        types.Array(types.Enumeration(method.owner)),
    ):
        return _all_constants
    return _INTRINSICS.get(f"{method.owner}.{method.name}")
