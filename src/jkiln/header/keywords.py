"""The words that generated Java must not use as names (JLS 3.8, 3.9)."""

from __future__ import annotations

from typing import Final

# With the literals `true`, `false` and `null`.
KEYWORDS: Final = frozenset(
    """_ abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new
    null package private protected public return short static strictfp super switch synchronized this throw
    throws transient true try void volatile while""".split()  # noqa: SIM905
)
NOT_TYPE_NAMES: Final = KEYWORDS | {"permits", "record", "sealed", "var", "yield"}
