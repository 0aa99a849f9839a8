"""What every command offers a new user: help, completion and a health check."""

import io
import os
import re
import tempfile

import pytest

from jkiln.cli.main import COMMANDS, guarded
from jkiln.cli.session import Session
from jkiln.toolchain.pins import MAVEN
from tests.workspace import PATH


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(workspace, command):
    text = workspace.jkiln(command, "--help", check=True).stdout
    assert re.search(rf"examples:\n  .*jkiln {command}", text)


MISTAKES = {
    "biuld": "did you mean 'build'?",
    "compile": "did you mean 'build'?",
    "--verison": "did you mean '--version'?",
    "-p app build": "the command comes first",
    "Hello.java": "'jkiln javac Hello.java' compiles it",
    "run Hello.java": "try 'jkiln java Hello.java'",
    "run --port 80": "the program's arguments go after --",
    "javac -d out -- Hello.java": "javac's options and sources go after --",
    "javac --inc -- Hello.java": "did you mean '--incremental'?",
    "javac --execution-mode legcy --": "did you mean 'legacy'?",
    "jar --output a.jar Hello.java": "pairs of a name and a file go after --",
    "server stat": "did you mean 'status'?",
    "toolchain": "required: action\n",
    "toolchain path jkd": "did you mean 'jdk'?",
    "abi a.jar b.jar": "for example: jkiln abi diff",
    "init a --project b": "there are two folders",
    "init Hello.java": "Hello.java is a file",
    **{f"{name} --hepl --": "did you mean '--help'?" for name in COMMANDS.keys() - {"java", "kotlinc"}},
}


@pytest.mark.parametrize("line", sorted(MISTAKES))
def test_mistakes(workspace, line):
    workspace.write({"Hello.java": ""})
    done = workspace.jkiln(*line.split())
    assert done.returncode == 2 and MISTAKES[line] in done.stderr


COMPLETIONS = {
    "jkiln jav": "java javac",
    "jkiln --no-server bui": "build",
    "jkiln --no-server javac --inc": "--incremental",
    "jkiln help dep": "deps",
    "jkiln server st": "status stop",
    "jkiln toolchain install k": "kotlin",
    "jkiln toolchain install ins": "",
    "jkiln deps --class-path r": "runtime",
    "jkiln build test --rer": "",
    "jkiln javac He": "Hello.java",
    "jkiln javac -- He": "Hello.java",
    "jkiln javac -- --inc": "",
}
# Each script prints a line of completions for each line that it is given.
SHELLS = {
    "bash": r"""
        eval "$(jkiln completion bash)"
        for line; do
            COMP_WORDS=($line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _jkiln
            echo ${COMPREPLY[*]:-$(compgen -f -- "${line##* }")}
        done
    """,
    # zsh completes only on a terminal. Its own compadd, asked for the matches, tells what would be offered.
    "zsh": r"""
        zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell 'eval "$(jkiln completion zsh)"; compadd() { local -a m; builtin compadd -O m "$@"
            (( $@[(I)-[ADO]] )) || print -rn -- "$m " >> found; builtin compadd "$@" }; unsetopt autolist'
        zpty -w shell 'bindkey ^B kill-whole-line'  # the terminal would act on ^U before zsh saw the line
        for line; do
            zpty -w shell ": > found; echo REA''DY"; zpty -r shell seen '*READY*'
            zpty -w shell "$line"$'\t\002'"echo DO''NE"; zpty -r shell seen '*DONE*'
            print -r -- "$(<found)"
        done
    """,
    "fish": r"""
        jkiln completion fish | source
        for line in $argv; echo (complete -C $line | cut -f1); end
    """,
}


@pytest.mark.parametrize("shell", SHELLS)
def test_completion(workspace, shell):
    workspace.write({"Hello.java": "", "../script": SHELLS[shell]})
    environ = {"PATH": PATH, "HOME": str(workspace.path.parent)}
    printed = workspace.run(shell, "../script", *COMPLETIONS, env=environ, check=True).stdout
    offers = [" ".join(sorted(set(line.split()))) for line in printed.splitlines()]
    assert dict(zip(COMPLETIONS, offers, strict=True)) == COMPLETIONS


def test_doctor_finds_a_damaged_tool(workspace):
    workspace.environ["JKILN_CACHE"] = "cache"
    maven = f"cache/tools/maven-{MAVEN.version}"
    workspace.write({f"{maven}/conda-meta/maven.json": '{"files": ["opt/core.jar"]}'})
    broken = workspace.jkiln("doctor")
    assert broken.returncode == 1 and re.search(
        r"problem +maven +opt/core.jar is missing; delete", broken.stdout
    )
    workspace.write({f"{maven}/opt/core.jar": ""})
    assert re.search("note +jdk .* will be fetched", workspace.jkiln("doctor", check=True).stdout)


@pytest.mark.parametrize(("name", "subject"), [("derived", "cache"), ("server", "server")])
def test_doctor_finds_a_folder_that_cannot_be_used(workspace, name, subject):
    workspace.write({f"cache/{name}": ""})
    with tempfile.TemporaryDirectory() as short:  # else the socket would lie elsewhere
        os.symlink(workspace / "cache", f"{short}/cache")
        broken = workspace.jkiln("doctor", env={"JKILN_CACHE": f"{short}/cache"})
    assert broken.returncode == 1 and re.search(rf"problem +{subject} .*cache/{name}", broken.stdout)


def test_doctor(workspace):
    workspace.jkiln("toolchain", "install", check=True)
    healthy = workspace.jkiln("doctor", check=True).stdout
    assert all(
        re.search(rf"^(ok|note) +{part} ", healthy, re.MULTILINE)
        for part in ("jdk", "cache", "server", "libbpf")
    )
    broken = workspace.jkiln("doctor", env={"JKILN_JDK": "nowhere"})
    assert broken.returncode == 1 and re.search(r"problem +jdk +.*nowhere is not a JDK", broken.stdout)


@pytest.mark.parametrize(
    ("fault", "code", "said"),
    [(MemoryError, 3, "out of memory"), (KeyError, 4, "internal error, please report")],
)
def test_faults_of_our_own_end_in_a_message(workspace, fault, code, said):
    def command(arguments, session):
        raise fault

    session = Session(workspace.caller, io.StringIO(), io.StringIO(), io.StringIO())
    assert guarded(command, [], session) == code and said in session.stderr.getvalue()
