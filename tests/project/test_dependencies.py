import base64
import functools
import hashlib
import http.server
import io
import os
import shutil
import ssl
import threading
import zipfile
from pathlib import Path

import pytest

from benchmarks import corpus
from jkiln.classfile.jarwriter import write_jar
from jkiln.jvm.pkl import pkl_jar
from tests.project.projects import build, failure, manifest

# For each case: BOMs, then (listing, coordinate, exclusion) for each dependency.
CASES = {
    "boot": (
        ["org.springframework.boot:spring-boot-dependencies:3.5.16"],
        [
            ("packages", "org.springframework.boot:spring-boot-starter-web", None),
            ("runtimeOnly", "com.google.code.gson:gson", None),
            ("testPackages", "org.springframework.boot:spring-boot-starter-test", None),
        ],
    ),
    "jackson": (
        ["com.fasterxml.jackson:jackson-bom:2.22.1"],
        [
            ("packages", "com.fasterxml.jackson.datatype:jackson-datatype-jsr310", None),
            ("packages", "com.fasterxml.jackson.dataformat:jackson-dataformat-yaml", None),
        ],
    ),
    "mixed": (
        [],
        [
            ("packages", "mysql:mysql-connector-java:8.0.33", None),  # relocated
            ("packages", "org.apache.commons:commons-text:1.10.0", None),
            ("packages", "org.apache.httpcomponents:httpclient:4.5.14", "commons-logging:commons-logging"),
            ("compileOnly", "org.apache.commons:commons-lang3:[3.13.0,3.14.0]", None),
        ],
    ),
}
SCOPES = {"packages": "compile", "compileOnly": "provided", "runtimeOnly": "runtime", "testPackages": "test"}


def tags(coordinate):
    names = ("groupId", "artifactId", "version")
    return "".join(f"<{tag}>{part}</{tag}>" for tag, part in zip(names, coordinate.split(":"), strict=False))


def pom(coordinate, inside=""):
    return f"<project><modelVersion>4.0.0</modelVersion>{tags(coordinate)}{inside}</project>"


def test_class_paths_are_mavens(workspace):
    for name, (boms, dependencies) in CASES.items():
        imports = "".join(
            f"<dependency>{tags(b)}<type>pom</type><scope>import</scope></dependency>" for b in boms
        )
        xml = f"<dependencyManagement><dependencies>{imports}</dependencies></dependencyManagement><dependencies>"
        for listing, coordinate, excluded in dependencies:
            exclusions = (
                f"<exclusions><exclusion>{tags(excluded)}</exclusion></exclusions>" if excluded else ""
            )
            xml += f"<dependency>{tags(coordinate)}<scope>{SCOPES[listing]}</scope>{exclusions}</dependency>"
        blocks = dict.fromkeys(SCOPES, "") | {"boms": "; ".join(f'"{bom}"' for bom in boms)}
        for listing, coordinate, excluded in dependencies:
            exclusions = f'exclusions {{ "{excluded}" }}' if excluded else ""
            blocks[listing] += f'new {{ coordinate = "{coordinate}"\n{exclusions} }}\n'
        body = "\n".join(f"{listing} {{ {entries} }}" for listing, entries in blocks.items())
        workspace.write({f"{name}/pom.xml": pom(f"test:{name}:1", xml + "</dependencies>")})
        workspace.write({f"{name}/elide.pkl": manifest(f"dependencies {{ maven {{ {body} }} }}")})
    modules = "".join(f"<module>{name}</module>" for name in CASES)
    purposes = ("compile", "runtime", "test")
    executions = "".join(
        f"<execution><id>{purpose}</id><phase>validate</phase><goals><goal>build-classpath</goal></goals>"
        f"<configuration><includeScope>{purpose}</includeScope><outputFile>{purpose}.txt</outputFile></configuration>"
        "</execution>"
        for purpose in purposes
    )
    plugin = f"<build><plugins><plugin>{tags(corpus.DEPENDENCY_PLUGIN)}<executions>{executions}</executions></plugin>"
    for name in CASES:
        path = workspace / name / "pom.xml"
        path.write_text(path.read_text().replace("</project>", f"{plugin}</plugins></build></project>"))
    workspace.write({"pom.xml": pom("test:all:1", f"<packaging>pom</packaging><modules>{modules}</modules>")})
    done = corpus.maven("--quiet", "validate", cwd=workspace.path)
    assert done.returncode == 0, done.stdout

    for name in CASES:
        for purpose in purposes:
            ours = workspace.jkiln(
                "deps", "--project", name, "--class-path", purpose, check=True
            ).stdout.strip()
            assert ours.split(os.pathsep) == (workspace / name / f"{purpose}.txt").read_text().split(
                os.pathsep
            )
    tree = workspace.jkiln("deps", "--project", "mixed").stdout
    assert "commons-lang3:3.12.0 (lost the conflict to 3.14.0)" in tree
    assert "relocated from mysql:mysql-connector-java" in tree


