"""Claims about rules: categories, empty cells, classes and ratios."""

import json
import random
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import npn
from npn.formats.load import Loader
from npn.model.conditions import OneOf, at_least, cut
from npn.model.rule.rule import Rule
from npn.model.written import model_of
from npn_proofs.cases.rows import stored_models
from npn_proofs.cli import main
from npn_proofs.engines import arithmetic, sampled
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_proofs.witnesses.questions import questions
from npn_spec import claim
from npn_spec.language import rows
from npn_spec.language.case import record
from npn_spec.language.models import NO_SIGNAL, given_model
from tests.proofs.models.examples import settled, unbounded
from tests.proofs.solving.terms import solver
from tests.small_rules import (
    HOME,
    PAO2,
    PATIENTS,
    RISK,
    ROWS,
    SEX,
    SIGNS,
    TIERS,
    class_of,
    random_rule,
)
from tests.support import DATA, EXAMPLES

pytestmark = pytest.mark.trusted

RANKS = {False: 0, True: 1, "low": 0, "some": 1, "high": 2}
SWAPPED = replace(RISK, fields=(replace(SEX, categories=("M", "F")), *RISK.fields[1:]))


def has_effect(rule, effect, column):
    for row in ROWS:
        for value in {each[column] for each in ROWS}:
            before, after = (RANKS[class_of(rule, each)] for each in (row, row | {column: value}))
            if effect == "ignores" and before != after:
                return False
            is_raised = (
                effect != "ignores" and None not in (value, row[column]) and value > row[column]
            )
            if is_raised and (after < before if effect == "rises" else after > before):
                return False
    return True


@pytest.mark.parametrize("seed", range(4))
def test_verdicts_are_those_of_brute_force(seed):
    draw = random.Random(seed)
    kind = ["truth", "tiers"][seed % 2]
    rule, other = random_rule(draw, kind), random_rule(draw, kind)
    twin = replace(rule, fields=other.fields)
    asked = [("ignores", x) for x in "cnb"] + [(e, x) for e in ("rises", "falls") for x in "nb"]
    model, *others = (given_model(each, None, None, Path()) for each in (rule, other, twin))
    truths = [has_effect(rule, *each) for each in asked]
    truths += [all(class_of(rule, row) == class_of(other, row) for row in ROWS), True]
    verdicts = [
        settled(each.statement) for each in questions(model, asked, others, unbounded, Loader())
    ]
    assert verdicts == [Held if truth else Counterexample for truth in truths]


def statement_of(say, rule=RISK, **options):
    def body(case):
        model = case.model(rule, **options)
        return say(case, model, case.row("p", of=model))

    return record(body)


def two(case, model):
    return case.row("q", of=model)


@pytest.mark.parametrize(
    ("say", "is_true"),
    [
        (lambda c, m, p: p["home"].is_in(["own", "rent", "other"]), True),
        (lambda c, m, p: p["home"].is_in(["own", "other"]), False),
        (lambda c, m, p: (p["sex"] != "F") == (p["sex"] == "M"), True),
        (lambda c, m, p: m(p).implies(m(p.setting("sex", "F"))), True),
        (lambda c, m, p: m(p).implies(m(p.setting("sex", "M"))), False),
        (lambda c, m, p: m(p.setting("pao2", None)).implies(m(p)), True),
        (lambda c, m, p: m(p).implies(m(p.setting("pao2", None))), False),
        (lambda c, m, p: m(p).implies(m(p.setting("pao2", 59))), True),
        (lambda c, m, p: (p["pao2"] < 60) | (p["pao2"] >= 60), False),
        (lambda c, m, p: (p["pao2"] > 60) | (p["pao2"] <= 60) | p.is_empty("pao2"), True),
        (lambda c, m, p: p.is_empty("pao2").implies(~(abs(2 * p["pao2"] - 1) >= 0)), True),
        (lambda c, m, p: p.is_empty("pao2").implies((p["pao2"] != 3) & ~(p["pao2"] > 3)), True),
        (lambda c, m, p: p.is_empty("pao2").pick(1, abs(p["pao2"])) >= 0, True),
        (lambda c, m, p: p["pao2"] == p["pao2"], True),
        (lambda c, m, p: p["pao2"] == two(c, m)["pao2"], False),
        (
            lambda c, m, p: p.setting("pao2", p["pao2"] + 1).is_empty("pao2") == p.is_empty("pao2"),
            True,
        ),
        (lambda c, m, p: p.is_empty("age"), False),
        (lambda c, m, p: m(p) == c.model(SWAPPED)(p), True),
        (lambda c, m, p: p["sex"] == p.setting("sex", two(c, m)["sex"])["sex"], False),
    ],
)
def test_z3_and_hypothesis_read_a_claim_alike(say, is_true):
    statement, expected = statement_of(say), Held if is_true else Counterexample
    assert settled(statement) is expected
    assert isinstance(sampled.sample_rows(statement, seed=0), expected)


