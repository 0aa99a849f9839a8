"""Rules for what names or makes memory: variables, fields, elements, `new`, and assignments to them."""

from __future__ import annotations

import dataclasses

from jkiln.bpf.c import tree as c
from jkiln.bpf.model import tree, types
from jkiln.bpf.model.declarations import Member
from jkiln.bpf.model.places import AlreadyRefused, Refusal
from jkiln.bpf.model.types import Array, Primitive, Text, Type, is_aggregate
from jkiln.bpf.translate import values
from jkiln.bpf.translate.data import program_field
from jkiln.bpf.translate.frame import OUTSIDE, Flux, Frame, Value, rule
from jkiln.bpf.translate.layout import no_values
from jkiln.bpf.translate.operators import operate
from jkiln.bpf.translate.values import convert, hold, is_copied, number, store


@rule(tree.Literal)
def _literal(frame: Frame, node: tree.Literal) -> Value:
    if isinstance(node.value, str):
        return Value(c.Constant(c.string(node.value)), node.type, constant=node.value)
    if node.value is not None and isinstance(node.type, Primitive):
        return number(node.value, node.type)
    return Value(c.NULL, types.NULL)


@rule(tree.EnumConstant)
def _enum_constant(frame: Frame, node: tree.EnumConstant) -> Value:
    value = next(k.value for k in frame.unit.layouts.enum(node.type).constants if k.name == node.name)
    return Value(c.Name(frame.unit.spelling.member(node.type, node.name)), node.type, constant=value)


@rule(tree.This)
def _this(frame: Frame, node: tree.This) -> Value:
    return frame.this


@rule(tree.Read)
def _read(frame: Frame, node: tree.Read) -> Value:
    if node.variable not in frame.variables:
        if frame.unit.failures:
            raise AlreadyRefused
        raise Refusal(
            f"'{node.variable.name}' belongs to the code around this class", "pass it as an argument"
        )
    return frame.variables[node.variable]


@rule(tree.Declare)
def _declare(frame: Frame, node: tree.Declare) -> None:
    frame.naming = (node.value, node.variable.name) if node.value else None
    introduce(frame, node.variable, frame.value(node.value) if node.value else None)


def introduce(frame: Frame, variable: tree.Variable, value: Value | None) -> None:
    """Declares a local variable. One that is never assigned to again also takes its value's size."""
    type, assigned = variable.type, variable in frame.survey.assigned
    is_unset = value is None
    if value is not None and variable.inferred and value.type != types.NULL:
        type = Text() if assigned and isinstance(value.type, Text) else value.type
    elif value is not None and not (assigned and isinstance(type, Text)):
        type = types.refine(type, value.type)
    flux = frame.flux_of(variable)
    if is_copied(frame, type):
        if value is None or not (value.fresh and value.type == type and not assigned):
            is_empty = value is None or value.constant == ""
            memory = values.reserve(frame, type, variable.name, zeroed=is_empty)
            if value is not None and not is_empty:
                store(frame, memory, value)
            value = memory
        bound = dataclasses.replace(value, flux=Flux.FIXED if isinstance(type, Text) else flux)
    elif value is not None and is_aggregate(type) and value.flux is Flux.FIXED and not assigned:
        bound = convert(frame, value, type)
    else:
        value = value and (value if isinstance(type, Primitive) else convert(frame, value, type))
        initial = c.Constant("0") if value is None else values.implicitly(frame, value, type)
        name = frame.declare(values.register_type(type), variable.name, initial)
        bound = Value(values.from_register(name, type), type, flux)
        if value is not None and types.is_reference(type):
            bound = dataclasses.replace(bound, born=value.born, shared=value.shared)
            bound = dataclasses.replace(bound, constant=value.constant if flux is Flux.FIXED else None)
    frame.variables[variable] = dataclasses.replace(bound, fresh=False)
    frame.depths[variable] = frame.depth
    if is_unset:
        frame.unset.add(variable)


