"""Asking z3 whether a goal can be met on a shape."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from npn_proofs.engines.bounded import decoding
from npn_proofs.engines.bounded.encoding import ShapeEncoder
from npn_proofs.engines.bounded.shapes import Shape, placements, skeleton
from npn_proofs.engines.bounded.tidying import tidiest_solution
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.solver import NoAnswer, Solver
from npn_proofs.smt.text import Formula, or_
from npn_spec.claims import Domain
from npn_spec.language.meaning import Instance
from npn_spec.language.networks import InputsSymbol
from npn_spec.language.tree import Tree

_PLACEMENTS_TO_A_QUERY = 32


class _Query(NamedTuple):
    text: str
    shows: str
    expands: bool
    """Whether it is worth expanding its products before the search."""


def rule_out(
    goal: Goal, shape: Shape, domain: Domain, solver: Solver, *, tidy: bool = False
) -> Instance | None:
    """`None` if the goal cannot be met on this shape; else a case that z3 thinks meets it.

    With `tidy`, that is the plainest such case that z3 soon finds.
    """
    tree = skeleton(shape)
    waiting = placements(tree, goal.choices, domain)
    while group := list(islice(waiting, _PLACEMENTS_TO_A_QUERY)):
        for query, shows, expands in _queries(goal, tree, domain, group):
            if solver.solve(query, shows, expands=expands) is None:
                continue
            found = propose(goal, shape, domain, solver, tidy=tidy)
            if found is None:
                raise NoAnswer("z3 met the goal at some placement, but at none by itself", query)
            return found
    return None


def propose(
    goal: Goal, shape: Shape, domain: Domain, solver: Solver, *, tidy: bool = False
) -> Instance | None:
    """A case that z3 thinks meets the goal, at the first placement that has one.

    No pass may rest on getting `None`.
    """
    tree = skeleton(shape)
    for places in placements(tree, goal.choices, domain):
        encoder = ShapeEncoder(goal, tree, domain, places)
        is_met = encoder(goal.truth)
        if is_met is False:
            continue
        unknowns = decoding.unknowns(encoder)
        encoder.script.require(is_met)
        solution = solver.propose(str(encoder.script), unknowns)
        if solution is not None:
            tidier = tidiest_solution(encoder, unknowns, solver) if tidy else None
            return decoding.decode(encoder, tidier or solution)
    return None


def _queries(
    goal: Goal, tree: Tree, domain: Domain, group: Sequence[Mapping[str, str]]
) -> Iterator[_Query]:
    """Queries that cover these placements of the chosen inputs and units.

    Placements have most of their text in common, so one query takes them all. But z3 may never
    finish a choice between quantified or nonlinear formulas, so those get a query each.
    """
    encoder = ShapeEncoder(goal, tree, domain, {})
    is_met = or_(_at_each_placement(encoder, group))
    if is_met is False:
        return
    encoder.script.require(is_met)
    query = str(encoder.script)
    is_quantified = "(forall " in query
    if len(group) > 1 and (is_quantified or "(* " in query):
        for places in group:
            yield from _queries(goal, tree, domain, [places])
    else:
        expands = encoder.has_products and not is_quantified
        yield _Query(query, _what_it_shows(goal, tree, group), expands)


def _at_each_placement(
    encoder: ShapeEncoder, group: Sequence[Mapping[str, str]]
) -> Iterator[Formula]:
    """The goal's formula at each of them. Placements that begin alike share what that settles."""
    begun: dict[tuple[tuple[str, str], ...], ShapeEncoder] = {}
    for places in group:
        placed, so_far = encoder, []
        for name, place in places.items():
            so_far.append((name, place))
            placed = begun.setdefault(tuple(so_far), placed.bind({name: place}))
        for symbol in encoder.goal.choices:
            if isinstance(symbol, InputsSymbol):  # the places may settle some of its members
                placed = placed.bind({symbol.name: placed.InputsSymbol(symbol)})
        yield placed(encoder.goal.truth)


def _what_it_shows(goal: Goal, tree: Tree, group: Sequence[Mapping[str, str]]) -> str:
    """Such as: the conclusion, on u1(x0, x1), i = x0, j = x0; i = x0, j = x1."""
    where = "; ".join(", ".join(f"{name} = {at}" for name, at in each.items()) for each in group)
    on_the_shape = f"{goal.about}, on {_outline(tree, tree.network.output)}"
    return f"{on_the_shape}, {where}" if where else on_the_shape


def _outline(tree: Tree, node: str) -> str:
    """Such as u2(x0, u1(x1, x2))."""
    if node not in tree.units:
        return node
    return f"{node}({', '.join(_outline(tree, source) for source in tree.units[node].weights)})"
