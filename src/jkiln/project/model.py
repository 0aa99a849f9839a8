"""What a manifest says, with conventions filled in and every path absolute.

These are compared by identity: a project that is loaded again from unchanged files is the same object.
"""

from __future__ import annotations

import enum
import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass

from jkiln.bindings.group import Group
from jkiln.compile.request import ModeOptions
from jkiln.jvm.maven import Coordinate
from jkiln.project.places import Manifest
from jkiln.project.trees import BUILD_FOLDER, Selection

MAIN = "main"
_EXPORTED_BINDINGS = "jextract"


class Kind(enum.Enum):
    SOURCE = "source"
    TEST = "test"
    EXAMPLE = "example"
    OTHER = "other"


class Scope(enum.Enum):
    """Maven's scopes, and one for the processor path."""

    COMPILE = "compile"
    PROVIDED = "provided"
    RUNTIME = "runtime"
    TEST = "test"
    PROCESSOR = "processor"


class Packaging(enum.Enum):
    JAR = "Jar"
    RUNNABLE = "RunnableJar"
    SOURCES = "SourceJar"
    JAVADOC = "JavadocJar"


@dataclass(frozen=True)
class Resource:
    files: Selection
    into: str  # empty, or a relative folder that ends in a slash


@dataclass(frozen=True, eq=False)
class SourceSet:
    name: str
    kind: Kind
    folder: str  # the project's
    roots: tuple[Selection, ...]  # of Java and Kotlin sources
    resources: tuple[Resource, ...]
    depends_on: tuple[str, ...]
    release: int | None
    flags: tuple[str, ...]  # the project's, then its own
    bindings: tuple[str, ...]

    def _output(self, *names: str) -> Selection:
        return Selection(os.path.join(self.folder, BUILD_FOLDER, "jvm", *names))

    @functools.cached_property
    def java_classes(self) -> Selection:
        return self._output("classes", self.name, "java")

    @functools.cached_property
    def javac_arguments(self) -> Selection:
        return self._output("classes", self.name, "javac.args")

    @functools.cached_property
    def kotlin_classes(self) -> Selection:
        return self._output("classes", self.name, "kotlin")

    @functools.cached_property
    def kotlin_abi(self) -> Selection:
        """A file with the digest of what dependents can see of the Kotlin classes, inline functions included."""
        return self._output("classes", self.name, "kotlin.abi")

    @functools.cached_property
    def generated_sources(self) -> Selection:
        """What annotation processors write."""
        return self._output("generated-sources", self.name)._replace(without=_EXPORTED_BINDINGS)

    @property
    def exported_bindings(self) -> str:
        """Holds a source root for each group. It is for IDEs, and no task reads it."""
        return os.path.join(self.generated_sources.base, _EXPORTED_BINDINGS)

    @functools.cached_property
    def copied_resources(self) -> Selection:
        return self._output("resources", self.name)

    @functools.cached_property
    def outputs(self) -> tuple[Selection, ...]:
        """What stands for the set on a class path."""
        return self.java_classes, self.kotlin_classes, self.copied_resources


@dataclass(frozen=True)
class Member:
    """`project("name")`."""

    name: str


@dataclass(frozen=True)
class LocalJar:
    path: str


@dataclass(frozen=True)
class Dependency:
    target: Coordinate | Member | LocalJar  # a coordinate's version is empty if a BOM is to choose it
    scope: Scope
    exclusions: tuple[tuple[str, str], ...] = ()
    is_module: bool = False


@dataclass(frozen=True)
class Artifact:
    key: str
    packaging: Packaging
    path: str
    main: str | None
    sets: tuple[str, ...]
    versioned_sets: tuple[str, ...]  # of a multi-release jar
    members: tuple[Member, ...]
    resources: tuple[Resource, ...]
    attributes: Mapping[str, str]
    manifest_file: str | None
    excludes: tuple[str, ...]
    compress: bool


@dataclass(frozen=True)
class Jvm:
    main: str | None
    java_home: str | None
    flags: tuple[str, ...]  # of the JVM that runs the program and its tests, system properties included
    debug: bool
    source: int | None
    target: int | None
    modes: ModeOptions
    supplies_junit: bool
    automodules: bool


@dataclass(frozen=True)
class Kotlin:
    flags: tuple[str, ...]
    target: int | None
    supplies_stdlib: bool


@dataclass(frozen=True, eq=False)
class Project:
    name: str
    version: str | None
    folder: str
    manifest: Manifest
    entrypoints: tuple[str, ...]
    scripts: Mapping[str, str]
    members: tuple[str, ...]  # as written
    jvm: Jvm
    kotlin: Kotlin
    sets: Mapping[str, SourceSet]
    bindings: Mapping[str, Group]
    dependencies: tuple[Dependency, ...]
    boms: tuple[Coordinate, ...]
    has_repositories: bool  # `evaluation.repositories` reads them when they are needed
    default_repositories: bool
    local_repository: str | None
    artifacts: Mapping[str, Artifact]
    unused: tuple[str, ...]  # blocks for things that jkiln does not do

    def build_path(self, *names: str) -> str:
        return os.path.join(self.folder, BUILD_FOLDER, *names)

    def upstream(self, source_set: SourceSet) -> list[SourceSet]:
        """The sets of this project that it sees, directly or not, nearest first."""
        found = dict.fromkeys(source_set.depends_on)
        names = list(found)
        for name in names:
            names += (other for other in self.sets[name].depends_on if other not in found)
            found.update(dict.fromkeys(self.sets[name].depends_on))
        return [self.sets[name] for name in found]

    @functools.cached_property
    def exported(self) -> list[SourceSet]:
        """The sets that another member gets by depending on this one."""
        return [self.sets[MAIN], *self.upstream(self.sets[MAIN])]