def member_of(frame: Frame, struct: Value, name: str) -> Value:
    """The member as a place. Use `readable` before reading it."""
    if not isinstance(struct.type, types.Struct):
        remedy = "give its constants values with @EnumMember, and call value()"
        if isinstance(struct.type, types.Enumeration):
            raise Refusal("an enum is only a number in eBPF, without fields", remedy)
        raise no_values(struct.type)
    declaration = frame.unit.layouts.struct(struct.type)
    member: Member = next(member for member in declaration.members if member.name == name)
    code = c.Member(struct.code, frame.unit.spelling.member(struct.type, name))
    flux = (
        struct.flux if is_copied(frame, struct.type) else values.flux_within(frame, struct.flux, member.type)
    )
    bit_field = member if member.bit_width and declaration.relocated else None
    return _part(struct, code, member.type, flux, bit_field)


def _part(whole: Value, code: c.Expression, type: Type, flux: Flux, bit_field: Member | None = None) -> Value:
    born = whole.born if is_aggregate(type) else OUTSIDE
    return Value(code, type, flux, born=born, shared=whole.shared, arena=whole.arena, bit_field=bit_field)


def readable(frame: Frame, place: Value) -> Value:
    if place.bit_field is None:
        return place
    assert isinstance(place.code, c.Member) and isinstance(place.type, Primitive | types.Enumeration)
    spelling = frame.unit.spelling
    base = (
        frame.unit.layouts.enum(place.type).base if isinstance(place.type, types.Enumeration) else place.type
    )
    unit, wide = c.Name(f"u{base.bits}"), c.Name("u64" if base.unsigned else "s64")
    code = c.call("jk_bits", place.code, unit, wide, c.address_of(place.code.struct))
    return Value(c.cast(spelling.name(place.type), code), place.type, place.flux)


def element_of(frame: Frame, array: Value, index: Value) -> Value:
    if not isinstance(array.type, Array):
        raise no_values(array.type)
    element, length = array.type.element, array.type.length
    if length and isinstance(index.constant, int) and not 0 <= index.constant < length:
        raise Refusal(f"index {index.constant} is out of bounds for length {length}", "indexes start at 0")
    flux = values.flux_within(frame, max(array.flux, index.flux), element)
    return _part(array, c.Index(array.code, values.subscript(frame, index)), element, flux)


def length_of(array: Value) -> int:
    if not isinstance(array.type, Array):
        raise Refusal(
            "only arrays can be looped over in eBPF", "use forEach((key, value) -> 0, null) for a map"
        )
    if array.type.length is None:
        raise Refusal("this array's length is not known", "declare it with @Size(n)")
    return array.type.length


def _locate(frame: Frame, node: tree.Node, settled: bool) -> Value:
    """A place that may be named twice. If `settled`, nothing that runs later moves it."""
    keep = hold if settled else values.once
    match node:
        case tree.Index(_, array, index):
            whole, position = values.operands(frame, (array, index))
            if position.flux is Flux.EFFECT:
                whole = hold(frame, whole)
            return element_of(frame, keep(frame, whole), keep(frame, position))
        case tree.Field(_, target, _, name) if target is not None:
            struct = frame.value(target)
            if struct.type != types.PROGRAM and not _is_programs(frame, node):
                return member_of(frame, keep(frame, struct), name)
    if isinstance(node, tree.Field):
        code, type = program_field(frame.unit, node)
        return Value(
            code, type, Flux.MEMORY if isinstance(code, c.Name) and not is_aggregate(type) else Flux.FIXED
        )
    return frame.value(node)


def _is_programs(frame: Frame, node: tree.Field) -> bool:
    """In an inner class, `this` may be the program around it."""
    return isinstance(node.target, tree.This) and frame.this.type != types.Struct(node.owner)


@rule(tree.Field)
def _field(frame: Frame, node: tree.Field) -> Value:
    return readable(frame, _locate(frame, node, settled=False))


@rule(tree.Index)
def _index(frame: Frame, node: tree.Index) -> Value:
    return element_of(frame, *values.operands(frame, (node.array, node.index)))


