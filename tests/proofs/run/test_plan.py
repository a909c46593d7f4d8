"""The whole plan for each kind of claim. The engines here only say what they were asked."""

from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import ANY

import numpy as np
import pytest

from npn.deadline import seconds_left
from npn.errors import InvalidInput, Undecided
from npn_proofs.engines.outcomes import Counterexample, GaveUp
from npn_proofs.run import plan
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.run.plan import plan_check, plan_hunt, plan_settling
from npn_proofs.run.scope import Scope
from npn_proofs.smt.facts import ONLY_BITS
from npn_proofs.smt.solver import SolverSettings, Tactic
from npn_proofs.witnesses.witness import Witness
from npn_spec import ONES, ZEROS, claim
from npn_spec.language.statement import Statement
from tests.proofs.models.examples import OLD
from tests.proofs.run.made_up import (
    BOUNDED,
    CITED,
    PROVED,
    at,
    saying,
    small,
    true_at_each_size,
)

pytestmark = pytest.mark.trusted

SETTINGS = SolverSettings(seconds=99, cvc5=True)
SCOPE = Scope(leaves=2, real_leaves=1, units=5, seed=7)
B1, B2, R1 = (1, "boolean", 5), (2, "boolean", 5), (1, "real", 5)


@claim("net", expect="proved")
def rises(case):
    f = case.network(given="monotone")
    case.given("fires", f(ZEROS))
    return f(ONES)


BOTH = ("monotone", "fires")
NUMBERS = replace(small, id="num")
SIZES = replace(true_at_each_size, id="sizes")


def echo(name):
    """A stand-in that returns its call, with each statement as the names of its premises."""

    def engine(*arguments, **named):
        shown = [
            tuple(each.premises) if isinstance(each, Statement) else each for each in arguments
        ]
        return (name, *shown, *named.items())

    return engine


@pytest.fixture(autouse=True)
def _echoing_engines(monkeypatch):
    engines = {
        "arithmetic": ["prove", "refute"],
        "bounded": ["prove", "refute", "refute_smallest", "show_satisfiable"],
        "induction": ["prove"],
        "runs": ["exhaust", "exhaust_sizes", "sample"],
        "sampled": ["sample", "sample_rows"],
    }
    for engine, names in engines.items():
        functions = {name: echo(f"{engine}.{name}") for name in names}
        monkeypatch.setattr(plan, engine, SimpleNamespace(**functions))
    plan.bounded.batches = lambda size: [size]
    monkeypatch.setattr(plan, "Solver", solver_of)


def solver_of(settings, label, tactic=Tactic.PLAIN):
    return settings, label, tactic


def solver(label, tactic=Tactic.PLAIN):
    return solver_of(SETTINGS, label, tactic)


def ask(id, engine, *dropped, **asked):
    return Inquiry(id, Engine(engine), tuple(asked.items()), dropped)


def calls(rounds):
    """For each job of each round, its one inquiry and its one call to an engine."""
    return [[(*job.inquiries, *job.run(SETTINGS)) for job in jobs] for jobs in rounds if jobs]


def checked(claim, stored=(), scope=SCOPE):
    return [jobs for rounds in plan_check([claim], stored, scope) for jobs in calls(rounds)]


def test_a_claim_about_networks_gets_tiny_trees_first_and_then_every_engine():
    boolean = ask("net", "bounded", domain="boolean", leaves=2, units=5)
    real = ask("net", "bounded", domain="real", leaves=1, units=5)
    z3, searching = solver("net.bounded"), solver("net.necessity")
    assert checked(rises) == [
        [(boolean, ("bounded.prove", BOTH, B1, z3)), (real, ("bounded.prove", BOTH, R1, z3))],
        [(boolean, ("bounded.prove", BOTH, B2, z3))],
        [
            (ask("net", "sampled", domain="boolean"), ("sampled.sample", BOTH, "boolean", 7, 200)),
            (ask("net", "sampled", domain="real"), ("sampled.sample", BOTH, "real", 7, 200)),
            (
                ask("net", "induction"),
                (
                    "induction.prove",
                    BOTH,
                    solver("net.induction", Tactic.TRIGGERS_ONLY),
                    ("uses", []),
                    ("persists", True),
                ),
            ),
            (boolean, ("bounded.show_satisfiable", BOTH, [B1, B2], z3)),
            (real, ("bounded.show_satisfiable", BOTH, [R1], z3)),
            (
                ask("net", "hunt", "monotone", leaves=2, real_leaves=1, units=5),
                ("bounded.refute_smallest", ("fires",), [B1, R1, B2], searching),
            ),
            (
                ask("net", "hunt", "fires", leaves=2, real_leaves=1, units=5),
                ("bounded.refute_smallest", ("monotone",), [B1, R1, B2], searching),
            ),
        ],
    ]


