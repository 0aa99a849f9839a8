"""Reads a user's file whole, but never more of it than a stated limit (docs/limits.md)."""

from __future__ import annotations

import os

from jkiln.diagnostics import ExitCode, JkilnError


def read_bounded(
    path: str | os.PathLike[str], most: int, title: str, exit_code: ExitCode = ExitCode.ERROR
) -> bytes:
    """`title` names the file in the refusal, as in "the manifest m.txt". Raises OSError as `open` does."""
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        content = file.read(size + 1) if size <= most else b""
        if len(content) > size:  # a pipe or a device, or a file that is growing
            content += file.read(most + 1 - len(content))
    if max(size, len(content)) > most:
        raise JkilnError(f"{title} is larger than the limit of {most >> 20} MiB", exit_code=exit_code)
    return content
