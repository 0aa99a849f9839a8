"""Compiles that exist only to exercise javac: they train the ahead-of-time cache and warm a new server."""

from __future__ import annotations

import contextlib
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path

from jkiln.caller import Cancellation, Cancelled
from jkiln.jvm import host, optimiser
from jkiln.jvm.anchor import Anchor
from jkiln.jvm.image import ADAPTER_SOURCES, EXPORTS
from jkiln.jvm.javac import History, NeedsIsolation, run_job
from jkiln.jvm.job import Job, MemorySource, Split
from jkiln.jvm.locales import Locale

WARM_SECONDS = 30  # of compiling, after which javac gets little faster

_SAMPLE = Path(__file__).with_name("sample") / "Sample.java"
_ANCHOR = Anchor(_SAMPLE.parent)
_LOCALE = Locale("UTF-8", "en")
_TINY = MemorySource("Tiny.java", 'class Tiny { void run(String name) { System.out.println("a" + name); } }')
_BROKEN = MemorySource("Broken.java", 'class Broken { int a = "b"; Missing c; void d() { e(1); } }')


def exercises(class_path: Path) -> Iterator[Job]:
    """One round of them. Their outputs are never published."""
    shared = ("-d", str(_SAMPLE.parent), "-cp", str(class_path))
    yield Job((*shared, str(_SAMPLE)), _LOCALE)
    yield Job(shared, _LOCALE, memory_sources=(_TINY,))
    yield Job((*shared, "--release", "21", "-g"), _LOCALE, memory_sources=(_TINY,))
    yield Job((*shared, "--release", "25", "-Xlint:all", "-parameters", str(_SAMPLE)), _LOCALE)
    yield Job(shared, _LOCALE, memory_sources=(_BROKEN,))
    yield Job(
        (*shared, *EXPORTS, *map(str, sorted(ADAPTER_SOURCES.rglob("*.java")))), _LOCALE, split=Split(1)
    )


def is_due() -> bool:
    return 0 < History.seconds < WARM_SECONDS


def warm(cancellation: Cancellation) -> None:
    """Repeats the longest real compile, or the exercises, until the optimising compiler has seen enough."""
    host.adopt_thread()
    optimiser.release()
    with contextlib.suppress(Cancelled, NeedsIsolation):
        while is_due():
            for job in exercises(_SAMPLE.parent):
                run_job(job, _ANCHOR, cancellation)
            if History.longest is not None:
                run_job(*History.longest[1:], cancellation)


def main() -> None:
    """The training run, which the JVM records as it exits."""
    image, flags = pickle.load(sys.stdin.buffer)
    host.boot(image, flags)
    for job in exercises(image.bridge):
        run_job(job, _ANCHOR, Cancellation())
    host.java_class("jkiln.host.Isolation").exit()
