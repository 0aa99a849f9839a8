"""Evaluates Pkl with Apple's own implementation in the hosted JVM, and notes all that it read.

A module can reach the standard library, files, the caller's environment and one folder of schema modules.
It cannot reach the network.
"""

from __future__ import annotations

import codecs
import contextlib
import difflib
import hashlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from jkiln.caller import Caller
from jkiln.diagnostics import ExitCode, JkilnError, suggestion
from jkiln.files.stamps import Stamp, stamp
from jkiln.jvm import host
from jkiln.jvm.contextloader import as_context_loader
from jkiln.jvm.maven import Coordinate, Resolver, Sources
from jkiln.toolchain import places
from jkiln.toolchain.cache import build_once, cache_root

PKL = Coordinate("org.pkl-lang", "pkl-config-java-all", "0.30.2")
PKL_SHA256 = "ce4fe4a0e18186cfd1f6027f2b51e7fcee371e7fe74d4595dfcd9029c4a1c388"
SCHEME = "elide"
TIMEOUT_SECONDS = 60
MOST_BYTES = 16 << 20  # of one module or resource

_FRAME = re.compile(r"^(\d+) \| (.*)\n( *\^+)\n\s*at .*?\((file:\S+?)(?:, line \d+)?\)$", re.MULTILINE)
_whole: set[Stamp | None] = set()  # of the copies of Pkl's jar that have been checked


@dataclass
class Reads:
    """What an evaluation depended on. A file's entry is what `observe` said just before Pkl read it."""

    files: dict[str, str] = field(default_factory=dict)
    variables: set[str] = field(default_factory=set)
    all_variables: bool = False


class Unplaced(JkilnError):
    """An error for which Pkl knows no line. `trail` holds words that lead to it in the module."""

    def __init__(self, message: str, hint: str | None, trail: Sequence[str]) -> None:
        super().__init__(message, hint)
        self.trail = trail


def pkl_jar(caller: Caller, offline: bool) -> Path:
    def fetch(scratch: Path) -> Path:
        if caller.progress is not None:
            print(f"Fetching Pkl {PKL.version} (10 MB)", file=caller.progress, flush=True)
        with contextlib.closing(Resolver(Sources(offline=offline), caller)) as resolver:
            ((_, path),) = resolver.fetch([PKL])
        content = Path(path).read_bytes()
        if hashlib.sha256(content).hexdigest() != PKL_SHA256:
            message = f"{path} does not have the SHA-256 that jkiln expects of Pkl {PKL.version}"
            raise JkilnError(message, "delete it to fetch it again", ExitCode.SYSTEM)
        (scratch / "pkl.jar").write_bytes(content)
        return scratch / "pkl.jar"

    jar = Path(places.tool_prefix(str(cache_root(caller)), "pkl", PKL.version), "pkl.jar")
    return build_once(jar, fetch, caller, _is_whole)


def _is_whole(jar: Path) -> bool:
    try:
        seen = stamp(jar)
        if seen is None or seen not in _whole:
            if hashlib.sha256(jar.read_bytes()).hexdigest() != PKL_SHA256:
                return False
            _whole.add(seen)
    except FileNotFoundError:
        return False
    return True


def evaluate(
    module: str, expression: str, schema: Path, observe: Callable[[str], str], caller: Caller, offline: bool
) -> tuple[str, Reads]:
    """The value of a string expression in the file `module`. `schema` holds the `elide:` modules."""
    loader = host.class_loader([pkl_jar(caller, offline)], caller)
    world = _World(loader, os.path.dirname(module), schema, observe)
    java = world.java
    # Truffle has no optimising runtime here, and would say so on the process's own stream.
    java("java.lang.System").setProperty("polyglot.engine.WarnInterpreterOnly", "false")
    java("java.lang.System").setProperty("polyglotimpl.AttachLibraryFailureAction", "ignore")
    with as_context_loader(loader):
        evaluator = world.evaluator(caller)
        try:
            source = java("org.pkl.core.ModuleSource").uri(java("java.io.File")(module).toPath().toUri())
            answer = world.catching().invokeWithArguments([evaluator, source, expression])
        finally:
            evaluator.close()
    if isinstance(answer, java("java.util.Optional")):
        kind, _, report = _text(answer.get()).partition(": ")
        if kind == "java.lang.StackOverflowError":
            raise JkilnError(f"{module}: its expressions or objects are nested too deeply")
        raise world.refusal or _explain(report or kind, schema)
    return _text(answer), world.reads


