"""Rules for calls and `new`. A call is an intrinsic, a template, or a function of the user's, tried in that order."""

from __future__ import annotations

from collections.abc import Sequence

from jkiln.bpf.c import tree as c
from jkiln.bpf.model import tree, types
from jkiln.bpf.model.declarations import Body, Form
from jkiln.bpf.model.places import Refusal
from jkiln.bpf.model.types import LIBRARY, Pointer, Primitive, Type
from jkiln.bpf.translate import templates, values
from jkiln.bpf.translate.frame import NOTHING, OUTSIDE, Flux, Frame, Value, rule
from jkiln.bpf.translate.functions import body_of, callee_for, has_struct_receiver
from jkiln.bpf.translate.intrinsics import intrinsic
from jkiln.bpf.translate.jdk import jdk_template
from jkiln.bpf.translate.memory import member_of
from jkiln.bpf.translate.operators import as_index
from jkiln.bpf.translate.survey import survey, template_of
from jkiln.bpf.translate.values import convert


@rule(tree.Lambda)
def _lambda(frame: Frame, node: tree.Lambda) -> None:
    raise Refusal(
        "eBPF cannot keep a lambda", "write it as the argument of BPFJ.bpfLoop or of a map's forEach"
    )


@rule(tree.Call)
def _call(frame: Frame, node: tree.Call) -> Value:
    method = frame.unit.program.dispatch.get(node.method.key, node.method) if node.virtual else node.method
    template = template_of(method) or jdk_template(method)
    meaning = intrinsic(frame, method)
    body = None if template or meaning else body_of(frame.unit, method)
    nodes = [n for n in node.arguments if not (template and isinstance(n, tree.Lambda))]
    operands = values.operands(frame, [node.receiver, *nodes] if node.receiver else nodes)
    receiver = operands.pop(0) if node.receiver else None
    if meaning is not None:
        return meaning(frame, node, receiver or NOTHING, operands)
    if body is not None:
        return _call_function(frame, node, body, receiver, operands)
    assert template is not None
    remaining = iter(operands)
    arguments = [n if isinstance(n, tree.Lambda) else next(remaining) for n in node.arguments]
    result = _call_builtin(frame, node, template, receiver, arguments)
    is_remainder = template.startswith("jk_floor_mod")
    return as_index(frame, node, result, operands[1]) if is_remainder else result


def _bindings(
    node: tree.Call, method: tree.Method, arguments: Sequence[Value | tree.Lambda]
) -> dict[str, Type]:
    """The method's type variables. The operands know sizes and signs that javac's inference drops."""
    bound = dict(zip(method.type_parameters, node.type_arguments, strict=False))
    # What a Ptr points at cannot be converted, so it comes first.
    pairs = [(d, a.type) for d, a in zip(method.parameters, arguments, strict=False) if isinstance(a, Value)]
    for declared, actual in sorted(pairs, key=lambda pair: isinstance(pair[0], types.Parameter)):
        types.unify(declared, actual, bound)
    types.unify(method.result, node.type, bound)
    return {name: bound.get(name, types.VOID) for name in method.type_parameters}


def _class_bindings(receiver: Value | None) -> dict[str, Type]:
    match receiver and receiver.type:
        case Pointer(target):
            return {"T": target}
        case types.Map(_, key, value):
            return {name: type for name, type in (("K", key), ("V", value)) if type is not None}
    return {}


def _call_builtin(
    frame: Frame, node: tree.Call, template: str, receiver: Value | None, arguments: list[Value | tree.Lambda]
) -> Value:
    method = node.method
    class_types, method_types = _class_bindings(receiver), _bindings(node, method, arguments)
    bound = class_types | method_types
    operands = [a for a in (receiver, *arguments) if isinstance(a, Value)]
    is_pure = method.owner.startswith("java.") or method.annotations.get("BuiltinBPFFunction", {}).get("pure")
    flux = max((min(o.flux, Flux.MEMORY) for o in operands), default=Flux.FIXED) if is_pure else Flux.EFFECT
    fixed = [
        types.substitute(type, bound) for type in method.parameters[: len(method.parameters) - method.varargs]
    ]
    receiver = receiver and values.once(frame, receiver)
    prepared = tuple(
        _builtin_argument(frame, values.once(frame, a), fixed[n] if n < len(fixed) else types.VOID)
        if isinstance(a, Value)
        else a
        for n, a in enumerate(arguments)
    )
    if "KFunc" in method.annotations:
        _declare_kfunc(frame, method)
    code = templates.expand(
        frame, template, templates.Use(node, receiver, prepared, class_types, method_types)
    )
    type = types.substitute(method.result, bound)
    if isinstance(type, Pointer) and method.owner == LIBRARY + "Ptr" and operands:
        type = Pointer(type.target, isinstance(operands[0].type, Pointer) and operands[0].type.arena)
    if isinstance(type, types.Struct):
        return values.copy(frame, Value(code, type, flux), type, frame.name_for(node, "result"))
    is_typed = type == types.VOID or ("Helper" in method.annotations and isinstance(type, Primitive))
    if not is_typed:
        code = c.cast(frame.unit.spelling.name(values.register_type(type)), code)
    return Value(values.from_register(code, type), type, flux)


