"""Theorem 1 from its six steps, by induction on the steps that the recursion may take."""

from __future__ import annotations

from npn_proofs.engines.induction.expressions import Expression, member, substitute
from npn_proofs.engines.induction.kernel import BODY, Values, generalised, instance
from npn_proofs.engines.induction.theory.proving import H, T
from npn_proofs.theorem_1.figures import VARIABLES
from npn_proofs.theorem_1.proof.halves import (
    ARE_PROJECTIONS,
    HALVES_JOIN,
    RESTED_IS_SMALLER,
    RESTED_SOLVES,
)
from npn_proofs.theorem_1.proof.loops import LOOPS_END
from npn_proofs.theorem_1.proof.preparation import IS_JUSTIFIED
from npn_proofs.theorem_1.proof.splitting import FITS_OR_SPLITS
from npn_proofs.theorem_1.proof.sums import COUNT_BOUNDS
from npn_proofs.theorem_1.proof.tools import c, lemma, lemma_by_induction, x
from npn_proofs.theorem_1.recursion import (
    INNER,
    OUTER,
    PROBLEM,
    RESTED,
    learned_tree,
    learned_weights,
    one_unit,
    solves,
    succeeds,
)
from npn_proofs.theorem_1.statements import (
    INNER_AT,
    INNER_TREE,
    INNER_WEIGHTS,
    IS_POSED,
    MEASURE,
    OUTER_AT,
    OUTER_TREE,
    OUTER_WEIGHTS,
    RESTED_AT,
    THEOREM_1,
    is_well_posed,
    length,
)
from npn_proofs.theorem_1.words import STEPS, Tree


def _result(steps: Tree, problem: Values) -> list[Expression]:
    return [substitute(part(steps, *PROBLEM), problem) for part in (learned_tree, learned_weights)]


def _is_right(steps: Tree) -> Expression:
    return succeeds(steps, *PROBLEM) & solves(*_result(steps, {}))


_HALVES = (INNER_TREE, INNER_WEIGHTS, OUTER_TREE, OUTER_WEIGHTS)
_RESULTS = (*_result(BODY, INNER), *_result(BODY, OUTER))

_WITH_ENOUGH_STEPS = lemma_by_induction(
    "Figure 4 succeeds with more steps than its problem's measure",
    (IS_POSED & ~(length(T) <= MEASURE)).implies(_is_right(T)),
    (ARE_PROJECTIONS, FITS_OR_SPLITS, LOOPS_END, RESTED_IS_SMALLER),
    instance(HALVES_JOIN, dict(zip(_HALVES, _RESULTS, strict=True))),
    instance(RESTED_SOLVES, dict(zip((H, c), _result(BODY, RESTED), strict=True))),
    generalised(IS_JUSTIFIED, x, member(VARIABLES, x)),
    (succeeds, learned_tree, learned_weights, one_unit, length, COUNT_BOUNDS),
    also_at=[RESTED_AT, INNER_AT, OUTER_AT],
)

THE_ALGORITHM_IS_RIGHT = lemma(
    "the repaired algorithm ends, and its network fits the sample",
    THEOREM_1,
    (instance(_WITH_ENOUGH_STEPS, {T: STEPS}), is_well_posed, COUNT_BOUNDS),
)
