import json
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import npn
from npn.data.containers import sample_of
from npn.deadline import OutOfTime
from npn.errors import InternalError
from npn.separability.certificate import Conflict
from npn.separability.means import ClosestMeans
from npn.separability.simplex import GordanSystem
from npn.training import smallest, sparse
from npn.training.boxes import BoxCover
from npn.training.hitting import choices
from npn_proofs.cases.random_samples import bit_samples
from npn_spec.lv import brute_force
from tests import targets
from tests.support import TABLES, cube, run_npn, write

XOR = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"


def parity(inputs):
    return cube(inputs), cube(inputs).sum(axis=1) % 2


def fits(rows, labels, model, **options):
    try:
        found = npn.fit(rows, labels, model, **options)
    except npn.NoFit:
        return False
    assert found.stopped is None
    assert found.network.predict(rows).tolist() == list(labels)
    return True


@pytest.mark.parametrize(
    ("model", "count"), [("perceptron", 104), ("quadrant", 246), ("cascade", 256)]
)
def test_the_reference_counts_for_three_inputs(model, count):
    classes = targets.symmetry_classes(3)
    assert sum(size for labels, size in classes.items() if fits(cube(3), labels, model)) == count


def test_brute_force_knows_every_threshold_function():
    assert [len(brute_force.threshold_functions(n)) for n in range(5)] == [2, 4, 14, 104, 1882]


@pytest.mark.slow
@pytest.mark.parametrize(("inputs", "units"), [(1, 0), (2, 2), (3, 2), (4, 3), (6, 3)])
def test_the_smallest_nets_for_parity(inputs, units):
    found = npn.fit(*parity(inputs), "smallest")
    assert (len(found.network.units), found.lower_bound) == (units, units)


def test_a_cascade_of_three_computes_parity_of_five_but_not_of_six():
    assert fits(*parity(5), "cascade", units=3)
    assert not fits(*parity(6), "cascade", units=3)


def test_the_rows_of_a_refusal_are_enough_alone():
    rows, labels = parity(5)
    with pytest.raises(npn.NoFit) as refusal:
        npn.fit(rows, labels, "cascade")
    shown = list(refusal.value.rows)
    assert not fits(rows[shown], labels[shown], "cascade")


def test_a_farkas_certificate_names_the_given_rows_past_duplicates():
    rows, labels = np.array([[0, 0], [0, 0], [0.1, 3], [0.3, 9], [0.2, 6]]), [1, 1, 1, 1, 0]
    with pytest.raises(npn.NoFit) as refusal:
        npn.fit(rows, labels)
    signed = {
        row: m * (2 * labels[row] - 1)
        for row, m in zip(refusal.value.rows, refusal.value.multipliers, strict=True)
    }
    assert signed[4] == -1
    assert sum(signed.values()) == 0
    for column in rows.T:
        assert sum(m * Fraction(str(column[row])) for row, m in signed.items()) == 0


@pytest.mark.slow
@given(bit_samples())
def test_sparse_is_as_sparse_as_brute_force(sample):
    if not (signs := brute_force.sparsest_signs(sample.rows, sample.labels)):
        assert not fits(sample.rows, sample.labels, "sparse")
        return
    found = npn.fit(sample.rows, sample.labels, "sparse")
    assert found.size == found.lower_bound == len(found.network.units[0].weights)
    assert found.size == np.count_nonzero(min(signs))


