"""The questions of `verify` about scores and amounts, against all rows of small models."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

import cloudpickle
import pytest

import npn
from npn.formats.load import Loader
from npn.model.bounds import given_bounds
from npn.model.library import Library
from npn.model.scores import Above, Greatest, Leaf
from npn_proofs.report.document import report_document
from npn_proofs.report.reading import read_report
from npn_proofs.run.audit import Audit
from npn_proofs.run.replay import Sources, replayed
from npn_proofs.run.scope import Scope
from npn_proofs.smt.solver import SolverSettings
from npn_proofs.witnesses import black_boxes
from npn_proofs.witnesses import questions as asking
from npn_spec.language.models import given_as
from tests.proofs.models.examples import OLD, unbounded
from tests.proofs.solving.test_scores import (
    RAISED,
    ROWS,
    WITHIN,
    amount,
    answers_of,
    pairs,
    random_model,
    step,
    with_library,
)

pytestmark = pytest.mark.trusted

STEPS = amount(step("some", 1), step("high", -2))


def classifier(model, classes=(False, True), cut_off=0):
    return replace(model, read_out=Above(Fraction(cut_off), classes))


def three(*scores):
    return replace(STEPS, read_out=Greatest(("a", "b", "c")), scores=scores)


def bounded(schema):
    return given_bounds(schema, WITHIN, "ends.csv")


def entry_of(claim, **settings):
    judgements = Audit(settings=SolverSettings(**settings)).settle([claim])
    return json.loads(json.dumps(report_document(judgements, Scope())))["claims"][0]


def question(model, asks, of, *, signal=None, score=False, within=bounded):
    others = [given_as("other.txt", of, signal)] if asks == "equals" else []
    first, asked = given_as("m.txt", model, signal), [] if others else [(asks, of)]
    (claim,) = asking.questions(first, asked, others, within, Loader(signal), score=score)
    return claim


def verdict(*arguments, **options):
    return entry_of(question(*arguments, **options))["verdict"]


def lines_of(entry):
    report = {"format": "npn-audit-report", "version": 1, "claims": [entry]}
    return "\n".join(read_report(report).entries[0].lines)


@pytest.fixture
def replay(monkeypatch):
    """Whether a witness refutes its question about this model, and what it says has changed."""

    def refutes(witness, model, signal=None):
        given = given_as("m.txt", model, signal)
        monkeypatch.setattr(black_boxes, "read_model", lambda *_: given)
        found, _ = replayed(witness, Sources(models=["m.txt"]), {}, "witness")
        return found.refutes(), bool(found.changes)

    return refutes


@pytest.mark.parametrize("seed", range(8))
def test_a_question_about_a_score_is_proved_just_if_every_row_agrees(seed):
    model = random_model(Random(seed))
    _, score = answers_of(model)
    signal = "0" if len(model.scores) > 1 else None
    least, most = (pick(map(score, ROWS)) for pick in (min, max))
    truths = {
        ("rises", "x"): all(score(q) >= score(p) for p, q in RAISED),
        ("falls", "x"): all(score(q) <= score(p) for p, q in RAISED),
        ("ignores", "kind"): all(score(p) == score(q) for p, q in pairs("kind", "abc")),
        ("at-least", str(least)): True,
        ("at-least", str(least + 0.25)): False,
        ("at-most", str(most)): True,
        ("at-most", str(most - 0.25)): False,
    }
    for (asks, of), holds in truths.items():
        found = verdict(model, asks, of, signal=signal, score=True)
        assert found == ("proved" if holds else "refuted"), (asks, of)


def test_an_amount_needs_no_option_and_a_label_is_not_its_score():
    assert [verdict(STEPS, asks, "y") for asks in ("rises", "falls")] == ["proved", "refuted"]
    always = classifier(STEPS, cut_off=-5)
    assert [verdict(always, "rises", "x", score=s) for s in (False, True)] == ["proved", "refuted"]


def test_classes_that_are_numbers_have_limits_of_their_own():
    model = classifier(STEPS, (10, 20))
    assert [verdict(model, "at-most", x) for x in ("20", "19")] == ["proved", "refuted"]


def test_without_a_signal_a_column_is_ignored_only_if_every_score_does():
    model = three((step("high", 1),), (step("high", 2),), (step("some", 1),))
    assert verdict(model, "ignores", "y", score=True) == "refuted"
    assert verdict(model, "ignores", "y", score=True, signal="b") == "proved"
    assert verdict(model, "ignores", "bit", score=True) == "proved"


@pytest.mark.parametrize(
    ("model", "asks", "of", "options"),
    [
        (npn.load_model(OLD), "rises", "age", {"score": True, "within": unbounded}),
        (classifier(STEPS), "at-least", "0", {}),
        (classifier(STEPS, ("no", "yes")), "at-most", "0", {}),
        (classifier(STEPS, ("no", "yes")), "rises", "x", {"score": True, "signal": "no"}),
        (three(*STEPS.scores * 3), "rises", "x", {"score": True}),
        (STEPS, "at-least", "many", {}),
        (STEPS, "equals", classifier(STEPS), {}),
        (three(*STEPS.scores * 3), "equals", classifier(STEPS), {"score": True}),
    ],
)
def test_a_question_without_a_meaning_is_refused(model, asks, of, options):
    with pytest.raises(npn.InvalidInput):
        question(model, asks, of, **options).statement  # noqa: B018


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("height", "expected"), [("1.003", "proved"), ("1.01", "refuted")])
def test_amounts_are_equal_up_to_the_rounding_of_both(height, expected, order):
    first = with_library(amount(step("some", 1)), "0.001", at_hand=False)
    second = with_library(amount(step("some", height)), "0.002", at_hand=False)
    first, second = (first, second)[::order]
    entry = entry_of(question(first, "equals", second))
    assert entry["verdict"] == expected
    assert "0.006" in entry["statement"]
    assert "0.006" in lines_of(entry)


def test_the_tolerance_of_a_linear_model_needs_bounds():
    rounding = (Leaf(Fraction(0), (("y", Fraction(1, 100)),)),)
    line = amount(Leaf(Fraction(0), (("y", Fraction(1)),)))
    rough = replace(line, library=Library("Rough", rounding))
    assert "0.04" in question(rough, "equals", line).summary
    with pytest.raises(npn.InvalidInput, match="--within"):
        question(rough, "equals", line, within=unbounded)


def test_labels_that_rounding_decides_point_to_the_scores():
    first = with_library(classifier(amount(step("some", 1))), "0.001", at_hand=False)
    second = replace(first, library=replace(first.library, name="Other"))
    entry = entry_of(question(first, "equals", second))
    assert (entry["verdict"], "--score" in entry["reason"]) == ("undecided", True)
    assert verdict(first, "equals", second, score=True) == "proved"


@pytest.mark.parametrize("at_hand", [True, False])
@pytest.mark.parametrize("cvc5", [True, False])
def test_the_verdict_says_what_it_rests_on(at_hand, cvc5):
    entry = entry_of(question(with_library(STEPS, 0.1, at_hand=at_hand), "rises", "y"), cvc5=cvc5)
    (evidence,) = entry["evidence"]
    assert (evidence["engine"], evidence["verdict"]) == ("scores", "proved")
    assert "Rough" in evidence["text"]
    assert ("not at hand" in evidence["text"]) != at_hand
    assert ("cvc5" in lines_of(entry)) == cvc5


@pytest.mark.parametrize(
    ("asks", "of", "mended"),
    [("rises", "x", step("high", 2)), ("at-least", "-1", step("high", -1))],
)
@pytest.mark.parametrize("score", [False, True])
def test_a_witness_replays_until_the_model_is_mended(asks, of, mended, score, replay):
    made = classifier if score else lambda model: model
    witness = entry_of(question(made(STEPS), asks, of, score=score))["witness"]
    assert replay(witness, made(STEPS)) == (True, False)
    assert replay(witness, made(amount(step("some", 1), mended))) == (False, True)


def test_a_witness_shows_the_splits_that_changed_and_no_third_row():
    model = amount(step("high", 2), step("low", 0), step("some", 7))
    entry = entry_of(question(model, "ignores", "x"))
    header, *lines = entry["witness_text"].splitlines()
    assert header.split() == ["original", "changed"]
    assert [line.split()[0] for line in lines if line.endswith("flips")] == ["x"]
    assert any(line.startswith("amount") and line.endswith("differs") for line in lines)


def test_a_witness_never_runs_the_code_that_it_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    witness = entry_of(question(STEPS, "rises", "x"))["witness"]
    for name in ("fit.py", "fit.py:model"):
        Path(name).write_text("open('ran', 'w').close()")
        witness["case"]["models"][0]["name"] = name
        with pytest.raises(npn.InvalidInput, match="--model"):
            replayed(witness, Sources(), {}, "witness")
    assert not Path("ran").exists()


def test_a_worker_unpacks_a_model_once_and_keeps_two_apart():
    first, second = (given_as("m", classifier(STEPS, ("no", "yes")), "yes") for _ in range(2))
    one, again, other = (cloudpickle.loads(cloudpickle.dumps(x)) for x in (first, first, second))
    assert one is again is not other
    assert (one.name, one.signal, one.bounds) == ("m", "yes", first.bounds)
    assert one.model.works_as(first.model)
