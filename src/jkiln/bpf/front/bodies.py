"""From javac's attributed trees to the model's: one method for each kind of tree, named after its class."""

from __future__ import annotations

import bisect
import itertools
import re
from typing import Any

from jkiln.bpf.front.symbols import Symbols, kind_of
from jkiln.bpf.model import tree, types
from jkiln.bpf.model.places import Place, SourceFile
from jkiln.bpf.model.tree import Node, Unsupported
from jkiln.classfile.flags import ENUM, STATIC

MOST_NESTING = 400

_UNARY = {"POS": "+", "NEG": "-", "NOT": "!", "COMPL": "~"}
_STEPS = {"PREINC": "+", "POSTINC": "+", "PREDEC": "-", "POSTDEC": "-"}
_BINARY = {
    "OR": "||", "AND": "&&", "BITOR": "|", "BITXOR": "^", "BITAND": "&", "EQ": "==", "NE": "!=", "LT": "<",
    "GT": ">", "LE": "<=", "GE": ">=", "SL": "<<", "SR": ">>", "USR": ">>>", "PLUS": "+", "MINUS": "-",
    "MUL": "*", "DIV": "/", "MOD": "%",
}  # fmt: skip
_NO_EXCEPTIONS = ("eBPF has no exceptions", "return an error code instead")
_NO_CLASSES = ("eBPF values do not carry their class", "compare a field or an enum constant instead")
_REFUSED = {
    "JCThrow": _NO_EXCEPTIONS,
    "JCTry": _NO_EXCEPTIONS,
    "JCAssert": ("eBPF has no assertions", "test the condition with 'if' and return an error code"),
    "JCSynchronized": ("eBPF has no monitors", "use BPFJ.sync_fetch_and_add or a bpf_spin_lock"),
    "JCInstanceOf": _NO_CLASSES,
}


