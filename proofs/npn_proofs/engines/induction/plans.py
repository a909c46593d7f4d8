"""Facts and witnesses that are made for one goal. A bad choice can only lose a proof."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from npn_proofs.engines.induction import aids
from npn_proofs.engines.induction.assignments import EACH
from npn_proofs.engines.induction.definitions import A, G, X, has, summed, total
from npn_proofs.engines.induction.expressions import Expression
from npn_proofs.engines.induction.kernel import Theorem, instance
from npn_proofs.engines.induction.quantifiers import ROOT
from npn_proofs.engines.induction.reach import Reach
from npn_proofs.engines.induction.relations import likely_relations, parts_of, trades
from npn_proofs.engines.induction.theory import formulas, sums
from npn_proofs.engines.induction.theory.proving import B, T, words_in
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_spec.language.base import NUMBERS, Term, subterms
from npn_spec.language.networks import (
    ONES,
    ZEROS,
    Assignment,
    Children,
    Descendants,
    EveryUnit,
    Input,
    Inputs,
    IsAnd,
    IsOr,
    Opposite,
    Root,
    SetWeight,
    Subset,
    Unit,
    Weight,
    as_inputs,
)
from npn_spec.language.quantifiers import SomeAssignment, SomeSet

_FEW = 3  # inputs, units or assignments, of which witnesses are made
_MOST_ASSIGNMENTS = 16


def facts_of_sums(encoder: TreeEncoder, reach: Reach) -> Iterator[list[Theorem]]:
    """For a goal that speaks of sums, or of a unit that reads only inputs."""
    goal = encoder.impossibility()
    has_sums = not words_in(goal).isdisjoint([total.function, summed.function])
    flat = _said_to_read_only_inputs(encoder.goal.truth)
    # Lemmas on the structure of trees say that of a lower unit, and sums would only slow them.
    if not (has_sums or any(reach is Reach.WIDEST or isinstance(g, Root) for g in flat)):
        return
    is_wide = reach is not Reach.NARROW
    ones, zeros = encoder(ONES), encoder(ZEROS)
    alone = list(map(encoder, _each_input_alone(encoder, is_wide=is_wide)))
    assignments = list(dict.fromkeys([*encoder.evaluated, *_summed_in(goal), *alone, ones, zeros]))
    assignments = assignments[:_MOST_ASSIGNMENTS]
    made = encoder.assignments
    for tree in dict.fromkeys([ROOT, *encoder.evaluated_units][:_FEW]):
        for a in assignments:
            yield [instance(fact, {T: tree, A: a}) for fact in (sums.EXACT_FIRING, sums.ONE_UNIT)]
        relations = likely_relations(goal, assignments, ones, made.contributions)
        if is_wide:
            relations += trades([each for each in assignments if each is not zeros])
        for relation in relations:
            yield [sums.linearity(tree, relation, by_values=made.needs_values)]
        for a, b in combinations(assignments, 2) if has_sums or alone else ():
            pair = {T: tree, A: a, B: b}
            yield [instance(sums.DIRECT_SOURCES, pair)]
            for x in encoder.known[Input][:_FEW]:
                yield [instance(sums.ONE_INPUT, pair | {X: x})]


def _each_input_alone(encoder: TreeEncoder, *, is_wide: bool) -> list[Assignment]:
    """Each sums to that input's weight, and a listed set's weight is the sum of theirs."""
    weights = SetWeight | Weight if is_wide else SetWeight
    if not any(isinstance(term, weights) for term in subterms(encoder.goal.truth)):
        return []
    return [ZEROS.setting(x, 1) for x in encoder.goal.choices if isinstance(x, Input)][:_FEW]


def _said_to_read_only_inputs(truth: Term) -> Iterator[Unit]:
    for term in subterms(truth):
        match term:
            case Subset(Descendants(unit), Children()) | Subset(Children(), Descendants(unit)):
                yield unit


def _summed_in(goal: Expression) -> Iterator[Expression]:
    for part in parts_of(goal):
        if getattr(part, "function", None) in (total.function, summed.function):
            yield part.arguments[1]  # type: ignore[attr-defined]


def is_about_a_formula(encoder: TreeEncoder) -> bool:
    """Whether the goal says of all units below some unit that they are gates."""
    everys = (term for term in subterms(encoder.goal.truth) if isinstance(term, EveryUnit))
    return any(isinstance(part, IsAnd | IsOr) for term in everys for part in subterms(term))


def add_witnesses(encoder: TreeEncoder) -> None:
    """Assignments that are built along the tree, for a goal that says that there is one.

    A lower unit's inputs follow one that is known, and the rest another. In a formula, the inputs
    beside the way up from a known input let it decide.
    """
    if is_about_a_formula(encoder):
        for tree in _trees(encoder):
            encoder.know_a_place(aids.odd_unit(tree))
    for members in _likely_sets(encoder):
        encoder.know_a_term(members)
    if any(isinstance(term, SomeSet) for term in subterms(encoder.goal.truth)):
        for p in encoder.known[Assignment][:_FEW]:
            encoder.know_where_it_is_on(p)
    if not any(isinstance(term, SomeAssignment) for term in subterms(encoder.goal.truth)):
        return
    made = encoder.assignments.contributions
    arbitrary = [each for each in encoder.known[Assignment] if each not in made][:_FEW]
    for unit in _lower_units(encoder):
        for inside, outside in permutations(arbitrary, 2):
            encoder.know_a_mixture(has(unit, EACH), inside, outside)
    if is_about_a_formula(encoder):
        has_a_dual = any(isinstance(term, Opposite) for term in subterms(encoder.goal.truth))
        for x in _deciders(encoder):
            is_on = formulas.lets_decide(ROOT, x, EACH)
            encoder.know_a_mixture(is_on, encoder(ONES), encoder(ZEROS))
            if has_a_dual:
                encoder.know_a_mixture(is_on, encoder(ZEROS), encoder(ONES))


def _likely_sets(encoder: TreeEncoder) -> list[Inputs]:
    """For a goal that says that there is a set: those that it names, and the plainest others."""
    every, choices = list(subterms(encoder.goal.truth)), encoder.goal.choices
    if not any(isinstance(term, SomeSet) for term in every):
        return []
    chosen, whole = {NUMBERS, *(symbol.name for symbol in choices)}, Root().inputs
    return [
        as_inputs([]),
        whole,
        *(as_inputs([x]) for x in choices if isinstance(x, Input)),
        *(g.inputs for g in choices if isinstance(g, Unit)),
        *(whole - each for each in choices if isinstance(each, Inputs)),
        *(term for term in every if isinstance(term, Inputs) and term.free <= chosen),
    ]


def facts_of_formulas(encoder: TreeEncoder) -> Iterator[list[Theorem]]:
    if not is_about_a_formula(encoder):
        return
    for tree in _trees(encoder):
        yield [instance(formulas.FORMULA, {T: tree, G: g}) for g in _trees(encoder)]
        yield [instance(formulas.BITS, {T: tree, X: x}) for x in encoder.known[Input][:_FEW]]
    for a in encoder.evaluated[:_MOST_ASSIGNMENTS]:
        yield [instance(formulas.ENDS, {T: tree, A: a}) for tree in _trees(encoder)]
        for x in _deciders(encoder):
            own = {T: ROOT, A: a, X: x}
            yield [instance(formulas.INPUT_DECIDES, own)]
            for g in _lower_units(encoder):
                yield [instance(formulas.UNIT_DECIDES, own | {G: g})]


def _lower_units(encoder: TreeEncoder) -> list[Expression]:
    return [encoder(each) for each in encoder.goal.choices if isinstance(each, Unit)][:_FEW]


def _trees(encoder: TreeEncoder) -> list[Expression]:
    return [ROOT, *_lower_units(encoder)]


def _deciders(encoder: TreeEncoder) -> list[Expression]:
    """The known inputs, and one of each chosen unit."""
    return [*encoder.known[Input][:_FEW], *map(aids.first_input, _lower_units(encoder))]
