"""Reading the answers of z3 and cvc5, and keeping the obligations."""

import hashlib
from fractions import Fraction

import cvc5
import pytest
import z3

from npn_proofs.smt import solver as solver_module
from npn_proofs.smt.solver import NoAnswer, Obligation, Tactic, save_query
from tests.proofs.solving.terms import solver

pytestmark = pytest.mark.trusted

X = "(declare-const x Real)"
POSSIBLE = f"{X}\n(assert (= (* 3.0 x) (- 1.0)))"
IMPOSSIBLE = f"{X}\n(assert (< x x))"
NEEDS_A_MODEL_OF_A_QUANTIFIER = (
    "(declare-fun h (Int) Int) (assert (forall ((n Int)) (! (> (h n) 0) :pattern ((h n)))))"
)


def file_of(query):
    return f"test.{hashlib.sha256(query.encode()).hexdigest()[:16]}.smt2"


def refusal(call, *arguments):
    with pytest.raises(NoAnswer) as caught:
        call(*arguments)
    return str(caught.value), caught.value.query


@pytest.fixture
def seconds_left(monkeypatch):
    """Sets what the clock will say, each time that it is read."""

    def will_be(*readings):
        monkeypatch.setattr(solver_module, "seconds_left", iter(readings).__next__)

    return will_be


@pytest.mark.parametrize("tactic", Tactic)
def test_a_model_gives_the_exact_value_of_each_wanted_term(tactic):
    query = f"{POSSIBLE}\n(declare-const idle Real)"
    asked = solver(tactic)
    model = asked.solve(query, "nothing", ["x", "(< x 0.0)", "(> x 0.0)", "idle"])
    assert model == {"x": Fraction(-1, 3), "(< x 0.0)": True, "(> x 0.0)": False, "idle": 0}
    assert asked.obligations == []


@pytest.mark.parametrize("tactic", Tactic)
def test_no_query_leaves_anything_behind_for_the_next(tactic):
    asked = solver(tactic)
    answers = [asked.propose(query) for query in (IMPOSSIBLE, POSSIBLE, IMPOSSIBLE)]
    assert answers == [None, {}, None]
    assert asked.obligations == []


def test_only_a_query_to_be_preprocessed_gets_a_solver_that_never_pushes(monkeypatch):
    pushes, push = [], z3.Solver.push
    monkeypatch.setattr(z3.Solver, "push", lambda self: pushes.append(push(self)))
    solver(Tactic.PREPROCESSED).propose(POSSIBLE)
    assert len(pushes) == 0
    solver(Tactic.PLAIN).propose(POSSIBLE)
    assert len(pushes) == 1


def test_the_global_context_of_z3_is_left_alone(monkeypatch):
    monkeypatch.setattr(z3.z3, "main_ctx", lambda: pytest.fail("the global context was used"))
    assert solver().propose(POSSIBLE) == {}


def test_an_obligation_names_its_query_and_each_that_it_rests_on_once():
    asked, other = solver(), "(assert false)"
    assert asked.solve(IMPOSSIBLE, "first") is None
    asked.solve(other, "second", rests_on=asked.obligations * 2)
    assert asked.obligations == [
        Obligation(file_of(IMPOSSIBLE), "first", ()),
        Obligation(file_of(other), "second", (file_of(IMPOSSIBLE),)),
    ]


def test_only_obligations_are_written_and_each_can_be_run_as_it_is(tmp_path):
    asked = solver(folder=tmp_path)
    asked.solve(POSSIBLE, "nothing")
    asked.solve(IMPOSSIBLE, "something")
    (path,) = tmp_path.iterdir()
    assert path.name == file_of(IMPOSSIBLE)
    assert path.read_text() == f"(set-logic ALL)\n{IMPOSSIBLE}\n(check-sat)\n"
    assert save_query(tmp_path, "test", IMPOSSIBLE) == path


