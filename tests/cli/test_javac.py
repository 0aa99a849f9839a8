"""What `jkiln javac`, `jkiln java` and `jkiln-javac` add to javac and java."""

import json
import os
import pty
import re
import subprocess
import zipfile

import pytest

from benchmarks import corpus
from benchmarks.harness import JKILN

HELLO = {
    "Hello.java": 'public class Hello { public static void main(String[] a) { System.out.print("hi"); } }'
}


def on_terminal(workspace, *arguments, env=()):
    leader, follower = pty.openpty()
    environ = {**workspace.environ, "TERM": "xterm", **dict(env)}
    subprocess.run([JKILN, *arguments], cwd=workspace.path, env=environ, stdout=follower, stderr=follower)
    os.write(follower, b"end")
    text = b""
    while not text.endswith(b"end"):
        text += os.read(leader, 1 << 16)
    os.close(follower)
    os.close(leader)
    return text.decode().removesuffix("end")


def test_a_terminal_gets_a_summary_and_colour(workspace):
    workspace.write({**HELLO, "Bad.java": "class Bad { Missing m; }"})
    plain = on_terminal(workspace, "javac", "-d", "out", "Hello.java", env={"NO_COLOR": "1"})
    assert re.fullmatch(r"Compiled 1 source to out in [\d.]+ m?s\r\n", plain)
    coloured = on_terminal(workspace, "javac", "Bad.java")
    assert "\x1b[1;31merror:" in coloured
    assert re.sub(r"\x1b\[[\d;]*m|\r", "", coloured) == workspace.javac("Bad.java").stderr


def test_without_dashes_only_jkilns_options_are_taken(workspace):
    workspace.write(HELLO)
    workspace.jkiln("javac", "-d", "--jar", "Hello.java", "--jar=a.jar", check=True)
    assert (workspace / "--jar/Hello.class").exists() and (workspace / "a.jar").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("javac --jarr a.jar -- Hello.java", "did you mean '--jar'?"),
        ("javac --manifest M -- Hello.java", "--manifest needs --jar"),
        ("javac --jar . -- Hello.java", "--jar names a folder"),
        ("jvac", "did you mean 'javac'?"),
        ("toolchain path jkd", "did you mean 'jdk'?"),
    ],
)
def test_usage_errors(workspace, arguments, message):
    workspace.write(HELLO)
    done = workspace.jkiln(*arguments.split())
    assert done.returncode == 2 and message in done.stderr


def test_jars_are_reproducible_and_runnable(workspace):
    workspace.write({**HELLO, "Z.java": "package z; class Z {}", "M": "\ufeffMain-Class: Hello"})
    options = ("--manifest", "M", "--")
    workspace.jkiln(
        "javac", "--jar", "1.jar", *options, "Hello.java", "Z.java", env={"TZ": "Asia/Tokyo"}, check=True
    )
    workspace.jkiln("javac", "--jar", "deep/2.jar", *options, "-d", "out", "Z.java", "Hello.java", check=True)
    assert (workspace / "1.jar").read_bytes() == (workspace / "deep/2.jar").read_bytes()
    with zipfile.ZipFile(workspace / "1.jar") as jar:
        assert jar.namelist() == ["META-INF/", "META-INF/MANIFEST.MF", "Hello.class", "z/", "z/Z.class"]
        assert jar.read("z/Z.class") == (workspace / "out/z/Z.class").read_bytes()
    assert workspace.jkiln("java", "--", "-jar", "1.jar").stdout == "hi"


def test_java_takes_over_the_process_and_is_never_the_one_on_the_path(workspace):
    workspace.write(
        {
            "bin/java": "#!/bin/sh\nexit 99",
            "Echo.java": """
                void main(String[] words) {
                    IO.println(IO.readln() + List.of(words) + System.getenv("LC_CTYPE") + Runtime.version().feature());
                    IO.print(ProcessHandle.current().parent().get().pid());
                    System.exit(5);
                }
                """,
        }
    )
    (workspace / "bin/java").chmod(0o755)
    env = {"PATH": str(workspace / "bin"), "JAVA_HOME": str(workspace.path), "LC_ALL": None, "LANG": None}
    done = workspace.jkiln(
        "java",
        "--",
        workspace / "Echo.java",
        "--no-server",
        "",
        input=b"in\n",
        env={**env, "LANG": "C.UTF-8"},
    )
    assert (done.returncode, done.stdout) == (5, f"in[--no-server, ]null25\n{os.getpid()}")
    settings = workspace.jkiln("java", "-XshowSettings:properties", "-version", env=env, cwd="/").stderr
    assert "native.encoding = ANSI_X3.4-1968" in settings


def test_capabilities(workspace):
    facts = json.loads(workspace.jkiln("javac", "--capabilities").stdout)
    assert facts["javaVersion"] in workspace.javac("-version").stdout
    assert facts["javaAnnotationProcessing"] is facts["javacPlugins"] is True


def test_maven_forks_jkiln_javac(workspace):
    example = corpus.Path(__file__).parents[2] / "examples/maven"
    workspace.write({str(path.relative_to(example)): path.read_bytes() for path in example.rglob("*.*")})
    options = ("-Dmaven.compiler.fork=true", f"-Dmaven.compiler.executable={JKILN}-javac")
    assert corpus.maven("compile", cwd=workspace.path).returncode == 0
    expected = workspace.tree("target/classes")
    (workspace / "target").rename(workspace / "theirs")
    built = corpus.maven("compile", *options, cwd=workspace.path)
    assert built.returncode == 0 and "forked" in built.stdout
    assert workspace.tree("target/classes") == expected != {}
    workspace.write({"src/main/java/demo/Bad.java": "package demo;\nclass Bad { Missing m; }"})
    assert "Bad.java:[2,12]" in corpus.maven("compile", *options, cwd=workspace.path).stdout


def test_the_javac_for_gradle_lies_beside_a_java(workspace):
    """Gradle itself takes longer to start than these tests may."""
    javac = corpus.Path(workspace.jkiln("toolchain", "path", "gradle-javac", check=True).stdout.rstrip("\n"))
    assert javac.samefile(f"{JKILN}-javac") and javac.parts[-2:] == ("bin", "javac")
    workspace.write({"A.java": 'class A { void main() { IO.print("run"); } }', "arguments": "-d out A.java"})
    workspace.run(javac, "@arguments", check=True)
    assert workspace.run(javac.with_name("java"), "-cp", "out", "A").stdout == "run"
