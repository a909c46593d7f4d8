"""What stands beside a verdict: stand-ins, the order of classes, advice, and rows that flip."""

import warnings
from dataclasses import replace
from fractions import Fraction

import pytest

from npn_proofs.engines.induction.expressions import ForAll, Function, Sort, Variable
from npn_proofs.engines.nearby import SteadyRows
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held
from npn_proofs.engines.scores.grounds import Grounds
from npn_proofs.report import document
from npn_proofs.report.document import claims_document, report_document
from npn_proofs.report.formulas import formula_text
from npn_proofs.report.reading import read_report
from npn_proofs.run.audit import Audit
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import Finding, Judgement, judge
from npn_proofs.testing import claim_tests
from npn_spec.language.meaning import Instance
from npn_spec.questions import effect_question
from npn_spec.robustness import robustness
from tests.proofs.models.examples import cells, given
from tests.proofs.run.made_up import (
    BOUNDED,
    asking,
    at,
    judged,
    small,
    stored_claim,
    stored_report,
    stored_surprise,
)

pytestmark = pytest.mark.trusted


def stored(judgement):
    return report_document([judgement], Scope())["claims"][0]


def read(claim):
    return read_report(stored_report(claim)).entries[0]


def test_the_order_of_classes_and_each_stand_in_are_stated(monkeypatch):
    question = effect_question(given(), "rises", "age", {})
    assert "about" not in claims_document([question])["claims"][0]
    monkeypatch.setattr(document, "stand_in_texts", lambda _: ["It stands in"])
    (claim,) = claims_document([replace(question, order="B < A")])["claims"]
    assert claim["about"] == "Order: B < A; It stands in"
    assert read(stored_surprise("refuted", about="So")).headline.endswith("is refuted. So.")
    assert read(stored_claim()).about == ""


@pytest.mark.parametrize("stand_ins", [[], ["It stands in"]])
def test_an_item_that_passes_warns_of_a_stand_in_and_that_is_no_error(monkeypatch, stand_ins):
    monkeypatch.setattr(document, "stand_in_texts", lambda _: stand_ins)
    monkeypatch.setattr(Audit, "check", lambda *_: [judged({asking("bounded"): BOUNDED})])
    with warnings.catch_warnings(record=True, action="error") as heard:
        claim_tests(small)(small)
    assert [str(x.message) for x in heard] == [f"my.small is bounded: {x}" for x in stand_ins]


def test_advice_is_given_only_while_a_claim_is_open():
    advised = {
        asking("bounded"): GaveUp("hard", advice="Wait.\n"),
        asking("induction"): GaveUp("open", advice="Try a lemma."),
    }
    assert read(stored(judged(advised))).details == "Wait.\nTry a lemma."
    assert "advice" not in stored(judged(advised | {asking("sampled"): at(7)}))
    assert "advice" not in stored(judged({asking("induction"): GaveUp("open")}))


def test_a_search_without_a_premise_that_covered_nothing_leaves_it_undecided():
    nothing = Finding(asking("hunt", "low"), None, None)
    assert stored(Judgement(small, [], {"low": nothing}))["necessity"]["low"]["needed"] is None


def moving(age, to):
    return Counterexample(Instance(None, {"original": cells(age=age), "moved": cells(age=to)}))


@pytest.mark.parametrize(
    ("outcomes", "flipping", "undecided"),
    [
        ([GaveUp("late")], [], [1, 2, 3, 4]),
        ([moving(64, 65), Held(SteadyRows(frozenset([3]), Grounds())), moving(9, 10)], [2], [1, 4]),
    ],
)
def test_a_listed_row_is_open_unless_it_is_steady_or_a_replay_flips_it(
    outcomes, flipping, undecided
):
    rows = [cells(age=age) for age in (9, 64, 30, 65)]
    claim = robustness(given(), rows, "rows.csv", {"age": Fraction(1)}, {})
    entry = read(stored(judge(claim, {Inquiry(claim.id, Engine.ARITHMETIC): outcomes})))
    assert (list(entry.flipping_rows), entry.undecided_rows) == (flipping, undecided)


@pytest.mark.parametrize(("count", "end"), [(12, "11, 12"), (13, "11, 12, ...")])
def test_a_dozen_rows_are_listed_and_all_are_counted(count, end):
    entry = read(stored_surprise("undecided", undecided_rows=list(range(1, count + 1))))
    assert entry.lines[1] == f"Rows left open ({count}): 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, {end}"


def test_what_a_search_or_the_scores_covered_is_not_put_down_to_z3():
    held = [{"engine": x, "verdict": "tested", "text": "rows"} for x in ("search", "scores")]
    assert read(stored_claim(evidence=held)).lines == ["Search: rows", "Scores: rows"]


@pytest.mark.parametrize(("letters", "is_named"), [(40, False), (41, True)])
def test_a_constant_that_recurs_is_named_if_it_is_long_also_below_a_quantifier(letters, is_named):
    constant = Function("c" * letters, (), Sort.BOOL)()
    text = formula_text(ForAll(Variable("x", Sort.REAL), constant | constant))
    part = "#1" if is_named else "c" * letters
    assert text.splitlines()[1] == f"  then  for every number x: {part} or {part}"
