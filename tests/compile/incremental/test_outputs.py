"""What an incremental compile leaves on disk, whatever happened there in between."""

import os
import zipfile

import pytest

from tests.processors import processor

SOURCES = {
    "src/p/A.java": "package p; public class A { static final int N = 1; }",
    "src/p/B.java": "package p; class B { int n = A.N; Object o = new Object() {}; }",
    "src/q/C.java": "package q; class C {}",
}
A, B, C = SOURCES


@pytest.fixture(autouse=True)
def sources(workspace):
    workspace.write(SOURCES)


def build(workspace, *arguments, ours=()):
    return workspace.jkiln("javac", "--incremental", "--explain", *ours, "--", *arguments, check=True).stdout


def test_every_output_comes_back(workspace):
    ours = ("--jar", "a.jar", "--emit-abi", "abi")
    build(workspace, "-d", "out", *SOURCES, ours=ours)
    whole = workspace.tree()
    for name in ("a.jar", "abi/p/A.class", "out/q/C.class"):
        (workspace / name).unlink()
    workspace.write({"out/p/A.class": "altered", "abi/p/B.class": "altered"})
    assert build(workspace, "-d", "out", *SOURCES, ours=ours) == "recompiled 0 of 3 sources\n"
    assert workspace.tree() == whole


def test_only_its_own_stale_files_go(workspace):
    build(workspace, "-d", "out", *SOURCES, ours=("--emit-abi", "abi", "--jar", "old.jar"))
    workspace.write({"out/p/Mine.class": "the user's", B: "package p; class B {}"})
    build(workspace, "-d", "out", A, B, ours=("--emit-abi", "abi"))
    assert workspace.tree("out").keys() == {"p/A.class", "p/B.class", "p/Mine.class"}
    assert workspace.tree("abi").keys() == {"p/A.class", "p/B.class"}
    assert not (workspace / "out/q").exists() and (workspace / "old.jar").exists()


def test_a_jar_alone(workspace):
    build(workspace, *SOURCES, ours=("--jar", "a.jar"))
    workspace.write({B: "package p; class B {}"})
    assert build(workspace, A, B, ours=("--jar", "a.jar")).startswith("recompiled 1 of 2 sources")
    with zipfile.ZipFile(workspace / "a.jar") as jar:
        assert [name for name in jar.namelist() if name.endswith(".class")] == ["p/A.class", "p/B.class"]


def test_two_source_sets_share_a_folder(workspace):
    for sources in ((A, B), (C,), (A, B)):
        build(workspace, "-d", "out", *sources)
    assert {"p/A.class", "q/C.class"} < workspace.tree("out").keys()
    workspace.write({B: "package p; class B {}", C: "package q; class C extends p.A { class In {} }"})
    assert build(workspace, "-d", "out", "-cp", "out", C).startswith("recompiled 1 of 1")
    assert build(workspace, "-d", "out", A, B).startswith("recompiled 1 of 2")
    assert workspace.tree("out").keys() == {"p/A.class", "p/B.class", "q/C.class", "q/C$In.class"}
    (workspace / B).unlink()
    workspace.write({C: "package q; class C extends p.A {}"})
    assert build(workspace, "-d", "out", "-cp", "out", C).startswith("recompiled 1 of 1")
    assert workspace.tree("out").keys() == {"p/A.class", "p/B.class", "q/C.class"}
    build(workspace, "-d", "out", f"./{A}")
    assert workspace.tree("out").keys() == {"p/A.class", "q/C.class"}


def test_a_source_moves_between_sets_and_a_set_goes(workspace):
    for sources in ((A, B), (C,), (B, C), (A,)):
        build(workspace, "-d", "out", "-cp", "out", *sources)
    assert workspace.tree("out").keys() == {"p/A.class", "p/B.class", "p/B$1.class", "q/C.class"}
    for name in (B, C):
        (workspace / name).unlink()
    build(workspace, "-d", "out", A)
    assert workspace.tree("out").keys() == {"p/A.class"}


def test_an_edit_that_keeps_size_and_time_is_seen(workspace):
    for value in "234":
        workspace.write({A: SOURCES[A].replace("1", value)})
        os.utime(workspace / A, (1, 1))
        build(workspace, "-d", "out", *SOURCES)
    workspace.javac("-d", "clean", *SOURCES)
    assert workspace.tree("out") == workspace.tree("clean")


