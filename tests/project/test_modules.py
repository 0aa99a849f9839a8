from tests.project.projects import CLASSES, build, failure, manifest, with_members

GSON = '"com.google.code.gson:gson:2.13.2"'
TEST = """
    package {package};
    import static org.junit.jupiter.api.Assertions.assertEquals;
    class WhereTest {{
        @org.junit.jupiter.api.Test void runsInTheModule() {{
            assertEquals("{package}", getClass().getModule().getName());
            assertEquals("hi", {call});
        }}
    }}"""


def test_modules_compile_test_and_run_as_modules(workspace):
    packages = f'packages {{ module.project("lib"); {GSON}; "javax.inject:javax.inject:1" }}'
    workspace.write(
        {
            "elide.pkl": with_members("lib", "app"),
            "lib/src/main/java/module-info.java": "module lib { exports lib; }",
            "lib/src/main/java/lib/Word.java": """
                package lib;
                public class Word { public static String get() { return new java.util.Scanner(
                    Word.class.getResourceAsStream("word.txt")).next(); } }""",
            "lib/src/main/java/lib/inner/Hidden.java": "package lib.inner; public class Hidden {}",
            "lib/src/main/resources/lib/word.txt": "hi",
            "lib/src/test/java/module-info.java": "module probe { requires lib; requires org.junit.jupiter.api; }",
            "lib/src/test/java/probe/WhereTest.java": TEST.format(package="probe", call="lib.Word.get()"),
            "app/elide.pkl": manifest(f"dependencies {{ maven {{ {packages} }} }}"),
            "app/src/main/java/module-info.java": """
                module app { requires lib; requires com.google.gson; requires javax.inject; }""",
            "app/src/main/java/app/Words.java": "package app; class Words { static String one = lib.Word.get(); }",
            "app/src/main/java/app/Main.java": """
                package app;
                public class Main { public static void main(String[] a) {
                    IO.println(Words.one + " " + Main.class.getModule() + " " + com.google.gson.Gson.class.getModule()
                        + " " + javax.inject.Named.class.getModule()); } }""",
            "app/src/test/java/app/WhereTest.java": TEST.format(package="app", call="Words.one"),
        }
    )
    done = workspace.jkiln("run")
    assert (done.stdout, done.stderr) == ("hi module app module com.google.gson module javax.inject\n", "")
    assert workspace.jkiln("test", check=True).stdout == "Tests: 2 passed\n"
    workspace.javac("@app/.dev/jvm/classes/test/javac.args", check=True)

    workspace.write({"app/src/main/java/app/Spy.java": "package app; class Spy { lib.inner.Hidden hidden; }"})
    assert "package lib.inner is not visible" in failure(workspace, "build")
    (workspace / "app/src/main/java/app/Spy.java").unlink()
    (workspace / "app/src/main/java/app/Words.java").unlink()
    before = workspace.tree(f"app/{CLASSES}")
    assert "cannot find symbol" in failure(workspace, "build", "--no-server")
    assert workspace.tree(f"app/{CLASSES}") == before


def test_without_automodules_only_listed_modules_are_on_the_module_path(workspace):
    source = "package a; class A { void main() { IO.println(com.google.gson.Gson.class.getModule()); } }"
    workspace.write({"src/main/java/a/A.java": source})
    workspace.write({"elide.pkl": manifest(f"dependencies {{ maven {{ modules {{ {GSON} }} }} }}")})
    assert workspace.jkiln("run").stdout == "module com.google.gson\n"
    body = (
        f"jvm {{ features {{ automodules = false }} }}\ndependencies {{ maven {{ packages {{ {GSON} }} }} }}"
    )
    workspace.write({"src/main/java/module-info.java": "module a { requires com.google.gson; }"})
    workspace.write({"elide.pkl": manifest(body)})
    assert "module not found: com.google.gson" in failure(workspace, "build")
    workspace.write({"elide.pkl": manifest(body.replace("packages", "modules"))})
    assert build(workspace) == {"compile-java-main"}


def test_a_descriptor_in_another_encoding_is_still_a_module(workspace):
    workspace.write(
        {
            "elide.pkl": manifest('jvm { java { compiler { flags { "-encoding"; "ISO-8859-1" } } } }'),
            "src/main/java/module-info.java": "/* caf\xe9 */ module shop {}".encode("latin-1"),
            "src/main/java/p/A.java": "package p; class A { void main() { IO.print(A.class.getModule()); } }",
        }
    )
    assert workspace.jkiln("run", check=True).stdout == "module shop"
