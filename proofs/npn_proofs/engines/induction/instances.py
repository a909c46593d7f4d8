"""Choosing instances, by one rule: a "for all" is tried at the terms that the goal has of its kind.

That goes for the goal's own quantifiers, for the claims that it uses, and for the facts about all
trees. The rule is applied narrowly first, and more widely where that fails. A bad choice can only
lose a proof.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from itertools import islice, permutations, product
from typing import Any

from npn.deadline import check_time
from npn.errors import Undecided
from npn_proofs.engines.induction import plans, theory
from npn_proofs.engines.induction.aids import first_off, first_on
from npn_proofs.engines.induction.definitions import (
    NEW_GAIN,
    NEW_THRESHOLD,
    A,
    G,
    X,
    Y,
    no_negative_gain,
    toward,
)
from npn_proofs.engines.induction.expressions import Expression, Function, Variable
from npn_proofs.engines.induction.kernel import Theorem, instance
from npn_proofs.engines.induction.quantifiers import ROOT, Universal
from npn_proofs.engines.induction.reach import Reach
from npn_proofs.engines.induction.theory.proving import THREE_INPUTS, B, C, H, T, TreeFact, words_in
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.smt.goals import Goal
from npn_spec.language.base import NUMBERS, subterms
from npn_spec.language.networks import ONES, ZEROS, Assignment, Fires, Input, IsAnd, IsOr, Unit
from npn_spec.language.quantifiers import SomeAssignment

_FEW_ASSIGNMENTS, _MANY_ASSIGNMENTS = 8, 20
_FEW_INPUTS, _FEW_UNITS, _MANY_PLACES = 4, 5, 10
_MOST_INSTANCES = 150  # of one claim that is used
MOST_FACTS = 3000
"""In a wide attempt. No proof that we know needs half as many, and more only slow a failure."""


def offered_facts(encoder: TreeEncoder, reach: Reach) -> list[list[Theorem]]:
    """Add instances of its universals to a translated goal, and choose those of the theory.

    The latter come in groups, each to be kept or dropped whole.
    """
    universals = _Universals(encoder, reach)
    if reach is not Reach.NARROW:
        for assignment in (ZEROS, ONES, *_possible_witnesses(encoder.goal)):
            encoder.know_a_term(assignment)
        plans.add_witnesses(encoder)
        if reach is Reach.WIDEST:
            _look_one_level_down(encoder)
        universals.instantiate(of_claims=False)
    # The theory is spent on the goal's own terms. Those that only a used claim has would swamp it.
    offer = _Offer(encoder, reach)
    if reach is not Reach.NARROW:
        universals.instantiate(of_claims=True)
        universals.instantiate(of_claims=False)
    groups, count = list(plans.facts_of_sums(encoder, reach)), 0
    if reach is not Reach.NARROW:
        groups += plans.facts_of_formulas(encoder)
    for group in offer.groups():
        groups.append(group)
        count += len(group)
        if count >= MOST_FACTS and reach is not Reach.NARROW:
            break
    return groups


def _possible_witnesses(goal: Goal) -> list[Assignment]:
    """If the goal says "there is an assignment": each at which it evaluates a unit elsewhere."""
    every = list(subterms(goal.truth))
    if not any(isinstance(term, SomeAssignment) for term in every):
        return []
    chosen = {NUMBERS, *(symbol.name for symbol in goal.choices)}
    return [term.at for term in every if isinstance(term, Fires) and term.at.free <= chosen]


def _look_one_level_down(encoder: TreeEncoder) -> None:
    """The sources of each chosen unit that lead to a known input, or on which a gate hangs."""
    has_gates = any(isinstance(term, IsAnd | IsOr) for term in subterms(encoder.goal.truth))
    for unit in _chosen(encoder, Unit) or [ROOT]:
        inputs = encoder.known[Input][:_FEW_INPUTS]
        if has_gates:
            assignments = encoder.evaluated[:2]
            inputs += [first(unit, a) for a in assignments for first in (first_off, first_on)]
        for x in inputs:
            encoder.know_a_place(x)
            encoder.know_a_place(toward(unit, x))


def _chosen(encoder: TreeEncoder, kind: type) -> list[Any]:
    return [encoder(each) for each in encoder.goal.choices if isinstance(each, kind)]


class _Universals:
    """The goal's own "for all"s, and those of the claims that it uses."""

    def __init__(self, encoder: TreeEncoder, reach: Reach) -> None:
        self._encoder, self._reach = encoder, reach
        self._tried: set[tuple[int, ...]] = set()

    def instantiate(self, *, of_claims: bool) -> None:
        encoder = self._encoder
        known = {kind: list(terms) for kind, terms in encoder.known.items()}
        for universal in [each for each in encoder.universals if each.is_a_claim == of_claims]:
            for values in islice(product(*self._options(universal, known)), _MOST_INSTANCES):
                check_time()
                if (key := (id(universal), *map(id, values))) not in self._tried:
                    self._tried.add(key)
                    with suppress(Undecided):  # induction cannot take one of its terms
                        encoder.assume_instance(universal, values)

    def _options(self, universal: Universal, known: dict[type, list[Any]]) -> list[list[Any]]:
        """A choice stays at its namesake, unless the reach is widest and the combinations few."""
        most = _MANY_PLACES if universal.is_a_claim else 3 * _MANY_PLACES
        options = [known[kind][:most] for kind in universal.kinds]
        if self._reach is Reach.WIDEST and math.prod(map(len, options)) <= _MOST_INSTANCES:
            return options
        namesakes = {each.name: each for each in self._encoder.goal.choices}
        for position, name in enumerate(universal.names):
            if isinstance(namesakes.get(name), universal.kinds[position]):
                options[position] = [self._encoder(namesakes[name])]
        return options


