"""Every command, where each path has a space and an accent, goes through a link, and the locale is C."""

import zipfile

import pytest

LINKS = {
    "src é": "real/sources",
    "out é": "real/classes",
    "a é.jar": "real/a",
    "abi é.jar": "real/abi",
    "all é.jar": "real/all",
}


@pytest.mark.parametrize("server", ["1", "0"])
def test_links_and_accents_in_the_c_locale(workspace, server):
    workspace.environ.update(LC_ALL="C", JKILN_SERVER=server)
    workspace.write(
        {"real/text": "class É { void main() { IO.println(1); } }", "real/sources/é.h": "int abs(int);"}
    )
    (workspace / "real/classes").mkdir()
    (workspace / "real/sources/É.java").symlink_to("../text")
    for name, target in LINKS.items():
        (workspace / name).symlink_to(target)
    for command in (
        ("javac", "--incremental", "--jar", "a é.jar", "--", "-d", "out é", "src é/É.java"),
        ("javac", "--abi-only", "--emit-abi", "abi é.jar", "src é/É.java"),
        ("abi", "diff", "abi é.jar", "out é"),
        ("jar", "--output", "all é.jar", "--merge", "a é.jar", "--", "é", "src é/é.h"),
        ("jextract", "--output", "out é", "--header-class-name", "Api", "src é/é.h"),
    ):
        workspace.jkiln(*command, check=True)
    assert all((workspace / name).is_symlink() for name in LINKS)
    assert {"É.class", "Api.java"} <= workspace.tree("real/classes").keys()
    with zipfile.ZipFile(workspace / "real/all") as jar:
        assert jar.namelist()[2:] == ["É.class", "é"]
