"""Compiles the hot packages with mypyc when a wheel is built.

Editable installs, and builds where the C compiler is missing or fails, keep the same source
uncompiled. JKILN_MYPYC=0 asks for that outright.
"""

import os
import sys
from pathlib import Path

from setuptools import Extension, setup

HOT_PACKAGES = ("header", "classfile")
# Compiling these would lengthen the build and gain nothing, and errors.py says why it must not be.
COLD_MODULES = {"__init__.py", "errors.py", "request.py", "manifest.py", "display.py", "difference.py"}
BUILDING_COMMANDS = {"bdist_wheel", "build_ext"}


def extensions() -> list[Extension]:
    sources = sorted(
        path.as_posix()
        for package in HOT_PACKAGES
        for path in Path("src/jkiln", package).rglob("*.py")
        if path.name not in COLD_MODULES
    )
    if not sources or os.environ.get("JKILN_MYPYC") == "0" or not BUILDING_COMMANDS & set(sys.argv):
        return []
    from mypyc.build import mypycify

    # The build environment lacks jkiln's own dependencies, and none of them matters to the hot code.
    checks = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    compiled = mypycify([*checks, *sources], opt_level="2", debug_level="0", group_name="jkiln.native")
    for extension in compiled:
        extension.optional = True
    return compiled


setup(ext_modules=extensions())
