"""What must be known of a whole function before its first statement is translated."""

from __future__ import annotations

import re
from dataclasses import dataclass

from jkiln.bpf.c.names import WORD
from jkiln.bpf.model import tree, types
from jkiln.bpf.model.types import LIBRARY

_MAY_WRITE = re.compile(r"&|\$pointery")


@dataclass(frozen=True)
class Survey:
    assigned: frozenset[tree.Variable]  # after their declaration
    addressed: frozenset[tree.Variable]  # and so open to writes from anywhere
    aliased: frozenset[tree.Variable]  # another variable may come to refer to the same object
    template_words: frozenset[str]  # no local variable may hide or be captured by these
    indexing: frozenset[tree.Node]  # the expressions that go into an index
    hoists: bool  # whether a reference may outlive the block that made its object


def template_of(method: tree.Method) -> str | None:
    annotations = method.annotations
    if "BuiltinBPFFunction" in annotations or "Helper" in annotations or "KFunc" in annotations:
        return str(annotations.get("BuiltinBPFFunction", {}).get("value", "$name($args)"))
    return None


def survey(code: tree.Node) -> Survey:
    assigned, addressed, aliased = set[tree.Variable](), set[tree.Variable](), set[tree.Variable]()
    words, hoists = set[str](), False
    for node in tree.walk(code):
        match node:
            case tree.Assign(_, tree.Read(_, variable), value):
                assigned.add(variable)
                hoists |= types.is_reference(variable.type)
                aliased |= _sources(variable, value)
            case tree.Declare(_, variable, value) if value is not None:
                aliased |= _sources(variable, value)
            case tree.ForEach(_, variable, array):
                aliased |= _sources(variable, array)
            case tree.Conditional(type=type) | tree.Switch(type=type) if type is not None:
                hoists |= types.is_reference(type) or isinstance(type, types.Foreign)
            case tree.Call(_, method, _, arguments):
                template = template_of(method) or ""
                words.update(
                    WORD.findall(re.sub(r"\$\w+(:\w+)?", " ", template.replace("$name", method.name)))
                )
                is_users = template and not method.owner.startswith(LIBRARY)  # a macro may do anything
                if (
                    is_users
                    or _MAY_WRITE.search(template)
                    or (method.owner, method.name) == (LIBRARY + "Ptr", "of")
                ):
                    addressed.update(a.variable for a in arguments if isinstance(a, tree.Read))
    return Survey(
        frozenset(assigned),
        frozenset(addressed),
        frozenset(aliased),
        frozenset(words),
        _indexing(code),
        hoists,
    )


def _indexing(code: tree.Node) -> frozenset[tree.Node]:
    """Directly, or through a variable."""
    nodes = list(tree.walk(code))
    found = {part for node in nodes if isinstance(node, tree.Index) for part in tree.walk(node.index)}
    variables = {node.variable for node in found if isinstance(node, tree.Read)}
    for node in nodes if variables else ():
        match node:
            case tree.Assign(_, tree.Read(_, variable)) | tree.Declare(_, variable) if variable in variables:
                found.update(tree.walk(node))
    return frozenset(found)


def _sources(variable: tree.Variable, value: tree.Node) -> set[tree.Variable]:
    if not types.is_reference(variable.type) or isinstance(value, tree.New | tree.NewArray):
        return set()
    return {node.variable for node in tree.walk(value) if isinstance(node, tree.Read)} - {variable}
