"""The JDK's integer methods, as templates. `BITS` is the first operand's width, and `U` its unsigned type."""

from __future__ import annotations

from jkiln.bpf.model.tree import Method
from jkiln.bpf.model.types import Primitive

_MIN = "$arg1 < $arg2 ? $arg1 : $arg2"
_MAX = "$arg1 > $arg2 ? $arg1 : $arg2"
_MATH = {
    "min": _MIN,
    "max": _MAX,
    "abs": "$arg1 < 0 ? -$arg1 : $arg1",
    "clamp": "$arg1 < $arg2 ? $arg2 : $arg1 > $arg3 ? $arg3 : $arg1",
    "floorDiv": "jk_floor_div($arg1, $arg2)",
    "floorMod": "jk_floor_mod($arg1, $arg2)",
}
_ALL_BOXES = {
    "valueOf": "$arg1",
    "toUnsignedInt": "(U)$arg1",
    "toUnsignedLong": "(U)$arg1",
    "reverseBytes": "__builtin_bswapBITS($arg1)",
    **{f"{name}Value": "$this" for name in ("boolean", "byte", "short", "char", "int", "long")},
}
_NARROW_BOXES = _ALL_BOXES | {"compare": "$arg1 - $arg2", "compareUnsigned": "(U)$arg1 - (U)$arg2"}
_WIDE_BOXES = _ALL_BOXES | {
    "min": _MIN,
    "max": _MAX,
    "sum": "$arg1 + $arg2",
    "signum": "($arg1 > 0) - ($arg1 < 0)",
    "compare": "($arg1 > $arg2) - ($arg1 < $arg2)",
    "compareUnsigned": "((U)$arg1 > (U)$arg2) - ((U)$arg1 < (U)$arg2)",
    "divideUnsigned": "jk_udivBITS($arg1, $arg2)",
    "remainderUnsigned": "jk_uremBITS($arg1, $arg2)",
    "rotateLeft": "__builtin_rotateleftBITS($arg1, $arg2)",
    "rotateRight": "__builtin_rotaterightBITS($arg1, $arg2)",
    "reverse": "__builtin_bitreverseBITS($arg1)",
    "lowestOneBit": "$arg1 & -$arg1",
    "bitCount": "__builtin_popcountg((U)$arg1)",
    "numberOfTrailingZeros": "__builtin_popcountg((U)(~$arg1 & ($arg1 - 1)))",
    "numberOfLeadingZeros": "BITS - __builtin_popcountg(jk_smear((U)$arg1))",
    "highestOneBit": "jk_smear((U)$arg1) ^ jk_smear((U)$arg1) >> 1",
}
_TEMPLATES = {
    "java.lang.Math": _MATH,
    "java.lang.StrictMath": _MATH,
    **{f"java.lang.{name}": _WIDE_BOXES for name in ("Integer", "Long")},
    **{f"java.lang.{name}": _NARROW_BOXES for name in ("Boolean", "Byte", "Short", "Character")},
}


def jdk_template(method: Method) -> str | None:
    template = _TEMPLATES.get(method.owner, {}).get(method.name)
    operands = [type for type in method.parameters if isinstance(type, Primitive)]
    if template is None or len(operands) != len(method.parameters):
        return None
    bits = operands[0].bits if operands else 0
    return template.replace("(U)", "(uBITS)").replace("BITS", str(bits))
