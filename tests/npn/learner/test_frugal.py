"""What the default learner promises beyond agreeing with its sample."""

import runpy
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import npn
from npn.cli import outcomes
from npn.data.containers import sample_of
from npn.deadline import OutOfTime
from npn.learner.frugal import draft, groups, loop
from npn.learner.frugal.simplify import simplified
from npn.learner.guarantee import error_bound
from npn.learner.run import learn_table
from npn.oracles.black_box import Unreliable
from npn_proofs.strategies import networks, samples
from tests import targets
from tests.support import EXAMPLES, cube, is_learnable, lookup, monotone_functions, network


@pytest.mark.slow
@pytest.mark.parametrize("kind", targets.KINDS)
def test_ten_times_the_rows_cost_hardly_more_queries(kind):
    random = np.random.default_rng(0)
    target = targets.balanced(30, kind, random)
    rows = targets.draw_rows(target.inputs, 30_000, random)
    few, many = (
        npn.learn(part, target.predict, labels=target.predict(part)) for part in (rows[:3000], rows)
    )
    assert many.queries < (1.25 if kind == "mixed" else 1.5) * few.queries < 20_000
    assert (many.network.predict(rows) == target.predict(rows)).all()


def test_a_deep_chain_is_learned():
    target, rows = targets.chain(40), targets.deep_rows(40, 2000, np.random.default_rng(0))
    assert npn.learn(rows, target.predict).dropped == ()


@pytest.mark.slow
@pytest.mark.parametrize("sabotage", ["no guesses", "a rebuild at every mistake"])
@given(st.data())
def test_the_guarantee_does_not_rest_on_the_shortcuts(sabotage, data):
    target = data.draw(networks(min_inputs=5, max_inputs=9))
    rows = data.draw(samples(target, min_rows=150, max_rows=150))
    with pytest.MonkeyPatch.context() as patch:
        if sabotage == "no guesses":
            patch.setattr(draft, "guess_decomposition", lambda *_: None)
        else:
            patch.setattr(draft, "_RELAPSES", 0)
        learned = npn.learn(rows, target.predict).network
    assert (learned.predict(rows) == target.predict(rows)).all()


def test_majority_of_15_is_one_unit_with_weights_1():
    rows = np.random.default_rng(0).integers(2, size=(2000, 15))
    (unit,) = npn.learn(rows, lambda rows: rows.sum(axis=1) >= 8).network.units
    assert (list(unit.weights.values()), unit.threshold) == ([1] * 15, 8)


def test_a_32_input_comparator_is_one_unit():
    target = targets.comparator(32)
    rows = np.random.default_rng(0).integers(2, size=(5000, 32))
    assert len(npn.learn(rows, target.predict).network.units) == 1
    assert len(npn.learn_exactly(target).network.units) == 1


def test_a_64_input_comparator_is_learned_exactly():
    result = npn.learn_exactly(targets.comparator(64))
    (unit,) = result.network.units
    assert result.guarantee == "exact"
    for a in (0, 1, 2**31, 2**32 - 1, 0xDEADBEEF):
        for b in {max(a - 1, 0), a, min(a + 1, 2**32 - 1)}:
            bits = {f"{n}{k}": v >> k & 1 for n, v in (("a", a), ("b", b)) for k in range(32)}
            assert unit.fires(bits) == (a >= b)


@pytest.mark.parametrize("bit", [0, 3])
def test_a_bit_of_a_priority_encoder_is_learned_exactly_as_one_unit(bit):
    (unit,) = npn.learn_exactly(targets.priority_bit(48, bit), max_queries=20_000).network.units
    for highest in range(48):
        for lower in (0, 1):
            bits = {f"x{k}": lower if k < highest else int(k == highest) for k in range(48)}
            assert unit.fires(bits) == highest >> bit & 1


def test_a_chain_is_one_unit_however_it_was_cut():
    first, second = ([f"{name}{k}" for k in range(11)] for name in "ab")
    units = [
        npn.Unit("top", dict.fromkeys(first, 1), 1),
        npn.Unit("bottom", dict.fromkeys(second, 1), 1),
        npn.Unit("u", {"top": 2, "veto": -1, "bottom": 1}, 1),
    ]
    inputs = [npn.Input(name, "boolean") for name in [*first, *second, "veto"]]
    target = npn.Network(inputs, units, "u")
    rows = np.random.default_rng(0).random((2000, 23)) < 0.1
    assert len(simplified(target).units) == 1
    assert (simplified(target).predict(rows) == target.predict(rows)).all()