def deploy(repository, coordinate, *dependencies, content="1", inside=""):
    group, name, version = coordinate.split(":")
    folder = repository / group / name / version
    folder.mkdir(parents=True, exist_ok=True)
    jar = io.BytesIO()
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr(zipfile.ZipInfo(f"{name}.txt"), content)
    listed = "".join(f"<dependency>{tags(dependency)}</dependency>" for dependency in dependencies)
    text = pom(coordinate, f"{inside}<dependencies>{listed}</dependencies>")
    files = {f"{name}-{version}.pom": text.encode()} | (
        {} if inside else {f"{name}-{version}.jar": jar.getvalue()}
    )
    for file, data in files.items():
        (folder / file).write_bytes(data)
        (folder / f"{file}.sha1").write_text(hashlib.sha1(data).hexdigest())
    versions = "".join(f"<version>{path.name}</version>" for path in folder.parent.iterdir() if path.is_dir())
    metadata = f"<metadata><versioning><versions>{versions}</versions></versioning></metadata>"
    (folder.parent / "maven-metadata.xml").write_text(metadata)


@pytest.fixture
def private(workspace):
    """A user with an empty local repository, and a remote one in the folder `remote`."""
    pkl_jar(workspace.caller, offline=False)
    workspace.environ["HOME"] = str(workspace / "home")
    deploy(workspace / "remote", "g:a:1", "g:b:1")
    deploy(workspace / "remote", "g:b:1")
    return workspace


def declare(workspace, body, repository='"remote"'):
    repositories = (
        f'repositories {{ ["own"] = {repository} }}; enableDefaultRepositories = false' if repository else ""
    )
    workspace.write({"elide.pkl": manifest(f"dependencies {{ maven {{\n{body}\n{repositories}\n}} }}")})


def jars(workspace, purpose="compile", *flags, **options):
    listed = workspace.jkiln("deps", "--class-path", purpose, *flags, check=True, **options).stdout.strip()
    return [Path(path).name for path in listed.split(os.pathsep) if path]


def test_the_lock_pins_versions_and_content(private):
    declare(private, 'packages { "g:a:[1,)" }')
    assert jars(private) == ["a-1.jar", "b-1.jar"]
    lock = (private / "jkiln.lock").read_text()
    jar = private / "home/.m2/repository/g/b/1/b-1.jar"
    assert "format 1" in lock and f"g:b:1 sha256:{hashlib.sha256(jar.read_bytes()).hexdigest()}" in lock

    deploy(private / "remote", "g:a:2", "g:b:1")
    shutil.rmtree(private / "home")
    assert "offline" in failure(private, "build", "--offline")
    assert jars(private) == ["a-1.jar", "b-1.jar"]
    (private / "remote").rename(private / "away")
    assert jars(private, "compile", "--offline", "--no-server") == ["a-1.jar", "b-1.jar"]
    (private / "away").rename(private / "remote")

    jar.write_bytes(jar.read_bytes() + b"!")
    assert "checksum mismatch for g:b:1" in failure(private, "build")
    jar.unlink()
    assert jars(private, "compile", "--update") == ["a-2.jar", "b-1.jar"]
    deploy(private / "remote", "g:b:1", content="replaced")
    jar.unlink()
    declare(private, 'packages { "g:b:1" }')
    assert "checksum mismatch for g:b:1" in failure(private, "build")

    for damaged, said in (
        (lock.replace("format 1", "format 9"), "reads format 1"),
        (lock.replace("  compile", "<<<<<<< HEAD\n  compile"), "jkiln.lock:5: the lock file is damaged"),
        (lock[: lock.rindex("  compile")], "incomplete"),
    ):
        private.write({"jkiln.lock": damaged.encode()})
        assert said in failure(private, "build")


