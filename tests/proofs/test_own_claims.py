"""A user's file of claims, from the command line and from pytest."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.support import BIN, EXAMPLES, run_audit, write

MINE = EXAMPLES / "my_claims.py"
SMALL = ["--leaves", 3, "--jobs", 1]
HEAD = """from npn_spec import ONES, ZEROS, claim
@claim("my.c")
def body(case):
    f, p, i = case.network(), case.assignment("p"), case.input("i")
"""


def claims_file(folder, *lines):
    return write(folder / "mine.py", HEAD + "".join(f"    {line}\n" for line in lines))


def run_pytest(folder):
    command = [BIN / "pytest", "-v", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_true_claim_gets_both_engines_and_its_premises_are_tried():
    result = run_audit("check", "--claims", MINE, *SMALL, "--json", "-")
    (claim,) = json.loads(result.stdout)["claims"]
    assert (result.exit_code, claim["verdict"]) == (0, "bounded")
    assert {each["engine"] for each in claim["evidence"]} == {"sampled", "bounded"}
    assert [each["needed"] for each in claim["necessity"].values()] == [True, True]


def test_a_false_claim_is_refuted_on_one_leaf(tmp_path):
    file = claims_file(tmp_path, "return f(p) == f(p.setting(i, 1))")
    result = run_audit("check", "--claims", file, *SMALL, "--json", "-")
    (claim,) = json.loads(result.stdout)["claims"]
    assert result.exit_code == 1
    assert {each["verdict"] for each in claim["evidence"]} == {"refuted"}
    assert len(claim["witness"]["case"]["network"]["inputs"]) == 1


@pytest.mark.slow
def test_premises_that_never_hold_are_no_pass(tmp_path):
    file = claims_file(tmp_path, 'case.given("never", i.weight > i.weight)', "return f(p)")
    result = run_audit("check", "--claims", file, *SMALL)
    assert result.exit_code == 1
    assert "my.c should be bounded, but is vacuous" in result.stdout
    hunted = run_audit("hunt", "my.c", "--claims", file, *SMALL)
    assert hunted.exit_code == 1
    networks = "boolean network of up to 3 leaves or real network of up to 3 leaves"
    assert hunted.stdout == f"Vacuous: no {networks} meets the premises.\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "leaves", "units"),
    [
        (
            [
                'g, h, k = map(case.unit, "ghk")',
                'case.given("same", (g.inputs == h.inputs) & (h.inputs == k.inputs))',
                "return (g == h) | (h == k) | (g == k)",
            ],
            1,
            3,
        ),
        (["return ((f.inputs == [i]) & (i.weight >= 10)).implies(i.parent == f)"], 1, 2),
        (
            [
                'g, h, j = case.unit("g"), case.unit("h"), case.input("j")',
                'case.given("inside", (g.inputs == h.inputs) & (g.inputs == [i, j]) & (i != j))',
                "return (g == h) | (g.inputs == f.inputs)",
            ],
            3,
            3,
        ),
    ],
)
@pytest.mark.parametrize("command", ["check", "hunt"])
def test_one_input_units_are_covered_anywhere(tmp_path, command, lines, leaves, units):
    saving = ["--witnesses", tmp_path] if command == "check" else ["-o", tmp_path / "my.c.json"]
    file = claims_file(tmp_path, *lines)
    assert run_audit(command, "my.c", "--claims", file, "--jobs", 1, *saving).exit_code == 1
    network = json.loads((tmp_path / "my.c.json").read_text())["case"]["network"]
    assert (len(network["inputs"]), len(network["units"])) == (leaves, units)
    assert run_audit("replay", tmp_path / "my.c.json", "--claims", file).exit_code == 1


def test_a_saved_report_leads_to_its_witnesses(tmp_path):
    file, report = claims_file(tmp_path, "return f(p)"), tmp_path / "report.json"
    assert (
        run_audit(
            "check", "my.c", "hgm.theorem-1", "--claims", file, *SMALL, "--json", report
        ).exit_code
        == 1
    )
    assert "--witnesses FOLDER" in run_audit("replay", report, "--claims", file).stderr
    run_audit("report", report, "--witnesses", tmp_path / "new")
    (witness,) = (tmp_path / "new").iterdir()
    assert run_audit("replay", witness, "--claims", file).stdout.startswith("Refutes my.c")


def test_every_refused_claim_is_named_and_the_others_can_still_be_checked(tmp_path):
    bodies = {"my.c": "return 1", "my.d": "return f(p) and f(p)", "my.e": "return f(p)"}
    text = "".join(f"{HEAD.replace('my.c', id)}    {line}\n" for id, line in bodies.items())
    file = write(tmp_path / "mine.py", text)
    refused = run_audit("check", "--claims", file)
    assert (refused.exit_code, re.findall(r"my\.\w", refused.stderr)) == (2, ["my.c", "my.d"])
    assert run_audit("hunt", "my.e", "--claims", file, *SMALL).exit_code == 1


@pytest.mark.parametrize(
    "command", [["list"], ["check", "--statements"], ["check", "--markdown", "-"], ["hunt", "my.c"]]
)
def test_a_claims_text_stays_text_on_any_terminal(tmp_path, command):
    odd = r"\x1b[2J \x07 \u2265 \u6f22"
    file = write(
        tmp_path / "mine.py",
        HEAD.replace("(case):", f"(case):\n    '{odd}'") + f"    return {{'{odd}': f(p)}}\n",
    )
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run(
        [BIN / "npn-audit", *command, "--claims", file], capture_output=True, env=env
    )
    assert ran.returncode == (0 if command == ["list"] else 1)
    assert b"Traceback" not in ran.stderr
    assert rb"\x1b[2J \x07" in ran.stdout
    assert not {0x1B, 0x07} & set(ran.stdout + ran.stderr)


def test_the_timeout_covers_a_body_that_never_ends(tmp_path):
    file = claims_file(tmp_path, "while True: pass")
    assert run_audit("check", "--claims", file, "--timeout", 0.1).exit_code == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("if f(p): pass", "cannot branch on a symbolic value"),
        ("return f(p) and f(ONES)", "cannot branch on a symbolic value"),
        ("return 0 < i.weight < 1", "cannot branch on a symbolic value"),
        ("for x in f.inputs: pass", "cannot loop"),
        ("return f(i)", "expected Assignment, but got Input"),
        ("return i.weight >= 1 / 0", "ZeroDivisionError"),
        ("return float(i.weight) > 0", "TypeError"),
        ("return p == ONES", "coincides"),
        ("return f.weights", "AttributeError"),
        ("f.inputs.where(lambda x: x in {i})", "write [x, y], not {x, y}"),
        ("f.inputs.where(lambda x: x in [i])", "cannot branch on a symbolic value"),
        ("raise SystemExit(0)", "SystemExit"),
        ("case.given(1, f(p))", "a premise needs a name"),
    ],
)
def test_a_body_that_cannot_be_recorded_is_refused_by_line(tmp_path, line, message):
    result = run_audit("check", "--claims", claims_file(tmp_path, line, "return f(p)"))
    assert result.exit_code == 2
    assert "mine.py, line 5: my.c: " in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize("line", ["return True", "pass", "return {}", "return i.weight"])
def test_a_body_must_state_something(tmp_path, line):
    result = run_audit("check", "--claims", claims_file(tmp_path, line))
    assert result.exit_code == 2
    assert "mine.py, line 2: my.c: a claim must return a truth" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        ("x = 1\n", "defines no claim"),
        ("import absent_module\n", "No module named 'absent_module' (line 1)"),
        ("def f(:\n", "SyntaxError"),
        ("raise SystemExit(0)\n", "SystemExit"),
        (2 * (HEAD + "    return f(p)\n"), "two claims with the id 'my.c'"),
        (HEAD.replace("my.c", "hgm.lemma-4") + "    return f(p)\n", "two claims"),
        (HEAD.replace('"my.c"', '"my.c", uses=["hgm.lema-4"]') + "    return f(p)\n", "lemma-4"),
    ],
)
def test_a_file_with_nothing_to_check_is_bad_input(tmp_path, text, message):
    if text is not None:
        write(tmp_path / "mine.py", text)
    result = run_audit("check", "--claims", tmp_path / "mine.py")
    assert result.exit_code == 2
    assert message in result.stderr


def test_an_exported_witness_fails_until_the_claim_is_mended(tmp_path):
    file, witness = claims_file(tmp_path, "return f(p) == f(p.setting(i, 1))"), tmp_path / "w.json"
    assert run_audit("hunt", "my.c", "--claims", file, *SMALL, "-o", witness).exit_code == 1
    assert "add --claims" in run_audit("replay", witness).stderr
    exported = run_audit("replay", witness, "--claims", file, "--pytest", tmp_path / "test_w.py")
    assert exported.exit_code == 1
    assert "1 failed" in run_pytest(tmp_path).stdout
    claims_file(tmp_path, "return f(p.setting(i, 1)) == f(p.taking([i], ONES))")
    assert "1 passed" in run_pytest(tmp_path).stdout


def test_the_pytest_helper_makes_an_item_of_each_claim(tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    claims_file(folder, "return f(p)")
    shutil.copy(MINE, folder)
    tests = """import mine
from npn_proofs.testing import claim_tests
test_claims = claim_tests(mine, "my_claims.py", "hgm.lemma-1", leaves=2)
"""
    write(folder / "test_mine.py", tests)
    printed = run_pytest(tmp_path).stdout
    for item in ("[my.c] FAILED", "[my.raising] PASSED", "[hgm.lemma-1] SKIPPED"):
        assert f"test_claims{item}" in printed
    assert "mine.py, line 2: my.c should be bounded, but is refuted" in printed
