"""The one JVM that a process can host.

It serves every caller, so nothing that runs in it may depend on its directory, environment or locale.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jkiln.caller import Caller
from jkiln.diagnostics import ExitCode, JkilnError
from jkiln.files import memo
from jkiln.jvm import optimiser
from jkiln.jvm.image import COLLECTOR, Image, prepare
from jkiln.jvm.sourcejar import JVM_VARIABLES
from jkiln.toolchain.jdk import Jdk, find_jdk

_lock = threading.RLock()
_jdk: Jdk | None = None
_resident = False  # whether that JVM will compile again
_loaders: dict[tuple[Path, ...], Any] = {}
_threads = threading.local()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _usable_megabytes() -> int:
    """The machine's memory, or the container's."""
    sizes = [sys.maxsize]
    if sys.platform != "win32":
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):  # it says "max" where there is none
            sizes.append(int(Path(limit).read_bytes()))
    return min(sizes) >> 20


def heap_flags() -> list[str]:
    """They suit one another, and not a collector or a size of the user's choice."""
    scale = max(1, usable_cores() // 4)
    most = min(480 * scale, _usable_megabytes() // 12)  # a third of the heap
    return [
        COLLECTOR,
        "-XX:InitialRAMPercentage=6",
        # A young generation that holds a library's compile whole needs no collection. But touching that much
        # memory for the first time costs more than the collections do, so it starts small and only ever grows.
        f"-XX:NewSize={min(48 * scale, most)}m",
        f"-XX:MaxNewSize={most}m",
        "-XX:YoungGenerationSizeSupplement=0",
        "-XX:GCTimeRatio=9999",
        "-XX:+AlwaysTenure",  # what outlives one collection lives to the end of the compile
        "-XX:InitialSurvivorRatio=60",
        "-XX:MinSurvivorRatio=60",
    ]


def tuning(resident: bool) -> list[str]:
    """The other flags for speed, of a JVM that will compile again or of one that will not."""
    flags = [
        "-Xlog:disable",
        "-XX:MetaspaceSize=96m",  # the default is reached, and paid for with a collection, in the first compile
        "-XX:-UsePerfData",
        "-XX:-OmitStackTraceInFastThrow",
        "-Xrs",  # signals are Python's
    ]
    if sys.platform == "linux":
        flags.append("-XX:+UseTransparentHugePages")
    return [*flags, *(optimiser.FLAGS if resident else [optimiser.NEVER])]


def running_jdk() -> Jdk | None:
    return _jdk


def start(caller: Caller) -> None:
    """Starts the JVM unless it runs already. Call this before touching Java on any thread."""
    jdk = find_jdk(caller)
    with _lock:
        if _jdk is None:
            image = prepare(caller)
            flags = [*heap_flags(), *tuning(caller.resident), "--sun-misc-unsafe-memory-access=allow"]
            _boot_neutrally(image, flags)
    if _jdk != jdk:
        message = f"this process already hosts another JDK and cannot switch to {jdk.home}"
        raise JkilnError(message, "use the server, or a new process", ExitCode.SYSTEM)
    adopt_thread()


def adopt_thread() -> None:
    if not hasattr(_threads, "attachment"):
        _threads.attachment = _Attachment()


def _boot_neutrally(image: Image, flags: Sequence[str]) -> None:
    """Hides the variables that would make the JVM belong to whoever happened to start it."""
    for name in JVM_VARIABLES:
        os.unsetenv(name)
    os.putenv("LC_ALL", "C.UTF-8")
    try:
        boot(image, [*flags, "-Duser.language=en"])
    finally:
        os.unsetenv("LC_ALL")
        for name in os.environ.keys() & {*JVM_VARIABLES, "LC_ALL"}:
            os.putenv(name, os.environ[name])


def boot(image: Image, flags: Sequence[str]) -> None:
    global _jdk, _resident
    import _jpype
    import jpype
    import jpype.config

    if jpype.isJVMStarted():
        raise JkilnError("this process already hosts a JVM that jkiln did not start", "use the server")
    jpype.config.onexit = False  # a process that is ending need not wait for its JVM
    try:
        # Not `jpype.startJVM`, which turns the ahead-of-time cache off if any path has an accent.
        _jpype.startup(str(image.library), (*image.flags(), *flags), False, False, False, None)
    except (OSError, RuntimeError) as error:
        raise JkilnError(
            f"cannot start the JVM of {image.jdk.home}: {error}", None, ExitCode.SYSTEM
        ) from None
    _jdk, _resident = image.jdk, optimiser.NEVER not in flags
    if _resident:
        optimiser.hold(image.library)
    jpype._core.initializeResources()
    # After a collection this thread calls into Python, which aborts the process if Python is ending.
    atexit.register(lambda: java_class("org.jpype.ref.JPypeReferenceQueue").getInstance().stop())
    memo.on_release(lambda: java_class("jkiln.host.Memory").forget())


def java_class(name: str, loader: Any = None) -> Any:
    import jpype

    return jpype.JClass(name) if loader is None else jpype.JClass(name, loader=loader)


def proxy(interface: str, implementation: object) -> Any:
    import jpype

    return jpype.JProxy(interface, inst=implementation)


def class_loader(jars: Sequence[Path], caller: Caller) -> Any:
    """A loader for jars that never change at their path, such as a pinned tool's. It is made once."""
    start(caller)
    key = tuple(jars)
    with _lock:
        if key not in _loaders:
            urls = [java_class("java.io.File")(str(jar)).toURI().toURL() for jar in jars]
            parent = java_class("java.lang.ClassLoader").getPlatformClassLoader()
            _loaders[key] = java_class("java.net.URLClassLoader")(java_class("java.net.URL")[:](urls), parent)
        return _loaders[key]


def tidy() -> None:
    """Starts a collection if much garbage has gathered and no compile is running."""
    if _resident:
        java_class("jkiln.host.Memory").tidy()


def shrink() -> None:
    """Hands unused heap back to the system."""
    if _jdk is not None:
        java_class("jkiln.host.Memory").shrink()


class _Attachment:
    """Dies with its thread, and takes along the Java thread that JPype made for it."""

    def __del__(self) -> None:
        if not sys.is_finalizing():
            java_class("java.lang.Thread").detach()