def test_a_wide_tree_over_bits_takes_few_queries_in_few_calls():
    random = np.random.default_rng(0)
    target = targets.balanced(80, "boolean", random)
    rows, oracle = targets.draw_rows(target.inputs, 4000, random), targets.Counted(target.predict)
    result = npn.learn(rows[:2000], oracle, labels=target.predict(rows[:2000]))
    assert result.queries < 15_000
    assert oracle.calls < 500
    assert (result.network.predict(rows) != target.predict(rows)).mean() < 0.005


def test_a_hasty_tree_that_keeps_relapsing_still_ends_right(monkeypatch):
    monkeypatch.setattr(draft, "_RELAPSES", 0)
    monkeypatch.setattr(groups, "WIDE", 0)
    monkeypatch.setattr(groups, "_crossed", lambda _, justifying, *__: justifying[:1])
    random = np.random.default_rng(0)
    target = targets.balanced(24, "boolean", random)
    rows = targets.draw_rows(target.inputs, 1000, random)
    assert (npn.learn(rows, target.predict).network.predict(rows) == target.predict(rows)).all()


@given(networks(types=["boolean"], max_inputs=11))
def test_exact_learning_is_right_on_every_row(target):
    rows = cube(len(target.inputs))
    assert (npn.learn_exactly(target).network.predict(rows) == target.predict(rows)).all()


@given(networks(types=["boolean"], max_inputs=13))
def test_simplifying_keeps_the_function(target):
    rows, simpler = cube(len(target.inputs)), simplified(target)
    assert (simpler.predict(rows) == target.predict(rows)).all()
    assert simpler.is_nonoverlapping
    assert len(simpler.units) <= len(target.units)


def test_small_units_get_the_least_weights():
    least = {}
    for weights in sorted(product(range(6), repeat=4), key=sum, reverse=True):
        for threshold in range(1, sum(weights) + 1):
            least[tuple(cube(4) @ weights >= threshold)] = sum(weights)
    assert len(least) == 148
    for labels, total in least.items():
        units = npn.learn(cube(4), lookup(labels)).network.units
        assert len(units) <= 1
        assert sum(sum(unit.weights.values()) for unit in units) == total * len(units)


def test_the_counts_of_4_inputs_up_to_symmetry():
    """Negating inputs of a monotone function gives every unate one, and others are no networks."""
    rows, places = cube(4), 1 << np.arange(4)[::-1]
    orders = [rows[:, order] @ places for order in permutations(range(4))]
    verdicts, unate, learnable = {}, set(), set()
    for labels in map(np.array, monotone_functions(4)):
        standard = min(tuple(labels[order]) for order in orders)
        if standard not in verdicts:
            verdicts[standard] = is_learnable(tuple(labels[np.arange(16) ^ 0b0110]))
        variants = {tuple(labels[np.arange(16) ^ flip]) for flip in range(16)}
        unate |= variants
        learnable |= variants if verdicts[standard] else set()
    assert (len(unate), len(learnable)) == (2170, 1978)


@pytest.mark.slow
def test_104_functions_of_3_inputs_are_networks():
    assert sum(map(is_learnable, product((0, 1), repeat=8))) == 104


@pytest.mark.parametrize("seed", range(5))
def test_refining_recovers_curb_65_from_100_patients(seed):
    severe = runpy.run_path(str(EXAMPLES / "curb65.py"))["severe"]
    patients = np.genfromtxt(
        EXAMPLES / "synthetic-patients.csv", delimiter=",", names=True, dtype=int
    )
    names, rows = patients.dtype.names, np.array(patients[100 * seed : 100 * seed + 100].tolist())
    rows[:, 3:5] = rows[:, 3:5] // 5 * 5  # blood pressure is charted in fives

    def oracle(rows):
        return [severe(*row) for row in rows]

    result = npn.learn(rows, oracle, names=names, refine=True)
    assert result.queries < 3000
    edges = list(product((0, 1), (20, 21), (29, 30), (89, 90), (60, 61), (64, 65)))
    assert result.network.predict(edges).tolist() == oracle(edges)
    for cut_off in "bun >= 21", "rate >= 30", "systolic <= 89", "diastolic <= 60", "age >= 65":
        assert f"{cut_off}\n" in str(result.network)


