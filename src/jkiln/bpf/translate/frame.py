"""The state of one function's translation, and the table of rules.

A *rule* translates one kind of node. It emits whatever must run first as statements, and an expression's rule
returns a `Value`: C code that assigns to nothing. C leaves the order of operands open, so each value says what
could change it (its `Flux`), and `values.operands` saves those that a later operand could.

A struct or array is *born* where its memory is reserved on the stack. One `new` in a loop has one piece of memory,
so values remember the depth of loops at which they were born, and may not be kept beyond it.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from jkiln.bpf.c import tree as c
from jkiln.bpf.c.names import Scope
from jkiln.bpf.model import tree, types
from jkiln.bpf.model.declarations import Member
from jkiln.bpf.model.places import Place, Refusal
from jkiln.bpf.model.types import Type
from jkiln.bpf.translate.survey import Survey
from jkiln.bpf.translate.unit import Unit

OUTSIDE = -1  # the birth of what this function did not make


class Flux(enum.IntEnum):
    FIXED = 0  # nothing changes it
    LOCAL = 1  # only this function's statements do
    MEMORY = 2  # a call may
    EFFECT = 3  # it holds a call, so it must be evaluated exactly once


@dataclass(frozen=True)
class Value:
    """An aggregate's code denotes its memory. If it is mutable, its flux is that of its address."""

    code: c.Expression
    type: Type
    flux: Flux = Flux.FIXED
    constant: int | str | None = None
    born: int = OUTSIDE
    fresh: bool = False  # nothing else refers to it yet
    shared: bool = False  # it is born here on some paths only
    arena: bool = False  # it lies in an arena
    bit_field: Member | None = None  # a kernel one, which takes more than a member access to read


NOTHING = Value(c.Constant("0"), types.VOID)


@dataclass
class Target:
    """A statement that `break`, `continue` or `yield` can name."""

    is_loop: bool = False
    labels: tuple[str, ...] = ()
    is_native: bool = True  # whether C's `break` leaves it
    accept: Callable[[Value], None] | None = None  # takes a switch expression's value
    end: str | None = None  # C labels, claimed when a jump needs them
    next: str | None = None
    has_native_continue: bool = True
    statement: tree.Node | None = None  # what a label stands before


@dataclass
class Result:
    """How the function returns. The first `return` of an aggregate settles it."""

    type: Type
    memory: str  # the parameter that a copy goes to
    fills: bool | None = None
    instead_of_void: c.Expression | None = None  # the kernel wants a number from entries and callbacks
    as_flag: bool = False  # any number but 0 becomes 1


_Rule = TypeVar("_Rule", bound=Callable[..., Value | None])
_rules: dict[type, Callable[[Frame, Any], Value | None]] = {}


def rule(kind: type[tree.Node]) -> Callable[[_Rule], _Rule]:
    def register(function: _Rule) -> _Rule:
        _rules[kind] = function
        return function

    return register


@dataclass
class Frame:
    unit: Unit
    survey: Survey
    scope: Scope
    result: Result
    place: Place
    this: Value = Value(c.NULL, types.PROGRAM)
    variables: dict[tree.Variable, Value] = field(default_factory=dict)
    depths: dict[tree.Variable, int] = field(default_factory=dict)  # of the loops around each declaration
    unset: set[tree.Variable] = field(default_factory=set)  # declared without a value, and not yet assigned
    statements: list[c.Statement] = field(default_factory=list)
    hoisted: list[c.Statement] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    depth: int = 0  # of loops
    naming: tuple[tree.Node, str] | None = None  # a node whose memory should carry a variable's name

    def value(self, node: tree.Node) -> Value:
        outer, self.place = self.place, node.place
        try:
            return _rules[type(node)](self, node) or NOTHING
        except Refusal as refusal:
            refusal.place = refusal.place or node.place
            raise
        finally:
            self.place = outer

    def run(self, *statements: tree.Node) -> None:
        for statement in statements:
            with self.unit.reporting(statement.place):
                self.value(statement)

    def emit(self, *statements: c.Statement) -> None:
        self.statements += statements

    def evaluate(self, code: c.Expression) -> None:
        self.emit(c.Evaluate(self.place, code))

    @contextmanager
    def collecting(self) -> Iterator[list[c.Statement]]:
        """Diverts what is emitted into the list."""
        outer, self.statements = self.statements, []
        try:
            yield self.statements
        finally:
            self.statements = outer

    def block(self, *statements: tree.Node) -> tuple[c.Statement, ...]:
        """A lone block's own braces are left out."""
        if len(statements) == 1 and isinstance(statements[0], tree.Block):
            statements = statements[0].statements
        with self.collecting() as body:
            self.run(*statements)
        return tuple(body)

    @contextmanager
    def inside(self, target: Target) -> Iterator[None]:
        self.targets.append(target)
        self.depth += target.is_loop
        try:
            yield
        finally:
            self.depth -= target.is_loop
            self.targets.pop()

    def declare(self, type: Type, hint: str, value: c.Expression | None) -> c.Name:
        name = self.scope.claim(hint)
        self.emit(c.Declare(self.place, self.unit.spelling.declare(type, name), value))
        return c.Name(name)

    def flux_of(self, variable: tree.Variable) -> Flux:
        if variable in self.survey.addressed:
            return Flux.MEMORY
        return Flux.LOCAL if variable in self.survey.assigned else Flux.FIXED

    def name_for(self, node: tree.Node, otherwise: str) -> str:
        return self.naming[1] if self.naming and self.naming[0] is node else otherwise


@rule(tree.Unsupported)
def _unsupported(frame: Frame, node: tree.Unsupported) -> None:
    raise Refusal(node.problem, node.remedy)
