"""The real Kotlin compiler, kept warm in the hosted JVM.

That JVM has no directory of the caller's, so the paths in the arguments are made absolute, and the caller's
directory is cut from the messages again, as kotlinc cuts its own. What needs a process to itself (a script, an
expression, JVM options) gets one.
"""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jkiln.caller import Caller
from jkiln.jvm import host
from jkiln.jvm.contextloader import as_context_loader
from jkiln.jvm.job import Chunk, Run, Stream
from jkiln.jvm.process import run_verbatim
from jkiln.toolchain.jdk import find_jdk
from jkiln.toolchain.pins import KOTLIN
from jkiln.toolchain.tools import tool_home

_COMPILER = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"
_RUNS_CODE = ("-script", "-expression", "-e", "-Xrepl")
# Properties of K2JVMCompilerArguments that hold a path, a search path, or an array of paths.
_PATHS = (
    "Destination", "JdkHome", "KotlinHome", "BuildFile", "DumpPerf", "DumpDirectory", "IntellijPluginRoot",
    "Classpath", "JavaModulePath", "KlibLibraries", "PluginClasspaths", "FriendPaths", "JavaSourceRoots",
    "CommonSources",
)  # fmt: skip
_PLUGIN_PATH = re.compile(
    r"(plugin:[^:]+:(?:\w*(?:Dir|Destination|[pP]ath)|sources|classes|stubs|config)=)(.+)"
)

_one_at_a_time = threading.Lock()  # the compiler keeps its environment in static fields


def process_command(arguments: Sequence[str], caller: Caller) -> list[str] | None:
    """The command line of a JVM of its own, if the arguments need one."""
    vm_flags = [word.removeprefix("-J") for word in arguments if word.startswith(("-J", "-D"))]
    if not vm_flags and not any(word in _RUNS_CODE for word in arguments):
        return None
    home = tool_home(KOTLIN, caller)
    permissions = ("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
    words = [word for word in arguments if not word.startswith(("-J", "-D"))]
    jar = str(home / "lib" / "kotlin-compiler.jar")
    return [find_jdk(caller).executable("java"), *permissions, *vm_flags, "-cp", jar, _COMPILER, *words]


def run_kotlinc(arguments: Sequence[str], caller: Caller, shown_from: Path | None = None) -> Run:
    """Writes its outputs as kotlinc does. Messages name files relative to `shown_from`, or the caller's directory."""
    if command := process_command(arguments, caller):
        return run_verbatim(command, caller)
    home = tool_home(KOTLIN, caller)
    loader = host.class_loader([home / "lib" / "kotlin-compiler.jar"], caller)
    with caller.cancellation.holding(_one_at_a_time), as_context_loader(loader):
        code, printed = _Compile(loader, home, caller).run(arguments)
    caller.cancellation.check()
    prefix = re.escape(os.fsencode(os.path.join(shown_from or caller.directory, "")))
    printed = re.sub(rb"(?m)^(|(?:error|warning): .*?: )" + prefix, rb"\1", printed)
    return Run(code, (Chunk(Stream.ERR, printed),) if printed else ())


class _Compile:
    def __init__(self, loader: Any, home: Path, caller: Caller) -> None:
        self._loader = loader
        self._home = home
        self._caller = caller

    def _kotlin(self, name: str) -> Any:
        return host.java_class(f"org.jetbrains.kotlin.{name}", self._loader)

    def _absolute(self, path: object) -> str:
        return os.path.join(self._caller.directory, str(path))

    def run(self, words: Sequence[str]) -> tuple[int, bytes]:
        import jpype

        java = host.java_class
        java("java.lang.System").setProperty("kotlin.colors.enabled", "false")
        buffer = java("java.io.ByteArrayOutputStream")()
        stream = java("java.io.PrintStream")(buffer, True, "UTF-8")
        compiler = java(_COMPILER, self._loader)()
        renderer = self._kotlin("cli.common.messages.MessageRenderer").PLAIN_FULL_PATHS
        words = ["@" + self._absolute(word[1:]) if word.startswith("@") else word for word in words]
        arguments = compiler.createArguments()
        parser = self._kotlin("cli.common.arguments.ParseCommandLineArgumentsKt")
        parser.parseCommandLineArguments(java("java.util.ArrayList")(words), arguments, False)
        refused = parser.validateArguments(arguments.getErrors()) is not None
        if refused or arguments.getHelp() or arguments.getExtraHelp():
            code = compiler.exec_(stream, renderer, java("java.lang.String")[:](words))  # it compiles nothing
        else:
            self._anchor(arguments)
            collector = self._kotlin("cli.common.messages.PrintingMessageCollector")
            status = self._kotlin("progress.CompilationCanceledStatus")
            services = self._kotlin("config.Services$Builder")()
            services.register(status, jpype.JProxy(status, dict={"checkCanceled": self._check_cancelled}))
            code = compiler.exec_(
                collector(stream, renderer, arguments.getVerbose()), services.build(), arguments
            )
        return int(code.getCode()), bytes(buffer.toByteArray())

    def _check_cancelled(self) -> None:
        if self._caller.cancellation.requested:
            raise self._kotlin("progress.CompilationCanceledException")()

    def _anchor(self, arguments: Any) -> None:
        strings = host.java_class("java.lang.String")
        for name in _PATHS:
            value, setter = getattr(arguments, f"get{name}")(), getattr(arguments, f"set{name}")
            if isinstance(value, strings):
                setter(os.pathsep.join(map(self._absolute, str(value).split(os.pathsep))))
            elif value is not None:
                setter(strings[:](list(map(self._absolute, value))))
        arguments.setFreeArgs(
            host.java_class("java.util.ArrayList")(list(map(self._absolute, arguments.getFreeArgs())))
        )
        options = [str(option) for option in arguments.getPluginOptions() or ()]
        anchored = [
            _PLUGIN_PATH.sub(lambda found: found[1] + self._absolute(found[2]), option) for option in options
        ]
        arguments.setPluginOptions(strings[:](anchored))
        if arguments.getDestination() is None and arguments.getBuildFile() is None:
            arguments.setDestination(str(self._caller.directory))
        if arguments.getKotlinHome() is None:
            arguments.setKotlinHome(str(self._home))