def _builtin_argument(frame: Frame, value: Value, declared: Type) -> Value:
    if isinstance(declared, types.Foreign | types.Parameter):
        return value
    if isinstance(declared, Pointer) and isinstance(value.type, Pointer) and not declared.arena:
        return value
    return convert(frame, value, types.refine(declared, value.type))


def _declare_kfunc(frame: Frame, method: tree.Method) -> None:
    """Weak, so that a program loads on a kernel without the function unless it reaches the call."""
    spelling, name = frame.unit.spelling, method.annotations["KFunc"].get("name") or method.name
    parameters = ", ".join(spelling.name(values.register_type(type)) for type in method.parameters) or "void"
    declaration = spelling.declare(values.register_type(method.result), f"{name}({parameters})")
    frame.unit.data.setdefault(name, (f"extern {declaration} __weak __ksym;", frame.place))


def _call_function(
    frame: Frame, node: tree.Call | tree.New, body: Body, receiver: Value | None, arguments: list[Value]
) -> Value:
    method = body.method
    if method.varargs:
        raise Refusal(
            f"{method.name} takes a varying number of arguments", "declare the parameter as an array"
        )
    bound = _bindings(node, method, arguments) if isinstance(node, tree.Call) else {}
    parameters = []
    for variable, argument in zip(body.parameters, arguments, strict=True):
        declared = types.substitute(variable.type, bound)
        refined = types.refine(declared, argument.type)
        keeps_shape = refined == declared or variable not in survey(body.code).assigned
        parameters.append(refined if keeps_shape or isinstance(refined, Pointer) else declared)
    callee = callee_for(frame.unit, body, tuple(parameters), types.substitute(method.result, bound))
    objects = [receiver] if receiver is not None and has_struct_receiver(frame.unit, method) else []
    if receiver is not None and not objects and receiver.type != types.PROGRAM and receiver is not frame.this:
        raise Refusal(
            f"{method.name} is called on an object that eBPF does not have", "make the method static"
        )
    if any(values.is_copied(frame, type) for type in parameters) or callee.fills_result:
        objects, arguments = (
            [values.once(frame, o) for o in objects],
            [values.once(frame, a) for a in arguments],
        )
    objects += [convert(frame, _snapshot(frame, a), t) for a, t in zip(arguments, parameters, strict=True)]
    codes = [values.to_register(frame, value) for value in objects]
    if callee.fills_result:
        memory = values.reserve(frame, callee.result, frame.name_for(node, "result"), zeroed=False)
        frame.evaluate(c.call(callee.name, c.address_of(memory.code), *codes))
        return memory
    code = values.from_register(c.call(callee.name, *codes), callee.result)
    born = OUTSIDE  # it may return one of its arguments
    if types.is_reference(callee.result):
        born = max((value.born for value in objects), default=OUTSIDE)
    return Value(code, callee.result, Flux.EFFECT, born=born, shared=born != OUTSIDE and len(objects) > 1)


def _snapshot(frame: Frame, value: Value) -> Value:
    """A record travels by pointer, so one in memory that the callee might overwrite is copied first."""
    is_record = isinstance(value.type, types.Struct) and values.is_copied(frame, value.type)
    is_local = isinstance(value.code, c.Name) and value.flux <= Flux.LOCAL
    return values.copy(frame, value, value.type, "argument") if is_record and not is_local else value


@rule(tree.New)
def _new(frame: Frame, node: tree.New) -> Value:
    unit = frame.unit
    declaration = unit.layouts.struct(node.type)
    memory = values.reserve(frame, node.type, frame.name_for(node, types.describe(node.type).lower()))
    if node.type.name.startswith(types.KERNEL):
        return memory
    body = body_of(unit, node.constructor)
    if not body.implicit:
        values.discard(
            frame, _call_function(frame, node, body, memory, values.operands(frame, node.arguments))
        )
    elif declaration.form is Form.RECORD:
        for member, argument in zip(declaration.members, node.arguments, strict=True):
            values.store(frame, member_of(frame, memory, member.name), frame.value(argument))
    return memory
