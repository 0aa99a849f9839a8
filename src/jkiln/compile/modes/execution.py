"""The program that runs javac in each execution mode but the embedded one."""

from __future__ import annotations

import os
import struct
from pathlib import Path

from jkiln.caller import Caller
from jkiln.classfile.model import MAJOR_ABOVE_RELEASE
from jkiln.classfile.paths import Opener
from jkiln.classfile.platform import platform_modules
from jkiln.compile.options import CommandLine, expand_wildcards
from jkiln.compile.request import Execution, ModeOptions
from jkiln.diagnostics import JkilnError
from jkiln.toolchain import places
from jkiln.toolchain.cache import build_sealed, derived_folder
from jkiln.toolchain.jdk import Jdk, find_jdk, open_jdk

MAIN_CLASS = "com.sun.tools.javac.Main"
_COMPILER_MODULES = ("jdk.compiler", "jdk.javadoc", "jdk.internal.md")  # the others hold doclint


def program(
    mode: Execution, options: ModeOptions, line: CommandLine, caller: Caller
) -> tuple[str, ...] | None:
    """The command that javac's arguments follow, with the JVM's options in it."""
    if mode is Execution.MODULE:
        return None
    path = _compiler_path(options, caller)
    if mode is Execution.LEGACY:
        return _legacy(find_jdk(caller), path, line, caller)
    home = find_jdk(caller).home if options.boot_jdk is None else caller.directory / options.boot_jdk
    javac = places.executable(str(home), "javac")
    hint = "--boot-jdk takes the folder that holds a JDK's bin and lib"
    if not os.path.isfile(javac):
        raise JkilnError(f"{options.boot_jdk} is not a JDK: there is no {javac}", hint)
    flags = line.vm_flags
    if mode is Execution.BOOTSTRAP:
        _check_versions(path, open_jdk(home, hint))
        flags = (f"--patch-module=jdk.compiler={os.pathsep.join(path)}", *flags)
    return (javac, *(f"-J{flag}" for flag in flags))


def _compiler_path(options: ModeOptions, caller: Caller) -> list[str]:
    names = expand_wildcards(options.compiler_path or "", caller.directory).split(os.pathsep)
    for name in filter(None, names):
        if not (caller.directory / name).exists():
            raise JkilnError(f"--compiler-path names {name}, which does not exist")
    return [str(caller.directory / name) for name in names if name]


def _check_versions(path: list[str], jdk: Jdk) -> None:
    for container in Opener(jdk.feature).search_path(path):
        for entry in container.entries():
            if entry.endswith(".class") and not entry.startswith("META-INF/"):
                release = (
                    struct.unpack(">H", container.read(entry)[6:8].ljust(2, b"\0"))[0] - MAJOR_ABOVE_RELEASE
                )
                if release > jdk.feature:
                    raise JkilnError(
                        f"{container.describe(entry)} was compiled for Java {release}, "
                        f"too new for the JDK {jdk.feature} in {jdk.home}",
                        f"compile it with --target {jdk.feature}, or choose a newer --boot-jdk",
                    )


def _legacy(jdk: Jdk, path: list[str], line: CommandLine, caller: Caller) -> tuple[str, ...]:
    """Takes the compiler's module out of the JVM, and grants its classes what the module had been granted."""
    _check_versions(path, jdk)
    main = MAIN_CLASS.replace(".", "/") + ".class"
    if path and not any(container.has(main) for container in Opener(jdk.feature).search_path(path)):
        raise JkilnError(
            f"--compiler-path holds no {MAIN_CLASS}", "to replace only some classes, use bootstrap mode"
        )
    infos = {name: module.info() for name, module in platform_modules(str(jdk.home), None).items()}
    gone = set(_COMPILER_MODULES)
    while more := {name for name, info in infos.items() if any(r.name in gone for r in info.requires)} - gone:
        gone |= more
    kept = [name for name in infos if name not in gone and ".incubator." not in name]
    exports = [
        f"--add-exports={name}/{export.name.replace('/', '.')}=ALL-UNNAMED"
        for name in kept
        for export in infos[name].exports
        if any(reader in export.targets for reader in _COMPILER_MODULES)
    ]
    class_path = [] if line.class_path_variable is None else [f"-Denv.class.path={line.class_path_variable}"]
    return (
        jdk.executable("java"),
        f"--limit-modules={','.join(kept)}",
        "--add-modules=jdk.internal.opt",
        *exports,
        f"-Dapplication.home={jdk.home}",
        *class_path,
        *line.vm_flags,
        f"--class-path={os.pathsep.join(path) or _own_compiler(jdk, caller)}",
        MAIN_CLASS,
    )


def _own_compiler(jdk: Jdk, caller: Caller) -> Path:
    """The JDK's compiler as an ordinary jar, with service files in place of its descriptors."""

    def build(scratch: Path) -> Path:
        from jkiln.classfile.jarwriter import write_jar

        entries: dict[str, bytes] = {}
        for name in _COMPILER_MODULES:
            module = platform_modules(str(jdk.home), None)[name]
            entries |= {entry: module.container.read(entry) for entry in module.container.entries()}
            for service in module.info().provides:
                file = f"META-INF/services/{service.name.replace('/', '.')}"
                providers = "".join(f"{provider.replace('/', '.')}\n" for provider in service.targets)
                entries[file] = entries.get(file, b"") + providers.encode()
        del entries["module-info.class"]
        (scratch / "jar").write_bytes(write_jar(entries, compress=False))
        return scratch / "jar"

    return build_sealed(derived_folder(caller, "legacy") / jdk.identity / "javac.jar", build, caller)