def test_every_batch_of_every_size_is_planned_once():
    plan.bounded.batches = lambda size: [f"{size.leaves}{size.domain[0]}{part}" for part in "xy"]
    rounds = checked(rises, scope=Scope(leaves=8, real_leaves=4, in_full=True))
    batches = [[call[2] for _, call in jobs if call[0] == "bounded.prove"] for jobs in rounds]
    assert list(map(" ".join, batches)) == [
        "1bx 1by 1rx 1ry",
        "2bx 2by 2rx 2ry",
        "3bx 3by 3rx 3ry",
        "4bx 4by 4rx 4ry 5bx 5by 6bx 6by",
        "7bx 7by",
        "8bx 8by",
    ]


def test_induction_is_not_tried_unless_a_proof_is_expected():
    plan.induction.prove = lambda *_: PROVED
    assert PROVED not in [call for _, call in checked(replace(rises, expect="bounded"))[-1]]


def test_the_search_without_a_premise_stops_at_four_leaves():
    inquiry, call = checked(rises, scope=Scope.of(5, 5, 2, seed=0))[-1][6]
    assert inquiry == ask("net", "hunt", "fires", leaves=4, real_leaves=4, units=2)
    assert call[2] == Scope(leaves=4, real_leaves=4, units=2).sizes(["boolean", "real"])


def test_a_brief_proof_without_a_premise_is_tried_only_where_tiny_trees_refute_nothing():
    asked = []

    def prove(*arguments, **_):
        asked.append((*echo("prove")(*arguments), seconds_left()))
        return PROVED

    plan.induction.prove = prove
    plan.bounded.refute_smallest = lambda left, *_: BOUNDED if "fires" in left.premises else at(1)
    assert [call for _, call in checked(rises)[-1][-2:]] == [PROVED, at(1)]
    without_monotone = ("prove", ("fires",), solver("net.necessity", Tactic.TRIGGERS_ONLY))
    assert asked[1:] == [(*without_monotone, pytest.approx(20, abs=0.9))]
    assert checked(replace(rises, expect="bounded"))[-1][-2][1] == BOUNDED


def test_that_proof_spares_the_search_of_larger_trees():
    searched = []
    plan.bounded.refute_smallest = lambda _, sizes, __: searched.append(sizes) or BOUNDED
    plan.induction.prove = lambda *_, **__: PROVED
    checked(rises, scope=Scope(leaves=4, real_leaves=1, units=5))
    assert searched == [[B1, R1, B2, (3, "boolean", 5)]] * 2


@pytest.mark.parametrize("how", ["raises", "returns"])
def test_if_that_proof_gives_up_the_search_stands(how):
    def give_up(*_, **__):
        if how == "raises":
            raise Undecided("too hard")
        return GaveUp("too hard")

    plan.induction.prove, plan.bounded.refute_smallest = give_up, lambda *_: BOUNDED
    bulk = [call for _, call in checked(rises)[-1]]
    assert (bulk[2], bulk[-1]) == (GaveUp("too hard"), BOUNDED)


@claim("net.bits", expect="proved", domains=["boolean"], uses=["net"])
def rises_on_bits(case):
    case.given("fires", case.network()(ZEROS))
    return case.bit("b")


@claim("net.searched")
def only_searched(case):
    return case.network()(ONES)


@claim("net.top", expect="proved", uses=["net.bits", "net.searched", "my.cited"])
def rests_on_others(case):
    return case.network()(ONES)


def test_a_proof_is_handed_each_used_claim_that_should_be_proved_with_its_own_scope():
    [(*_, (_, [lemma]), _)] = [c for _, c in checked(rests_on_others)[-1] if "induction" in c[0]]
    assert (lemma.id, list(lemma.statement.premises)) == ("net.bits", [ONLY_BITS, "fires"])
    assert [(each.id, each.statement) for each in lemma.uses] == [("net", rises.statement)]


