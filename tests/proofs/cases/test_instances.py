"""The cases of a statement: stored, read back, refused and shown."""

from fractions import Fraction

import pytest

from npn import Input, Network, Unit
from npn.model.picture import lay_out, svg_text
from npn_proofs.cases.kinds import drawings, kind_of
from npn_spec import ONES, claim
from npn_spec.language.meaning import Instance
from npn_spec.language.tree import Tree
from tests.proofs.cases.examples import NETWORK, network_document, refused, typed

pytestmark = pytest.mark.trusted

HALF = Fraction(1, 2)


@claim("every-choice")
def every_choice(case):
    f = case.network()
    case.input("x"), case.unit("u"), case.inputs("s"), case.number("n"), case.bit("t")
    case.assignment_for_each_input("each")
    return f(case.assignment("p"))


@claim("numbers")
def numbers(case):
    return case.bit("t") | (case.number("n") >= 0)


def no_choice(*domains):
    return claim("no-choice", domains=domains)(lambda case: case.network()(ONES))


INSTANCE = Instance(
    Tree(NETWORK, frozenset({"low"})),
    {
        "x": "b",
        "u": "low",
        "s": frozenset("ab"),
        "n": Fraction(-1, 3),
        "t": True,
        "each": {"a": {"a": 1, "b": 0}, "b": {"a": 0, "b": 1}},
        "p": {"a": 0, "b": HALF},
    },
)


def document(**changes):
    choices = {
        "x": "b",
        "u": "low",
        "s": ["a", "b"],
        "n": "-1/3",
        "t": True,
        "each": {"a": {"a": 1, "b": 0}, "b": {"a": 0, "b": 1}},
        "p": {"a": 0, "b": "0.5"},
    }
    return {"network": network_document(), "strict": ["low"], "choices": choices | changes}


def bare(strict=(), **changes):
    return {"network": network_document(**changes), "strict": list(strict), "choices": {}}


@pytest.mark.parametrize(
    ("about", "instance", "stored"),
    [
        (every_choice, INSTANCE, document()),
        (numbers, Instance(None, {"t": False, "n": HALF}), {"choices": {"t": False, "n": "0.5"}}),
    ],
)
def test_an_instance_is_stored_and_read_back(about, instance, stored):
    assert kind_of(about).to_json(instance) == stored
    assert kind_of(about).from_json(stored) == instance


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("x", "low", "'low' is none of a, b"),
        ("u", "a", "'a' is none of low, top"),
        ("u", ["low"], "['low'] is none of low, top"),
        ("s", ["a", "top"], "'top' is none of a, b"),
        ("s", "ab", "expected a list of inputs"),
        ("n", "many", "'many' is not a number"),
        ("t", 1, "expected true or false"),
        ("p", {"a": "0.5", "b": 0}, "'a' is 1/2, which is outside its domain"),
        ("p", {"a": 2, "b": 0}, "'a' is 2, which is outside its domain"),
        ("p", {"a": 0, "b": "1.01"}, "'b' is 101/100, which is outside its domain"),
        ("p", {"a": 0, "b": "-0.01"}, "'b' is -1/100, which is outside its domain"),
        ("p", {"a": 0}, "'b' is missing"),
        ("p", {"a": 0, "b": 0, "low": 1}, "unknown key 'low'; the keys are a, b"),
        ("each", {"a": {"a": 0, "b": 0}}, "'b' is missing"),
        ("each", {x: {"a": 0, "b": 2} for x in "ab"}, "'b' is 2, which is outside its domain"),
    ],
)
def test_a_choice_outside_its_range_is_refused(name, value, message):
    with refused(f"choice {name!r}: {message}"):
        kind_of(every_choice).from_json(document(**{name: value}))


