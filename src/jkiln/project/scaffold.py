"""Starts a project from a folder under `templates/`.

In a template's files PROJECT_NAME stands for the project's name, and a name that begins `dot-` for one that
begins with a dot, which packaging would leave out.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from jkiln.diagnostics import JkilnError
from jkiln.files.publish import File, publish
from jkiln.project.model import MAIN
from jkiln.project.reading import LANGUAGES
from jkiln.project.trees import Selection, scan

TEMPLATES = Path(__file__).with_name("templates")
APPLICATION, LIBRARY = "java", "java-library"


def template_names() -> list[str]:
    return sorted(os.listdir(TEMPLATES))


def own_files(folder: Path) -> list[str]:
    """What a project without a manifest already has among its main sources."""
    roots = (f"src/{MAIN}/{language}" for language in LANGUAGES)
    return [f"{root}/{name}" for root in roots for name in scan(Selection(str(folder / root))).files]


def stranded_resources(names: Iterable[str]) -> list[str]:
    """Files that lie among the sources, as in a source jar, where no build would take them."""
    inert = (*LANGUAGES.values(), "/package.html", "/overview.html", "/META-INF/MANIFEST.MF")
    return [name for name in names if not name.endswith(inert) and not re.search("/(doc-files|maven)/", name)]


def create_project(template: str, folder: Path, with_sources: bool = True) -> list[str]:
    """Returns the names written. If a file is in the way none is, but an existing dot file is simply kept."""
    name = re.sub(r"[^\w.-]+", "-", folder.name).strip("-.") or "app"
    tree = scan(Selection(str(TEMPLATES / template)))
    files = {re.sub("(^|/)dot-", r"\1.", source): tree.read(source) for source in tree.files}
    files = {path: content for path, content in files.items() if with_sources or not path.startswith("src/")}
    taken = [path for path in files if os.path.lexists(folder / path)]
    if conflicts := [path for path in taken if not path.startswith(".")]:
        raise JkilnError(
            f"{folder} already has {', '.join(conflicts)}", "nothing was written; choose an empty folder"
        )
    new = {
        path: content.replace(b"PROJECT_NAME", name.encode())
        for path, content in files.items()
        if path not in taken
    }
    publish([File(str(folder / path), content, str(folder)) for path, content in new.items()])
    return list(new)
