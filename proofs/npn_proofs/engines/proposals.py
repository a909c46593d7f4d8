"""The cases that are tried on a claim about a black box, stage by stage. None is trusted."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from random import Random
from typing import TypeAlias

from npn.deadline import time_limit
from npn.errors import NpnError
from npn_proofs.cases.random_rows import drawn_instances, real_row_instances, swept_instances
from npn_proofs.cases.random_values import scale_for
from npn_proofs.cases.row_slots import Column, Slots, Values
from npn_proofs.cases.stand_ins import about, stand_ins
from npn_proofs.engines.outcomes import Counterexample, Outcome
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Bit, Cell, RowSymbol
from npn_spec.language.statement import Statement

Refute: TypeAlias = Callable[[Statement], Outcome]
"""A solver's search for a counterexample, for models that can be seen into."""

_DRAWN_CASES = 1000
_SWEEPS = 5
_QUERIES = 8
_SOLVING_SECONDS = 10  # only a backstop: the count of queries ends it
_ROUNDINGS = 16


def search_stages(
    statement: Statement, seed: int, refute: Refute | None, cases: int
) -> Iterator[tuple[str, Iterable[Instance]]]:
    """What a reader calls the cases of each stage, and those cases. The likeliest come first."""
    yield "from real rows", real_row_instances(statement, seed)
    yield "from sweeps", swept_instances(statement, seed, {}, _SWEEPS)
    yield "drawn", islice(drawn_instances(statement, seed), max(cases, _DRAWN_CASES))
    if rules := stand_ins(statement):
        yield "from a recovered rule", _from_rules(statement, rules, seed, refute)


def _from_rules(
    statement: Statement, rules: Mapping[Given, Given], seed: int, refute: Refute | None
) -> Iterator[Instance]:
    boxes = [each for each in statement.models if each.black_box]
    if refute and all(each in rules and not each.tells_if_it_answers for each in boxes):
        slots, random = Slots(statement), Random(seed)
        for case in _counterexamples(statement, rules, refute, random):
            for _ in range(_ROUNDINGS):
                yield slots.instance(_rounded(slots, slots.values(case), random))
    cut_offs: dict[str, list[Fraction]] = {}
    for rule in rules.values():
        for name in rule.schema.fields:
            cut_offs.setdefault(name, []).extend(Column(rule, name).cut_offs)
    yield from swept_instances(statement, seed + 1, cut_offs, 1)


def _counterexamples(
    statement: Statement, rules: Mapping[Given, Given], refute: Refute, random: Random
) -> list[Instance]:
    """Those of the rules. Each later one must differ from the first in a cell that is drawn."""
    found: list[Instance] = []
    with suppress(NpnError), time_limit(_SOLVING_SECONDS):
        whole = narrowed = about(statement, rules)
        row = next(each for each in whole.choices if isinstance(each, RowSymbol))
        columns = random.sample(list(row.of.types), min(_QUERIES, len(row.of.types)))
        for column in columns:
            outcome = refute(narrowed)
            if isinstance(outcome, Counterexample) and isinstance(outcome.case, Instance):
                found.append(outcome.case)
            if not found:
                break
            value = found[0].choices[row.name][column]
            is_a_bit = row.of.types[column] == "boolean"
            differs = Bit(row, column) != bool(value) if is_a_bit else Cell(row, column) != value
            narrowed = replace(whole, premises={**whole.premises, "": differs})
    return found


def _rounded(slots: Slots, values: Values, random: Random) -> Values:
    """Up or down, to the precision of each column. Equal values stay equal."""
    ways = {value: random.choice([math.floor, math.ceil]) for value in values.values()}
    scales = {slot: scale_for(slots, slot) for slot in values}
    return {
        slot: Fraction(ways[value](value * scale), scale) if (scale := scales[slot]) else value
        for slot, value in values.items()
    }
