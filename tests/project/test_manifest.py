import pytest

from jkiln.jvm.pkl import pkl_jar
from jkiln.toolchain.cache import derived_folder
from jkiln.toolchain.pins import JDK, MAVEN
from jkiln.toolchain.tools import prefix_of, tool_home
from tests.project.projects import build, depending, failure, manifest, with_members

REFUSED = {
    "jvm {\n  java { relase = 21 }\n}": (
        "elide.pkl:4: Cannot find property `relase`",
        "did you mean 'release'?",
    ),
    "dependncies {}": ("elide.pkl:3: Cannot find property", "did you mean 'dependencies'?"),
    'dependencies { maven { repositories { ["a"] { uri = "x" } } } }': (
        "elide.pkl:3:",
        "did you mean 'url'?",
    ),
    'artifacts { ["a"] = new Jvm.Jarr {} }': ("elide.pkl:3: Cannot find type", "did you mean 'Jar'?"),
    'jvm { java { sourceSets {\n // ["mian"]\n ["mian"] {} } } }': (
        "elide.pkl:5: there is no source set",
        "'main'?",
    ),
    'sources { ["a"] {\n dependsOn { "tset" } } }': ("elide.pkl:4: there is no source set 'tset'", "'test'?"),
    'sources { ["main"] {\n dependsOn { "test" } } }': (
        "elide.pkl:4: source sets depend on each other in a cycle",
    ),
    "jvm { features {\n graalvm = true } }": ("elide.pkl:4:", "no GraalVM"),
    'dependencies { maven { packages {\n "guava" } } }': ("elide.pkl:4: 'guava' is not a Maven coordinate",),
    'dependencies { maven { packages {\n "lib/a.jar" } } }': (
        "elide.pkl:4: the local jar lib/a.jar does not exist",
    ),
    'dependencies { maven { packages { module.project("x") } } }': (
        "elide.pkl:3: there is no workspace member",
    ),
    'workspace { members { "nowhere" } }': ("elide.pkl:3: there is no folder",),
    'sources { ["../x"] = "a" }': ("elide.pkl:3:", "cannot be the name of a file"),
    'sources { ["main"] { resources { new { from = "a"; into = "../b" } } } }': ("elide.pkl:3:", "outside"),
    'artifacts { ["run"] = new Jvm.Jar {} }': ("elide.pkl:3: 'run' is a task already",),
    'name = read("https://example.invalid/name").text': ("elide.pkl:3:", "without network access"),
    'import "package://example.invalid/a@1.0.0#/b.pkl"\nname = b.c': ("without network access",),
    'import "elide:Source.pkl" as S\nname = S.x': ("elide.pkl:3:", "did you mean 'Sources.pkl'?"),
    "kotlin = new Kotlin.X {}": ("elide.pkl:3:", 'add: import "elide:Kotlin.pkl" as Kotlin'),
    "name = 👩": ("elide.pkl:3: Invalid identifier",),
    "local function f(n) = f(n + 1)\nname = f(0)": ("stack overflow",),
    r'sources { ["main"] = "a\u{0}" }': ("holds a NUL character",),
    "name = = 1": ("elide.pkl:3: Unexpected token",),
    'jvm { target = "newest" }': ("elide.pkl:3:", "latest"),
    'jvm { java { bindings { ["a"] { headers { "a.h" } } } } }': ("elide.pkl:3:", "packageName"),
}


@pytest.mark.parametrize("body", REFUSED)
def test_a_mistake_is_named_with_its_place(workspace, body):
    workspace.write({"elide.pkl": manifest(body)})
    said = failure(workspace, "build")
    assert [part for part in REFUSED[body] if part not in said] == [], said


def test_members_in_a_cycle(workspace):
    workspace.write(
        {"elide.pkl": with_members("a", "b"), "a/elide.pkl": depending("b"), "b/elide.pkl": depending("a")}
    )
    said = failure(workspace, "build")
    assert "/elide.pkl:3: members depend on each other in a cycle" in said
    workspace.write({"b/elide.pkl": depending("a", listing="testPackages")})
    assert build(workspace) == set()


