"""The plainest way to meet a goal, so that a person can check a counterexample by hand."""

from __future__ import annotations

from fractions import Fraction

from npn.data.numbers import real_text
from npn_proofs.engines.bounded.encoding import ShapeEncoder
from npn_proofs.smt.solver import NoAnswer, Solution, Solver
from npn_proofs.smt.text import ZERO, equal, ite, not_, or_, total

_SECONDS = 5
_GRIDS = (2, 3, 4, 12)
"""Values are tried in halves first, then in thirds, and so on."""

# What each blemish costs, where a weight or threshold costs its size.
_ZERO_COST = "20.0"  # a reader may suspect a witness that leans on an idle input
_STRICT_UNIT_COST = "50.0"
_REAL_INPUT_COST = "1.0"
_MOST_COST = Fraction(1000)


def tidiest_solution(encoder: ShapeEncoder, unknowns: list[str], solver: Solver) -> Solution | None:
    """A solution with small whole weights, few strict units and few values between 0 and 1."""
    cost = _declare_cost(encoder)
    best = None
    for steps in _GRIDS:
        query = "\n".join([str(encoder.script), *_on_a_grid(encoder, steps)])
        limit = _MOST_COST
        try:
            while cheaper := solver.propose(
                f"{query}\n(assert (< {cost} {real_text(limit)}))", [*unknowns, cost], _SECONDS
            ):
                best, limit = cheaper, Fraction(cheaper[cost])
        except NoAnswer:
            break
        if best is not None:
            break
    return best


def _declare_cost(encoder: ShapeEncoder) -> str:
    """Require whole numbers, and name the sum of all costs."""
    script, costs = encoder.script, []
    for network in (encoder, *encoder.others.values()):
        for number in [*network.weight.values(), *network.threshold.values()]:
            script.require(f"(= {number} (to_real {script.declare('n', 'Int')}))")
            size = ite(f"(< {number} 0.0)", f"(- {number})", number)
            costs.append(ite(f"(= {number} 0.0)", _ZERO_COST, size))
        costs += [ite(flag, _STRICT_UNIT_COST, ZERO) for flag in network.is_strict.values()]
    costs += [ite(not_(is_bit), _REAL_INPUT_COST, ZERO) for is_bit in encoder.is_boolean.values()]
    cost = script.declare("cost", "Real")
    script.require(equal(cost, total(costs)))
    return cost


def _on_a_grid(encoder: ShapeEncoder, steps: int) -> list[str]:
    """Assertions that every chosen value is a multiple of 1 / `steps`."""
    shares = [real_text(Fraction(step, steps)) for step in range(steps + 1)]
    assertions = []
    for point in encoder.points:
        for x, contribution in point.items():
            options = (f"(= {contribution} (* {share} {encoder.at_one[x]}))" for share in shares)
            assertions.append(f"(assert {or_(options)})")
    return assertions
