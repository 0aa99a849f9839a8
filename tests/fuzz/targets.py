"""What is fuzzed: for each parser, a function of bytes that runs it and all that consumes its result, and seeds.

A target may raise only JkilnError. This module does not need atheris, so that the tests can replay findings.
"""

import contextlib
import functools
import re
import tempfile
from pathlib import Path

from benchmarks.corpus import CALLER, jdk_home
from jkiln.bpf.kernel.btf import Btf, Kind
from jkiln.bpf.kernel.selection import select, table_members
from jkiln.bpf.kernel.sources import java_sources
from jkiln.classfile.digest import abi_digest
from jkiln.classfile.jarwriter import write_jar
from jkiln.classfile.model import ClassFormatError
from jkiln.classfile.reader import read_class
from jkiln.compile import argfiles
from jkiln.compile.incremental.shapes import shape_of
from jkiln.diagnostics import JkilnError, render
from jkiln.header.compiler import compile_headers
from jkiln.header.difference import api_of
from jkiln.header.outline import outline
from jkiln.header.request import HeaderOptions, HeaderRequest, SourceInput
from jkiln.header.syntax.reading import parse_file
from jkiln.header.syntax.tree import Unit
from tests.bpf.test_btf import FIELDS, INT, SAMPLE, btf_of
from tests.header.compiling import corner_sources
from tests.header.test_errors import CASES

USER = """
final class User extends Base<String> implements Base.In {
    @Base.Mark(Base.ONE) Base.Kind k;
    public void m(String s) {}
}
"""
BASE = """
public abstract class Base<T extends Comparable<T>> implements java.io.Serializable {
    public static final int ONE = 1;
    @Mark(2) protected <E extends Exception> Base(@Mark T first, long... rest) throws E {}
    @Deprecated public abstract void m(@Mark T t);
    public sealed interface In permits User { default T[] all() { return null; } class T {} }
    public enum Kind { A, B }
    public @interface Mark { int value() default 0; Kind[] kinds() default {Kind.A}; Class<?> c() default int.class; }
}
"""
_scratch = functools.cache(tempfile.TemporaryDirectory)
_system = functools.cache(lambda: str(jdk_home()))


def _compile(texts, *class_path):
    sources = tuple(SourceInput(name, name, text) for name, text in texts.items())
    result = compile_headers(HeaderRequest(sources, HeaderOptions(_system(), class_path=class_path)), CALLER)
    assert all(map(render, result.diagnostics)) and not (result.classes and result.diagnostics)
    return result


@functools.cache
def _base():
    classes = dict(_compile({"Base.java": BASE, "User.java": USER}).classes)
    del classes["User.class"]
    return classes


@functools.cache
def _library():
    return _compile({path: Path(path).read_text() for path in corner_sources("lib")}).classes


def _jar(name, classes):
    path = Path(_scratch().name, name)
    path.write_bytes(write_jar(classes, compress=False))
    return str(path)


_library_jar = functools.cache(lambda: _jar("lib.jar", _library()))


def java(data):
    """Through to header classes, which must be readable. The first word can choose the file's name."""
    name = "module-info" if b"module " in data[:40] else "package-info" if data[:1] == b"@" else "A"
    unit = parse_file(f"{name}.java", data)
    if not isinstance(unit, Unit):
        render(unit)
        return
    outline(unit)
    result = _compile({f"{name}.java": data.decode()}, _library_jar())
    for content in result.classes.values():
        read_class(content)


def java_seeds():
    corners = [Path(path).read_text() for part in ("lib", "app", "modern") for path in corner_sources(part)]
    cases = [part for case in CASES for part in re.split(r"^\[.*?\] | ?@@ \S+ ", case)]
    return [text.replace("\\n", "\n").encode() for text in (*corners, *cases) if text]


def classes(data):
    """As the incremental engine, `jkiln abi diff` and a header compile's class path each read a class."""
    abi_digest(data)
    shape_of(data)
    try:
        name = read_class(data).name
    except ClassFormatError:
        name = "Base"
    known = f"{name}.class" in _base() or not re.fullmatch(r"[\w/$]{1,99}", name)
    jar = _jar("fuzzed.jar", _base() | {f"{name}.class": data})
    with contextlib.suppress(JkilnError):
        api_of(jar)
    other = re.sub("[/$]", ".", name)
    heirs = f"class C extends {other} {{}} interface I extends {other} {{}} @{other} class D {{}}"
    _compile({"User.java": USER if known else heirs}, jar)


def class_seeds():
    module = "module m { requires java.sql; uses java.sql.Driver; }"
    modern = _compile({path: Path(path).read_text() for path in corner_sources("modern")}, _library_jar())
    others = (_library(), modern.classes, _compile({"module-info.java": module}).classes)
    return [content for classes in (_base(), *others) for content in classes.values()]


def btf(data):
    kernel = Btf(data, "fuzzed")
    java_sources(select(kernel, ["outer", "outer_t"], FIELDS))
    table_members(kernel, "outer")
    assert all(isinstance(value, int) for value in kernel.enumerators.values())


def btf_seeds():
    rest = btf_of(
        INT,
        (Kind.STRUCT, "outer", 64, 4, "class", 3, 0, "right", 5, 64, "next", 7, 128, "mode", 9, 256),
        (Kind.ARRAY, "", 0, 0, 4, 1, 8),
        (Kind.INT, "char", 1, 0, 8),
        (Kind.POINTER, "", 6, 0),
        (Kind.PROTOTYPE, "", 1, 1, "arg", 1),
        (Kind.ARRAY, "", 0, 0, 8, 1, 2),
        (Kind.ENUM64, "wide", 8, 1, "BIG", 1, 2),
        (Kind.CONST, "", 10, 0),
        (Kind.TYPE_TAG, "user", 11, 0),
        (Kind.FLOAT, "double", 8, 0),
    )
    return [SAMPLE, rest]


def argfile(data):
    """Splits a file and a variable. What `quote` writes must come back as it was."""
    path = Path(_scratch().name, "arguments")
    path.write_bytes(data)
    with contextlib.suppress(argfiles.Unreadable):
        words = argfiles.expand(["@arguments"], path.parent)
        assert argfiles.split_file(argfiles.render(words)) == words
        argfiles.split_variable(data.decode())


def argfile_seeds():
    return [b"-d 'out dir' # note\r\n\"a\\\n   b\\t\" caf\xc3\xa9/A.java @more\n", b"-cp a'b'\"c\" \\ '\\"]


TARGETS = {
    "java": (java, java_seeds),
    "classes": (classes, class_seeds),
    "btf": (btf, btf_seeds),
    "argfile": (argfile, argfile_seeds),
}
