"""`verify --equals` gives one verdict, whichever model is named first."""

from fractions import Fraction
from itertools import permutations

import pytest
from click.testing import CliRunner

import npn
from npn.model.conditions import Compare, Field, Flag, OneOf, all_of, cut
from npn_proofs.cli import main

DEBTS = Field("debt", "integer"), Field("income", "integer")
HOME = Field("home", "category", ("own", "rent"))


def rule(fields, condition):
    return npn.Rule(fields, [(condition, True)], False)


def adult(*others, name="age", type="integer", cut_off=(">=", 18)):
    return rule([Field(name, type), *others], cut(name, cut_off[0], Fraction(cut_off[1])))


RATIO = rule(DEBTS, Compare((("debt", Fraction(1)),), "<=", Fraction(1, 2), "income"))
GUARDED = rule(
    DEBTS,
    all_of(
        cut("income", ">=", Fraction(1)),
        Compare((("debt", Fraction(2)), ("income", Fraction(-1))), "<=", Fraction(0)),
    ),
)
OWNER = rule([Field("age", "integer"), HOME], OneOf("home", ("own",)))
ADULT = npn.Network([npn.Input("age", "integer")], [npn.Unit("u", {"age": 1}, 18)], "u")
SMOKES = rule([Field("smoker", "boolean")], Flag("smoker"))
PACKS = adult(name="smoker", cut_off=(">=", 1))
OVER_17 = adult(type="real", cut_off=(">", 17))


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, arguments)


@pytest.mark.parametrize(
    ("models", "sample", "code", "shown"),
    [
        ((GUARDED, RATIO), "debt,income\n0,0\n50,200\n", 1, "is row 1 of"),
        ((GUARDED, RATIO), "debt,income\n0,1\n50,200\n", 0, "all rows within"),
        ((GUARDED, RATIO), None, 1, "refuted"),
        ((ADULT, adult(HOME, name="Age", type="real")), None, 0, "all rows"),
        ((ADULT, OVER_17), None, 1, "refuted"),
        ((ADULT, OVER_17), "age\n17.5\n40\n", 1, "is row 1 of"),
        ((ADULT, OWNER), None, 1, "home"),
        ((ADULT, OWNER), "age,home\n20,own\n90,own\n", 0, "all rows within"),
        ((ADULT, SMOKES), None, 1, "json: smoker"),
        ((SMOKES, PACKS), None, 2, "smoker = 2"),
        ((SMOKES, PACKS), "smoker\n0\n1\n", 0, "all rows within"),
        ((OWNER, adult(name="home")), None, 2, "'home'"),
    ],
)
def test_the_verdict_is_the_same_both_ways_round(audit, tmp_path, models, sample, code, shown):
    names = "a.json", "b.json"
    for model, name in zip(models, names, strict=True):
        model.save(name)
    (tmp_path / "rows.csv").write_text(sample or "")
    within = ["--within", "rows.csv"] if sample else []
    for first, second in permutations(names):
        result = audit("verify", first, "--equals", second, *within, "-o", "witness.json")
        assert (result.exit_code, shown in result.output) == (code, True), result.output
        if code == 1:
            replayed = audit("replay", "witness.json").output
            assert "Fails: conclusion" in replayed
            assert "has changed" not in replayed
