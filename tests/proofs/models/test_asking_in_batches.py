"""A black box is asked about many cases at once, and again about a counterexample."""

from fractions import Fraction

import numpy as np
import pytest

from npn.oracles.rows import row_oracle
from npn_proofs.engines import sampled
from npn_proofs.engines.outcomes import Counterexample
from npn_spec.language.case import record
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import given

pytestmark = pytest.mark.trusted


def boxes():
    rows = np.array([[0], [3]])
    functions = (lambda x0: x0 >= 1), (lambda x0: x0 >= 2)
    return [ModelHandle(given("box", row_oracle(f, "box", rows), x0=(0, 3))) for f in functions]


def statement():
    first, second = boxes()

    def body(case):
        p = case.row("p", of=first)
        case.given("first", first(p))
        return second(p)

    return record(body)


def test_the_conclusion_is_asked_about_only_where_the_premises_held(monkeypatch):
    asked = []
    monkeypatch.setattr(Given, "ask_at_once", lambda _, rows: asked.append([x["x0"] for x in rows]))
    cases = [Instance(None, {"p": {"x0": Fraction(x)}}) for x in (0, 2, 3)]
    assert sampled.Tally(statement()).first_failure_among(cases) is None
    assert asked == [[0, 2, 3], [2, 3]]


def test_each_box_must_repeat_its_answer_to_a_counterexample(monkeypatch):
    confirmed = []
    monkeypatch.setattr(sampled, "believable", lambda _, case: case)
    monkeypatch.setattr(Given, "confirm", lambda _, row: confirmed.append(row["x0"]))
    assert isinstance(sampled.sample_rows(statement(), 0), Counterexample)
    assert confirmed == [1, 1]


def test_a_stage_that_brought_no_case_is_not_named():
    assert sampled.RowCases(5, tried=(("real", 0), ("drawn", 5))).text == "5 cases (5 drawn)"
