import zipfile

import pytest

MANIFEST = """\
amends "elide:project.pkl"
import "elide:Jvm.pkl" as Jvm
jvm {
  features { testing = false }
  java {
    bindings {
      ["example"] {
        headers { "native/**/api.h" }
        packageName = "example.ffi"
        headerClassName = "Api"
        includeDirs { "first"; "second" }
      }
      ["spare"] { headers { "second/*.h" }; packageName = "spare"; headerClassName = "Spare" }
    }
    sourceSets { OWNERS }
    JAVA
  }
}
TOP
"""
MAIN_OWNS = '["main"] { bindings { "example" } }'
EXPORT = ".dev/jvm/generated-sources/main/jextract"


def project(workspace, owners=MAIN_OWNS, java="", top="", folder="."):
    files = {
        "elide.pkl": MANIFEST.replace("OWNERS", owners).replace("JAVA", java).replace("TOP", top),
        "native/include/api.h": "#include <value.h>\nstruct Point { int x; };\n",
        "second/value.h": "#define VALUE 1\n",
        "src/main/java/Main.java": "class Main { void main() { IO.println(example.ffi.Api.VALUE()); } }",
    }
    workspace.write({f"{folder}/{name}": text for name, text in files.items()})


def build(workspace, *arguments, **options):
    return workspace.jkiln("build", *arguments, check=True, **options).stderr


def test_headers_decide_whether_the_compile_is_up_to_date(workspace):
    project(workspace)
    workspace.write({"src/test/java/Uses.java": "class Uses { long size = example.ffi.Point.sizeof(); }"})
    assert "compile-java-test" in build(workspace)
    assert not (workspace / EXPORT).exists()
    assert "up to date" in build(workspace)

    workspace.write({"second/value.h": "\n\n#define VALUE 1\n"})
    assert "compile-java" not in build(workspace)
    assert "compile-java" not in build(workspace, "--emit-bindings")
    assert "up to date" in build(workspace, "--emit-bindings")

    workspace.write({"second/value.h": "#define VALUE 2\n"})
    assert workspace.jkiln("run").stdout == "2\n"
    workspace.write({"first/value.h": "#define VALUE 3\n"})
    assert workspace.jkiln("run").stdout == "3\n"

    workspace.write(
        {"native/include/api.h": "#include <value.h>\n", "src/test/java/Uses.java": "class Uses {}"}
    )
    build(workspace)
    assert "example/ffi/Point.class" not in workspace.tree(".dev/jvm/classes/main/java")


def test_exports_source_jars_and_the_ide(workspace):
    owners = MAIN_OWNS + ' ["test"] { bindings { "spare" } }'
    project(workspace, owners, top='artifacts { ["sources"] = new Jvm.SourceJar { name = "src" } }')
    build(workspace, "bindings-main", "bindings-test", "--emit-bindings")
    assert not (workspace / ".dev/jvm/classes").exists()
    workspace.write({f"{EXPORT}/example/Mine.java": "kept"})
    exported = workspace.tree(EXPORT)
    assert "example/example/ffi/Point.java" in exported

    workspace.write({"native/include/api.h": "int broken(;\n"})
    failed = workspace.jkiln("build", "--emit-bindings")
    assert failed.returncode and "native/include/api.h:1: error" in failed.stderr
    assert workspace.tree(EXPORT) == exported

    workspace.write({"native/include/api.h": "#include <value.h>\nstruct Line { int n; };\n"})
    build(workspace)
    with zipfile.ZipFile(next((workspace / ".dev/artifacts").rglob("*.jar"))) as jar:
        names = set(jar.namelist())
    assert {"Main.java", "example/ffi/Line.java"} <= names and not [
        n for n in names if "Point" in n or "Mine" in n
    ]
    build(workspace, "--emit-bindings")
    assert set(exported) - set(workspace.tree(EXPORT)) == {"example/example/ffi/Point.java"}

    workspace.jkiln("idea", check=True)
    lines = next(workspace.path.rglob("*.iml")).read_text().splitlines()
    for root, is_test in (("main/jextract/example", "false"), ("test/jextract/spare", "true")):
        (line,) = (line for line in lines if root in line)
        assert 'generated="true"' in line and f'isTestSource="{is_test}"' in line


