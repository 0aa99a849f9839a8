"""What a class's code depends on, which the reader of declarations leaves out."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from typing import Final

from jkiln.classfile.descriptors import classes_in
from jkiln.classfile.reader import ClassReader

_CLASS: Final = 7
_NAME_AND_TYPE: Final = 12
_METHOD_TYPE: Final = 16
_LDC: Final = 18
_LDC_W: Final = 19
_INVOKEVIRTUAL: Final = 182
_INVOKESTATIC: Final = 184
# The length of each instruction by opcode (JVMS 6.5); 0 for the switches and `wide`.
_LENGTHS: Final = (
    "1" * 16 + "23233" + "2" * 5 + "1" * 28 + "2" * 5 + "1" * 73 + "3" + "1" * 20 + "3" * 16 + "200"
    + "1" * 6 + "3" * 7 + "55" + "32311" + "3311" + "043355"
)  # fmt: skip


class CodeReader:
    """For classes that javac has just written; it does not check the format."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        reader = ClassReader(content)
        self._u2: Final = reader.u2_at
        self._text: Final = reader.text
        # Each constant's tag, and where its body starts.
        self._pool = {index: (content[at], at + 1) for index, at in enumerate(reader.offsets) if at}
        self._after_pool = reader.at

    def _i4(self, at: int) -> int:
        return int(struct.unpack_from(">i", self._content, at)[0])

    def _field(self, index: int, position: int = 0) -> int:
        return self._u2(self._pool[index][1] + 2 * position)

    def referenced_classes(self) -> set[str]:
        found: set[str] = set()
        for index, (tag, _) in self._pool.items():
            if tag in (_CLASS, _NAME_AND_TYPE, _METHOD_TYPE):
                text = self._text(self._field(index, int(tag == _NAME_AND_TYPE)))
                found.update([text] if tag == _CLASS and not text.startswith("[") else classes_in(text))
        return found

    def loaded_services(self) -> set[str]:
        """The class literals that are passed to `ServiceLoader.load`."""
        found: set[str] = set()
        if b"java/util/ServiceLoader" not in self._content:
            return found
        for start, end in self._code_ranges():
            literals: list[str] = []
            after_literal = False
            for at in self._instructions(start, end):
                opcode, was_literal, after_literal = self._content[at], after_literal, False
                if opcode in (_LDC, _LDC_W):
                    index = self._content[at + 1] if opcode == _LDC else self._u2(at + 1)
                    if after_literal := self._pool[index][0] == _CLASS:
                        literals.append(self._text(self._field(index)))
                elif opcode == _INVOKEVIRTUAL and was_literal:  # as in `Other.class.getClassLoader()`
                    literals.pop()
                elif opcode == _INVOKESTATIC and literals and self._loads_service(self._u2(at + 1)):
                    found.add(literals.pop())
        return found

    def _loads_service(self, method: int) -> bool:
        owner, name = (
            self._text(self._field(self._field(method))),
            self._text(self._field(self._field(method, 1))),
        )
        return re.fullmatch(r"java/util/ServiceLoader\.load(Installed)?", f"{owner}.{name}") is not None

    def _code_ranges(self) -> Iterator[tuple[int, int]]:
        at = self._after_pool + 8 + 2 * self._u2(self._after_pool + 6)
        for _kind in ("fields", "methods"):
            members, at = self._u2(at), at + 2
            for _ in range(members):
                attributes, at = self._u2(at + 6), at + 8
                for _ in range(attributes):
                    if self._text(self._u2(at)) == "Code":
                        yield at + 14, at + 14 + self._i4(at + 10)
                    at += 6 + self._i4(at + 2)

    def _instructions(self, start: int, end: int) -> Iterator[int]:
        at = start
        while at < end:
            yield at
            opcode = self._content[at]
            table = at + 4 - (at - start) % 4  # a switch's operands are aligned
            if opcode == 170:
                at = table + 12 + 4 * (self._i4(table + 8) - self._i4(table + 4) + 1)
            elif opcode == 171:
                at = table + 8 + 8 * self._i4(table + 4)
            elif opcode == 196:
                at += 6 if self._content[at + 1] == 132 else 4
            else:
                at += int(_LENGTHS[opcode])
