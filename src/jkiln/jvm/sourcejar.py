"""Compiles Java that ships with jkiln as source into a jar in the cache, on first use."""

from __future__ import annotations

import dataclasses
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from jkiln.caller import Caller
from jkiln.diagnostics import ExitCode, JkilnError
from jkiln.toolchain.cache import build_sealed, derived_folder
from jkiln.toolchain.jdk import find_jdk

# Variables through which the environment would change a JVM or a javac that jkiln starts for itself.
JVM_VARIABLES = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")
TOOL_VARIABLES = (*JVM_VARIABLES, "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "CLASSPATH")


def tool_environ(environ: Mapping[str, str]) -> dict[str, str]:
    """The environment for a JVM that works for jkiln itself: no options from outside, and UTF-8 names."""
    return {name: value for name, value in environ.items() if name not in TOOL_VARIABLES} | {
        "LC_ALL": "C.UTF-8"
    }


def source_jar(name: str, folder: Path, caller: Caller, options: Sequence[str] = ()) -> Path:
    """The jar `<name>.jar` of every `.java` file under `folder`. `options` go to javac, a class path for one."""
    jdk = find_jdk(caller)
    sources = sorted(folder.rglob("*.java"))
    key = zlib.crc32(ascii(options).encode())
    for source in sources:
        key = zlib.crc32(source.read_bytes(), key)

    def build(scratch: Path) -> Path:
        from jkiln.classfile.jarwriter import write_jar
        from jkiln.jvm.process import run_verbatim

        classes = scratch / "classes"
        quick = ("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC")
        command = [jdk.executable("javac"), *quick, "-proc:none", *options, "-d", classes, *sources]
        inside = dataclasses.replace(caller, directory=scratch, environ=tool_environ(caller.environ))
        run = run_verbatim(list(map(str, command)), inside)
        if run.exit_code:
            said = b"".join(content for _, content in run.transcript).decode(errors="replace")
            message = f"{jdk.home} cannot compile jkiln's own {name} classes:\n{said}"
            raise JkilnError(message.rstrip(), exit_code=ExitCode.SYSTEM)
        entries = {
            file.relative_to(classes).as_posix(): file.read_bytes() for file in classes.rglob("*.class")
        }
        jar = scratch / "built.jar"
        jar.write_bytes(write_jar(entries, compress=False))
        return jar

    return build_sealed(
        derived_folder(caller, "java") / f"{jdk.identity}-{key:08x}" / f"{name}.jar", build, caller
    )
