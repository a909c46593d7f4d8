"""What the decorators and the quantifiers of the model build."""

import pytest

from npn_proofs.engines.induction.expressions import (
    FALSE,
    LEAF,
    PLUS,
    UNIT,
    ZERO,
    Sort,
    Variable,
    at,
    equal,
    member,
)
from npn_proofs.theorem_1.words import Input, Number
from tests.proofs.induction.support import shown
from tests.proofs.theorem_1.model import fresh_model

pytestmark = pytest.mark.trusted

k, n = Variable("k", Sort.REAL), Variable("n", Sort.REAL)
a, b = Variable("a", Sort.ASSIGNMENT), Variable("b", Sort.ASSIGNMENT)
inputs, sample = Variable("inputs", Sort.SET), Variable("sample", Sort.SAMPLE)


def test_a_word_takes_the_other_variables_of_its_value_in_the_order_of_their_names():
    model = fresh_model()

    @model.word
    def shifted(m: Number):
        return n - m * k

    @model.pointwise
    def raised(m: Number, z: Input):
        return at(a, z) + m

    assert shown(shifted.equation.formula) == ["(= (shifted m k n) (- n (* m k)))"]
    assert shown(raised.equation.formula) == ["(= (at (raised m a) z) (+ (at a z) m))"]
    assert shown(shifted(ZERO) <= ZERO) == ["(<= (shifted 0.0 k n) 0.0)"]


def test_a_choice_exists_if_the_chosen_values_meet_its_condition():
    @fresh_model().choice
    def between(low: Number, *, m: Number):
        return (low <= m) & (m <= n)

    met = "(and (<= low (between low n)) (<= (between low n) n))"
    assert shown(between.is_met.formula) == [f"(=> (and (<= low m) (<= m n)) {met})"]
    assert shown(between.exists.equation.formula) == [f"(= (there_is_between low n) {met})"]
    assert shown(between(k) <= k) == ["(<= (between k n) k)"]


def test_a_loop_ends_only_if_it_stops_in_time_and_so_do_the_loops_inside_it():
    model = fresh_model()

    @model.loop
    def halving(m: Number):
        return model.Turn(stops=m <= k, result=m + m, goes_on_with=[m - n], ends=m <= n)

    def values(definition):
        return [
            shown(definition.equations[each].formula.arguments[1])[0] for each in (LEAF, PLUS, UNIT)
        ]

    assert values(halving.result) == [
        "(+ m m)",
        "(+ m m)",
        "(ite (<= m k) (+ m m) (halving body (- m n) k n))",
    ]
    assert values(halving.ending) == [
        *shown(FALSE, FALSE),
        "(and (<= m n) (or (<= m k) (halving_ends body (- m n) k n)))",
    ]
    assert shown(halving.ends(ZERO), equal(halving(ZERO), k)) == [
        "(halving_ends steps 0.0 k n)",
        "(= (halving steps 0.0 k n) k)",
    ]
    assert (halving.own[0].name, halving.turn.stops) == ("m", halving.own[0] <= k)


def test_a_turn_must_give_each_variable_of_its_loop_a_next_value():
    model = fresh_model()

    def forgetful(m: Number, other: Number):
        return model.Turn(stops=m <= other, result=m, goes_on_with=[m])

    with pytest.raises(ValueError, match="shorter"):
        model.loop(forgetful)


def test_each_quantifier_has_its_guard_and_its_triggers():
    model = fresh_model()
    quantified = [
        model.for_inputs(lambda z: member(inputs, z), a, b),
        model.for_members(inputs, lambda z: at(a, z) <= k, b),
        model.for_rows(sample, lambda row: equal(row, a)),
        model.is_subset.equation.formula.arguments[1],
    ]
    assert [shown(each)[0] for each in quantified] == [
        "(forall ((z Input)) (! (member inputs z) :pattern ((at a z)) :pattern ((at b z))))",
        "(forall ((z Input)) (! (=> (member inputs z) (<= (at a z) k))"
        " :pattern ((member inputs z)) :pattern ((at b z))))",
        "(forall ((row Assignment)) (! (=> (contains sample row) (= row a))"
        " :pattern ((contains sample row))))",
        "(forall ((z Input)) (! (=> (member inputs z) (member others z))"
        " :pattern ((member inputs z)) :pattern ((member others z))))",
    ]
