"""A proof about given models names the bounds that limit it, and has an obligation to a clause."""

from dataclasses import replace

import pytest

from npn.model.ranges import Bounds
from npn_proofs.engines import arithmetic
from npn_spec.language.case import record
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import given
from tests.proofs.solving.terms import solver

pytestmark = pytest.mark.trusted

AGES = given(age=(0, 9)).bounds.ranges


@pytest.mark.parametrize(
    ("bounds", "covered"),
    [
        ([Bounds(AGES, "a.csv"), Bounds(AGES, "b.csv")], "all rows within a.csv and b.csv"),
        ([Bounds({}, "a.csv"), Bounds(AGES, "")], "all rows"),
    ],
)
def test_only_a_file_that_bounds_some_column_is_named(bounds, covered):
    def body(case):
        models = [ModelHandle(replace(given(), bounds=each)) for each in bounds]
        labels = [model(case.row(name, of=model)) for name, model in zip("pq", models, strict=True)]
        return {"first": labels[0] | ~labels[0], "second": labels[1] | ~labels[1]}

    outcome = arithmetic.refute(record(body), solver())
    assert outcome.coverage.text == covered
    assert len(outcome.obligations) == 2
