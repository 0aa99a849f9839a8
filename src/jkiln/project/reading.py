"""Turns an evaluated manifest into a `Project`, and refuses what Pkl's types cannot."""

from __future__ import annotations

import dataclasses
import graphlib
import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jkiln.bindings.group import Group
from jkiln.compile.request import Execution, ModeOptions, Resolution
from jkiln.jvm.maven import Coordinate
from jkiln.project.coordinates import FORMS, parse_coordinate
from jkiln.project.model import (
    MAIN,
    Artifact,
    Dependency,
    Jvm,
    Kind,
    Kotlin,
    LocalJar,
    Member,
    Packaging,
    Project,
    Resource,
    Scope,
    SourceSet,
)  # fmt: skip
from jkiln.project.places import Manifest
from jkiln.project.trees import BUILD_FOLDER, select

FIRST_VERSIONED_RELEASE = 9  # JEP 238
LANGUAGES = {"java": ".java", "kotlin": ".kt"}
LISTINGS = {
    "packages": Scope.COMPILE,
    "modules": Scope.COMPILE,
    "compileOnly": Scope.PROVIDED,
    "runtimeOnly": Scope.RUNTIME,
    "testPackages": Scope.TEST,
    "processors": Scope.PROCESSOR,
}
_KOTLIN_SWITCHES = {
    "allWarningsAsErrors": "-Werror",
    "suppressWarnings": "-nowarn",
    "extraWarnings": "-Wextra",
    "progressiveMode": "-progressive",
    "javaParameters": "-java-parameters",
    "verbose": "-verbose",
}
_FILE_NAME = re.compile(r"(?!\.\.?$)[^/\\:\0-\x1f]+")

Json = Mapping[str, Any]


class _Block(dict[str, Any]):
    """An object of the manifest. What it lacks is empty, as all is for a project that has no manifest."""

    def __missing__(self, key: str) -> Any:
        return _Block()


def _blocks(value: Any, manifest: Manifest) -> Any:
    if isinstance(value, str) and "\0" in value:
        raise manifest.error(
            ("\\u{0}",), f"the text {value[:80]!r} holds a NUL character, which no path or option can"
        )
    if isinstance(value, dict):
        return _Block({key: _blocks(item, manifest) for key, item in value.items() if item is not None})
    return [_blocks(item, manifest) for item in value] if isinstance(value, list) else value


def read_project(value: Json, manifest: Manifest) -> Project:
    return _Reader(_blocks(value, manifest), manifest).project()


def find_cycle(edges: Mapping[str, Sequence[str]]) -> list[str] | None:
    """Names that each depend on the next, the last being the first again."""
    try:
        graphlib.TopologicalSorter(edges).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return None


