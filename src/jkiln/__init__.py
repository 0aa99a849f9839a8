"""jkiln, a Java 25 compiler toolchain. The Python API is `jkiln.api`.

The launcher imports this module on every call, so it imports nothing.
"""

__version__ = "0.2.0"
