"""Asking z3 whether a goal can be met on a shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from npn_proofs.engines.bounded import decoding
from npn_proofs.engines.bounded.encoding import ShapeEncoder
from npn_proofs.engines.bounded.shapes import Shape, placements, skeleton
from npn_proofs.engines.bounded.tidying import tidiest_model
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.solver import Solver
from npn_spec.claims import Domain
from npn_spec.language.meaning import Instance
from npn_spec.language.tree import Tree


class _Question(NamedTuple):
    encoder: ShapeEncoder
    unknowns: list[str]


def rule_out(
    goal: Goal, shape: Shape, domain: Domain, solver: Solver, *, tidy: bool = False
) -> Instance | None:
    """`None` if the goal cannot be met on this shape; else a case that z3 thinks meets it.

    With `tidy`, that is the plainest such case that z3 soon finds.
    """
    for encoder, unknowns in _questions(goal, shape, domain):
        places = "".join(f", {name} = {place}" for name, place in encoder.values.items())
        shows = f"{goal.about}, on {_outline(encoder.tree, encoder.tree.network.output)}{places}"
        model = solver.solve(str(encoder.script), shows, unknowns)
        if model is not None:
            tidier = tidiest_model(encoder, unknowns, solver) if tidy else None
            return decoding.decode(encoder, tidier or model)
    return None


def propose(goal: Goal, shape: Shape, domain: Domain, solver: Solver) -> Instance | None:
    """A case that z3 thinks meets the goal. No pass may rest on getting `None`."""
    for encoder, unknowns in _questions(goal, shape, domain):
        model = solver.propose(str(encoder.script), unknowns)
        if model is not None:
            return decoding.decode(encoder, model)
    return None


def _questions(goal: Goal, shape: Shape, domain: Domain) -> Iterator[_Question]:
    """A query for each placement of the chosen inputs and units that the shape leaves open."""
    tree = skeleton(shape)
    for places in placements(tree, goal.choices):
        encoder = ShapeEncoder(goal, tree, domain, places)
        formula = encoder(goal.truth)
        if formula is not False:
            unknowns = decoding.unknowns(encoder)
            encoder.script.require(formula)
            yield _Question(encoder, unknowns)


def _outline(tree: Tree, node: str) -> str:
    """Such as u2(x0, u1(x1, x2))."""
    if node not in tree.units:
        return node
    return f"{node}({', '.join(_outline(tree, source) for source in tree.units[node].weights)})"
