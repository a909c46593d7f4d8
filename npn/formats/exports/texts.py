"""Python, SMT-LIB and DOT."""

from __future__ import annotations

import json
import re
from fractions import Fraction

from npn.data.numbers import number_text
from npn.network.model import Network, used_inputs, used_units
from npn.network.parts import in_whole_numbers
from npn.network.text import name_text

_PYTHON = '''"""A threshold network, exported by npn. It needs nothing but Python, and is exact."""

from fractions import Fraction

INPUTS = {inputs}

# name, weights, threshold
UNITS = [
{units}]


def predict(row):
    """0 or 1, for a mapping from names to numbers, or for numbers in the order of INPUTS."""
    given = row if hasattr(row, "keys") else dict(zip(INPUTS, row, strict=True))
    values = {{name: _exact(given[name]) for name in {used}}}
    for name, weights, threshold in UNITS:
        values[name] = int(sum(w * values[source] for source, w in weights.items()) >= threshold)
    return int(values[{output}])


def _exact(value):
    """A float means the decimal that it prints as."""
    return int(value) if value in (0, 1) else Fraction(str(value))
'''

# Quoting a symbol does not set it apart from these in SMT-LIB.
_RESERVED = re.compile(
    r"true|false|not|and|or|xor|ite|distinct|let|forall|exists|match|par|as|abs|div|mod|rem|pi|exp"
    r"|to_real|to_int|is_int|select|store|output|Bool|Int|Real|[_!=<>+*/-]+|[@.].*|(input|unit) \d+"
)


def python_text(network: Network) -> str:
    units = "".join(
        f"    {(unit.name, *in_whole_numbers(unit))!r},\n" for unit in used_units(network)
    )
    used = [each.name for each in used_inputs(network)]
    return _PYTHON.format(
        inputs=list(network.names),
        units=units,
        used="INPUTS" if len(used) == len(network.inputs) else used,
        output=repr(network.output),
    )


def smtlib_text(network: Network) -> str:
    """Declares the inputs, and defines each unit and `output` as a Bool."""
    sorts = {
        x.name: {"boolean": "Bool", "integer": "Int", "real": "Real"}[x.type]
        for x in network.inputs
    }
    symbols, lines = {}, ["; A threshold network, exported by npn."]
    for number, name in enumerate([*sorts, *(unit.name for unit in network.units)]):
        is_plain = re.fullmatch(r"[ -\[\]-{}~]+", name) and not _RESERVED.fullmatch(name)
        symbols[name] = (
            f"|{name}|" if is_plain else f"|{'input' if name in sorts else 'unit'} {number}|"
        )
        if not is_plain:
            lines.append(f"; {symbols[name]} is {json.dumps(name)}")

    def term(source: str, weight: Fraction) -> str:
        symbol, sort = symbols[source], sorts.get(source, "Bool")
        if sort == "Bool":
            return f"(ite {symbol} {real_text(weight)} 0.0)"
        return f"(* {real_text(weight)} {symbol if sort == 'Real' else f'(to_real {symbol})'})"

    lines += [f"(declare-const {symbols[name]} {sort})" for name, sort in sorts.items()]
    for unit in network.units:
        terms = [term(source, weight) for source, weight in unit.weights.items()] or ["0.0"]
        total = f"(+ {' '.join(terms)})" if len(terms) > 1 else terms[0]
        lines.append(
            f"(define-fun {symbols[unit.name]} () Bool (>= {total} {real_text(unit.threshold)}))"
        )
    return "\n".join([*lines, f"(define-fun output () Bool {symbols[network.output]})", ""])


def real_text(number: Fraction | int) -> str:
    """A constant of SMT-LIB's sort Real."""
    size = f"{abs(number.numerator)}.0"
    size = size if number.denominator == 1 else f"(/ {size} {number.denominator}.0)"
    return size if number >= 0 else f"(- {size})"


def dot_text(network: Network) -> str:
    ids = {
        name: f"n{k}" for k, name in enumerate([*network.names, *(u.name for u in network.units)])
    }

    def label(name: str) -> str:
        shown = name if name.isprintable() else name_text(name)
        return shown.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

    lines = ["digraph network {", "  rankdir=LR;"]
    lines += [f'  {ids[name]} [shape=plaintext, label="{label(name)}"];' for name in network.names]
    for unit in network.units:
        text = f"{label(unit.name)}\\n>= {number_text(unit.threshold)}"
        lines.append(f'  {ids[unit.name]} [shape=box, label="{text}"];')
        for source, weight in unit.weights.items():
            lines.append(f'  {ids[source]} -> {ids[unit.name]} [label="{number_text(weight)}"];')
    return "\n".join([*lines, f"  {ids[network.output]} [shape=box, peripheries=2];", "}", ""])
