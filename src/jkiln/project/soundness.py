"""Whether a library in the local Maven repository is fit to be locked.

Maven Resolver checks a download, but trusts whatever the local repository holds already. Locking a jar that was
damaged there would pin the damage, and a damaged POM would silently lose the library's own dependencies.
"""

from __future__ import annotations

import contextlib
import hashlib
from pathlib import Path
from xml.parsers import expat

from jkiln.classfile.archive import MAX_UNPACKED_BYTES, Archive, ArchiveError
from jkiln.diagnostics import JkilnError
from jkiln.jvm.maven import Coordinate

HINT = "delete it to fetch it again"


def check_library(coordinate: Coordinate, jar: str) -> None:
    """A file that equals its download is sound. Another may have been installed locally, so its content decides."""
    if not _is_as_downloaded(Path(jar)):
        try:
            archive = Archive(jar)
            for handle in archive.entries.values():
                archive.read(handle, MAX_UNPACKED_BYTES)
        except ArchiveError as error:
            raise JkilnError(f"the jar of {coordinate} is damaged: {error.message}", HINT) from None
    pom = Path(jar).with_name(f"{coordinate.name}-{coordinate.version}.pom")
    if pom.is_file() and _is_as_downloaded(pom) is False:
        try:
            expat.ParserCreate().Parse(pom.read_bytes(), True)
        except expat.ExpatError as error:
            raise JkilnError(f"the POM of {coordinate} is damaged: {pom}: {error}", HINT) from None


def _is_as_downloaded(path: Path) -> bool | None:
    """None if no checksum was kept beside it."""
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        kept = path.with_name(f"{path.name}.sha1").read_bytes()
        return hashlib.file_digest(file, "sha1").hexdigest().encode() in kept.lower()
    return None
