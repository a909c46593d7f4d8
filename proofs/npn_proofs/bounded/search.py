"""Asking z3 whether a goal can be met on a shape, and for the plainest way to meet it."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from npn.formats.exports.texts import real_text
from npn_proofs.bounded import decoding
from npn_proofs.bounded.encoding import ShapeEncoder
from npn_proofs.bounded.shapes import Shape, placements, skeleton
from npn_proofs.goals import Goal
from npn_proofs.smtlib import ZERO, equal, ite, not_, or_, total
from npn_proofs.solver import GaveUp, Model, Solver
from npn_spec.claims import Domain
from npn_spec.language.meaning import Instance

_TIDY_SECONDS = 5
_GRIDS = (2, 3, 4, 12)


def search(
    goal: Goal, shapes: Iterable[Shape], domain: Domain, solver: Solver, *, tidy: bool = False
) -> Instance | None:
    """The first instance that z3 finds, not yet rechecked; `None` if these shapes have none."""
    for tree in map(skeleton, shapes):
        for places in placements(tree, goal.choices):
            encoder = ShapeEncoder(goal, tree, domain, places)
            if (formula := encoder(goal.truth)) is False:
                continue
            unknowns = decoding.unknowns(encoder)
            encoder.script.require(formula)
            if (model := solver.solve(str(encoder.script), unknowns)) is not None:
                return decoding.decode(
                    encoder, (tidy and _tidiest(encoder, unknowns, solver)) or model
                )
    return None


def _tidiest(encoder: ShapeEncoder, unknowns: list[str], solver: Solver) -> Model | None:
    """A model with small whole weights, few strict units and few values between 0 and 1."""
    script, costs = encoder.script, []
    for number in [*encoder.weight.values(), *encoder.threshold.values()]:
        script.require(f"(= {number} (to_real {script.declare('n', 'Int')}))")
        # A zero counts as large: a reader may suspect a witness that leans on an idle input.
        costs.append(f"(ite (= {number} 0.0) 20.0 (ite (< {number} 0.0) (- {number}) {number}))")
    costs += [ite(is_strict, "50.0", ZERO) for is_strict in encoder.is_strict.values()]
    costs += [ite(not_(is_boolean), "1.0", ZERO) for is_boolean in encoder.is_boolean.values()]
    cost = script.declare("cost", "Real")
    script.require(equal(cost, total(costs)))
    values = [(c, encoder.weight[x]) for point in encoder.points for x, c in point.items()]
    best = None
    for steps in _GRIDS:
        shares = [real_text(Fraction(step, steps)) for step in range(steps + 1)]
        on_grid = [or_(f"(= {c} (* {share} {w}))" for share in shares) for c, w in values]
        query = "\n".join([str(script), *(f"(assert {each})" for each in on_grid)])
        try:
            limit = Fraction(1000)
            while model := solver.propose(
                f"{query}\n(assert (< {cost} {real_text(limit)}))", [*unknowns, cost], _TIDY_SECONDS
            ):
                best, limit = model, Fraction(model[cost])
        except GaveUp:
            return best
        if best is not None:
            break
    return best