def _text(string: Any) -> str:
    return bytes(string.getBytes("UTF-8")).decode()


class _World:
    """All that one evaluation can see."""

    def __init__(self, loader: Any, folder: str, schema: Path, observe: Callable[[str], str]) -> None:
        self._loader = loader
        self._folder = folder
        self._schema = schema
        self._observe = observe
        self.reads = Reads()
        self.refusal: JkilnError | None = None

    def java(self, name: str) -> Any:
        return host.java_class(name, self._loader)

    def _proxy(self, interface: str, **methods: Callable[..., Any]) -> Any:
        import jpype

        return jpype.JProxy(self.java(f"org.pkl.core.{interface}"), dict=methods)

    def evaluator(self, caller: Caller) -> Any:
        java = self.java
        files = java("org.pkl.core.resource.ResourceReaders").file()
        variables = {name: value for name, value in caller.environ.items() if _is_text(name + value)}
        watcher = self._proxy(
            "SecurityManager",
            checkResolveModule=lambda uri: self._note(uri, ("pkl", "file", "repl", SCHEME)),
            checkImportModule=lambda importer, uri: None,
            checkReadResource=lambda uri: self._note(uri, ("file", "env", "prop")),
            checkResolveResource=self._note_listing,
        )
        reader = self._proxy(
            "resource.ResourceReader",
            getUriScheme=lambda: "file",
            read=self._resource,
            hasHierarchicalUris=lambda: True,
            isGlobbable=lambda: True,
            hasElement=files.hasElement,
            listElements=files.listElements,
        )
        return (
            java("org.pkl.core.EvaluatorBuilder")
            .unconfigured()
            .setStackFrameTransformer(java("org.pkl.core.StackFrameTransformers").empty)
            .setSecurityManager(watcher)
            .setHttpClient(java("org.pkl.core.http.HttpClient").dummyClient())
            .setTimeout(java("java.time.Duration").ofSeconds(TIMEOUT_SECONDS))
            .addModuleKeyFactory(java("org.pkl.core.module.ModuleKeyFactories").standardLibrary)
            .addModuleKeyFactory(self._proxy("module.ModuleKeyFactory", create=self._module))
            .addResourceReader(reader)
            .addResourceReader(java("org.pkl.core.resource.ResourceReaders").environmentVariable())
            .addResourceReader(java("org.pkl.core.resource.ResourceReaders").externalProperty())
            .setEnvironmentVariables(java("java.util.HashMap")(variables))
            .build()
        )

    def catching(self) -> Any:
        """`Evaluator.evaluateExpression`, returning what it would throw as an optional text.

        Pkl's lexer quotes half of a surrogate pair, and JPype aborts the process on such an exception.
        """
        handles = self.java("java.lang.invoke.MethodHandles")

        def method(owner: str, name: str, *parameters: str) -> Any:
            found = self.java(owner).class_.getMethod(name, *map(self.java, parameters))
            return handles.publicLookup().unreflect(found)

        call = method(
            "org.pkl.core.Evaluator", "evaluateExpression", "org.pkl.core.ModuleSource", "java.lang.String"
        )
        describe = method("java.lang.Throwable", "toString")
        wrap = method("java.util.Optional", "of", "java.lang.Object")
        signature = self.java("java.lang.invoke.MethodType").methodType
        wrap = wrap.asType(signature(self.java("java.lang.Object"), self.java("java.lang.String")))
        return handles.catchException(
            call, self.java("java.lang.Throwable"), handles.filterReturnValue(describe, wrap)
        )

    def _path(self, uri: Any) -> str:
        """`file:.version`, which has no root, belongs to the manifest's folder."""
        return os.path.join(
            self._folder, str(uri.getSchemeSpecificPart() if uri.isOpaque() else uri.getPath())
        )

    def _note(self, uri: Any, allowed: tuple[str, ...]) -> None:
        scheme = str(uri.getScheme())
        if scheme not in allowed:
            message = f"a manifest is evaluated without network access, and cannot use `{scheme}:`"
            self.refusal = Unplaced(message, None, [str(uri)])
            raise self.java("org.pkl.core.SecurityManagerException")(message)
        if scheme == "file":
            self.reads.files.setdefault(self._path(uri), self._observe(self._path(uri)))
        elif scheme == "env":
            self.reads.variables.add(str(uri.getSchemeSpecificPart()))

    def _note_listing(self, uri: Any) -> None:
        self._note(uri, ("file", "env", "prop"))
        self.reads.all_variables |= uri.getScheme() == "env"

    def _content(self, path: str) -> bytes | None:
        try:
            with open(path, "rb") as file:
                content = file.read(MOST_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise self._refuse(f"cannot read {path}: {error.strerror}") from None
        if len(content) > MOST_BYTES:
            raise self._refuse(f"{path} is larger than a manifest's limit of {MOST_BYTES >> 20} MiB")
        return content.removeprefix(codecs.BOM_UTF8)

    def _refuse(self, message: str) -> Any:
        self.refusal = JkilnError(message)
        return self.java("java.io.IOException")(message)

    def _resource(self, uri: Any) -> Any:
        content = self._content(self._path(uri))
        found = None if content is None else self.java("org.pkl.core.resource.Resource")(uri, content)
        return self.java("java.util.Optional").ofNullable(found)

    def _module(self, uri: Any) -> Any:
        keys, optional = self.java("org.pkl.core.module.ModuleKeys"), self.java("java.util.Optional")
        if uri.getScheme() == SCHEME:
            name = str(uri.getSchemeSpecificPart()).lstrip("/")
            known = os.listdir(self._schema)
            if name in known:
                text = (self._schema / name).read_text(encoding="utf-8")
            elif difflib.get_close_matches(name, known, cutoff=0.85):
                self.refusal = Unplaced(f"there is no module `{uri}`", suggestion(name, known), [str(uri)])
                return optional.empty()
            else:
                text = ""  # one that only blocks which are never evaluated can use
            uri = self.java("java.net.URI")(SCHEME, None, f"/{name}", None)  # Pkl names an import after this
            return optional.of(keys.synthetic(uri, uri, uri, text, True))
        if uri.getScheme() != "file":
            self._note(uri, ("pkl", "repl"))
            return optional.empty()
        self._note(uri, ("file",))
        path = self._path(uri)
        key = keys.file(self.java("java.io.File")(path).toPath().toUri())
        content = self._content(path)
        if content is None:
            return optional.of(key)
        try:
            return optional.of(keys.cached(key, content.decode().replace("\r\n", "\n")))
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise self._refuse(f"{path}:{line}: Pkl files must be saved as UTF-8") from None


def _is_text(text: str) -> bool:
    return re.search("[\ud800-\udfff]", text) is None


def _explain(report: str, schema: Path) -> JkilnError:
    """Cuts Pkl's report down to its message and the first place in it that is the user's."""
    summary = re.split(r"\n\n(?=\d+ \| |at )", report.removeprefix("\u2013\u2013 Pkl Error \u2013\u2013\n"))[
        0
    ].strip()
    summary = re.sub(r" in (module|object of type) `[^`]*`", "", summary)[:2000]
    hint = None
    if missing := re.match(r"Cannot find (?:property|type|method) `(?:[^`]*\.)?([^`]+)`", summary):
        listed = re.split(r"Available properties[^\n]*\n|Did you mean any of the following\?\n", report)[1:]
        names = [re.split(r"\W", name)[0] for name in "".join(listed).split()]
        if summary.startswith("Cannot find type"):
            texts = (file.read_text(encoding="utf-8") for file in schema.iterdir())
            names = [name for text in texts for name in re.findall(r"(?m)^(?:open )?class (\w+)", text)]
        hint = suggestion(missing[1], names) or (f"the names here are {', '.join(names)}" if names else None)
    elif absent := re.match(r"Cannot find module import `(\w+)`", summary):
        if f"{absent[1]}.pkl" in os.listdir(schema):
            hint = f'after the amends line, add: import "elide:{absent[1]}.pkl" as {absent[1]}'
    elif summary.startswith("Expected value of type `elide.project`"):
        summary = 'a manifest must start with: amends "elide:project.pkl"'
    frame = _FRAME.search(report)
    if frame is None:
        path = re.search(r"when rendering path `([^`]*)`", report)
        return Unplaced(summary, hint, re.findall(r'\w+|"[^"]*"', path[1])[1:-1] if path else [])
    number, line, carets, uri = frame.groups()
    excerpt = "" if "password" in line else f"\n{number} | {line}\n{carets}"
    return JkilnError(f"{unquote(urlsplit(uri).path)}:{number}: {summary}{excerpt}", hint)
