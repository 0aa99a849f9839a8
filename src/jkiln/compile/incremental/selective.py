"""Brings a state up to date by compiling some of its sources.

A source whose outline is unchanged had only its bodies edited, and nobody else can tell. After any other change the
classes that come out are compared with the earlier ones, and the sources that could see a difference are added for
another *round*. Each round compiles all the chosen sources together against the earlier classes of the rest, so the
last one has seen nothing stale that matters.

A round with errors leaves no classes to compare. Then a forecast takes the comparison's place, and the result is the
failed run of a clean compile, not a new state.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from jkiln.caller import Caller
from jkiln.compile import shards
from jkiln.compile.incremental import failure
from jkiln.compile.incremental.failure import Unsure, errors_in, errors_of
from jkiln.compile.incremental.forecast import Forecast
from jkiln.compile.incremental.impact import Changes
from jkiln.compile.incremental.ledger import Ledger
from jkiln.compile.incremental.libraries import Paths
from jkiln.compile.incremental.order import keeps_order
from jkiln.compile.incremental.partial import NeedsFull, PartialJavac
from jkiln.compile.incremental.sources import Source, is_descriptor, size_of
from jkiln.compile.incremental.state import (
    State,
    by_source,
    emptied_packages,
    hollow_packages,
    may_name_hidden,
    name_clash,
    package_of,
    prints_alike,
    unnameable_class,
    updated_packages,
)
from jkiln.compile.options import CommandLine
from jkiln.compile.replay import order_matters
from jkiln.diagnostics import Severity
from jkiln.header.outline import MemberKind
from jkiln.jvm.job import HAS_ERRORS, Output, Run
from jkiln.jvm.locales import locale_of
from jkiln.jvm.trace import COMPACT, UNKEPT, Trace

MOST_ROUNDS = 6
SMALL_BYTES = 300_000  # below this, another round costs too little to give up over
# Before modules, javac prefers the JDK's class to one on the class path but not to a source.
_PLATFORM_PACKAGES = (
    "java/",
    "javax/",
    "sun/",
    "com/sun/",
    "jdk/",
    "org/w3c/",
    "org/xml/",
    "org/omg/",
    "org/ietf/",
)
_LITERALS = {"true", "false", "null"}
_BODIES = "only its bodies were edited"
_DECLARATIONS = "its declarations were edited"


class Update:
    def __init__(
        self,
        state: State,
        sources: Mapping[str, Source],
        paths: Paths,
        ledger: Ledger,
        line: CommandLine,
        caller: Caller,
        jobs: int | None,
    ) -> None:
        self._state, self._sources, self._paths = state, sources, paths
        self._line, self._caller = line, caller
        self._javac = PartialJavac(state, sources, ledger, line, caller, jobs)
        self._deleted = [name for name in state.sources if name not in sources]
        self.chosen: dict[str, str] = {}  # each with its reason
        lints = {
            word
            for flag in line.flags
            if flag.name.startswith("-Xlint")
            for word in re.split("[:,]", flag.name)[1:] or ["all"]
        }
        self._lints_overloads = not lints.isdisjoint(("all", "overloads"))
        self._suspects: set[str] = set()  # whose constants have been followed

    def run(self) -> State | Run:
        state = self._state
        fresh = [name for name, source in self._sources.items() if state.sources.get(name) is not source]
        if len(fresh) > 1 and (len(fresh) == len(self._sources) or self._is_most(fresh)):
            raise NeedsFull("most of the sources are new or edited")
        changes = Changes()
        self._libraries = state.libraries.refreshed(self._paths, changes)
        if contested := self._libraries.contested_class():
            raise NeedsFull(f"{contested} is on the paths both as a class and as a source")
        only_bodies = self._choose_edited() and not changes and not self._deleted
        same_order = only_bodies and list(self._sources) == list(state.sources)
        if same_order and not self.chosen and state.path_outline == self._paths.outline:
            return dataclasses.replace(state, libraries=self._libraries)
        self._order_is_current = state.order_is_current and (
            same_order or (not changes and self._keeps_order())
        )
        self._can_forecast = not changes and not self._deleted
        if any(self._sources[name].outline is None for name in self.chosen):
            run = self._compile()
            if run.exit_code:
                return self._failure(run)
        self._compare(changes, self._outputs_of(self._deleted), ())
        edited = (name for name, reason in self.chosen.items() if reason == _DECLARATIONS)
        changes.parameters.update(output.name.removesuffix(".class") for output in self._outputs_of(edited))
        self._choose_affected(changes)
        if not only_bodies:
            self._choose_warned_descriptor()
        for _ in range(MOST_ROUNDS):
            if not only_bodies:
                self._follow_constants()
            run = self._compile()
            if run.exit_code:
                return self._failure(run)
            if only_bodies:
                return self._next_state(run)
            changes = Changes()
            self._compare(changes, self._outputs_of([*self.chosen, *self._deleted]), run.outputs)
            changes.annotated = self._annotated_classes(self._merged_trace(run))
            changes.packages |= emptied_packages(state.trace, self._merged_trace(run))
            if not self._choose_affected(changes):
                return self._next_state(run)
        raise NeedsFull("the changes kept spreading")

    # Choosing

    def _choose_edited(self) -> bool:
        """Returns whether every edit was to bodies."""
        only_bodies = True
        for name, source in self._sources.items():
            old = self._state.sources.get(name)
            if old is source:
                continue
            if old is not None and source.outline is not None and source.outline == old.outline:
                self.chosen[name] = _BODIES
            else:
                self.chosen[name] = "it is new" if old is None else _DECLARATIONS
                only_bodies = False
        for name in (*self.chosen, *self._deleted):
            if is_descriptor(name) and self.chosen.get(name) != _BODIES:
                raise NeedsFull("the module's declaration changed")
        return only_bodies

    def _keeps_order(self) -> bool:
        state = self._state
        edited = (self._sources[name] for name in self.chosen)
        return list(self._sources) == list(state.sources) and keeps_order(state.trace, state.sources, edited)

    def _choose_warned_descriptor(self) -> None:
        """A package that it opens may have been empty until now."""
        for name in filter(is_descriptor, self._sources):
            file = self._state.trace.files[name]
            if file.entering or file.noisy_steps:
                self.chosen.setdefault(name, "its warnings may be about what changed")

    def _annotated_classes(self, trace: Trace) -> set[str]:
        """Those of the chosen sources that have or had a type annotation which no class file keeps."""
        versions = (trace.files, self._state.trace.files)
        names = (
            n for n in self.chosen if any(n in files and UNKEPT in files[n].uses.names for files in versions)
        )
        return {output.name.removesuffix(".class") for output in self._outputs_of(names)}

    def _outputs_of(self, names: Iterable[str]) -> list[Output]:
        return [output for name in names for output in self._state.outputs.get(name, ())]

    def _compare(self, changes: Changes, old: Iterable[Output], new: Iterable[Output]) -> None:
        before, after = (
            {o.name.removesuffix(".class"): o for o in outputs if o.name.endswith(".class")}
            for outputs in (old, new)
        )
        for name in before.keys() | after.keys():
            was, now = before.get(name), after.get(name)
            changes.compare(name, was and was.content, now and now.content)
            if was and now and was.source != now.source:  # a warning can name the file that a class is in
                changes.heads[name] = name

    def _choose_affected(self, changes: Changes) -> bool:
        """Returns whether it added any."""
        count = len(self.chosen)
        if changes:
            self._add_affected(changes)  # which may already show that spreading is not worth its time
            size = changes.size()
            changes.spread(lambda: (*self._state.classes(), *self._libraries.classes()))
            if changes.size() > size:
                self._add_affected(changes)
        return len(self.chosen) > count

    def _content_of(self, name: str) -> bytes:
        package, _, simple = name.rpartition("/")
        output = self._state.packages.get(package, {}).get(simple)
        return output.content if output else self._libraries.content(name)

    def _add_affected(self, changes: Changes) -> None:
        count, makes_headers = len(self.chosen), self._line.has("-h")
        for name, file in self._state.trace.files.items():
            if name in self.chosen or name not in self._sources:
                continue
            uses = file.uses
            reason = changes.reason(uses, package_of(file) if changes.names else "")
            if not reason and changes.quiet:
                reason = changes.reason_for_namesakes(uses, self._content_of)
            if not reason and makes_headers and any(o.name.endswith(".h") for o in self._state.outputs[name]):
                reason = changes.reason_for_native_header(uses)
            if not reason and self._lints_overloads:
                reason = changes.reason_for_overloads(uses)
            if not reason and changes.annotated and file.diagnostics():
                reason = changes.reason_for_wording(uses)
            if reason:
                self.chosen[name] = reason
        if len(self.chosen) > count and self._is_most(self.chosen):
            raise NeedsFull("the changes reach most of the sources")

    def _follow_constants(self) -> None:
        """Adds the sources whose constants are computed from those of the chosen that are computed themselves.

        Otherwise an edit that closes a cycle of constants would be compiled against a stale value from inside it.
        """
        while fresh := self.chosen.keys() - self._suspects:
            self._suspects |= fresh
            computed = {(owner, field) for name in fresh for owner, field, _ in self._computed_fields(name)}
            owners, fields = {owner for owner, _ in computed}, {field for _, field in computed}
            for name, file in self._state.trace.files.items() if computed else ():
                near = (
                    name not in self.chosen
                    and name in self._sources
                    and not owners.isdisjoint(file.uses.classes)
                )
                if near and any(fields & words for _, _, words in self._computed_fields(name)):
                    self.chosen[name] = "its constants are computed from some that may have changed"

    def _computed_fields(self, name: str) -> Iterator[tuple[str, str, set[str]]]:
        outline = self._sources[name].outline
        if outline is None:
            raise NeedsFull(f"the declarations of {name} cannot be read")
        for declared in outline.types:
            for member in declared.members:
                if member.kind is MemberKind.FIELD and "=" in member.tokens:
                    initializer = member.tokens[member.tokens.index("=") :]
                    if (
                        words := {word for word in initializer if word[0].isalpha() or word[0] in "_$"}
                        - _LITERALS
                    ):
                        yield declared.binary_name, member.name, words

    def _is_most(self, names: Iterable[str]) -> bool:
        return size_of(self._sources, names) > max(SMALL_BYTES, self._state.size * 0.6)

    # Compiling

    def _compile(self, enter_all: bool = False, spared: Collection[str] = ()) -> Run:
        return self._javac.compile(self.chosen.keys(), enter_all, spared)

    def _merged_trace(self, run: Run) -> Trace:
        assert run.trace is not None
        files = {**self._state.trace.files, **run.trace.files}
        for name in self._deleted:
            del files[name]
        return dataclasses.replace(run.trace, files=files, order=self._state.trace.order)

    def _check_names(self, trace: Trace) -> None:
        if clash := name_clash(trace):
            raise NeedsFull(clash)
        check_packages(trace, self._line)

    def _entering_changed(self, trace: Trace) -> bool:
        old = self._state.trace.files
        return any(n in old and len(old[n].entering) != len(trace.files[n].entering) for n in self.chosen)

    def _next_state(self, run: Run) -> State:
        state, trace = self._state, self._merged_trace(run)
        old_files = state.trace.files
        if any(
            name not in old_files or old_files[name].declared != trace.files[name].declared
            for name in self.chosen
        ):
            self._check_names(trace)
        if self._entering_changed(trace):
            self._order_is_current = False
        if not self._order_is_current and order_matters(trace):
            run = self._compile(enter_all=True)
            if run.trace is None or run.exit_code:
                raise NeedsFull(HAS_ERRORS)
            trace = dataclasses.replace(self._merged_trace(run), order=run.trace.order)
            self._order_is_current = True
        assert run.lookups is not None
        fresh = by_source(run.outputs, self.chosen)
        outputs = {name: fresh[name] if name in fresh else state.outputs[name] for name in self._sources}
        packages = updated_packages(
            state.packages, self._outputs_of([*self.chosen, *self._deleted]), run.outputs
        )
        if hidden := unnameable_class(trace, self.chosen, packages):
            raise NeedsFull(f"{hidden} may be a name that only its class file has")
        everything = tuple([output for each in outputs.values() for output in each])
        clean = dataclasses.replace(run, trace=trace, outputs=everything)
        if list(self._sources) == list(state.sources) and prints_alike(state.trace, trace, self.chosen):
            clean = dataclasses.replace(
                clean, transcript=state.run.transcript, diagnostics=state.run.diagnostics
            )
        else:
            clean = shards.assembled(clean, list(self._sources), self._caller)
        if clean.obstacle is not None:
            raise NeedsFull(clean.obstacle)
        libraries = self._libraries.adding(run.lookups)
        return State(
            state.settings, self._paths.outline, self._sources, outputs, packages, trace, self._order_is_current,
            libraries, clean,
        )  # fmt: skip

    # Failing

    def _failure(self, run: Run) -> Run:
        try:
            return self._failed_run(run)
        except Unsure as reason:
            raise NeedsFull(f"{HAS_ERRORS}, and {reason}") from None
        except RecursionError:
            raise NeedsFull(f"{HAS_ERRORS}, and classes extend one another too deeply") from None

    def _failed_run(self, run: Run) -> Run:
        assert run.trace is not None
        unfinished: set[str] = set()
        if any(errors_in(file.parsing) for file in run.trace.files.values()):
            trace = self._merged_trace(run)
        else:
            if self._choose_forecast():
                run = self._compile()
            entered_all = self._needs_all_entered(run)
            trace, unfinished = self._failed_trace(self._compile(enter_all=True) if entered_all else run)
            if not failure.needs_order(trace):
                trace = failure.in_any_order(trace)
            elif not entered_all and (not self._order_is_current or self._entering_changed(trace)):
                trace, unfinished = self._failed_trace(run := self._compile(enter_all=True))
            elif not entered_all:
                trace = dataclasses.replace(trace, order=self._state.trace.order)
        charset = locale_of(self._caller.environ).charset
        failed = failure.failed_run(trace, list(self._sources), unfinished, run.banner, charset)
        if self._line.has("-Werror") and any(
            each.severity is Severity.WARNING for each in failed.diagnostics
        ):
            raise Unsure("warnings count as errors")
        return failed

    def _choose_forecast(self) -> bool:
        """Returns whether it added any."""
        count, forecast = len(self.chosen), Forecast()
        if not self._can_forecast:
            raise Unsure("a source was deleted or the class path changed")
        while any(reason != _BODIES for reason in self.chosen.values()):
            forecast.settle([(self._state.sources.get(name), self._sources[name]) for name in self.chosen])
            if not self._choose_affected(forecast.changes):
                break
        return len(self.chosen) > count

    def _needs_all_entered(self, run: Run) -> bool:
        """Whether the errors could be others if the classes that stood in had been sources."""
        assert run.trace is not None
        for name, file in run.trace.files.items():
            source = self._sources[name]
            if not failure.is_worded_alike(file) or may_name_hidden(source, self._state.packages):
                return True
            # Another source's import can make javac enter one member class before the others.
            if len(file.entering) > 1 and (source.outline is None or len(source.outline.types) > 1):
                return True
        words = (file.uses.name_words for file in self._state.trace.files.values())
        return any(COMPACT in each or UNKEPT in each for each in words)

    def _failed_trace(self, run: Run) -> tuple[Trace, set[str]]:
        """With the run's order, and the nodes that javac did not get to generate.

        The first error keeps it from finishing any other source, so those without errors are compiled again.
        """
        assert run.trace is not None and run.lookups is not None
        trace = dataclasses.replace(self._merged_trace(run), order=run.trace.order)
        errors = [error for file in run.trace.files.values() for error in errors_of(file)]
        packages = {package for _, package in (*self._libraries.lookups.listed, *run.lookups.listed)}
        failure.check_independent(errors, hollow_packages(self._state, packages))
        self._check_new_names(trace)
        files, failing = dict(trace.files), set[str]()
        if not any(errors_in(file.entering) for file in run.trace.files.values()):
            for _ in range(MOST_ROUNDS):
                assert run.trace is not None
                files.update(run.trace.files)
                failing.update(name for name, file in run.trace.files.items() if errors_of(file))
                if not run.exit_code or failing == self.chosen.keys():
                    break
                run = self._compile(spared=failing)
                if run.trace and not all(map(failure.is_worded_alike, run.trace.files.values())):
                    raise Unsure("one hides another")
            else:
                raise Unsure("each hides another")
        unfinished = {node.id for name in failing for node in files[name].nodes if node.owner is None}
        return dataclasses.replace(trace, files=files), unfinished

    def _check_new_names(self, trace: Trace) -> None:
        """A failed compile does not record what its sources declare, so their outlines tell."""
        files, changed = dict(trace.files), False
        for name in self.chosen:
            outline, old = self._sources[name].outline, self._state.trace.files.get(name)
            if old is not None and (outline is None or not outline.types):
                files[name] = old
            elif outline is not None:
                tops = [each.binary_name.replace("/", ".") for each in outline.types if each.outer is None]
                declared = (f"{outline.package}.", *tops) if outline.package else tuple(tops)
                files[name] = files[name]._replace(declared=declared)
                changed = changed or old is None or old.declared != declared
        if changed:
            self._check_names(dataclasses.replace(trace, files=files))


def check_packages(trace: Trace, line: CommandLine) -> None:
    if (line.value("--release") or line.value("--source")) in ("8", "1.8"):
        for file in trace.files.values():
            if (package_of(file) + "/").startswith(_PLATFORM_PACKAGES):
                raise NeedsFull(f"the package {package_of(file).replace('/', '.')} may be one of the JDK's")
