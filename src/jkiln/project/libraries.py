"""Each project's libraries, from the lock file wherever that still fits what the manifests declare.

Maven Resolver is started only for a project whose declarations changed, or to fetch a missing jar. Every jar
is compared with its locked SHA-256 on every build.
"""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from jkiln.caller import Caller
from jkiln.diagnostics import JkilnError
from jkiln.files.memo import Memo
from jkiln.files.publish import publish, single
from jkiln.jvm.maven import Coordinate
from jkiln.jvm.maven_settings import Settings, user_folder
from jkiln.project import lockfile
from jkiln.project.coordinates import parse_coordinate
from jkiln.project.lockfile import DAMAGE_HINT, LOCK_FILE, Entry, Origin, Section
from jkiln.project.model import LocalJar, Project, Scope
from jkiln.project.poms import Contents, Poms
from jkiln.project.resolving import Resolving
from jkiln.project.trees import digest_of, file_digest
from jkiln.project.workspace import Workspace


@dataclass(frozen=True)
class Library:
    scope: Scope
    path: str  # of a jar, or of a member's folder
    member: Project | None = None
    coordinate: Coordinate | None = None
    sha256: str | None = None  # None for what may change at any time


@dataclass(frozen=True, eq=False)
class Libraries:
    of: Mapping[Project, tuple[Library, ...]]  # in class path order
    checksums: Mapping[str, str | None]  # of every jar, by path

    def intact(self) -> bool:
        return all(
            file_digest(path).hex() == sha256 if sha256 else os.path.exists(path)
            for path, sha256 in self.checksums.items()
        )


_known: Memo[tuple[object, ...], Libraries] = Memo(capacity=64)
_local_repositories: Memo[bytes, str] = Memo(capacity=64)


def lock_path(workspace: Workspace) -> str:
    """A project with no manifest has nothing of its own to pin, so its lock stays out of sight."""
    root = workspace.root
    return os.path.join(root.folder, LOCK_FILE) if root.manifest.exists else root.build_path(LOCK_FILE)


def local_repository(caller: Caller) -> str:
    settings = Path(user_folder(caller), "settings.xml")
    content = settings.read_bytes() if os.access(settings, os.F_OK) else b""
    if b"localRepository" not in content.replace(b"\0", b""):
        return os.path.join(user_folder(caller), "repository")
    variables = {
        name: value for name, value in caller.environ.items() if os.fsencode(f"env.{name}") in content
    }
    key = digest_of(content, variables, str(settings), str(caller.directory))
    if (found := _local_repositories.get(key)) is None:
        _local_repositories.put(key, found := Settings(caller).local_repository)
    return found


def _check_newly_locked(libraries: tuple[Library, ...], checked: set[str]) -> None:
    from jkiln.project.soundness import check_library

    for library in libraries:
        if library.coordinate is not None and library.path not in checked:
            check_library(library.coordinate, library.path)
            checked.add(library.path)


class Linker:
    """Finds the libraries of one workspace for one build."""

    def __init__(
        self,
        workspace: Workspace,
        contents: Mapping[Project, Contents],
        caller: Caller,
        offline: bool,
        notice: Callable[[str], None],
    ) -> None:
        self._notice = notice
        self._workspace = workspace
        self._contents = contents
        self._caller = caller
        self._offline = offline
        self._lock = lock_path(workspace)
        self._repository = local_repository(caller)
        self.downloaded = 0
        self.relocked = False

    @functools.cached_property
    def _local_jars(self) -> set[str]:
        targets = (each.target for project in self._workspace.projects for each in project.dependencies)
        return {self._workspace.relative(target.path) for target in targets if isinstance(target, LocalJar)}

    def _key(self) -> tuple[object, ...]:
        return self._workspace, self._repository, file_digest(self._lock), *self._contents.values()

    def remembered(self) -> Libraries | None:
        known = _known.get(self._key())
        return known if known is not None and known.intact() else None

    def link(self, update: bool = False) -> Libraries:
        """With `update`, every project is resolved again, so that ranges and snapshots move on."""
        workspace = self._workspace
        poms = Poms(workspace, self._contents)
        before = lockfile.read(self._lock)
        trusted = {entry.name: entry.sha256 for section in before.values() for entry in section.entries}
        sections, libraries, checked = {}, {}, set[str]()
        with contextlib.closing(Resolving(workspace, poms, self._caller, self._offline, update)) as resolving:
            for project, declared in poms.digests().items():
                folder = workspace.relative(project.folder)
                section = before.get(folder)
                if update or section is None or section.declared != declared:
                    entries = resolving.entries(project)
                    kept = (
                        Entry(e.scope, e.origin, e.name, trusted.get(e.name) or e.sha256) for e in entries
                    )
                    section = Section(declared, tuple(kept))
                if section.entries:
                    sections[folder] = section
                libraries[project] = tuple(self._library(project, entry) for entry in section.entries)
                self._verify(project, libraries[project], resolving)
                if section is not before.get(folder):
                    _check_newly_locked(libraries[project], checked)
            self.downloaded = resolving.downloaded
            for coordinate, reason in resolving.unread_poms().items():
                from jkiln.project.soundness import check_unread_pom

                check_unread_pom(coordinate, reason)
                self._notice(f"as in Maven, the dependencies of {coordinate} are left out: {reason}")
        self.relocked = sections != before
        if self.relocked:
            publish([single(self._lock, lockfile.render(sections))])
        jars = {lib.path: lib.sha256 for listed in libraries.values() for lib in listed if lib.member is None}
        _known.put(self._key(), found := Libraries(libraries, jars))
        return found

    def _library(self, project: Project, entry: Entry) -> Library:
        root = self._workspace.root
        if entry.origin is Origin.MAVEN:
            coordinate = parse_coordinate(entry.name)
            assert coordinate is not None, "the lock file's reader has checked it"
            repository = project.local_repository or root.local_repository or self._repository
            return Library(entry.scope, coordinate.file_in(repository), None, coordinate, entry.sha256)
        path = os.path.normpath(os.path.join(root.folder, entry.name))
        if entry.origin is Origin.FILE:
            if entry.name not in self._local_jars:
                raise JkilnError(
                    f"{self._lock}: no manifest declares the local jar {entry.name!r}", DAMAGE_HINT
                )
            return Library(entry.scope, path)
        for member in self._workspace.projects:
            if member.folder == path:
                return Library(entry.scope, path, member)
        raise JkilnError(
            f"{self._lock}: there is no workspace member in '{entry.name}'", "run 'jkiln deps --update'"
        )

    def _verify(self, project: Project, libraries: tuple[Library, ...], resolving: Resolving) -> None:
        for jar in (d.target for d in project.dependencies if isinstance(d.target, LocalJar)):
            if not os.path.exists(jar.path):
                name = os.path.relpath(jar.path, project.folder)
                raise project.manifest.error((name,), f"the local jar {name} does not exist")
        missing = [lib.coordinate for lib in libraries if lib.coordinate and not os.path.exists(lib.path)]
        if missing:
            resolving.trees(project)  # which learns the repositories that POMs declare
            resolving.fetch(project, missing)
        for library in libraries:
            if library.sha256 and (actual := file_digest(library.path).hex()) != library.sha256:
                raise JkilnError(
                    f"checksum mismatch for {library.coordinate}\n"
                    f"  {self._lock} has SHA-256 {library.sha256}\n  {library.path} has SHA-256 {actual}",
                    f"delete the jar to fetch it again; delete {LOCK_FILE} only if you trust the new content",
                )
