"""Which sources could see a difference between two versions of some classes.

A source sees a class's head if the class is among its `Uses`, and a member if it also uses the member's name. It
can see more than it shows: the overloads that lost, a permitted subclass, the container of a repeated annotation.
So a changed head is carried on to every head and member that mentions the class.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from jkiln.compile.incremental.shapes import MemberShape, Shape, shape_of
from jkiln.jvm.trace import LAMBDA, MODULE, Uses

Classes = Callable[[], Iterable[tuple[str, bytes]]]


class Changes:
    """Each class maps to the one whose change reached it, for the explanation."""

    def __init__(self) -> None:
        self.heads: dict[str, str] = {}
        self.members: dict[str, dict[str, str]] = {}
        self.inherited: dict[str, str] = {}
        self.quiet: dict[str, dict[str, str]] = {}  # inherited methods that matter only beside a namesake
        self.functional: dict[str, str] = {}  # interfaces that a lambda might fit differently
        self.lambda_members: dict[str, dict[str, str]] = {}  # members that mention those
        self.parameters: set[str] = set()  # classes whose parameters may differ in more than their types
        self.annotated: set[str] = set()  # classes that may differ in type annotations which they do not keep
        self.names: set[str] = set()  # top-level classes that came, went or have a new head
        self.packages: set[str] = set()  # that went

    def __bool__(self) -> bool:
        return bool(
            self.heads or self.members or self.inherited or self.parameters or self.names or self.packages
        ) or bool(self.annotated)

    def size(self) -> int:
        """It grows with every change that is added."""
        members = (*self.members.values(), *self.lambda_members.values(), *self.quiet.values())
        return sum(map(len, (self.heads, self.inherited, self.functional, *members)))

    def compare(self, name: str, old: bytes | None, new: bytes | None) -> None:
        if old == new:
            return
        before, after = (None if content is None else shape_of(content) for content in (old, new))
        if before is None or after is None:
            if before is not after:
                self.add_class(name)
            return
        if before.head != after.head:
            self.add_class(name)
        if before.parameter_names != after.parameter_names:
            self.parameters.add(name)
        for member in set(before.members) ^ set(after.members):
            self.add_member(name, member, name, alone=_is_alone(member, before) and _is_alone(member, after))
        # The order of methods is that of the bridges in subclasses, and it breaks ties between abstract ones.
        kept = set(before.members) & set(after.members)
        for one, other in zip(_methods(before, kept), _methods(after, kept), strict=False):
            if one != other:
                self.add_member(name, one, name)

    def add_class(self, name: str) -> None:
        """Even a class that was there can, once public, make a name ambiguous for a source that uses another."""
        self.heads[name] = name
        self.names.add(name)

    def add_member(self, owner: str, member: MemberShape, cause: str, alone: bool = False) -> None:
        """`alone` says that the owner has no other method of that name."""
        self.members.setdefault(owner, {}).setdefault(member.name, cause)
        if member.inheritable and member.quiet and alone:
            self.quiet.setdefault(owner, {}).setdefault(member.name, cause)
        elif member.inheritable:
            self.inherited.setdefault(owner, cause)
        if member.functional:
            self.functional.setdefault(owner, cause)

    def spread(self, classes: Classes) -> None:
        """Carries the changes on through `classes`, which are all that any source has seen."""
        for name, shape, mentioned in _reach(self.heads, classes):
            for member in shape.members:
                if mentioned in member.mentions:
                    self.add_member(name, member, self.heads[mentioned], _is_alone(member, shape))
        for name, shape, mentioned in _reach(self.functional, classes):
            for member in shape.members:
                if mentioned in member.mentions:
                    self.lambda_members.setdefault(name, {}).setdefault(
                        member.name, self.functional[mentioned]
                    )
                    if member.functional:
                        self.functional.setdefault(name, self.functional[mentioned])

    def reason(self, uses: Uses, package: str) -> str | None:
        """Why a source of `package` must be compiled again, if it must."""
        for name in uses.classes & self.heads.keys():
            return f"it uses {_show(name)}, {_which(name, self.heads[name])}"
        for name in uses.inherited & self.inherited.keys():
            return f"it inherits methods of {_show(name)}, {_which(name, self.inherited[name])}"
        for name in self.parameters.intersection(uses.bridged_words.split()):
            return f"it copies parameters from {_show(name)}, which changed"
        if found := _member_reason(uses, self.members):
            return found
        if LAMBDA in uses.names:
            for name in uses.classes & self.functional.keys():
                return f"its lambdas may implement {_show(name)}, {_which(name, self.functional[name])}"
            if found := _member_reason(uses, self.lambda_members):
                return found
        for name in self.names:
            home, _, simple = name.rpartition("/")
            in_view = home in (package, "java/lang") or home.rpartition("/")[2] in uses.names
            if simple in uses.names and (in_view or MODULE in uses.names):
                return f"it uses the name {simple}, and {_show(name)} came, went or changed"
        for name in self.packages:
            if name.rpartition("/")[2] in uses.names:
                return f"it may name the package {_show(name)}, which is gone"
        return None

    def reason_for_namesakes(self, uses: Uses, content_of: Callable[[str], bytes]) -> str | None:
        """`content_of` gives a class as it was, or nothing if it is the JDK's or on the module path."""
        for owner in uses.inherited & self.quiet.keys():
            others = uses.inherited - {owner}
            for method, cause in self.quiet[owner].items():
                needle = method.encode() if method.isascii() else b""
                needle = len(needle).to_bytes(2) + needle if needle else b""  # as in a constant pool
                if method in uses.platform_words.split() or any(
                    method in self.members.get(other, ()) or needle in content_of(other) for other in others
                ):
                    return f"it inherits {method} of {_show(owner)}, {_which(owner, cause)}"
        return None

    def reason_for_overloads(self, uses: Uses) -> str | None:
        """The lint "overloads" asks which parameters could take a lambda, in a class's inherited methods too."""
        for name in uses.classes & self.functional.keys():
            return f"its overloads may take {_show(name)}, {_which(name, self.functional[name])}"
        for name in uses.inherited & self.lambda_members.keys():
            return f"it inherits overloads from {_show(name)} that may take lambdas differently"
        return None

    def reason_for_wording(self, uses: Uses) -> str | None:
        for name in uses.classes & self.annotated:
            return f"its warnings may show type annotations from the source of {_show(name)}"
        return None

    def reason_for_native_header(self, uses: Uses) -> str | None:
        for name in uses.inherited & (self.members.keys() | self.parameters):
            return f"its native header repeats the constants of {_show(name)}, which changed"
        return None


