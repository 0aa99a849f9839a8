"""The one way to generate bindings.

libclang runs in child processes, never beside the JVM: a header that crashes or hangs it costs only its own
request, and it can be given the caller's directory and variables. The headers are parsed on every request,
which is cheap and leaves the include path to clang. The rest is skipped if that parse read what the last did.
"""

from __future__ import annotations

import contextlib
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jkiln.bindings.group import Bindings, Group, find_headers
from jkiln.bindings.javatext import RESERVED, identifier
from jkiln.bindings.order import MOST_BYTES, MOST_SECONDS, VARIABLES, Answer, Order, Unchanged
from jkiln.caller import Caller
from jkiln.children import IdlePool
from jkiln.diagnostics import JkilnError, UsageError
from jkiln.files import memo
from jkiln.header.keywords import KEYWORDS
from jkiln.interpreter import essential_variables, exchange, module_command
from jkiln.toolchain.pins import CLANG
from jkiln.toolchain.tools import tool_home

MOST_IDLE = 2
_OWN_SETTINGS = {"LIBCLANG_DISABLE_CRASH_RECOVERY": "1"}  # recovery would leave a damaged process in use

_generated: memo.Memo[tuple[object, ...], Answer] = memo.Memo(64 << 20)  # weighed in characters
_idle: IdlePool[_Generator] = IdlePool(MOST_IDLE)


def generate(group: Group, caller: Caller) -> Bindings:
    _check(group)
    headers = find_headers(group)
    variables = tuple((name, caller.environ[name]) for name in VARIABLES if name in caller.environ)
    clang = tool_home(CLANG, caller)
    key = (group, headers, variables, clang)
    known = _generated.get(key)
    answer = _ask(Order(group, headers, variables, known.fingerprint if known else None), clang, caller)
    if isinstance(answer, Unchanged):
        assert known is not None, "only a known fingerprint is answered so"
        return known.bindings
    _generated.put(key, answer, sum(map(len, answer.bindings.sources.values())))
    return answer.bindings


def generate_all(groups: Sequence[Group], caller: Caller) -> list[Bindings]:
    """For groups that are compiled together, and so must not both generate a class of one name."""
    names = [group.name for group in groups]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(
            f"two groups of bindings are named '{repeated[0]}'", "rename the one in the manifest"
        )
    generated = [generate(group, caller) for group in groups]
    owners: dict[str, Bindings] = {}
    for bindings in generated:
        for path in bindings.sources:
            owner = owners.setdefault(path.lower(), bindings)
            if owner is not bindings:
                pair = f"'{owner.group.name}' and '{bindings.group.name}'"
                name = path.removesuffix(".java").replace("/", ".")
                raise JkilnError(
                    f"conflicting generated names: the bindings {pair} both generate {name}",
                    "give each group a package of its own, or bind the headers in one group",
                )
    return generated


def _check(group: Group) -> None:
    where = f"for the bindings '{group.name}'"
    words = group.package.split(".") if group.package else []
    if any(word != identifier(word) or word in KEYWORDS for word in words):
        raise UsageError(f"'{group.package}' is not a valid package name {where}")
    if group.class_name != identifier(group.class_name) or group.class_name in RESERVED:
        raise UsageError(f"'{group.class_name}' cannot name the header class {where}")
    lists = {
        "header": group.headers,
        "include folder": group.include_dirs,
        "definition": group.defines,
        "library": tuple(library.removeprefix(":") for library in group.libraries),
    }
    for what, values in lists.items():
        for value in values:
            if not value or "\0" in value or (what == "definition" and {"\n", "\r"} & set(value)):
                raise UsageError(f"{value!r} is not a valid {what} {where}")


def _ask(order: Order, clang: Path, caller: Caller) -> Answer | Unchanged:
    generator = _idle.take(lambda idle: idle.clang == clang) or _Generator(clang)
    answer = None
    try:
        with caller.cancellation.on_cancel(generator.kill):
            answer = generator.ask(order)
    finally:
        if answer is not None and not caller.cancellation.requested:
            _idle.keep(generator)
        else:
            generator.close()
    caller.cancellation.check()
    if answer is None:
        raise generator.failure(order)
    if isinstance(answer, JkilnError):
        raise answer
    return answer


class _Generator:
    def __init__(self, clang: Path) -> None:
        self.clang = clang
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self._last_words = ""
        self._process = subprocess.Popen(
            [*module_command("jkiln.bindings.generating"), str(clang)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=clang,
            env={**essential_variables(), **_OWN_SETTINGS},
            start_new_session=True,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, order: Order) -> Answer | Unchanged | JkilnError | None:
        """None if the process ended instead."""
        answer: Answer | Unchanged | JkilnError | None = exchange(self._process, order)
        if answer is None:
            self._process.wait()
            self._errors.seek(0)
            self._last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return answer

    def failure(self, order: Order) -> JkilnError:
        status, what = self._process.returncode, f"the C headers of the bindings '{order.group.name}'"
        if status >= 0:
            return JkilnError(f"cannot read {what}: {self._last_words}")
        if signal.Signals(-status).name == "SIGALRM":
            return JkilnError(f"reading {what} took longer than the limit of {MOST_SECONDS} seconds")
        return JkilnError(
            f"clang crashed ({signal.Signals(-status).name}) on {what}: {', '.join(order.group.headers)}",
            f"it does so when a header nests too deeply or needs more than {MOST_BYTES >> 30} GiB",
        )

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with contextlib.suppress(OSError), self._process, self._errors:
            pass
