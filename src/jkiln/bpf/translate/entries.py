"""Entry points: the functions that the kernel calls. Each gets one argument, its context.

Where that is an array of words or the saved registers, the Java method's parameters are taken out of it.
"""

from __future__ import annotations

import platform
import re

from jkiln.bpf.c import tree as c
from jkiln.bpf.model import types
from jkiln.bpf.model.declarations import Body, Function
from jkiln.bpf.model.places import Refusal
from jkiln.bpf.model.types import Pointer, describe
from jkiln.bpf.translate import values
from jkiln.bpf.translate.frame import Frame, Value
from jkiln.bpf.translate.functions import add_parameter, body_of, finish_body, open_frame
from jkiln.bpf.translate.memory import introduce
from jkiln.bpf.translate.unit import Unit

_MOST_WORDS = 12
_WORD_ARRAYS = ("fentry", "fexit", "fmod_ret", "lsm", "struct_ops", "tp_btf")
_RAW_TRACEPOINTS = ("raw_tp", "raw_tracepoint")
_SYSTEM_CALLS = ("tp/syscalls/", "tracepoint/syscalls/")
_CONTEXTS = re.compile(r"void|pt_regs|bpf_raw_tracepoint_args")
# For each machine, the words of `struct pt_regs` that hold the arguments, and the one with the result.
_REGISTERS = {"x86_64": ((14, 13, 12, 11, 9, 8), 10), "aarch64": (tuple(range(8)), 0)}


def translate_entry(unit: Unit, function: Function, name: str, section: str) -> None:
    body = body_of(unit, function.method)
    result = body.method.result
    if types.is_reference(result):
        raise Refusal(f"the kernel cannot take a {describe(result)} from an entry point", "return an int")
    frame = open_frame(unit, body.code, result)
    if result == types.VOID:
        frame.result.instead_of_void, result = values.number(0).code, types.INT
    given = function.annotations.get("BPFFunction", {})
    if given.get("headerTemplate"):
        declarations = [add_parameter(frame, variable, variable.type) for variable in body.parameters]
        header = _fill_header(given["headerTemplate"], name, unit.spelling.name(result), declarations)
    else:
        header = unit.spelling.declare(result, f"{name}({_context(frame, body, section)})")
    statements = finish_body(frame, body.code)
    if last := given.get("lastStatement"):
        ending = c.Evaluate(body.code.place, c.Template((last,)))
        is_implicit = bool(statements) and statements[-1].place is body.code.place
        statements = (*statements[: len(statements) - is_implicit], ending)
    unit.functions.append(c.Function(body.code.place, name, header, statements, section))


def _fill_header(template: str, name: str, result: str, declarations: list[str]) -> str:
    fillings = {"name": name, "return": result, "params": ", ".join(declarations)}
    fillings |= {f"param{number}": text for number, text in enumerate(declarations, 1)}
    for found in re.findall(r"\$(\w*)", template):
        if found not in fillings:
            remedy = "placeholders are $name, $return, $params and $paramN"
            raise Refusal(f"${found} in the headerTemplate stands for nothing", remedy)
    return re.sub(r"\$(\w*)", lambda found: fillings[found[1]], template).rstrip("; ")


def _context(frame: Frame, body: Body, section: str) -> str:
    """Binds the parameters. Returns the declaration of the C function's one."""
    parameters = body.parameters
    only = parameters[0].type if len(parameters) == 1 else None
    words = _words(section, only.target if isinstance(only, Pointer) else None)
    if words is None and isinstance(only, Pointer):
        return add_parameter(frame, parameters[0], only)
    if len(parameters) > len(words or ()):
        taken = f"at most {len(words)} parameters" if words else "one Ptr to its context, or nothing"
        raise Refusal(
            f"a program in the section {section} takes {taken}",
            "pass other values in a GlobalVariable or map",
        )
    context = c.Name(frame.scope.claim("ctx"))
    for variable, position in zip(parameters, words or (), strict=False):
        if types.is_aggregate(variable.type):
            remedy = "declare it as a Ptr, or as a String without @Size"
            raise Refusal(
                f"the kernel passes one word for '{variable.name}', not a {describe(variable.type)}", remedy
            )
        word = c.cast(frame.unit.spelling.name(variable.type), c.Index(context, values.number(position).code))
        introduce(frame, variable, Value(word, variable.type))
    return f"{'u64' if words else 'void'} *{context.text}"


def _words(section: str, pointed_at: types.Type | None) -> tuple[int, ...] | None:
    """Where in the context the arguments are. None if the method takes the context itself."""
    kind = section.removeprefix("?").partition("/")[0].removesuffix(".s")
    takes_context = pointed_at is not None and _CONTEXTS.fullmatch(describe(pointed_at))
    if kind in _WORD_ARRAYS or (kind in _RAW_TRACEPOINTS and not takes_context):
        return tuple(range(_MOST_WORDS))
    if section.startswith(_SYSTEM_CALLS) and pointed_at is None:
        return tuple(range(2, 8))  # after the common header and the call's number
    if kind in ("kprobe", "uprobe", "kretprobe", "uretprobe") and not takes_context:
        arguments, result = _REGISTERS.get(platform.machine(), ((), 0))
        return (result,) if "ret" in kind else arguments
    return None
