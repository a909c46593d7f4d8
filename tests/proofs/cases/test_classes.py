"""The cases of a user's claim: tasks of a class, whole tables, and values of any other kind."""

import threading
from dataclasses import replace

import pytest
from hypothesis import strategies as st

from npn import Input, Network, Unit
from npn_proofs import strategies
from npn_proofs.cases import tasks
from npn_proofs.cases.kinds import kind_of, listed_cases
from npn_proofs.cases.tasks import Tasks
from npn_proofs.cases.values import Unstorable, Values
from npn_proofs.guard.trial import Trial
from npn_proofs.witnesses.witness import Witness, from_json
from npn_spec import Task
from npn_spec.every_task import whole_table
from tests.proofs.cases.examples import NETWORK, claim_that, refused, task

pytestmark = pytest.mark.trusted

BITS = {"types": ["boolean"]}


def users(over, holds=bool):
    return claim_that(holds, over, case_timeout=10)


def in_class(**options):
    return kind_of(users(strategies.tasks(**options)))


def table(width, weights=None, threshold=1):
    inputs = [Input(f"x{k}", "boolean") for k in range(width)]
    unit = Unit("u1", weights or {"x0": 1}, threshold)
    return Task(Network(inputs, [unit], "u1"), whole_table(width))


def test_the_kind_follows_from_what_the_claim_is_over():
    every = strategies.every_task(max_inputs=2)
    assert kind_of(users(every)) == kind_of(claim_that(bool, every)) == Tasks(every.targets)
    assert in_class(max_inputs=2).targets.sizes == range(1, 3)
    for over in ([1, 2], st.integers(), strategies.tasks().filter(bool)):
        assert isinstance(kind_of(users(over)), Values)


def test_a_class_draws_its_own_tasks(monkeypatch):
    kind = in_class()
    monkeypatch.setattr(tasks, "tasks_of", lambda targets: ("drawn", targets))
    assert kind.strategy() == ("drawn", kind.targets)


@pytest.mark.parametrize(
    ("options", "count"),
    [
        (BITS | {"sample": "table", "max_inputs": 3}, 122),
        (BITS | {"sample": "table", "max_inputs": 4}, None),
        (BITS | {"sample": "table"}, None),
        (BITS | {"max_inputs": 3}, None),
        ({"sample": "table", "max_inputs": 3}, None),
    ],
)
def test_only_a_class_with_few_whole_tables_is_listed(options, count):
    listed = listed_cases(users(strategies.tasks(**options)))
    assert (listed and len(listed)) == count


def test_few_means_fewer_than_the_limit(monkeypatch):
    monkeypatch.setattr("npn_proofs.cases.kinds._FEW_TASKS", 4)
    assert listed_cases(users(strategies.tasks(**BITS, sample="table", max_inputs=1))) is None


def test_a_list_is_listed_and_any_other_strategy_is_not():
    assert [listed_cases(users(over)) for over in ([1], st.none())] == [[1], None]


def test_a_task_outside_the_claims_class_is_refused():
    stored = Tasks().to_json(table(2))
    assert in_class(max_inputs=2).from_json(stored) == table(2)
    with refused("the task is outside the claim's class: it has 2 inputs"):
        in_class(max_inputs=1).from_json(stored)


def test_a_long_table_is_stored_and_shown_in_a_word():
    stored = Tasks().to_json(table(7))
    assert (stored["sample"], Tasks().from_json(stored)) == ("table", table(7))
    assert Tasks().text(table(7)) == (
        "u1 = x0 >= 1\noutput: u1\n\nThe sample is the whole table of 7 inputs."
    )


def test_a_short_table_or_one_in_another_order_is_written_out():
    for case in (table(6), replace(table(7), sample=whole_table(7)[::-1])):
        assert len(Tasks().to_json(case)["sample"]) == len(case.sample)


def test_a_table_past_the_limit_is_neither_stored_nor_read_in_a_word(monkeypatch):
    monkeypatch.setattr(tasks, "MAX_TABLE_ROWS", 128)
    assert Tasks().from_json(Tasks().to_json(table(7)) | {"sample": "table"}) == table(7)
    assert Tasks().to_json(table(7))["sample"] == "table"
    stored = Tasks().to_json(table(8))
    assert len(stored["sample"]) == 256
    with refused("'sample' must be a list"):
        Tasks().from_json(stored | {"sample": "table"})


@pytest.mark.parametrize(("count", "last"), [(256, "0  255      1"), (1256, "and 1,000 more rows")])
def test_only_the_first_rows_of_a_long_sample_are_shown(count, last):
    text = Tasks().text(task(NETWORK, *((0, k) for k in range(count))))
    assert text.splitlines()[-1] == last


@pytest.fixture
def steps(monkeypatch):
    """What a class keeps of these steps to a simpler task. It notes how they were asked for."""

    def kept(kind, *offered):
        def smaller_tasks(case, **options):
            kept.asked = case, options
            return iter(offered)

        monkeypatch.setattr(tasks, "smaller_tasks", smaller_tasks)
        return list(kind.smaller("the case"))

    return kept


@pytest.mark.parametrize("sample", ["random", "table"])
def test_a_task_is_shrunk_within_its_class(steps, sample):
    assert steps(in_class(min_inputs=2, sample=sample), table(1), table(2)) == [table(2)]
    assert steps.asked == ("the case", {"keeps_a_table": sample == "table"})


def test_no_step_leads_to_a_target_of_bits_that_reads_one_in_vain(steps):
    idle = table(2, {"x0": 2, "x1": 1}, 2)
    with_a_number = replace(idle.target, inputs=[Input("x0", "real"), Input("x1", "boolean")])
    harmless = replace(idle, target=with_a_number)
    assert steps(in_class(), idle, harmless) == [harmless]


def test_a_smaller_task_names_its_inputs_by_position(steps):
    (smaller,) = steps(in_class(), task(NETWORK, (0, 1)))
    assert smaller.target.names == ("x0", "x1")


# Their witnesses


def test_a_users_code_is_replayed_in_a_runner_on_the_case_as_its_file_gives_it(monkeypatch):
    events = []

    class Runner:
        def __init__(self, claim):
            events.append(claim)

        def __enter__(self):
            return lambda case, seed: events.append(case) or Trial(1, ("it ends",))

        def __exit__(self, *_):
            events.append("ended")

    monkeypatch.setattr("npn_proofs.witnesses.witness.Runner", Runner)
    claim, case = users(st.none()), [(1,)]
    assert Witness(claim, (), case).failed_clauses == ["it ends"]
    assert events == [claim, case, "ended"]
    assert events[1] is not case


def test_what_was_just_observed_is_not_run_again_but_a_file_is_not_believed():
    claim = claim_that(lambda _: True, st.none())
    witness = Witness(claim, (), [1], observed=("it ends",))
    assert (witness.refutes(), str(witness)) == (True, "[1]\n\nFails: it ends")
    assert not from_json(witness.to_json(), [claim]).refutes()


def test_a_case_that_cannot_be_stored_refutes_but_its_file_cannot_be_replayed():
    claim = users(st.builds(threading.Lock))
    witness = Witness(claim, (), Unstorable("a lock"), observed=("it ends",))
    assert (witness.refutes(), witness.to_json()["case"]) == (True, {"unstorable": "a lock"})
    with refused("its case could not be stored; check the claim with the same --seed"):
        from_json(witness.to_json(), [claim])
