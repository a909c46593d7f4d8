"""Each listed row of `--robust` gets an outcome of its own, which says what it rests on."""

from fractions import Fraction

import numpy as np
import pytest

from npn.oracles.rows import row_oracle
from npn_proofs.engines import nearby
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held
from npn_proofs.engines.scores.grounds import Grounds
from npn_spec.robustness import robustness
from tests.proofs.models.examples import cells, given
from tests.proofs.solving.terms import solver

pytestmark = pytest.mark.trusted


def test_a_black_boxs_row_counts_only_if_some_row_near_it_was_tried(monkeypatch):
    def row(x):
        return {"x0": Fraction(x)}

    box = given("box", row_oracle(lambda x0: x0 >= 50, "box", np.array([[0], [99]])), x0=(0, 99))
    claim = robustness(box, [row(10), row(49), row(70)], "rows.csv", {"x0": Fraction(1)}, {})
    monkeypatch.setattr(nearby, "moved_rows", lambda *_: [[row(11)], [row(50)], []])
    steady, flips, untried = nearby.search(claim, 0)
    assert (steady.coverage.numbers, steady.coverage.counts) == ({1}, {"rows": 1})
    assert (type(flips), type(untried)) == (Counterexample, GaveUp)


def test_a_networks_row_rests_on_its_own_obligation_alone():
    asked, radii = solver(), {"age": Fraction(2)}
    first, second, third = (
        nearby.settle(given(), radii, cells(age=age), 1, asked, is_shown=False)
        for age in (10, 20, 64)
    )
    assert (type(first), type(second), type(third)) == (Held, Held, Counterexample)
    assert len(first.obligations) == len(second.obligations) == 1
    assert first.obligations != second.obligations


def test_steady_rows_say_what_cvc5_could_not_confirm():
    assert nearby.SteadyRows(frozenset([1]), Grounds("", "the leaves")).left_out == "the leaves"
