"""Random projects and random edits to them. Each project is an endless iterator of `{file name: text}`.

python -m tests.compile.incremental.edits STEPS [SEED]    runs that many steps, and 1% more on Commons Lang
"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.corpus import COMMONS_LANG
from tests.compile.incremental.steps import Stepper, recompiled

OPTIONS = (
    ["-proc:none", "-sourcepath", ""],
    ["-Xlint:all", "-parameters", "-g"],
    ["-Xlint:all", "-Xmaxwarns", "6"],
    ["--release", "21", "-Xlint:deprecation", "-nowarn"],
    ["-g", "-Xmaxerrs", "3", "-Xdiags:verbose"],
    ["--release", "21", "-parameters", "-Xlint:all,-serial"],
    ["-g:vars", "-Xlint:overloads,unchecked,removal", "-XDstringConcat=inline", "-Xpkginfo:always"],
)
CHOICE = re.compile("«([^«»]*)»")


class Slots:
    """The project of slots.txt, in which each «a|b|c» is a choice. A file that renders as nothing is absent."""

    class_path = ("lib.jar", "lib.d")

    def __init__(self, chance):
        parts = re.split(r"^== (.*)\n", Path(__file__).with_name("slots.txt").read_text(), flags=re.MULTILINE)
        self._templates = dict(zip(parts[1::2], parts[2::2], strict=True))
        self._slots = [
            (name, m.start()) for name, text in self._templates.items() for m in CHOICE.finditer(text)
        ]
        self._chance = chance
        self.state = {}

    def edited(self):
        return self.state | {self._chance.choice(self._slots): self._chance.randrange(60)}

    def files(self):
        def choose(name, found):
            choices = found[1].split("|")
            return choices[self.state.get((name, found.start()), 0) % len(choices)]

        texts = {
            name: CHOICE.sub(lambda m, n=name: choose(n, m), text) for name, text in self._templates.items()
        }
        return {name: text for name, text in texts.items() if text.strip()}


class Hierarchy:
    """Classes that extend, nest and import one another at random, with warnings from every phase."""

    class_path = ("none",)
    NAMES = tuple(f"C{n}" for n in range(9))
    WARNINGS = (
        "java.util.List raw{n};",
        "void fall{n}(int i) {{ switch (i) {{ case 0: i++; case 1: }} }}",
        "int old{n} = new java.util.Date().getDay();",
        "void unchecked{n}() {{ new java.util.ArrayList().add(1); }}",
        'String block{n} = """\n  trailing \n  """;',
        "Object gone{n} = new Integer(1), removed{n} = System.getSecurityManager();",
    )
    ERRORS = (  # of parsing, entering, attribution and flow
        "int broken{n}",
        "Missing missing{n};",
        "int wrong{n} = new Object().hashCode(1);",
        "void unknown{n}() {{ unknown(); }}",
        "int silent{n}() {{ }}",
        "void unset{n}() {{ int i; i++; }}",
    )

    def __init__(self, chance):
        self._chance = chance
        self.state = {name: self._source(name) for name in self.NAMES}

    def _parent(self, below=None):
        """Top-level classes and their members extend only later files, which rules out cycles."""
        later = [name for name in self.NAMES if below is None or name > below]
        return self._chance.choice(["Object", *later, *(f"{name}.In" for name in later)])

    def _members(self, depth):
        chance, members = self._chance, []
        for n in range(chance.randrange(3)):
            kind = chance.randrange(5 if depth < 2 else 2)
            if kind < 2:
                members.append(chance.choice(self.WARNINGS).format(n=n))
            elif kind == 2:
                members.append(f"Object a{n} = new {self._parent()}() {{ {self._members(depth + 1)} }};")
            elif kind == 3:
                local = f"class L extends {self._parent()} {{ {self._members(depth + 1)} }}".replace(
                    " L ", f" L{depth} "
                )
                members.append(f"Object r{n} = java.util.List.of((Runnable) () -> {{ {local} }});")
            else:
                members.append(f"{self._parent()} field{n};")
        return "\n".join(members)

    def _source(self, name):
        chance = self._chance
        imports = chance.choice(
            ["", "", "import sun.misc.Unsafe;", f"import p.{chance.choice(self.NAMES)}.In;"]
        )
        second = chance.choice(["", f"class Second{name} extends {self._parent()} {{ {self._members(1)} }}"])
        inner = f"static class In extends {self._parent(name)} {{ {self._members(1)} }}"
        body = f"{self._members(0)}\n{inner}\nvoid body() {{ }}"
        return f"package p; {imports}\nclass {name} extends {self._parent(name)} {{\n{body}\n}}\n{second}\n"

    def edited(self):
        chance, name = self._chance, self._chance.choice(self.NAMES)
        if chance.random() < 0.25:
            error = chance.choice(self.ERRORS).format(n=chance.randrange(10**6))
            if chance.random() < 0.4:
                error = f"{{ new Object() {{ {error} }}; }}"
            place = chance.choice(["\nstatic class In", "\nvoid body"])
            return self.state | {name: self.state[name].replace(place, f"\n{error}{place}", 1)}
        if chance.random() < 0.3:
            kind = chance.choice(["int", "java.util.List", "In", name, self._parent()])
            if chance.random() < 0.2:
                line = chance.choice(["java.util.Set", f"p.{chance.choice(self.NAMES)}"])
                return self.state | {name: self.state[name].replace("p;", f"p; import {line};", 1)}
            member = f"{kind} added{chance.randrange(10**6)};\nstatic class In"
            return self.state | {name: self.state[name].replace("static class In", member, 1)}
        if chance.random() < 0.1:
            return dict(chance.sample(list(self.state.items()), len(self.state)))
        body = f"void body() {{ new {self._parent()}() {{ {self._members(1)} }}; }}\n}}\n"
        text = re.sub(r"void body\(\).*?\n}\n", body, self.state[name], count=1, flags=re.DOTALL)
        return self.state | {name: text if chance.random() < 0.5 else self._source(name)}

    def files(self):
        return {f"src/p/{name}.java": text for name, text in self.state.items()}


class Library:
    """Commons Lang, edited by patterns."""

    class_path = ("none",)
    EDITS = (
        (r"(?<=\) \{\n)(?= +(?:return|if) )", "new Object() { int n = {N}; }.hashCode();"),
        (r"(?<=\n)(?=    (?:public|private|static) )", "public static int added{N}() { return 1; }"),
        (r"(?<=\n)(?=    (?:public|private|static) )", "static final int EMPTY = {N}, length = 0;"),
        (
            r"(?<=\n)(?=    (?:public|private|static) )",
            "public static boolean isEmpty(String s) { return true; }",
        ),
        (r"(?<=\n)(?=    (?:public|private|static) )", "public static class Builder {}"),
        (r"(?<=\*/\n)(?= *public )", "@Deprecated "),
        (r"@Deprecated\b", ""),
        (r"(?<=static final int )(\w+ = )", r"\g<1>{N} + "),
        (r'(?<=static final String )(\w+ = ")', r"\g<1>{N}"),
        (r"(?<=public static )final ", ""),
        (r"\b(public (?:final )?class \w+) \{", r"\1 implements java.io.Serializable {"),
        (r"(\n    public [^(\n=]*\([^)]*\)) \{", r"\1 throws Error {"),
        (r"(?<=\n    )public(?= static)", ""),
        (r"(?s)\A.*\Z", ""),
        (r"(?<=\) \{\n)(?= +(?:return|if) )", "undefined{N}();"),
        (r"(?<=\n)(?=    (?:public|private|static) )", "int silent{N}() { }"),
        (r"(?<=\n)import java[\w.]*;", ""),
    )

    def __init__(self, chance):
        self._chance = chance
        root = COMMONS_LANG.root
        self.state = {f"src/{path.relative_to(root)}": path.read_text() for path in COMMONS_LANG.sources}

    def edited(self):
        while True:
            name, (pattern, new) = self._chance.choice(list(self.state)), self._chance.choice(self.EDITS)
            text = self.state[name]
            if matches := list(re.finditer(pattern, text)):
                found = self._chance.choice(matches)
                new = found.expand(new.replace("{N}", str(self._chance.randrange(1000))))
                return self.state | {name: text[: found.start()] + new + text[found.end() :]}

    def files(self):
        return {name: text for name, text in self.state.items() if text}


def walk(stepper, kind, seed, steps):
    """Returns how many steps ended in each way."""
    chance = random.Random(seed)
    project = kind(chance)
    options = [*OPTIONS[seed % len(OPTIONS)], "-cp", chance.choice(kind.class_path)]
    stepper.restart()
    good, outcomes = project.state, Counter()
    for _ in range(steps):
        stepper.set_files(project.files())
        result = stepper.step(options, jobs=chance.choice([None, 1, 2, 3]))
        outcomes[
            ("full" if recompiled(result) is None else "selective") + ("" if result.ok else " error")
        ] += 1
        if result.ok:
            good = project.state
            if outputs := chance.random() < 0.1 and result.files:
                victim = Path(chance.choice(sorted(outputs)))
                victim.unlink() if chance.random() < 0.5 else victim.write_bytes(b"altered")
        elif chance.random() < 0.8:
            project.state = good
        for _ in range(chance.choice([0, 1, 1, 1, 1, 1, 2, 3])):
            project.state = project.edited()
    return outcomes


if __name__ == "__main__":
    total, first = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 100
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "work").mkdir()
        with Stepper(Path(scratch) / "work") as stepper:
            for seed in range(first, first + total // 100):
                kind = Hierarchy if seed % 3 == 2 else Slots
                print(kind.__name__, seed, dict(walk(stepper, kind, seed, 100)), flush=True)
            print("Library", first, dict(walk(stepper, Library, first, total // 100)), flush=True)