def test_a_boolean_claim_is_proved_for_boolean_networks_with_a_premise_or_without():
    plan.bounded.refute_smallest = lambda *_: BOUNDED
    asked = []
    plan.induction.prove = lambda statement, *_, **__: asked.append(list(statement.premises))
    checked(rises_on_bits)
    assert asked == [[ONLY_BITS, "fires"], [ONLY_BITS]]


def test_a_claim_about_numbers_is_proved_and_then_tried_without_each_premise():
    z3 = solver("num.arithmetic", Tactic.PREPROCESSED)
    assert checked(NUMBERS) == [
        [(ask("num", "arithmetic"), ("arithmetic.prove", ("low", "high"), z3))],
        [
            (ask("num", "arithmetic", "low"), ("arithmetic.refute", ("high",), z3)),
            (ask("num", "arithmetic", "high"), ("arithmetic.refute", ("low",), z3)),
        ],
    ]


def about(*models):
    @claim("rows", expect="tested")
    def body(case):
        for number, model in enumerate(models):
            within = np.array([[0], [1]]) if callable(model) else None
            case.row(f"p{number}", of=case.model(model, within=within))
        case.given("low", case.bit("low"))
        return case.bit("it")

    return body


def stays_here(rounds):
    return [job.stays_here for jobs in rounds for job in jobs]


def test_a_claim_about_given_networks_is_proved_and_then_tested_too():
    z3, networks = solver("rows.arithmetic", Tactic.PREPROCESSED), about(OLD)
    proof = [(ask("rows", "arithmetic"), ("arithmetic.prove", ("low",), z3))]
    assert checked(networks) == [
        proof,
        [
            (ask("rows", "sampled"), ("sampled.sample_rows", ("low",), 7, ("cases", 200))),
            (ask("rows", "arithmetic", "low"), ("arithmetic.refute", (), z3)),
        ],
    ]
    assert stays_here(plan_check([networks], [], SCOPE)[0]) == [False] * 3
    assert list(map(calls, plan_settling([networks]))) == [[proof]]


def test_a_claim_with_any_black_box_is_only_tested_and_in_this_process():
    mixed = about(OLD, lambda x0: x0)
    without = [
        (
            ask("rows", "search", "low"),
            ("sampled.sample_rows", (), 7, ("refute", ANY), ("cases", 200)),
        )
    ]
    assert checked(mixed) == [
        [
            (
                ask("rows", "search"),
                ("sampled.sample_rows", ("low",), 7, ("refute", ANY), ("cases", 200)),
            )
        ],
        without,
    ]
    hunt = list(plan_hunt(mixed, ("low",), [], SCOPE))
    assert (calls(hunt), stays_here(hunt)) == ([without], [True])


def test_a_claims_own_stored_witness_is_replayed_in_place_of_the_search_without_that_premise():
    stored = [Witness(NUMBERS, ("high",), "ten"), Witness(rises, ("low",), "another's")]
    _, searches, replays = checked(NUMBERS, stored)
    assert [inquiry for inquiry, _ in searches] == [ask("num", "arithmetic", "low")]
    assert replays == [(ask("num", "replay", "high"), Counterexample("ten"))]


def test_a_hunt_takes_one_size_at_a_time_asks_if_the_premises_can_hold_and_at_last_draws():
    inquiry = ask("net", "hunt", "fires", leaves=2, real_leaves=1, units=5)
    z3, kept = solver("net.hunt"), ("monotone",)
    assert calls(plan_hunt(rises, ("fires",), [], SCOPE)) == [
        [(inquiry, ("bounded.refute", kept, B1, z3))],
        [(inquiry, ("bounded.refute", kept, R1, z3))],
        [(inquiry, ("bounded.refute", kept, B2, z3))],
        [(inquiry, ("bounded.show_satisfiable", kept, [B1, R1, B2], z3))],
        [
            (
                ask("net", "sampled", "fires", domain=domain),
                ("sampled.sample", kept, domain, 7, 200),
            )
            for domain in ("boolean", "real")
        ],
    ]


def test_a_hunt_among_numbers_is_one_job():
    call = "arithmetic.prove", ("high",), solver("num.arithmetic", Tactic.PREPROCESSED)
    hunt = plan_hunt(NUMBERS, ("low",), [], SCOPE)
    assert calls(hunt) == [[(ask("num", "arithmetic", "low"), call)]]


