"""A body may ask Python about anything but the value for which a symbol stands."""

import numpy as np
import pandas as pd
import pytest

import npn
from npn.model.conditions import IsEmpty
from npn.model.rule.rule import Rule
from npn_spec.language.case import record
from tests.refusals import refused_naming
from tests.small_rules import AGE, ILL, PAO2, SEX

pytestmark = pytest.mark.trusted

RULE = Rule((SEX, AGE, PAO2, ILL), ((IsEmpty("ill"), True),), False)


def asking(question, column):
    """What Python answers while a body is recorded."""
    answers = []

    def body(case):
        model = case.model(RULE)
        row = case.row("row", of=model)
        answers.append(question(row[column]))
        return model(row)

    record(body)
    return answers[0]


@pytest.mark.parametrize("column", ["ill", "pao2", "sex"])
@pytest.mark.parametrize(
    "question",
    [
        lambda cell: isinstance(cell, int),
        lambda cell: isinstance(cell, float),
        lambda cell: isinstance(cell, str),
        lambda cell: isinstance(cell, type(None)),
        lambda cell: type(cell),
        lambda cell: pd.isna(cell),
        lambda cell: getattr(cell, "is_positive", np.True_),
        lambda cell: cell is SEX.name,
    ],
)
def test_a_question_about_the_value_is_refused(question, column):
    with refused_naming("Python itself decides"):
        asking(question, column)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (lambda cell: isinstance(cell, object), True),
        (lambda cell: hasattr(cell, "upper"), False),
        (lambda cell: cell is None, False),
        (lambda cell: cell is RULE, False),
        (lambda cell: eval("cell") is None, False),
        (lambda cell: exec("cell"), None),
        (lambda cell: list(locals()), ["cell"]),
    ],
)
def test_any_other_question_gets_its_usual_answer(question, answer):
    assert asking(question, "age") == answer


@pytest.mark.parametrize("question", [lambda cell: None is cell, lambda cell: cell is pd.NaT])
def test_whether_a_number_is_empty_is_not_for_python_to_say(question):
    with refused_naming("is_empty"):
        asking(question, "pao2")


def test_only_an_empty_value_is_kept_from_a_cell_that_may_be_empty():
    assert asking(lambda cell: RULE is cell, "pao2") is False


def helper(source, folder):
    """A function `f` in a file of its own, which has therefore not been watched before."""
    (folder / "helper.py").write_text(source)
    names = {"pd": pd}
    exec(compile(source, folder / "helper.py", "exec"), names)
    return names["f"]


def matcher(pattern, folder):
    return helper(f"def f(cell):\n match cell:\n  case {pattern}:\n   return True\n", folder)


def test_a_call_with_only_keywords_is_watched(tmp_path):
    with refused_naming("Python itself decides"):
        asking(helper("def f(cell): return pd.isna(obj=cell)", tmp_path), "pao2")


@pytest.mark.parametrize(
    "pattern", ["None", "True", "False", "bool()", "int()", "float()", "str()"]
)
def test_a_match_on_a_plain_value_or_type_is_refused(pattern, tmp_path):
    with refused_naming("Python itself decides"):
        asking(matcher(pattern, tmp_path), "pao2")


@pytest.mark.parametrize("pattern", ["None", "list()"])
def test_a_match_that_no_value_could_meet_is_left_alone(pattern, tmp_path):
    assert asking(matcher(pattern, tmp_path), "age") is None


def test_a_dict_that_starts_empty_is_watched_too(tmp_path):
    source = "def f(c):\n d = dict()\n d['k'] = c.bit('a')\n d['k'] = c.bit('b')\n return d"
    with refused_naming("two clauses"):
        record(helper(source, tmp_path))


def test_paths_start_from_the_file_of_the_body_or_else_from_here(here):
    source = "lambda case: (m := case.model('rule.json'))(case.row('p', of=m))"
    (here / "claims").mkdir()
    (here / "claims" / "mine.py").write_text(source)
    RULE.save(here / "claims" / "rule.json")
    in_a_file, in_a_notebook = (
        eval(compile(source, here / "claims" / name, "eval")) for name in ("mine.py", "cell-1")
    )
    assert record(in_a_file).models
    with pytest.raises((npn.InvalidInput, FileNotFoundError)):
        record(in_a_notebook)