def test_plain_javac_replays_a_compile_that_has_bindings(workspace):
    project(workspace, MAIN_OWNS)
    build(workspace)
    classes = ".dev/jvm/classes/main/java"
    built = workspace.tree(classes)
    (workspace / classes / "Main.class").unlink()
    workspace.javac("@.dev/jvm/classes/main/javac.args", check=True)
    assert workspace.tree(classes) == built


def test_the_command_line_adds_groups_for_one_build(workspace):
    project(workspace, folder="app")
    ad_hoc = ("--jextract=second/*.h", "--jextract-package=extra", "--jextract-class=Extra")
    build(workspace, "--project=app", "--bindings=example", "--bindings=spare", *ad_hoc, "--emit-bindings")
    classes = "app/.dev/jvm/classes/main/java"
    assert {"spare/Spare.class", "extra/Extra.class"} <= set(workspace.tree(classes))
    assert "adhoc/extra/Extra.java" in workspace.tree(f"app/{EXPORT}")
    build(workspace, "--project=app", "--emit-bindings")
    assert {name.split("/")[0] for name in workspace.tree(classes)} == {"Main.class", "example"}
    assert [path.name for path in (workspace / f"app/{EXPORT}").iterdir()] == ["example"]


def test_a_member_owns_its_paths_and_a_set_may_hold_only_bindings(workspace):
    top = 'sources { ["native"] {}; ["main"] { dependsOn { "native" } } }'
    project(workspace, '["native"] { bindings { "example" } }', top=top, folder="app")
    workspace.write({"elide.pkl": 'amends "elide:project.pkl"\nworkspace { members { "app" } }'})
    build(workspace)
    assert "example/ffi/Api.class" in workspace.tree("app/.dev/jvm/classes/native/java")
    assert list(workspace.tree("app/.dev/jvm/classes/main/java")) == ["Main.class"]


def test_javac_takes_named_groups_from_the_nearest_manifest(workspace):
    project(workspace, owners="")
    ad_hoc = ("--jextract", "../second/value.h", "--jextract-package", "extra", "--jextract-class", "Extra")
    arguments = (
        "--bindings",
        "example",
        *ad_hoc,
        "--jextract-define",
        "VALUE=9",
        "-d",
        "../out",
        "main/java/Main.java",
    )
    workspace.jkiln("javac", "--", *arguments, cwd="src", check=True)
    assert workspace.java("-cp", "out", "Main").stdout == "1\n"
    assert "did you mean 'example'?" in workspace.jkiln("javac", "--", "--bindings", "exampel").stderr


REFUSALS = {
    "there is no bindings group 'nope'": ({"owners": '["main"] { bindings { "nope" } }'}, ()),
    "unknown bindings group 'nope'": ({}, ("--bindings=nope",)),
    "have two owners: 'main' and 'test'": (
        {"owners": MAIN_OWNS + ' ["test"] { bindings { "example" } }'},
        (),
    ),
    "would have two owners": ({}, ("--bindings=example", "--bindings-source-set=test")),
    "no source set 'nope'": ({}, ("--bindings=spare", "--bindings-source-set=nope")),
    "ambiguous: it could be main or more": ({"top": 'sources { ["more"] {} }'}, ("--bindings=spare",)),
    "need Java 23 or later": ({"java": "release = 21"}, ()),
    "need the embedded javac": ({"java": 'compiler { mode = "external" }'}, ()),
    "--module-source-path": ({"java": 'compiler { flags { "--module-source-path"; "src" } }'}, ()),
    "no header matches 'x/*.h'": ({}, ("--jextract=x/*.h", "--jextract-package=x", "--jextract-class=X")),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusal(workspace, cause):
    manifest, arguments = REFUSALS[cause]
    project(workspace, **manifest)
    refused = workspace.jkiln("build", *arguments)
    assert refused.returncode and cause in refused.stderr
    assert not list(workspace.path.rglob("*.class"))


def test_the_owning_set_holds_no_kotlin(workspace):
    project(workspace)
    workspace.write({"src/main/kotlin/K.kt": "class K"})
    refused = workspace.jkiln("build", "bindings-main")
    assert refused.returncode and "cannot hold Kotlin such as src/main/kotlin/K.kt" in refused.stderr


def test_the_template_runs(workspace):
    workspace.jkiln("init", "--template", "java-ffi", check=True)
    done = workspace.jkiln("run", check=True)
    assert (done.stdout, done.stderr) == ("Sorted in C: [1, 2, 3]\n", "")
    assert "1 passed" in workspace.jkiln("test", check=True).stdout
