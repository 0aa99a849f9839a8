"""Faults while outputs are being replaced: earlier outputs stay whole, and the next run is right."""

import os
import stat
import sys

import pytest

from benchmarks.harness import JKILN
from jkiln.diagnostics import JkilnError
from jkiln.files.publish import File, publish, single

NAMES = [f"C{n}" for n in range(6)]
KILLED = """
import os, sys
from jkiln import api
real, count = getattr(os, sys.argv[1]), iter(range(int(sys.argv[2]), -1, -1))
def die(*arguments, **options):
    if "out" in str(arguments) and next(count) == 0:
        os.kill(os.getpid(), 9)
    return real(*arguments, **options)
setattr(os, sys.argv[1], die)
api.javac(["-d", "out", *sys.argv[3:]], server=False)
"""


def version(workspace, text):
    workspace.write({f"{name}.java": f'class {name} {{ String s = "{text}"; }}' for name in NAMES})
    return [f"{name}.java" for name in NAMES]


def test_a_kill_in_mid_publish(workspace):
    workspace.jkiln("javac", "-d", "out", *version(workspace, "old"), check=True)
    old, sources = workspace.tree("out"), version(workspace, "new")
    workspace.javac("-d", "clean", *sources)
    new = workspace.tree("clean")
    assert workspace.run(sys.executable, "-c", KILLED, "replace", 3, *sources).returncode == -9
    found = workspace.tree("out")
    assert [found[name] == new[name] for name in old].count(True) == 3
    assert all(found[name] in (old[name], new[name]) for name in old)
    workspace.jkiln("javac", "-d", "out", *sources, check=True)
    assert workspace.tree("out") == new and len(list((workspace / "out").iterdir())) == len(new)


@pytest.mark.parametrize(
    ("fault", "cure", "message"),
    [
        ("cat /dev/zero > out/filler", "rm out/filler", "No space left on device"),
        ("mount -o remount,ro out", "mount -o remount,rw out", "Read-only file system"),
    ],
)
def test_a_full_or_read_only_disk(workspace, fault, cure, message):
    sources = " ".join(version(workspace, "old"))
    compile_ = f'"$0" --no-server javac --jar a.jar -- -d out {sources}'
    script = f"""
        mkdir out && mount -t tmpfs -o size=100k none out && {compile_} && cp -r out before && cp a.jar before.jar
        sed -i s/old/new/ *.java; {fault} 2>/dev/null
        {compile_}; echo failed $?
        {cure}; diff -r before out && cmp a.jar before.jar && echo whole
        {compile_} && grep -l new out/* | wc -l
    """
    done = workspace.run("unshare", "--map-root-user", "--mount", "sh", "-c", script, JKILN)
    assert done.stdout.split() == ["failed", "1", "whole", "6"]
    assert "cannot write" in done.stderr and message in done.stderr


def test_a_file_where_a_package_belongs(workspace):
    workspace.write({"A.java": "class A {}", "B.java": "package p.q; class B {}", "out/p": "mine"})
    done = workspace.jkiln("javac", "-d", "out", "A.java", "B.java")
    assert done.returncode == 1 and "out/p/q/B.class: Not a directory" in done.stderr
    assert workspace.tree("out") == {"p": b"mine"}


@pytest.mark.parametrize("ours", [(), ("--incremental",)])
def test_links_are_written_through_and_modes_are_kept(workspace, ours):
    command = ("javac", *ours, "--jar", "a.jar", "--", "-d", "out", *version(workspace, "old"))
    workspace.jkiln(*command, check=True)
    workspace.write({"away/0": "earlier"})
    for number in (0, 1):  # the second has no target yet
        (workspace / f"out/C{number}.class").unlink()
        (workspace / f"out/C{number}.class").symlink_to(f"../away/{number}")
    modes = {"a.jar": 0o755, "out/C2.class": 0o600, "away/0": 0o640}
    for name, mode in modes.items():
        (workspace / name).chmod(mode)
    workspace.javac("-d", "clean", *version(workspace, "new"))
    workspace.jkiln(*command, check=True)
    assert workspace.tree("out") == workspace.tree("clean")
    assert workspace.tree("away") == {str(n): workspace.tree("clean")[f"C{n}.class"] for n in (0, 1)}
    assert {name: stat.S_IMODE((workspace / name).stat().st_mode) for name in modes} == modes
    assert (workspace / "out/C3.class").stat().st_mode == (workspace / "clean/C3.class").stat().st_mode


def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        publish([single(pipe, b"content")])
        assert reader.read() == b"content" and pipe.is_fifo()


@pytest.mark.parametrize(
    ("make", "reason"), [(os.mkdir, "Is a directory"), (lambda p: os.symlink(p, p), "Too many levels")]
)
def test_an_output_that_cannot_be_a_file_stops_all(tmp_path, make, reason):
    make(tmp_path / "b")
    with pytest.raises(JkilnError, match=f"cannot write .*/b: {reason}"):
        publish([single(tmp_path / name, b"new") for name in "ab"])
    assert os.listdir(tmp_path) == ["b"]


def test_a_new_folder_joins_one_that_another_program_makes_meanwhile(workspace, monkeypatch):
    replace = os.replace

    def after_the_other(*paths):
        workspace.write({"out/a/b/Theirs": "theirs"})
        replace(*paths)

    monkeypatch.setattr(os, "replace", after_the_other)
    ours = {"a/b/One": b"1", "a/c/Two": b"2", "Three": b"3"}
    publish(
        [File(str(workspace / "out" / name), data, str(workspace / "out")) for name, data in ours.items()]
    )
    assert workspace.tree("out") == {**ours, "a/b/Theirs": b"theirs"}


@pytest.mark.parametrize("names", [("a", "a/B"), ("a/b/C", "a/b")])
def test_a_file_and_a_folder_of_one_name_leave_nothing(workspace, names):
    with pytest.raises(JkilnError, match="Is a directory"):
        publish([File(str(workspace / "out" / name), b"", str(workspace / "out")) for name in names])
    assert not (workspace / "out").exists()


@pytest.mark.parametrize("flags", [(), ("--abi-only",)])
def test_a_jar_goes_to_the_callers_standard_output(workspace, flags):
    workspace.write({"A.java": "class A {}"})
    workspace.jkiln("javac", *flags, "--jar", "a.jar", "--", "A.java", check=True)
    piped = workspace.jkiln("javac", *flags, "--jar", "/dev/stdout", "--", "A.java", check=True)
    assert piped.stdout.encode(errors="surrogateescape") == (workspace / "a.jar").read_bytes()
