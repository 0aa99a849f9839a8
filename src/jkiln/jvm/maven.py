"""Apache Maven Resolver in the hosted JVM: a POM in, Maven's own dependency tree and files out.

A project is given as the text of a POM, so that BOMs, scopes, ranges, exclusions and relocations all mean
what they mean to Maven.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from jkiln.caller import Caller
from jkiln.diagnostics import JkilnError
from jkiln.jvm.maven_settings import Repository, Settings, maven_classes

_SNAPSHOT_TIME = re.compile(r"\d{8}\.\d{6}-\d+$")


class Coordinate(NamedTuple):
    group: str
    name: str
    version: str
    classifier: str = ""
    extension: str = "jar"

    def __str__(self) -> str:
        if self.extension != "jar":
            return f"{self.group}:{self.name}:{self.extension}:{self.classifier}:{self.version}"
        return f"{self.group}:{self.name}:{self.version}:{self.classifier}".rstrip(":")

    def file_in(self, repository: str) -> str:
        """Where a local repository keeps it."""
        name = "-".join(filter(None, (self.name, self.version, self.classifier))) + f".{self.extension}"
        folder = _SNAPSHOT_TIME.sub("SNAPSHOT", self.version)
        return os.path.join(repository, *self.group.split("."), self.name, folder, name)


@dataclass(frozen=True)
class Node:
    """A dependency in the tree. One that lost a conflict, or came twice, has a `winner` and no children."""

    coordinate: Coordinate
    scope: str
    children: tuple[Node, ...] = ()
    winner: Coordinate | None = None
    asked: str | None = None  # the version or range that was declared, where it is not the one taken
    relocated_from: str | None = None
    managed: tuple[
        Coordinate, ...
    ] = ()  # at the root, the versions that BOMs choose in the groups asked about

    def flattened(self) -> Iterator[Node]:
        """The winners below this node, in class path order."""
        for child in self.children:
            if child.winner is None:
                yield child
                yield from child.flattened()


@dataclass(frozen=True)
class Sources:
    """Where artifacts come from."""

    repositories: tuple[Repository, ...] = ()
    with_default: bool = True
    local_repository: str | None = None
    offline: bool = False
    refresh: bool = False  # asks for lists of versions again, however recently they were fetched


def _explain(error: Any) -> str:
    """The first message that says what went wrong, with no login from a URL in it."""
    messages = []
    while error is not None:
        if hasattr(error, "getProblems"):
            messages = ["; ".join(str(problem.getMessage()) for problem in error.getProblems())]
            break
        messages.append(str(error.getMessage() or error.getClass().getSimpleName()))
        error = error.getCause()
    telling = [
        text for text in messages if not text.startswith(("Failed to collect", "Failed to read artifact"))
    ]
    text = re.sub(r"^The following artifacts could not be resolved: .*?\): ", "", (telling or messages)[0])
    text = re.sub(r"^[\w.]+Exception: ", "", text)
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


class Resolver:
    def __init__(self, sources: Sources, caller: Caller) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="jkiln-")
        self._poms: dict[tuple[str, str], Path] = {}
        self._caller = caller
        self._java = java = maven_classes(caller)
        self._corrupted: str | None = None
        self.downloaded = 0
        self._origins: dict[Coordinate, Any] = {}  # with the repositories that POMs on the way declared
        self._passed_over: dict[Coordinate, Any] = {}
        settings = Settings(caller)
        utilities = java("org.apache.maven.repository.internal.MavenRepositorySystemUtils")
        locator = utilities.newServiceLocator()
        for service, provider in (
            ("connector.RepositoryConnectorFactory", "connector.basic.BasicRepositoryConnectorFactory"),
            ("connector.transport.TransporterFactory", "transport.file.FileTransporterFactory"),
            ("connector.transport.TransporterFactory", "transport.http.HttpTransporterFactory"),
        ):
            locator.addService(self._aether(f"spi.{service}"), self._aether(provider))
        self._system = locator.getService(self._aether("RepositorySystem"))
        self._session = session = utilities.newSession()
        settings.configure(session)
        session.setOffline(sources.offline or session.isOffline())
        # Maven goes on without a POM that it cannot find. Offline, that would lock an incomplete tree.
        session.setArtifactDescriptorPolicy(self._descriptor_policy(not session.isOffline()))
        session.setUpdatePolicy("always" if sources.refresh else None)
        session.setCache(self._aether("DefaultRepositoryCache")())
        session.setConfigProperty("aether.conflictResolver.verbose", "true")
        session.setConfigProperty("aether.dependencyManager.verbose", "true")
        session.setConfigProperty("aether.dependencyCollector.impl", "bf")  # fetches POMs in parallel
        session.setConfigProperty("aether.connector.requestTimeout", "120000")
        session.setAuthenticationSelector(settings.authentication(sources.repositories))
        session.setTransferListener(self._listener())
        session.setWorkspaceReader(self._workspace())
        local = self._aether("repository.LocalRepository")(
            sources.local_repository or settings.local_repository
        )
        session.setLocalRepositoryManager(self._system.newLocalRepositoryManager(session, local))
        builder = self._aether("repository.RemoteRepository$Builder")
        remotes = settings.profile_repositories()
        remotes += (builder(r.name, "default", r.url).build() for r in sources.repositories)
        if sources.with_default:
            maven = java("org.apache.maven.repository.RepositorySystem")
            central = builder(maven.DEFAULT_REMOTE_REPO_ID, "default", maven.DEFAULT_REMOTE_REPO_URL)
            no_snapshots = self._aether("repository.RepositoryPolicy")(False, "daily", "warn")
            remotes.append(central.setSnapshotPolicy(no_snapshots).build())
        self._remotes = self._system.newResolutionRepositories(session, self._list(remotes))

    def _aether(self, name: str) -> Any:
        return self._java(f"org.eclipse.aether.{name}")

    def _list(self, items: Sequence[Any]) -> Any:
        return self._java("java.util.ArrayList")(items)

    def _descriptor_policy(self, lenient: bool) -> Any:
        """Maven asks it only about a POM that is missing or invalid."""
        import jpype

        policy = self._aether("resolution.ArtifactDescriptorPolicy")

        def decide(session: Any, request: Any) -> Any:
            if lenient:
                self._passed_over[_coordinate(request.getArtifact())] = request.getArtifact()
            return policy.IGNORE_ERRORS if lenient else policy.STRICT

        return jpype.JProxy(policy, dict={"getPolicy": decide})

    def _read_pom(self, artifact: Any, remotes: Any) -> Any:
        strict = self._aether("DefaultRepositorySystemSession")(self._session)
        strict.setArtifactDescriptorPolicy(self._descriptor_policy(False))
        asking = self._aether("resolution.ArtifactDescriptorRequest")(artifact, remotes, "project")
        return self._system.readArtifactDescriptor(strict, asking)

    def unread_poms(self) -> dict[Coordinate, str]:
        """The libraries in the trees so far whose own dependencies were left out, each with the reason."""
        import jpype

        reasons = {}
        for coordinate, artifact in self._passed_over.items():
            try:
                if coordinate in self._origins:
                    self._read_pom(artifact, self._origins[coordinate])
            except jpype.JException as error:
                reasons[coordinate] = _explain(error)
        return reasons

    def _listener(self) -> Any:
        import jpype

        def go_on(event: Any) -> None:
            if self._caller.cancellation.requested:
                raise self._aether("transfer.TransferCancelledException")()

        def corrupted(event: Any) -> None:
            if getattr(event.getException(), "getExpected", str)():  # else there was none to compare with
                self._corrupted = str(event.getResource().getResourceName())
                raise self._aether("transfer.TransferCancelledException")()

        def succeeded(event: Any) -> None:
            self.downloaded += str(event.getResource().getResourceName()).endswith(".jar")

        methods = dict.fromkeys(("transferInitiated", "transferStarted", "transferProgressed"), go_on)
        methods.update(
            transferCorrupted=corrupted, transferSucceeded=succeeded, transferFailed=lambda event: None
        )
        return jpype.JProxy(self._aether("transfer.TransferListener"), dict=methods)

    def _workspace(self) -> Any:
        import jpype

        def find(artifact: Any) -> Any:
            file = self._poms.get((str(artifact.getGroupId()), str(artifact.getArtifactId())))
            return file and self._java("java.io.File")(str(file))

        repository = self._aether("repository.WorkspaceRepository")()
        none = self._list([])
        methods = {"getRepository": lambda: repository, "findArtifact": find, "findVersions": lambda _: none}
        return jpype.JProxy(self._aether("repository.WorkspaceReader"), dict=methods)

    def _artifact(self, c: Coordinate) -> Any:
        return self._aether("artifact.DefaultArtifact")(c.group, c.name, c.classifier, c.extension, c.version)

    def describe(self, poms: Mapping[Coordinate, str]) -> None:
        """Adds projects that are in no repository."""
        for coordinate, text in poms.items():
            file = self._poms.setdefault(coordinate[:2], Path(self._folder.name, f"{len(self._poms)}.pom"))
            file.write_text(text, encoding="utf-8")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        import jpype

        try:
            yield
        except jpype.JException as error:
            self._caller.cancellation.check()
            if self._corrupted:
                raise JkilnError(f"{self._corrupted} does not match its repository's checksum") from None
            hint = "run once without --offline to fetch it" if self._session.isOffline() else None
            raise JkilnError(f"cannot resolve dependencies: {_explain(error)}", hint) from None

    def tree(self, project: Coordinate, extra: Sequence[Coordinate] = (), groups: Sequence[str] = ()) -> Node:
        """The dependencies of one of the given POMs, and `extra` ones for its tests. Only POMs are fetched."""
        with self._explaining():
            descriptor = self._read_pom(self._artifact(project), self._remotes)
        request = self._aether("collection.CollectRequest")()
        request.setRootArtifact(self._artifact(project)).setRequestContext("project")
        added = [self._aether("graph.Dependency")(self._artifact(coordinate), "test") for coordinate in extra]
        request.setDependencies(self._list([*descriptor.getDependencies(), *added]))
        request.setManagedDependencies(descriptor.getManagedDependencies()).setRepositories(self._remotes)
        with self._explaining():
            root = self._system.collectDependencies(self._session, request).getRoot()
        chosen = (
            _coordinate(d.getArtifact())
            for d in descriptor.getManagedDependencies()
            if d.getArtifact().getGroupId() in groups
        )
        return Node(project, "", tuple(map(self._node, root.getChildren())), managed=tuple(chosen))

    def _node(self, node: Any) -> Node:
        coordinate, data = _coordinate(node.getArtifact()), node.getData()
        winner = data.get("conflict.winner")
        self._origins[coordinate] = node.getRepositories()
        asked = data.get("premanaged.version") or node.getVersionConstraint()
        moved = [f"{old.getGroupId()}:{old.getArtifactId()}" for old in node.getRelocations()]
        return Node(
            coordinate,
            str(node.getDependency().getScope()),
            tuple(map(self._node, node.getChildren())),
            None if winner is None else _coordinate(winner.getArtifact()),
            None if str(asked) == coordinate.version else str(asked),
            moved[0] if moved else None,
        )

    def fetch(self, coordinates: Sequence[Coordinate]) -> list[tuple[Coordinate, str]]:
        """Each one's file in the local repository, and its coordinate with a snapshot's exact version."""
        request = self._aether("resolution.ArtifactRequest")
        requests = [
            request(self._artifact(c), self._origins.get(c, self._remotes), "project") for c in coordinates
        ]
        with self._explaining():
            found = [
                r.getArtifact() for r in self._system.resolveArtifacts(self._session, self._list(requests))
            ]
        return [(_coordinate(artifact), str(artifact.getFile().getPath())) for artifact in found]

    def is_only_a_pom(self, coordinate: Coordinate) -> bool:
        """Whether it is a BOM or an aggregate, which has no jar."""
        if not coordinate.version[:1].isalnum() or coordinate.classifier:
            return False
        try:
            ((_, path),) = self.fetch([coordinate._replace(extension="pom")])
        except JkilnError:
            return False
        text = re.sub(rb"(?s)<!--.*?-->|<(build|profiles)>.*?</\1>", b"", Path(path).read_bytes())
        return re.search(rb"<packaging>\s*pom\s*<", text) is not None and b"<relocation>" not in text

    def close(self) -> None:
        self._system.shutdown()
        self._folder.cleanup()


def _coordinate(artifact: Any) -> Coordinate:
    parts = (artifact.getGroupId(), artifact.getArtifactId(), artifact.getVersion(), artifact.getClassifier())
    return Coordinate(*map(str, (*parts, artifact.getExtension())))
