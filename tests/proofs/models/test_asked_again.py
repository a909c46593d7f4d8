"""A witness's question is made again from today's models, and a damaged one is refused."""

import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

from npn import deadline
from npn.formats.load import Loader
from npn.model.conditions import Field
from npn.model.ranges import Bounds
from npn_proofs.cases.row_slots import Column
from npn_proofs.cases.rows import Rows, stored_models
from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Held
from npn_proofs.engines.sampled import Tally
from npn_proofs.witnesses.questions import asked_again, questions
from npn_spec.language.case import record
from npn_spec.language.given import point_of
from npn_spec.language.meaning import Instance
from npn_spec.language.models import given_model
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import OLD, cells, from_age, given, settled, unbounded
from tests.proofs.solving.terms import solver
from tests.refusals import refused_naming
from tests.small_rules import RISK

pytestmark = pytest.mark.trusted


def witness_of(question, **choices):
    case = Rows(question.statement).to_json(Instance(None, choices))
    return {"claim": question.id, **question.kept, "case": case}


@pytest.fixture
def equality(here):
    """The witness that two networks differ. Neither has a file."""
    (question,) = questions(given(), [], [given("new.json", from_age(70))], unbounded, Loader())
    return witness_of(question, example=cells(age=66))


def test_without_the_files_the_copies_are_asked_and_that_is_said(equality):
    OLD.save("old.json")
    again = asked_again(equality, [], Path())
    (note,) = again.notes
    assert "new.json" in note
    assert again.paths == []
    assert settled(again.claim.statement) is not Held


@pytest.mark.parametrize("paths", [[], ["old.json", "new.json"]])
def test_with_the_files_todays_models_are_asked(equality, paths):
    for name in ("old.json", "new.json"):
        OLD.save(name)
    again = asked_again(equality, paths, Path())
    assert (again.paths, again.notes) == (["old.json", "new.json"], [])
    assert settled(again.claim.statement) is Held


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ({"signal": 3}, "signal"),
        ({"truth_digits": "octal"}, "truth_digits"),
        ({"order": 3}, "'order'"),
        ({"asks": "rises"}, "2 models"),
    ],
)
def test_a_damaged_question_is_refused(equality, damage, fault):
    with refused_naming(fault):
        asked_again(equality | {"question": equality["question"] | damage}, [], Path())


def test_a_question_is_an_object_and_may_say_how_digits_are_read(equality):
    with pytest.raises(ValueError, match=r"^question\b"):
        asked_again(equality | {"question": []}, [], Path())
    equality["question"]["truth_digits"] = "hex"
    assert asked_again(equality, [], Path()).claim.asked["truth_digits"] == "hex"


def test_a_question_of_an_unknown_kind_is_refused(here):
    (question,) = questions(given(), [("falls", "age")], [], unbounded, Loader())
    witness = witness_of(question, original=cells(), higher=Fraction(70))
    witness["question"]["asks"] = "wobbles"
    with refused_naming("wobbles"):
        asked_again(witness, [], Path())


def test_each_model_must_be_found_and_no_more_may_be_given(equality):
    with refused_naming("2 models", "3"):
        asked_again(equality, ["old.json"] * 3, Path())
    equality["case"]["models"][1]["network"] = None
    with refused_naming("no copy", "new.json"):
        asked_again(equality, [], Path())


def stored(model, row):
    """What a witness keeps of a model that has labelled this row."""
    handle = ModelHandle(model)
    rows = Rows(record(lambda case: handle(case.row("p", of=handle))))
    return rows.to_json(Instance(None, {"p": point_of(row, model.schema)}))


def box(function, ages=(0, 99)):
    return given_model(function, pd.DataFrame({"age": ages}), None, Path())


def test_a_black_box_is_never_the_network_that_stood_in_its_place():
    (then,) = stored_models(stored(given(), cells(age=70)))
    assert not then.is_still(box(lambda sick=0, age=0, dose=0: age >= 65))
    unwritten = given(inside=replace(given().inside, written=None))
    assert not then.is_still(unwritten)


def test_a_black_box_is_asked_again_over_its_own_columns_and_within_its_bounds():
    (then,) = stored_models(stored(box(lambda age: age >= 65), {"age": Fraction(70)}))
    wider = box(lambda age: age >= 65).over([Field("age", "integer"), Field("dose", "real")])
    assert then.is_still(wider)
    assert then.is_still(box(lambda age: age >= 80, ages=(0, 50)))


PATIENT = {"sex": "F", "age": Fraction(70), "pao2": Fraction(1, 3), "home": "own"}


def test_a_stored_row_is_read_back_exactly():
    (model,) = stored_models(stored(given(inside=RISK), PATIENT))
    _, row, label, *_ = model.rows[0]
    assert row == PATIENT
    assert label is True


def test_a_stored_category_is_a_text_or_a_number():
    document = stored(given(inside=RISK), PATIENT)
    document["models"][0]["rows"][0]["cells"]["sex"] = []
    with refused_naming("model 1"):
        stored_models(document)


def test_bounds_are_named_only_if_they_have_a_name_and_bound_something():
    def coverage(bounds):
        model = ModelHandle(replace(given(), bounds=bounds))
        statement = record(lambda case: model.within(case.row("p", of=model)))
        return arithmetic.prove(statement, solver()).coverage

    named = given(age=(0, 9)).bounds
    assert coverage(Bounds()) == coverage(Bounds({}, "ends.csv")) != coverage(named)
    assert coverage(Bounds()) == coverage(replace(named, source=""))


def test_a_column_has_the_cut_offs_of_its_own_units():
    assert [Column(given(), name).cut_offs for name in ("age", "dose")] == [[65], []]


def test_each_case_is_judged_and_counted_and_heeds_the_time_limit(monkeypatch):
    def body(case):
        model = ModelHandle(given())
        return model(case.row("p", of=model).setting("age", case.integer("n")))

    tally = Tally(record(body))
    cases = [Instance(None, {"p": cells(), "n": Fraction(n)}) for n in (70, 70, 20)]
    assert [tally.holds(each) for each in cases] == [True, True, False]
    assert (tally.tried, tally.count) == (3, 2)
    monkeypatch.setattr(deadline, "seconds_left", lambda: 0)
    with pytest.raises(deadline.OutOfTime):
        tally.holds(cases[0])


def test_cvc5_is_asked_only_on_request(monkeypatch):
    monkeypatch.setitem(sys.modules, "cvc5", None)
    assert solver().solve("(assert false)", "nothing") is None
