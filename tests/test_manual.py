"""The commands of the README, the examples and the manual's first steps work as typed, and links lead somewhere."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from benchmarks import corpus
from jkiln.cli.main import COMMANDS
from jkiln.toolchain.pins import MAVEN
from jkiln.toolchain.tools import tool_home
from tests.workspace import PATH

ROOT = Path(__file__).parents[1]
BUILT = shutil.ignore_patterns(".dev", "out", "target")
PRINTED = {
    "ebpf": "port 50000: XDP_DROP\n",
    "ffi": "earthenware fires at 1050\n",
    "hello": "Hello, jkiln!\n",
    "maven": "BUILD SUCCESS",
    "workspace": "Tests: 4 passed\n3 x tea: 750 cents\n3 x tea: 750 cents\n",
}


def blocks(page, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def type_in(workspace, script, path=PATH):
    return workspace.run("sh", "-e", "-c", script, env={"PATH": path}, check=True).stdout


def test_the_readmes_commands(workspace):
    """`tests/run` has done the installing."""
    shutil.copytree(ROOT / "examples/hello", workspace / "examples/hello")
    script = "".join(block for block in blocks("README.md") if "jkiln" in block)
    assert type_in(workspace, script.replace("pip install . && ", "")).startswith(
        "Hello, Java!\nHello, jkiln!\n"
    )
    assert (workspace / "hello-abi.jar").exists() and list(workspace.path.glob("app/**/*.xml"))


# worker/test_bazel.py runs that example's commands, on a Bazel that it keeps for its other tests.
@pytest.mark.parametrize("name", sorted(set(os.listdir(ROOT / "examples")) - {"bazel"}))
def test_an_examples_commands(workspace, name):
    shutil.copytree(ROOT / "examples" / name, workspace.path, dirs_exist_ok=True, ignore=BUILT)
    path = PATH
    if name == "maven":
        workspace.environ = corpus.maven_environ()
        path = f"{tool_home(MAVEN, workspace.caller) / 'bin'}{os.pathsep}{PATH}"
    assert PRINTED[name] in type_in(workspace, "".join(blocks(f"examples/{name}/README.md")), path)


def test_moving_a_library(workspace):
    [jar] = corpus.jars("org.jsoup:jsoup:1.21.2:sources")
    shutil.copy(jar, workspace.path)
    type_in(workspace, blocks("docs/moving.md")[0])
    workspace.write({"Use.java": 'void main() { IO.print(org.jsoup.Jsoup.parse("<b>&eacute;").text()); }'})
    assert workspace.java("-cp", "jsoup/.dev/artifacts/jar/jsoup/jsoup.jar", "Use.java").stdout == "é"


def test_the_python_example(workspace):
    shutil.copytree(ROOT / "examples/hello", workspace / "examples/hello", ignore=BUILT)
    workspace.run(sys.executable, "-c", blocks("docs/compiling.md", "python")[0], check=True)
    assert (workspace / "examples/hello/out/Hello.class").exists()


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    assert [name for name in COMMANDS if not re.search(rf"jkiln {name}\b", manual)] == []


def test_links():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        ((page.parent / target).resolve() if target else page, anchor)
        for page in (*pages, *ROOT.glob("examples/*/README.md"), ROOT / "CHANGELOG.md")
        for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text())
    ]
    assert [target for target, _ in links if not target.exists()] == []
    assert [link for link in links if link[1] and link[1] not in anchors(link[0])] == []
    assert {page.resolve() for page in pages[1:]} <= {target for target, _ in links}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings}
