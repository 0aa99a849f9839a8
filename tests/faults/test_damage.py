"""Damaged jars and lock files: earlier outputs stay whole, the message names the file, and the next run is right."""

import os
import zipfile

import pytest

from jkiln.diagnostics import JkilnError
from jkiln.project import lockfile
from tests.project.projects import CLASSES, build, failure, manifest
from tests.project.test_dependencies import declare, jars, private  # noqa: F401

SOURCE = "src/main/java/A.java"


def flipped(content):
    """One bit, in the data of the last entry."""
    at = content.index(b"PK\1\2") - 20
    return content[:at] + bytes([content[at] ^ 64]) + content[at + 1 :]


DAMAGES = {
    "empty": lambda _: b"",
    "cut": lambda content: content[:-40],
    "a page": lambda _: b"<html>404</html>" * 9,
}


@pytest.fixture
def library(workspace):
    workspace.write({"B.java": "public class B { public static final int K = 1; }"})
    workspace.write({SOURCE: "class A extends B { static final int L = K; }"})
    workspace.jkiln("javac", "--jar", "lib.jar", "B.java", check=True)
    (workspace / "B.java").unlink()
    return (workspace / "lib.jar").read_bytes()


@pytest.mark.parametrize("ours", [(), ("--incremental",), ("--abi-only",)])
def test_a_jar_on_the_class_path(workspace, library, ours):
    command = ("javac", *ours, "--jar", "out/a.jar", "--", "-cp", "lib.jar", SOURCE)
    workspace.jkiln(*command, check=True)
    good = workspace.tree("out")
    for damage in DAMAGES.values():
        workspace.write({"lib.jar": damage(library)})
        assert "lib.jar" in failure(workspace, *command)
        assert workspace.tree("out") == good
        workspace.write({"lib.jar": library})
        workspace.jkiln(*command, check=True)
        assert workspace.tree("out") == good


@pytest.mark.parametrize("ours", [(), ("--incremental",)])
def test_an_earlier_output_jar(workspace, library, ours):
    command = (
        "javac",
        *ours,
        "--jar",
        "out/a.jar",
        "--emit-abi",
        "out/abi.jar",
        "--",
        "-cp",
        "lib.jar",
        SOURCE,
    )
    workspace.jkiln(*command, check=True)
    good = workspace.tree("out")
    for damage in (*DAMAGES.values(), flipped):
        workspace.write({f"out/{name}": damage(content) for name, content in good.items()})
        workspace.jkiln(*command, check=True)
        assert workspace.tree("out") == good


def test_a_projects_library_lock_and_jar(workspace, library):
    body = 'dependencies { maven { packages { "lib.jar" } } }\njvm { main = "A" }\n'
    body += 'artifacts { ["all"] = new Jvm.RunnableJar {} }'
    workspace.write({"elide.pkl": manifest(body)})
    build(workspace)
    [fat] = (workspace / ".dev").rglob("all.jar")
    lock = (workspace / "jkiln.lock").read_bytes()
    good = workspace.tree(CLASSES), fat.read_bytes()
    for name, content, damaged in (
        ("lib.jar", library, library[:-40]),
        ("lib.jar", library, flipped(library)),
        ("jkiln.lock", lock, b""),
        ("jkiln.lock", lock, lock[:-3]),
        ("jkiln.lock", lock, lock.replace(b"lib.jar", b"lib\0jar")),
    ):
        workspace.write({name: damaged})
        assert name in failure(workspace, "build")
        assert (workspace.tree(CLASSES), fat.read_bytes()) == good
        assert (workspace / name).read_bytes() == damaged
        workspace.write({name: content})
        fat.write_bytes(flipped(good[1]))
        build(workspace)
        assert (workspace.tree(CLASSES), fat.read_bytes()) == good


def test_damage_in_the_local_repository_is_not_locked(private):  # noqa: F811
    declare(private, 'packages { "g:a:1" }')
    assert jars(private) == ["a-1.jar", "b-1.jar"]
    lock = private / "jkiln.lock"
    good = lock.read_bytes()
    for name in ("a/1/a-1.pom", "b/1/b-1.jar"):
        lock.unlink()
        os.truncate(cached := private / "home/.m2/repository/g" / name, 50)
        said = failure(private, "deps", "--class-path", "compile")
        assert name in said and "is damaged" in said and not lock.exists()
        cached.unlink()
        assert jars(private) == ["a-1.jar", "b-1.jar"] and lock.read_bytes() == good


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_of_two_entries_with_one_name_the_last_counts_as_in_javac(workspace, library):
    with zipfile.ZipFile(workspace / "lib.jar") as jar:
        content = jar.read("B.class")
    with zipfile.ZipFile(workspace / "lib.jar", "w") as jar:
        jar.writestr("B.class", b"no class")
        jar.writestr("B.class", content)
    workspace.same_as_javac("-cp", "lib.jar", "-d", "out", SOURCE)
    workspace.jkiln("javac", "--abi-only", "--jar", "a.jar", "--", "-cp", "lib.jar", SOURCE, check=True)
    workspace.jkiln("jar", "--output", "all.jar", "--library", "lib.jar", check=True)
    with zipfile.ZipFile(workspace / "all.jar") as jar:
        assert [jar.read(entry) for entry in jar.infolist() if entry.filename == "B.class"] == [content]


SECTION = f"""project {"0" * 16}0002 a\u2028é
  compile maven g:a:1 sha256:{"1" * 64}
  test maven g:b:1 sha256:{"2" * 64}
"""
LOCK = f"# A note.\nformat 1\n\n{SECTION}".encode()


def read_lock(folder, content):
    (folder / "jkiln.lock").write_bytes(content)
    return lockfile.read(str(folder / "jkiln.lock"))


def test_a_lock_file_as_people_save_it(tmp_path):
    clean = read_lock(tmp_path, LOCK)
    assert list(clean) == ["a\u2028é"]
    for saved in (
        b"\xef\xbb\xbf" + LOCK,
        LOCK.replace(b"\n", b" \r\n"),
        LOCK.strip(),
        lockfile.render(clean),
    ):
        assert read_lock(tmp_path, saved) == clean


def test_a_damaged_lock_file_is_never_read_as_a_shorter_one(tmp_path):
    """Cut between two projects, it is the lock file of a workspace that has gained one."""
    whole = range(LOCK.index(b"\n\n"), LOCK.index(b"project") + 1)
    cuts = [LOCK[:size] for size in range(len(LOCK) - 1) if size not in whole]
    for damaged in (*cuts, bytes(len(LOCK)), LOCK + SECTION.encode(), LOCK.replace(b"g:a:1", b"g:a")):
        with pytest.raises(JkilnError, match=r"jkiln\.lock"):
            read_lock(tmp_path, damaged)
    os.truncate(tmp_path / "jkiln.lock", 1 << 30)
    with pytest.raises(JkilnError, match=r"jkiln\.lock is larger than the limit"):
        lockfile.read(str(tmp_path / "jkiln.lock"))