def planted_unit(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(-2, 3, size=(18, 7)) / (1 + 9 * (seed % 2))
    sums = rows @ random.normal(size=7)
    return rows, sums > np.median(sums)


@pytest.mark.parametrize("floats_fail", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_no_fewer_columns_fit_than_sparse_finds(seed, floats_fail, monkeypatch):
    monkeypatch.setattr(sparse, "_pruned", lambda _: np.ones(7, bool))
    if floats_fail:
        monkeypatch.setattr(ClosestMeans, "solve", lambda *_: None)
    rows, labels = planted_unit(seed)
    found = npn.fit(rows, labels, "sparse")
    assert 1 < found.size == found.lower_bound
    signed = np.where(labels, 1, -1)[:, None] * np.column_stack([rows, np.ones(len(rows))])
    for fewer in combinations(range(7), found.size - 1):
        system = GordanSystem(found.size)
        system.add(np.rint(10 * signed[:, [*fewer, 7]]).astype(int).tolist())
        assert system.direction() is None


def test_sparse_does_not_believe_false_multipliers(monkeypatch):
    monkeypatch.setattr(sparse, "balancing_multipliers", lambda vectors: [0] * len(vectors))
    with pytest.raises(InternalError):
        npn.fit(*planted_unit(0), "sparse")


@given(st.lists(st.integers(0, 255), max_size=8), st.integers(0, 4))
def test_the_search_for_signs_leaves_no_choice_out(hidden, size):
    def meets_all(signs):
        is_possible = signs.bit_count() <= size and not signs & signs >> 4
        return is_possible and all(signs & demand for demand in hidden)

    demands, found = [], False
    for chosen, _ in choices(demands, 4, size):
        if found := meets_all(chosen):
            break
        demands.append(next(demand for demand in hidden if not demand & chosen))
    assert found == any(map(meets_all, range(256)))


def test_smallest_draws_no_boxes_where_one_unit_fits(monkeypatch):
    monkeypatch.setattr(smallest, "BoxCover", lambda *_: pytest.fail("it is slow"))
    found = npn.fit(*planted_unit(0), "smallest")
    assert (found.size, found.lower_bound, found.stopped) == (1, 1, None)


def test_smallest_gives_boxes_if_the_time_runs_out_on_one_unit(monkeypatch):
    def too_slow(*_):
        raise OutOfTime

    monkeypatch.setattr(smallest, "fit_perceptron", too_slow)
    found = npn.fit(*parity(3), "smallest")
    assert (found.lower_bound, found.stopped) == (1, "the time limit was reached")


def test_a_long_certificate_is_summed_up_and_given_whole_in_json(tmp_path):
    random = np.random.default_rng(0)
    # Unlike sizes within a column make the multipliers longer than Python will print.
    rows = random.normal(size=(80, 16))
    rows[random.random(rows.shape) < 0.2] *= 1e-290
    labels = random.integers(2, size=80)
    table = tmp_path / "wide.csv"
    np.savetxt(table, np.column_stack([rows, labels]), "%s", ",")
    command = ["fit", table, "--no-header", "--label", "x16"]
    shown = run_npn(*command)
    assert shown.exit_code == 1
    assert "The certificate has 18 rows" in shown.stdout
    assert len(shown.stdout) < 400
    outcome = json.loads(run_npn(*command, "--json").stdout)
    parts = [[int(Decimal(part)) for part in m.split("/")] for m in outcome["multipliers"]]
    assert max(below for _, below in parts) > 10**4300
    multipliers = {row - 1: Fraction(*m) for row, m in zip(outcome["rows"], parts, strict=True)}
    assert Conflict(multipliers).holds(sample_of(rows).table(), labels == 1)


@pytest.mark.skipif(not TABLES.exists(), reason="needs the public tables")
def test_sparse_finds_the_seven_relevant_inputs_of_mofn():
    table = TABLES / "mofn_3_7_10.tsv.gz"
    result = run_npn("fit", table, "--label", "target", "--model", "sparse", "--json")
    (unit,) = json.loads(result.stdout)["network"]["units"]
    assert (list(unit["weights"].values()), unit["threshold"]) == ([1] * 7, 3)


@pytest.mark.parametrize("kind", ["boolean", "real"])
def test_a_planted_cascade_is_found(kind):
    assert fits(*targets.planted_cascade(20, 200, kind, np.random.default_rng(1)), "cascade")


@given(st.dictionaries(st.tuples(*[st.integers(0, 2)] * 3), st.booleans(), min_size=2))
def test_each_box_in_space_is_a_best_one(sample):
    points, labels = np.array(list(sample)), np.array(list(sample.values()))
    spans = [(0, 0), (1, 1), (2, 2), *combinations(range(3), 2)]
    boxes = [
        ((points >= ends[:, 0]) & (points <= ends[:, 1])).all(axis=1)
        for ends in map(np.array, product(spans, repeat=3))
    ]
    (cover := BoxCover(sample_of(points).table(), labels)).add_best_boxes()
    left = labels.copy()
    for box in cover.boxes:
        inside = np.ones(len(points), bool)
        for name, sign, bound in box.bounds:
            inside &= sign * points[:, int(name[1])] >= bound
        assert not (inside & ~labels).any()
        assert (inside & left).sum() == max(
            (b & left).sum() for b in boxes if not (b > labels).any()
        )
        left &= ~inside
    assert not left.any()


def test_training_leaves_fixed_units_as_they_are(tmp_path):
    both = npn.Unit("both", {"a": 1, "b": 1}, 2)
    inputs = [npn.Input(name, "boolean") for name in "ab"]
    architecture = npn.Architecture(inputs, [both, npn.OpenUnit("out", ["a", "b", "both"])], "out")
    architecture.save(tmp_path / "arch.json")
    table, net = write(tmp_path / "xor.csv", XOR), tmp_path / "net.json"
    run_npn("fit", table, "--label", "y", "--architecture", tmp_path / "arch.json", "-o", net)
    assert npn.load(net).units[0] == both
    assert npn.load(net).predict(cube(2)).tolist() == [0, 1, 1, 0]


def test_a_union_takes_any_base_class():
    rows, labels = cube(3), [0, 1, 1, 1, 1, 1, 1, 1]
    inputs = [npn.Input(f"x{k}", "boolean") for k in range(3)]
    blind = npn.Architecture(inputs, [npn.OpenUnit("u", ["x0", "x1"])], "u")
    assert npn.fit(rows, labels, "union").size == 1
    assert npn.fit(*parity(3), "union").size == 4
    assert not fits(rows, labels, "union", architecture=blind)


@pytest.mark.parametrize("model", ["perceptron", "sparse", "cascade", "smallest", "boxes", "union"])
@pytest.mark.parametrize("label", [0, 1])
def test_one_class_and_constant_columns_are_ordinary(model, label):
    assert fits([[1, 2.5], [1, 3], [1, 3]], [label] * 3, model)


@pytest.mark.parametrize("model", ["sparse", "smallest", "boxes"])
def test_out_of_time_the_best_net_is_saved_with_exit_code_3(tmp_path, model, monkeypatch):
    for grace in ("npn.training.boxes._SECONDS_TO_FINISH", "npn.deadline._GRACE_SECONDS"):
        monkeypatch.setattr(grace, 60)  # how soon it finishes is no matter for a test
    random = np.random.default_rng(0)
    rows = random.integers(100, size=(400, 60))
    labels = rows @ random.normal(size=60) if model == "sparse" else random.random(400)
    labels = labels > np.median(labels)
    table = tmp_path / "hard.csv"
    np.savetxt(table, np.column_stack([rows, labels]), "%d", ",")
    options = ["--no-header", "--label", "x60", "--timeout", 4, "-o", tmp_path / "net", "--json"]
    result = run_npn("fit", table, "--model", model, *options)
    outcome = json.loads(result.stdout)
    assert (result.exit_code, outcome["verdict"]) == (3, "undecided")
    assert (outcome["lower_bound"] or 0) < outcome["size"]
    assert (npn.load(tmp_path / "net").predict(rows) == labels).all()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (XOR + "0,1,0\n", [], "rows 2 and 5 of the sample are equal"),
        (XOR, ["--model", "cascade", "--units", 65], "from 1 to 64"),
        (XOR, ["--model", "boxes", "--units", 2], "not with boxes"),
        (XOR, ["--model", "architecture"], "needs an architecture"),
        ("a,y\n", [], "no rows"),
    ],
)
def test_bad_input_gets_exit_code_2(tmp_path, text, options, message):
    result = run_npn("fit", write(tmp_path / "t.csv", text), "--label", "y", *options)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_sample_past_the_limit_is_refused():
    with pytest.raises(npn.InvalidInput, match="past the limit"):
        npn.fit(np.zeros((2, 1001)), [0, 1], "cascade")
