"""What `verify` makes of its options, and how a witness asks the same again. No engine runs."""

import gc
import json
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import click
import pytest

from npn.errors import OracleError
from npn.model.origin import Origin
from npn.model.ranges import Range
from npn.model.written import written_model
from npn.oracles.choice import NamedOracle
from npn_proofs.cli.reports import Reports
from npn_proofs.cli.running import Running
from npn_proofs.cli.verify import verify as command
from npn_proofs.witnesses import black_boxes
from npn_proofs.witnesses.questions import asked_again
from tests.proofs.models.examples import OLD, cells, given
from tests.refusals import refused_naming
from tests.small_rules import TIERS

pytestmark = pytest.mark.trusted

BOXES = """
def old(sick, age, dose): return age >= 65
def as_text(sick, age, dose): return len(age) > 1
def by_array(rows): return rows[:, 1] >= 65
def raises(sick, age, dose): return 1 / (age - 18) > 0
def years(sick, age, dose): return age
def grade(sick, age, dose): return "A" if age >= 65 else "B"
"""
ROWS = "sick,age,dose\n0,18,1.5\n1,70,2\n"


@pytest.fixture
def audit(here, monkeypatch):
    """A stand-in, which finds no witness."""
    audit = Mock()
    audit.settle.return_value = [Mock(witness=None)]
    monkeypatch.setattr(Running, "audit", lambda *_, **__: nullcontext(audit))
    monkeypatch.setattr(Running, "save_queries", audit.save_queries)
    monkeypatch.setattr(Reports, "finish", audit.finish)
    monkeypatch.setattr("npn_proofs.report.document.report_document", Mock())
    OLD.save("old.json")
    Path("boxes.py").write_text(BOXES)
    Path("rows.csv").write_text(ROWS)
    Path("named.csv").write_text("sick,age,dose,name\n0,18,1.5,a\n1,70,2,b\n")
    return audit


@pytest.fixture
def claims(audit):
    """Those that these options make."""

    def claims(line):
        command.main(line.split(), standalone_mode=False)
        return audit.settle.call_args.args[0]

    return claims


def witness_of(claim):
    models = [{"name": x.name, "network": None, "rows": []} for x in claim.statement.models]
    case = {"choices": {"original": {"sick": 0, "age": 18, "dose": "3/2"}}, "models": models}
    return {"claim": claim.id, **json.loads(json.dumps(claim.kept)), "case": case}


def test_each_option_is_a_question_and_all_but_one_may_repeat(claims):
    twice = ["--rises age --falls age --ignores age --at-least 0 --at-most 1 --equals old.json"]
    twice += ["--rises dose --falls dose --ignores dose --at-least -1 --at-most 2"]
    more = "--equals boxes.py:raises --answers --robust rows.csv --radius 1 --within rows.csv"
    made = claims(f"boxes.py:years {' '.join(twice)} {more}")
    assert [(each.asked["asks"], each.asked["of"]) for each in made] == [
        ("answers", ""),
        *[(asks, of) for asks in ("rises", "falls", "ignores") for of in ("age", "dose")],
        *[("at-least", "0"), ("at-least", "-1"), ("at-most", "1"), ("at-most", "2")],
        *[("equals", "old.json"), ("equals", "boxes.py:raises"), ("robust", "rows.csv")],
    ]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("--rises age", "either"),
        ("old.json --oracle-command serve --rises age", "either"),
        ("old.json --rises age --batch", "black box"),
        ("old.json --rises age --give age=text", "black box"),
        ("old.json --robust rows.csv --radius age=1 --radius AGE=2", "twice"),
        ("old.json --robust rows.csv --radius 1 --radius 2", "twice"),
    ],
)
def test_options_that_do_not_go_together_are_refused(claims, line, named):
    with refused_naming(named, error=click.UsageError):
        claims(line)


def test_an_order_that_is_wrong_is_refused_though_no_question_needs_it(claims):
    with refused_naming("--order"):
        claims("old.json --ignores age --order a,b")


def test_robustness_is_about_each_row_and_its_rows_bound_nothing(claims):
    (claim,) = claims("old.json --robust rows.csv --radius 2 --radius AGE=3")
    assert claim.radii == {"age": 3, "dose": 2}
    assert claim.rows == [cells(0, 18, 1.5), cells(1, 70, 2)]
    assert claim.model.bounds.of("age") == Range()
    assert "sample" not in claim.asked
    again = asked_again(witness_of(claim), [], Path()).claim
    assert (again.radii, again.rows) == (claim.radii, claim.rows[:1])


@pytest.mark.parametrize(
    ("box", "line"),
    [
        ("old", "--rises age --within rows.csv"),
        ("old", "--robust rows.csv --radius 1 --within named.csv"),
        ("as_text", "--rises dose --within rows.csv --give age=text"),
        ("by_array", "--rises age --within named.csv --batch --ignore name"),
        ("by_array", "--robust named.csv --radius 1 --within named.csv --batch --ignore name"),
        ("raises", "--answers --within rows.csv"),
        ("grade", "--rises age --within rows.csv --order B,A"),
        ("grade", "--rises age --within rows.csv --signal A"),
    ],
)
def test_a_witness_asks_a_black_box_as_verify_did_also_from_another_folder(
    claims, here, monkeypatch, box, line
):
    (claim,) = claims(f"boxes.py:{box} {line}")
    (model,) = claim.statement.models
    Path("elsewhere").mkdir()
    for place, folder in [(here, Path("elsewhere")), (here / "elsewhere", here)]:
        monkeypatch.chdir(place)
        again = asked_again(witness_of(claim), [f"{here}/boxes.py:{box}"], folder).claim
        (same,) = again.statement.models
        assert (again.summary, same.schema.fields) == (claim.summary, model.schema.fields)
        assert same.outcome(cells(1, 70, 2)) == model.outcome(cells(1, 70, 2))


