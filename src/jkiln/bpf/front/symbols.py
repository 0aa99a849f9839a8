"""From javac's symbols and types to the model's. Each is read once."""

from __future__ import annotations

from typing import Any

from jkiln.bpf.model import types
from jkiln.bpf.model.declarations import (
    Constant,
    Declaration,
    EnumDeclaration,
    Form,
    Member,
    StructDeclaration,
)
from jkiln.bpf.model.tree import Annotations, Method
from jkiln.bpf.model.types import LIBRARY, Primitive, Type
from jkiln.classfile.flags import ENUM, STATIC, SYNTHETIC

_VARARGS = 1 << 34  # in com.sun.tools.javac.code.Flags

_PRIMITIVES: dict[str, Type] = {
    **{
        t.name.upper(): t for t in (types.BOOLEAN, types.BYTE, types.SHORT, types.CHAR, types.INT, types.LONG)
    },
    "VOID": types.VOID,
    "NULL": types.NULL,
    "FLOAT": types.Foreign("float"),
    "DOUBLE": types.Foreign("double"),
}
_BOXES: dict[str, Type] = {
    **{
        f"java.lang.{name.title()}": _PRIMITIVES[name]
        for name in ("BOOLEAN", "BYTE", "SHORT", "LONG", "VOID")
    },
    "java.lang.Character": types.CHAR,
    "java.lang.Integer": types.INT,
}
GLOBAL_VARIABLE = LIBRARY + "GlobalVariable"
_FORMS = {
    "java.lang.Object": Form.CLASS,
    "java.lang.Record": Form.RECORD,
    LIBRARY + "Struct": Form.CLASS,
    LIBRARY + "Union": Form.UNION,
}


def kind_of(thing: Any) -> str:
    """The simple name of a Java object's class. Unlike a call of `getKind`, this stays in Python."""
    return type(thing).__name__.rpartition(".")[2]


def annotations_of(annotated: Any) -> Annotations:
    found = {}
    for mirror in annotated.getAnnotationMirrors():
        name = str(mirror.type.tsym.flatName())
        if name.startswith(LIBRARY):
            found[name[len(LIBRARY) :]] = _attribute(mirror)
    return found


def _attribute(attribute: Any) -> Any:
    kind = kind_of(attribute)
    if kind.endswith("Compound"):
        return {str(pair.fst.name): _attribute(pair.snd) for pair in attribute.values}
    if kind == "Array":
        return tuple(map(_attribute, attribute.values))
    value = attribute.getValue()
    return int(value) if isinstance(value, int) else str(value)


def repeated(annotations: Annotations, single: str, container: str) -> list[Any]:
    """The uses of a repeatable annotation."""
    if single in annotations:
        return [annotations[single]]
    return list(annotations.get(container, {}).get("value", ()))


def members_of(owner: Any, kind: str) -> list[Any]:
    """Without what lowering has added to a class that javac has already generated."""
    return [m for m in owner.getEnclosedElements() if kind_of(m) == kind and not m.flags() & SYNTHETIC]