def test_categories_of_two_rules_are_compared_by_name():
    def say(case, model, p):
        q = two(case, other := case.model(SWAPPED))
        for name in ("sex", "age", "pao2"):
            case.given(name, p[name] == q[name])
        return model(p) == other(q)

    assert settled(statement_of(say)) is Held


@pytest.mark.parametrize("may_be_empty", [(True, True), (True, False), (False, True)])
def test_an_empty_category_equals_only_another(may_be_empty):
    rules = [Rule((replace(SEX, may_be_empty=each),), (), False) for each in may_be_empty]

    def body(case):
        p, q = (case.row(name, of=case.model(rule)) for name, rule in zip("pq", rules, strict=True))
        by_name = [(p["sex"] == each) & (q["sex"] == each) for each in SEX.categories]
        are_empty = p.is_empty("sex") & q.is_empty("sex")
        return (p["sex"] == q["sex"]) == (by_name[0] | by_name[1] | are_empty)

    assert settled(record(body)) is Held


def test_a_rule_lists_its_fields_as_its_inputs():
    def say(case, model, p):
        assert model.inputs == RISK.fields
        return model(p)

    assert settled(statement_of(say)) is Counterexample


def test_the_class_of_a_truth_is_false_just_where_it_is_not_true():
    def say(case, model, p):
        outcome = rows.class_of(p.of, p)
        return (outcome.is_in([False]) == ~model(p)) & (outcome.is_in([True]) == model(p))

    assert settled(statement_of(say)) is Held


def test_only_a_cell_that_may_be_empty_is_said_to_be_one():
    def say(case, model, p):
        assert [rows.reads_an_empty_cell(p[name]) for name in ("age", "pao2")] == [False, True]
        assert not rows.reads_an_empty_cell(p["age"] + 1)
        return model(p)

    assert settled(statement_of(say)) is Counterexample


def test_a_sample_in_a_file_bounds_the_categories(tmp_path):
    (tmp_path / "patients.csv").write_text(PATIENTS)
    statement = statement_of(lambda c, m, p: p["home"] != "rent", within=tmp_path / "patients.csv")
    assert settled(statement) is Held


def test_a_black_box_is_not_given_an_empty_cell():
    box = given_model(lambda pao2: pao2 < 60, pd.DataFrame({"pao2": [50.5, 70]}), None, Path())
    owner = given_model(Rule((PAO2,), (), False), None, None, Path())
    assert 1 not in box.for_rows_of(owner).bounds.of("pao2 is empty")


@pytest.mark.parametrize(
    ("rule", "rows", "signal", "message"),
    [
        (RISK, None, "1", NO_SIGNAL),
        (lambda age: True, pd.DataFrame({"age": [30, 70]}), "1", NO_SIGNAL),
        (TIERS, None, "odd", "rule: the model has no class 'odd'"),
    ],
)
def test_a_signal_must_be_a_class(rule, rows, signal, message):
    with pytest.raises(npn.InvalidInput) as error:
        given_model(rule, rows, signal, Path())
    assert str(error.value).startswith(message)


@pytest.mark.parametrize(("model", "labels"), [("risk", {False, True}), ("tiers", set(RANKS))])
def test_a_witness_keeps_each_label_as_the_model_gave_it(model, labels, audit):
    audit(f"verify {model}.json --ignores sex -o w.json")
    (stored,) = stored_models(json.loads(Path("w.json").read_text())["case"])
    given = {row.label for row in stored.rows}
    assert len(given) == 2
    assert given <= labels
    assert {type(label) for label in given} == {bool if model == "risk" else str}


