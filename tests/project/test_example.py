import shutil
from pathlib import Path

from benchmarks.corpus import COMMONS_LANG
from tests.project.projects import CLASSES, build, performed

EXAMPLE = Path(__file__).parents[2] / "examples" / "workspace"


def test_the_example_keeps_its_lock_and_rebuilds_only_what_changed(workspace):
    shutil.copytree(EXAMPLE, workspace.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".dev"))
    assert "app:shop" in build(workspace)
    assert (workspace / "jkiln.lock").read_bytes() == (EXAMPLE / "jkiln.lock").read_bytes()
    assert workspace.jkiln("test", check=True).stdout == "Tests: 4 passed\n"

    till = workspace / "pricing/src/main/java/shop/pricing/Till.java"
    till.write_text(till.read_text().replace("not for sale", "unknown"))
    assert build(workspace) == {"pricing:compile-java-main", "app:shop"}
    assert performed(workspace.jkiln("test")) == {"pricing:jvm-test", "app:jvm-test"}

    generated = "app/.dev/jvm/generated-sources/main"
    assert list(workspace.tree(generated)) == ["shop/app/DaggerShop.java"]
    shutil.rmtree(workspace / "app/src")
    workspace.write({"app/src/main/java/Only.java": "class Only {}"})
    build(workspace)
    assert workspace.tree(generated) == {}
    assert list(workspace.tree(f"app/{CLASSES}")) == ["Only.class"]


def test_commons_lang_builds_and_plain_javac_replays_it(workspace):
    shutil.copytree(COMMONS_LANG.root / "org", workspace / "src/main/java/org")
    assert build(workspace) == {"compile-java-main"}
    built = workspace.tree(CLASSES)
    shutil.rmtree(workspace / CLASSES)
    workspace.javac("@main/javac.args", cwd=".dev/jvm/classes", check=True)
    assert len(built) > 300 and workspace.tree(CLASSES) == built
    assert build(workspace) == set()
