"""One task for each jar that a manifest asks for: of classes, runnable, of sources or of Javadoc."""

from __future__ import annotations

import dataclasses
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from jkiln.classfile import manifest as manifests
from jkiln.classfile.jarwriter import write_jar
from jkiln.compile import argfiles
from jkiln.compile.options import parse
from jkiln.diagnostics import JkilnError
from jkiln.files.bounded import read_bounded
from jkiln.files.globs import glob_pattern
from jkiln.files.publish import File, publish, single
from jkiln.jvm.process import run_verbatim
from jkiln.jvm.sourcejar import tool_environ
from jkiln.project.build import Build
from jkiln.project.classpath import ClassPath, Purpose, class_path
from jkiln.project.launching import main_class
from jkiln.project.libraries import Library
from jkiln.project.merging import Merger
from jkiln.project.model import MAIN, Artifact, Packaging, Project, SourceSet
from jkiln.project.modules import lay_out
from jkiln.project.resources import read_resources
from jkiln.project.roots import source_roots
from jkiln.project.tasks import RecordedTask
from jkiln.project.trees import Selection, digest_of, scan
from jkiln.toolchain.jdk import find_jdk

_SUMMARIES = {
    Packaging.JAR: "a jar",
    Packaging.RUNNABLE: "a runnable jar, with its dependencies",
    Packaging.SOURCES: "a jar of sources",
    Packaging.JAVADOC: "a jar of Javadoc",
}


