"""z3 is asked for a counterexample at a real row, unless the rows are too wide for it."""

import pytest

from npn_proofs.engines import arithmetic
from npn_spec.language.case import record
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import cells, given
from tests.proofs.solving.terms import solver

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(("most", "is_real"), [(3, True), (2, False)])
def test_another_choice_moves_with_the_row(monkeypatch, most, is_real):
    def body(case):
        old = ModelHandle(given())
        n, p = case.number("n"), case.row("p", of=old)
        return old(p) | (n != p["age"])

    real = cells(1, 37, "5/7")
    monkeypatch.setattr(arithmetic, "_MOST_CELLS_FOR_Z3", most)
    monkeypatch.setattr(arithmetic, "believable", lambda _, case: case)
    monkeypatch.setattr(arithmetic, "candidate_rows", lambda *_: iter([real]))
    found = arithmetic.refute(record(body), solver()).case
    assert (found.choices == {"n": 37, "p": real}) == is_real
