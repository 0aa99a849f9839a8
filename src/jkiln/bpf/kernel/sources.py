"""The Java side of kernel types: which ones sources may mean, and the classes that javac gets for them.

This must be known before javac runs, so it is read off the text. A guess too many costs one small class.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from jkiln.bpf.kernel.selection import BUILT_IN
from jkiln.bpf.model import types
from jkiln.bpf.model.declarations import Declaration, EnumDeclaration, Form
from jkiln.bpf.model.types import KERNEL
from jkiln.header.keywords import NOT_TYPE_NAMES
from jkiln.jvm.job import MemorySource

_NOT_CODE = re.compile(
    r'''//[^\n\r]*|/\*.*?(?:\*/|\Z)|"""(?:[^\\]|\\.)*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?''',
    re.DOTALL,
)
_PACKAGE = r"jkiln\s*\.\s*bpf\s*\.\s*kernel\s*\.\s*"
_QUALIFIED = re.compile(_PACKAGE + r"(\w+|\*)")
_FIELD = re.compile(r"\.\s*(\w++)(?!\s*\()")
# Where only a type can stand: after `new`, in angle brackets, before a variable, `[]`, a constant or `.class`.
_TYPE_USES = re.compile(
    r"""\bnew\s+(\w+) | (?<=<)\s*(?:@\w+\s+)*(\w++)(?=\s*[,>])
    | (?<![\w.])(\w++)(?=\s*> | \s+(?!instanceof\b)[A-Za-z_@] | \s*\[\s*\] | \s*\.\s*(?:_*[A-Z]|class\b|values?Of?\b))
    | \(\s*(\w+)\s*\)(?=\s*[\w(])""",
    re.VERBOSE,
)

# The library's methods through which a program gets at a kernel type without naming it.
_RESULTS = {"bpf_get_current_task_btf": "task_struct"}


@dataclass(frozen=True)
class Mentions:
    named: frozenset[str] = frozenset()  # with the package
    guessed: frozenset[str] = frozenset()  # under an import of the whole package
    fields: frozenset[str] = frozenset()


def mentions(texts: Iterable[str]) -> Mentions:
    named, guessed, fields = set[str](), set[str](), set[str]()
    for text in texts:
        code = _NOT_CODE.sub(" ", text)
        qualified = set(_QUALIFIED.findall(code))
        named |= qualified - {"*"}
        named.update(type for helper, type in _RESULTS.items() if helper in code)
        if "*" in qualified:
            guessed.update(found[found.lastindex or 0] for found in _TYPE_USES.finditer(code))
        fields.update(_FIELD.findall(code))
    guessed = set(filter(str.isidentifier, guessed - NOT_TYPE_NAMES))
    if not (named | guessed) - BUILT_IN:
        return Mentions()
    return Mentions(
        frozenset(named - BUILT_IN), frozenset(guessed - BUILT_IN), frozenset(fields - NOT_TYPE_NAMES)
    )


def java_sources(declarations: Mapping[str, Declaration]) -> tuple[MemorySource, ...]:
    return tuple(
        MemorySource(name.replace(".", "/") + ".java", f"package {KERNEL[:-1]};\n\n{_source(declaration)}")
        for name, declaration in declarations.items()
    )


def _source(declaration: Declaration) -> str:
    name = declaration.name.removeprefix(KERNEL)
    head = '@jkiln.bpf.Type\n@SuppressWarnings({"all", "doclint"})\npublic'
    if isinstance(declaration, EnumDeclaration):
        constants = "".join(
            f"    @jkiln.bpf.EnumMember({types.LONG.wrap(c.value)}L) {c.name},\n"
            for c in declaration.constants
        )
        return f"{head} enum {name} implements jkiln.bpf.Enum<{name}> {{\n{constants}}}\n"
    parent = "Union" if declaration.form is Form.UNION else "Struct"
    fields = "".join(f"    public {_java_type(m.type)} {m.name};\n" for m in declaration.members)
    return f"{head} final class {name} extends jkiln.bpf.{parent} {{\n{fields}}}\n"


def _java_type(type: types.Type, boxed: bool = False) -> str:
    """Without sizes and signs: the translator takes those from the declarations."""
    match type:
        case types.Primitive(name):
            return {"int": "Integer"}.get(name, name.title()) if boxed else name
        case types.Text():
            return "java.lang.String"
        case types.Array(element):
            return _java_type(element) + "[]"
        case types.Pointer(target):
            return f"jkiln.bpf.Ptr<{_java_type(target, boxed=True)}>"
        case types.Struct(name) | types.Enumeration(name):
            return name
    return "?"