class _Reader:
    def __init__(self, value: Json, manifest: Manifest) -> None:
        self._value = value
        self._top = value["project"]
        self._java = self._top["jvm"]["java"]
        self._manifest = manifest
        self._folder = os.path.dirname(manifest.path)

    def project(self) -> Project:
        top, maven = self._top, self._top["dependencies"]["maven"]
        jvm = self._jvm()
        groups = {name: self._group(name, group) for name, group in self._java["bindings"].items()}
        sets = self._sets()
        self._check_owners(sets, groups)
        return Project(
            name=top.get("name") or os.path.basename(self._folder),
            version=top.get("version"),
            folder=self._folder,
            manifest=self._manifest,
            entrypoints=tuple(map(self._path, top["entrypoint"])),
            scripts=dict(top["scripts"]),
            members=tuple(top["workspace"]["members"]),
            jvm=jvm,
            kotlin=self._kotlin(),
            sets=sets,
            bindings=groups,
            dependencies=self._dependencies(maven),
            boms=tuple(self._coordinate(entry, "boms") for entry in maven["boms"]),
            has_repositories=bool(self._value["repositories"]),
            default_repositories=maven.get("enableDefaultRepositories", True),
            local_repository=self._optional_path(maven.get("localRepository")),
            artifacts=self._artifacts(sets, jvm),
            unused=tuple(self._value["unused"]),
        )

    def _path(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._folder, path))

    def _optional_path(self, path: str | None) -> str | None:
        return self._path(path) if path else None

    def _file_name(self, block: str, name: str) -> str:
        if not _FILE_NAME.fullmatch(name):
            raise self._manifest.error((block, f'"{name}"'), f"{name!r} cannot be the name of a file")
        return name

    def _jvm(self) -> Jvm:
        jvm, features = self._top["jvm"], self._top["jvm"]["features"]
        if features["graalvm"]:
            message = "jkiln runs on OpenJDK and has no GraalVM, which `graalvm = true` asks for"
            hint = "remove it, and name the GraalVM libraries that you compile against under compileOnly"
            raise self._manifest.error(("features", "graalvm"), message, hint)
        return Jvm(
            main=jvm.get("main"),
            java_home=self._optional_path(jvm.get("javaHome")),
            flags=(*jvm["flags"], *(f"-D{name}={value}" for name, value in jvm["defs"].items())),
            debug=jvm.get("debug", True),
            source=_release(self._java.get("source")),
            target=_release(jvm.get("target")),
            modes=self._modes(self._optional_path(jvm.get("javaHome"))),
            supplies_junit=features.get("testing", True),
            automodules=features.get("automodules", True),
        )

    def _modes(self, java_home: str | None) -> ModeOptions:
        compiler = self._java["compiler"]
        mode = compiler.get("mode", "embedded")
        execution = None if mode == "embedded" else Execution(mode)
        resolution = compiler.get("moduleResolution")
        compiler_path, libraries = (
            [path for name in compiler[key] if (path := self._optional_path(name))]
            for key in ("compilerPath", "moduleLibraries")
        )
        return ModeOptions(
            execution,
            os.pathsep.join(compiler_path) or None,
            java_home if execution in (Execution.BOOTSTRAP, Execution.EXTERNAL) else None,
            resolution and Resolution(resolution),
            compiler.get("moduleName"),
            libraries=tuple(libraries),
        )

    def _kotlin(self) -> Kotlin:
        kotlin, options = self._top["kotlin"], self._top["kotlin"]["compilerOptions"]
        flags = [flag for name, flag in _KOTLIN_SWITCHES.items() if options[name]]
        for aspect in ("api", "language"):
            level = options.get(f"{aspect}Version") or kotlin.get(f"{aspect}Level") or ""
            if level[:1].isdigit():
                flags += (f"-{aspect}-version", level)
        flags += (*(f"-opt-in={name}" for name in options["optIn"]), *options["freeCompilerArgs"])
        return Kotlin(tuple(flags), _release(options.get("jvmTarget")), not options["noStdlib"])

    def _sets(self) -> dict[str, SourceSet]:
        declared = {MAIN: _Block(), "test": _Block(), **self._top["sources"]}
        for name in self._java["sourceSets"]:
            if name not in declared:
                raise self._manifest.unknown(("sourceSets",), "source set", name, declared)
        sets = {name: self._set(self._file_name("sources", name), spec) for name, spec in declared.items()}
        for name, source_set in sets.items():
            for other in source_set.depends_on:
                if other not in sets:
                    raise self._manifest.unknown(
                        ("sources", f'["{name}"]', "dependsOn"), "source set", other, sets
                    )
        if cycle := find_cycle({name: source_set.depends_on for name, source_set in sets.items()}):
            at = next(at for at, name in enumerate(cycle) if "dependsOn" in declared[name])
            trail = ("sources", f'["{cycle[at]}"]', "dependsOn", f'"{cycle[at + 1]}"')
            raise self._manifest.error(
                trail, f"source sets depend on each other in a cycle: {' -> '.join(cycle)}"
            )
        return sets

    def _set(self, name: str, spec: Any) -> SourceSet:
        if isinstance(spec, str):
            spec = _Block(paths=[spec])
        kind = Kind(spec["type"]) if spec["type"] else _kind_of(name)
        paths = spec.get("paths", [f"src/{name}/{language}" for language in LANGUAGES])
        resources = spec.get("resources", f"src/{name}/resources")
        sees_main = kind in (Kind.TEST, Kind.EXAMPLE) and name != MAIN
        own = self._java["sourceSets"][name]
        return SourceSet(
            name=name,
            kind=kind,
            folder=self._folder,
            roots=tuple(select(self._folder, path, tuple(LANGUAGES.values())) for path in paths),
            resources=self._resources(resources if isinstance(resources, list) else [resources]),
            depends_on=tuple(spec.get("dependsOn", [MAIN] if sees_main else [])),
            release=_release(own.get("release", self._java.get("release"))),
            flags=(*self._java["compiler"]["flags"], *own["flags"]),
            bindings=tuple(own["bindings"]),
        )

    def _group(self, name: str, group: Json) -> Group:
        return Group(
            name=self._file_name("bindings", name),
            directory=Path(self._folder),
            headers=tuple(group["headers"]),
            package=group["packageName"],
            class_name=group["headerClassName"],
            include_dirs=tuple(group["includeDirs"]),
            defines=tuple(group["defines"]),
            libraries=tuple(group["libraries"]),
            use_system_load_library=group["useSystemLoadLibrary"],
            capture_errno=tuple(group["captureErrno"]),
        )

    def _check_owners(self, sets: dict[str, SourceSet], groups: dict[str, Group]) -> None:
        owners: dict[str, str] = {}
        for owner, source_set in sets.items():
            for name in source_set.bindings:
                trail = ("sourceSets", f'["{owner}"]', "bindings")
                if name not in groups:
                    raise self._manifest.unknown(trail, "bindings group", name, groups)
                if (first := owners.setdefault(name, owner)) != owner:
                    message = f"the bindings '{name}' have two owners: '{first}' and '{owner}'"
                    raise self._manifest.error(
                        trail, message, "keep one; others inherit them through dependsOn"
                    )

    def _resources(self, entries: Sequence[Any]) -> tuple[Resource, ...]:
        resources = []
        for entry in entries:
            source, into = (entry, "") if isinstance(entry, str) else (entry["from"], entry["into"])
            folder = posixpath.normpath(into.replace("\\", "/").strip("/"))
            if folder.split("/")[0] == "..":
                raise self._manifest.error(
                    ("into", f'"{into}"'), f"the folder '{into}' is outside the output"
                )
            resources.append(Resource(select(self._folder, source), "" if folder == "." else f"{folder}/"))
        return tuple(resources)

    def _dependencies(self, maven: Json) -> tuple[Dependency, ...]:
        everywhere = [self._coordinate(entry, "exclusions")[:2] for entry in maven["exclusions"]]
        found = []
        for listing, scope in LISTINGS.items():
            for entry in maven[listing]:
                own = [] if isinstance(entry, str) else entry["exclusions"]
                exclusions = (*everywhere, *(self._coordinate(text, listing)[:2] for text in own))
                found.append(
                    Dependency(self._target(entry, listing), scope, exclusions, listing == "modules")
                )
        return tuple(found)

    def _target(self, entry: Any, listing: str) -> Coordinate | Member | LocalJar:
        if isinstance(entry, str):
            is_file = entry.endswith(".jar") or "/" in entry
            return LocalJar(self._path(entry)) if is_file else self._coordinate(entry, listing)
        if "member" in entry:
            return Member(entry["member"])
        return LocalJar(self._path(entry["path"])) if "path" in entry else self._coordinate(entry, listing)

    def _coordinate(self, entry: Any, listing: str) -> Coordinate:
        spec = _Block(coordinate=entry) if isinstance(entry, str) else entry
        parts = (spec.get(key, "") for key in ("group", "name", "version"))
        text = spec.get("coordinate") or ":".join(parts).rstrip(":")
        coordinate = parse_coordinate(text)
        if coordinate is not None and "classifier" in spec:
            coordinate = parse_coordinate(str(coordinate._replace(classifier=spec["classifier"])))
        if coordinate is None or (listing != "exclusions" and "*" in text):
            raise self._manifest.error((listing, f'"{text}"'), f"'{text}' is not a Maven coordinate", FORMS)
        return coordinate

    def _artifacts(self, sets: Mapping[str, SourceSet], jvm: Jvm) -> dict[str, Artifact]:
        artifacts: dict[str, Artifact] = {}
        for key, spec in self._value["artifacts"].items():
            trail = ("artifacts", f'["{key}"]')
            packaging = Packaging(spec["kind"])
            name = self._file_name("artifacts", spec.get("name") or key)
            suffix = {Packaging.SOURCES: "sources", Packaging.JAVADOC: "javadoc"}.get(packaging, "")
            namesakes = [
                other for other, s in self._value["artifacts"].items() if (s.get("name") or other) == name
            ]
            name = f"{name}-{suffix}" if suffix and len(namesakes) > 1 else name
            chosen = tuple(spec["sources"] or [MAIN])
            for unknown in (other for other in chosen if other not in sets):
                raise self._manifest.unknown((*trail, "sources"), "source set", unknown, sets)
            artifact = Artifact(
                key=self._file_name("artifacts", key),
                packaging=packaging,
                path=os.path.join(self._folder, BUILD_FOLDER, "artifacts", "jar", name, f"{name}.jar"),
                main=spec.get("main"),
                sets=chosen,
                versioned_sets=self._versioned(spec.get("versionedSources", []), sets, trail),
                members=tuple(Member(entry["member"]) for entry in spec["from"]),
                resources=self._resources(spec["resources"]),
                attributes=dict(spec["manifest"]),
                manifest_file=self._optional_path(spec.get("manifestFile")),
                excludes=tuple(spec["excludes"]),
                compress=spec["options"]["compress"],
            )
            for other in artifacts.values():
                if other.path == artifact.path:
                    raise self._manifest.error(
                        trail, f"the artifacts '{other.key}' and '{key}' are both {name}.jar"
                    )
            names_own = artifact.main or artifact.manifest_file or "Main-Class" in artifact.attributes
            if not suffix and not names_own and MAIN in chosen:
                artifact = dataclasses.replace(artifact, main=jvm.main)
            artifacts[key] = artifact
        return artifacts

    def _versioned(
        self, names: list[str], sets: Mapping[str, SourceSet], trail: Sequence[str]
    ) -> tuple[str, ...]:
        trail = (*trail, "versionedSources")
        for name in names:
            if name not in sets:
                raise self._manifest.unknown(trail, "source set", name, sets)
            if (sets[name].release or 0) < FIRST_VERSIONED_RELEASE:
                raise self._manifest.error(
                    (*trail, f'"{name}"'),
                    f"the versioned source set '{name}' needs a release of {FIRST_VERSIONED_RELEASE} or later",
                    f'give it one: jvm {{ java {{ sourceSets {{ ["{name}"] {{ release = 11 }} }} }} }}',
                )
        return tuple(names)


def _release(value: object) -> int | None:
    """None stands for the compiler's own, which "auto", "latest" and "stable" all mean."""
    text = str(value).removeprefix("1.")
    return int(text) if text.isdecimal() else None


def _kind_of(name: str) -> Kind:
    words = {word.lower().removesuffix("s") for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)}
    return Kind.TEST if "test" in words else Kind.EXAMPLE if words & {"example", "sample"} else Kind.SOURCE
