"""Finds the project that a command means, and the workspace around it.

A project without members is a workspace of one. Loading unchanged files again gives the very same objects,
so whatever is derived from a workspace can be remembered by its identity.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from jkiln.caller import Caller
from jkiln.diagnostics import JkilnError
from jkiln.files.memo import Memo
from jkiln.project.evaluation import Evaluation, evaluate
from jkiln.project.model import Member, Project, Scope
from jkiln.project.places import MANIFEST, Manifest
from jkiln.project.reading import find_cycle, read_project

CONVENTIONAL_FOLDERS = ("src/main/java", "src/main/kotlin", "src/test/java", "src/test/kotlin")


@dataclass(frozen=True, eq=False)
class Workspace:
    root: Project
    projects: tuple[Project, ...]  # the root, then its members
    by_name: Mapping[str, Project]  # by name, and by folder as `members` has it
    files_read: frozenset[str]  # by the manifests

    def member(self, reference: Member) -> Project:
        return self.by_name[reference.name]

    def relative(self, path: str) -> str:
        """The same in every checkout."""
        return os.path.relpath(path, self.root.folder).replace(os.sep, "/")

    def within(self, project: Project) -> tuple[Project, ...]:
        """The projects that a command given in `project` is about."""
        return self.projects if project is self.root else (project,)

    def upstream(self, project: Project, for_tests: bool) -> list[Project]:
        """The members that it names."""
        wanted = (d for d in project.dependencies if for_tests or d.scope is not Scope.TEST)
        return [self.member(d.target) for d in wanted if isinstance(d.target, Member)]


_projects: Memo[tuple[str, Evaluation | None], Project] = Memo(capacity=4096)
_workspaces: Memo[tuple[Project, ...], Workspace] = Memo(capacity=64)


def find_project_folder(chosen: str | None, caller: Caller) -> str:
    """`--project`, else the nearest folder at or above the caller's that has a manifest or sources."""
    start = Path(os.path.realpath(caller.directory / (chosen or ".")))
    if chosen is not None and start.name == MANIFEST:
        start = start.parent
    if not start.is_dir():
        raise JkilnError(f"the project folder {chosen} does not exist")
    for folder in (start,) if chosen else (start, *start.parents):
        if any(os.path.exists(os.path.join(folder, name)) for name in (MANIFEST, *CONVENTIONAL_FOLDERS)):
            return str(folder)
    raise JkilnError(f"{start} has no {MANIFEST} and no src/main/java", "start a project with 'jkiln init'")


def load_workspace(folder: str, caller: Caller, offline: bool = False) -> tuple[Workspace, Project]:
    """The workspace, and the project in `folder`."""
    loader = _Loader(caller, offline)
    for above in _manifests_with_members(folder):
        root = loader.project(above)
        if folder in (_member_folder(root, name) for name in root.members):
            workspace = loader.workspace(root)
            return workspace, next(project for project in workspace.projects if project.folder == folder)
    root = loader.project(folder)
    return loader.workspace(root), root


def _manifests_with_members(folder: str) -> Iterator[str]:
    while folder != (folder := os.path.dirname(folder)):
        manifest = os.path.join(folder, MANIFEST)
        if os.access(manifest, os.R_OK) and b"members" in Manifest(manifest).read():
            yield folder


def _member_folder(root: Project, name: str) -> str:
    path = os.path.normpath(os.path.join(root.folder, name))
    direct = os.path.dirname(path) == root.folder and not os.path.islink(path)
    return path if direct else os.path.realpath(path)


class _Loader:
    def __init__(self, caller: Caller, offline: bool) -> None:
        self._caller = caller
        self._offline = offline
        self._evaluations: list[Evaluation] = []

    def project(self, folder: str) -> Project:
        path = os.path.join(folder, MANIFEST)
        evaluation = evaluate(path, self._caller, self._offline) if os.access(path, os.F_OK) else None
        project = _projects.get((folder, evaluation))
        if project is None:
            project = read_project(
                evaluation.value if evaluation else {}, Manifest(path, evaluation is not None)
            )
            _projects.put((folder, evaluation), project)
        self._evaluations += [evaluation] if evaluation else []
        return project

    def workspace(self, root: Project) -> Workspace:
        members = {name: self._member(root, name) for name in root.members}
        projects = tuple(dict.fromkeys((root, *members.values())))
        workspace = _workspaces.get(projects)
        if workspace is None:
            files = frozenset(path for evaluation in self._evaluations for path in evaluation.files)
            workspace = Workspace(root, projects, members | _by_name(projects), files)
            _check_references(workspace)
            _workspaces.put(projects, workspace)
        return workspace

    def _member(self, root: Project, name: str) -> Project:
        folder = _member_folder(root, name)
        project = self.project(folder)
        if not project.manifest.exists and not os.path.isdir(os.path.join(folder, "src")):
            choices = [path.parent.name for path in Path(root.folder).glob(f"*/{MANIFEST}")]
            raise root.manifest.unknown(("members",), f"folder with an {MANIFEST} named", name, choices)
        if project.members and project is not root:
            hint = f"list them in {root.manifest.path}"
            raise project.manifest.error(("members",), "a member of a workspace cannot have members", hint)
        return project


def _by_name(projects: tuple[Project, ...]) -> dict[str, Project]:
    named: dict[str, Project] = {}
    for project in projects[1:]:
        if (other := named.setdefault(project.name, project)) is not project:
            raise project.manifest.error(
                ("name",), f"{other.manifest.path} has the name '{project.name}' too"
            )
    return {projects[0].name: projects[0]} | named


def _check_references(workspace: Workspace) -> None:
    for project in workspace.projects:
        targets = [dependency.target for dependency in project.dependencies]
        targets += (member for artifact in project.artifacts.values() for member in artifact.members)
        for target in targets:
            if isinstance(target, Member) and target.name not in workspace.by_name:
                raise project.manifest.unknown((), "workspace member", target.name, workspace.by_name)
    # A member's tests may use a member that uses it.
    projects = {project.folder: project for project in workspace.projects}
    edges = {
        folder: [other.folder for other in workspace.upstream(p, False)] for folder, p in projects.items()
    }
    if cycle := find_cycle(edges):
        names = [projects[folder].name for folder in cycle]
        aliases = [f'project("{name}")' for name, p in workspace.by_name.items() if p.folder == cycle[1]]
        message = f"members depend on each other in a cycle: {' -> '.join(names)}"
        raise projects[cycle[0]].manifest.error(aliases, message)
