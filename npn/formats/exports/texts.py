"""Python, SMT-LIB and DOT."""

from __future__ import annotations

import json
from collections.abc import Sequence
from fractions import Fraction

from npn.data.numbers import number_text, real_text
from npn.formats.exports.smtlib_names import is_free_symbol
from npn.model.network.network import Network, used_inputs, used_units
from npn.model.rule.picture import phrase_nodes
from npn.model.rule.rule import Rule, is_truth, outcomes_of, phrase_of, schema_of
from npn.model.text import caption_text
from npn.model.units import Input, Unit, in_whole_numbers
from npn.model.written import model_of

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
    lines, symbols = _smtlib_lines(network.inputs, network.units)
    output = f"(define-fun output () Bool {symbols[network.output]})"
    return "\n".join(["; A threshold network, exported by npn.", *lines, output]) + "\n"


def smtlib_rule_text(rule: Rule) -> str:
    """The rule's schema. `output` is a Bool for a truth, and else the position of the class."""
    schema, outcomes = schema_of(rule), outcomes_of(rule)
    units, signals = model_of(rule).wiring, model_of(rule).read_out.signals
    lines, symbols = _smtlib_lines(schema.inputs, units)
    for field in rule.fields:
        if field.categories:
            lines.append(f"; {symbols[field.name]} is a position in {json.dumps(field.categories)}")
            lines.append(f"(assert (<= 0 {symbols[field.name]} {len(field.categories) - 1}))")
    if is_truth(rule):
        sort, values = "Bool", {outcome: json.dumps(outcome) for outcome in outcomes}
    else:
        sort, values = "Int", {outcome: str(k) for k, outcome in enumerate(outcomes)}
        lines.append(f"; output is a position in {json.dumps(outcomes)}")
    output = values[rule.otherwise]
    for signal, (_, outcome) in reversed(list(zip(signals, rule.cases, strict=True))):
        output = f"(ite {symbols[signal]} {values[outcome]} {output})"
    lines.append(f"(define-fun output () {sort} {output})")
    return "\n".join(["; A decision rule, exported by npn.", *lines]) + "\n"


def _smtlib_lines(
    inputs: Sequence[Input], units: Sequence[Unit]
) -> tuple[list[str], dict[str, str]]:
    """The lines that declare and define them, and the symbol of each."""
    sorts = {each.name: _SORTS[each.type] for each in inputs}
    lines, symbols = [], {}
    for number, name in enumerate([*sorts, *(unit.name for unit in units)]):
        if is_free_symbol(name):
            symbols[name] = f"|{name}|"
        else:
            symbols[name] = f"|input {number}|" if name in sorts else f"|unit {number}|"
            lines.append(f"; {symbols[name]} is {json.dumps(name)}")
    lines += [f"(declare-const {symbols[name]} {sort})" for name, sort in sorts.items()]
    for unit in units:
        terms = [
            _term_text(symbols[source], sorts.get(source, "Bool"), weight)
            for source, weight in unit.weights.items()
        ]
        fires = f"(>= {_sum_text(terms)} {real_text(unit.threshold)})"
        lines.append(f"(define-fun {symbols[unit.name]} () Bool {fires})")
    return lines, symbols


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
    names = [*network.names, *(unit.name for unit in network.units)]
    ids = {name: f"n{number}" for number, name in enumerate(names)}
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


def dot_rule_text(rule: Rule) -> str:
    """The boxes and wires of the rule's picture."""
    nodes = phrase_nodes(phrase_of(rule))
    lines = ["digraph rule {", "  rankdir=LR;"]
    for node in nodes:
        shape = "box" if node.is_unit else "plaintext"
        lines.append(f'  {node.name} [shape={shape}, label="{_dot_label(node.text)}"];')
        for link in node.links:
            lines.append(f'  {link.source} -> {node.name} [label="{_dot_label(link.text)}"];')
    lines += [f"  {nodes[-1].name} [shape=box, peripheries=2];", "}"]
    return "\n".join(lines) + "\n"


def _dot_label(name: str) -> str:
    return caption_text(name).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
