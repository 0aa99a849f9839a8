"""Lets a `.srcjar`, Bazel's archive of generated Java, stand among the sources of a compile."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from jkiln.caller import Caller
from jkiln.classfile.archive import Archive
from jkiln.compile import argfiles, bindings, options
from jkiln.compile.request import CompileRequest
from jkiln.diagnostics import JkilnError, UsageError
from jkiln.jvm.job import MemorySource

SUFFIX = ".srcjar"
MOST_BYTES = 1 << 30  # of one archive's sources, unpacked


def with_source_jars(request: CompileRequest, caller: Caller) -> CompileRequest:
    """Replaces each such operand by its `.java` entries, which are never written to disk."""
    words: list[str] = []
    jars: dict[str, None] = {}
    for given in options.parse(request.arguments, bindings.VALUE_OPTIONS):
        if given.name == options.CLASS_NAME and given.words[0].endswith(SUFFIX):
            jars[given.words[0]] = None
        else:
            words += given.words
    if not jars:
        return request
    try:
        line = options.read_command_line(words, caller, bindings.VALUE_OPTIONS)
    except argfiles.Unreadable:
        return request  # javac words that
    if not (line.has("-d") or request.jar or request.abi_only):
        raise UsageError(
            f"classes cannot be written beside the sources of {next(iter(jars))}", "add -d or --jar"
        )
    encoding = line.value("-encoding") or "UTF-8"
    try:
        b" ".decode(encoding, "ignore")
    except LookupError:
        raise UsageError(f"a source jar cannot be read in the encoding {encoding}") from None
    sources = [source for jar in jars for source in _sources(jar, encoding, caller)]
    if not sources and not line.sources:  # a generator may have none to give, and javac wants one
        sources = [MemorySource("Empty.java", "")]
    return dataclasses.replace(
        request, arguments=tuple(words), memory_sources=(*request.memory_sources, *sources)
    )


def _sources(jar: str, encoding: str, caller: Caller) -> Iterator[MemorySource]:
    contents = Archive(str(caller.directory / jar)).unpack(".java", MOST_BYTES)
    for entry in sorted(contents):
        name, content = f"{jar}!/{entry}", contents.pop(entry)
        try:
            yield MemorySource(name, content.decode(encoding))
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise JkilnError(f"{name}:{line}: unmappable character for encoding {encoding}") from None