@pytest.mark.parametrize("claim", [rises, NUMBERS], ids=["networks", "numbers"])
@pytest.mark.parametrize("has_a_witness", [False, True])
def test_the_search_for_a_counterexample_is_the_same_whatever_is_expected(claim, has_a_witness):
    stored = [Witness(claim, (), "a case")] * has_a_witness
    plans = [checked(replace(claim, expect=each), stored) for each in ("refuted", "bounded")]
    assert plans[0] == plans[1] != []


def test_a_statement_that_a_stored_witness_refutes_is_only_searched_for_a_smaller_one():
    rounds = checked(rises, [Witness(rises, (), "a case")])
    assert [each.engine for jobs in rounds for each, _ in jobs] == ["hunt"] * 4 + ["replay"]


def test_a_hunt_replays_the_stored_witnesses_that_need_no_other_premise_dropped():
    stored = [Witness(NUMBERS, dropped, dropped) for dropped in [(), ("low",), ("high",)]]
    _, replays = calls(plan_hunt(NUMBERS, ("low",), [*stored, Witness(rises, (), 0)], SCOPE))
    inquiry = ask("num", "replay", "low")
    assert replays == [(inquiry, Counterexample(())), (inquiry, Counterexample(("low",)))]


def test_a_hunt_about_given_networks_draws_rows_too():
    _, drawing = calls(plan_hunt(about(OLD), ("low",), [], SCOPE))
    assert drawing == [
        (ask("rows", "sampled", "low"), ("sampled.sample_rows", (), 7, ("cases", 200)))
    ]


def test_each_job_says_whether_it_asks_a_solver():
    jobs = [job for jobs in plan_check([rises], [], SCOPE)[0] for job in jobs]
    assert all(job.asks_a_solver is (job.inquiries[0].engine != "sampled") for job in jobs)


def test_a_claim_over_sizes_is_run_at_each_in_a_check_and_in_a_hunt():
    expected = [[(ask("sizes", "exhaustive"), ("runs.exhaust_sizes", SIZES, [1, 2]))]]
    assert checked(SIZES) == calls(plan_hunt(SIZES, (), [], SCOPE)) == expected


def test_a_cited_claim_has_no_work_and_cannot_be_hunted():
    assert checked(CITED) == []
    with pytest.raises(InvalidInput, match=saying("my.cited is cited; there is nothing to search")):
        plan_hunt(CITED, (), [], SCOPE)


def drawn(id, over, expect="tested"):
    return replace(SIZES, id=id, over=over, expect=expect)


def shared_calls(*planned):
    jobs = [job for rounds in planned for jobs in rounds for job in jobs]
    return [(job.inquiries, job.run(SETTINGS)) for job in jobs]


def test_claims_over_one_kind_of_case_share_a_job_which_stands_first_and_gets_the_hard_cases():
    a, b, c = drawn("a", int), drawn("b", str), drawn("c", int, expect="refuted")
    stored = [Witness(rises, (), 1), Witness(rises, (), "two"), Witness(rises, (), 3)]
    assert shared_calls(*plan_check([a, b, c], stored, SCOPE)) == [
        (
            [ask("a", "sampled"), ask("c", "sampled")],
            ("runs.sample", [a, c], [1, 3], 7, ("cases", 200), ("share", None)),
        ),
        ([ask("b", "sampled")], ("runs.sample", [b], ["two"], 7, ("cases", 200), ("share", None))),
    ]


@pytest.mark.parametrize("expect", ["refuted", "tested"])
def test_no_cases_are_drawn_for_a_claim_that_a_stored_witness_should_refute(expect):
    false = drawn("false", int, expect)
    assert checked(false, [Witness(false, (), 1)]) == [
        [(ask("false", "replay"), Counterexample(1))]
    ]


def test_a_hunt_draws_more_cases_than_a_check():
    a = drawn("a", int)
    assert shared_calls(plan_hunt(a, (), [Witness(rises, (), 3)], SCOPE)) == [
        ([ask("a", "sampled")], ("runs.sample", [a], [3], 7, ("cases", 1000), ("share", None)))
    ]


def test_the_number_of_cases_reaches_every_engine_that_draws():
    scope = replace(SCOPE, cases=300)
    for each in (rises, about(OLD)):
        for rounds in (checked(each, scope=scope), calls(plan_hunt(each, (), [], scope))):
            drawn = [call for jobs in rounds for asked, call in jobs if asked.engine == "sampled"]
            assert {call[-1] for call in drawn} in ({300}, {("cases", 300)})
