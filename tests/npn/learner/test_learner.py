import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import npn
from npn.data.containers import sample_of
from npn.learner.paper.candidates import repaired_candidates
from npn.learner.paper.recursion import Recursion
from npn.learner.run import learn_table
from npn_proofs.strategies import networks, samples
from npn_proofs.witnesses.hard_cases import CASES, stored_task
from tests.support import cube, is_learnable, lookup, monotone_functions


def learned(target, rows, **options):
    """The result, after checks that know nothing of the learner."""
    asked = []

    def oracle(batch):
        asked.extend(map(tuple, batch.tolist()))
        return target.predict(batch)

    result = npn.learn(rows, oracle, **options)
    assert result.network.is_nonoverlapping
    assert result.network.predict(rows).tolist() == target.predict(rows).tolist()
    assert result.queries == len(asked) == len(set(asked))
    assert result.disagreements == 0
    assert result.network.predict(asked).tolist() == target.predict(asked).tolist()
    for seen, used in zip(zip(*rows, strict=True), zip(*asked, strict=True), strict=True):
        assert set(used) <= set(seen)
    return result


@pytest.mark.parametrize("name", CASES)
def test_each_stored_case_is_learned(name):
    task = stored_task(name)
    assert learned(task.target, task.sample).guarantee == "sample"


@pytest.mark.slow
@given(st.data(), st.sampled_from([1, 3, 10, 80]), st.booleans())
def test_random_targets_are_learned(data, size, with_labels):
    target = data.draw(networks(max_inputs=10))
    rows = data.draw(samples(target, min_rows=size, max_rows=size))
    assert learned(target, rows, labels=target.predict(rows) if with_labels else None).queries


@pytest.mark.slow
def test_156_of_the_168_monotone_functions_of_4_inputs_are_accepted():
    verdicts = [is_learnable(labels) for labels in monotone_functions(4)]
    assert (sum(verdicts), len(verdicts)) == (156, 168)


def test_xor_is_refused_with_the_oracles_own_answers():
    xor = lookup([0, 1, 1, 0])
    with pytest.raises(npn.NotRepresentable) as refusal:
        npn.learn(cube(2), xor)
    evidence = refusal.value.evidence
    assert len(set(evidence.rows)) == 4
    assert tuple(xor(np.array(evidence.rows))) == evidence.labels


@pytest.mark.parametrize(
    "rows", [[[1, 5]], [[1, 5], [1, 5], [0, 5]], [[0, 1], [0, 2]], [[1, 1], [3, 2]]]
)
def test_degenerate_samples_are_ordinary_input(rows):
    result = npn.learn(rows, lambda batch: batch[:, 0] >= 1)
    assert result.network.predict(rows).tolist() == [int(row[0] >= 1) for row in rows]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_the_oracle_gets_the_kind_of_frame_that_was_given(frame):
    rows = frame({"age": [20, 70, 80, 30], "ill": [True, True, False, False]})

    def oracle(batch):
        assert type(batch) is frame
        assert list(batch.dtypes) == list(rows.dtypes)
        return (batch["age"] >= 65) & batch["ill"]

    net = npn.learn(rows, oracle).network
    assert net.inputs == (npn.Input("age", "integer"), npn.Input("ill", "boolean"))
    assert net.predict(rows).tolist() == [0, 1, 0, 0]


def test_columns_may_have_the_names_of_units():
    net = npn.learn(cube(2), lookup([0, 0, 0, 1]), names=["u1", "u2"]).network
    assert net.predict(cube(2)).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("oracle", "message"),
    [
        (lambda rows: 1 / 0, "raised ZeroDivisionError.*\nIt was asked about"),
        (lambda rows: [1], "expected 4 labels, one to a row, but got 1"),
        (lambda rows: None, "but got None"),
        (lambda rows: rows[:, 0] * 0.7, "the row x0=1, x1=0 has the label 0.7"),
        (lambda rows: ["yes"] * len(rows), "has the label 'yes'"),
    ],
)
def test_a_failing_oracle_is_named(oracle, message):
    with pytest.raises(npn.OracleError, match=message):
        npn.learn(cube(2), oracle)


def test_a_spot_check_catches_a_wrong_label():
    with pytest.raises(npn.OracleError, match="row 2 of the sample has the label 1"):
        npn.learn(cube(2), lookup([0, 0, 0, 1]), labels=[0, 1, 0, 1])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "no rows"),
        ([[]], {}, "no columns"),
        ([[0], [float("nan")]], {}, "row 2, column 'x0'"),
        ([[0], [0]], {"labels": [0, 1]}, "rows 1 and 2 of the sample are equal"),
        ([[0], [1]], {"labels": [0]}, "expected 2 labels"),
        ([[0, 1]], {"names": ["a", "a"]}, "2 columns are named 'a'"),
        (np.zeros((1, 10_001)), {}, "past the limit"),
    ],
)
def test_a_bad_sample_is_refused_before_any_query(rows, options, message):
    with pytest.raises(npn.InvalidInput, match=message):
        npn.learn(rows, lambda _: pytest.fail("the oracle was asked"), **options)


def test_pac_learning_draws_corollary_1s_sample():
    random, drawn = np.random.default_rng(0), []

    def sampler(count):
        drawn.append(count)
        return random.random((count, 2))

    def oracle(rows):
        return (rows[:, 0] > 0.3) & (rows[:, 1] < 0.6)

    result = npn.learn_pac(sampler, oracle, epsilon=0.3, delta=0.1)
    assert max(drawn) == npn.sample_size(2, epsilon=0.3, delta=0.1)
    assert result.guarantee == "pac"
    fresh = random.random((2000, 2))
    assert (result.network.predict(fresh) != oracle(fresh)).mean() < 0.01


@pytest.mark.parametrize("epsilon", [0, 1, float("nan"), "0.1"])
def test_a_sample_size_needs_a_probability(epsilon):
    with pytest.raises(npn.InvalidInput, match="epsilon"):
        npn.sample_size(3, epsilon=epsilon, delta=0.1)


@pytest.mark.parametrize(("between", "values"), [(False, [0, 4]), (True, [0, 1, 2, 3, 4])])
def test_any_method_that_asks_between_values_has_them_in_its_codebook(between, values):
    class Custom(Recursion):
        asks_between_values = between

    events = []
    learn_table(
        sample_of([[0], [4]]).table(),
        lambda rows: rows.columns["x0"] >= 3,
        method=Custom(repaired_candidates),
        observer=events.append,
    )
    assert events[0].problem.oracle.codebook.values["x0"].tolist() == values
