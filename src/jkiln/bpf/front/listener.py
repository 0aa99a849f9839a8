"""Joins a compile and reads each class between javac's analysis and its lowering, which rewrites the trees."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Any

from jkiln.bpf.front.bodies import FileReader
from jkiln.bpf.front.programs import is_marked, read_program
from jkiln.bpf.front.symbols import GLOBAL_VARIABLE, Symbols, annotations_of, kind_of
from jkiln.bpf.model import tree, types
from jkiln.bpf.model.declarations import Body, Program, World
from jkiln.bpf.model.places import Place
from jkiln.classfile import flags
from jkiln.jvm.host import java_class

# From com.sun.tools.javac.code.Flags, whose low bits are those of a class file.
_GENERATED_CONSTRUCTOR, _COMPACT_CONSTRUCTOR = 1 << 36, 1 << 51

# Every stage recurses a few frames for each level of the deepest tree that the reader lets through.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))


@dataclass(frozen=True)
class Reading:
    texts: tuple[str, ...]  # of every parsed source that names the library
    world: World
    failure: Exception | None  # the reader's own, which means nothing if javac found errors too


class FrontEnd:
    """A `jkiln.jvm.job.Extension`."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._readers: dict[str, FileReader] = {}
        self._programs: list[Program] = []
        self._bodies: dict[str, Body] = {}
        self._initializers: dict[tuple[str, str], tree.Node] = {}
        self._places: dict[tuple[str, str], Place] = {}
        self._failure: Exception | None = None
        self._symbols = Symbols(None)
        self._task: Any = None

    def __reduce__(self) -> tuple[object, ...]:
        """Another process starts afresh, whatever this one has seen."""
        return FrontEnd, ()

    def attach(self, task: Any) -> None:
        import jpype

        self._task = task
        methods = {"started": lambda event: None, "finished": self._finished}
        task.addTaskListener(jpype.JProxy("com.sun.source.util.TaskListener", dict=methods))

    def result(self) -> Reading:
        sources = tuple(reader.source for reader in self._readers.values())
        declarations = self._symbols.declarations
        world = World(
            sources, tuple(self._programs), declarations, self._bodies, self._initializers, self._places
        )
        # javac holds the listener, so a reference back would be a cycle that neither collector can see.
        self._task, self._symbols, self._readers = None, Symbols(None), {}
        return Reading(tuple(self._texts.values()), world, self._failure)

    def _finished(self, event: Any) -> None:
        kind = str(event.getKind())
        try:
            if kind == "PARSE":
                file = event.getSourceFile()
                text = file.getCharContent(True).toString()
                path = str(file.getName())
                if text.contains("jkiln.bpf") and not path.startswith("jkiln/bpf/kernel/"):
                    self._texts[path] = str(text)
            elif kind == "ANALYZE" and (path := str(event.getSourceFile().getName())) in self._texts:
                self._analyzed(event.getCompilationUnit(), event.getTypeElement(), path)
        except Exception as error:
            self._failure = self._failure or RuntimeError(f"cannot read javac's trees: {error!r}")

    def _analyzed(self, unit: Any, symbol: Any, path: str) -> None:
        if self._symbols.java_types is None:
            self._symbols = Symbols(
                java_class("com.sun.tools.javac.code.Types").instance(self._task.getContext())
            )
        if path not in self._readers:
            folders = str(unit.packge.flatName()).split(".")
            name = "/".join(filter(None, [*folders, path.replace("\\", "/").rpartition("/")[2]]))
            self._readers[path] = FileReader(self._symbols, path, name, self._texts[path])
        reader = self._readers[path]
        pending = [java for java in unit.defs if kind_of(java) == "JCClassDecl" and java.sym == symbol]
        while pending:
            pending += self._class(pending.pop(0), reader)
            pending += reader.local_classes
            reader.local_classes.clear()

    def _class(self, java: Any, reader: FileReader) -> list[Any]:
        """Returns the member classes."""
        symbol = java.sym
        owner, annotations = str(symbol.flatName()), annotations_of(symbol)
        is_struct = "Type" in annotations and not symbol.flags() & flags.ENUM
        members = [(kind_of(member), member) for member in java.defs]
        setup: list[tree.Node] = []  # what every constructor of a struct does first
        for kind, member in members:
            if kind == "JCVariableDecl":
                setup += self._field(member, owner, is_struct, reader)
            elif kind == "JCBlock" and is_struct and not member.isStatic():
                setup.append(reader.read(member))
        for kind, member in members:
            if (
                kind == "JCMethodDecl"
                and member.body is not None
                and (is_struct or self._is_code(member.sym))
            ):
                body = self._body(member, setup, reader)
                self._bodies[body.method.key] = body
        if "BPF" in annotations:
            self._programs.append(read_program(symbol, reader.place(java), self._symbols))
        return [member for kind, member in members if kind == "JCClassDecl"]

    def _is_code(self, method: Any) -> bool:
        return is_marked(method) or any(map(is_marked, self._task.getTypes().getOverriddenMethods(method)))

    def _field(self, java: Any, owner: str, is_struct: bool, reader: FileReader) -> list[tree.Node]:
        """Keeps the initial values that the kernel side needs. Returns the statement for a struct's own."""
        symbol, initializer, place = java.sym, java.init, reader.place(java)
        name, modifiers = str(symbol.name), symbol.flags()
        self._places[owner, name] = place
        if initializer is None:
            return []
        if is_struct and not modifiers & flags.STATIC:
            field = tree.Field(place, tree.This(place), owner, name, self._symbols.type(symbol.type))
            return [tree.Evaluate(place, tree.Assign(place, field, reader.expression(initializer)))]
        kind = kind_of(initializer)
        if kind == "JCNewClass" and str(initializer.type.tsym.flatName()) == GLOBAL_VARIABLE:
            self._initializers[owner, name] = reader.expression(initializer.args.head)
        elif name == "EBPF_PROGRAM" or (kind == "JCNewArray" and modifiers & flags.FINAL):
            self._initializers[owner, name] = reader.expression(initializer)
        return []

    def _body(self, java: Any, setup: list[tree.Node], reader: FileReader) -> Body:
        method, place, modifiers = self._symbols.method(java.sym), reader.place(java), java.sym.flags()
        parameters = tuple(map(reader.variable, java.params))
        statements = [reader.read(statement) for statement in java.body.stats]
        if modifiers & flags.SYNCHRONIZED:
            statements = [tree.Unsupported(place, "eBPF has no monitors", "remove 'synchronized'")]
        if method.name != "<init>":
            return Body(method, parameters, tree.Block(place, tuple(statements)))
        code: list[tree.Node] = []
        for statement in statements:
            code += setup if _calls_super(statement, method.owner) else [statement]
        if modifiers & (_GENERATED_CONSTRUCTOR | _COMPACT_CONSTRUCTOR):
            for parameter in parameters:
                field = tree.Field(place, tree.This(place), method.owner, parameter.name, types.VOID)
                code.append(tree.Evaluate(place, tree.Assign(place, field, tree.Read(place, parameter))))
        implicit = bool(modifiers & _GENERATED_CONSTRUCTOR) and not setup
        return Body(method, parameters, tree.Block(place, tuple(code)), implicit)


def _calls_super(statement: tree.Node, owner: str) -> bool:
    call = statement.expression if isinstance(statement, tree.Evaluate) else None
    return isinstance(call, tree.Call) and call.method.name == "<init>" and call.method.owner != owner
