"""Splits a class path for the module system.

A set with a `module-info.java` is a module. A test set without one is patched into the module that it tests,
and so are that module's resources, its Kotlin classes and the project's plain sets that it uses. On the
module path go the libraries listed under `modules`, whatever the module requires, what those require in
turn, and the providers of the services that they use. The rest stays on the class path.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from jkiln.compile.request import Resolution
from jkiln.diagnostics import Diagnostic, JkilnError
from jkiln.jvm.maven import Coordinate
from jkiln.project.build import Build
from jkiln.project.classpath import ClassPath, paths_of
from jkiln.project.libraries import Library
from jkiln.project.model import Kind, LocalJar, Member, Project, SourceSet
from jkiln.toolchain.jdk import FEATURE_RELEASE

DESCRIPTOR = "module-info.java"

Item = SourceSet | Library


@dataclass(frozen=True)
class Layout:
    class_path: list[str]
    module_path: list[str]
    options: list[str]  # for javac or java alike
    module: str | None = None  # that the set is, or is patched into


@dataclass(frozen=True)
class _Module:
    name: str
    requires: frozenset[str]
    uses: frozenset[str]
    provides: frozenset[str] = frozenset()


def lay_out(
    build: Build, project: Project, source_set: SourceSet, path: ClassPath, with_resources: bool
) -> Layout:
    """For running if `path` holds the set itself, else for compiling it."""
    if project.jvm.modes.resolution is Resolution.NONE:
        return Layout(path.paths(build, with_resources), [], [])
    running = source_set in path.sets
    tested = project.upstream(source_set) if source_set.kind is Kind.TEST else []
    owner, module = next(((s, m) for s in (source_set, *tested) if (m := _declared(s, build))), (None, None))
    listed = _listed(project, path, build)
    if module is None and not listed:
        return Layout(path.paths(build, with_resources), [], [])

    modules = {item: found for item in path.items if (found := _compiled(item, build))}
    wanted = {modules[item].name for item in listed if item in modules}
    if module is not None:
        free = (
            m.name for item, m in modules.items() if project.jvm.automodules or isinstance(item, SourceSet)
        )
        wanted |= {module.name, *module.requires.intersection(free)}
    chosen = _closure(wanted, modules, module.uses if module and project.jvm.automodules else frozenset())

    class_path, module_path = [], []
    patches: dict[str, list[str]] = {}
    if module is not None and not running:
        roots = [] if owner is source_set else [build.tree(root) for root in source_set.roots]
        patches[module.name] = [tree.root for tree in roots if tree.files]
        patches[module.name] += [tree.root for tree in [build.tree(source_set.kotlin_classes)] if tree.files]
    for item in path.items:
        paths = paths_of(item, build, with_resources)
        if item in chosen:
            module_path.append(paths[0])
            patches.setdefault(modules[item].name, []).extend(paths[1:])
        elif module is not None and item not in modules and item in project.sets.values():
            patches.setdefault(module.name, []).extend(paths)
        else:
            class_path += paths
    module_path += project.jvm.modes.libraries if running else ()
    options = [f"--patch-module={name}={os.pathsep.join(paths)}" for name, paths in patches.items() if paths]
    if chosen and (running or owner is not source_set):
        options.append("--add-modules=" + ",".join(dict.fromkeys(other.name for other in chosen.values())))
    if module is not None and source_set.kind is Kind.TEST:
        options += _for_tests(
            build, source_set, module.name, owner is not source_set, running, chosen.values()
        )
    return Layout(class_path, module_path, options, module.name if module else None)


def _for_tests(
    build: Build, tests: SourceSet, module: str, patched: bool, running: bool, chosen: Iterable[_Module]
) -> list[str]:
    """Tests must read JUnit, and JUnit must reach into them."""
    options = [f"--add-reads={module}=ALL-UNNAMED"] if patched else []
    names = [other.name for other in chosen if other.name != module]
    if patched and names:
        options.append(f"--add-reads={module}={','.join(names)}")
    if running:
        readers = ",".join(["ALL-UNNAMED", *(name for name in names if "junit" in name)])
        classes = (
            name
            for output in tests.outputs[:2]
            for name in build.tree(output).files
            if name.endswith(".class")
        )
        packages = sorted({os.path.dirname(name).replace("/", ".") for name in classes} - {""})
        options += (f"--add-opens={module}/{package}={readers}" for package in packages)
    return options


def _closure(wanted: set[str], modules: dict[Item, _Module], uses: frozenset[str]) -> dict[Item, _Module]:
    chosen: dict[Item, _Module] = {}
    while True:
        # JUnit's parts export their insides only to each other, so they move together.
        junit = any(name.startswith("org.junit.") for name in wanted)
        more = {
            item: module
            for item, module in modules.items()
            if item not in chosen
            and (
                module.name in wanted
                or module.provides & uses
                or (junit and module.name.startswith("org.junit."))
            )
        }
        if not more:
            return chosen
        chosen |= more
        wanted = wanted.union(*(module.requires for module in more.values()))
        uses = uses.union(*(module.uses for module in more.values()))


def _listed(project: Project, path: ClassPath, build: Build) -> list[Item]:
    listed: list[Item] = []
    for target in (dependency.target for dependency in project.dependencies if dependency.is_module):
        if isinstance(target, Member):
            listed += build.workspace.member(target).exported
        elif isinstance(target, LocalJar):
            listed += (library for library in path.libraries if library.path == target.path)
        else:
            listed += (lib for lib in path.libraries if _same_artifact(lib.coordinate, target))
    return listed


def _same_artifact(one: Coordinate | None, other: Coordinate) -> bool:
    return one is not None and one._replace(version=other.version) == other


def _declared(source_set: SourceSet, build: Build) -> _Module | None:
    descriptors = [
        path for path in build.sources(source_set, DESCRIPTOR) if os.path.basename(path) == DESCRIPTOR
    ]
    if not descriptors:
        return None
    from jkiln.header.syntax.reading import parse_file

    unit = parse_file(descriptors[0], Path(descriptors[0]).read_bytes().decode(errors="replace").encode())
    if isinstance(unit, Diagnostic) or unit.module is None:
        return None  # javac will say what is wrong with it
    named = {
        keyword: [d for d in unit.module.directives if d.keyword == keyword]
        for keyword in ("requires", "uses")
    }
    requires, uses = (frozenset(directive.name.dotted() for directive in listed) for listed in named.values())
    return _Module(unit.module.name, requires, uses)


def _compiled(item: Item, build: Build) -> _Module | None:
    from jkiln.classfile.modulepath import find_modules
    from jkiln.classfile.paths import Opener

    if isinstance(item, SourceSet) and "module-info.class" not in build.tree(item.java_classes).files:
        return None
    try:
        found = find_modules(paths_of(item, build)[:1], Opener(FEATURE_RELEASE))
        for module in found.values():
            if module.automatic:
                return _Module(module.name, frozenset(), frozenset())
            info = module.info()
            services = ([directive.name for directive in info.provides], info.uses)
            provides, uses = (
                frozenset(n.replace("/", ".").replace("$", ".") for n in names) for names in services
            )
            return _Module(
                module.name, frozenset(directive.name for directive in info.requires), uses, provides
            )
    except JkilnError:
        pass  # what cannot be a module stays on the class path
    return None