class Package(RecordedTask):
    def __init__(self, project: Project, artifact: Artifact) -> None:
        self._artifact = artifact
        self.sets = [project.sets[name] for name in (*artifact.sets, *artifact.versioned_sets)]
        self._prefixes = {
            project.sets[name]: f"META-INF/versions/{project.sets[name].release}/"
            for name in artifact.versioned_sets
        }
        reads = [resource.files for resource in artifact.resources]
        reads += [Selection(artifact.manifest_file)] if artifact.manifest_file else []
        if artifact.packaging in (Packaging.SOURCES, Packaging.JAVADOC):
            reads += (
                root for source_set in self.sets for root in (*source_set.roots, source_set.generated_sources)
            )
        summary = f"write {_SUMMARIES[artifact.packaging]}"
        super().__init__(artifact.key, project, summary, reads, [Selection(artifact.path)])
        self._settings = digest_of(
            artifact, project.entrypoints, project.jvm, [(s.flags, s.release) for s in self.sets]
        )

    def _contents(self, build: Build) -> ClassPath:
        """What goes in, or for Javadoc what is seen."""
        packaging = self._artifact.packaging
        items: list[SourceSet | Library] = [*self.sets]
        items += (s for member in self._artifact.members for s in build.workspace.member(member).exported)
        if packaging in (Packaging.RUNNABLE, Packaging.JAVADOC):
            purpose = Purpose.RUN if packaging is Packaging.RUNNABLE else Purpose.COMPILE
            items += (item for s in self.sets for item in class_path(build, self.project, s, purpose).items)
        return ClassPath(tuple(dict.fromkeys(items)))

    def inputs(self, build: Build) -> Iterable[bytes]:
        generated = (bindings.digest for s in self.sets for bindings in build.generated(s))
        return [self._settings, *generated, *self._contents(build).content(build)]

    def produce(self, build: Build) -> str:
        artifact, merger = self._artifact, Merger()
        for resource in artifact.resources:
            if not os.path.exists(resource.files.base):
                name = os.path.relpath(resource.files.base, self.project.folder)
                raise self.project.manifest.error(("artifacts", name), f"the resource {name} does not exist")
        merger.add(read_resources(artifact.resources, build))
        if artifact.packaging is Packaging.SOURCES:
            merger.add(self._sources(build))
        elif artifact.packaging is Packaging.JAVADOC:
            merger.add(self._javadoc(build))
        else:
            for item in self._contents(build).items:
                foreign = item not in self.sets
                if isinstance(item, SourceSet):
                    prefix = self._prefixes.get(item, "")
                    for tree in map(build.tree, item.outputs):
                        merger.add({prefix + name: tree.read(name) for name in tree.files}, foreign)
                else:
                    merger.add_library(item.path)
        excluded = [glob_pattern(glob.lstrip("/")).fullmatch for glob in artifact.excludes]
        entries = {
            name: data for name, data in merger.entries.items() if not any(test(name) for test in excluded)
        }
        if artifact.packaging is Packaging.RUNNABLE:
            for prefix in ("", *self._prefixes.values()):
                entries.pop(
                    f"{prefix}module-info.class", None
                )  # it would require modules that are now inside
        manifest = self._manifest(build, entries, merger.multi_release or bool(self._prefixes))
        if artifact.packaging is Packaging.RUNNABLE:
            self._check_start(build, manifest, entries)
        jar = write_jar(entries, manifest, artifact.compress)
        publish([single(artifact.path, jar)])
        return f"wrote {artifact.path}"

    def _check_start(self, build: Build, manifest: manifests.Manifest, entries: dict[str, bytes]) -> None:
        attributes = {name.lower(): value for name, value in manifest.main}
        start = attributes["main-class"]
        name = f"{start.replace('.', '/')}.class"
        if "class-path" not in attributes and not any(
            p + name in entries for p in ("", *self._prefixes.values())
        ):
            place = self.project.manifest.place(f'"{start}"')
            build.observer.notice(f"{place}: the jar will not run, since it has no class {start}")

    def _manifest(self, build: Build, entries: dict[str, bytes], multi_release: bool) -> manifests.Manifest:
        artifact = self._artifact
        if artifact.manifest_file:
            content = read_bounded(artifact.manifest_file, manifests.MOST_BYTES, artifact.manifest_file)
            manifest = manifests.parse(content, artifact.manifest_file)
        else:
            manifest = manifests.parse(entries.get(manifests.PATH, b""), manifests.PATH)
        manifest = manifest.with_attributes({"Multi-Release": "true"} if multi_release else {})
        manifest = manifest.with_attributes(artifact.attributes)
        main = artifact.main
        if artifact.packaging is Packaging.RUNNABLE and not any(
            n.lower() == "main-class" for n, _ in manifest.main
        ):
            main = main or main_class(build, self.project, self.project.sets[MAIN])
        return manifest.with_attributes({"Main-Class": main} if main else {})

    def _bindings(self, build: Build) -> dict[str, bytes]:
        generated = (bindings for source_set in self.sets for bindings in build.generated(source_set))
        return {path: text.encode() for bindings in generated for path, text in bindings.sources.items()}

    def _sources(self, build: Build) -> dict[str, bytes]:
        entries = self._bindings(build)
        for source_set in self.sets:
            for selection in (source_set.generated_sources, *source_set.roots):
                for root, paths in source_roots(build.tree(selection)).items():
                    entries |= {
                        Path(path).relative_to(root).as_posix(): Path(path).read_bytes() for path in paths
                    }
        return entries

    def _javadoc(self, build: Build) -> dict[str, bytes]:
        sources = [path for source_set in self.sets for path in build.sources(source_set, ".java")]
        sources += (
            path
            for source_set in self.sets
            for path in build.tree(source_set.generated_sources).paths(".java")
        )
        bindings = self._bindings(build)
        if not sources and not bindings:
            return {}
        first = self.sets[0]
        layout = lay_out(
            build, self.project, first, class_path(build, self.project, first, Purpose.COMPILE), False
        )
        seen = layout.class_path if layout.module else self._contents(build).paths(build, False)
        with tempfile.TemporaryDirectory(prefix="jkiln-") as scratch:
            pages = os.path.join(scratch, "pages")
            written = [
                File(os.path.join(scratch, "bindings", path), text, scratch)
                for path, text in bindings.items()
            ]
            publish(written)
            sources += (file.path for file in written)
            words = [
                "-d",
                pages,
                "-quiet",
                "-notimestamp",
                "-Xdoclint:none",
                "-encoding",
                "UTF-8",
                *layout.options,
            ]
            words += ("--class-path", os.pathsep.join(seen or [scratch]))
            words += ("--module-path", os.pathsep.join(layout.module_path)) if layout.module_path else ()
            words += ("--release", str(first.release)) if first.release else ()
            words += _javadoc_flags(first)
            arguments = Path(scratch, "arguments")
            arguments.write_bytes(os.fsencode(argfiles.render([*words, *sources])))
            javadoc = [
                find_jdk(build.caller).executable("javadoc"),
                "-J-XX:TieredStopAtLevel=1",
                f"@{arguments}",
            ]
            run = run_verbatim(
                javadoc,
                dataclasses.replace(
                    build.caller_in(self.project), environ=tool_environ(build.caller.environ)
                ),
            )
            build.observer.printed(run.transcript)
            if run.exit_code:
                raise JkilnError("javadoc found errors")
            tree = scan(Selection(pages))
            return {name: tree.read(name) for name in tree.files}


def _javadoc_flags(source_set: SourceSet) -> list[str]:
    """Those of javac's that decide whether the sources can be read at all."""
    shared = (
        "--enable-preview",
        "--add-exports",
        "--add-modules",
        "--add-reads",
        "--limit-modules",
        "--source",
        "--release",
    )
    return [word for option in parse(source_set.flags) if option.name in shared for word in option.words]
