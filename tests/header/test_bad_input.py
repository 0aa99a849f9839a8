"""Damaged sources and jars end in a diagnostic or a JkilnError, never in another exception or a hang."""

import contextlib
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.corpus import CALLER, jdk_home
from jkiln.classfile.digest import abi_digest
from jkiln.classfile.jarwriter import write_jar
from jkiln.diagnostics import JkilnError, render
from jkiln.header.compiler import compile_headers
from jkiln.header.difference import api_of
from jkiln.header.request import HeaderOptions, HeaderRequest, SourceInput
from tests.header.compiling import corner_sources

TEXTS = {path: Path(path).read_text() for part in ("lib", "app", "modern") for path in corner_sources(part)}
WORDS = sorted(
    {word for text in TEXTS.values() for word in re.findall(r"\w+|\S", text)} | {'"""', "/*", "\\u", "\0"}
)


def compile_texts(texts, *class_path):
    sources = tuple(SourceInput(name, name, text) for name, text in texts.items())
    return compile_headers(
        HeaderRequest(sources, HeaderOptions(str(jdk_home()), class_path=class_path)), CALLER
    )


@pytest.fixture(scope="module")
def library():
    return compile_texts({path: TEXTS[path] for path in corner_sources("lib")}).classes


@pytest.fixture(scope="module")
def jar(tmp_path_factory, library):
    path = tmp_path_factory.mktemp("lib") / "lib.jar"
    path.write_bytes(write_jar(library))
    return path


@settings(max_examples=300)
@given(st.sampled_from(sorted(TEXTS)), st.randoms(use_true_random=True))
def test_mutated_sources(jar, path, chance):
    pieces = re.findall(r"\w+|\s+|.", TEXTS[path])
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces) + 1)
        names = [word for word in pieces if word.isidentifier()] or WORDS
        if chance.random() < 0.1:
            del pieces[at:]
        elif "".join(pieces[at : at + 1]).isidentifier():
            pieces[at] = chance.choice(names)
        else:
            pieces[at : at + chance.randrange(3)] = chance.choices(WORDS, k=chance.randrange(2))
    result = compile_texts({path: "".join(pieces)}, str(jar))
    assert all(found.line > 0 for found in result.diagnostics), result.diagnostics
    assert not (result.classes and result.diagnostics)


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        content[chance.randrange(len(content))] = chance.choice([0, 1, 255, chance.randrange(256)])
    return bytes(content[: chance.randrange(len(content))] if chance.random() < 0.1 else content)


@settings(max_examples=120)
@given(st.booleans(), st.randoms(use_true_random=True))
def test_damaged_jars(jar, library, inside, chance):
    entries = dict(library)
    for name in chance.sample(sorted(entries), 3) if inside else []:
        entries[name] = damaged(entries[name], chance)
        assert len(abi_digest(entries[name])) in (0, 16)
    path = jar.with_name("damaged.jar")
    path.write_bytes(write_jar(entries) if inside else damaged(write_jar(entries), chance))
    with contextlib.suppress(JkilnError):
        result = compile_texts({source: TEXTS[source] for source in corner_sources("app")}, str(path))
        assert bool(result.classes) != bool(result.diagnostics)
    with contextlib.suppress(JkilnError):
        api_of(str(path))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class A { final int x = " + "(" * 5000 + "1" + ")" * 5000 + "; }", "nested more than 100"),
        ("class A { final int x = " + "-~" * 5000 + "1; }", "nested more than 100"),
        ("class A { " + "A<" * 5000, "nested more than 100"),
        ("class A { " + "a." * 5000 + "A x; }", "nested more than 100"),
        ("@A(" * 5000, "nested more than 100"),
        ("".join(f"class A{n} {{" for n in range(5000)), "nested more than 100"),
        ("class A { int" + "[]" * 200 + " x" + "[]" * 200 + "; }", "too many dimensions"),
        ("class A { final int x = " + "1" * 5000 + "; }", "number longer than"),
        ("class A { void m(" + ",".join(f"int a{n}" for n in range(256)) + ") {} }", "too many parameters"),
        ('class A { final String s = "' + "a" * 65535 + '"; }', "constant string too long"),
        ('class A { final String s = "' + "é" * 40000 + '"; }', "is too long for the constant pool"),
        (
            'interface A { String S0 = "a";'
            + "".join(f"String S{n + 1} = S{n} + S{n};" for n in range(60))
            + "}",
            "too long",
        ),
        ("".join(f"class A{n} extends A{n + 1}.X {{}}" for n in range(500)), "more than 100 deep"),
        ("class A<T extends U, U extends T> { T t; }", "cyclic inheritance involving T"),
        ("class A<T> extends T { T.X x; }", "unexpected type"),
    ],
    ids=lambda value: value[:24],
)
def test_limits(text, message):
    assert message in "".join(map(render, compile_texts({"A.java": text}).diagnostics))
