import zipfile

from jkiln.classfile.jarwriter import write_jar
from tests.project.projects import build, failure, manifest

SERVICE = "META-INF/services/java.lang.Runnable"


def entries(workspace, name):
    with zipfile.ZipFile(workspace / f".dev/artifacts/jar/{name}/{name}.jar") as jar:
        return {entry.filename: jar.read(entry) for entry in jar.infolist() if not entry.is_dir()}


def test_each_kind_of_jar(workspace):
    library = {"META-INF/A.SF": b"", "module-info.class": b"", "same.txt": b"first", SERVICE: b"one.R"}
    workspace.write(
        {
            "elide.pkl": manifest("""
                sources { ["main"] = "code/*/java/**/*.java" }
                dependencies {
                  maven { packages { "one.jar" }; runtimeOnly { "two.jar" }; compileOnly { "three.jar" } }
                }
                artifacts {
                  ["jar"] = new Jvm.Jar {
                    name = "lib"
                    manifestFile = "base.mf"
                    manifest { ["Built-For"] = "tests" }
                    resources { new { from = "LICENSE"; into = "META-INF" } }
                    excludes { "**/*.tmp" }
                    options { compress = false }
                  }
                  ["all"] = new Jvm.RunnableJar {}
                  ["sources"] = new Jvm.SourceJar { name = "lib" }
                  ["docs"] = new Jvm.JavadocJar { name = "lib" }
                }"""),
            "base.mf": "Base: yes",
            "LICENSE": "terms",
            "one.jar": write_jar({**library, "META-INF/spring.factories": b"k=a,\\\n b\n"}),
            "two.jar": write_jar(
                {"same.txt": b"second", SERVICE: b"two.R\n", "META-INF/spring.factories": b"k=c"}
            ),
            "three.jar": write_jar({"three.txt": b""}),
            "code/x/java/p/A.java": "package p; /** Greets. */ public class A { void main() { IO.println(1); } }",
            f"src/main/resources/{SERVICE}": "own.R",
            "src/main/resources/a/b.tmp": "",
        }
    )
    assert {"jar", "all", "sources", "docs"} <= build(workspace)
    plain = entries(workspace, "lib")
    assert plain.keys() == {"META-INF/MANIFEST.MF", "META-INF/LICENSE", SERVICE, "p/A.class"}
    assert b"Base: yes\r\nBuilt-For: tests" in plain["META-INF/MANIFEST.MF"]
    merged = entries(workspace, "all")
    assert (merged[SERVICE], merged["same.txt"]) == (b"own.R\none.R\ntwo.R\n", b"first")
    assert merged["META-INF/spring.factories"] == b"k=a,b,c\n"
    assert not merged.keys() & {"META-INF/A.SF", "module-info.class", "three.txt"}
    assert workspace.java("-jar", ".dev/artifacts/jar/all/all.jar").stdout == "1\n"
    assert entries(workspace, "lib-sources").keys() == {"META-INF/MANIFEST.MF", "p/A.java"}
    assert b"Greets." in entries(workspace, "lib-javadoc")["p/A.html"]
    assert build(workspace) == set()

    with zipfile.ZipFile(workspace / "two.jar", "w") as jar:
        jar.writestr("../escape", "")
    assert "points outside the jar" in failure(workspace, "build", "all")
    workspace.write({"two.jar": b"no zip"})
    assert "error reading two.jar" in failure(workspace, "build", "all")
    assert entries(workspace, "all") == merged


def test_a_multi_release_jar_with_a_descriptor_for_later_releases(workspace):
    said = 'package p; public class Era {{ static String name() {{ return "{}"; }} }}'
    body = """
        jvm { java { release = 8; sourceSets { ["later"] { release = 11 } } } }
        sources { ["later"] { dependsOn { "main" } } }
        artifacts { ["lib"] = new Jvm.Jar { versionedSources { "later" } } }
    """
    workspace.write(
        {
            "elide.pkl": manifest(body),
            "src/main/java/p/Era.java": said.format("old"),
            "src/main/java/q/Shared.java": "package q; public class Shared {}",
            "src/main/java/p/Main.java": """
                package p; class Main { public static void main(String[] a) { System.out.print(Era.name()); } }
            """,
            "src/later/java/p/Era.java": said.format("new"),
            "src/later/java/module-info.java": "module lib { exports p; exports q; }",
        }
    )
    build(workspace)
    jar = ".dev/artifacts/jar/lib/lib.jar"
    assert workspace.java("-p", jar, "-m", "lib/p.Main").stdout == "new"
    assert workspace.java("-Djdk.util.jar.version=8", "-cp", jar, "p.Main").stdout == "old"
    workspace.write({"elide.pkl": manifest(body.replace("11", "8"))})
    assert "elide.pkl:5: the versioned source set 'later' needs a release of 9" in failure(workspace, "build")


def test_a_runnable_jar_without_its_main_class_gets_a_notice(workspace):
    body = 'jvm { main = "app.Gone" }\nartifacts { ["app"] = new Jvm.RunnableJar {} }'
    workspace.write({"elide.pkl": manifest(body), "src/main/java/A.java": "class A {}"})
    assert (
        "elide.pkl:3: the jar will not run, since it has no class app.Gone" in workspace.jkiln("build").stderr
    )