class FileReader:
    """Reads the trees of one compilation unit."""

    def __init__(self, symbols: Symbols, path: str, name: str, text: str) -> None:
        self.symbols = symbols
        self.local_classes: list[Any] = []
        pieces = re.split(r"(\r\n|\r|\n)", text)
        self.source = SourceFile(path, name, tuple(pieces[::2]))
        # javac counts UTF-16 units.
        ends = itertools.accumulate(len(piece.encode("utf-16-le", "replace")) // 2 for piece in pieces)
        self._line_starts = [0, *list(ends)[1::2]]
        self._variables: dict[Any, tree.Variable] = {}
        self._depth = 0
        self._unsigned_constants = 0

    def place(self, java: Any) -> Place:
        offset = max(int(java.getPreferredPosition()), 0)
        line = bisect.bisect(self._line_starts, offset)
        return Place(self.source, line, offset - self._line_starts[line - 1] + 1)

    def variable(self, java: Any) -> tree.Variable:
        symbol = java.sym
        inferred = (
            bool(java.declaredUsingVar()) or java.vartype is None or java.vartype.getStartPosition() < 0
        )
        variable = tree.Variable(str(symbol.name) or "unused", self.symbols.type(symbol.type), inferred)
        self._variables[symbol] = variable
        return variable

    def read(self, java: Any) -> Node:
        kind, place = kind_of(java), self.place(java)
        rule = getattr(self, f"_{kind}", None)
        if rule is None:
            return Unsupported(
                place, *_REFUSED.get(kind, ("eBPF cannot express this", "do it in user space"))
            )
        if self._depth >= MOST_NESTING:
            return Unsupported(
                place, f"code is nested more than {MOST_NESTING} deep", "split it into functions"
            )
        self._depth += 1
        node: Node = rule(java, place)
        self._depth -= 1
        return node

    def expression(self, java: Any) -> Node:
        """javac folds constants as signed, so an expression with an @Unsigned one in it is kept whole."""
        before = self._unsigned_constants
        node = self.read(java)
        if isinstance(node, tree.Literal) or self._unsigned_constants != before:
            return node
        constant = None if java.type is None else java.type.constValue()
        return node if constant is None else self._constant(node.place, constant, java.type)

    def _constant(self, place: Place, value: Any, java_type: Any) -> Node:
        type = self.symbols.type(java_type)
        if isinstance(type, types.Primitive):
            self._unsigned_constants += type.unsigned and type not in (types.CHAR, types.BOOLEAN)
            return tree.Literal(place, type.wrap(int(value)), type)
        if isinstance(type, types.Text):
            return tree.Literal(place, bytes(value.getBytes("UTF-8")).decode(), types.Text())
        return Unsupported(place, "eBPF has no floating-point numbers", "scale the values to int or long")

    def _all(self, trees: Any) -> tuple[Node, ...]:
        return tuple(map(self.read, trees))

    def _expressions(self, trees: Any) -> tuple[Node, ...]:
        return tuple(map(self.expression, trees))

    def _optional(self, java: Any) -> Node | None:
        return None if java is None else self.expression(java)

    # Expressions

    def _JCLiteral(self, java: Any, place: Place) -> Node:
        value = java.type.constValue()
        return (
            tree.Literal(place, None, types.NULL)
            if value is None
            else self._constant(place, value, java.type)
        )

    def _JCParens(self, java: Any, place: Place) -> Node:
        return self.expression(java.expr)

    def _JCIdent(self, java: Any, place: Place) -> Node:
        symbol = java.sym
        if (variable := self._variables.get(symbol)) is not None:
            constant = symbol.getConstValue()
            return (
                tree.Read(place, variable)
                if constant is None
                else self._constant(place, constant, symbol.type)
            )
        return self._member(symbol, None, place)

    def _JCFieldAccess(self, java: Any, place: Place) -> Node:
        if str(java.selected.type.getKind()) == "ARRAY" and str(java.name) == "length":
            return tree.Length(place, self.expression(java.selected))
        return self._member(java.sym, java.selected, place)

    def _member(self, symbol: Any, selected: Any, place: Place) -> Node:
        name = str(symbol.name)
        if name in ("this", "super"):
            return tree.This(place)
        if name == "class":
            return Unsupported(place, *_NO_CLASSES)
        symbol = symbol.baseSymbol()
        constant, flags = symbol.getConstValue(), symbol.flags()
        if kind_of(symbol.owner) != "ClassSymbol" and constant is None:
            return Unsupported(
                place, f"'{name}' belongs to the code around this class", "pass it as an argument"
            )
        target = self._receiver(selected, place, bool(flags & STATIC))
        if target is None or isinstance(target, tree.This):
            if constant is not None:
                return self._constant(place, constant, symbol.type)
            if flags & ENUM and isinstance(type := self.symbols.type(symbol.type), types.Enumeration):
                return tree.EnumConstant(place, type, name)
        return tree.Field(place, target, str(symbol.owner.flatName()), name, self.symbols.type(symbol.type))

    def _receiver(self, selected: Any, place: Place, static: bool) -> Node | None:
        """What stands before the dot. A static member has none, unless that is code that must still run."""
        if selected is None:
            return None if static else tree.This(place)
        if static and kind_of(selected) in ("JCIdent", "JCFieldAccess"):
            return None
        if static:
            return Unsupported(
                place, "a static member is reached through an expression", "name its class instead"
            )
        return self.expression(selected)

    def _JCArrayAccess(self, java: Any, place: Place) -> Node:
        return tree.Index(place, self.expression(java.indexed), self.expression(java.index))

    def _JCUnary(self, java: Any, place: Place) -> Node:
        tag, operand = str(java.getTag()), self.expression(java.arg)
        if tag in _STEPS:
            return tree.Assign(place, operand, tree.Literal(place, 1, types.INT), _STEPS[tag], "POST" in tag)
        return tree.Unary(place, _UNARY[tag], operand)

    def _JCBinary(self, java: Any, place: Place) -> Node:
        return tree.Binary(
            place, _BINARY[str(java.getTag())], self.expression(java.lhs), self.expression(java.rhs)
        )

    def _JCAssign(self, java: Any, place: Place) -> Node:
        return tree.Assign(place, self.expression(java.lhs), self.expression(java.rhs))

    def _JCAssignOp(self, java: Any, place: Place) -> Node:
        operator = _BINARY[str(java.getTag()).removesuffix("_ASG")]
        return tree.Assign(place, self.expression(java.lhs), self.expression(java.rhs), operator)

    def _JCConditional(self, java: Any, place: Place) -> Node:
        parts = self._expressions((java.cond, java.truepart, java.falsepart))
        return tree.Conditional(place, parts[0], parts[1], parts[2], self.symbols.type(java.type))

    def _JCTypeCast(self, java: Any, place: Place) -> Node:
        type = self.symbols.type(java.clazz.type)
        if isinstance(type, types.Primitive) and type.unsigned and type not in (types.CHAR, types.BOOLEAN):
            self._unsigned_constants += 1
        return tree.Cast(place, type, self.expression(java.expr))

    def _JCMethodInvocation(self, java: Any, place: Place) -> Node:
        callee = java.meth
        method = self.symbols.method(callee.sym)
        selected = callee.selected if kind_of(callee) == "JCFieldAccess" else None
        return tree.Call(
            place,
            method,
            self._receiver(selected, place, method.static),
            self._expressions(java.args),
            self.symbols.type(java.type),
            tuple(self.symbols.type(argument.type) for argument in java.typeargs),
            not _is_super(selected),
        )

    def _JCNewClass(self, java: Any, place: Place) -> Node:
        type = self.symbols.type(java.type)
        if isinstance(type, types.Struct):
            return tree.New(place, type, self.symbols.method(java.constructor), self._expressions(java.args))
        problem = f"eBPF has no heap on which to make a {types.simple_name(str(java.type.tsym.flatName()))}"
        return Unsupported(place, problem, "only arrays, and classes and records with @Type, can be made")

    def _JCNewArray(self, java: Any, place: Place) -> Node:
        elements = None if java.elems is None else self._expressions(java.elems)
        return tree.NewArray(place, self.symbols.type(java.type), self._expressions(java.dims), elements)

    def _JCLambda(self, java: Any, place: Place) -> Node:
        parameters = tuple(map(self.variable, java.params))
        if kind_of(java.body) == "JCBlock":
            return tree.Lambda(place, parameters, self.read(java.body))
        return tree.Lambda(place, parameters, self._result(java, self.expression(java.body)))

    def _result(self, function: Any, value: Node) -> Node:
        result = function.getDescriptorType(self.symbols.java_types).getReturnType()
        return (tree.Evaluate if str(result.getKind()) == "VOID" else tree.Return)(value.place, value)

    def _JCMemberReference(self, java: Any, place: Place) -> Node:
        """As the lambda that calls the method."""
        method = self.symbols.method(java.sym)
        receiver = (
            None if method.static else self.read(java.expr) if kind_of(java.expr) == "JCIdent" else None
        )
        if not method.static and not (isinstance(receiver, tree.This) and method.name != "<init>"):
            return Unsupported(
                place, "only this::method and static methods can be referred to", "write a lambda"
            )
        given = java.getDescriptorType(self.symbols.java_types).getParameterTypes()
        parameters = tuple(tree.Variable("argument", self.symbols.type(type), True) for type in given)
        arguments = tuple(tree.Read(place, parameter) for parameter in parameters)
        call = tree.Call(place, method, receiver, arguments, method.result, (), not _is_super(java.expr))
        return tree.Lambda(place, parameters, self._result(java, call))

    def _JCSwitchExpression(self, java: Any, place: Place) -> Node:
        return self._switch(java, place, self.symbols.type(java.type))

    def _switch(self, java: Any, place: Place, type: types.Type | None) -> Node:
        selector, cases = self.expression(java.selector), []
        for case in java.cases:
            kinds = [kind_of(label) for label in case.labels]
            if "JCPatternCaseLabel" in kinds:
                return Unsupported(self.place(case), *_NO_CLASSES)
            labels, body = self._expressions(case.getExpressions()), self._all(case.stats)
            if (
                str(case.caseKind) == "RULE"
                and type is None
                and not (body and isinstance(body[-1], tree.Break))
            ):
                body += (tree.Break(self.place(case), None),)
            cases.append(tree.Case(self.place(case), labels, "JCDefaultCaseLabel" in kinds, body))
        return tree.Switch(place, selector, tuple(cases), type)

    # Statements

    def _JCSwitch(self, java: Any, place: Place) -> Node:
        return tree.Evaluate(place, self._switch(java, place, None))

    def _JCBlock(self, java: Any, place: Place) -> Node:
        return tree.Block(place, self._all(java.stats))

    def _JCSkip(self, java: Any, place: Place) -> Node:
        return tree.Block(place, ())

    def _JCClassDecl(self, java: Any, place: Place) -> Node:
        self.local_classes.append(java)
        return tree.Block(place, ())

    def _JCVariableDecl(self, java: Any, place: Place) -> Node:
        variable = self.variable(java)
        if java.sym.getConstValue() is not None:  # every use is replaced by the value
            return tree.Block(place, ())
        return tree.Declare(place, variable, self._optional(java.init))

    def _JCExpressionStatement(self, java: Any, place: Place) -> Node:
        return tree.Evaluate(place, self.read(java.expr))

    def _JCIf(self, java: Any, place: Place) -> Node:
        condition, then = self.expression(java.cond), self.read(java.thenpart)
        return tree.If(place, condition, then, None if java.elsepart is None else self.read(java.elsepart))

    def _JCWhileLoop(self, java: Any, place: Place) -> Node:
        return tree.Loop(place, (), self.expression(java.cond), (), self.read(java.body))

    def _JCDoWhileLoop(self, java: Any, place: Place) -> Node:
        return tree.Loop(place, (), self.expression(java.cond), (), self.read(java.body), tests_first=False)

    def _JCForLoop(self, java: Any, place: Place) -> Node:
        start = self._all(java.init)
        return tree.Loop(place, start, self._optional(java.cond), self._all(java.step), self.read(java.body))

    def _JCEnhancedForLoop(self, java: Any, place: Place) -> Node:
        return tree.ForEach(place, self.variable(java.var), self.expression(java.expr), self.read(java.body))

    def _JCLabeledStatement(self, java: Any, place: Place) -> Node:
        return tree.Labeled(place, str(java.label), self.read(java.body))

    def _JCBreak(self, java: Any, place: Place) -> Node:
        return tree.Break(place, None if java.label is None else str(java.label))

    def _JCContinue(self, java: Any, place: Place) -> Node:
        return tree.Continue(place, None if java.label is None else str(java.label))

    def _JCYield(self, java: Any, place: Place) -> Node:
        return tree.Yield(place, self.expression(java.value))

    def _JCReturn(self, java: Any, place: Place) -> Node:
        return tree.Return(place, self._optional(java.expr))


def _is_super(selected: Any) -> bool:
    return kind_of(selected) in ("JCIdent", "JCFieldAccess") and str(selected.name) == "super"