def test_blocks_of_other_tools_get_one_notice(workspace):
    body = """
        import "elide:Coverage.pkl" as Coverage
        import "elide:NativeImage.pkl" as NativeImage
        import "elide:Testing.pkl"
        local development = build.flags.bool("DEV")
        description = if (development) "a" else "b"
        coverage { jvm { reports { Coverage.xmlReport() } } }
        testing { reports { Testing.xmlReport() } }
        publishing { token = read("env:UNSET") }
        artifacts { ["native"] = new NativeImage.NativeImage { from { "jar" }; options { gc = "serial" } } }"""
    workspace.write({"elide.pkl": manifest(body)})
    notes = [line for line in workspace.jkiln("build", check=True).stderr.splitlines() if "note" in line]
    assert notes == ['jkiln: note: jkiln does not act on coverage, publishing, testing, artifacts["native"]']


def test_the_evaluation_follows_everything_that_it_read(workspace):
    body = r"""
        import "pkl:json"
        import "base.pkl"
        local extra = read?("file:extra.json")
        name = "\(base.word)-\(read?("env:FLAVOUR") ?? "plain")-\(read*("parts/*").length)"
        version = read("file:.version").text.trim() + (extra.ifNonNull((it) -> new json.Parser {}.parse(it).v) ?? "")"""
    workspace.write({"elide.pkl": manifest(body), "base.pkl": 'word = "a"', ".version": "1\n", "parts/1": ""})

    def title(*flags, **environ):
        return workspace.jkiln("deps", *flags, env=environ, check=True).stdout.strip()

    assert title() == "a-plain-1 1"
    assert title(FLAVOUR="s3cr3t") == "a-s3cr3t-1 1"
    assert title() == "a-plain-1 1"
    for name, content, expected in (
        ("base.pkl", 'word = "b"', "b-plain-1 1"),
        (".version", "2", "b-plain-1 2"),
        ("extra.json", '{"v": "x"}', "b-plain-1 2x"),
        ("parts/2", "", "b-plain-2 2x"),
    ):
        workspace.write({name: content})
        assert title() == expected
    # With no JDK to evaluate on, the answer can only come from the cache.
    assert title("--no-server", JKILN_JDK="/nowhere") == "b-plain-2 2x"
    cached = derived_folder(workspace.caller, "manifests").iterdir()
    assert not any(b"s3cr3t" in path.read_bytes() for path in cached if path.is_file())


def test_a_manifest_saved_on_windows(workspace):
    text = manifest('name = "café"\nversion = """\n  1\n  """')
    workspace.write({"elide.pkl": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()})
    assert workspace.jkiln("deps").stdout == "café 1\n"
    workspace.write({"elide.pkl": text.encode("latin-1")})
    assert "elide.pkl:3: Pkl files must be saved as UTF-8" in failure(workspace, "deps")
    workspace.write({"elide.pkl": 'name = "x"'})
    assert 'must start with: amends "elide:project.pkl"' in failure(workspace, "deps")


def test_nesting_past_the_parsers_stack(workspace):
    workspace.write({"elide.pkl": manifest(f'name = {"(" * 200_000}"a"{")" * 200_000}')})
    assert "elide.pkl: its expressions or objects are nested too deeply" in failure(workspace, "build")


def test_a_damaged_pkl_is_fetched_again(own_server):
    tool_home(MAVEN, own_server.caller)
    good = pkl_jar(own_server.caller, offline=False)
    tools = good.parents[1]  # a link to the tools that all tests share
    shared = tools.resolve()
    tools.unlink()
    good.parent.mkdir(parents=True)
    good.write_bytes(b"PK")
    for tool in (JDK, MAVEN):
        prefix = prefix_of(tool, own_server.caller)
        prefix.symlink_to(shared / prefix.name)
    own_server.write({"elide.pkl": manifest()})
    own_server.jkiln("build", check=True)
    assert good.read_bytes() == (shared / good.relative_to(tools)).read_bytes()
