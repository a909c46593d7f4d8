"""What an open proof could not rule out, in the claim's own names. No verdict rests on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, permutations, product

from npn.deadline import time_limit
from npn.errors import Undecided
from npn_proofs.engines.induction.expressions import Expression, Sort, Variable, equal
from npn_proofs.engines.induction.printing import query_text
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.smt.solver import Solver
from npn_spec.language.base import NUMBERS, Symbol, Term, subterms
from npn_spec.language.logic import Truth
from npn_spec.language.networks import Fires, Input, Inputs, Parent, Root, Unit
from npn_spec.language.notation import Notation
from npn_spec.language.statement import Statement

SECONDS_TO_SHOW = 10
_MOST_LINES = 16  # of each kind


@dataclass
class Impasse:
    """A goal on which the facts ran out, as the widest of its quick attempts had it."""

    statement: Statement
    encoder: TreeEncoder
    offered: Sequence[Expression]
    tried: list[Term]
    untried: list[Term]


def advice_on(impasse: Impasse, solver: Solver) -> str:
    """The situation, and terms to try."""
    statement = impasse.statement
    notation, lines = Notation(statement), []
    with suppress(Undecided), time_limit(SECONDS_TO_SHOW):
        found = impasse.encoder, impasse.offered
        if situation := _situation_lines(statement, *found, solver, notation):
            lines = ["Not ruled out, though it need not be a real network:"]
            lines += [f"  {line}" for line in situation]
    for title, terms in [("Considered in vain", impasse.tried), ("Consider", impasse.untried)]:
        if terms:
            lines.append(f"{title}: {', '.join(dict.fromkeys(map(notation.of_part, terms)))}")
    units = [each.name for each in statement.choices if isinstance(each, Unit)]
    if units and statement.inducts_on is None:
        lines.append(f"If it passes from the units below to {units[0]}, try case.by_induction")
    return "\n".join([*lines, *(f"where {each}" for each in notation.definitions)])


def _situation_lines(
    statement: Statement,
    encoder: TreeEncoder,
    offered: Sequence[Expression],
    solver: Solver,
    notation: Notation,
) -> list[str]:
    """From z3's candidate model of the goal that the `encoder` holds, with the facts `offered`."""
    chosen = {NUMBERS, *(symbol.name for symbol in statement.choices)}
    own = [term for term in subterms(encoder.goal.truth) if term.free <= chosen]
    parts = [term for term in own if isinstance(term, Truth) and notation.is_named(term)]
    firings = [term for term in own if isinstance(term, Fires)]
    sections: dict[str, Sequence[Truth]] = {
        "Named parts": parts,
        "Units": firings,
        "Places": list(_relations(statement, own)),
    }
    asked = [truth for truths in sections.values() for truth in truths[:_MOST_LINES]]
    marks = [equal(Variable("shown", Sort.BOOL), encoder(truth)) for truth in asked]
    query = query_text([*marks, ~encoder.impossibility(), *offered])
    if (values := solver.candidate(query, len(marks))) is None:
        return []
    value_of = dict(zip(map(id, asked), values, strict=True))
    lines = [f"Premises that hold: {', '.join(statement.premises)}"] if statement.premises else []
    for title, truths in sections.items():
        shown = [each if value_of[id(each)] else ~each for each in truths[:_MOST_LINES]]
        if texts := dict.fromkeys(map(notation.of_part, shown)):
            lines += [f"{title}:", *(f"  {text}" for text in texts)]
    return lines


def _relations(statement: Statement, own: Sequence[Term]) -> Iterator[Truth]:
    """How the chosen inputs, units and sets lie to each other."""
    choices: Sequence[Symbol] = statement.choices
    inputs = [each for each in choices if isinstance(each, Input)]
    units: list[Unit] = [each for each in choices if isinstance(each, Unit)]
    sets: list[Inputs] = [each for each in choices if isinstance(each, Inputs)]
    for x, y in combinations(inputs, 2):
        yield from (x == y, x.parent == y.parent)
    yield from (w.has(x) for w, x in product([*(g.inputs for g in units), *sets], inputs))
    yield from (x.parent == g for g, x in product(units, inputs))
    yield from (g.holds(h) for g, h in permutations(units, 2))
    yield from (g == Root() for g in [*units, *(term for term in own if isinstance(term, Parent))])
