"""The hosted scanner steps over comments, and nothing may show that it did."""

import random

import pytest

PIECES = [
    *(" ", "\t", "\f", "\n", "\r", "\r\n", "*", "**", "/", "x", "@", "@d", "\\", "\\\\", "é", "😀", "\x1a"),
    *("@deprecated", "\n * @deprecated ", "\n@deprecated\n", "\\u0040deprecated ", "@\\u0064eprecated "),
]  # fmt: skip
BREAKING = ["\\u000a", "\\u002a/", "*\\u002f", "\\u00", "*/", "/*"]
ENDINGS = ["", "/", "//", "// x", "/**/", "/***/", "/*", "/*/", "/* *", "/** @deprecated */", "// @", " \x1a"]


def comment(chance, pieces):
    text = "".join(chance.choices(pieces, k=chance.randrange(5)))
    if chance.random() < 0.6:
        return chance.choice(["/*", "/**", "/** "]) + text.replace("*/", "* /").lstrip("/") + "*/"
    line = text.replace("\r", "").replace("\n", "")
    return chance.choice(["//", "///"]) + line + chance.choice(["\n", "\r", "\r\n"])


def source(chance, name, pieces, members):
    def gap():
        return "".join(comment(chance, pieces) for _ in range(chance.randrange(3)))

    methods = (f"{gap()} public {gap()} int m{n}(int a) {{ return a {gap()} / 2; }}" for n in range(members))
    return f"{gap()}class {name} {{{''.join(methods)}{gap()}}}{gap()}".encode()


@pytest.mark.parametrize("lint", ["-Xlint:dep-ann", "-Xlint:all"])
def test_deprecation_tags_and_line_numbers_survive(workspace, lint):
    workspace.write({"A.java": source(random.Random(1), "A", PIECES, 1500)})
    done = workspace.same_as_javac("-g", lint, "-Xmaxwarns", "9999", "-d", "out", "A.java")
    assert done.returncode == 0 and "[dep-ann]" in done.stderr


def test_broken_comments_get_javacs_errors(workspace):
    chance = random.Random(2)
    files = {f"A{n}.java": source(chance, f"A{n}", PIECES + BREAKING * 2, 1) for n in range(150)}
    files |= {f"E{n}.java": f"class E{n} {{}}{ending}".encode() for n, ending in enumerate(ENDINGS)}
    workspace.write(files)
    assert "unclosed comment" in workspace.same_as_javac("-Xmaxerrs", "9999", "-d", "out", *files).stderr
