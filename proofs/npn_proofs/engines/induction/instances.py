"""Choosing which instances of the theory's facts to offer. A bad choice can only lose a proof."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from npn_proofs.engines.induction import theory
from npn_proofs.engines.induction.definitions import A, G, X, fed_by, parent
from npn_proofs.engines.induction.expressions import Expression
from npn_proofs.engines.induction.kernel import Theorem, generalised, instance
from npn_proofs.engines.induction.theory import THREE_INPUTS, B, C, T
from npn_proofs.engines.induction.translation import ROOT, TreeEncoder
from npn_spec.language.networks import InputSymbol, UnitSymbol

_FEW_ASSIGNMENTS = 8


def likely_facts(encoder: TreeEncoder) -> Iterator[Theorem]:
    """For a goal that the encoder has already translated."""
    inputs = [encoder(each) for each in encoder.goal.choices if isinstance(each, InputSymbol)]
    units = [encoder(each) for each in encoder.goal.choices if isinstance(each, UnitSymbol)]
    units = units or [parent(ROOT, x) for x in inputs[:1]]
    yield generalised(instance(theory.PARENT, {T: ROOT}), X, parent(ROOT, X))
    for g in units:
        yield instance(theory.SUBNETWORK, {T: ROOT, G: g})
        yield generalised(instance(theory.SOURCES, {T: g}), X, fed_by(g, X))
    for a, b in permutations(encoder.evaluated, 2):
        from_a, from_b = _origins(encoder, a), _origins(encoder, b)
        if not units or not from_a or not from_b:
            yield from (instance(theory.MONOTONE, {T: g, A: a, B: b}) for g in units or [ROOT])
        elif from_a & from_b:
            yield from (fact for g in units for fact in _between(encoder, g, a, b, inputs))


def _between(
    encoder: TreeEncoder, g: Expression, a: Expression, b: Expression, inputs: list[Expression]
) -> Iterator[Theorem]:
    in_g, through_g = {T: g, A: a, B: b}, {T: ROOT, G: g, A: a, B: b}
    yield instance(theory.THRESHOLD, in_g)
    (base, in_a), (base_of_b, in_b) = _changes(encoder, a), _changes(encoder, b)
    changed = list(dict.fromkeys([*inputs, *in_a, *in_b]))
    if base is base_of_b and 0 < len(changed) <= len(THREE_INPUTS):
        three = dict(zip(THREE_INPUTS, changed * len(THREE_INPUTS), strict=False))
        yield instance(theory.NEARBY, through_g | three | {C: base})
        return
    yield instance(theory.MONOTONE, in_g)
    yield instance(theory.CONTEXT, through_g)
    is_first_of_the_pair = encoder.evaluated.index(a) < encoder.evaluated.index(b)
    if len(encoder.evaluated) <= _FEW_ASSIGNMENTS and is_first_of_the_pair:
        yield from (instance(theory.LINEAR, in_g | {X: x}) for x in inputs)


def _origins(encoder: TreeEncoder, assignment: Expression) -> set[Expression]:
    """The chosen assignments that this one takes values from."""
    if assignment in encoder.mixtures:
        mixture = encoder.mixtures[assignment]
        return _origins(encoder, mixture.inside) | _origins(encoder, mixture.outside)
    return set() if assignment in encoder.uniform else {assignment}


def _changes(encoder: TreeEncoder, assignment: Expression) -> tuple[Expression, list[Expression]]:
    """The assignment from which this one differs only at a few listed inputs, and those inputs."""
    mixture = encoder.mixtures.get(assignment)
    if mixture is None or mixture.listed is None:
        return assignment, []
    base, changed = _changes(encoder, mixture.outside)
    return base, [*changed, *mixture.listed]