def test_listings_boms_and_exclusions(private):
    for name in "cdef":
        deploy(private / "remote", f"g:{name}:1")
    managed = f"<dependencyManagement><dependencies><dependency>{tags('g:c:1')}</dependency></dependencies>"
    deploy(
        private / "remote",
        "g:platform:1",
        inside=f"<packaging>pom</packaging>{managed}</dependencyManagement>",
    )
    shutil.copy(private / "remote/g/b/1/b-1.jar", private / "local one.jar")
    declare(
        private,
        """packages { "g:platform:1"; "g:a:1"; "g:c"; "local one.jar" }
        exclusions { "g:b" }
        compileOnly { new { group = "g"; name = "d"; version = "1" } }
        runtimeOnly { "g:e:jar::1" }
        processors { "g:f:1" }""",
    )
    assert jars(private) == ["a-1.jar", "c-1.jar", "local one.jar", "d-1.jar"]
    assert jars(private, "runtime") == ["a-1.jar", "c-1.jar", "local one.jar", "e-1.jar"]
    assert jars(private, "processor") == ["f-1.jar"]
    declare(private, 'packages {\n"g:absent:1" }')
    said = failure(private, "build")
    assert "elide.pkl:5: cannot resolve dependencies" in said and "g:absent" in said
    declare(private, 'packages {\n"g:a" }')
    assert "elide.pkl:5:" in (said := failure(private, "build")) and "version" in said


def test_the_tree_says_who_won(private):
    deploy(private / "remote", "g:b:2")
    deploy(private / "remote", "g:c:1", "g:b:2")
    declare(private, 'packages { "g:a:1"; "g:c:1" }')
    assert private.jkiln("deps").stdout.splitlines()[1:] == [
        "├─ g:a:1",
        "│  └─ g:b:1",
        "└─ g:c:1",
        "   └─ g:b:2 (lost the conflict to 1, from g:a:1)",
    ]


def test_a_snapshot_is_locked_at_its_timestamp(private):
    folder = private / "remote/g/s/1-SNAPSHOT"
    for number in (1, 2):
        stamp = (
            f"<snapshot><timestamp>20260101.000000</timestamp><buildNumber>{number}</buildNumber></snapshot>"
        )
        stamp += f"<lastUpdated>2026010100000{number}</lastUpdated>"
        metadata = f"<metadata><versioning>{stamp}</versioning></metadata>"
        name = f"s-1-20260101.000000-{number}"
        files = {"maven-metadata.xml": metadata, f"{name}.pom": pom("g:s:1-SNAPSHOT")}
        files[f"{name}.jar"] = write_jar({name: b""})
        private.write({folder / file: content for file, content in files.items()})
        declare(private, 'packages { "g:s:1-SNAPSHOT" }')
        assert jars(private) == ["s-1-20260101.000000-1.jar"]
    assert jars(private, "compile", "--update") == ["s-1-20260101.000000-2.jar"]


def test_a_corrupt_download_is_not_kept(private):
    (private / "remote/g/b/1/b-1.jar").write_bytes(b"cut short")
    declare(private, 'packages { "g:b:1" }')
    assert "b-1.jar does not match its repository's checksum" in failure(private, "build")
    assert not (private / "home/.m2/repository/g/b/1/b-1.jar").exists()


class Guarded(http.server.SimpleHTTPRequestHandler):
    """Serves a repository, also when it is asked as a proxy, to the user `me` alone."""

    def send_head(self):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(b"me:hunter2").decode():
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="repository"')
            self.send_header("Content-Length", "0")
            self.end_headers()
            return None
        self.path = self.path.removeprefix("http://repository.invalid")
        return super().send_head()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(private):
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Guarded, directory=private / "remote")
    ) as server:
        server.start = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start
        yield server
        server.shutdown()


