"""The jobs for the questions of `verify`, and for claims that z3 searches only on small trees."""

import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from npn.errors import Undecided
from npn.model.library import TooClose
from npn_proofs.engines.outcomes import GaveUp
from npn_proofs.run import kernel_claims, plan
from npn_proofs.run.audit import Audit
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.run.plan import lemmas_of, plan_check, plan_hunt, plan_settling
from npn_proofs.run.replay import Sources, replayed
from npn_proofs.run.scope import Scope
from npn_proofs.smt.solver import NoAnswer, Tactic
from npn_proofs.witnesses.witness import Witness
from npn_spec import ONES, claim, count_assignments
from npn_spec.claims import KernelClaim
from npn_spec.language.models import given_model
from npn_spec.questions import effect_question
from npn_spec.robustness import robustness
from tests.proofs.models.examples import cells, given
from tests.proofs.run.made_up import PROVED, at, false_at_two, small
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


@pytest.fixture
def engines(monkeypatch):
    """A solver is only what it was made from."""
    engines = Mock()
    for name in ("arithmetic", "nearby", "sampled", "runs"):
        monkeypatch.setattr(plan, name, getattr(engines, name))
    monkeypatch.setattr(plan, "Solver", lambda *made_from: made_from)
    return engines


def jobs_of(planned):
    return [job for rounds in planned for jobs in rounds for job in jobs]


def robust(model, rows):
    return robustness(model, rows, "rows.csv", {}, {})


def test_each_listed_row_is_settled_once_and_a_hard_one_hides_no_other(engines):
    special = {2: NoAnswer("hard", "(query)"), 3: Undecided("late"), 4: at(7)}
    engines.nearby.settle.side_effect = [special.get(n, PROVED) for n in range(1, 24)]
    rows = [cells(age=n) for n in range(1, 24)]
    jobs = jobs_of(plan_settling([robust(given(), rows)]))
    outcomes = [outcome for job in jobs for outcome in job.run("settings")]

    gave_up = [GaveUp("row 2: hard", "(query)"), GaveUp("row 3: late")]
    assert outcomes == [PROVED, *gave_up, at(7), *[PROVED] * 19]
    assert [x for job in jobs for x in job.inquiries] == [Inquiry("robust", "arithmetic")] * 23
    assert all(job.asks_a_solver for job in jobs)
    solver = "settings", "robust.arithmetic", Tactic.PREPROCESSED
    calls = engines.nearby.settle.call_args_list
    assert [each.args[2:] for each in calls] == [(x, x["age"], solver) for x in rows]
    assert [each.kwargs["is_shown"] for each in calls[:5]] == [True] * 4 + [False]


@pytest.mark.parametrize("given_seed", [(), (7,)])
def test_a_black_box_is_searched_in_this_process_with_the_seed(engines, given_seed):
    box, seed = given_model(lambda x0: x0 > 1, np.array([[0], [2]]), None, Path()), sum(given_seed)
    steady = robust(box, [{"x0": Fraction(0)}] * 2)
    nearby, rows = jobs_of(
        plan_settling([steady, effect_question(box, "rises", "x0", {})], *given_seed)
    )
    assert (nearby.stays_here, rows.stays_here) == (True, True)
    assert nearby.inquiries == [Inquiry("robust", "search")] * 2
    assert nearby.run(None) is engines.nearby.search.return_value
    engines.nearby.search.assert_called_once_with(steady, seed)
    rows.run(None)
    (_, used_seed), options = engines.sampled.sample_rows.call_args
    assert used_seed == seed
    options["refute"]("about rules")
    assert engines.arithmetic.refute.call_args.kwargs == {"tidies": False}


def test_a_claim_about_scores_has_its_own_engine_and_no_rows_are_drawn(engines, monkeypatch):
    monkeypatch.setattr(plan, "has_scores", lambda _: True)
    (job,) = jobs_of([plan_hunt(effect_question(given(), "rises", "age", {}), (), [], Scope())])
    assert job.inquiries == [Inquiry("rises.age", Engine("scores"))]
    job.run("settings")
    assert engines.arithmetic.prove.call_args.args[1][2] is Tactic.PREPROCESSED


def test_what_rounding_leaves_open_is_undecided_with_any_advice(engines):
    engines.arithmetic.prove.side_effect = TooClose("too close")
    question = replace(effect_question(given(), "rises", "age", {}), if_too_close="ask again")
    outcomes = [job.run(None) for job in jobs_of(plan_settling([question, small]))]
    assert outcomes == [[GaveUp("too close; ask again")], [GaveUp("too close")]]


def test_a_hunt_draws_as_many_cases_as_are_asked_for(engines):
    (job,) = jobs_of([plan_hunt(replace(false_at_two, over=int), (), [], Scope(cases=300))])
    job.run(None)
    assert engines.runs.sample.call_args.kwargs == {"cases": 300, "share": None}


def test_a_claim_of_the_kernel_is_no_lemma_for_induction(monkeypatch):
    written = KernelClaim(id="a", place="", summary="")
    monkeypatch.setattr(plan.catalog, "used_by", lambda _: [written])
    assert lemmas_of(small) == []


def test_a_program_is_refused_for_a_witness_that_is_not_of_verify():
    with refused_naming("verify"):
        replayed(Witness(false_at_two, (), 2).to_json(), Sources(program="serve"), {}, "w.json")


def with_networks(others):
    """With no other network, it has a count."""

    @claim("costly")
    def costly(case):
        f = case.network()
        case.given("fires", f(ONES))
        for k in range(others):
            case.given(f"g{k} fires", case.another_network(f"g{k}")(ONES))
        return f(ONES) if others else count_assignments(f) >= 1

    return costly


def test_the_default_sizes_are_cut_down_to_the_documented_ones_and_larger_are_refused():
    terms = ["count_assignments ", "another_network ", "another_network "]
    for others, most in enumerate([(5, 4), (4, 2), (3, 2)]):
        statement = with_networks(others).statement
        narrowed = Scope(seed=7).narrowed_to(statement)
        assert narrowed == Scope(leaves=most[0], real_leaves=most[1], seed=7)
        assert (tiny := Scope(leaves=2, real_leaves=1)).narrowed_to(statement) == tiny
        for larger in (Scope(leaves=7), Scope(real_leaves=5)):
            with refused_naming(terms[others], f"{most[0]} leaves and {most[1]} real"):
                larger.narrowed_to(statement)
    assert (Scope().leaves, Scope().real_leaves, Scope().units) == (6, 4, 4)


def test_with_another_network_the_search_without_a_premise_stops_at_three_leaves():
    jobs = jobs_of(plan_check([with_networks(1)], [], Scope()))
    searches = [x for job in jobs for x in job.inquiries if x.dropped]
    assert {dict(each.asked)["leaves"] for each in searches} == {3}


def test_a_claim_about_counting_gets_its_own_theorem_and_names_the_file_of_its_words(monkeypatch):
    statements = Mock(STATEMENTS={"a": "its statement"}, COVERED={"a": "sets"})
    counting = Mock(statements=statements, proof=Mock(THEOREMS={"a": "its theorem"}))
    monkeypatch.setitem(sys.modules, "npn_proofs.counting", counting)
    statement, file = kernel_claims.written("a")
    assert (statement, kernel_claims._proof_of("a")) == ("its statement", ("its theorem", "sets"))
    assert (Path(plan.__file__).parents[2] / file).is_file()


@pytest.mark.parametrize("kind", [Scope, Audit])
def test_options_must_be_named_so_that_none_is_taken_for_another(kind):
    with pytest.raises(TypeError):
        kind(3)
