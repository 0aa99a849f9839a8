"""Real libraries and peer tools for benchmarks and tests, fetched once into jkiln's cache.

Maven itself fetches the libraries, so that nothing here depends on the resolver under test.
"""

from __future__ import annotations

import hashlib
import os
import ssl
import struct
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

from jkiln.caller import Caller
from jkiln.toolchain import conda
from jkiln.toolchain.cache import build_once, cache_root
from jkiln.toolchain.jdk import find_jdk
from jkiln.toolchain.pins import MAVEN, Tool
from jkiln.toolchain.tools import tool_home

CALLER = Caller(Path.cwd(), dict(os.environ))
FOLDER = (cache_root(CALLER) / "corpus").resolve()
DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"


@dataclass(frozen=True)
class Library:
    title: str
    coordinate: str
    dependencies: tuple[str, ...] = ()

    @property
    def root(self) -> Path:
        return unpacked_sources(self.coordinate)

    @property
    def sources(self) -> list[Path]:
        """Every source but the module's descriptor, in a fixed order."""
        return sorted(path for path in self.root.rglob("*.java") if path.name != "module-info.java")

    @property
    def class_path(self) -> list[Path]:
        return jars(*self.dependencies) if self.dependencies else []


COMMONS_LANG = Library("Commons Lang", "org.apache.commons:commons-lang3:3.20.0")
COMMONS_IO = Library("Commons IO", "commons-io:commons-io:2.21.0")
GUAVA = Library(
    "Guava",
    "com.google.guava:guava:33.5.0-jre",
    (
        "com.google.guava:failureaccess:1.0.3",
        "org.jspecify:jspecify:1.0.0",
        "com.google.errorprone:error_prone_annotations:2.41.0",
        "com.google.j2objc:j2objc-annotations:3.1",
    ),
)


def jdk_home() -> Path:
    return find_jdk(CALLER).home


def jdk_tool(name: str) -> str:
    return find_jdk(CALLER).executable(name)


def maven(*arguments: str, cwd: Path) -> subprocess.CompletedProcess[str]:
    """Runs the pinned Maven on the bundled JDK."""
    command = [str(tool_home(MAVEN, CALLER) / "bin" / "mvn"), "--batch-mode", *arguments]
    return subprocess.run(command, cwd=cwd, env=maven_environ(), capture_output=True, text=True)


def maven_environ() -> dict[str, str]:
    """Maven trusts the certificates that this machine does, as pip does, and not only the JDK's own."""
    store = build_once(FOLDER / "trusted.jks", _write_trust_store, CALLER)
    options = f"-Djavax.net.ssl.trustStore={store}" if store.stat().st_size else ""
    return {**os.environ, "JAVA_HOME": str(jdk_home()), "MAVEN_OPTS": options}


def _write_trust_store(scratch: Path) -> Path:
    """Java's JKS format. Its closing digest is checked only against a password, and none is given."""
    certificates = ssl.create_default_context().get_ca_certs(binary_form=True)
    entries = [
        struct.pack(">IH5sQH5sI", 2, 5, b"%05d" % number, 0, 5, b"X.509", len(certificate)) + certificate
        for number, certificate in enumerate(certificates)
    ]
    content = struct.pack(">III", 0xFEEDFEED, 2, len(entries)) + b"".join(entries) + bytes(20)
    (scratch / "store").write_bytes(content if entries else b"")
    return scratch / "store"


def jars(*coordinates: str) -> list[Path]:
    """The class path of `group:name:version[:classifier]` coordinates, with what they depend on."""

    def build(scratch: Path) -> Path:
        (scratch / "pom.xml").write_text(_pom(coordinates))
        goals = (f"{DEPENDENCY_PLUGIN}:copy-dependencies", f"{DEPENDENCY_PLUGIN}:build-classpath")
        options = ("-DoutputDirectory=jars", "-Dmdep.outputFile=jars/order.txt")
        done = maven("--quiet", *goals, *options, cwd=scratch)
        if done.returncode:
            raise RuntimeError(f"Maven cannot fetch {coordinates}:\n{done.stdout}{done.stderr}")
        return scratch / "jars"

    key = hashlib.sha256(" ".join(coordinates).encode()).hexdigest()[:16]
    folder = build_once(FOLDER / f"jars-{key}", build, CALLER)
    return [folder / Path(jar).name for jar in (folder / "order.txt").read_text().split(os.pathsep)]


def unpacked_sources(coordinate: str) -> Path:
    def build(scratch: Path) -> Path:
        with zipfile.ZipFile(jars(f"{coordinate}:sources")[0]) as archive:
            archive.extractall(scratch / "sources")
        return scratch / "sources"

    return build_once(FOLDER / coordinate.replace(":", "_"), build, CALLER)


def jdk_sources(module: str) -> Path:
    """One module of the bundled JDK's src.zip."""

    def build(scratch: Path) -> Path:
        with zipfile.ZipFile(jdk_home() / "lib" / "src.zip") as archive:
            archive.extractall(
                scratch, [name for name in archive.namelist() if name.startswith(f"{module}/")]
            )
        return scratch / module

    return build_once(FOLDER / f"jdk-{find_jdk(CALLER).version}" / module, build, CALLER)


def peer(name: str, version: str, with_dependencies: bool = False) -> Path:
    """The prefix of a program from conda-forge, such as Gradle or Bazel."""
    tool = Tool(name, version, "a peer", (f"{name}=={version}",), "", with_dependencies)
    prefix = FOLDER / f"{name}-{version}"
    return build_once(prefix, lambda scratch: conda.fetch(tool, CALLER, scratch, prefix), CALLER)


def _pom(coordinates: tuple[str, ...]) -> str:
    tags = ("groupId", "artifactId", "version", "classifier")
    dependencies = "".join(
        "<dependency>"
        + "".join(f"<{tag}>{part}</{tag}>" for tag, part in zip(tags, coordinate.split(":"), strict=False))
        + "</dependency>"
        for coordinate in coordinates
    )
    return (
        "<project><modelVersion>4.0.0</modelVersion><groupId>jkiln</groupId><artifactId>corpus</artifactId>"
        f"<version>1</version><dependencies>{dependencies}</dependencies></project>"
    )
