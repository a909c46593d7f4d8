"""Claims whose verdict one slip in a goal would turn."""

import pytest

from npn_proofs.engines.bounded import engine
from npn_proofs.engines.bounded.shapes import Size
from npn_spec.language.logic import FALSE
from npn_spec.language.loops import loop_completes
from npn_spec.language.networks import ONES, ZEROS
from npn_spec.language.projections import Projection
from tests.proofs.solving.terms import ONE, f, q, solver, statement

pytestmark = pytest.mark.trusted


def refutation(claim, domain="boolean"):
    case = engine.prove(claim, engine.Batch(Size(1, domain, 1), [ONE]), solver()).case
    assert (case.failed_premises(claim), case.failed_clauses(claim)) == ([], ["conclusion"])
    return case


def staying_at_q(stop, invariant):
    return loop_completes(
        over=f.inputs, start=q, stop=stop, step=lambda point, k: point, invariant=invariant
    )


def test_an_invariant_must_be_kept_with_one_more_input_done():
    never_stops = staying_at_q(lambda point, k: FALSE, lambda point, done: done == [])
    refutation(statement(~never_stops))


def test_a_loop_that_stops_only_between_0_and_1_is_refuted_over_the_reals():
    completes = staying_at_q(
        lambda point, k: ~point.coincides(ZEROS, on=[k]) & ~point.coincides(ONES, on=[k]),
        lambda point, done: point.coincides(q, on=f.inputs),
    )
    assert 0 < refutation(statement(completes), "real").choices["q"]["x0"] < 1


def test_a_premise_about_all_values_holds_at_all_of_them_whatever_stands_beside_it():
    claim = statement(f(ONES) == f(ZEROS), given=[Projection(f, f.inputs, q).is_constant()])
    batch = engine.Batch(Size(1, "boolean", 1), [ONE])
    assert engine.prove(claim, batch, solver()).coverage.counts["shapes"] == 1
