"""Globs, as manifests and options write them."""

from __future__ import annotations

import functools
import os
import re

_MAGIC = re.compile(r"[*?{\[]")
_GLOB_PART = re.compile(r"(?:\*\*+/)++|\*\*++|[*?]|\{[^{}]*\}|\[[^\]]+\]|.", re.DOTALL)
_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}


def split_glob(folder: str, path: str) -> tuple[str, str]:
    """The absolute path before the first wildcard, and the rest. The name of a file that exists is no glob."""
    magic = _MAGIC.search(path)
    if magic is None or os.path.exists(os.path.join(folder, path)):
        return os.path.normpath(os.path.join(folder, path)), ""
    cut = path.rfind("/", 0, magic.start()) + 1
    return os.path.normpath(os.path.join(folder, path[:cut])), path[cut:]


def depth_of(glob: str) -> int:
    """How many folders deep a match can lie; -1 for any depth."""
    return glob.count("/") if glob and "**" not in glob else -1


def find_files(folder: str, path: str) -> list[str]:
    """The files that a path or a glob names, sorted. As in a shell, hidden names need a dot in the glob."""
    base, glob = split_glob(folder, path)
    if not glob:
        return [base] if os.path.isfile(base) else []
    matches, hidden = glob_pattern(glob).fullmatch, "/." in "/" + glob
    found, entered = [], set()
    for parent, folders, names in os.walk(base, followlinks=True):
        prefix = os.path.join(parent, "")[len(os.path.join(base, "")) :].replace(os.sep, "/")
        real = os.path.realpath(parent)
        descend = prefix.count("/") != depth_of(glob) and real not in entered
        entered.add(real)
        folders[:] = sorted(name for name in folders if descend and (hidden or name[0] != "."))
        found += [os.path.join(parent, n) for n in names if (hidden or n[0] != ".") and matches(prefix + n)]
    return sorted(filter(os.path.isfile, found))


@functools.lru_cache(maxsize=1024)
def glob_pattern(glob: str) -> re.Pattern[str]:
    """`*` and `?` stay within a name, `**` crosses folders, and `{a,b}` and `[ab]` offer choices."""

    def translate(found: re.Match[str]) -> str:
        part = found[0]
        if len(part) > 1 and part[0] == "{":
            return (
                "(?:" + "|".join(_GLOB_PART.sub(translate, choice) for choice in part[1:-1].split(",")) + ")"
            )
        if len(part) > 1 and part[0] == "[":
            ranges = re.sub(r"(?s)(.)-(.)|.", _character_range, part[1:-1].removeprefix("!"))
            return f"[{'^' if part[1] == '!' else ''}{ranges or '!'}]"
        if part.startswith("**"):  # a run of them is one, or matching would try every way to share a path out
            return "(?:.*/)?" if part.endswith("/") else ".*"
        return _WILDCARDS.get(part) or re.escape(part)

    return re.compile(_GLOB_PART.sub(translate, glob or "**"), re.DOTALL)


def _character_range(found: re.Match[str]) -> str:
    return "-".join(map(re.escape, sorted(found.groups()))) if found[1] else re.escape(found[0])
