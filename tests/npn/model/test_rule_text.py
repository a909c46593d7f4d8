"""A rule is printed and drawn as its authors would, and the print means what the rule means."""

from fractions import Fraction
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

import npn
from npn.model.conditions import (
    Compare,
    Count,
    Field,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Switch,
    all_of,
    any_of,
    at_least,
    cut,
)
from npn.model.rule.plain import plain_text
from npn.model.rule.rule import Rule
from npn_proofs.strategies import networks, samples
from tests.npn.random_rules import classes, random_rows, random_rule
from tests.npn.rule_reader import read
from tests.support import network, run_npn

FIELDS = (
    *(Field(name, "integer") for name in ("age", "debt", "income")),
    *(Field(name, "boolean") for name in ("a", "b", "c", "or", "a b")),
    Field("temp", "real"),
    Field("pao2", "integer", may_be_empty=True),
    Field("home", "category", ("own", "rent", "other", "<n/a>")),
)
A, B, C = map(Flag, "abc")
OLD, YOUNG = cut("age", ">=", Fraction(50)), cut("age", "<=", Fraction(80))
LOW = cut("pao2", "<", Fraction(60))


def truth(condition):
    return Rule(FIELDS, ((condition, True),), False)


def compare(relation, bound, per=None, **weights):
    exact = tuple((name, Fraction(weight)) for name, weight in weights.items())
    return Compare(exact, relation, Fraction(bound), per)


def texts_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind("{*}text") if each.text]


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        (all_of(YOUNG, A, OLD), "50 <= age <= 80 and a"),
        (any_of(Not(OLD), all_of(A, Not(B))), "age < 50 or (a and not b)"),
        (all_of(Not(A), Not(B), Not(C)), "not (a or b or c)"),
        (compare("<=", "0.43", "income", debt=1), "debt / income <= 0.43"),
        (compare(">=", -1023, age=557, debt=-1), "debt <= 557 * age + 1023"),
        (compare("<", -76, temp=-2), "temp > 38"),
        (OneOf("home", ("own", "other")), "home in {own, other}"),
        (OneOf("home", ("rent", "other", "<n/a>")), "home != own"),
        (all_of(OneOf("home", ("<n/a>",)), Flag("or")), 'home = "<n/a>" and "or"'),
        (any_of(IsEmpty("pao2"), Not(LOW)), "pao2 is empty or not (pao2 < 60)"),
        (Switch(A, OLD, Flag("a b")), 'if a then age >= 50, otherwise "a b"'),
        (at_least(2, A, any_of(B, C), OLD), "at least 2 of:\n  a\n  b or c\n  age >= 50"),
    ],
)
def test_a_condition_is_said_as_people_say_it(condition, text):
    assert str(truth(condition)) == text


def test_tiers_have_one_card_and_overlapping_terms_become_bands():
    terms = ((-2, compare(">", 36, temp=1)), (1, OLD), (3, compare(">", 38, temp=1)), (2, A))
    terms += ((1, compare(">=", 75, age=1)), (1, LOW), (4, IsEmpty("pao2")))
    rule = Rule(FIELDS, ((Count(terms, 5), "high"), (Count(terms, 1), "so so")), "low")
    assert str(rule).split("\n") == [
        "if score >= 7 then high",
        'else if score >= 3 then "so so"',
        "otherwise low",
        "",
        "where score adds up these points:",
        "  temp <= 36       2",
        "  36 < temp <= 38  0",
        "  temp > 38        3",
        "  age <= 49        0",
        "  50 <= age <= 74  1",
        "  age >= 75        2",
        "  a                2",
        "  pao2 <= 59       1",
        "  pao2 >= 60       0",
        "  pao2 is empty    4",
    ]