def test_a_witness_with_a_cell_that_cannot_be_empty_is_refused(audit):
    audit("verify risk.json --ignores sex -o w.json")
    witness = json.loads(Path("w.json").read_text())
    witness["case"]["choices"]["original"]["age"] = None
    Path("w.json").write_text(json.dumps(witness))
    assert "'age' is empty, which it cannot be" in audit("replay w.json").stderr


def test_a_class_is_compared_by_name():
    def is_old(case, model, p):
        return (model(p) == "high").implies(p["age"] >= 65)

    assert settled(statement_of(is_old, TIERS)) is Held
    assert settled(statement_of(lambda c, m, p: m(p) != "high", TIERS)) is Counterexample
    assert (
        settled(statement_of(lambda c, m, p: m(p).implies(p["sex"] == "F"), TIERS, signal="high"))
        is Held
    )


def test_bounds_keep_to_some_categories_and_spare_an_empty_cell():
    within = {"home": ["own", "other"], "pao2": (70, 99)}
    assert settled(statement_of(lambda c, m, p: p["home"] != "rent", within=within)) is Held
    assert settled(statement_of(lambda c, m, p: p["pao2"] > 0, within=within)) is Counterexample
    rented = statement_of(lambda c, m, p: ~m.within(p.setting("home", "rent")), within=within)
    assert settled(rented) is Held
    emptied = statement_of(
        lambda c, m, p: m(p.setting("pao2", 1).setting("pao2", None)), within=within
    )
    assert settled(emptied) is Counterexample

    def on_foreign_rows(case, model, p):
        return case.model(SWAPPED, within={"sex": ["M"]})(p).implies(p["age"] >= 65)

    assert settled(statement_of(on_foreign_rows)) is Held


def test_a_statement_shows_no_code():
    @claim("my.rule", expect="proved")
    def body(case):
        model = case.model(TIERS, within={"pao2": (40, 99)})
        p = case.row("p", of=model)
        case.given("known", (p["sex"] == "M") & (p["pao2"] < 60))
        return model(p.setting("sex", "F").setting("pao2", None)) != "low"

    changed = 'p["sex" := "F"]["pao2" := empty]'
    assert body.formula.splitlines()[2:] == [
        '  given [known] p["sex"] = "M" and p["pao2"] < 60 and not (p["pao2"] is empty)',
        f'  then  not (rule({changed}) = "low")',
        "  where bounds(rule) is 40 <= pao2 <= 99 or empty, sex in {F, M}, "
        "home in {own, rent, other}",
    ]


def is_none(case, model, p):
    return model(p) == ("high" if p["pao2"] is None else "low")


@pytest.mark.parametrize(
    ("say", "message"),
    [
        (lambda c, m, p: p["sex"] == "f", "the cell 'sex' is one of 'F', 'M', and never 'f'"),
        (lambda c, m, p: p["sex"] == 0, "and never 0"),
        (lambda c, m, p: p["sex"].is_in("FM"), "is_in takes a list"),
        (lambda c, m, p: p["sex"] == p["home"], "have no value in common"),
        (lambda c, m, p: p["sex"] >= "F", "neither a truth nor a number"),
        (lambda c, m, p: ~m(p), "compare it, as in == 'high'"),
        (lambda c, m, p: p.setting("sex", 1), "'sex' has no category 1"),
        (lambda c, m, p: p.setting("sex", p["home"]), "does not list the same categories"),
        (lambda c, m, p: p.setting("age", None), "it cannot be empty$"),
        (lambda c, m, p: p.setting("age", p["sex"]), "and not a category"),
        (lambda c, m, p: c.model(RISK, within={"sex": (0, 1)}), "has no category 0"),
        (lambda c, m, p: c.model(RISK, within={"sex": "F"}), "expected categories"),
        (lambda c, m, p: c.model(RISK, signal="1"), "a class of a rule"),
        (is_none, "row.is_empty"),
    ],
)
def test_a_slip_is_refused(say, message):
    with pytest.raises(npn.InvalidInput, match=message):
        statement_of(say, TIERS)


