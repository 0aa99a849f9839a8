"""Our reading of arguments against javac's own code for it."""

import json
import random

from jkiln.compile import argfiles
from jkiln.compile.options import VALUE_OPTIONS

ORACLE = """
import com.sun.tools.javac.main.Option;
import jdk.internal.opt.CommandLine;

void main(String[] files) throws Exception {
    for (Option option : Option.values()) {
        if (option.getArgKind() == Option.ArgKind.REQUIRED) IO.print(String.join(" ", option.names) + " ");
    }
    IO.println();
    for (int i = 0; i < files.length; i++) {
        IO.println(CommandLine.parse(List.of("@" + files[i])).stream().map(w -> w.chars().boxed().toList()).toList());
        try {
            IO.println(CommandLine.parse("V" + i, List.of()).stream().map(w -> w.chars().boxed().toList()).toList());
        } catch (CommandLine.UnmatchedQuote e) {
            IO.println("null");
        }
    }
}
"""
ALPHABET = [*"ab n#é", " ", "\t", "\f", "\n", "\r", "'", '"', '"', "\\", "\\"]


def test_words_and_options_are_split_as_javac_splits_them(workspace):
    chance = random.Random(1)
    texts = ["".join(chance.choices(ALPHABET, k=chance.randrange(14))) for _ in range(1500)]
    workspace.write({"Oracle.java": ORACLE} | {str(n): text.encode() for n, text in enumerate(texts)})
    exports = ("jdk.internal.opt/jdk.internal.opt", "jdk.compiler/com.sun.tools.javac.main")
    options = [f"--add-exports={package}=ALL-UNNAMED" for package in exports]
    env = {f"V{n}": text for n, text in enumerate(texts)}
    done = workspace.java(*options, "Oracle.java", *range(len(texts)), env=env, check=True)
    names, *lines = done.stdout.splitlines()
    assert {name for name in names.split() if not name.endswith((":", "="))} == set(VALUE_OPTIONS)
    answers = [None if line == "null" else ["".join(map(chr, w)) for w in json.loads(line)] for line in lines]
    for text, from_file, from_variable in zip(texts, answers[::2], answers[1::2], strict=True):
        assert argfiles.split_file(text) == from_file, repr(text)
        assert argfiles.split_file(argfiles.quote(text)) == [text]
        try:
            assert argfiles.split_variable(text) == from_variable, repr(text)
        except argfiles.Unreadable:
            assert from_variable is None, repr(text)


def test_an_argument_file_can_be_the_callers_input(workspace):
    workspace.write({"A.java": "class A {}"})
    workspace.jkiln("javac", "@/dev/stdin", input=b"A.java", check=True)
    assert (workspace / "A.class").exists()


def test_a_nul_in_an_argument_is_refused(workspace):
    """No path can hold one. It is what a file in UTF-16 looks like."""
    workspace.write({"wide": "-d out A.java".encode("utf-16-le"), "params": b"--\n-d\no\0ut\nA.java\n"})
    for arguments, said in ((("--incremental", "--", "@wide"), "file wide"), (("@params",), r"'o\x00ut'")):
        done = workspace.jkiln("javac", *arguments)
        assert done.returncode == 2 and f"{said} holds a NUL character" in done.stderr