class Symbols:
    def __init__(self, java_types: Any) -> None:
        self.java_types = java_types  # com.sun.tools.javac.code.Types
        self.declarations: dict[str, Declaration] = {}
        self._classes: dict[str, Type] = {}
        self._methods: dict[Any, Method] = {}

    def type(self, java: Any) -> Type:
        """`@Size(2) @Size(3) int[][]` annotates `int`; those sizes go to the dimensions, outermost first."""
        lengths: list[int | None] = []
        while (kind := str(java.getKind())) == "ARRAY":
            lengths.append(annotations_of(java).get("Size", {}).get("value"))
            java = java.getComponentType()
        annotations = annotations_of(java)
        sizes = (size["value"] for size in repeated(annotations, "Size", "Sizes"))
        lengths = [next(sizes, None) if length is None else length for length in lengths]
        type = _PRIMITIVES.get(kind) or self._reference(java, kind)
        if isinstance(type, Primitive) and "Unsigned" in annotations:
            type = type.with_sign(True)
        elif isinstance(type, types.Text):
            type = types.Text(next(sizes, None))
        elif isinstance(type, types.Pointer) and "InArena" in annotations:
            type = types.Pointer(type.target, arena=True)
        for length in reversed(lengths):
            type = types.Array(type, length)
        return type

    def _reference(self, java: Any, kind: str) -> Type:
        if kind == "WILDCARD":
            return self.type(java.getExtendsBound()) if java.getExtendsBound() is not None else types.VOID
        if kind == "TYPEVAR":
            captured = kind_of(java) == "CapturedType"
            return self.type(java.wildcard) if captured else types.Parameter(str(java.tsym.name))
        if kind != "DECLARED":
            return types.Foreign(str(java))
        symbol = java.tsym
        name = str(symbol.flatName())
        if name in (LIBRARY + "Ptr", GLOBAL_VARIABLE):
            target = next(map(self.type, java.getTypeArguments()), types.VOID)
            return types.Pointer(types.VOID if target == types.Foreign("java.lang.Object") else target)
        if name not in self._classes:
            self._read_class(symbol, name)
        known = self._classes[name]
        if isinstance(known, types.Map):
            names = (str(parameter.name) for parameter in symbol.getTypeParameters())
            given = dict(zip(names, map(self.type, java.getTypeArguments()), strict=False))
            return types.Map(known.kind, given.get("K", known.key), given.get("V"))
        return known

    def _read_class(self, symbol: Any, name: str) -> None:
        if name.startswith("java.") and not symbol.flags() & ENUM:
            self._classes[name] = (
                types.Text() if name == "java.lang.String" else _BOXES.get(name, types.Foreign(name))
            )
            return
        annotations = annotations_of(symbol)
        if symbol.flags() & ENUM:
            self._classes[name] = types.Enumeration(name)
            self.declarations[name] = _enum(symbol, name, annotations)
        elif "Type" in annotations:
            self._classes[name] = types.Struct(name)  # first, since its members may point back at it
            self.declarations[name] = self._struct(symbol, name, annotations)
        elif name.startswith(LIBRARY) and self.extends(symbol, LIBRARY + "BPFMap"):
            self._classes[name] = types.Map(
                types.simple_name(name), types.INT if "Array" in name else None, None
            )
        else:
            self._classes[name] = types.Foreign(name)

    def extends(self, symbol: Any, ancestor: str) -> bool:
        while symbol is not None and str(symbol.flatName()) != ancestor:
            symbol = symbol.getSuperclass().tsym
        return symbol is not None

    def _struct(self, symbol: Any, name: str, annotations: Annotations) -> StructDeclaration:
        parent = symbol.getSuperclass().tsym
        form = None if parent is None else _FORMS.get(str(parent.flatName()))
        fields = [field for field in members_of(symbol, "VarSymbol") if not field.flags() & STATIC]
        flaw = None
        if form is None:
            flaw = "is no record, and no class that directly extends Struct, Union or Object"
        elif len(symbol.getTypeParameters()):
            flaw = "is generic"
        return StructDeclaration(
            name,
            form or Form.CLASS,
            tuple(Member(str(field.name), self.type(field.type)) for field in fields),
            annotations["Type"].get("name") or None,
            bool(annotations["Type"].get("noCCodeGeneration")),
            flaw,
        )

    def method(self, symbol: Any) -> Method:
        symbol = symbol.baseSymbol()
        known = self._methods.get(symbol)
        if known is None:
            owner, name, flags = str(symbol.owner.flatName()), str(symbol.name), int(symbol.flags())
            known = self._methods[symbol] = Method(
                f"{owner}.{symbol}",
                owner,
                name,
                tuple(map(self.type, symbol.type.getParameterTypes())),
                self.type(symbol.type.getReturnType()),
                tuple(str(parameter.name) for parameter in symbol.getTypeParameters()),
                bool(flags & STATIC),
                bool(flags & _VARARGS),
                annotations_of(symbol),
            )
        return known


def _enum(symbol: Any, name: str, annotations: Annotations) -> EnumDeclaration:
    """As in C, a constant without a value has the one after its predecessor's."""
    constants, value = [], -1
    for field in members_of(symbol, "VarSymbol"):
        if field.flags() & ENUM:
            given = annotations_of(field).get("EnumMember", {})
            value = given.get("value", value + 1)
            constants.append(Constant(str(field.name), value, given.get("name") or None))
    narrow = all(types.INT.wrap(constant.value) == constant.value for constant in constants)
    c_name = annotations.get("Type", {}).get("name") or None
    return EnumDeclaration(name, tuple(constants), types.INT if narrow else types.LONG, c_name)
