"""Input past a limit of docs/limits.md is refused by name, in a process that has too little memory to take it in."""

import os
import struct
import zlib
from itertools import zip_longest

import pytest

from benchmarks.harness import JKILN
from jkiln.classfile import manifest
from jkiln.files.globs import glob_pattern
from jkiln.project.merging import Merger

MEMORY_KIB = 300_000
MIB = 1 << 20
ABI = "javac --abi-only --jar out.jar"


def zeros(mebibytes):
    """Deflated."""
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH)) * mebibytes + packer.flush()


def jar(names, mebibytes=0, stated=None):
    """All the entries share one body of zeros, whose size they may misstate."""
    data = zeros(mebibytes)
    size = mebibytes * MIB if stated is None else stated
    fields = struct.pack("<5H3L", 20, 0, 8, 0, 33, 0, len(data), size)
    body = b"PK\3\4" + fields + bytes(4) + data
    directory = b"".join(b"PK\1\2\24\0" + fields + struct.pack("<H16x", len(n)) + n.encode() for n in names)
    return (
        body
        + directory
        + struct.pack("<4s4x2H2L2x", b"PK\5\6", len(names), len(names), len(directory), len(body))
    )


def refusal(workspace, command):
    workspace.write({"A.java": "public class A extends B {}"})
    before = sorted(workspace.path.parent.rglob("*"))
    done = workspace.run("sh", "-c", f'ulimit -d {MEMORY_KIB}; exec "$0" --no-server {command}', JKILN)
    assert done.returncode in (1, 2), done.stderr
    assert sorted(workspace.path.parent.rglob("*")) == before
    return done.stderr


READERS = {
    "class path": (f"{ABI} -- -cp bad.jar A.java", "bad.jar", ".class"),
    "abi diff": ("abi diff bad.jar bad.jar", "bad.jar", ".class"),
    "source jar": ("javac --jar out.jar bad.srcjar", "bad.srcjar", ".java"),
    "library": ("jar --output out.jar --library bad.jar", "bad.jar", ".class"),
    "merge": ("jar --output out.jar --merge bad.jar", "bad.jar", ".class"),
}
ARCHIVES = {
    "one huge entry": (["B"], 3000, None, "limit of"),
    "a lie about the size": (["B"], 1000, MIB, "its size or checksum is wrong"),
    "many entries on one body": ([f"B{n}" for n in range(100)], 60, None, "limit of"),
    "a way up": (["a/../../B"], 0, None, "points outside the jar"),
    "a way up on Windows": (["..\\B"], 0, None, "points outside the jar"),
    "an absolute name": (["/B"], 0, None, "points outside the jar"),
    "an endless name": (["a/" * 30_000 + "B"], 0, None, "100 folders"),
}
# A class path is only searched by name, and a comparison writes nothing.
CASES = [
    (reader, archive) for reader, count in zip_longest(READERS, (2, 3)) for archive in list(ARCHIVES)[:count]
]


@pytest.mark.parametrize(("reader", "archive"), CASES)
def test_archives(workspace, reader, archive):
    (command, file, suffix), (names, mebibytes, stated, reason) = READERS[reader], ARCHIVES[archive]
    workspace.write({file: jar([name + suffix for name in names], mebibytes, stated)})
    said = refusal(workspace, command)
    assert file in said and reason in said


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("arguments", "javac @arguments"),
        ("Big.java", f"{ABI} Big.java"),
        ("classes/B.class", f"{ABI} -- -cp classes A.java"),
        ("m.txt", f"{ABI} --manifest m.txt A.java"),
    ],
)
def test_huge_files(workspace, file, command):
    workspace.write({file: b""})
    os.truncate(workspace / file, 1 << 30)
    said = refusal(workspace, command)
    assert file in said and "is larger than" in said


def test_a_file_without_an_end(workspace):
    assert "/dev/zero is larger than the limit of 64 MiB" in refusal(workspace, "javac @/dev/zero")


def test_what_once_took_quadratic_time_or_worse():
    """Each of these would take minutes."""
    folded = manifest.parse(b"A: " + b"\n 0123456789" * 400_000, "m")
    assert len(folded.main[0][1]) == 4_000_000
    merger = Merger()
    for number in (*range(4000), 7):
        merger.add({"META-INF/LICENSE": b"%d\n" % number * 2000})
    assert merger.entries["META-INF/LICENSE"].count(b"\n") == 4000 * 2000
    assert glob_pattern("**/" * 20 + "x").fullmatch("a/" * 40) is None
