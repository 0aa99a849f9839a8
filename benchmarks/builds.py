"""Projects: `jkiln build` and `jkiln test` beside Gradle and Maven, each in its own copy of the same sources.

Gradle has a warm daemon, its configuration cache and parallel projects, and Maven a thread for each core.
Before a clean build every source is changed as well, so that no tool can answer from memory.
"""

from __future__ import annotations

import itertools
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks import corpus
from benchmarks.harness import JKILN, Bench, Contender, Row, race
from jkiln.project.resolving import JUNIT_VERSION
from jkiln.toolchain.pins import MAVEN
from jkiln.toolchain.tools import tool_home

TITLE = "Project builds"
GRADLE_VERSION = "9.3.1"
GRADLE_SETTINGS = ("configuration-cache=true", "parallel=true", "jvmargs=-Xmx2g")
MEMBERS, CLASSES_PER_MEMBER = 50, 20
JUNIT = (
    f"org.junit.jupiter:junit-jupiter:{JUNIT_VERSION}",
    f"org.junit.platform:junit-platform-launcher:{JUNIT_VERSION}",
)
MARK = "/*edit*/"  # where a statement is put into a method's body

_edits = itertools.count()


@dataclass(frozen=True)
class Subject:
    title: str
    sources: Mapping[str, str]
    members: Mapping[str, list[str]]  # with those that each depends on; empty for a single project
    built_edit: str  # the source whose body is edited before a build
    tested_edit: str  # and before the tests


@dataclass(frozen=True)
class Builder:
    name: str
    folder: Path
    outputs: str  # the name of its output folders
    build: Callable[[], object]
    test: Callable[[], object]


def commons_lang() -> Subject:
    library = corpus.COMMONS_LANG
    sources = {
        f"src/main/java/{p.relative_to(library.root)}": p.read_text(encoding="utf-8") for p in library.sources
    }
    edited = "src/main/java/org/apache/commons/lang3/CharUtils.java"
    signature = "public static boolean isAscii(final char ch) {"
    assert signature in sources[edited]
    sources[edited] = sources[edited].replace(signature, signature + MARK)
    sources["src/test/java/check/CharTest.java"] = _test(
        "check", "Char", "org.apache.commons.lang3.CharUtils.isAscii('a')"
    )
    return Subject(library.title, sources, {}, edited, edited)


def generated_workspace() -> Subject:
    """Every member depends on the first, most of them through others. Nothing depends on the last."""
    members = {f"m{n}": sorted({f"m{n // 2}", f"m{n // 3}"} - {f"m{n}"}) for n in range(MEMBERS)}
    sources = {}
    for member, upstream in members.items():
        for number in range(CLASSES_PER_MEMBER):
            used = [f"{other}.C{number}" for other in upstream] + [f"C{number - 1}"] * bool(number)
            sources[f"{member}/src/main/java/{member}/C{number}.java"] = _class(member, f"C{number}", used)
        sources[f"{member}/src/test/java/{member}/C0Test.java"] = _test(member, "C0", "new C0().size(1) >= 0")
    edited = [f"{member}/src/main/java/{member}/C0.java" for member in ("m0", f"m{MEMBERS - 1}")]
    return Subject(f"{MEMBERS} members", sources, members, *edited)


def _class(package: str, name: str, used: list[str]) -> str:
    methods = "".join(
        f"    public List<String> select{n}(Map<String, Integer> counts) {{\n"
        "        List<String> found = new ArrayList<>();\n"
        f"        counts.forEach((word, count) -> {{ if (count > size({n})) found.add(word + count); }});\n"
        "        return found;\n"
        "    }\n\n"
        for n in range(8)
    )
    total = " + ".join(["depth", *(f"new {other}().size(depth - 1)" for other in used)])
    size = f"    public int size(int depth) {{{MARK}\n        return depth <= 0 ? 0 : {total};\n    }}\n"
    return f"package {package};\n\nimport java.util.*;\n\npublic class {name} {{\n{methods}{size}}}\n"


def _test(package: str, subject: str, truth: str) -> str:
    body = f"org.junit.jupiter.api.Assertions.assertTrue({truth});"
    method = f"@org.junit.jupiter.api.Test void holds() {{ {body} }}"
    return f"package {package};\n\nclass {subject}Test {{\n    {method}\n}}\n"


