from xml.etree import ElementTree

from tests.project.projects import build, depending, failure, manifest, with_members


def test_init_makes_an_app_that_builds_runs_and_passes_and_clean_undoes_the_build(workspace):
    workspace.write({".gitignore": "mine"})
    workspace.environ["LC_ALL"] = "C"  # under which Java cannot open this folder
    workspace.jkiln("init", "--template", "java", check=True)
    assert workspace.jkiln("run").stdout == "Hello, world!\n"
    assert workspace.jkiln("test", check=True).stdout == "Tests: 1 passed\n"
    assert build(workspace) == {"jar"}
    assert (
        workspace.java(
            "-jar", ".dev/artifacts/jar/café-dir/café-dir.jar", "you", env={"LC_ALL": "C.UTF-8"}
        ).stdout
        == "Hello, you!\n"
    )
    workspace.jkiln("clean", check=True)
    assert not (workspace / ".dev").exists()

    (workspace / "elide.pkl").unlink()
    before = workspace.tree()
    assert "already has src/main/java/app/Main.java" in failure(workspace, "init", "--template", "java")
    assert workspace.tree() == before and before[".gitignore"] == b"mine"
    assert "did you mean 'java'?" in failure(workspace, "init", "--template", "jav")


def test_init_gives_existing_sources_a_manifest_and_nothing_else(workspace):
    sources = {"src/main/java/a/A.java": "package a; class A {}", "src/main/java/a/words.txt": ""}
    workspace.write(sources)
    assert "declare one in elide.pkl" in failure(workspace, "build", "jar")
    assert "1 file among the sources, such as src/main/java/a/words.txt" in workspace.jkiln("init").stdout
    assert workspace.tree().keys() == {*sources, "elide.pkl", ".gitignore"}
    assert build(workspace) == {"compile-java-main", "jar"}
    assert "a command of its own: jkiln clean" in failure(workspace, "build", "clean")
    assert "give a version" in failure(workspace, "add", "--provided", "org.jspecify:jspecify")


def test_the_library_template(workspace):
    workspace.jkiln("init", "--template", "java-library", check=True)
    assert workspace.jkiln("test", check=True).stdout == "Tests: 1 passed\n"


def test_clean_leaves_what_is_not_its_own(workspace):
    workspace.write({"src/main/java/A.java": "class A {}", ".dev/notes.txt": "mine"})
    build(workspace)
    workspace.jkiln("clean", check=True)
    assert workspace.tree(".dev") == {"notes.txt": b"mine"}


def test_no_project(workspace):
    assert "jkiln init" in failure(workspace, "build")
    assert "does not exist" in failure(workspace, "build", "--project", "absent")


def test_idea_gets_roots_libraries_and_keeps_the_users_settings(workspace):
    lombok = '"org.projectlombok:lombok:1.18.42"'
    workspace.write(
        {
            "elide.pkl": with_members("lib", "app"),
            "lib/elide.pkl": manifest(
                f"dependencies {{ maven {{ compileOnly {{ {lombok} }}; processors {{ {lombok} }} }} }}"
            ),
            "lib/src/main/java/a/A.java": "package a; class A {}",
            "lib/src/main/resources/r": "",
            "lib/src/test/java/a/ATest.java": "package a; class ATest {}",
            "app/elide.pkl": depending("lib", more="jvm { java { release = 21 } }"),
            ".idea/misc.xml": """<project>
                <component name="Mine"/><component name="ProjectRootManager" project-jdk-name="x"/></project>""",
        }
    )
    workspace.jkiln("idea", check=True)
    files = workspace.tree(".idea")
    workspace.jkiln("idea", check=True)
    assert workspace.tree(".idea") == files
    lib, app, modules = (
        ElementTree.fromstring(files[n]) for n in ("jkiln/lib.iml", "jkiln/app.iml", "modules.xml")
    )
    roots = {
        e.attrib.pop("url").removeprefix("file://$MODULE_DIR$/../../lib/"): e.attrib
        for e in lib.iter("sourceFolder")
    }
    assert roots == {
        "src/main/java": {"isTestSource": "false"},
        "src/main/resources": {"type": "java-resource"},
        "src/test/java": {"isTestSource": "true"},
        ".dev/jvm/generated-sources/main": {"isTestSource": "false", "generated": "true"},
        ".dev/jvm/generated-sources/test": {"isTestSource": "true", "generated": "true"},
    }
    assert (
        lib.find(".//orderEntry[@scope='PROVIDED']//CLASSES/root").get("url").endswith("lombok-1.18.42.jar!/")
    )
    assert "junit" in lib.find(".//orderEntry[@scope='TEST']/library").get("name")
    assert app.find(".//orderEntry[@type='module']").get("module-name") == "lib"
    assert app.find("component").get("LANGUAGE_LEVEL") == "JDK_21"
    assert len(modules.findall(".//module")) == 3
    assert b'"Mine"' in files["misc.xml"] and b'project-jdk-name="x"' in files["misc.xml"]
    assert b"lombok" in files["compiler.xml"]
