"""`verify` finds faults that no real row shows, and only a black box's own answers refute."""

import json
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from npn.oracles.identity import of_object
from npn.oracles.numbers import Numbers
from npn_proofs.cli import main
from npn_proofs.engines import arithmetic, proposals, sampled
from npn_proofs.engines.outcomes import Counterexample
from npn_proofs.smt.solver import Solver, SolverSettings
from npn_spec.language.case import record

pytestmark = pytest.mark.trusted

BOXES = """
def fee(weight, zone, age):
    return 0.1 * (weight > 5) + 0.2 * (weight > 20) + (zone == "far") + (age is None)

def same_fee(weight, zone, age):
    return (age is None) + (zone == "far") + (0.3 if weight > 20 else 0.1 * (weight > 5))

def moved(weight, zone, age):
    return fee(weight + 0.01 * (zone == "far" and age == 31), zone, age)

def dips(weight, zone, age):
    return fee(weight, zone, age) - (weight == 33.3 and zone == "far")

def crashes(weight, zone, age):
    return 1 / (weight - 33.3)

def gap(weight, zone, age):
    if weight < 33.3 or weight > 33.3:
        return 1 + weight

def nan(weight, zone, age):
    return float("nan") if weight == 33.3 else weight

def words(weight, zone, age):
    return "heavy" if weight == 33.3 else weight

def flags(weight, zone, age):
    return int(weight > 20) + int(weight == 33.3)

CALLS = []

def drifts(weight, zone, age):
    CALLS.append(weight)
    return weight + len(CALLS)

def flag(weight, zone, age):
    return int(weight > 20)

def grade(weight, zone, age):
    return "odd" if weight == 33.3 else "A" if weight > 20 else "B"
"""
PROGRAM = """
import sys
for line in sys.stdin:
    print(int(10 < float(line.split(",")[0]) < 39), flush=True)
"""


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(proposals, "_SWEEPS", 1)
    monkeypatch.setattr(proposals, "stand_ins", lambda _: {})
    random = Random(0)
    rows = (
        f"{k / 2},{random.choice(['near', 'far'])},{random.choice(['', *range(30, 40)])}\n"
        for k in range(1, 81)
    )
    Path("rows.csv").write_text("weight,zone,age\n" + "".join(rows))
    Path("parcels.py").write_text(BOXES)
    return lambda *words: CliRunner().invoke(main, words)


@pytest.fixture
def verify(audit):
    return lambda box, asked: audit(
        "verify", f"parcels.py:{box}", "--within", "rows.csv", *asked.split()
    )


@pytest.mark.parametrize(
    ("box", "asked"),
    [
        ("fee", "--rises weight --at-most 2.3 --answers"),
        ("fee", "--equals parcels.py:same_fee"),
        ("grade", "--ignores zone"),
        ("flags", "--ignores zone --at-most 2"),
    ],
)
def test_what_is_true_is_tested_and_never_proved(verify, box, asked):
    result = verify(box, asked)
    assert result.exit_code == 0, result.output
    assert "tested" in result.output
    assert "proved" not in result.output


@pytest.mark.parametrize(
    ("box", "asked"),
    [
        ("dips", "--rises weight"),
        ("fee", "--falls weight"),
        ("fee", "--ignores age"),
        ("crashes", "--answers"),
        ("gap", "--answers"),
        ("fee", "--at-least 0.1"),
        ("flags", "--at-most 1"),
        ("flags", "--rises weight"),
        ("flags", "--robust rows.csv --radius weight=0.3"),
        ("grade", "--rises weight --order odd,B,A"),
        ("grade", "--rises weight --signal A"),
        ("grade", "--robust rows.csv --radius weight=0.3"),
    ],
)
def test_a_fault_has_a_witness_that_replays(audit, verify, box, asked):
    result = verify(box, f"{asked} -o witness.json")
    assert (result.exit_code, "refuted" in result.output) == (1, True), result.output
    replay = audit("replay", "witness.json", "--model", f"parcels.py:{box}")
    assert (replay.exit_code, "Refutes" in replay.output) == (1, True), replay.output
    assert audit("replay", "witness.json").exit_code == 2  # it runs no code by itself


def test_a_cut_off_that_moved_in_one_corner_is_found(verify):
    assert verify("fee", "--equals parcels.py:moved -o witness.json").exit_code == 1
    row = json.loads(Path("witness.json").read_text())["case"]["choices"]["example"]
    assert (row["weight"] in (5, 20), row["zone"], row["age"]) == (True, "far", 31)


def test_a_score_that_real_rows_keep_below_2_is_compared_as_a_number(verify):
    assert verify("flag", "--equals parcels.py:flags").exit_code == 1


def test_a_mended_function_no_longer_fails(audit, verify):
    verify("crashes", "--answers -o witness.json")
    assert audit("replay", "witness.json", "--model", "parcels.py:fee").exit_code == 0


@pytest.mark.parametrize(
    ("box", "asked", "named"),
    [
        ("crashes", "--at-most 100", "--answers"),
        ("gap", "--at-most 100", "33.3"),
        ("drifts", "--ignores zone", "contradicts"),
        ("nan", "--rises weight", "33.3"),
        ("nan", "--answers", "33.3"),
        ("words", "--rises weight", "33.3"),
        ("grade", "--rises weight --order B,A", "33.3"),
        ("grade", "--rises weight --order A", "'B'"),
        ("fee", "--rises zone", "'zone'"),
    ],
)
def test_bad_input_is_named(verify, box, asked, named):
    result = verify(box, asked)
    assert (result.exit_code, named in result.output) == (2, True), result.output


def test_a_black_box_needs_a_sample(audit):
    result = audit("verify", "parcels.py:fee", "--rises", "weight")
    assert (result.exit_code, "--within" in result.output) == (2, True)


def test_a_program_is_verified_and_replayed(audit):
    Path("serve.py").write_text(PROGRAM)
    program = "--oracle-command", f'"{sys.executable}" serve.py'
    result = audit("verify", *program, "--within", "rows.csv", "--rises", "weight", "-o", "w.json")
    assert result.exit_code == 1, result.output
    assert "Refutes" in audit("replay", "w.json", *program).output


def test_a_solver_proposes_from_a_recovered_rule(monkeypatch):
    for stage in ("real_row_instances", "swept_instances", "drawn_instances"):
        monkeypatch.setattr(proposals, stage, lambda *_: ())

    def body(case):
        rows = [{"a": a, "b": b} for a in range(0, 100, 7) for b in range(0, 100, 9)]
        box = case.model(lambda a, b: 2 * (a > 40) + 5 * (b > 60), within=rows)
        return box(case.row("row", of=box)) <= 6

    def refute(statement):
        return arithmetic.refute(statement, Solver(SolverSettings(), "test"), tidies=False)

    assert isinstance(sampled.sample_rows(record(body), 0, refute), Counterexample)


def test_only_rounding_makes_no_difference():
    numbers = Numbers(1)
    assert numbers.exact(0.1 + 0.2) == Fraction(3, 10) != numbers.exact(0.300001)
    assert numbers.exact(0.1234567890125001) == numbers.exact(0.1234567890124999)
    assert numbers.exact(10**20 + 1) == 10**20 + 1


def test_the_constants_of_helpers_and_their_tables_are_found():
    table = {"low": (3.5, 17)}

    def helper(x):
        return x > 42 or x in table["low"]

    assert {3.5, 17, 42, 9} <= {*of_object(lambda x: helper(x) and x != 9).constants()}
