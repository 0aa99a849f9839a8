"""Whether a library in the local Maven repository is fit to be locked.

Maven Resolver checks a download, but trusts whatever the local repository holds already. Locking a jar that was
damaged there would pin the damage, and a damaged POM would silently lose the library's own dependencies.
"""

from __future__ import annotations

import contextlib
import hashlib
import re
from pathlib import Path

from jkiln.classfile.archive import MAX_UNPACKED_BYTES, Archive
from jkiln.classfile.errors import ArchiveError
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


def check_unread_pom(coordinate: Coordinate, reason: str) -> None:
    """`reason` is Maven's, and names the file that it could not parse: the library's POM, a parent or a BOM."""
    for pom in re.findall(r"Non-(?:parseable|readable) POM (.+?\.pom): ", reason):
        if _is_as_downloaded(Path(pom)) is False:
            raise JkilnError(f"the POM of {coordinate} is damaged: {pom}", HINT)


def _is_as_downloaded(path: Path) -> bool | None:
    """None if no checksum was kept beside it."""
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        kept = path.with_name(f"{path.name}.sha1").read_bytes()
        return hashlib.file_digest(file, "sha1").hexdigest().encode() in kept.lower()
    return None