def write(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def jkiln(bench: Bench, subject: Subject, folder: Path) -> Builder:
    head = 'amends "elide:project.pkl"\n'
    files = {
        "elide.pkl": head + "workspace { members { " + "; ".join(f'"{m}"' for m in subject.members) + " } }\n"
    }
    for member, upstream in subject.members.items():
        packages = "; ".join(f'module.project("{other}")' for other in upstream)
        files[f"{member}/elide.pkl"] = head + f"dependencies {{ maven {{ packages {{ {packages} }} }} }}\n"
    write(folder, {**subject.sources, **files})
    return Builder(
        "jkiln",
        folder,
        ".dev",
        lambda: bench.run(JKILN, "build", "compile-java-main", cwd=folder),
        lambda: bench.run(JKILN, "test", cwd=folder),
    )


def run_gradle(bench: Bench, *arguments: str, cwd: Path | None = None) -> None:
    environ = {"JAVA_HOME": str(corpus.jdk_home()), "GRADLE_USER_HOME": str(bench.folder / "gradle-home")}
    bench.run(corpus.peer("gradle", GRADLE_VERSION) / "bin" / "gradle", *arguments, cwd=cwd, environ=environ)


def gradle(bench: Bench, subject: Subject, folder: Path) -> Builder:
    junit = ", ".join(f"'{jar}'" for jar in corpus.jars(*JUNIT))
    files = {
        "settings.gradle": "rootProject.name = 'subject'\n"
        + "".join(f"include '{m}'\n" for m in subject.members),
        "gradle.properties": "".join(f"org.gradle.{setting}\n" for setting in GRADLE_SETTINGS),
    }
    for member, upstream in (subject.members or {".": []}).items():
        projects = "".join(f"  api project(':{other}')\n" for other in upstream)
        files[f"{member}/build.gradle"] = (
            f"plugins {{ id 'java-library' }}\ndependencies {{\n{projects}  testImplementation files({junit})\n}}\n"
            "test { useJUnitPlatform() }\n"
        )
    write(folder, {**subject.sources, **files})
    return Builder(
        "Gradle",
        folder,
        "build",
        lambda: run_gradle(bench, "--offline", "--quiet", "classes", cwd=folder),
        lambda: run_gradle(bench, "--offline", "--quiet", "test", cwd=folder),
    )


def _tags(group: str, name: str, version: str) -> str:
    return f"<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"


def maven_pom(name: str, inside: str) -> str:
    levels = "<properties><maven.compiler.source>25</maven.compiler.source>"
    levels += "<maven.compiler.target>25</maven.compiler.target></properties>"
    return f"<project><modelVersion>4.0.0</modelVersion>{_tags('bench', name, '1')}{levels}{inside}</project>"


def maven_command(bench: Bench, folder: Path) -> Callable[..., str]:
    command = (tool_home(MAVEN, corpus.CALLER) / "bin" / "mvn", "--batch-mode", "--quiet", "--threads", "1C")
    environ = {name: corpus.maven_environ()[name] for name in ("JAVA_HOME", "MAVEN_OPTS")}
    return lambda *arguments: bench.run(*command, *arguments, cwd=folder, environ=environ)


def maven(bench: Bench, subject: Subject, folder: Path) -> Builder:
    modules = "".join(f"<module>{member}</module>" for member in subject.members)
    files = {"./pom.xml": maven_pom("all", f"<packaging>pom</packaging><modules>{modules}</modules>")}
    for member, upstream in (subject.members or {".": []}).items():
        listed = "".join(f"<dependency>{_tags('bench', other, '1')}</dependency>" for other in upstream)
        listed += "".join(
            f"<dependency>{_tags(*jar.split(':'))}<scope>test</scope></dependency>" for jar in JUNIT
        )
        files[f"{member}/pom.xml"] = maven_pom(
            member.replace(".", "all"), f"<dependencies>{listed}</dependencies>"
        )
    write(folder, {**subject.sources, **files})
    run = maven_command(bench, folder)
    run("test")  # fetches its plugins
    return Builder(
        "Maven", folder, "target", lambda: run("--offline", "compile"), lambda: run("--offline", "test")
    )


def edit_body(builder: Builder, subject: Subject, name: str) -> None:
    statement = f'if (System.nanoTime() == {next(_edits)}) System.out.print("");'
    write(builder.folder, {name: subject.sources[name].replace(MARK, statement)})


def wipe(builder: Builder, subject: Subject) -> None:
    for member in (".", *subject.members):
        shutil.rmtree(builder.folder / member / builder.outputs, ignore_errors=True)
    number = next(_edits)
    write(builder.folder, {name: f"{text}// {number}\n" for name, text in subject.sources.items()})


def compare(subject: Subject, builders: list[Builder]) -> Iterator[Row]:
    def row(
        work: str, target: float, contender: Callable[[Builder], Contender], rounds: int, warmups: int
    ) -> Row:
        ours, *theirs = race(*map(contender, builders), rounds=rounds, warmups=warmups)
        seconds, peer = min(zip(theirs, (builder.name for builder in builders[1:]), strict=True))
        return Row(f"{subject.title}: {work}", ours, peer, seconds, target)

    yield row("clean build", 3, lambda b: Contender(b.build, lambda: wipe(b, subject)), 3, 4)
    yield row("no change", 20, lambda b: Contender(b.build), 5, 2)
    yield row(
        "body edit", 15, lambda b: Contender(b.build, lambda: edit_body(b, subject, subject.built_edit)), 5, 3
    )
    yield row(
        "edit to test result",
        3,
        lambda b: Contender(b.test, lambda: edit_body(b, subject, subject.tested_edit)),
        3,
        2,
    )


def measure(bench: Bench) -> Iterator[Row]:
    try:
        for number, subject in enumerate((commons_lang(), generated_workspace())):
            folder = bench.folder / str(number)
            yield from compare(
                subject, [make(bench, subject, folder / make.__name__) for make in (jkiln, gradle, maven)]
            )
    finally:
        run_gradle(bench, "--stop")
