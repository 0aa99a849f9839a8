"""A real Bazel builds the workspace `interop` as a Bzlmod module, with its own Java rules among jkiln's."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest

from benchmarks import corpus
from benchmarks.bazel_clients import BAZEL_VERSION, REPOSITORY, Bazel
from jkiln.classfile.model import MAJOR_ABOVE_RELEASE
from tests.worker.test_bazel import QUICK_JVM

pytestmark = pytest.mark.xdist_group("bazel")

# What Bazel's own module depends on, with the rules that its Java packages load from there and never build.
MODULES = {
    "apple_support": {},
    "bazel_skylib": {"bzl_library.bzl": ["bzl_library"]},
    "buildozer": {},
    "platforms": {},
    "protobuf": {},
    "rules_cc": {"cc/defs.bzl": ["cc_library"]},
    "rules_java": {},
    "rules_license": {},
    "rules_proto": {},
    "rules_python": {"python/defs.bzl": ["py_binary", "py_test"]},
    "zlib": {},
}
SETTINGS = """\
common --enable_bzlmod --noenable_workspace --lockfile_mode=off --repository_disable_download
build --host_platform=//:host --platforms=//:host --repo_env=BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN=1 --jobs=3
build --@rules_jkiln//:release=21
"""


def local_modules(folder, installed):
    """Returns the options that take every module from `folder`, so that no registry is asked."""
    for name in ("platforms", "rules_java"):
        shutil.copytree(installed / name, folder / name)
    for name, files in MODULES.items():
        (folder / name).mkdir(exist_ok=True)
        needed = ("bazel_skylib", "platforms", "rules_cc") if name == "rules_java" else ()
        lines = [f'module(name = "{name}")', *(f'bazel_dep(name = "{other}")' for other in needed)]
        (folder / name / "MODULE.bazel").write_text("\n".join(lines))
        for file, rules in files.items():
            path = folder / name / file
            path.parent.mkdir(exist_ok=True)
            path.with_name("BUILD").touch()
            path.write_text("".join(f"def {rule}(**_):\n    pass\n" for rule in rules))
    places = {name: folder / name for name in MODULES} | {"rules_jkiln": REPOSITORY / "bazel"}
    return [f"--registry={folder.as_uri()}", *(f"--override_module={n}={path}" for n, path in places.items())]


def release_of(jar, entry):
    with zipfile.ZipFile(jar) as archive:
        return archive.read(entry)[7] - MAJOR_ABOVE_RELEASE


def test_libraries_and_processors_of_both_kinds_use_each_other(tmp_path):
    prefix = corpus.peer("bazel", BAZEL_VERSION, with_dependencies=True)
    root = shutil.copytree(Path(__file__).with_name("interop"), tmp_path / "interop")
    for target in ("lib/jvm", "bin/ijar", "bin/singlejar"):
        (root / "tools" / Path(target).name).symlink_to(prefix / target)
    options = local_modules(tmp_path / "modules", next((prefix / "share/bazel/install").iterdir()))
    (root / ".bazelrc").write_text(SETTINGS + "".join(f"common '{option}'\n" for option in options))
    with Bazel(root, tmp_path / "output", os.environ, *QUICK_JVM) as bazel:
        assert bazel.run("run", "//mixed:top").stdout == "Middle on Bottom!, Bottom!\n"
        assert release_of(root / "bazel-bin/mixed/libbottom.jar", "mixed/Bottom.class") == 21
        assert release_of(root / "bazel-bin/mixed/top.jar", "mixed/Top.class") == 25