def test_refining_recovers_a_logistic_regression_as_one_unit():
    rows, classes = load_breast_cancer(return_X_y=True)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(rows, classes)
    result = npn.learn(rows, model.predict, refine=True)
    shuffled = np.random.default_rng(1).permuted(np.tile(rows, (50, 1)), axis=0)
    assert len(result.network.units) == 1
    assert result.queries < 5000
    assert (result.network.predict(shuffled) != model.predict(shuffled)).mean() < 0.001


def test_margins_below_cbcs_tolerance_do_not_need_the_exact_simplex(monkeypatch):
    monkeypatch.delattr("npn.separability.perceptron._decide_exactly")
    rows, rule, shuffled = targets.correlated_unit(np.random.default_rng(0))
    result = npn.learn(rows, rule, refine=True)
    assert len(result.network.units) == 1
    assert result.queries < 5000
    assert (result.network.predict(shuffled) != rule(shuffled)).mean() < 0.0005


def test_refining_asks_whole_numbers_of_an_integer_column():
    def oracle(rows):
        assert (rows[:, 0] % 1 == 0).all()
        return (rows[:, 0] >= 37) & (rows[:, 1] >= 0.25)

    rows = [[0, 0.0], [100, 1.5], [100, 0.1], [10, 0.9]]
    rules = str(npn.learn(rows, oracle, refine=True).network)
    assert "x0 >= 37\n" in rules
    assert "x1 >= 0.25\n" in rules


def test_an_and_of_30_is_found_from_one_positive_row():
    rows = np.random.default_rng(0).integers(2, size=(50, 30))
    rows[7] = 1
    (unit,) = npn.learn(rows, lambda rows: rows.all(axis=1)).network.units
    assert (len(unit.weights), unit.threshold) == (30, 30)


def test_one_class_and_dropped_inputs_are_reported():
    result = npn.learn([[0, 1], [1, 0]], lambda rows: rows[:, 0] > 5)
    assert (result.is_one_class, result.dropped) == (True, ("x0", "x1"))


def test_disagreements_that_remain_are_reported(monkeypatch):
    monkeypatch.setattr(loop, "ROUNDS_BEYOND_THE_SAMPLE", 0)
    random, asked = np.random.default_rng(0), []
    target = targets.balanced(20, "real", random)

    def oracle(rows):
        asked.extend(rows)
        return target.predict(rows)

    result = npn.learn(targets.draw_rows(target.inputs, 30, random), oracle)
    assert (
        0 < result.disagreements == (result.network.predict(asked) != target.predict(asked)).sum()
    )


def test_held_out_rows_give_a_binomial_bound_and_are_not_learned_from():
    rows = np.random.default_rng(0).random((400, 2))
    labels = rows.sum(axis=1) >= 1
    is_held = np.random.default_rng(0).permutation(400) < 100
    labels[np.flatnonzero(is_held)[:7]] ^= True
    result = npn.learn(rows, lambda r: r.sum(axis=1) >= 1, labels, holdout=0.25, confidence=0.99)
    assert (result.guarantee, result.held_out.rows, result.held_out.errors) == ("pac", 100, 7)
    assert result.held_out.error_bound == pytest.approx(beta.ppf(0.99, 8, 93))


@pytest.mark.parametrize(("rows", "errors"), [(1, 0), (59, 0), (10**6, 3), (5000, 2500)])
def test_the_bound_is_clopper_and_pearsons(rows, errors):
    assert error_bound(rows, errors, 0.95) == pytest.approx(
        beta.ppf(0.95, errors + 1, rows - errors)
    )


def refusal_of(rows, oracle, **options):
    with pytest.raises(npn.NotRepresentable) as caught:
        npn.learn(rows, oracle, **options)
    evidence = caught.value.evidence
    assert npn.check_evidence(evidence)
    assert tuple(oracle(np.array(evidence.rows, float))) == evidence.labels
    for kept in combinations(
        zip(evidence.rows, evidence.labels, strict=True), len(evidence.rows) - 1
    ):
        rows, labels = zip(*kept, strict=True)
        assert not npn.check_evidence(npn.Evidence(names=evidence.names, rows=rows, labels=labels))
    return caught.value


