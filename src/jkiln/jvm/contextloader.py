"""Tools written in Java find their own services through the class loader of the thread that calls them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from jkiln.jvm import host


@contextlib.contextmanager
def as_context_loader(loader: Any) -> Iterator[None]:
    thread = host.java_class("java.lang.Thread").currentThread()
    before = thread.getContextClassLoader()
    thread.setContextClassLoader(loader)
    try:
        yield
    finally:
        thread.setContextClassLoader(before)
