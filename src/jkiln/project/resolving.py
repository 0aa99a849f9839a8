"""Asks Maven Resolver about a workspace: trees, lock file entries and missing jars."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from jkiln.caller import Caller
from jkiln.diagnostics import JkilnError
from jkiln.jvm.maven import Coordinate, Node, Resolver, Sources
from jkiln.project import evaluation
from jkiln.project.lockfile import Entry, Origin
from jkiln.project.model import Project, Scope
from jkiln.project.poms import Poms, origin_of
from jkiln.project.trees import file_digest
from jkiln.project.workspace import Workspace

JUNIT_VERSION = "6.1.3"
_JUPITER, _PLATFORM, _VINTAGE = "org.junit.jupiter", "org.junit.platform", "org.junit.vintage"


@dataclass(frozen=True)
class Trees:
    declared: Node
    supplied: Node  # what jkiln adds to compile and run tests
    processors: Node


class Resolving:
    """Projects with the same repositories share one resolver, and with it every POM that was read."""

    def __init__(
        self, workspace: Workspace, poms: Poms, caller: Caller, offline: bool, refresh: bool = False
    ) -> None:
        self._workspace = workspace
        self._poms = poms
        self._caller = caller
        self._offline = offline
        self._refresh = refresh
        self._cleanup = contextlib.ExitStack()
        self._resolvers: dict[Sources, Resolver] = {}
        self._repositories = functools.cache(lambda path: evaluation.repositories(path, caller, offline))
        self._described: set[tuple[Resolver, Project]] = set()

    def close(self) -> None:
        self._cleanup.close()

    @property
    def downloaded(self) -> int:
        return sum(resolver.downloaded for resolver in self._resolvers.values())

    def unread_poms(self) -> dict[Coordinate, str]:
        return dict(item for resolver in self._resolvers.values() for item in resolver.unread_poms().items())

    def _resolver(self, project: Project) -> Resolver:
        root = self._workspace.root
        owners = [p for p in (*self._poms.reach(project), root) if p.has_repositories]
        sources = Sources(
            tuple(dict.fromkeys(r for owner in owners for r in self._repositories(owner.manifest.path))),
            project.default_repositories and root.default_repositories,
            project.local_repository or root.local_repository,
            self._offline,
            self._refresh,
        )
        if sources not in self._resolvers:
            self._resolvers[sources] = self._cleanup.enter_context(
                contextlib.closing(Resolver(sources, self._caller))
            )
        return self._resolvers[sources]

    def trees(self, project: Project) -> Trees:
        own = self._poms.coordinate(project)
        if self._poms.needs_nothing(project):
            return Trees(Node(own, ""), Node(own, ""), Node(own, ""))
        resolver = self._resolver(project)
        undescribed = [p for p in self._poms.reach(project) if (resolver, p) not in self._described]
        self._described.update((resolver, p) for p in undescribed)
        resolver.describe(self._poms.texts(undescribed, resolver.is_only_a_pom))
        try:
            declared = resolver.tree(own, groups=[_JUPITER])
            extra = _junit_for(declared, project) if self._poms.contents[project].tests else []
            supplied = resolver.tree(own, extra).children[-len(extra) :] if extra else ()
            has_processors = any(d.scope is Scope.PROCESSOR for d in project.dependencies)
            processors = resolver.tree(self._poms.processors(project)) if has_processors else Node(own, "")
        except JkilnError as error:
            raise _located(error, project) from None
        return Trees(declared, Node(own, "", supplied), processors)

    def entries(self, project: Project) -> tuple[Entry, ...]:
        """Fetches every jar."""
        trees = self.trees(project)
        scopes = {node.coordinate: node.scope for node in trees.declared.flattened()}
        taken = {coordinate._replace(version="") for coordinate in scopes}
        supplied = [node.coordinate for node in trees.supplied.flattened()]
        scopes |= {
            coordinate: "test" for coordinate in supplied if coordinate._replace(version="") not in taken
        }
        wanted = [(Scope(scope), coordinate) for coordinate, scope in scopes.items() if scope != "system"]
        wanted += ((Scope.PROCESSOR, node.coordinate) for node in trees.processors.flattened())
        wanted = [(scope, coordinate) for scope, coordinate in wanted if coordinate.extension == "jar"]
        jars = list(dict.fromkeys(c for _, c in wanted if origin_of(c)[0] is Origin.MAVEN))
        fetched = dict(zip(jars, self.fetch(project, jars), strict=True))
        entries = []
        for scope, coordinate in wanted:
            if coordinate in fetched:
                exact, path = fetched[coordinate]
                checksum = None if exact.version.endswith("-SNAPSHOT") else file_digest(path).hex()
                entries.append(Entry(scope, Origin.MAVEN, str(exact), checksum))
            else:
                entries.append(Entry(scope, *origin_of(coordinate)))
        return tuple(entries)

    def fetch(self, project: Project, jars: Sequence[Coordinate]) -> list[tuple[Coordinate, str]]:
        try:
            return self._resolver(project).fetch(jars) if jars else []
        except JkilnError as error:
            raise _located(error, project) from None


def _located(error: JkilnError, project: Project) -> JkilnError:
    """Points at the declaration that the message is about, if there is one."""
    named = [
        f"{d.target.group}:{d.target.name}" for d in project.dependencies if isinstance(d.target, Coordinate)
    ]
    culprits = [name for name in named if f"{name}:" in error.message]
    where = project.manifest.place(*culprits[:1]) if project.manifest.exists else project.folder
    return JkilnError(f"{where}: {error.message}", error.hint)


def _junit_for(declared: Node, project: Project) -> list[Coordinate]:
    """The parts of JUnit that the tests lack, at the version of those that they have or that a BOM chooses."""
    have = {node.coordinate[:2]: node.coordinate.version for node in declared.flattened()}
    if (_PLATFORM, "junit-platform-console-standalone") in have:
        return []
    api = have.get((_JUPITER, "junit-jupiter-api"))
    commons = have.get((_PLATFORM, "junit-platform-commons"))
    # Before JUnit 6, the Platform 1.x went with Jupiter 5.x.
    version = api or re.sub(
        r"^1\.", "5.", commons or next((c.version for c in declared.managed), JUNIT_VERSION)
    )
    wanted = []
    if api:
        wanted.append(Coordinate(_JUPITER, "junit-jupiter-engine", version))
    elif project.jvm.supplies_junit:
        wanted.append(Coordinate(_JUPITER, "junit-jupiter", version))
    if ("junit", "junit") in have:
        wanted.append(Coordinate(_VINTAGE, "junit-vintage-engine", version))
    if wanted or commons:
        platform = commons or re.sub(r"^5\.", "1.", version)
        wanted.append(Coordinate(_PLATFORM, "junit-platform-launcher", platform))
    return [coordinate for coordinate in wanted if coordinate[:2] not in have]
