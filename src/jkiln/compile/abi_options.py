"""Reads a javac command line as a request to the header compiler.

Only what is certainly valid and certainly understood is translated. Anything else is left to javac, which
either refuses it in its own words or compiles it, and then the headers are cut from its classes.
"""

from __future__ import annotations

import codecs
import os
import re

from jkiln.caller import Caller
from jkiln.compile.options import CommandLine
from jkiln.compile.searchpaths import module_sources
from jkiln.header.request import HeaderOptions, HeaderRequest, Paths, SourceInput
from jkiln.jvm.job import MemorySource
from jkiln.toolchain.jdk import FEATURE_RELEASE, find_jdk

OLDEST_RELEASE = 8

_UNDERSTOOD = re.compile(
    r"-g|-g:(none|(lines|vars|source)(,(lines|vars|source))*)|-nowarn|-deprecation|-Werror|-parameters|-verbose"
    r"|--enable-preview|-implicit:(none|class)|-proc:(none|only|full)|-Xpkginfo:(always|legacy|nonempty)"
    r"|-Xprefer:(source|newer)|-Xlint(:.+)?|-Xdoclint([:/].+)?|-Xdiags:(compact|verbose)|-XD.+|-A.+"
    r"|-XprintRounds|-XprintProcessorInfo"
)
_PLATFORM_OPTIONS = ("--source", "--target", "--system", "--boot-class-path", "--upgrade-module-path")
_MODULE_OPTIONS = (
    "--module-path", "--upgrade-module-path", "--module-source-path", "--patch-module", "--add-modules",
    "--limit-modules", "--add-exports", "--add-reads", "--module-version", "--system", "--processor-module-path",
)  # fmt: skip
_UNDERSTOOD_WITH_VALUE = {
    *_PLATFORM_OPTIONS, *_MODULE_OPTIONS, "--release", "--class-path", "--source-path", "-encoding", "-d", "-s", "-h",
    "-processor", "--processor-path", "-Xmaxerrs", "-Xmaxwarns", "--should-stop", "--add-opens",
    "--default-module-for-created-files",
}  # fmt: skip
# Charsets that Java has too, by Python's name for them.
_ENCODINGS = re.compile(
    r"utf-(8|16|16-[bl]e)|ascii|iso8859-\d+|cp125[0-8]|koi8-[ru]|shift_jis|euc_jp|euc_kr|gbk|gb18030"
)


class _LeftToJavac(Exception):
    pass


def header_request(
    line: CommandLine, memory: tuple[MemorySource, ...], caller: Caller
) -> HeaderRequest | None:
    """None if the command line is javac's to judge."""
    if line.program is not None:  # another compiler, or a patched one
        return None
    directory = str(caller.directory)
    sources = [SourceInput(name, _absolute(directory, name)) for name in line.sources]
    sources += [
        SourceInput(source.name, os.path.join(directory, source.name), source.text) for source in memory
    ]
    for given in line.flags:
        if not (
            given.name in _UNDERSTOOD_WITH_VALUE
            if given.value is not None
            else _UNDERSTOOD.fullmatch(given.name)
        ):
            return None
    try:
        return HeaderRequest(tuple(sources), _options(line, caller)) if sources else None
    except _LeftToJavac:
        return None


def _absolute(directory: str, name: str) -> str:
    path = os.path.join(directory, name)
    return os.path.realpath(path) if ".." in name else os.path.normpath(path)  # `link/..` is not `.`


def _options(line: CommandLine, caller: Caller) -> HeaderOptions:
    directory = str(caller.directory)

    def paths(value: str | None, empty_is_here: bool = False) -> Paths:
        elements = (
            [element for element in value.split(os.pathsep) if element or empty_is_here] if value else []
        )
        return tuple(_absolute(directory, element) for element in elements)

    def listed(name: str) -> tuple[str, ...]:
        return tuple(filter(None, line.listed(name)))

    with_modules = not line.has("-XDnomodules")
    release, source, target = _levels(line)
    home = paths(line.value("--system")) or (str(find_jdk(caller).home),)
    if not os.path.isfile(os.path.join(home[0], "lib", "modules" if release is None else "ct.sym")):
        raise _LeftToJavac
    exports = [(*name.split("/"), reader) for name, reader in _each_pair(line, "--add-exports")]
    if any(len(export) != 3 for export in exports):
        raise _LeftToJavac
    return HeaderOptions(
        system=home[0],
        release=release,
        source=source,
        target=target,
        parameters=line.has("-parameters"),
        encoding=_encoding(line.value("-encoding") or "UTF-8"),
        class_path=paths(line.class_path, empty_is_here=True),
        class_output=_absolute(directory, output) if (output := line.value("-d")) and with_modules else "",
        enable_preview=line.has("--enable-preview"),
        source_path=paths(line.value("--source-path")) if line.has("--source-path") else None,
        boot_class_path=paths(line.value("--boot-class-path")) if line.has("--boot-class-path") else None,
        module_path=paths(line.value("--module-path")),
        upgrade_module_path=paths(line.value("--upgrade-module-path")),
        module_source_path=module_sources(line, directory) if line.has("--module-source-path") else None,
        patch_module=tuple((name, paths(value)) for name, value in _pairs(line, "--patch-module")),
        add_modules=listed("--add-modules"),
        limit_modules=listed("--limit-modules"),
        add_exports=tuple((export[0], export[1], export[2]) for export in exports),
        add_reads=tuple(_each_pair(line, "--add-reads")),
        module_version=line.value("--module-version") or "",
        implicit=line.starting("-implicit:")[-1:] != ["-implicit:none"],
        package_info=(line.starting("-Xpkginfo:") or ["-Xpkginfo:legacy"])[-1].partition(":")[2],
        prefer_source=line.starting("-Xprefer:")[-1:] == ["-Xprefer:source"],
        directory=directory,
    )


def _levels(line: CommandLine) -> tuple[int | None, int, int]:
    """The release, the language level and the class-file level."""
    release, source, target = (_level(line, name) for name in ("--release", "--source", "--target"))
    if release is not None and line.has(*_PLATFORM_OPTIONS):
        raise _LeftToJavac
    if line.has("--enable-preview") and (release or source) != FEATURE_RELEASE:
        raise _LeftToJavac
    source, target = release or source or FEATURE_RELEASE, release or target or FEATURE_RELEASE
    if source > target or line.has(*_MODULE_OPTIONS if target == OLDEST_RELEASE else ["--boot-class-path"]):
        raise _LeftToJavac
    if line.has("--module-source-path") and line.has("--source-path"):
        raise _LeftToJavac
    return release, source, target


def _level(line: CommandLine, name: str) -> int | None:
    value = line.value(name)
    if value is None:
        return None
    if name != "--release" and value in ("1.8", "1.9", "1.10"):
        value = value[2:]
    if value not in map(str, range(OLDEST_RELEASE, FEATURE_RELEASE + 1)):
        raise _LeftToJavac
    return int(value)


def _encoding(name: str) -> str:
    try:
        codec = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise _LeftToJavac from None
    if not _ENCODINGS.fullmatch(codec):
        raise _LeftToJavac
    return codec


def _pairs(line: CommandLine, name: str) -> list[tuple[str, str]]:
    """The `key=value` of each use of an option."""
    found = [value.partition("=") for value in line.values(name)]
    if not all(key and value for key, _, value in found):
        raise _LeftToJavac
    return [(key, value) for key, _, value in found]


def _each_pair(line: CommandLine, name: str) -> list[tuple[str, str]]:
    """For an option that takes `key=value,value`."""
    return [(key, value) for key, values in _pairs(line, name) for value in values.split(",")]
