"""Which names can stand as they are in SMT-LIB.

Quoting does not set a symbol apart: `|sin|` is `sin`. And the export sets no logic, so that any
question can be added to it, which brings in the symbols of every theory that a solver has.
"""

from __future__ import annotations

import re

_QUOTABLE = re.compile(r"[ -\[\]-{}~]+")  # printable ASCII, but for the backslash and the bar
_RESERVED_BY = {
    "the export": r"output|(input|unit) \d+",
    "the language": r"let|forall|exists|match|par|as|Bool|Int|Real|[_!=<>+*/-]+|[@.].*",
    "logic": r"true|false|not|and|or|xor|ite|distinct",
    "arithmetic": r"abs|(div|mod)(_total)?|/_total|rem|to_real|to_int|is_int|piand|\^",
    "analysis": r"pi|exp|sqrt|(arc)?(sin|cos|tan|sec|csc|cot)",
    "bit vectors": (
        r"concat|bv2nat|[su]bv_to_int|bv(not|neg|nego|add|sub|mul|comp|ite|shl|[al]shr"
        r"|(n|red)?(and|or)|xn?or|[su]([lg][et]|div|rem|mod|(add|sub|mul|div)o)|[su]ltbv)"
    ),
    "floating point": r"fp|RN[AE]|RT[NPZ]|round(NearestTiesTo|Toward)\w+",
    "containers and heaps": r"select|store|eqrange|bag|tuple|sep|pto|wand",
    "a theory's prefix": r"(bag|ff|fp|int|nullable|re|real|rel|sep|seq|set|str|table|tuple)\..+",
}
_RESERVED = re.compile("|".join(_RESERVED_BY.values()))


def is_free_symbol(name: str) -> bool:
    """Whether z3 and cvc5 both take `|name|` for a new symbol, and the export has no use for it."""
    return bool(_QUOTABLE.fullmatch(name)) and not _RESERVED.fullmatch(name)