def test_only_falling_cut_offs_of_one_score_are_tiers():
    assert model_of(TIERS).order == ("low", "some", "high")
    high, some = TIERS.cases
    other_score = (at_least(1, *SIGNS[:2]), "some")
    for cases in [(some, high), (high, other_score), (high,), (high, (SIGNS[0], "some"))]:
        assert model_of(replace(TIERS, cases=cases)).order is None
    assert model_of(replace(TIERS, otherwise="high")).order is None


@pytest.fixture
def audit(here):
    RISK.save("risk.json")
    TIERS.save("tiers.json")
    Path("patients.csv").write_text(PATIENTS)
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_a_counterexample_shows_real_cells_and_replays_by_name(audit):
    result = audit("verify risk.json --ignores sex --within patients.csv -o w.json")
    lines = [line.split() for line in result.stdout.splitlines()]
    assert result.exit_code == 1
    assert any(["sex", *each, "differs"] in lines for each in permutations("FM"))
    witness = json.loads(Path("w.json").read_text())
    assert witness["question"]["ranges"]["home"] == ["own", "other"]
    assert witness["case"]["choices"]["original"]["sex"] in ("F", "M")
    assert "has changed" not in audit("replay w.json").stdout
    SWAPPED.save("risk.json")
    assert "has changed" in (said := audit("replay w.json").stdout)
    assert "mended" not in said
    replace(SWAPPED, cases=((at_least(1, *SIGNS[1:]), True),)).save("risk.json")
    assert "The fault is mended" in audit("replay w.json").stdout
    Path("risk.json").unlink()
    assert "the copy that the witness holds" in audit("replay w.json").stdout
    witness["case"]["choices"]["original"]["sex"] = "X"
    Path("w.json").write_text(json.dumps(witness))
    assert "has no category 'X'" in audit("replay w.json").stderr


def test_only_the_cell_that_is_asked_about_differs(audit):
    said = audit(f"verify {EXAMPLES / 'triage.json'} --signal soon --ignores alertness").stdout
    assert [line.split()[0] for line in said.splitlines() if "differs" in line] == ["alertness"]


def test_a_frozen_witness_about_a_rule_still_refutes(audit):
    Path("risk.json").unlink()
    result = audit(f"replay {DATA / 'frozen/witness-1.rule.json'}")
    assert (result.exit_code, "Still refutes ignores.pao2" in result.stdout) == (1, True)


def test_classes_without_an_order_need_a_signal(audit):
    replace(TIERS, cases=((SIGNS[1], "old"), (SIGNS[2], "ill"))).save("kinds.json")
    assert "--signal: old, ill, low" in audit("verify kinds.json --rises age").stderr
    assert audit("verify kinds.json --rises age --signal old").exit_code == 0
    assert audit("verify kinds.json --rises age --signal ill").exit_code == 1
    assert "have no order" in audit("verify risk.json --rises sex").stderr


def test_rules_that_take_other_rows_are_not_called_equal(audit):
    def living(*categories):
        return Rule(
            (replace(HOME, categories=categories),), ((OneOf("home", ("own",)), True),), False
        )

    living("own", "rent", "other").save("all.json")
    living("other", "own").save("two.json")
    for line in ("all.json --equals two.json", "two.json --equals all.json"):
        assert "all.json takes rows where home = rent" in audit(f"verify {line}").stderr
    assert audit("verify all.json --equals two.json --within patients.csv").exit_code == 0


def test_a_network_is_not_asked_about_an_empty_cell():
    network = npn.Network([npn.Input("pao2")], [npn.Unit("low", {"pao2": -1}, -60)], "low")
    rule = Rule((PAO2,), ((cut("pao2", "<=", Fraction(60)), True),), False)
    statement = statement_of(lambda c, m, p: m(p) == c.model(network)(p), rule)
    assert arithmetic.prove(statement, solver()).coverage.things == "rows known to network"
    models = [given_model(each, None, None, Path()) for each in (rule, network)]
    with pytest.raises(npn.InvalidInput, match="rule takes rows where pao2 is empty"):
        questions(models[0], [], models[1:], unbounded, Loader())