@rule(tree.Length)
def _length(frame: Frame, node: tree.Length) -> Value:
    array = frame.value(node.array)
    values.discard(frame, array)
    return number(length_of(array))


@rule(tree.Assign)
def _assign(frame: Frame, node: tree.Assign) -> Value:
    """Java finds the place, reads its old value, and only then evaluates the right side (JLS 15.26)."""
    with frame.collecting() as statements:
        value = frame.value(node.value)
    place = _locate(frame, node.target, settled=bool(statements) or value.flux is Flux.EFFECT)
    if isinstance(node.target, tree.Field) and isinstance(place.code, c.Prefix):
        raise Refusal(
            f"'{node.target.name}' cannot be replaced in eBPF", "change its contents, with set or put"
        )
    old = readable(frame, place)
    if node.operator and (node.postfix or values.is_disturbed(old.flux, value.flux, bool(statements))):
        old = values.pin(frame, old, "old")
    frame.emit(*statements)
    if node.operator:
        value = operate(frame, node.operator, old, value)
    if isinstance(node.target, tree.Read) and types.is_reference(place.type):
        if not is_copied(frame, place.type):
            return _rebind(frame, node.target.variable, place, value)
    elif (
        node.operator
        and isinstance(code := value.code, c.Binary)
        and code.left is place.code
        and not place.bit_field
    ):
        frame.evaluate(c.Binary(f"{code.operator}=", place.code, code.right))
        return dataclasses.replace(place, flux=max(place.flux, Flux.LOCAL))
    store(frame, place, value)
    return (
        old if node.postfix else dataclasses.replace(readable(frame, place), flux=max(place.flux, Flux.LOCAL))
    )


def _rebind(frame: Frame, variable: tree.Variable, place: Value, value: Value) -> Value:
    """Points a variable at another object."""
    if value.born > frame.depths[variable] and frame.depth > frame.depths[variable]:
        if not value.fresh or variable in frame.survey.aliased:
            problem = f"'{variable.name}' would keep an object that the loop's next round overwrites"
            raise Refusal(problem, "make the object before the loop and assign its fields, or use a record")
        # The next round may still read this object while it builds its successor.
        value = dataclasses.replace(
            values.copy(frame, value, value.type, variable.name), born=frame.depths[variable]
        )
    pointer = values.to_register(frame, place)
    frame.evaluate(c.Binary("=", pointer, values.to_register(frame, convert(frame, value, place.type))))
    was_set = variable not in frame.unset
    shared = place.shared or value.shared or (was_set and (place.born == OUTSIDE) != (value.born == OUTSIDE))
    frame.unset.discard(variable)
    frame.variables[variable] = dataclasses.replace(place, born=max(place.born, value.born), shared=shared)
    return frame.variables[variable]


@rule(tree.NewArray)
def _new_array(frame: Frame, node: tree.NewArray) -> Value:
    if node.elements is not None:
        return _listed_array(frame, node, node.elements)
    type, lengths = node.type, list[int]()
    for length in values.operands(frame, node.lengths):
        if not isinstance(length.constant, int):
            raise Refusal(
                "an array's length must be a constant in eBPF", "make it as long as it can ever need to be"
            )
        assert isinstance(type, Array)
        type, lengths = type.element, [length.constant, *lengths]
    for count in lengths:
        type = Array(type, count)
    return values.reserve(frame, type, frame.name_for(node, "array"))


def _listed_array(frame: Frame, node: tree.NewArray, nodes: tuple[tree.Node, ...]) -> Value:
    assert isinstance(node.type, Array)
    hint = frame.name_for(node, "array")
    elements = [hold(frame, element) for element in values.operands(frame, nodes)]
    element_type = types.refine(node.type.element, elements[0].type) if elements else node.type.element
    if element_type == Text():
        sizes = [len(e.constant.encode()) + 1 if isinstance(e.constant, str) else 1 for e in elements]
        element_type = Text(max(sizes, default=1))
    array = values.reserve(frame, Array(element_type, len(elements)), hint)
    for position, element in enumerate(elements):
        store(frame, element_of(frame, array, number(position)), element)
    return array
