"""A counterexample needs no label of a row outside the bounds, and no other case is lost."""

from itertools import product

import pytest

from npn_spec.language.bounds import Guards, chosen_rows_within
from npn_spec.language.logic import NumberSymbol
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import given_of
from tests.proofs.models.examples import cells, model_and_row

pytestmark = pytest.mark.trusted

AGES = (10, 20, 70, 90)


@pytest.mark.parametrize(
    "say",
    [
        lambda unknown, sick: unknown,
        lambda unknown, sick: ~unknown,
        lambda unknown, sick: unknown & sick,
        lambda unknown, sick: unknown | sick,
        lambda unknown, sick: ~(unknown & sick),
        lambda unknown, sick: ~(~unknown | sick),
        lambda unknown, sick: unknown == sick,
        lambda unknown, sick: unknown.pick(1, 0) > sick.pick(0.5, 0),
    ],
)
def test_a_truth_is_sure_if_it_holds_for_either_label_and_possible_if_for_one(say):
    (old, _), (_, p) = model_and_row(age=(18, 80)), model_and_row()
    truth, guards = say(old(p), p["sick"]), Guards()
    surely, possibly = guards.surely(truth), guards.possibly(truth)
    for sick, n in product((0, 1), AGES):

        def at(age, sick=sick):
            return Instance(None, {"p": cells(sick, age)}).meaning()

        outcomes = [at(age)(truth) for age in ([n] if 18 <= n <= 80 else [20, 70])]
        assert (at(n)(surely), at(n)(possibly)) == (all(outcomes), any(outcomes))
    assert len(guards.all) == 1


def test_a_models_own_rows_and_all_derived_rows_need_no_guard():
    (bounded, p), (free, q) = model_and_row(age=(18, 80)), model_and_row(row="q")
    truth = bounded(p) & free(p) & bounded(p.setting("age", 3)) & bounded(q.setting("age", 3))
    guards = Guards()
    assert guards.surely(truth) is truth
    assert guards.all == []


def test_a_shared_part_is_guarded_once_and_one_guard_stands_alone():
    (old, _), (_, p) = model_and_row(age=(18, 80)), model_and_row()
    label, guards = old(p), Guards()
    first, second = guards.surely(label | label).operands
    assert first is second
    assert first.operands[0] is guards.all[0]


def test_each_chosen_row_that_has_bounds_is_kept_to_them():
    (old, p), (_, q) = model_and_row(age=(18, 80)), model_and_row(row="q")
    (within,) = chosen_rows_within([NumberSymbol("x"), q, p]).operands
    assert (within.model, within.row is p) == (given_of(old), True)
