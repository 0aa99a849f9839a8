"""What a hosted JVM starts from: the JDK, jkiln's adapter module, and an ahead-of-time cache of both.

The cache (JEP 483, JEP 515) holds javac's classes, loaded and linked, with method profiles. It is recorded
once per JDK and version of jkiln, by a training run of `jkiln.jvm.warmup`.
"""

from __future__ import annotations

import importlib.util
import os
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

from jkiln.caller import Caller
from jkiln.diagnostics import ExitCode, JkilnError
from jkiln.interpreter import module_command
from jkiln.jvm.sourcejar import source_jar, tool_environ
from jkiln.toolchain.cache import build_sealed
from jkiln.toolchain.jdk import Jdk, find_jdk

ADAPTER_SOURCES = Path(__file__).with_name("java")
MODULE = "jkiln.host"
COLLECTOR = "-XX:+UseParallelGC"
_JAVAC_PACKAGES = (
    "api",
    "code",
    "comp",
    "file",
    "jvm",
    "main",
    "parser",
    "platform",
    "resources",
    "tree",
    "util",
)
EXPORTS = tuple(f"--add-exports=jdk.compiler/com.sun.tools.javac.{name}={MODULE}" for name in _JAVAC_PACKAGES)
_OPENED = (
    *(f"java.base/{name}" for name in ("java.io", "java.lang", "java.util", "sun.nio.fs")),
    *(f"jdk.compiler/com.sun.tools.javac.{name}" for name in ("code", "comp", "util")),
)
_FIXED_FLAGS = (
    f"--add-modules={MODULE}",
    *EXPORTS,
    *(f"--add-opens={package}={MODULE}" for package in _OPENED),
    f"--enable-native-access=ALL-UNNAMED,{MODULE}",
    "-XX:+UseCompactObjectHeaders",  # javac's objects are small, so this saves a seventh of what it allocates
)


@dataclass(frozen=True)
class Image:
    jdk: Jdk
    adapters: Path
    bridge: Path  # JPype's own jar
    ahead_of_time: Path | None = None

    @property
    def library(self) -> Path:
        names = {"darwin": "lib/server/libjvm.dylib", "win32": "bin/server/jvm.dll"}
        return self.jdk.home / names.get(sys.platform, "lib/server/libjvm.so")

    def flags(self) -> list[str]:
        """The flags that must be the same when the cache is recorded and when it is used."""
        flags = [
            f"-Djava.class.path={self.bridge}",
            f"--module-path={self.adapters}",
            *_FIXED_FLAGS,
            f"-Dapplication.home={self.jdk.home}",  # makes javac's default class path ".", as its launcher does
        ]
        return flags + ([f"-XX:AOTCache={self.ahead_of_time}"] if self.ahead_of_time else [])


def prepare(caller: Caller) -> Image:
    """Fetches and builds whatever is missing."""
    adapters = source_jar(MODULE, ADAPTER_SOURCES, caller, EXPORTS)
    spec = importlib.util.find_spec("jpype")
    assert spec is not None and spec.origin is not None, "JPype is a dependency"
    content = Path(spec.origin).parent.with_name("org.jpype.jar").read_bytes()
    name = f"jpype-{zlib.crc32(content):08x}"

    def copy(scratch: Path) -> Path:
        (scratch / name).write_bytes(content)
        return scratch / name

    # The cache names its jars by path and time, so it gets a copy that no reinstall disturbs.
    bare = Image(find_jdk(caller), adapters, build_sealed(adapters.with_name(f"{name}.jar"), copy, caller))
    cache = build_sealed(
        cache_file(adapters, bare.bridge), lambda scratch: _record(bare, scratch, caller), caller
    )
    return Image(bare.jdk, bare.adapters, bare.bridge, cache if cache.stat().st_size else None)


def cache_file(adapters: Path, bridge: Path) -> Path:
    """Where the ahead-of-time cache of these jars is kept. It fits them only at this path."""
    key = zlib.crc32(os.fsencode(f"{adapters} {_FIXED_FLAGS}"))
    return adapters.with_name(f"{bridge.stem}-{key:08x}.aot")


def _record(image: Image, scratch: Path, caller: Caller) -> Path:
    """Returns the cache, or an empty file where this JDK cannot make one."""
    import pickle
    import signal
    import subprocess

    if caller.progress is not None:
        print("Preparing the compiler (once)", file=caller.progress, flush=True)
    configuration, cache = scratch / "training", scratch / "cache"
    shared = [COLLECTOR, f"-XX:AOTConfiguration={configuration}"]
    train = pickle.dumps((image, [*shared, "-XX:AOTMode=record"]))
    create = [
        image.jdk.executable("java"),
        *image.flags(),
        *shared,
        "-XX:AOTMode=create",
        f"-XX:AOTCache={cache}",
    ]
    environ = tool_environ(caller.environ)
    for command, given in ((module_command("jkiln.jvm.warmup"), train), (create, b"")):
        done = subprocess.run(command, input=given, cwd=scratch, env=environ, capture_output=True)
        caller.cancellation.check()
        if done.returncode < 0:  # nothing is kept, so the next use tries again
            message = f"preparing the compiler was ended by {signal.Signals(-done.returncode).name}"
            raise JkilnError(message, "run the command again", ExitCode.SYSTEM)
    if done.returncode or not os.path.exists(cache):
        cache.write_bytes(b"")
    return cache