@pytest.mark.parametrize(
    ("about", "stored", "message"),
    [
        (numbers, {"choices": {"t": True}}, "choices: 'n' is missing"),
        (numbers, {"choices": []}, "'choices' must be an object"),
        (numbers, bare(), "unknown key 'network'; the keys are choices"),
        (every_choice, {"choices": {}}, "'network' is missing"),
        (every_choice, bare(["a"]), "network: 'a' is none of low, top"),
        (
            every_choice,
            bare(output="low"),
            "network: the network must be one tree that holds every input and unit",
        ),
        (
            every_choice,
            bare(inputs=typed(a="boolean", b="integer")),
            "network: a witness has boolean inputs, and real ones in [0, 1]",
        ),
    ],
)
def test_a_document_that_is_no_instance_is_refused(about, stored, message):
    with refused(message):
        kind_of(about).from_json(stored)


def test_a_claim_about_boolean_inputs_refuses_a_real_input_and_a_strict_unit():
    bits = typed(a="boolean", b="boolean")
    kind = kind_of(no_choice("boolean"))
    assert kind.from_json(bare(inputs=bits)).tree.booleans == {"a", "b"}
    for stored in (bare(), bare(["low"], inputs=bits)):
        assert kind_of(no_choice("real")).from_json(stored).choices == {}
        with refused("the claim ranges over boolean inputs only, and no strict unit"):
            kind.from_json(stored)


def test_sixteen_inputs_are_the_most():
    def wide(count):
        names = [f"x{k}" for k in range(count)]
        unit = {"name": "top", "weights": dict.fromkeys(names, 1), "threshold": 1}
        return bare(inputs=typed(**dict.fromkeys(names, "real")), units=[unit])

    kind = kind_of(no_choice("real"))
    assert len(kind.from_json(wide(16)).tree.inputs) == 16
    with refused("network: a witness has at most 16 inputs"):
        kind.from_json(wide(17))


def test_the_text_has_the_rules_the_simple_choices_and_a_row_to_each_assignment():
    assert kind_of(every_choice).text(INSTANCE).splitlines() == [
        "low = 2*b > 1",
        "top = a + low >= 1",
        "output: top",
        "real in [0, 1]: b",
        "",
        "x = b, u = low, s = {a, b}, n = -1/3, t = true",
        "",
        "         a    b  label",
        "each[a]  1    0      1",
        "each[b]  0    1      1",
        "      p  0  0.5      0",
    ]


@pytest.mark.parametrize(
    ("kind", "last_line"), [("boolean", ""), ("real", '\nreal in [0, 1]: a, "b c"')]
)
def test_the_text_leaves_out_what_an_instance_lacks(kind, last_line):
    inputs = [Input("a", kind), Input("b c", kind)]
    tree = Tree(Network(inputs, [Unit("u", {"a": 1, "b c": 1}, 2)], "u"))
    text = kind_of(no_choice("real")).text(Instance(tree, {}))
    assert text == f'u = a + "b c" >= 2\noutput: u{last_line}'


def test_the_text_of_numbers_alone_is_one_line():
    assert kind_of(numbers).text(Instance(None, {"t": False, "n": HALF})) == "t = false, n = 0.5"


def picture(a, b, on):
    units = [Unit("low", {b: 2}, 1), Unit("top", {a: 1, "low": 1}, 1)]
    return svg_text(lay_out(units, "top", {"low"}), on=on, paper=False)


def test_each_assignment_is_drawn_with_the_signals_that_are_on():
    assert drawings(document()) == [
        ("At each[a]", picture("a = 1", "b = 0", on=["a = 1", "top"])),
        ("At each[b]", picture("a = 0", "b = 1", on=["b = 1", "low", "top"])),
        ("At p", picture("a = 0", "b = 0.5", on=["b = 0.5"])),
    ]


def test_without_an_assignment_the_network_is_drawn_once():
    assert drawings(bare(["low"])) == [("The network", picture("a", "b", on=[]))]


def test_numbers_alone_are_not_drawn():
    assert drawings({"choices": {"n": 1}}) == []
