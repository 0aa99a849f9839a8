"""Writes a program's `@BPFImpl` class, which holds its object. In Java it would be:

    @BPFImpl(description = "...")
    public class NameImpl extends Name {
        private static final String BYTE_CODE = "...";
        public byte[] getByteCode() { return Embedded.unpack(BYTE_CODE); }
    }

That is too little code to run javac a second time for (JVMS 4 has the format).
"""

from __future__ import annotations

import base64
import gzip
import struct
from dataclasses import dataclass

from jkiln.classfile.flags import FINAL, PRIVATE, PUBLIC, STATIC, SUPER
from jkiln.classfile.strings import encode_modified

MOST_CONSTANT_BYTES = 65_535
_EMBEDDED = "jkiln/bpf/Embedded"
_LOAD_THIS, _LOAD_CONSTANT, _INVOKE_SPECIAL, _INVOKE_STATIC = b"\x2a", b"\x13", b"\xb7", b"\xb8"
_RETURN, _RETURN_OBJECT = b"\xb1", b"\xb0"


@dataclass(frozen=True)
class Implementation:
    class_file: bytes
    resource: str | None  # its name on the class path, for an object that is too large to embed


def pack(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


def write_implementation(program: str, version: bytes, elf: bytes, packed_description: str) -> Implementation:
    """`program` is a binary name, and `version` the four bytes of that in its class file."""
    pool, parent = _Pool(), program.replace(".", "/")
    this, packed = pool.add(7, pool.text(parent + "Impl")), pack(elf)
    resource = f"{program}.o" if len(packed) > MOST_CONSTANT_BYTES else None
    if resource is None:
        value = pool.add(8, pool.text(packed))
        fields = [
            pool.member(PRIVATE | STATIC | FINAL, "BYTE_CODE", "Ljava/lang/String;", "ConstantValue", value)
        ]
        getter = (
            _LOAD_CONSTANT
            + value
            + _INVOKE_STATIC
            + pool.method(_EMBEDDED, "unpack", "(Ljava/lang/String;)[B")
        )
    else:
        fields = []
        getter = _LOAD_CONSTANT + this + _LOAD_CONSTANT + pool.add(8, pool.text(resource)) + _INVOKE_STATIC
        getter += pool.method(_EMBEDDED, "resource", "(Ljava/lang/Class;Ljava/lang/String;)[B")
    constructor = _LOAD_THIS + _INVOKE_SPECIAL + pool.method(parent, "<init>", "()V") + _RETURN
    methods = [
        pool.member(PUBLIC, "<init>", "()V", "Code", _code(constructor)),
        pool.member(PUBLIC, "getByteCode", "()[B", "Code", _code(getter + _RETURN_OBJECT)),
    ]
    element = pool.text("description") + b"s" + pool.text(packed_description)
    annotation = pool.text("Ljkiln/bpf/BPFImpl;") + _listed([element])
    attributes = [pool.attribute("RuntimeVisibleAnnotations", _listed([annotation]))]
    head = struct.pack(">H", PUBLIC | SUPER) + this + pool.add(7, pool.text(parent))
    body = head + b"".join(map(_listed, ([], fields, methods, attributes)))
    return Implementation(b"\xca\xfe\xba\xbe" + version + pool.written() + body, resource)


def _listed(items: list[bytes]) -> bytes:
    return struct.pack(">H", len(items)) + b"".join(items)


def _code(instructions: bytes) -> bytes:
    """Two stack slots, `this` as the only variable, no handlers and no attributes."""
    return struct.pack(">HHI", 2, 1, len(instructions)) + instructions + _listed([]) + _listed([])


class _Pool:
    def __init__(self) -> None:
        self._entries: dict[bytes, bytes] = {}

    def add(self, tag: int, content: bytes) -> bytes:
        return self._entries.setdefault(bytes([tag]) + content, struct.pack(">H", len(self._entries) + 1))

    def text(self, text: str) -> bytes:
        encoded = encode_modified(text)
        return self.add(1, struct.pack(">H", len(encoded)) + encoded)

    def method(self, owner: str, name: str, descriptor: str) -> bytes:
        return self.add(
            10, self.add(7, self.text(owner)) + self.add(12, self.text(name) + self.text(descriptor))
        )

    def attribute(self, name: str, content: bytes) -> bytes:
        return self.text(name) + struct.pack(">I", len(content)) + content

    def member(self, flags: int, name: str, descriptor: str, attribute: str, content: bytes) -> bytes:
        head = struct.pack(">H", flags) + self.text(name) + self.text(descriptor)
        return head + _listed([self.attribute(attribute, content)])

    def written(self) -> bytes:
        return struct.pack(">H", len(self._entries) + 1) + b"".join(self._entries)
