"""javac's command line as data: which words are options, which their values, and which sources.

Nothing is judged here. A word that javac would refuse is kept as it is, for javac to refuse.
"""

from __future__ import annotations

import dataclasses
import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from jkiln.caller import Caller
from jkiln.compile import argfiles
from jkiln.files.memo import on_release

# Every option that takes a value, with its other spellings. The first is the name used in `Option`.
_WITH_VALUE = (
    "--class-path -classpath -cp", "--source-path -sourcepath", "--module-source-path", "--module-path -p",
    "--upgrade-module-path", "--system", "--patch-module", "--boot-class-path -bootclasspath", "-extdirs",
    "-endorseddirs", "-processor", "--processor-path -processorpath", "--processor-module-path", "-d", "-s",
    "-h", "-encoding", "--source -source", "--target -target", "--release", "-profile",
    "--default-module-for-created-files", "-Xmaxerrs", "-Xmaxwarns", "-Xstdout", "--debug", "--should-stop",
    "--diags", "--add-exports", "--add-opens", "--add-reads", "--module -m", "--add-modules",
    "--limit-modules", "--module-version", "--multi-release",
)  # fmt: skip
VALUE_OPTIONS = {name: names.split()[0] for names in _WITH_VALUE for name in names.split()}
OUTPUT_OPTIONS = ("-d", "-s", "-h")
SOURCE = ""  # the name of an operand that ends in .java
CLASS_NAME = "<class>"  # the name of any other operand


class Option(NamedTuple):
    """An option or operand. Options without a separate value, such as `-Xlint:all`, are their own name."""

    name: str
    value: str | None
    words: tuple[str, ...]  # as the user typed it


def option(name: str, value: str | None = None) -> Option:
    words = (name,) if value is None else (value,) if name == SOURCE else (name, value)
    return Option(name, value, words)


@dataclass(frozen=True)
class CommandLine:
    options: tuple[Option, ...]
    vm_flags: tuple[str, ...] = ()  # the -J options, without that prefix
    class_path_variable: str | None = None
    program: tuple[str, ...] | None = None  # the command that runs javac, if it is not the embedded one

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(word for option in self.options for word in option.words)

    @functools.cached_property
    def sources(self) -> tuple[str, ...]:
        return tuple([words[0] for name, _, words in self.options if name == SOURCE])

    @functools.cached_property
    def flags(self) -> tuple[Option, ...]:
        """Everything but the sources."""
        return tuple([option for option in self.options if option.name != SOURCE])

    def has(self, *names: str) -> bool:
        return any(option.name in names for option in self.flags)

    def starting(self, *prefixes: str) -> list[str]:
        return [option.name for option in self.flags if option.name.startswith(prefixes)]

    def values(self, name: str) -> list[str]:
        return [option.value for option in self.flags if option.name == name and option.value is not None]

    def listed(self, name: str) -> list[str]:
        """The items of an option that takes lists with commas."""
        return [item for value in self.values(name) for item in value.split(",")]

    def value(self, name: str) -> str | None:
        """The last one given wins, as in javac."""
        return next(reversed(self.values(name)), None)

    @property
    def class_path(self) -> str | None:
        given = self.value("--class-path")
        return self.class_path_variable if given is None else given

    @property
    def runs_processors(self) -> bool:
        """Whether javac will look for annotation processors (it has not done so unasked since JDK 23)."""
        if self.starting("-proc:")[-1:] == ["-proc:none"]:
            return False
        named = self.has("-processor", "--processor-path", "--processor-module-path", "-Xprint")
        return named or bool(self.starting("-proc:", "-A"))

    def without(self, unwanted: Callable[[Option], bool]) -> CommandLine:
        return dataclasses.replace(self, options=tuple(o for o in self.options if not unwanted(o)))

    def adding(self, *options: Option) -> CommandLine:
        """They go first, where a last option that lacks its value cannot swallow them."""
        return dataclasses.replace(self, options=(*options, *self.options))

    def setting(self, name: str, value: str) -> CommandLine:
        return self.without(lambda given: given.name == name).adding(option(name, value))


def read_command_line(arguments: Sequence[str], caller: Caller, extra: Iterable[str] = ()) -> CommandLine:
    """Does what javac's launcher does, then expands the variable and argument files.

    `extra` names options of jkiln's own that take a value. Raises `argfiles.Unreadable`.
    """
    directory = caller.directory
    vm_flags = tuple(word[2:] for word in arguments if word.startswith("-J"))
    words = list(_expand_wildcard_options((w for w in arguments if not w.startswith("-J")), directory))
    if words:  # with no arguments javac prints its help, whatever the variable holds
        words[:0] = argfiles.split_variable(caller.environ.get("JDK_JAVAC_OPTIONS", ""))
    expanded = argfiles.expand(words, directory)
    if words and not expanded:
        raise argfiles.Unreadable
    variable = caller.environ.get("CLASSPATH")
    class_path = None if variable is None else expand_wildcards(variable, directory)
    return CommandLine(_parse_again(tuple(expanded), tuple(extra)), vm_flags, class_path)


@functools.lru_cache(maxsize=4)
def _parse_again(words: tuple[str, ...], extra: tuple[str, ...]) -> tuple[Option, ...]:
    return parse(words, extra)


on_release(_parse_again.cache_clear)


def parse(words: Iterable[str], extra: Iterable[str] = ()) -> tuple[Option, ...]:
    with_value = VALUE_OPTIONS | {name: name for name in extra}
    options = []
    rest = iter(words)
    for word in rest:
        if not word.startswith("-"):
            options.append(Option(SOURCE if word.endswith(".java") else CLASS_NAME, word, (word,)))
        elif word in with_value:
            value = next(rest, None)
            options.append(Option(with_value[word], value, (word,) if value is None else (word, value)))
        elif word.startswith("--") and (name := word.partition("=")[0]) in with_value:
            options.append(Option(with_value[name], word[len(name) + 1 :], (word,)))
        else:
            options.append(Option(word, None, (word,)))
    return tuple(options)


def _expand_wildcard_options(words: Iterator[str], directory: Path) -> Iterator[str]:
    """The launcher sees only the command line itself, so `lib/*` in an argument file stays as it is."""
    for word in words:
        if word.startswith("--class-path="):
            word = "--class-path=" + expand_wildcards(word.partition("=")[2], directory)
        yield word
        if VALUE_OPTIONS.get(word) == "--class-path" and (path := next(words, None)) is not None:
            yield expand_wildcards(path, directory)


def expand_wildcards(class_path: str, directory: Path) -> str:
    """Replaces each `folder/*` by the folder's jars, in the file system's order as the launcher does."""
    if "*" not in class_path:
        return class_path
    elements = []
    for element in class_path.split(os.pathsep):
        jars = []
        if os.path.basename(element) == "*" and not os.path.exists(directory / element):
            folder = directory / element[:-1]
            names = os.listdir(folder) if os.access(folder, os.R_OK) and folder.is_dir() else []
            jars = [element[:-1] + n for n in names if n.endswith((".jar", ".JAR")) and os.pathsep not in n]
        elements += jars or [element]
    return os.pathsep.join(elements)