@pytest.mark.parametrize("places", [(), ("-d", "out", "-cp", "out")])
def test_a_deleted_sources_class_is_not_found_on_the_class_path(workspace, places):
    workspace.write({"X.java": "class X {}", "Y.java": "class Y { X x; }"})
    build(workspace, *places, "X.java", "Y.java")
    assert build(workspace, *places, "X.java", "Y.java") == "recompiled 0 of 2 sources\n"
    (workspace / "X.java").unlink()
    assert "cannot find symbol" in workspace.jkiln("javac", "--incremental", *places, "Y.java").stderr


def test_a_restart_means_a_clean_compile_that_still_tidies_up(own_server):
    build(own_server, "-d", "out", *SOURCES)
    own_server.write({"Other.java": "class Other {}"})
    build(own_server, "-d", "out", "Other.java")
    own_server.jkiln("server", "stop")
    assert "first compile since the compiler started" in build(own_server, "-d", "out", A, B)
    assert own_server.tree("out").keys() == {"p/A.class", "p/B.class", "p/B$1.class", "Other.class"}


def test_jars_removed_and_reordered(workspace):
    for value in "12":
        workspace.write(
            {"L.java": f"class L {{ static final int N = {value}; }}", "U.java": "class U { int n = L.N; }"}
        )
        workspace.jkiln("javac", "--jar", f"{value}.jar", "L.java", check=True)
    for path, count in (("1.jar:2.jar", None), ("2.jar:1.jar", 1), ("2.jar", 0), ("gone.jar:1.jar", 1)):
        arguments = ("-Xlint:path", "-cp", path, "U.java", C)
        done = workspace.jkiln("javac", "--incremental", "--explain", "-d", "out", *arguments)
        assert done.stderr == workspace.javac("-d", "clean", *arguments).stderr
        assert workspace.tree("out") == workspace.tree("clean")
        assert count is None or done.stdout.startswith(f"recompiled {count} of")


def test_with_a_processor_all_is_compiled_and_stale_generated_files_go(workspace):
    body = """
        for (Element root : round.getRootElements()) {
            try (Writer out = filer.createSourceFile(root + "Made").openWriter()) {
                out.write("package " + root.getEnclosingElement() + "; class " + root.getSimpleName() + "Made {}");
            }
        }
    """
    options = (*processor(workspace, body), "-d", "out", "-cp", "out")
    build(workspace, *options, *SOURCES)
    assert "annotation processors may run" in build(workspace, *options, A)
    assert workspace.tree("out").keys() == {"p/A.class", "p/AMade.class", "p/AMade.java"}


def test_a_native_header_follows_the_constants_of_a_superclass(workspace):
    workspace.write({B: "package p; class B extends A { native void f(); }"})
    build(workspace, "-d", "out", "-h", "include", *SOURCES)
    workspace.write({A: SOURCES[A].replace("1", "2")})
    build(workspace, "-d", "out", "-h", "include", *SOURCES)
    assert b"p_B_N 2L" in workspace.tree("include")["p_B.h"]


def test_modules_share_a_folder_and_see_no_stale_class(workspace):
    workspace.write({"src/module-info.java": "module m {}", "n/module-info.java": "module n {}"})
    common = ("-d", "out", "--module-source-path", "m=src", "--module-source-path", "n=n", "--module")
    for module in "nm":
        build(workspace, *common, module)
    assert {"m/p/A.class", "n/module-info.class"} < workspace.tree("out").keys()
    (workspace / A).unlink()
    done = workspace.jkiln("javac", "--incremental", "--", *common, "m")
    assert done.returncode == 1 and "cannot find symbol" in done.stderr


def test_a_generated_source_that_the_user_adopts_is_kept(workspace):
    generates = (
        'try (var w = processingEnv.getFiler().createSourceFile("G").openWriter()) { w.write("class G {}"); }'
    )
    build(workspace, "-d", "out", "-s", "gen", *processor(workspace, generates), *SOURCES)
    build(workspace, "-d", "out", "gen/G.java", *SOURCES)
    assert (workspace / "gen/G.java").exists()
