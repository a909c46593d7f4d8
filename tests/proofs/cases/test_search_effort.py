"""How long a test of a statement goes on drawing, and what it then says that it has covered."""

from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from npn.oracles.rows import row_oracle
from npn_proofs.engines import sampled
from npn_spec.language.case import record
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import cells, given

pytestmark = pytest.mark.trusted


def about(model):
    def body(case):
        p = case.row("p", of=ModelHandle(model))
        return ModelHandle(model)(p) | (case.number("n") >= 0)

    return record(body)


def box(**more):
    oracle = row_oracle(lambda x0: x0 > 0, "box", np.array([[0], [1]]))
    return about(replace(given("box", oracle, x0=(0, 1)), **more))


def cases(numbers):
    return [Instance(None, {"p": {"x0": Fraction(0)}, "n": Fraction(n)}) for n in numbers]


@pytest.fixture
def draws(monkeypatch):
    """The most draws that each search was allowed. It finds two more cases."""
    allowed = []

    def first_failure(strategy, holds, is_enough, seed, *, draws, shrinks=True):
        allowed.append(draws)
        assert all(map(holds, strategy))

    monkeypatch.setattr(sampled, "first_failure", first_failure)
    monkeypatch.setattr(sampled, "instances", lambda *_: [])
    monkeypatch.setattr(sampled, "row_instances", lambda _: cases([100, 101]))
    monkeypatch.setattr(sampled, "search_stages", lambda *_: [("real", cases(range(4)))])
    return allowed


def test_the_draws_grow_with_the_cases_that_are_asked_for(draws):
    sampled.sample(record(lambda case: case.bit("b")), "boolean", 0, cases=1000)
    assert draws == [5000]


@pytest.mark.parametrize(("wanted", "finer"), [(4, []), (5, [("drawn in finer steps", 2)])])
def test_finer_steps_are_drawn_only_if_the_search_brought_too_few(draws, wanted, finer):
    outcome = sampled.sample_rows(box(obstacle="a pipeline"), 0, cases=wanted)
    assert outcome.coverage.tried == (("real", 4), *finer)
    assert outcome.coverage.black_boxes == ("box (a pipeline)",)


def test_only_a_black_box_is_asked_in_batches_and_has_its_progress_shown(monkeypatch):
    monkeypatch.setattr(sampled, "progress_lines", lambda line: line())
    monkeypatch.setattr(Given, "ask_at_once", lambda *_: pytest.fail("a network was asked"))
    assert sampled.asking_shown(box()).endswith("rows asked")
    assert isinstance(sampled.asking_shown(about(given())), nullcontext)
    assert sampled.Tally(about(given())).holds(Instance(None, {"p": cells(), "n": Fraction(1)}))
