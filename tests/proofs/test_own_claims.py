"""A user's file of claims, from the command line and from pytest."""

import json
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


def test_a_false_claim_is_refuted_by_both_engines(tmp_path):
    file = claims_file(tmp_path, "return f(p) == f(p.setting(i, 1))")
    result = run_audit("check", "--claims", file, *SMALL, "--json", "-")
    (claim,) = json.loads(result.stdout)["claims"]
    assert result.exit_code == 1
    assert {each["verdict"] for each in claim["evidence"]} == {"refuted"}
    assert len(claim["witness"]["case"]["network"]["inputs"]) == 1


def test_premises_that_never_hold_are_no_pass(tmp_path):
    file = claims_file(tmp_path, 'case.given("never", i.weight > i.weight)', "return f(p)")
    result = run_audit("check", "--claims", file, *SMALL)
    assert result.exit_code == 1
    assert "my.c should be bounded, but is vacuous" in result.stdout
    hunted = run_audit("hunt", "my.c", "--claims", file, *SMALL)
    assert hunted.exit_code == 1
    assert hunted.stdout == "Vacuous: no network of up to 3 leaves meets the premises.\n"


def test_hypothesis_draws_the_copies_that_the_shapes_leave_out(tmp_path):
    units = 'g, h = case.unit("g"), case.unit("h")', 'case.given("same", g.inputs == h.inputs)'
    file = claims_file(tmp_path, *units, 'case.given("two", g != h)', "return g(p) == h(p)")
    assert "but is refuted" in run_audit("check", "--claims", file, *SMALL).stdout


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
    claims_file(tmp_path, "return f(p)")
    tests = f"""import mine
from npn_proofs.testing import claim_tests
test_claims = claim_tests(mine, {str(MINE)!r}, "hgm.lemma-1", leaves=2)
"""
    write(tmp_path / "test_mine.py", tests)
    printed = run_pytest(tmp_path).stdout
    for item in ("[my.c] FAILED", "[my.raising] PASSED", "[hgm.lemma-1] SKIPPED"):
        assert f"test_claims{item}" in printed
    assert "mine.py, line 2: my.c should be bounded, but is refuted" in printed
