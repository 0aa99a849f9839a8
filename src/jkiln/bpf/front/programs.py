"""Works out what a `@BPF` class consists of, with all that it inherits."""

from __future__ import annotations

from typing import Any

from jkiln.bpf.front.symbols import GLOBAL_VARIABLE, Symbols, annotations_of, kind_of, members_of, repeated
from jkiln.bpf.model import types
from jkiln.bpf.model.declarations import DataField, Function, Program
from jkiln.bpf.model.places import Place
from jkiln.bpf.model.sections import MARKERS
from jkiln.bpf.model.tree import Annotations, Method
from jkiln.bpf.model.types import LIBRARY
from jkiln.classfile import flags

_BASE = LIBRARY + "BPFProgram"


def is_marked(method: Any) -> bool:
    """Whether the method itself, or the interface that declares it, says that it is eBPF code."""
    if not MARKERS.isdisjoint(annotations_of(method)):
        return True
    return not method.flags() & (flags.STATIC | flags.PRIVATE) and "StructOps" in annotations_of(method.owner)


def read_program(symbol: Any, place: Place, symbols: Symbols) -> Program:
    # Classes win over interfaces, and subtypes come before their supertypes.
    closure = [type.tsym for type in symbols.java_types.closure(symbol.type)]
    ancestors = [a for a in closure if str(a.flatName()) not in ("java.lang.Object", _BASE)]
    ancestors.sort(key=lambda ancestor: bool(ancestor.flags() & flags.INTERFACE))
    marks = [annotations_of(ancestor) for ancestor in ancestors]
    functions, dispatch = _functions(symbol, ancestors, symbols)
    fields = [field for ancestor in ancestors for field in members_of(ancestor, "VarSymbol")]
    c_field = next((field for field in fields if str(field.name) == "EBPF_PROGRAM"), None)
    c_text = None if c_field is None else c_field.getConstValue()
    included = (*(m.get("Includes", {}).get("value", ()) for m in marks), marks[0]["BPF"].get("includes", ()))
    properties = [given for mark in reversed(marks) for given in repeated(mark, "Property", "Property$List")]
    return Program(
        str(symbol.flatName()),
        place,
        marks[0],
        tuple(name for names in included for name in names),
        tuple(filter(None, (_data_field(field, symbols) for field in fields))),
        functions,
        dispatch,
        tuple(mark for mark in marks if "StructOps" in mark),
        {given["name"]: given["value"] for given in properties},
        None if c_field is None else str(c_field.owner.flatName()),
        None if c_text is None else str(c_text),
        _flaw(symbol, symbols),
    )


def _functions(
    program: Any, ancestors: list[Any], symbols: Symbols
) -> tuple[tuple[Function, ...], dict[str, Method]]:
    by_name: dict[str, list[Any]] = {}
    for ancestor in ancestors:
        for method in members_of(ancestor, "MethodSymbol"):
            by_name.setdefault(str(method.name), []).append(method)
    functions, dispatch = [], {}
    for namesakes in by_name.values():
        while namesakes:
            winner, *rest = namesakes
            family = [winner, *(m for m in rest if winner.overrides(m, program, symbols.java_types, False))]
            namesakes = [method for method in rest if method not in family]
            # A hook that is not overridden is no program.
            if not str(winner.owner.flatName()).startswith(LIBRARY) and any(map(is_marked, family)):
                methods = [symbols.method(method) for method in family]
                dispatch.update({method.key: methods[0] for method in methods})
                functions += _function(family, methods)
    return tuple(functions), dispatch


def _function(family: list[Any], methods: list[Method]) -> list[Function]:
    merged: dict[str, dict[str, Any]] = {}
    for method in reversed(methods):
        for name, values in method.annotations.items():
            merged.setdefault(name, {}).update(values)
    owner: Annotations = annotations_of(family[-1].owner)
    if "StructOps" in owner and "BPFFunction" not in methods[-1].annotations:
        return [Function(methods[0], merged, owner, methods[-1])] if len(family) > 1 else []
    return [] if family[0].flags() & flags.ABSTRACT else [Function(methods[0], merged)]


def _data_field(field: Any, symbols: Symbols) -> DataField | None:
    type, annotations = symbols.type(field.type), annotations_of(field)
    is_global = isinstance(type, types.Pointer) and str(field.type.tsym.flatName()) == GLOBAL_VARIABLE
    in_arena = isinstance(type, types.Pointer) and type.arena
    if is_global or in_arena or isinstance(type, types.Map) or "BPFMapDefinition" in annotations:
        return DataField(str(field.owner.flatName()), str(field.name), type, annotations, is_global)
    return None


def _flaw(symbol: Any, symbols: Symbols) -> str | None:
    if not symbols.extends(symbol, _BASE):
        return "does not extend BPFProgram"
    if symbol.flags() & flags.FINAL or symbol.isSealed():
        return "is final or sealed"
    if kind_of(symbol.owner) == "ClassSymbol" and not symbol.flags() & flags.STATIC:
        return "is an inner class"
    for method in members_of(symbol, "MethodSymbol"):
        if method.isConstructor() and not len(method.getParameters()) and not method.flags() & flags.PRIVATE:
            return None
    return "has no constructor without parameters that a subclass may call"
