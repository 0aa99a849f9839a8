import os
import shutil
import time
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jkiln.diagnostics import JkilnError
from jkiln.files.stamps import FINE_TICK_NS
from jkiln.project.trees import MOST_DEPTH, scan, select

FILES = ("A.java", "a/B.java", "a/b/C.java", "a/b/D.kt", ".dev/E.java", "[x]/F.java")


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("a", ["B.java", "b/C.java", "b/D.kt"]),
        ("a/B.java", ["B.java"]),
        ("*.java", ["A.java"]),
        ("a/*/*", ["b/C.java", "b/D.kt"]),
        ("**/[A-C].java", ["A.java", "a/B.java", "a/b/C.java"]),
        ("a/**/[!B].{java,kt}", ["b/C.java", "b/D.kt"]),
        ("[x]", ["F.java"]),
        ("absent/**", []),
    ],
)
def test_selections(workspace, glob, expected):
    workspace.write(dict.fromkeys(FILES, ""))
    assert list(scan(select(str(workspace.path), glob)).files) == expected


def test_a_remembered_tree_sees_every_change(workspace):
    workspace.write({"src/a/A": "1", "elsewhere/B": "1"})
    (workspace / "src/a/loop").symlink_to("..")
    (workspace / "src/link").symlink_to("../elsewhere")
    (workspace / "src/later").symlink_to("../absent")
    os.mkfifo(workspace / "src/pipe")
    selection = select(str(workspace.path), "src")
    digests = {scan(selection).digest}
    for name in ("absent/C", "src/a/A", "src/a/New", "elsewhere/B"):
        time.sleep(1.5 * FINE_TICK_NS / 1e9)
        scan(selection)
        workspace.write({name: "2"})
        digests.add(scan(selection).digest)
    assert len(digests) == 5
    assert list(scan(selection).files) == ["a/A", "a/New", "later/C", "link/B"]


STEPS = st.tuples(st.sampled_from(("a", "a/x.java", "a/b", "a/b/y.java", "z.java")), st.sampled_from("012dr"))


@settings(max_examples=150)
@given(st.lists(STEPS, max_size=8))
def test_a_remembered_tree_equals_the_folder(tmp_path_factory, steps):
    """A step writes a file, makes a folder or removes, in place of whatever has the name."""
    root = tmp_path_factory.mktemp("tree")
    for name, action in steps:
        path = root / name
        if not path.parent.is_dir():
            continue
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        if action != "r":
            path.mkdir() if action == "d" else path.write_text(action)
        sources = (source for source in root.rglob("*.java") if source.is_file())
        expected = {str(source.relative_to(root)): sha256(source.read_bytes()).digest() for source in sources}
        assert scan(select(str(root), ".", (".java",))).files == expected


def test_folders_nested_past_the_limit_are_refused(workspace):
    workspace.write(
        {"deep/" + "a/" * MOST_DEPTH + "A.java": "", "deeper/a/" + "a/" * MOST_DEPTH + "A.java": ""}
    )
    assert len(scan(select(str(workspace.path), "deep")).files) == 1
    with pytest.raises(JkilnError, match="deeper than the limit of 200 folders"):
        scan(select(str(workspace.path), "deeper"))
