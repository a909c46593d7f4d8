"""`npn compare` finds changes that no row of the sample shows."""

import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from npn.cli import main

VERSIONS = """
def old(age, income, plan, debt):
    if age < 21:
        return "no"
    if income >= 41234.56 and debt < 0.4:
        return "yes"
    return "refer" if plan == "plus" else "no"

def same(age, income, plan, debt, kids):
    return old(age, income, plan, debt)

def strict(age, income, plan, debt):
    return old(age, income - (income == 41234.56), plan, debt)

def moved(age, income, plan, debt):
    return old(age, income - 0.03, plan, debt)

def rare(age, income, plan, debt, kids):
    return "no" if (age, income) == (47, 200000) and kids else old(age, income, plan, debt)

def crash(age, income, plan, debt):
    return old(age, income, plan, debt + 0 / (income - 50000))

def tax(income, kids):
    return 0.2 * max(0, min(income, 50270) - 12570) + 0.4 * max(0, income - 50270) - 100 * kids

def reordered(income, kids):
    return -100 * kids + max(0, income - 12570) / 5 + max(0, income - 50270) / 5

def gap(income, kids):
    return 0 if 50270 < income < 50270.02 else tax(income, kids)

def top_rate(income, kids):
    return tax(income, kids) + 0.01 * max(0, income - 199990) * (kids == 4)
"""


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw = random.Random(0)
    rows = [
        f"{draw.randint(18, 80)},{draw.uniform(5e3, 19e4):.2f},{draw.choice(['plus', 'basic'])},"
        f"{draw.random():.2f},{draw.randint(0, 4)}"
        for _ in range(300)
    ]
    Path("s.csv").write_text("\n".join(["age,income,plan,debt,kids", "30,200000,plus,0,0", *rows]))
    Path("v.py").write_text(VERSIONS)


def compare(first, second, *more):
    return CliRunner().invoke(main, ["compare", first, "s.csv", "--oracle", second, *more])


@pytest.mark.parametrize(
    ("first", "second"),
    [("old", "strict"), ("moved", "old"), ("old", "rare"), ("tax", "gap"), ("top_rate", "tax")],
)
def test_a_change_is_shown_by_the_answers_of_both(first, second):
    result = compare(f"v.py:{first}", f"v.py:{second}", "--json")
    outcome, functions = json.loads(result.stdout), {}
    assert (result.exit_code, outcome["sample_differing"]) == (1, 0)
    exec(VERSIONS, functions)
    assert outcome["disagreements"]
    for found in outcome["disagreements"]:
        assert found["model"] != found["oracle"]
        for side, name in (("model", first), ("oracle", second)):
            code = functions[name].__code__
            cells = [found["row"][each] for each in code.co_varnames[: code.co_argcount]]
            assert functions[name](*cells) == pytest.approx(found[side])


@pytest.mark.parametrize(("first", "second"), [("old", "same"), ("tax", "reordered")])
def test_a_rewrite_is_no_change(first, second):
    result = compare(f"v.py:{first}", f"v.py:{second}", "--json", "--max-queries", "6000")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["queries"] <= 2 * 6000


def test_a_number_that_only_one_side_names_is_tried():
    Path("odd.py").write_text(
        "def before(income): return income > 30_000\n"
        "def after(income): return income > 30_000 and income != 61_237\n"
    )
    result = compare("odd.py:before", "odd.py:after", "--json")
    assert json.loads(result.stdout)["disagreements"][0]["row"] == {"income": 61_237}


def test_a_saved_rule_is_compared_at_its_cut_offs():
    CliRunner().invoke(main, ["recover", "s.csv", "--oracle", "v.py:old", "-o", "old.json"])
    assert compare("old.json", "v.py:strict").exit_code == 1


@pytest.mark.parametrize("sides", [("v.py:old", "v.py:crash"), ("v.py:crash", "v.py:old")])
def test_a_side_that_raises_is_named_with_the_row(sides):
    result = compare(*sides)
    assert result.exit_code == 2
    assert all(each in result.stderr for each in ("v.py:crash", "income=50000", "--answers"))
    assert "v.py:old" not in result.stderr


@pytest.mark.parametrize(
    "code",
    [
        "import limits\ndef f(age): return age >= limits.AGE",
        "def f(age):\n    import limits\n    return age >= limits.AGE",
    ],
)
def test_each_side_imports_its_own_neighbours(code):
    for folder, age in (("before", 21), ("after", 22)):
        Path(folder).mkdir()
        Path(folder, "rule.py").write_text(code)
        Path(folder, "limits.py").write_text(f"AGE = {age}")
    assert compare("before/rule.py:f", "after/rule.py:f").exit_code == 1


def test_a_form_may_be_given_for_a_column_that_one_side_reads():
    result = compare("v.py:old", "v.py:same", "--give", "kids=float", "--max-queries", "900")
    assert result.exit_code == 0


@pytest.mark.parametrize("command", [["recover"], ["compare", "v.py:tax"]])
def test_progress_shows_in_a_log(command, monkeypatch):
    monkeypatch.setattr("npn.cli.progress._FIRST_WAIT", 0.001)
    more = ["s.csv", "--oracle", "v.py:tax", "--max-queries", "900"]
    assert "queries" in CliRunner().invoke(main, [*command, *more]).stderr
