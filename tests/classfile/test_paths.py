import zipfile

import pytest

from benchmarks.corpus import jdk_home
from jkiln.classfile.archive import Archive
from jkiln.classfile.errors import ArchiveError
from jkiln.classfile.paths import Opener, open_jar
from jkiln.classfile.platform import platform_modules


def make_jar(path, entries, manifest=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\r\n{manifest}\r\n")
        for name, content in entries.items():
            jar.writestr(name, content)
    return str(path)


@pytest.mark.parametrize(("release", "expected"), [(8, b"base"), (11, b"9"), (25, b"17")])
def test_multi_release(tmp_path, release, expected):
    entries = {
        "META-INF/versions/17/a/B.class": "17",
        "META-INF/versions/9/a/B.class": "9",
        "a/B.class": "base",
    }
    assert (
        open_jar(make_jar(tmp_path / "m.jar", entries, "Multi-Release: true\r\n"), release).read("a/B.class")
        == expected
    )
    assert open_jar(make_jar(tmp_path / "plain.jar", entries), release).read("a/B.class") == b"base"


def test_class_path_attribute(tmp_path):
    (tmp_path / "more classes").mkdir()
    first = make_jar(tmp_path / "a.jar", {}, "Class-Path: b.jar missing.jar \r\n more%20classes/\r\n")
    second = make_jar(tmp_path / "b.jar", {}, "Class-Path: a.jar\r\n")
    last = make_jar(tmp_path / "c.jar", {})
    found = [container.path for container in Opener(25).search_path([first, last, second])]
    assert found == [first, second, str(tmp_path / "more classes"), last]


def test_zip64_and_a_launch_script(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    path = tmp_path / "wide.jar"
    make_jar(path, {"é.class": "x" * 100})
    path.write_bytes(b"#!/bin/sh\n" + path.read_bytes())
    assert open_jar(str(path), 25).read("é.class") == b"x" * 100


def test_a_bomb_is_refused_unread(tmp_path):
    archive = Archive(make_jar(tmp_path / "bomb.jar", {"A.class": bytes(65 << 20)}))
    with pytest.raises(ArchiveError, match=r"A\.class: larger than the limit of 64 MiB"):
        archive.read(archive.entries["A.class"])


@pytest.mark.parametrize(
    ("release", "has_records"), [(None, True), (8, False), (11, False), (17, True), (25, True)]
)
def test_platform_classes(release, has_records):
    base = platform_modules(str(jdk_home()), release)["java.base"].container
    assert base.has("java/lang/Record.class") is has_records
    assert base.has_package("java/util") and not base.has_package("java/sql")
    assert "length" in [method.name for method in base.load("java/lang/String.class", True).methods]
