"""The `jkiln` and `jkiln-javac` programs: hand the command to the server, or run it here.

Every import costs each call, so the path to a running server uses only what Python has loaded already.
"""

import os
import sys

from jkiln.server import client
from jkiln.toolchain import places

# The commands that gain from a warm process.
SERVED = ("javac", "kotlinc", "jextract", "abi", "build", "run", "test", "deps", "add", "clean", "idea")
# Paths that mean something else in the server's process, as in `@<(find src -name '*.java')`.
OWN_DESCRIPTORS = ("/dev/fd/", "/dev/std", "/proc/self/")


def main() -> None:
    _launch(sys.argv[1:])


def main_javac() -> None:
    _launch(["javac", "--", *sys.argv[1:]])


def _launch(arguments: list[str]) -> None:
    environ = _callers_environ()
    try:
        directory = os.getcwd()
    except OSError as error:
        sys.exit(f"jkiln: error: cannot use the current directory: {error.strerror}")
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if own[:1] == ["java"]:
        _become_java(arguments[1:], environ, directory)
        own = []
    serve = environ.get("JKILN_SERVER") != "0" and "--persistent_worker" not in own
    if own == arguments and own and _is_params_file(own[-1]):
        serve = False  # an action of Bazel's, which must not reach outside its sandbox
    words = "\0".join(arguments)
    if any(path in words for path in OWN_DESCRIPTORS):
        serve = False
    if "--no-server" in own:
        serve = False
        arguments.remove("--no-server")
    if len(arguments) > 1 and arguments[0] == "help":
        arguments = [arguments[1], "--help"]
    outcome = None
    try:
        if serve and arguments and arguments[0] in SERVED and "--help" not in own:
            outcome = client.run_command(arguments, environ, directory)
        if outcome is None:
            from jkiln.server.inplace import run_in_place

            outcome = run_in_place(arguments, environ, directory)
    except KeyboardInterrupt:
        outcome = 130
    if isinstance(outcome, int):
        os._exit(outcome)  # Python's own shutdown would take longer than a small compile
    argv, environ, directory = outcome
    os.chdir(directory)
    _become(argv, environ)


def _is_params_file(word: str) -> bool:
    if not word.startswith("@") or not os.path.isfile(word[1:]) or not os.access(word[1:], os.R_OK):
        return False
    with open(word[1:], encoding="utf-8-sig", errors="replace") as file:
        return "--" in file.read(1 << 20).splitlines()  # jkiln's own options come first, and are few


def _callers_environ() -> dict[str, str]:
    """Python replaces the C locale by C.UTF-8 in its own environment (PEP 538); Java would not."""
    environ = dict(os.environ)
    if sys.flags.utf8_mode and environ.get("LC_CTYPE") == "C.UTF-8" and sys.platform == "linux":
        with open("/proc/self/environ", "rb") as original:
            given = [entry for entry in original.read().split(b"\0") if entry.startswith(b"LC_CTYPE=")]
        del environ["LC_CTYPE"]
        environ.update(("LC_CTYPE", os.fsdecode(entry.partition(b"=")[2])) for entry in given)
    return environ


def _become_java(arguments: list[str], environ: dict[str, str], directory: str) -> None:
    """Returns only if there is more to do than that: help to print, or a JDK to fetch or to check."""
    java = places.executable(places.jdk_home(environ, directory), "java")
    if arguments != ["--help"] and os.path.exists(java):
        _become([java, *(arguments[1:] if arguments[:1] == ["--"] else arguments)], environ)


def _become(argv: list[str], environ: dict[str, str]) -> None:
    if sys.platform == "win32":  # which cannot replace a process
        import subprocess

        os._exit(subprocess.call(argv, env=environ))
    import _signal  # type: ignore[import-not-found]

    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores these, and exec would pass that on
        _signal.signal(number, _signal.SIG_DFL)
    try:
        os.execve(argv[0], argv, environ)
    except OSError as error:
        sys.exit(f"jkiln: error: cannot run {argv[0]}: {error.strerror}")