def test_a_two_sided_limit_pushes_both_ways():
    rows = np.random.default_rng(0).integers(34, 42, size=(100, 2))
    refusal = refusal_of(rows, lambda r: (r[:, 0] < 36) | (r[:, 0] > 38), names=["fever", "other"])
    assert "'fever' pushes both ways" in str(refusal)
    assert len(refusal.evidence.rows) == 3


def test_a_large_unate_function_is_refused_by_a_small_block():
    rows = (np.random.default_rng(0).random((500, 24)) < 0.2).astype(int)
    refusal = refusal_of(rows, lambda r: (r[:, 1:] * r[:, :-1]).any(axis=1))
    assert "form a block" in str(refusal)
    assert str(refusal).count("'x") == 4
    assert "rounds floats" not in str(refusal)


def test_a_product_of_numbers_is_refused():
    rows = np.array(list(product(range(1, 6), repeat=4)))
    assert "block" in str(refusal_of(rows, lambda r: r[:, 0] * r[:, 1] > r[:, 2] * r[:, 3]))


def test_a_black_box_that_rounds_floats_at_a_tie_is_told_so():
    rows = np.array(list(product(range(11), repeat=2))) / 10
    assert "rounds floats" in str(refusal_of(rows, lambda r: r[:, 0] + r[:, 1] >= 0.8))


@given(st.data())
def test_no_answers_of_a_network_pass_for_evidence(data):
    target = data.draw(networks(max_inputs=5))
    rows = data.draw(samples(target, min_rows=100, max_rows=100))
    labels = tuple(target.predict(rows).tolist())
    assert not npn.check_evidence(npn.Evidence(names=target.names, rows=rows, labels=labels))


def test_exact_learning_needs_boolean_inputs():
    with pytest.raises(npn.InvalidInput, match="'a' is real"):
        npn.learn_exactly(network(("u", {"a": 1}, 1), a="real"))


def test_rows_that_are_held_out_do_not_guide_the_learner():
    def target(batch):
        return (batch <= 0.5 ** (1 / 20)).all(axis=1)

    rows = np.random.default_rng(0).random((400, 20))
    asked = []
    result = npn.learn(rows, lambda batch: asked.extend(batch) or target(batch), holdout=0.8)
    new = np.random.default_rng(1).random((50_000, 20))
    assert result.held_out.errors > 0
    assert (result.network.predict(new) != target(new)).mean() < result.held_out.error_bound
    assert result.queries == len(asked) == len(np.unique(asked, axis=0))


@pytest.mark.parametrize(
    ("column", "rule"),
    [
        (np.arange(7, 2_000_000, 20_011), "x0 >= 654321"),
        (np.arange(7, 2_000_000, 20_011) * 1.0, "x0 <= 654321"),
        ([3, 40, 63, 69, 90, 99_999_999], "x0 >= 65"),
        ([3.5, 40.1, 63.3, 69.2, 90.7, 1e12], "x0 <= 65.25"),
        ([-1.7e308, 1, 2, 3, 5, 500, 1.7e308], "x0 >= 100"),
    ],
)
def test_refining_pins_a_cut_off_however_wide_its_column(column, rule):
    compare = np.greater_equal if ">" in rule else np.less_equal
    rows, cut_off = np.array(column)[:, None], float(rule.split()[-1])
    result = npn.learn(rows, lambda batch: compare(batch[:, 0], cut_off), refine=True)
    assert str(result.network) == f"u1 = {rule}\noutput: u1"


def test_an_outlier_does_not_pass_for_rounding():
    rows = np.random.default_rng(0).lognormal(size=(100, 2)).round(2)
    rows[0] = 1e9
    with pytest.raises(npn.NotRepresentable) as refusal:
        npn.learn(rows, lambda batch: batch.prod(axis=1) >= 1.00005)
    assert "rounds" not in str(refusal.value)


def boosted_stumps(rows, classes):
    model = GradientBoostingClassifier(max_depth=1, n_estimators=50, random_state=0)
    return model.fit(rows, classes).predict


def test_wide_margins_do_not_pass_for_rounding():
    rows, classes = load_breast_cancer(return_X_y=True)
    assert "rounds" not in str(refusal_of(rows, boosted_stumps(rows, classes)))


