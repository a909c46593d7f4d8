"""No statement that has a counterexample is ever proved or bounded."""

from contextlib import suppress
from random import Random

import pytest

import npn
from npn_proofs.engines.bounded import engine as bounded
from npn_proofs.engines.bounded.shapes import Size
from npn_proofs.engines.induction import engine as induction
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held
from npn_proofs.smt import goals
from npn_proofs.smt.solver import Tactic
from tests.proofs.random_statements import false_statement
from tests.support import solver

SEEDS = range(6)
SIZES = [Size(1, "real", 3), Size(2, "real", 3), Size(3, "boolean", 3), Size(3, "real", 2)]


def false_statements(seed, count):
    random = Random(seed)
    for _ in range(count):
        size = random.choice(SIZES)
        statement, shape, instance = false_statement(random, size)
        assert instance.failed_clauses(statement)
        assert not instance.failed_premises(statement)
        yield statement, bounded.Batch(size, [shape])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bounded_engine_refutes_each_on_its_shape(seed, monkeypatch):
    monkeypatch.setattr("npn_proofs.engines.bounded.solving.tidiest_model", lambda *_: None)
    z3 = solver(seconds=10)
    for statement, batch in false_statements(seed, 40):
        outcome = bounded.prove(statement, batch, z3)
        if isinstance(outcome, GaveUp):
            assert goals.has_loop(statement.premise & statement.conclusion)
            outcome = bounded.refute(statement, batch, z3)
        assert isinstance(outcome, Counterexample)
        assert not outcome.case.failed_premises(statement)
        assert outcome.case.failed_clauses(statement)


@pytest.mark.parametrize("seed", SEEDS)
def test_induction_proves_none(seed):
    z3, tried = solver(Tactic.TRIGGERS_ONLY, seconds=0.2), 0
    for statement, _ in false_statements(seed, 25):
        with suppress(npn.Undecided):  # for a term that this engine does not take
            assert not isinstance(induction.prove(statement, z3), Held)
            tried += 1
    assert tried >= 10
