"""The changes that edits may have made, told from outlines alone: a compile that fails leaves no classes to compare.

A member may have changed if its tokens have, or if it mentions a *rebound* name: that of a class that came or went,
of a changed import, or of a field that may have changed. The last reaches constants in sources that were not edited.
Where a class's head may have changed, there is no forecast.
"""

from __future__ import annotations

from jkiln.compile.incremental.failure import Unsure
from jkiln.compile.incremental.impact import Changes
from jkiln.compile.incremental.shapes import MemberShape
from jkiln.compile.incremental.sources import Source
from jkiln.header.outline import BODY_MARK, MemberKind, MemberOutline, Outline, TypeKind, TypeOutline
from jkiln.jvm.trace import SWITCH


class Forecast:
    def __init__(self) -> None:
        self.changes = Changes()
        self._rebound: set[str] = set()

    def settle(self, versions: list[tuple[Source | None, Source]]) -> None:
        """Takes the sources that are compiled, edited or not, each with its version of the last success."""
        count = -1
        while count != len(self._rebound):
            count = len(self._rebound)
            for old, new in versions:
                self._add_source(None if old is None else _outline(old), _outline(new))

    def _add_source(self, before: Outline | None, after: Outline) -> None:
        if not after.types and before != after:
            raise Unsure("a package's declaration changed")
        was = {declared.binary_name: declared for declared in before.types} if before else {}
        now = {declared.binary_name: declared for declared in after.types}
        imports = set(before.imports) ^ set(after.imports) if before else set()
        if before and (
            before.package_tokens != after.package_tokens
            or len(now) != len(after.types)
            or any(each.on_demand or each.module for each in imports)
            or any(was[name].outer is None for name in was.keys() - now.keys())
            or (was.keys() != now.keys() and any("sealed" in each.head for each in after.types))
        ):
            raise Unsure("what a source declares or imports changed widely")
        for name in was.keys() ^ now.keys():
            declared = was.get(name) or now[name]
            self._rebound.add(declared.simple_name)
            self.changes.add_class(name)
            if declared.outer is not None:
                self._add(declared.outer, declared.simple_name)
        rebound = self._rebound | {each.name.rpartition(".")[2] for each in imports}
        for name in was.keys() & now.keys():
            self._add_type(was[name], now[name], rebound)

    def _add_type(self, was: TypeOutline, now: TypeOutline, rebound: set[str]) -> None:
        changed = [member for member in now.members if not rebound.isdisjoint(member.tokens)]
        if was.members != now.members:
            changed += _differing(was.members, now.members)
        # An annotation's elements are part of its head, and the bodies of an enum's constants decide its modifiers.
        shapes_head = now.kind is TypeKind.ANNOTATION or any(
            member.tokens[-1] == BODY_MARK for member in (*was.members, *now.members)
        )
        if was.head != now.head or not rebound.isdisjoint(now.head) or (changed and shapes_head):
            raise Unsure(f"the head of {now.simple_name} may have changed")
        owner = now.binary_name
        for member in changed:
            if member.kind is MemberKind.CONSTRUCTOR:  # even a private one takes the default one's place
                self._add(owner, f"<init>{owner}", inheritable=True)
            elif member.kind is MemberKind.METHOD:
                functional = now.kind is TypeKind.INTERFACE and not (member.private or member.static)
                self._add(owner, member.name, not member.private, functional)
            else:
                self._rebound.add(member.name)
                self._add(owner, member.name)
                if member.kind is MemberKind.ENUM_CONSTANT:
                    self._add(owner, SWITCH)

    def _add(self, owner: str, name: str, inheritable: bool = False, functional: bool = False) -> None:
        self.changes.add_member(owner, MemberShape(name, b"", frozenset(), inheritable, functional), owner)


def _outline(source: Source) -> Outline:
    if source.outline is None:
        raise Unsure(f"the declarations of {source.name} cannot be read")
    return source.outline


def _differing(was: tuple[MemberOutline, ...], now: tuple[MemberOutline, ...]) -> list[MemberOutline]:
    """Those that came, went or moved."""
    kept = set(was) & set(now)
    before, after = ([member for member in members if member in kept] for members in (was, now))
    moved = [*before, *after] if len(before) != len(after) else []
    moved += (one for one, other in zip(before, after, strict=False) if one != other)
    return [*(set(was) ^ set(now)), *moved]
