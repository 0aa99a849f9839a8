"""The cache stays bounded, and never loses what a running process uses."""

import os
import subprocess
import sys
import time

from jkiln.toolchain import pruning
from jkiln.toolchain.cache import build_sealed, derived_folder

HOLD = (
    "import sys, pathlib, jkiln.toolchain.pruning as p; p.lease(pathlib.Path(sys.argv[1])); print(); input()"
)


def age(path, days):
    os.utime(path, (time.time() - days * pruning.DAY,) * 2)


def entry(root, name, days, size=1):
    folder = root / name
    folder.mkdir(parents=True)
    (folder / "content").write_bytes(bytes(size))
    if days is not None:
        (folder / pruning.LEASE).touch()
        age(folder / pruning.LEASE, days)
    return folder


def left(root):
    return sorted(path.relative_to(root).as_posix() for path in root.glob("*/*/*"))


def test_what_has_aged_goes_in_every_version(tmp_path):
    for name, days in {
        "1.0.0/java/old": 31,
        "1.0.0/java/used": 29,
        "1.0.0/java/unmarked": None,
        "9.0.0/junit/old": 31,
    }.items():
        entry(tmp_path, name, days)
    entry(tmp_path, "1.0.0/java/.interrupted.removed", 0)
    records = entry(tmp_path, "1.0.0/outputs", None)
    (records / "ancient").touch()
    age(records / "content", 100)
    age(records / "ancient", 400)
    pruning.prune(tmp_path)
    assert left(tmp_path) == ["1.0.0/java/unmarked", "1.0.0/java/used", "1.0.0/outputs/content"]
    age(tmp_path / "9.0.0/junit", 2)
    pruning.prune(tmp_path)
    assert not (tmp_path / "9.0.0/junit").exists()


def test_past_the_size_the_longest_unused_go_but_none_of_today(tmp_path):
    for days in (0, 0.5, 2, 3, 4):
        entry(tmp_path, f"1.0.0/java/{days}", days, size=100)
    pruning.prune(tmp_path, most_bytes=300)
    assert left(tmp_path) == ["1.0.0/java/0", "1.0.0/java/0.5", "1.0.0/java/2"]
    pruning.prune(tmp_path, most_bytes=0)
    assert left(tmp_path) == ["1.0.0/java/0", "1.0.0/java/0.5"]


def test_a_folder_stays_while_another_process_uses_it(tmp_path):
    folder = entry(tmp_path, "1.0.0/java/held", 0)
    with subprocess.Popen([sys.executable, "-c", HOLD, folder], stdin=-1, stdout=-1) as holder:
        holder.stdout.readline()
        age(folder / pruning.LEASE, 99)
        pruning.prune(tmp_path, most_bytes=0)
        assert (folder / "content").exists()
        holder.kill()
    age(folder / pruning.LEASE, 99)
    pruning.prune(tmp_path)
    assert not folder.exists()


def test_links_are_not_followed(tmp_path):
    outside = entry(tmp_path, "mine/java/old", 99)
    (tmp_path / "derived").mkdir()
    (tmp_path / "derived/1.0.0").symlink_to(tmp_path / "mine")
    pruning.prune(tmp_path / "derived")
    assert (outside / "content").exists()


def test_using_the_cache_prunes_it_once_a_day(workspace):
    workspace.environ["JKILN_CACHE"] = "cache"
    derived = workspace / "cache/derived"
    target = derived_folder(workspace.caller, "java") / "key" / "built"

    def use():
        def build(scratch):
            (scratch / "file").touch()
            return scratch / "file"

        return build_sealed(target, build, workspace.caller)

    first = entry(derived, "0.0.1/java/first", 99)
    assert use().exists() and not first.exists()
    second = entry(derived, "0.0.1/java/second", 99)
    assert use().exists() and second.exists()
    age(derived / pruning.LAST_PRUNED, 2)
    assert use().exists() and not second.exists()


def test_others_files_and_the_ebpf_runtime_stay(tmp_path):
    for name in ("1.0.0/java/runtime", "1.0.0/photos/old", "data/java/old"):
        entry(tmp_path, name, 999)
    (tmp_path / "1.0.0/java/runtime/jkiln-bpf-runtime.jar").touch()
    (tmp_path / "data/empty").mkdir()
    age(tmp_path / "data/empty", 999)
    before = sorted(tmp_path.rglob("*"))
    pruning.prune(tmp_path, most_bytes=0)
    assert sorted(tmp_path.rglob("*")) == before
