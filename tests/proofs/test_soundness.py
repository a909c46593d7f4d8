"""No statement that has a counterexample is ever proved or bounded."""

from contextlib import suppress
from random import Random

import pytest

import npn
from npn_proofs.engines.bounded import engine as bounded
from npn_proofs.engines.bounded.encoding import ShapeEncoder
from npn_proofs.engines.bounded.shapes import Size
from npn_proofs.engines.induction import engine as induction
from npn_proofs.engines.induction import instances
from npn_proofs.engines.induction.engine import Lemma
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held
from npn_proofs.smt import goals
from npn_proofs.smt.solver import Tactic
from npn_spec.language.base import subterms
from npn_spec.language.case import record
from tests.proofs.random_statements import false_statement, with_help
from tests.support import solver

SEEDS = range(6)
SIZES = [Size(1, "real", 3), Size(2, "real", 3), Size(3, "boolean", 3), Size(3, "real", 2)]


@pytest.fixture(autouse=True)
def _fewer_facts(monkeypatch):
    """The kernel vouches for those. What could be wrong here is the translation."""
    monkeypatch.setattr(instances, "MOST_FACTS", 100)


def false_statements(seed, count, sizes=SIZES, **kinds):
    random = Random(seed)
    for _ in range(count):
        size = random.choice(sizes)
        statement, shape, instance = false_statement(random, size, **kinds)
        assert instance.failed_clauses(statement)
        assert not instance.failed_premises(statement)
        yield statement, bounded.Batch(size, [shape])


def beyond_induction(seed):
    return false_statements(seed, 8, SIZES[:3], beyond_induction=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bounded_engine_refutes_each_on_its_shape(seed, monkeypatch):
    monkeypatch.setattr("npn_proofs.engines.bounded.solving.tidiest_solution", lambda *_: None)
    z3 = solver(seconds=10)
    for statement, batch in [*false_statements(seed, 40), *beyond_induction(seed)]:
        outcome = bounded.prove(statement, batch, z3)
        if isinstance(outcome, GaveUp):
            assert goals.has_loop(statement.premise & statement.conclusion)
            outcome = bounded.refute(statement, batch, z3)
        assert isinstance(outcome, Counterexample)
        assert not outcome.case.failed_premises(statement)
        assert outcome.case.failed_clauses(statement)


def is_proved(statement, uses=()):
    """`None` if it has a term that induction does not take."""
    with suppress(npn.Undecided):
        outcome = induction.prove(statement, solver(Tactic.TRIGGERS_ONLY, seconds=0.2), uses)
        return isinstance(outcome, Held)
    return None


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_induction_proves_none(seed):
    answers = [is_proved(statement) for statement, _ in false_statements(seed, 15)]
    assert True not in answers
    assert answers.count(False) >= 10


def acts_through_one_bit(case):
    f, g, p, q = case.network(), case.unit("g"), case.assignment("p"), case.assignment("q")
    case.given("same-output", g(p) == g(q))
    return f(p.taking(g.inputs, q)) == f(p)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_nor_with_its_own_induction_or_with_true_and_false_lemmas(seed):
    random, true, answers = Random(seed), Lemma("true", record(acts_through_one_bit)), []
    for statement, _ in false_statements(len(SEEDS) + seed, 4):
        answers.append(is_proved(with_help(random, statement), [true, Lemma("same", statement)]))
    assert True not in answers
    assert False in answers


def test_the_statements_have_every_term_about_networks():
    truths = [
        term for seed in SEEDS for each, _ in false_statements(seed, 15) for term in each.terms
    ]
    truths += [term for seed in SEEDS for each, _ in beyond_induction(seed) for term in each.terms]
    drawn = {type(term).__name__ for term in subterms(*truths)}
    encoded = {name for name in dir(ShapeEncoder) if name[0].isupper()}
    assert encoded - drawn == {"FamilySymbol", "Chosen"}