def test_settings_give_mirror_proxy_login_and_local_repository(private, server):
    server.start()
    settings = f"""<settings>
        <localRepository>${{env.STORE}}</localRepository>
        <mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>http://repository.invalid/</url></mirror></mirrors>
        <proxies><proxy><host>127.0.0.1</host><port>{server.server_port}</port></proxy></proxies>
        <servers><server><id>m</id><username>me</username><password>${{env.WORD}}</password></server></servers>
        </settings>"""
    private.write({"home/.m2/settings.xml": settings})
    declare(private, 'packages { "g:a:1" }', None)
    said = failure(private, "build", env={"STORE": str(private / "one"), "WORD": "wrong-word"})
    assert "401" in said and "wrong-word" not in said
    for store in ("one", "two"):
        build(private, env={"STORE": str(private / store), "WORD": "hunter2"})
        assert (private / store / "g/b/1/b-1.jar").exists()
    private.write({"home/.m2/settings.xml": settings.replace("${env.WORD}</password>", "hunter2</pass>")})
    said = failure(private, "build")
    assert "settings.xml:5" in said and "hunter2" not in said


def test_the_callers_authority_is_trusted_and_the_login_is_stored_nowhere(private, server):
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
    name = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    private.run(*f"openssl req -x509 {key} {name} -out own.pem".split(), check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(private / "own.pem", private / "key.pem")
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.start()
    login = 'credentials { username = "me"; password = "hunter" + "2" }'
    declare(
        private, 'packages { "g:a:1" }', f'new {{ url = "https://127.0.0.1:{server.server_port}/"; {login} }}'
    )
    assert "certif" in failure(private, "build")
    assert jars(private, env={"SSL_CERT_FILE": "own.pem"}) == ["a-1.jar", "b-1.jar"]
    cached = Path(private.environ["JKILN_CACHE"], "derived").glob("*/manifests/*")
    assert not any(b"hunter2" in data for data in (*private.tree().values(), *map(Path.read_bytes, cached)))


def test_add_edits_the_manifest_only_if_the_result_resolves(private):
    declare(private, '  // packages { "g:b:0" }')
    assert private.jkiln("add", "g:a:1").returncode == private.jkiln("add", "--test", "g:b:1").returncode == 0
    assert jars(private, "test") == ["a-1.jar", "b-1.jar"]
    before = private.tree()
    assert "g:a:jar:404" in failure(private, "add", "g:a:404")
    assert "not a Maven coordinate" in failure(private, "add", 'g:a:1" }')
    assert {
        name: data for name, data in private.tree().items() if not name.startswith("home")
    }.items() <= before.items()


@pytest.mark.parametrize("fault", ["missing", "invalid"])
def test_a_published_pom_that_maven_cannot_use_gets_a_note(private, fault):
    deploy(private / "remote", "g:a:1", "g:b")  # with no version
    if fault == "missing":
        (private / "remote/g/a/1/a-1.pom").unlink()
    declare(private, 'packages { "g:a:1" }')
    done = private.jkiln("deps", "--class-path", "compile", check=True)
    assert "the dependencies of g:a:1 are left out" in done.stderr and "b-1.jar" not in done.stdout


@pytest.mark.parametrize("content", ["", "<project>"])
def test_a_damaged_parent_pom_is_not_locked(private, content):
    deploy(private / "remote", "g:parent:1", "g:b:1", inside="<packaging>pom</packaging>")
    child = pom("g:a:1", f"<parent>{tags('g:parent:1')}</parent>")
    checksum = hashlib.sha1(child.encode()).hexdigest()
    private.write({"remote/g/a/1/a-1.pom": child, "remote/g/a/1/a-1.pom.sha1": checksum})
    declare(private, 'packages { "g:a:1" }')
    assert jars(private) == ["a-1.jar", "b-1.jar"]
    (private / "jkiln.lock").unlink()
    private.write({"home/.m2/repository/g/parent/1/parent-1.pom": content})
    done = private.jkiln("deps", "--class-path", "compile")
    assert done.returncode == 1 and "is damaged" in done.stderr and "parent-1.pom" in done.stderr
    assert not (private / "jkiln.lock").exists()
