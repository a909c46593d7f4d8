"""Verdicts on stand-ins, and on classes that have an order."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import npn
from npn.model.conditions import cut
from npn.model.order import class_order
from npn.model.origin import Origin
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_proofs.testing import claim_tests
from npn_spec import claim
from npn_spec.language.case import record
from npn_spec.language.models import given_model
from npn_spec.language.stand_ins import stand_in_texts
from npn_spec.questions import effect_question
from tests.proofs.models.examples import settled
from tests.small_rules import AGE, TIERS
from tests.support import run_audit

pytestmark = pytest.mark.trusted

RECOVERED = Origin("recovered", "the-box", ranges={"age": (Fraction(18), Fraction(90))})
APPROXIMATED = replace(RECOVERED, verdict="approximated")


def steps(*classes, origin=RECOVERED):
    """Each class from ten years above the one before it."""
    cases = [(cut("age", "<", Fraction(20 + 10 * k)), x) for k, x in enumerate(classes[:-1])]
    return npn.Rule((AGE,), cases, classes[-1], origin=origin)


@pytest.fixture
def verify(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(rule, *options):
        rule.save("r.json")
        return run_audit("verify", "r.json", *options)

    return run


def test_an_approximated_rule_is_refused_unless_it_is_wanted_as_it_is(verify):
    rough = steps(False, True, origin=APPROXIMATED)
    rough.save("rough.json")
    for rule, question in [(rough, "--rises=age"), (steps(False, True), "--equals=rough.json")]:
        assert verify(rule, question).exit_code == 2
        result = verify(rule, question, "--as-is")
        assert result.exit_code == 0
        assert "approximated" in result.stdout


@pytest.mark.parametrize("signal", [None, "b"])
def test_so_it_is_in_a_claim(signal):
    def body(case, **options):
        model = case.model(steps("a", "b", origin=APPROXIMATED), signal=signal, **options)
        row = case.row("p", of=model)
        return model(row) == model(row)

    with pytest.raises(npn.InvalidInput, match="as_is"):
        record(body)
    assert len(stand_in_texts(record(lambda case: body(case, as_is=True)))) == 1


def test_every_view_of_a_verdict_says_what_it_is_about(verify):
    views = ["--json", "a.json", "--html", "a.html", "--junit", "a.xml", "--markdown", "a.md"]
    result = verify(steps(1, 2), "--rises", "age", *views)
    (line,) = (x for x in result.stdout.splitlines() if x.startswith("rises.age "))
    assert all(part in line for part in ("proved", "the-box", "1 < 2"))
    assert all("the-box" in Path(name).read_text() for name in views[1::2])
    assert "stand-in" not in verify(steps(1, 2, origin=None), "--rises", "age").stdout


def test_so_does_a_pytest_item():
    @claim("my.same", expect="proved")
    def same(case):
        model = case.model(steps(1, 2))
        return model(case.row("p", of=model)) >= 1

    with pytest.warns(UserWarning, match="the-box"):
        claim_tests(same)(same)


@pytest.mark.parametrize(
    ("within", "value", "is_past"),
    [
        ((18, 90), None, False),
        ((17, 90), None, True),
        ((18, 91), None, True),
        ((18, None), None, True),
        ((18, 90), 90, False),
        ((18, 90), 91, True),
        ((18, 90), "any", True),
    ],
)
def test_it_says_when_a_claim_reaches_past_what_was_asked(within, value, is_past):
    def body(case):
        model = case.model(steps(False, True), within={"age": within})
        row = case.row("p", of=model)
        age = case.integer("n") if value == "any" else value
        return model(row if age is None else row.setting("age", age))

    (text,) = stand_in_texts(record(body))
    assert text.endswith("(age)") == is_past


def test_a_question_within_the_ranges_does_not_reach_past_them():
    model = given_model(steps(1, 2), {"age": (18, 90)}, None, Path())
    (text,) = stand_in_texts(effect_question(model, "rises", "age", {}).statement)
    assert "(age)" not in text


@pytest.mark.parametrize("origin", [None, RECOVERED])
@pytest.mark.parametrize(
    ("classes", "codes"),
    [((5, 20, 12), (1, 1)), ((-1, 2.5, 10), (0, 1)), ((10, 9), (1, 0)), (range(12), (0, 1))],
)
def test_numbers_have_their_own_order(verify, classes, codes, origin):
    rule = steps(*classes, origin=origin)
    assert tuple(verify(rule, x, "age").exit_code for x in ("--rises", "--falls")) == codes


def test_tiers_give_an_order_only_to_text_that_no_search_made():
    assert class_order(npn.load_model(TIERS), None) == ["low", "some", "high"]
    assert class_order(npn.load_model(TIERS), "high,low,some") == ["high", "low", "some"]
    assert class_order(npn.load_model(replace(TIERS, origin=RECOVERED)), None) is None
    (high, _), (some, _) = TIERS.cases
    assert class_order(npn.load_model(npn.Rule(TIERS.fields, [(high, 1), (some, 7)], 3)), None) == [
        1,
        3,
        7,
    ]


def test_a_listed_class_may_have_commas_and_spaces():
    classes = ["not yet", "soon, maybe", " now", 3]
    assert (
        class_order(npn.load_model(steps(*classes)), 'not yet , "soon, maybe"," now", 3') == classes
    )


@pytest.mark.parametrize("order", ["C,B", "C,B,A,A", "C,B,B", "C,B,D", "", "C\nB,A"])
def test_an_order_names_every_class_once(verify, order):
    assert verify(steps(*"CBA"), "--ignores", "age", "--order", order).exit_code == 2


def test_an_order_cannot_overrule_numbers_or_truths(verify):
    assert verify(steps(2, 1), "--rises", "age", "--order", "2,1").exit_code == 2
    assert verify(steps(2, 1), "--rises", "age", "--order", "1,2").exit_code == 1
    assert verify(steps(True, False), "--rises", "age", "--order", "1,0").exit_code == 2


def test_a_given_order_decides_and_is_replayed(verify):
    rule = steps(*"CBA", origin=APPROXIMATED)
    asked = "--as-is", "--rises", "age"
    assert verify(rule, *asked).exit_code == 2
    assert verify(rule, *asked, "--order", "C,B,A").exit_code == 0
    assert verify(rule, *asked, "--order", "C,A,B", "-o", "w.json").exit_code == 1
    assert run_audit("replay", "w.json").exit_code == 1
    Path("r.json").unlink()
    assert run_audit("replay", "w.json").exit_code == 1
    witness = json.loads(Path("w.json").read_text())
    assert witness["case"]["models"][0]["network"]["origin"]["oracle"] == "the-box"
    witness["question"]["order"] = 3
    Path("w.json").write_text(json.dumps(witness))
    assert run_audit("replay", "w.json").exit_code == 2


@pytest.mark.parametrize(
    ("says", "outcome"),
    [
        (lambda f, p: f(p) >= 1, Held),
        (lambda f, p: f(p) > 1, Counterexample),
        (lambda f, p: (f(p) == 2.5) == ((p["age"] >= 20) & (p["age"] < 30)), Held),
        (lambda f, p: (f(p) != 3) == ((p["age"] >= 40) | (p["age"] < 30)), Held),
        (lambda f, p: f(p).is_in([1, 2.5]) == (f(p) < 3), Held),
        (lambda f, p: f(p) <= f(p.setting("age", p["age"] + 1)), Held),
        (lambda f, p: f(p) == f(p.setting("age", p["age"] + 1)), Counterexample),
        (lambda f, p: f(p.setting("age", 45)) - f(p.setting("age", 35)) == 4, Held),
        (lambda f, p: (p["age"] == 1).implies(f(p) == p["age"]), Held),
    ],
)
def test_a_numeric_class_is_a_number_in_a_claim(says, outcome):
    def body(case):
        model = case.model(steps(1, 2.5, 3, 7, 9))
        return says(model, case.row("p", of=model))

    assert settled(record(body)) is outcome


def test_a_number_that_is_no_class_is_taken_for_a_slip():
    def body(case):
        model = case.model(steps(1, 2))
        return model(case.row("p", of=model)) != 4

    with pytest.raises(npn.InvalidInput, match="never 4"):
        record(body)


def test_a_numeric_class_reads_as_it_is_written_and_fits_an_integer_cell():
    @claim("my.twice")
    def twice(case):
        model = case.model(steps(3))
        row = case.row("p", of=model)
        return model(row.setting("age", model(row))) >= 3

    assert "rule(p)" in twice.formula
    assert settled(twice.statement) is Held