def _is_alone(member: MemberShape, shape: Shape) -> bool:
    return sum(other.name == member.name for other in shape.members) < 2


def _methods(shape: Shape, among: set[MemberShape]) -> Iterator[MemberShape]:
    return (member for member in shape.members if member.inheritable and member in among)


def _reach(changed: dict[str, str], classes: Classes) -> Iterator[tuple[str, Shape, str]]:
    """Yields each class that may mention a changed one, with that one. `changed` grows by those whose head does."""
    done: set[str] = set()
    while fresh := changed.keys() - done:
        done |= fresh
        # A generic signature writes a member class as `Outer<T>.Inner`, so only the end of the name is certain.
        needles = {name: name.rpartition("/")[2].rpartition("$")[2] for name in fresh}
        encoded = [(name, needle.encode() if needle.isascii() else b"") for name, needle in needles.items()]
        for name, content in classes():
            candidates = [mentioned for mentioned, needle in encoded if needle in content]
            if candidates and (shape := shape_of(content)) is not None:
                for mentioned in candidates:
                    if mentioned in shape.head_mentions:
                        changed.setdefault(name, changed[mentioned])
                    yield name, shape, mentioned


def _member_reason(uses: Uses, members: Mapping[str, Mapping[str, str]]) -> str | None:
    for name in uses.classes & members.keys():
        for member in uses.names & members[name].keys():
            what = (
                "a constructor"
                if member.startswith("<init>")
                else "the constants"
                if "<" in member
                else member
            )
            return f"it uses {what} of {_show(name)}, {_which(name, members[name][member])}"
    return None


def _which(name: str, cause: str) -> str:
    return "which changed" if name == cause else f"which depends on the changed {_show(cause)}"


def _show(name: str) -> str:
    return name.replace("/", ".")
