"""No result depends on what the inputs are called, even if we would make up those very names."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import npn
from npn import decide, reductions
from npn.model.network.architecture import opened
from tests.npn.formats.test_exports import by_cvc5, by_onnx, by_python, by_z3
from tests.support import cube, run_npn, write

# Each family is what one part makes up, so that its names meet often.
FAMILIES = [
    ["u1", "u2", "uu1", "uu2", "uuu1", "u3"],
    ["y", "y'", "y''", "label", "label'", "x0"],
    ["@one", "@u", "@@v", "@output", "@chosen @u", "@1", "@choice", "@@equal"],
    ["output", "input 0", "input 1", "unit 4", "sin", "^", "|", "k!0"],
    ["rows", "label", "t0", "t1", "n0", "n1", "INPUTS", "values", "{used}"],
]
ROWS = cube(4)
LABELS = (ROWS[:, 0] & (ROWS[:, 1] | 1 - ROWS[:, 2])).tolist()  # the last input is not read
names_of_inputs = st.sampled_from(FAMILIES).flatmap(st.permutations).map(lambda names: names[:4])
quickly = settings(max_examples=15)


def target(names):
    a, b, c, _ = names
    units = [npn.Unit("either", {b: 1, c: -1}, 0), npn.Unit("both", {a: 1, "either": 1}, 2)]
    return npn.Network([npn.Input(name, "boolean") for name in names], units, "both")


def is_right(net, names):
    return net.names == tuple(names) and net.predict(ROWS).tolist() == LABELS


@given(names_of_inputs)
def test_learning(names):
    assert is_right(npn.learn(ROWS, target(names).predict, names=names).network, names)
    assert is_right(npn.learn_exactly(target(names)).network, names)


@pytest.mark.parametrize(
    "model", ["perceptron", "sparse", "cascade", "quadrant", "smallest", "boxes", "union"]
)
@quickly
@given(names_of_inputs)
def test_fitting(model, names):
    assert is_right(npn.fit(ROWS, LABELS, model, names=names).network, names)


@quickly
@given(names_of_inputs)
def test_architectures_and_questions(names):
    net, wiring = target(names), opened(target(names))
    assert is_right(npn.fit(ROWS, LABELS, "architecture", architecture=wiring).network, names)
    assert is_right(decide.member(net, wiring).network, names)
    assert is_right(decide.shrinkable(net, 1).network, names)
    assert decide.nonzero(net).row[names[0]] == 1
    assert decide.contains(wiring, net)


@given(names_of_inputs)
def test_the_normal_form_of_a_bare_input(names):
    bare = npn.Network(target(names).inputs, [], min(names, key=len))
    form = npn.monotone_normal_form(bare, {name: [0, 1] for name in names})
    assert np.array_equal(form.network.predict(ROWS), bare.predict(ROWS))


@quickly
@given(names_of_inputs)
def test_gadgets(names):
    net, (a, b, c, _) = target(names), names
    assert not decide.shrinkable(reductions.shrinking_gadget(net), 1)
    answer = decide.member(*reductions.membership_gadget(net, [a, b]))
    assert reductions.assignment_in(answer.network) == {a: 1, b: 1}
    first, second = reductions.noncontainment_gadget(net, [a], [c])
    assert reductions.assignment_in(decide.contains(second, first).network) == {a: 1}
    assert decide.member(net, reductions.union_gadget(net, net))


@pytest.mark.parametrize("consumer", [by_python, by_onnx, by_z3, by_cvc5])
@quickly
@given(names_of_inputs)
def test_exports(tmp_path_factory, consumer, names):
    some = slice(5, None, 3)
    labels = consumer(target(names), ROWS[some].tolist(), tmp_path_factory.mktemp("x"))
    assert labels == LABELS[some]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("blif", ".inputs {0} {1} {2} {3}\n.outputs o\n.names {0} {1} {2} o\n11- 1\n1-0 1"),
        ("pla", ".i 4\n.o 1\n.ilb {0} {1} {2} {3}\n.ob {0}\n11-- 1\n1-0- 1"),
        ("bench", "INPUT({0},{1},{2},{3})\nOUTPUT(o)\no = LUT 0x8a ({0}, {1}, {2})"),
    ],
)
@quickly
@given(st.permutations(["u1", "uu1", "vdd", "$true", "output", "x0", "INPUT", "0"]))
def test_circuits(tmp_path_factory, suffix, text, names):
    path = write(tmp_path_factory.mktemp("x") / f"c.{suffix}", text.format(*names))
    assert is_right(npn.learn_exactly(npn.load_circuit(path)).network, names[:4])


def test_the_labels_of_evidence_are_told_from_an_input_named_label(tmp_path):
    path = write(tmp_path / "c.bench", "INPUT(a)\nINPUT(label)\nOUTPUT(y)\ny = XOR(a, label)")
    assert "a  label  label'\n" in run_npn("learn", "--exact", "--oracle", path).stdout


def test_a_column_without_a_name_does_not_take_that_of_another(tmp_path):
    path = write(tmp_path / "t.csv", "column 2,,y\n0,0,0\n0,1,0\n1,0,1\n1,1,0\n")
    assert run_npn("fit", path, "--label", "y", "-o", tmp_path / "net.json").exit_code == 0
    net = npn.load(tmp_path / "net.json")
    assert net.names == ("column 2", "column 2'")
    assert net.predict(cube(2)).tolist() == [0, 0, 1, 0]