def test_unknown_is_no_answer():
    asked, query = solver(Tactic.TRIGGERS_ONLY), NEEDS_A_MODEL_OF_A_QUANTIFIER
    expected = "z3 answered unknown: (incomplete quantifiers)", query
    assert refusal(asked.solve, query, "nothing") == expected
    assert refusal(asked.needed, query, 1) == expected
    assert asked.obligations == []
    assert asked.propose(IMPOSSIBLE) is None


def test_an_irrational_model_is_no_answer():
    query = f"{X} (assert (= (* x x) 2.0))"
    reason = "z3's model is irrational, and cannot be rechecked"
    assert refusal(solver(Tactic.PREPROCESSED).propose, query, ["x"]) == (reason, query)


def test_z3_gets_the_shortest_of_the_time_limits_and_leaves_ctrl_c_alone(options, seconds_left):
    asked = solver(seconds=7)
    seconds_left(99, 99, 99, 3)
    asked.propose(POSSIBLE)
    asked.propose(POSSIBLE, seconds=2)
    asked.propose(POSSIBLE, seconds=8)
    asked.propose(POSSIBLE)
    limits = (7000, 2000, 7000, 3000)
    assert options == [{"timeout": each, "mbqi": True, "ctrl_c": False} for each in limits]


def test_the_search_for_needed_assertions_has_its_own_time_limit(options):
    solver(seconds=7).needed(IMPOSSIBLE, 1, 2)
    assert [each["timeout"] for each in options] == [2000]


def test_no_query_starts_with_less_than_a_millisecond_left(seconds_left, monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda self: z3.unsat)
    asked = solver()
    seconds_left(0.001, 0.0009, -1)
    assert asked.propose(IMPOSSIBLE) is None
    assert refusal(asked.propose, IMPOSSIBLE) == ("the time ran out", IMPOSSIBLE)
    assert refusal(asked.propose, IMPOSSIBLE) == ("the time ran out", IMPOSSIBLE)


def test_unknown_is_put_down_to_the_time_if_that_has_run_out(seconds_left):
    query = NEEDS_A_MODEL_OF_A_QUANTIFIER
    seconds_left(5, 0)
    assert refusal(solver(Tactic.TRIGGERS_ONLY).propose, query) == ("the time ran out", query)


def test_the_needed_assertions_are_counted_among_the_optional_ones():
    asked, required = solver(), f"{X} (declare-const y Real) (assert (> x 0.0))"
    optional = "(assert (> y x)) (assert (> y (- 9.0))) (assert (< y 0.0))"
    assert asked.needed(f"{required} {optional}", 3) == [0, 2]
    assert asked.needed(f"{required} (assert (> y x)) (assert (> y 1.0))", 2) is None
    assert asked.needed(f"{IMPOSSIBLE} (assert (> x 0.0))", 1) == []


def test_cvc5_confirms_an_obligation_within_the_time_limit(monkeypatch):
    told = []

    class Spy(cvc5.Solver):
        def setOption(self, *option):
            told.append(option)
            super().setOption(*option)

    monkeypatch.setattr(cvc5, "Solver", Spy)
    asked = solver(cvc5=True, seconds=7)
    assert asked.solve(IMPOSSIBLE, "something") is None
    assert len(asked.obligations) == 1
    assert told == [("tlimit-per", "7000")]


def test_an_unsat_that_cvc5_denies_is_no_answer(monkeypatch, tmp_path):
    monkeypatch.setattr(z3.Solver, "check", lambda self: z3.unsat)
    asked = solver(cvc5=True, folder=tmp_path)
    reason = "z3 answered unsat, but cvc5 answered sat"
    assert refusal(asked.solve, POSSIBLE, "nothing") == (reason, POSSIBLE)
    assert (asked.obligations, list(tmp_path.iterdir())) == ([], [])


def test_an_unsat_that_cvc5_has_no_time_to_confirm_is_no_answer(seconds_left):
    seconds_left(5, 0)
    asked = solver(cvc5=True)
    assert refusal(asked.solve, IMPOSSIBLE, "something") == ("the time ran out", IMPOSSIBLE)