def test_a_model_that_is_a_network_only_on_its_sample_is_refused():
    rows, kinds = load_iris(return_X_y=True)
    rows, _, classes, _ = train_test_split(rows, kinds == 2, test_size=0.3, random_state=0)
    assert "form a block" in str(refusal_of(rows, boosted_stumps(rows, classes)))


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_clause_over_unread_inputs_is_found(seed):
    def approve(rows):
        score, age, dependants, female = rows.T
        return (score >= 620) & ~((female == 1) & (age >= 25) & (age <= 35) & (dependants >= 4))

    random = np.random.default_rng(seed)
    rows = random.integers([450, 18, 0, 0], [850, 80, 3, 2], size=(500, 4))
    rows[:2, 1:3] = [[60, 4], [70, 5]]  # the only large families, and neither is in the clause
    assert "'x1' pushes both ways" in str(refusal_of(rows, approve, refine=True))


@pytest.mark.parametrize("gate", [np.logical_and, np.logical_or])
@pytest.mark.parametrize("seed", range(3))
def test_a_gate_holds_past_the_range_of_the_sample(gate, seed):
    def approve(rows):
        debt, income, loan, value = rows.T
        return gate(100 * debt <= 43 * income, 100 * loan <= 97 * value)

    rows = np.random.default_rng(seed).integers(100, [5000, 9000, 900, 900], size=(300, 4))
    far = np.array(list(product((100, 10**15), repeat=4)))
    far = far[(far[:, 0] != far[:, 1]) & (far[:, 2] != far[:, 3])]
    learned = npn.learn(rows, approve, refine=True).network
    assert [len(unit.weights) for unit in learned.units] == [2, 2, 2]
    assert (learned.predict(far) == approve(far)).all()


def above_the_diagonal(rows):
    return rows[:, 0] >= rows[:, 1]


def test_the_challenge_is_bounded_and_reported():
    rows = np.random.default_rng(0).random((100, 4))
    result = npn.learn(rows, above_the_diagonal)
    assert 512 < result.challenge.rows <= 2 * 768
    assert outcomes.warnings(result) == []
    text = outcomes.result_text(result, len(rows))
    assert f"Challenged on {result.challenge.rows:,} new rows" in text
    assert text.endswith("No effect seen: x2, x3.")


@pytest.mark.parametrize("holdout", [0, 0.5])
def test_a_budget_that_is_enough_without_the_challenge_cuts_it_short(holdout, monkeypatch):
    rows = np.random.default_rng(0).random((2000, 4))
    with monkeypatch.context() as patch:
        patch.setattr(loop._Run, "challenge", lambda _, network: network)
        plain = npn.learn(rows, above_the_diagonal, holdout=holdout)
    result = npn.learn(rows, above_the_diagonal, holdout=holdout, max_queries=plain.queries)
    assert (str(result.network), result.held_out) == (str(plain.network), plain.held_out)
    assert "budget" in result.challenge.cut_short
    assert "cut short" in outcomes.warnings(result)[0]


@pytest.mark.parametrize(
    ("failure", "reason"), [(ZeroDivisionError, "ZeroDivisionError"), (OutOfTime, "time limit")]
)
def test_a_challenge_that_fails_costs_neither_the_network_nor_its_bound(failure, reason):
    rows = np.random.default_rng(0).random((200, 4))
    has_failed = False

    def oracle(batch):
        nonlocal has_failed
        has_failed |= len(batch) > 512  # only the challenge asks so much at once
        if has_failed:
            raise failure
        return above_the_diagonal(batch)

    result = npn.learn(rows, oracle, holdout=0.25)
    assert reason in result.challenge.cut_short
    assert result.held_out.rows == 50


def test_a_held_out_row_that_comes_up_again_is_not_asked_twice():
    asked = []

    def majority(batch):
        asked.extend(map(tuple, batch))
        return batch.sum(axis=1) >= 3

    result = npn.learn(cube(5), majority, holdout=0.5)
    assert result.queries == len(asked) == len(set(asked)) == 32


def test_an_oracle_that_proves_unreliable_in_the_challenge_ends_the_run():
    def black_box(table):
        if table.height > 512:
            raise Unreliable("out of step")
        return table.columns["x0"] > table.columns["x1"]

    with pytest.raises(npn.OracleError, match="out of step"):
        learn_table(sample_of(np.random.default_rng(0).random((200, 4))).table(), black_box)
