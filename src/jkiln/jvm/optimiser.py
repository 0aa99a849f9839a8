"""Paces the JVM's optimising compiler, which makes javac twice as fast and takes seconds of a core to do it.

Code that gathers profiles for the optimiser is the slowest of all, so a JVM's first compile is quickest with the
optimiser *held*: every method stops at tier 2, from which it can still go on. A JVM that compiles once needs no
optimiser at all.
"""

from __future__ import annotations

import threading
from pathlib import Path

from jkiln.jvm import vmflags

NEVER = "-XX:TieredStopAtLevel=1"
FLAGS = (
    # javac's time is spread over thousands of methods. With less inlining they are optimised in a third of the
    # time, and run as fast.
    "-XX:FreqInlineSize=50",
    "-XX:InlineSmallCode=500",
    "-XX:MaxInlineLevel=6",
    # Otherwise a method that the short training of the ahead-of-time cache did not optimise hardly ever is.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:Tier0ProfileDelayFactor=1",
    "-XX:Tier2ProfileDelayFactor=1",
)
MOST_HELD_SECONDS = 8  # a first compile that takes longer earns the optimiser back
_HELD, _ALL = 2, 4

_released = threading.Event()


def hold(library: Path) -> None:
    """Until `release`, if this JVM has an optimiser."""
    highest_tier = vmflags.find(library, "TieredStopAtLevel")
    if highest_tier.value != _ALL:
        return
    highest_tier.value = _HELD

    def resume() -> None:
        _released.wait(MOST_HELD_SECONDS)
        release()
        highest_tier.value = _ALL

    threading.Thread(target=resume, daemon=True).start()


def is_held() -> bool:
    """Or will be, as soon as the JVM starts."""
    return not _released.is_set()


def release() -> None:
    _released.set()
