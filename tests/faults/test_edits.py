"""A source is saved while it is being compiled. Whatever that compile makes, the next one is right."""

import dataclasses
import io
import time

import pytest

from jkiln.cli.main import main
from jkiln.cli.session import Session
from jkiln.compile import runner
from jkiln.files.stamps import FINE_TICK_NS
from jkiln.header import reuse

A, B = "src/main/java/A.java", "src/main/java/B.java"
COMMANDS = {
    "full": (("javac", "--", "-d", "out", A, B), "out"),
    "sharded": (("javac", "--jobs", "2", "--", "-d", "out", A, B), "out"),
    "incremental": (("javac", "--incremental", "--emit-abi", "abi", "--", "-d", "out", A, B), "out"),
    "abi-only": (("javac", "--abi-only", "--emit-abi", "out", "--", A, B), "out"),
    "build": (("build",), ".dev/jvm/classes/main/java"),
}
# What A holds just before the compiler reads it and just after. jkiln has looked at it earlier, and saw "two".
EDITS = {"before": ("six", None), "after": (None, "six"), "undone": ("six", "two")}


def run(workspace, arguments):
    """As the server would, which keeps what it has learnt."""
    streams = [io.TextIOWrapper(io.BytesIO(), write_through=True) for _ in range(3)]
    session = Session(dataclasses.replace(workspace.caller, resident=True), *streams)
    assert main(arguments, session) == 0, streams[2].buffer.getvalue()


def save(workspace, word):
    if word is not None:
        workspace.write({A: f'class A {{ static final String S = "<{word}>"; }}'})


@pytest.mark.parametrize("first", [True, False], ids=["first", "later"])
@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("command", COMMANDS)
def test_the_next_run_is_right(workspace, monkeypatch, command, edit, first):
    arguments, output = COMMANDS[command]
    workspace.write({B: "class B { static final String S = A.S; }"})
    if not first:
        save(workspace, "one")
        run(workspace, arguments)
    save(workspace, "two")
    time.sleep(1.2 * FINE_TICK_NS / 1e9)  # so that it has a stamp
    place, name = (reuse, "read_bounded") if command == "abi-only" else (runner, "run_job")
    real, pending = getattr(place, name), [EDITS[edit]]

    def disturbed(*given):
        before, after = pending.pop() if pending else (None, None)
        save(workspace, before)
        result = real(*given)
        save(workspace, after)
        return result

    monkeypatch.setattr(place, name, disturbed)
    run(workspace, arguments)
    assert not pending
    run(workspace, arguments)
    word = b"<two>" if edit == "undone" else b"<six>"
    assert [word in content for content in workspace.tree(output).values()] == [True, True]
