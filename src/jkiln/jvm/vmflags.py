"""Reaches the numeric flags of the running JVM, which has no call to change those that pace its compilers.

HotSpot exports tables of its own types and fields for debuggers (vmStructs.hpp). They lead to the array of
flags, each with its name and the address of its value.
"""

from __future__ import annotations

import ctypes
import itertools
from collections.abc import Callable
from pathlib import Path


def find(library: Path, flag: str) -> ctypes.c_ssize_t:
    """The live value of a flag whose type is `intx`."""
    jvm = ctypes.CDLL(str(library))

    def row(table: str, entry: str, **wanted: bytes) -> Callable[[str], int]:
        """The first row that has the wanted texts, as a function from a column to the number in it."""

        def number(symbol: str) -> int:
            return ctypes.c_size_t.in_dll(jvm, f"gHotSpotVM{symbol}").value

        columns = [(number(f"{entry}{column}Offset"), text) for column, text in wanted.items()]
        rows = itertools.count(number(table), number(f"{entry}ArrayStride"))
        listed = itertools.takewhile(lambda at: _text(at + columns[0][0]), rows)
        found = next(at for at in listed if all(_text(at + offset) == text for offset, text in columns))
        return lambda column: _number(found + number(f"{entry}{column}Offset"))

    def field(name: bytes) -> Callable[[str], int]:
        return row("Structs", "StructEntry", TypeName=b"JVMFlag", FieldName=name)

    first, count = (_number(field(name)("Address")) for name in (b"flags", b"numFlags"))
    size = row("Types", "TypeEntry", TypeName=b"JVMFlag")("Size")
    name_at, value_at = (field(name)("Offset") for name in (b"_name", b"_addr"))
    at = next(at for at in range(first, first + count * size, size) if _text(at + name_at) == flag.encode())
    return ctypes.c_ssize_t.from_address(_number(at + value_at))


def _text(address: int) -> bytes | None:
    return ctypes.c_char_p.from_address(address).value


def _number(address: int) -> int:
    return ctypes.c_size_t.from_address(address).value