class _Offer:
    """The facts about all trees, at the terms that the goal has when this is made."""

    def __init__(self, encoder: TreeEncoder, reach: Reach) -> None:
        self._encoder, self._reach = encoder, reach
        self._is_narrow = reach is Reach.NARROW
        self._inputs = _chosen(encoder, Input) if self._is_narrow else list(encoder.known[Input])
        self._units = self._lower_units()[:_FEW_UNITS]
        self._evaluated_units = list(encoder.evaluated_units)
        self._assignments = encoder.evaluated[: None if self._is_narrow else _MANY_ASSIGNMENTS]

    def _lower_units(self) -> list[Expression]:
        units = [unit for unit in self._encoder.known[Unit] if unit is not ROOT]
        return (_chosen(self._encoder, Unit) or units[:1]) if self._is_narrow else units

    def groups(self) -> Iterator[list[Theorem]]:
        words = words_in(self._encoder.impossibility(), *self._encoder.known[Unit])
        facts = [fact for fact in theory.FACTS if self._is_wanted(fact, words)]
        for fact in facts:
            if A not in fact.variables:  # a fact about the shape is cheap, and gets every unit
                units = self._lower_units()[:_MANY_PLACES]
                yield list(self._at_each_term(fact, fact.offered, {}, units))
            elif B not in fact.variables:
                for a in self._assignments:
                    yield list(self._at_each_term(fact, fact.offered, {A: a}, self._units))
        of_two = [fact for fact in facts if B in fact.variables]
        for a, b in permutations(self._assignments, 2):
            check_time()
            if group := list(self._between(a, b, of_two)):
                yield group

    def _is_wanted(self, fact: TreeFact, words: Set[Function]) -> bool:
        if fact.is_for_signs and self._reach is Reach.WIDE:
            return no_negative_gain.function not in words
        return fact.is_relevant_to(words) and (fact.is_basic or not self._is_narrow)

    def _between(
        self, a: Expression, b: Expression, facts: Sequence[TreeFact]
    ) -> Iterator[Theorem]:
        from_a, from_b = self._origins(a), self._origins(b)
        is_related = bool(from_a & from_b)
        is_few = len(self._assignments) <= _FEW_ASSIGNMENTS
        if from_a and from_b and not is_related and self._reach is not Reach.WIDEST:
            return
        (base, in_a), (base_of_b, in_b) = self._changes(a), self._changes(b)
        changed = list(dict.fromkeys([*(self._inputs if self._is_narrow else []), *in_a, *in_b]))
        is_near = base is base_of_b and 0 < len(changed) <= len(THREE_INPUTS)
        values: dict[Variable, Expression] = {A: a, B: b}
        if is_near:
            values |= {C: base, **dict(zip(THREE_INPUTS, changed * 3, strict=False))}
        is_first = self._assignments.index(a) < self._assignments.index(b)
        for fact in facts:
            is_repeated = fact.is_symmetric and not is_first
            is_too_costly = X in fact.variables and not is_few and not is_near
            is_idle = self._is_narrow and not is_related and not fact.compares_any_two
            if not (is_repeated or is_too_costly or is_idle):
                theorem = fact.nearby if is_near else fact.offered
                yield from self._at_each_term(fact, theorem, values, self._units)

    def _at_each_term(
        self,
        fact: TreeFact,
        theorem: Theorem,
        given: dict[Variable, Expression],
        units: Sequence[Expression],
    ) -> Iterator[Theorem]:
        loose = [x for x in (X, Y) if x in fact.variables]
        for trees in self._trees_for(fact, units):
            for inputs in product(
                self._inputs[: _FEW_INPUTS if B in fact.variables else _MANY_PLACES],
                repeat=len(loose),
            ):
                yield instance(theorem, given | trees | dict(zip(loose, inputs, strict=True)))

    def _trees_for(
        self, fact: TreeFact, units: Sequence[Expression]
    ) -> Iterator[dict[Variable, Expression]]:
        """`T` is a unit, and `G` and `H` are others, which may lie below it."""
        if NEW_GAIN in fact.variables:
            for change in self._encoder.changes:
                yield dict(zip((T, G, NEW_THRESHOLD, NEW_GAIN), change, strict=True))
            return
        inner = [each for each in (G, H) if each in fact.variables]
        tops = [ROOT, *units]
        if fact.is_about_the_root or (self._is_narrow and inner):
            tops = [ROOT]
        elif self._is_narrow:
            tops = list(units) or [ROOT]
        elif inner and A in fact.variables:
            tops = self._evaluated_units
        for top in tops:
            for others in permutations([unit for unit in units if unit is not top], len(inner)):
                yield {T: top, **dict(zip(inner, others, strict=True))}

    def _origins(self, assignment: Expression) -> set[Expression]:
        """The chosen assignments that this one takes values from."""
        if (mixture := self._encoder.assignments.mixtures.get(assignment)) is not None:
            return self._origins(mixture.inside) | self._origins(mixture.outside)
        return set() if assignment in self._encoder.assignments.constants else {assignment}

    def _changes(self, assignment: Expression) -> tuple[Expression, Sequence[Expression]]:
        """The assignment from which this differs only at a few listed inputs, and those inputs."""
        mixture = self._encoder.assignments.mixtures.get(assignment)
        if mixture is None or mixture.listed is None:
            return assignment, []
        base, changed = self._changes(mixture.outside)
        return base, [*changed, *mixture.listed]