def test_how_to_ask_is_kept_only_where_some_model_is_a_black_box(claims):
    options = "--within named.csv --ignore name"
    assert "ignore" not in claims(f"old.json --rises age {options}")[0].asked
    (claim,) = claims(f"old.json --equals boxes.py:by_array --batch {options}")
    assert (claim.asked["ignore"], claim.asked["batch"]) == (("name",), True)
    assert "give" not in claim.asked


def test_only_answers_may_be_asked_of_a_black_box_that_fails_on_the_first_row(claims):
    with pytest.raises(OracleError):
        claims("boxes.py:raises --rises age --within rows.csv")
    with refused_naming("boxes.py:old is", "--within"):
        claims("boxes.py:old --rises age")


@pytest.mark.parametrize("witnesses", [[None, None], [None, "a witness"]])
def test_a_black_box_that_broke_is_bad_input_unless_a_claim_is_refuted(claims, audit, witnesses):
    def settle(made):
        made[-1].statement.models[-1].black_box.stopped_by = OracleError("it broke")
        return [Mock(witness=each) for each in witnesses]

    audit.settle.side_effect = settle
    with nullcontext() if any(witnesses) else pytest.raises(OracleError, match="it broke"):
        claims("old.json --rises age --equals boxes.py:old --within rows.csv")


def test_a_program_gets_as_long_to_answer_in_a_replay_as_by_default(claims, monkeypatch):
    def program_oracle(command, columns, seconds, classes):
        started.append((command, seconds))
        return nullcontext(NamedOracle(lambda table: table.columns["age"] >= 65, columns))

    started = []
    monkeypatch.setattr(black_boxes, "program_oracle", program_oracle)
    line = "--oracle-command serve --rises age --within rows.csv"
    claims(f"{line} --oracle-timeout 7")
    (claim,) = claims(line)
    with click.Context(command):
        assert asked_again(witness_of(claim), [], Path(), "serve").paths == ["serve"]
        with refused_naming("1 models", "2 are given"):
            asked_again(witness_of(claim), ["old.json"], Path(), "serve")
    assert started == [("serve", 7), started[1], started[1]]


def test_the_collector_is_left_as_it_was(claims, monkeypatch):
    monkeypatch.setattr(gc, "freeze", freeze := Mock())
    monkeypatch.setattr(gc, "unfreeze", unfreeze := Mock())
    claims("old.json --rises age")
    assert freeze.call_count == unfreeze.call_count


@pytest.fixture
def unnamed(monkeypatch, audit):
    """The file `unnamed.json` is `OLD`, but it knows its columns only by their positions."""
    model = written_model(OLD)
    new = {x.name: f"x{k}" for k, x in enumerate(model.fields)}
    model = model.over([replace(x, name=new[x.name], is_unnamed=True) for x in model.fields], new)
    usual = black_boxes.read_model

    def read_model(path, loader):
        return given(path, model) if path == "unnamed.json" else usual(path, loader)

    monkeypatch.setattr(black_boxes, "read_model", read_model)
    Path("other.csv").write_text(ROWS.replace("sick,age,dose", "a,b,c"))
    Path("bare.csv").write_text(ROWS.partition("\n")[2])


@pytest.mark.usefixtures("unnamed")
@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("unnamed.json --rises age --within rows.csv", "sick, age, dose"),
        ("unnamed.json --robust other.csv --radius 1", "a, b, c"),
        ("unnamed.json --equals old.json", "sick, age, dose"),
        ("old.json --equals unnamed.json", "sick, age, dose"),
        ("unnamed.json --rises x1 --within rows.csv", None),
        ("unnamed.json --robust bare.csv --radius 1 --no-header", None),
        ("unnamed.json --equals unnamed.json", None),
    ],
)
def test_a_model_without_names_takes_those_of_the_other_or_of_a_header(claims, capsys, line, names):
    for model in claims(line)[0].statement.models:
        assert ", ".join(model.schema.fields) == (names or "x0, x1, x2")
    warning = f"Warning: unnamed.json names no columns; they are taken as {names}.\n"
    assert capsys.readouterr().err == (warning if names else "")


def test_an_approximation_is_refused_unless_it_is_wanted_as_it_is(claims):
    replace(TIERS, origin=Origin("approximated", "a box")).save("rough.json")
    TIERS.save("tiers.json")
    for line in ("rough.json --ignores age", "tiers.json --equals rough.json"):
        with refused_naming("--as-is"):
            claims(line)
        assert claims(f"{line} --as-is")


def test_a_witness_says_whether_a_score_was_asked_about(claims, monkeypatch):
    monkeypatch.setattr("npn_spec.questions.noun_for", lambda _, score: "score" if score else None)
    monkeypatch.setattr("npn_spec.catalog.record_all", Mock())
    monkeypatch.setattr("npn_proofs.run.plan.plan_settling", list)
    for option, noun in [("--score", "score"), ("", "label")]:
        (claim,) = claims(f"old.json --rises age {option}")
        case = {"choices": {}, "models": [{"name": "old.json", "network": None, "rows": []}]}
        again = asked_again({**claim.kept, "case": case}, [], Path()).claim
        assert (noun in claim.summary, again.asked) == (True, claim.asked)
        assert claim.asked.get("score", False) is bool(option)
