"""Python, SMT-LIB and DOT."""

from __future__ import annotations

import json
from fractions import Fraction

from npn.data.numbers import number_text, real_text
from npn.formats.exports.smtlib_names import is_free_symbol
from npn.network.model import Network, used_inputs, used_units
from npn.network.parts import in_whole_numbers
from npn.network.text import caption_text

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

_SORTS = {"boolean": "Bool", "integer": "Int", "real": "Real"}


def python_text(network: Network) -> str:
    """A module that stands alone. Names are only ever strings in it, and so cannot become code."""
    units = ""
    for unit in used_units(network):
        weights, threshold = in_whole_numbers(unit)
        units += f"    ({unit.name!r}, {weights!r}, {threshold!r}),\n"
    used = [each.name for each in used_inputs(network)]
    return _PYTHON.format(
        inputs=list(network.names),
        units=units,
        used="INPUTS" if len(used) == len(network.inputs) else used,
        output=repr(network.output),
    )


def smtlib_text(network: Network) -> str:
    """A script that declares the inputs, and defines each unit and `output` as a Bool."""
    sorts = {each.name: _SORTS[each.type] for each in network.inputs}
    lines = ["; A threshold network, exported by npn."]
    symbols = {}
    for number, name in enumerate(_signal_names(network)):
        if is_free_symbol(name):
            symbols[name] = f"|{name}|"
        else:
            symbols[name] = f"|input {number}|" if name in sorts else f"|unit {number}|"
            lines.append(f"; {symbols[name]} is {json.dumps(name)}")
    lines += [f"(declare-const {symbols[name]} {sort})" for name, sort in sorts.items()]
    for unit in network.units:
        terms = [
            _term_text(symbols[source], sorts.get(source, "Bool"), weight)
            for source, weight in unit.weights.items()
        ]
        fires = f"(>= {_sum_text(terms)} {real_text(unit.threshold)})"
        lines.append(f"(define-fun {symbols[unit.name]} () Bool {fires})")
    lines.append(f"(define-fun output () Bool {symbols[network.output]})")
    return "\n".join(lines) + "\n"


def _term_text(symbol: str, sort: str, weight: Fraction) -> str:
    if sort == "Bool":
        return f"(ite {symbol} {real_text(weight)} 0.0)"
    value = f"(to_real {symbol})" if sort == "Int" else symbol
    return f"(* {real_text(weight)} {value})"


def _sum_text(terms: list[str]) -> str:
    """SMT-LIB's + takes two terms or more."""
    if not terms:
        return "0.0"
    return terms[0] if len(terms) == 1 else f"(+ {' '.join(terms)})"


def dot_text(network: Network) -> str:
    """A graph whose nodes are numbered, so that names stand only in labels."""
    ids = {name: f"n{number}" for number, name in enumerate(_signal_names(network))}
    lines = ["digraph network {", "  rankdir=LR;"]
    for name in network.names:
        lines.append(f'  {ids[name]} [shape=plaintext, label="{_dot_label(name)}"];')
    for unit in network.units:
        label = f"{_dot_label(unit.name)}\\n>= {number_text(unit.threshold)}"
        lines.append(f'  {ids[unit.name]} [shape=box, label="{label}"];')
        for source, weight in unit.weights.items():
            lines.append(f'  {ids[source]} -> {ids[unit.name]} [label="{number_text(weight)}"];')
    lines += [f"  {ids[network.output]} [shape=box, peripheries=2];", "}"]
    return "\n".join(lines) + "\n"


def _dot_label(name: str) -> str:
    return caption_text(name).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _signal_names(network: Network) -> list[str]:
    return [*network.names, *(unit.name for unit in network.units)]
