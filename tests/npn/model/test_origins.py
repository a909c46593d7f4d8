"""A model's origin is stored and passed on, and it keeps a fraction from a guessed label."""

import json
import random
import runpy
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import ceil, floor

import pytest

import npn
from npn.model.conditions import Compare, Count, Field, Not, any_of, cut
from npn.model.origin import Agreement, Origin, origin_text
from npn.model.written import model_document, model_from, model_of, with_signal
from tests.small_rules import TIERS
from tests.support import DATA, run_npn, write

pytestmark = pytest.mark.trusted

RULE, NETWORK = (DATA / "frozen" / f"{kind}-1.origin.json" for kind in ("rule", "network"))
RANGES = {"glucose": (70, 200)}
MADE = Origin("recovered", "box")


def test_the_frozen_samples_open_whole():
    real, mixed = Agreement(80, 80), Agreement(850, 1000)
    assert npn.load(NETWORK).origin == Origin("learned", "boxes.py:high", real, None, RANGES)
    rule = npn.load_rule(RULE)
    assert rule.origin == Origin("approximated", "boxes.py:high", real, mixed, RANGES)
    assert "80/80 real, 850/1,000 mixed" in origin_text(rule.origin)
    assert npn.load_rule(DATA / "frozen" / "rule-1.json").origin is None


@pytest.mark.parametrize(("path", "load"), [(RULE, npn.load_rule), (NETWORK, npn.load)])
def test_it_is_saved_and_takes_no_part_in_equality(path, load, tmp_path):
    model = load(path)
    model.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(path.read_text())
    assert model == replace(model, origin=None)
    assert "origin" not in model_document(replace(model, origin=None))


def test_a_part_of_a_stand_in_is_one_too():
    assert with_signal(model_of(replace(TIERS, origin=MADE)), "high").origin == MADE
    projected = npn.load(NETWORK).project({"glucose": 3})
    assert model_from(model_document(projected)).origin.ranges == {}


@pytest.mark.parametrize(
    "change",
    [
        {"verdict": "guessed"},
        {"oracle": 3},
        {"more": 1},
        *({"on_real_rows": {"right": x, "rows": 2}} for x in (3, -1, 0.5, True)),
        {"on_mixed_rows": {"right": 1, "rows": 1.5}},
        *({"ranges": {"glucose": x}} for x in ([2, 1], [1], [1, 2, 3], "12", [None, 1])),
        {"ranges": {"age": [1, 2]}},
    ],
)
def test_a_damaged_origin_is_refused(change):
    document = json.loads(RULE.read_text())
    document["origin"] |= change
    with pytest.raises(npn.InvalidInput, match="origin"):
        model_from(document)


def test_the_least_origin_is_read():
    origin = Origin("learned", "", Agreement(0, 0), None, {"glucose": (1, 1)})
    assert model_from(model_document(replace(npn.load(NETWORK), origin=origin))).origin == origin


@pytest.mark.parametrize("path", [RULE, NETWORK])
@pytest.mark.parametrize("options", [[], ["--why"]])
def test_predict_names_the_fraction_at_a_cut_off(path, options, tmp_path):
    rows = write(tmp_path / "rows.csv", "glucose\n124.5\n126.5\n125.5\n")
    result = run_npn("predict", path, rows, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "row 3, column 'glucose'" in result.stderr


@pytest.mark.parametrize("model", [npn.load_rule(RULE), npn.load(NETWORK)])
def test_other_fractions_and_other_models_keep_their_labels(model):
    assert model.predict([[124.5], [Fraction(253, 2)], [125]]).tolist() == [0, 1, 0]
    assert len(replace(model, origin=None).predict([[125.5]])) == 1


def random_rule(draw):
    def condition():
        weights = tuple((x, Fraction(draw.choice([-2, -1, 1]))) for x in draw.sample("abr", 2))
        single = cut(draw.choice("ab"), draw.choice([">", "<="]), Fraction(draw.randint(-1, 1)))
        return draw.choice([single, single, Not(single), Compare(weights, ">=", Fraction(0))])

    def score():
        return Count(tuple((draw.randint(1, 2), condition()) for _ in range(3)), 3)

    fields = Field("a", "integer"), Field("b", "integer"), Field("r", "real")
    cases = (score(), "x"), (any_of(score(), condition()), "y")
    return npn.Rule(fields, cases, "z", origin=MADE)


@pytest.mark.parametrize("seed", range(12))
def test_a_row_is_refused_just_if_some_rounding_changes_its_label(seed, tmp_path):
    rule = random_rule(random.Random(seed))
    guessing = replace(rule, origin=None)
    npn.export(rule, tmp_path / "rule.py")
    exported = runpy.run_path(str(tmp_path / "rule.py"))["predict"]
    for a, b in product([-1.5, -0.5, 0, 0.5, 1.5], repeat=2):
        around = product({floor(a), ceil(a)}, {floor(b), ceil(b)}, [0.5])
        labels = set(guessing.predict([[a, b, 0.5], *map(list, around)]))
        for predict in (exported, lambda row: rule.predict([row])[0]):
            if len(labels) == 1:
                assert {predict([a, b, 0.5])} == labels
            else:
                with pytest.raises((ValueError, npn.InvalidInput), match=r"column '[ab]'"):
                    predict([a, b, 0.5])


@pytest.mark.parametrize("suffix", [".py", ".sql", ".smt2", ".dot"])
def test_an_export_says_what_it_is_in_one_comment(suffix, tmp_path):
    origin = Origin("learned", "coding:nonsense\nBOOM\r\u2028BOOM")
    path = tmp_path / f"net{suffix}"
    npn.export(replace(npn.load(NETWORK), origin=origin), path)
    (line,) = (x for x in path.read_text().splitlines() if "BOOM" in x)
    assert line.startswith(("#", "--", ";", "//"))
    if suffix == ".py":
        predict = runpy.run_path(str(path))["predict"]
        assert predict({"glucose": 126.5}) == 1
        with pytest.raises(ValueError, match="glucose"):
            predict([125.5])


@pytest.mark.parametrize(
    "command",
    [
        ["show", RULE],
        ["diff", RULE, NETWORK],
        ["decide", "nonzero", NETWORK],
        ["decide", "nonzero", NETWORK, "--json"],
        ["decide", "shrinkable", NETWORK, "--units", 1],
    ],
)
def test_commands_say_what_a_stand_in_is(command):
    result = run_npn(*command)
    assert result.exit_code == 0
    assert "boxes.py:high" in result.output


def test_a_shrunk_stand_in_is_one_too(tmp_path):
    run_npn("decide", "shrinkable", NETWORK, "--units", 1, "-o", tmp_path / "small.json")
    assert npn.load(tmp_path / "small.json").origin == npn.load(NETWORK).origin


def test_a_network_that_is_made_from_a_stand_in_is_one_and_guesses_nothing():
    network = npn.load(NETWORK)
    form = npn.monotone_normal_form(network, {name: [70, 200] for name in network.names})
    assert form.network.origin == replace(network.origin, ranges={})
    with pytest.raises(npn.InvalidInput, match="glucose"):
        network.project({"glucose": 125.5})
    assert replace(network, origin=None).project({"glucose": 125.5}).origin is None
