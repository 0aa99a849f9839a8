"""Gradle forks only a compiler that lies in a JDK's `bin` folder, and asks the `java` beside it for its version."""

from __future__ import annotations

import os
import zlib
from pathlib import Path

from jkiln.caller import Caller
from jkiln.toolchain import places
from jkiln.toolchain.cache import build_once, cache_root
from jkiln.toolchain.jdk import find_jdk


def javac_in_a_home(program: Path, caller: Caller) -> Path:
    """A link to `program`, named javac, in a folder that passes for the JDK."""
    links = {"java": os.path.realpath(find_jdk(caller).executable("java")), "javac": str(program)}

    def build(scratch: Path) -> Path:
        (scratch / "home" / "bin").mkdir(parents=True)
        for name, target in links.items():
            Path(places.executable(str(scratch / "home"), name)).symlink_to(target)
        return scratch / "home"

    key = f"{zlib.crc32(ascii(links).encode()):08x}"
    home = build_once(Path(places.tool_prefix(str(cache_root(caller)), "gradle-javac", key)), build, caller)
    return Path(places.executable(str(home), "javac"))
