import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import npn
from npn import decide
from npn.model.network.network import signals
from npn.training import wirings
from npn_spec.lv.brute_force import computable, function_of
from tests.support import network, run_npn, write

BITS = [npn.Input(name, "boolean") for name in "abc"]
XOR = network(
    ("both", {"a": 1, "b": 1}, 2),
    ("out", {"a": 1, "b": 1, "both": -2}, 1),
    **dict.fromkeys("abc", "boolean"),
)


@st.composite
def architectures(draw, open_units=2):
    names, units = list("abc"), []
    for k in range(draw(st.integers(1, 3))):
        sources = draw(st.lists(st.sampled_from(names[::-1]), min_size=1, max_size=3, unique=True))
        if open_units and draw(st.booleans()):
            units.append(npn.OpenUnit(f"u{k}", sources[:2]))
            open_units -= 1
        else:
            weights = {source: draw(st.sampled_from([1, -1, 2, -2])) for source in sources}
            units.append(npn.Unit(f"u{k}", weights, draw(st.sampled_from([1, 0, 2, -1]))))
        names.append(f"u{k}")
    return npn.Architecture(BITS, units, names[-1])


nets = architectures(open_units=0).map(lambda each: each.filled({}))


def value(net, row):
    return signals(net, row)[net.output]


@given(nets, nets)
def test_nonzero_and_equivalent_agree_with_truth_tables(first, second):
    found, same = decide.nonzero(first), decide.equivalent(first, second)
    assert found.holds == any(function_of(first))
    assert not found or value(first, found.row)
    assert same.holds == (function_of(first) == function_of(second))
    assert same or value(first, same.row) != value(second, same.row)


@given(nets, architectures())
def test_member_agrees_with_enumeration(net, architecture):
    answer = decide.member(net, architecture)
    assert answer.holds == (function_of(net) in computable(architecture))
    if answer:
        assert function_of(answer.network) == function_of(net)
        assert architecture.filled({u.name: u for u in answer.network.units}) == answer.network
    else:
        places = np.array(answer.evidence.rows, int) @ [4, 2, 1]
        given_labels = {tuple(f[k] for k in places) for f in computable(architecture)}
        assert answer.evidence.labels not in given_labels


@settings(max_examples=40)
@given(architectures(), architectures())
def test_contains_and_same_power_agree_with_enumeration(first, second):
    ours, theirs = computable(first), computable(second)
    answer = decide.contains(first, second)
    assert answer.holds == (theirs <= ours)
    assert answer or function_of(answer.network) in theirs - ours
    answer = decide.same_power(first, second)
    assert answer.holds == (theirs == ours)
    assert answer or function_of(answer.network) in theirs ^ ours


@settings(max_examples=30)
@given(architectures())
def test_shrinkable_agrees_with_enumeration(architecture):
    one_unit = computable(wirings.cascade(BITS, 1))
    assert decide.shrinkable(architecture, 1).holds == (computable(architecture) <= one_unit)


def test_a_cascade_outdoes_a_quadrant():
    cascade, quadrant = wirings.cascade(BITS, 2), wirings.quadrant(BITS)
    assert decide.contains(cascade, quadrant)
    assert not decide.contains(quadrant, cascade)
    assert decide.shrinkable(quadrant, 2)
    assert not decide.shrinkable(quadrant, 1)


@pytest.mark.parametrize(("type", "same"), [("boolean", True), ("integer", True), ("real", False)])
def test_the_type_of_an_input_decides_equivalence(type, same):
    first, second = (network(("u", {"x": 1}, t), x=type) for t in ("1/2", 1))
    assert decide.equivalent(first, second).holds == same


def test_open_weights_over_real_inputs_are_answered_or_said_to_be_unsupported():
    band = network(("u", {"x": 1}, 1), ("v", {"x": -1}, -2), ("w", {"u": 1, "v": 1}, 2), x="real")
    positive = network(("u", {"x": -1}, 0), ("v", {"u": -1}, 0), x="real")
    one_unit = wirings.cascade(band.inputs, 1)
    assert not decide.member(band, one_unit)
    plane = network(("own", {"x": 3, "y": -7}, "1/3"), x="real", y="real")
    units = ("u", {"x": 1}, 1), ("v", {"y": 1}, 1), ("w", {"u": 1, "v": 1}, 2)
    assert decide.member(plane, wirings.cascade(plane.inputs, 1))
    assert not decide.shrinkable(network(*units, x="real", y="real"), 1)
    with pytest.raises(npn.Undecided, match="supported only"):
        decide.member(positive, one_unit)  # no unit computes x > 0
    with pytest.raises(npn.InvalidInput, match="unsupported over real inputs"):
        decide.contains(one_unit, wirings.cascade(band.inputs, 2))


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    XOR.save("xor.json")
    network(("u", {"z": 1}, 1), z="boolean").save("other.json")
    for size in (1, 2):
        wirings.cascade(BITS, size).save(f"{size}.json")
    cyclic = (tmp_path / "xor.json").read_text().replace('"b": 1}', '"out": 1}')
    write(tmp_path / "cycle.json", cyclic)


@pytest.mark.parametrize(
    ("args", "code", "witness"),
    [
        ("nonzero xor.json", 0, "row"),
        ("equivalent xor.json xor.json", 0, None),
        ("member xor.json 2.json", 0, "network"),
        ("member xor.json 1.json", 1, "evidence"),
        ("contains 2.json 1.json", 0, None),
        ("contains 1.json 2.json", 1, "network"),
        ("same-power 2.json 1.json", 1, "network"),
        ("shrinkable xor.json --units 1", 1, "evidence"),
        ("shrinkable xor.json --units 2", 0, "network"),
    ],
)
def test_the_commands_answer_with_their_witnesses(files, args, code, witness):
    assert run_npn("decide", *args.split()).stdout.startswith("No" if code else "Yes")
    result = run_npn("decide", *args.split(), "--json")
    assert result.exit_code == code
    assert witness is None or json.loads(result.stdout)[witness]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("member xor.json other.json", "only the second has 'z'"),
        ("nonzero cycle.json", "'out'"),
        ("nonzero 1.json", "open unit"),
    ],
)
def test_bad_input_is_named(files, args, message):
    result = run_npn("decide", *args.split())
    assert result.exit_code == 2
    assert message in result.stderr
