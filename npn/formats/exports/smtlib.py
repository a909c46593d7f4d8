"""An SMT-LIB script that declares the inputs, and defines each unit, each score and `output`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from npn.data.numbers import real_text
from npn.formats.exports.writing import Export, origin_comment
from npn.model.model import Model
from npn.model.scores import Above, Amount, Branch, FirstThatHolds, Greatest, Term
from npn.model.written import all_units

_SORTS = {"boolean": "Bool", "integer": "Int", "real": "Real"}

# Quoting does not set a symbol apart: `|sin|` is `sin`. And the script sets no logic, so that any
# question can be added to it, which brings in the symbols of every theory that a solver has.
_QUOTABLE = re.compile(r"[ -\[\]-{}~]+")  # printable ASCII, but for the backslash and the bar
_RESERVED_BY = {
    "the export": r"output|(input|unit|score) \d+",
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


def smtlib_script(model: Model) -> Export:
    """`output` is a Bool for a truth, a Real for an amount, and else the position of the class."""
    script = _Script(model)
    return Export(origin_comment(model, ";") + "\n".join(script.lines) + "\n")


class _Script:
    def __init__(self, model: Model) -> None:
        self.lines = ["; A model, exported by npn."]
        self._sorts = {each.name: _SORTS[each.type] for each in model.schema.inputs}
        self._symbols: dict[str, str] = {}
        units = all_units(model)
        for name in [*self._sorts, *(unit.name for unit in units)]:
            self._add_symbol(name)
        for name, sort in self._sorts.items():
            self.lines.append(f"(declare-const {self._symbols[name]} {sort})")
        for unit in units:
            fires = f"(>= {_sum(self._products(unit.weights.items()))} {real_text(unit.threshold)})"
            self._define(self._symbols[unit.name], "Bool", fires)
        for name, field in model.schema.with_categories.items():
            symbol = self._symbols[name]
            self.lines.append(f"; {symbol} is a position in {json.dumps(field.categories)}")
            self.lines.append(f"(assert (<= 0 {symbol} {len(field.categories) - 1}))")
        scores = [f"|score {number}|" for number in range(len(model.scores))]
        for symbol, score in zip(scores, model.scores, strict=True):
            self._define(symbol, "Real", _sum([self._term(term) for term in score]))
        self._define_output(model, scores)

    def _add_symbol(self, name: str) -> None:
        symbol = f"|{name}|"
        if not _QUOTABLE.fullmatch(name) or _RESERVED.fullmatch(name):
            symbol = f"|{'input' if name in self._sorts else 'unit'} {len(self._symbols)}|"
            self.lines.append(f"; {symbol} is {json.dumps(name)}")
        self._symbols[name] = symbol

    def _define(self, symbol: str, sort: str, value: str) -> None:
        self.lines.append(f"(define-fun {symbol} () {sort} {value})")

    def _define_output(self, model: Model, scores: Sequence[str]) -> None:
        classes = model.read_out.classes
        match model.read_out:
            case Amount():
                self._define("output", "Real", scores[0])
                return
            case FirstThatHolds(signals):
                whens = [self._symbols[name] for name in signals]
            case Above(cut_off):
                whens = [f"(<= {scores[0]} {real_text(cut_off)})"]
            case Greatest():
                whens = [
                    f"(and true {' '.join(f'(>= {score} {later})' for later in scores[k:])})"
                    for k, score in enumerate(scores[:-1], 1)
                ]
        if not model.is_truth:
            self.lines.append(f"; output is a position in {json.dumps(model.classes)}")
        values = [json.dumps(x if model.is_truth else model.classes.index(x)) for x in classes]
        output = values.pop()
        for when, value in reversed(list(zip(whens, values, strict=True))):
            is_itself = (value, output) == ("true", "false")
            output = when if is_itself else f"(ite {when} {value} {output})"
        self._define("output", "Bool" if model.is_truth else "Int", output)

    def _term(self, term: Term) -> str:
        if isinstance(term, Branch):
            sides = f"{self._term(term.then)} {self._term(term.otherwise)}"
            return f"(ite {self._symbols[term.signal]} {sides})"
        return _sum([real_text(term.constant), *self._products(term.weights)])

    def _products(self, weights: Iterable[tuple[str, Fraction]]) -> list[str]:
        shapes = {
            "Bool": "(ite {0} {1} 0.0)",
            "Int": "(* {1} (to_real {0}))",
            "Real": "(* {1} {0})",
        }
        return [
            shapes[self._sorts.get(name, "Bool")].format(self._symbols[name], real_text(weight))
            for name, weight in weights
        ]


def _sum(terms: list[str]) -> str:
    """SMT-LIB's + takes two terms or more."""
    if not terms:
        return "0.0"
    return terms[0] if len(terms) == 1 else f"(+ {' '.join(terms)})"