def test_what_several_classes_share_is_printed_once():
    shared = any_of(A, B)
    rule = Rule(FIELDS, ((all_of(shared, C), 2), (all_of(shared, OLD), 1)), 0)
    assert str(rule).split("\n") == [
        "if condition_1 and c then 2",
        "else if condition_1 and age >= 50 then 1",
        "otherwise 0",
        "",
        "where condition_1 means a or b",
    ]


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_the_text_means_what_the_rule_means(depth):
    random = Random(depth)
    for _ in range(240 // depth):
        rule = random_rule(random, depth)
        rows, text = random_rows(random, rule), str(rule)
        assert list(map(read(text), rows)) == classes(rule, rows), text
        assert max(map(len, text.split("\n"))) <= 100, text


def test_the_reader_of_these_tests_tells_texts_apart():
    row = {"age": 80, "a": 0, "b": 1}
    assert read("50 <= age <= 80")(row)
    assert not read("50 <= age < 80")(row)
    assert read("at least 1 of:\n  a\n  b")(row)
    assert not read("at least 1 of:\n  a\nand b")(row)


def test_the_deepest_rule_stays_within_the_page():
    condition = A
    for level in range(58):
        condition = (all_of, any_of)[level % 2](compare(">", level, age=1, debt=1), condition)
    rule = truth(condition)
    rows = [dict.fromkeys(rule.names, 0) | {"age": age} for age in range(60)]
    assert max(map(len, str(rule).split("\n"))) <= 100
    assert list(map(read(str(rule)), rows)) == classes(rule, rows)


@given(st.data())
def test_the_plain_text_of_a_network_means_what_the_network_means(data):
    net = data.draw(networks())
    rows = data.draw(samples(net, min_rows=8, max_rows=8))
    exact = [{k: Fraction(str(v)) for k, v in zip(net.names, row, strict=True)} for row in rows]
    assert list(map(read(plain_text(net)), exact)) == net.predict(rows).tolist()


def test_so_does_that_of_a_network_whose_units_are_shared():
    random = Random(0)
    for _ in range(100):
        names, units = ["a", "b", "c", "n"], []
        for name in ["u", "v", "w w", "x", "y"]:
            weights = {each: random.randint(-2, 3) for each in random.sample(names, 3)}
            units.append((name, weights, random.randint(0, 3)))
            names.append(name)
        net = network(*units, a="boolean", b="boolean", c="boolean", n="integer")
        rows = [[k % 2, k // 2 % 2, k // 4 % 2, k // 8 - 1] for k in range(32)]
        meaning = read(plain_text(net))
        labels = [meaning(dict(zip(net.names, row, strict=True))) for row in rows]
        assert labels == net.predict(rows).tolist(), plain_text(net)


def test_show_finds_the_gates_in_a_networks_sum(tmp_path):
    weights = {"confused": 2, "old": 2, "breathless": 2, "systolic": 1, "diastolic": 1}
    flags = dict.fromkeys(weights.keys() - {"old"}, "boolean")
    net = network(("old", {"age": 1}, 65), ("u", weights, 3), age="integer", **flags)
    net.save(tmp_path / "net.json")
    assert run_npn("show", tmp_path / "net.json").stdout == f"{net}\n"
    assert run_npn("show", tmp_path / "net.json", "--plain").stdout.split("\n")[:-1] == [
        "at least 2 of:",
        "  confused",
        "  age >= 65",
        "  breathless",
        "  systolic or diastolic",
    ]
    assert "age >= 65" in texts_in(run_npn("show", tmp_path / "net.json", "--plain", "-o-").stdout)


def test_the_text_of_a_deep_circuit_grows_with_its_gates_and_not_its_paths():
    units = [("p0", {"a": 1, "b": 1}, 1), ("q0", {"a": 1, "b": 1}, 2)]
    for k in range(1200):
        units.append((f"q{k + 1}", {f"p{k}": 1, f"q{k}": -1}, 0))
        units.append((f"p{k + 1}", {f"p{k}": 1, f"q{k}": 1, "a": 1}, 3))
    assert len(plain_text(network(*units, a="boolean", b="boolean"))) < 50 * len(units)


def test_the_picture_says_each_condition_and_class(tmp_path):
    card = ((2, OneOf("home", ("<n/a>",))), (1, all_of(OLD, YOUNG)), (1, Switch(A, B, C)))
    rule = Rule(FIELDS, ((Count(card, 3), "<b>"), (Count(card, 2), "mild")), "none")
    rule.save(tmp_path / "rule.json")
    svg = run_npn("show", tmp_path / "rule.json", "-o", "-").stdout
    assert svg == rule._repr_svg_()
    said = texts_in(svg)
    assert {'home = "<n/a>"', "50 <= age <= 80", ">= 3", '1. "<b>"', "3. none", "then"} <= set(said)
    assert said.count("score") == 1
    assert run_npn("show", tmp_path / "rule.json").stdout == f"{rule}\n"
    assert run_npn("show", tmp_path / "rule.json", "-o", tmp_path / "rule.png").exit_code == 0
    assert imread(tmp_path / "rule.png").std() > 0


def test_every_rule_can_be_drawn():
    random = Random(0)
    for _ in range(60):
        assert texts_in(random_rule(random)._repr_svg_())
    assert texts_in(Rule(FIELDS, (), "all")._repr_svg_()) == ["always all"]


def test_the_output_of_a_network_may_be_an_input():
    assert plain_text(npn.Network([npn.Input("a", "boolean")], [], "a")) == "a"
