"""The ways in which other incremental compilers have gone wrong; see traps.txt."""

import os
import re
from pathlib import Path

import pytest

from tests.compile.incremental.steps import Stepper, recompiled

CASES = Path(__file__).with_name("traps.txt").read_text().split("\n== ")[1:]
BYSTANDER = "package zz; class Bystander { int f(int x) { return x; } Runnable r = () -> f(1); }"


@pytest.fixture(scope="module")
def stepper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traps") / "work"
    folder.mkdir()
    with Stepper(folder) as stepper:
        yield stepper


def path(name):
    return os.path.normpath(name if name.startswith("lib/") else f"src/{name}") + ".java"


@pytest.mark.parametrize("case", CASES, ids=[case.split("\n")[0] for case in CASES])
def test_trap(stepper, case):
    title, *lines = case.strip().split("\n")
    options = title.partition(" | ")[2].split()
    stepper.restart()
    files = {path("zz/Bystander"): BYSTANDER}
    while not lines[0].startswith(">"):
        name, text = lines.pop(0).split(": ", 1)
        files[path(name)] = text
    stepper.set_files(files)
    first = stepper.step(options)
    assert first.ok, first.stderr
    for line in lines:
        if edit := re.fullmatch(r"> (\S+): (.*?) => ?(.*)", line):
            assert edit[2] in files[path(edit[1])]
            files[path(edit[1])] = files[path(edit[1])].replace(edit[2], edit[3], 1)
        elif added := re.fullmatch(r"> (\S+) \+= (.*)", line):
            files[path(added[1])] = added[2]
        elif line.startswith(">"):
            del files[path(line.split()[1])]
        else:
            stepper.set_files(files)
            result, expected = stepper.step(options), line.split()[1:]
            assert result.ok == (expected[:1] != ["error"]), line
            if expected != ["error"]:
                chosen = set(expected) - {"error"}
                assert recompiled(result) == (None if chosen == {"full"} else chosen), result.explanation
