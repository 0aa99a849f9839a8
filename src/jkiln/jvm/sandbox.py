"""Runs javac in a process of its own, for compiles that load users' code or set JVM options.

A *sandbox* is a child process with a JVM that serves one request at a time, in that request's directory and
environment. Whatever a processor does to it, even exiting, costs no other request. A resident parent keeps
clean sandboxes for later requests with the same *profile*: everything that a JVM fixes when it starts.
"""

from __future__ import annotations

import contextlib
import dataclasses
import os
import re
import signal
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from jkiln.caller import Caller
from jkiln.children import IdlePool
from jkiln.diagnostics import Diagnostic, ExitCode, JkilnError, Severity, render
from jkiln.interpreter import essential_variables, exchange, module_command
from jkiln.jvm import host, locales
from jkiln.jvm.image import COLLECTOR, Image, prepare
from jkiln.jvm.job import Chunk, Job, Run, Stream, read_transcript
from jkiln.jvm.sourcejar import JVM_VARIABLES

CORES = host.usable_cores()
MOST_BUSY = max(8, 2 * CORES)
MOST_IDLE = max(2, CORES // 2)
MOST_REQUESTS = 200  # then it retires, with whatever processors leaked into it
_STARTUP_VARIABLES = (*JVM_VARIABLES, *locales.VARIABLES, "LD_LIBRARY_PATH", "LD_PRELOAD", "TZ")
_HEAP_CHOICE = re.compile(r"-Xm[xsn]|-XX:\S*(?:GC|Heap|RAM|New)")


class CannotStart(Exception):
    """The JVM refused its options."""


@dataclass(frozen=True)
class Profile:
    image: Image
    flags: tuple[str, ...]
    variables: tuple[tuple[str, str], ...]


_slots = threading.BoundedSemaphore(MOST_BUSY)
_idle: IdlePool[_Sandbox] = IdlePool(MOST_IDLE)


def run_isolated(job: Job, vm_flags: tuple[str, ...], caller: Caller) -> Run:
    profile = _profile(job, vm_flags, caller)
    while not _slots.acquire(timeout=0.1):
        caller.cancellation.check()
    try:
        sandbox = _idle.take(lambda idle: idle.profile == profile) or _Sandbox(profile)
        try:
            with caller.cancellation.on_cancel(sandbox.kill):
                run = sandbox.run(job, caller)
        finally:
            if sandbox.reusable:
                _idle.keep(sandbox)
            else:
                sandbox.close()
    finally:
        _slots.release()
    caller.cancellation.check()
    return run


def _profile(job: Job, vm_flags: tuple[str, ...], caller: Caller) -> Profile:
    variables = {name: caller.environ[name] for name in _STARTUP_VARIABLES if name in caller.environ}
    if job.locale.charset == "US-ASCII":
        variables["LC_ALL"] = "C.UTF-8"
    chosen = " ".join((*vm_flags, *(variables.get(name, "") for name in JVM_VARIABLES)))
    collector = [] if re.search(r"-XX:\+Use\w+GC", chosen) else [COLLECTOR]
    heap = collector if _HEAP_CHOICE.search(chosen) else host.heap_flags()
    flags = (*heap, *host.tuning(caller.resident), *vm_flags)
    return Profile(prepare(caller), flags, tuple(variables.items()))


class _Sandbox:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.reusable = False
        self._requests = 0
        self._banner: tuple[Chunk, ...] | None = None  # what the JVM printed as it started
        self._folder = tempfile.TemporaryDirectory(prefix="jkiln-")
        self._transcript = Path(self._folder.name, "transcript")
        self._raw = {stream: Path(self._folder.name, stream.name) for stream in Stream}
        with self._raw[Stream.ERR].open("ab") as errors:
            self._process = subprocess.Popen(
                [*module_command("jkiln.jvm.sandboxed"), str(self._raw[Stream.OUT])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self._folder.name,
                env={**essential_variables(), **dict(profile.variables)},
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: Job, caller: Caller) -> Run:
        self.reusable = False
        if self._banner is None:
            if exchange(self._process, (self.profile.image, self.profile.flags)) is None:
                caller.cancellation.check()
                raise CannotStart
            self._banner = self._drain_raw()
        self._requests += 1
        self._transcript.write_bytes(b"")
        keep = caller.resident and self._requests < MOST_REQUESTS
        answer = exchange(
            self._process, (job, str(caller.directory), dict(caller.environ), str(self._transcript), keep)
        )
        run: Run | JkilnError | None = None
        if answer is not None:
            run, self.reusable = answer
        if not self.reusable:
            self._process.wait()  # shutdown hooks print too
        printed = (*self._banner, *read_transcript(self._transcript.read_bytes()), *self._drain_raw())
        if isinstance(run, JkilnError):
            raise run
        if run is None:
            return self._sudden_end(printed)
        return dataclasses.replace(run, transcript=(*printed, *run.transcript), banner=self._banner)

    def _drain_raw(self) -> tuple[Chunk, ...]:
        """What reached the process's own descriptors: the JVM's words, and those of programs that it ran."""
        chunks = [Chunk(stream, path.read_bytes()) for stream, path in self._raw.items()]
        for path in self._raw.values():
            os.truncate(path, 0)
        return tuple(chunk for chunk in chunks if chunk.data)

    def _sudden_end(self, printed: tuple[Chunk, ...]) -> Run:
        status = self._process.returncode
        if status < 0:
            message = f"the compiler's process was ended by {signal.Signals(-status).name}"
        else:
            message = f"an annotation processor or plugin ended the compiler with System.exit({status})"
        failure = Diagnostic(Severity.ERROR, message)
        told = Chunk(Stream.ERR, render(failure).encode())
        return Run(status if status > 0 else ExitCode.ABNORMAL, (*printed, told), (failure,))

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with contextlib.suppress(OSError), self._process:
            pass
        self._folder.cleanup()
