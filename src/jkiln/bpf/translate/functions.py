"""Turns a method into a C function, on its first call.

A method is translated once for each combination of array lengths, string sizes and type arguments that it is
called with, so a parameter declared `int[]` has a `length`.
"""

from __future__ import annotations

from collections.abc import Sequence

from jkiln.bpf.c import tree as c
from jkiln.bpf.c.names import Scope
from jkiln.bpf.model import tree, types
from jkiln.bpf.model.declarations import Body
from jkiln.bpf.model.places import AlreadyRefused, Refusal
from jkiln.bpf.model.types import Type
from jkiln.bpf.translate import values
from jkiln.bpf.translate.frame import Frame, Result, Value
from jkiln.bpf.translate.memory import introduce
from jkiln.bpf.translate.survey import survey
from jkiln.bpf.translate.unit import Callee, Unit

MOST_CALL_DEPTH = 100
MOST_REGISTER_ARGUMENTS = 5


def open_frame(unit: Unit, code: tree.Node, result: Type) -> Frame:
    facts = survey(code)
    scope = Scope(facts.template_words, unit.names)
    return Frame(
        unit,
        facts,
        scope,
        Result(result, scope.claim("out") if types.is_reference(result) else ""),
        code.place,
    )


def add_parameter(frame: Frame, variable: tree.Variable, type: Type) -> str:
    """Returns its C declaration."""
    assigned = variable in frame.survey.assigned
    name = frame.scope.claim(variable.name)
    value = Value(values.from_register(c.Name(name), type), type, frame.flux_of(variable))
    if assigned and values.is_copied(frame, type):  # the caller's must stay as it is
        introduce(frame, variable, value)
    else:
        frame.variables[variable], frame.depths[variable] = value, 0
    return frame.unit.spelling.declare(values.register_type(type), name)


def finish_body(frame: Frame, code: tree.Node) -> tuple[c.Statement, ...]:
    statements = [*frame.statements, *frame.block(code)]
    returns = statements and isinstance(statements[-1], c.Jump) and statements[-1].words == "return"
    if frame.result.instead_of_void is not None and not returns:
        statements.append(c.Jump(code.place, "return", frame.result.instead_of_void))
    return (*frame.hoisted, *statements)


def body_of(unit: Unit, method: tree.Method) -> Body:
    body = unit.world.bodies.get(method.key)
    if body is not None:
        return body
    name = types.simple_name(method.owner) + ("" if method.name == "<init>" else f".{method.name}")
    if method.owner.startswith((types.LIBRARY, "java.")):
        remedy = (
            "in the kernel a map is read with bpf_get"
            if "Map" in name
            else "call it outside the eBPF functions"
        )
        raise Refusal(f"{name} exists only in user space", remedy)
    if "BPFFunction" in method.annotations or method.name == "<init>":
        raise Refusal(f"the code of {name} is not in this compile", "pass its source to the same javac run")
    raise Refusal(
        f"{name} is not eBPF code", "annotate it with @BPFFunction, or with @BuiltinBPFFunction if C has it"
    )


def callee_for(unit: Unit, body: Body, parameters: tuple[Type, ...], result: Type) -> Callee:
    method = body.method
    key = (method.key, (*parameters, result))
    if method in unit.calling:
        cycle = " -> ".join(m.name for m in (*unit.calling[unit.calling.index(method) :], method))
        raise Refusal(f"eBPF functions cannot be recursive: {cycle}", "use a loop")
    if len(unit.calling) >= MOST_CALL_DEPTH:
        raise Refusal(f"calls are nested more than {MOST_CALL_DEPTH} deep", "merge some of the functions")
    if key not in unit.callees:
        unit.calling.append(method)
        unit.callees[key] = None
        with unit.reporting(body.code.place):
            unit.callees[key] = _translate(unit, body, parameters, result)
        unit.calling.pop()
    callee = unit.callees[key]
    if callee is None:
        raise AlreadyRefused
    return callee


def _translate(unit: Unit, body: Body, parameters: Sequence[Type], result: Type) -> Callee:
    method = body.method
    given = method.annotations.get("BPFFunction", {})
    frame = open_frame(unit, body.code, result)
    declarations, stem = [], given.get("name") or method.name
    if has_struct_receiver(unit, method):
        this = types.Struct(method.owner)
        name = frame.scope.claim("this")
        frame.this = Value(c.Dereference(c.Name(name)), this)
        declarations.append(unit.spelling.declare(types.Pointer(this), name))
        stem = f"{types.describe(this)}_{stem.strip('<>')}"
    declarations += [
        add_parameter(frame, v, type) for v, type in zip(body.parameters, parameters, strict=True)
    ]
    statements = finish_body(frame, body.code)
    result, fills = frame.result.type, bool(frame.result.fills)
    if fills:
        declarations.insert(0, unit.spelling.declare(types.Pointer(result), frame.result.memory))
    is_inline = given.get("inline", True) and "NoInline" not in method.annotations
    if not is_inline and len(declarations) > MOST_REGISTER_ARGUMENTS:
        problem = f"{method.name} needs {len(declarations)} arguments, and an eBPF call has {MOST_REGISTER_ARGUMENTS}"
        raise Refusal(problem, "remove 'inline = false' or @NoInline, or gather the arguments in a @Type")
    name = unit.function_names.pop(method.key, "") or unit.names.claim(stem)
    signature = f"{name}({', '.join(declarations) or 'void'})"
    signature = unit.spelling.declare(types.VOID if fills else values.register_type(result), signature)
    header = f"static {'__always_inline' if is_inline else '__noinline'} {signature}"
    unit.functions.append(c.Function(body.code.place, name, header, statements))
    return Callee(name, result, fills)


def has_struct_receiver(unit: Unit, method: tree.Method) -> bool:
    return not method.static and unit.layouts.is_struct(method.owner)
