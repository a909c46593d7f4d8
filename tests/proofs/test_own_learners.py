import json
import subprocess

import pytest

from tests.support import BIN, DATA, run_audit, write

LEARNERS = DATA / "learners.py"


@pytest.mark.slow
def test_our_learner_passes():
    command = [BIN / "npn-audit", "learner", f"{LEARNERS}:right", "--max-inputs=5", "--json=-"]
    (claim,) = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["claims"]
    assert (claim["verdict"], claim["evidence"][0]["cases"]) == ("tested", 200)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "fault", "most_inputs", "most_rows"),
    [
        ("as_printed", [], "the algorithm as printed is stuck", 5, 8),
        ("pairs_only", [], "it raised NotRepresentable", 5, 8),
        ("always_zero", [], "gives row 1 the label 0", 1, 1),
        ("overlapping", [], "the result is nonoverlapping, but", 1, 1),
        ("asks_elsewhere", [], "it asked about x0 = 0", 1, 1),
        ("hides_its_spending", ["--max-queries", 99], "it asked about over 99 rows", 1, 1),
        ("raises", [], "ZeroDivisionError: division by zero (line", 1, 3),
        ("reads_sixty_rows", [], "the result agrees with the sample, but", 4, 70),
        ("returns_nothing", [], "it returned a NoneType", 1, 1),
        ("hangs", ["--case-timeout", 0.3], "it still ran after 0.3 seconds", 1, 1),
        ("dies", [], "its process died", 1, 1),
    ],
)
def test_a_fault_is_caught_shrunk_and_replayed(
    tmp_path, name, options, fault, most_inputs, most_rows
):
    learner, witness = f"{LEARNERS}:{name}", tmp_path / "w.json"
    result = run_audit("learner", learner, *options, "-o", witness)
    assert result.exit_code == 1
    assert fault in result.stdout
    case = json.loads(witness.read_text())["case"]
    assert len(case["network"]["inputs"]) <= most_inputs
    assert len(case["sample"]) <= most_rows
    assert run_audit("replay", witness, "--learner", learner).exit_code == 1
    mended = run_audit("replay", witness, "--learner", f"{LEARNERS}:right", "--case-timeout", 60)
    assert mended.exit_code == 0


def test_running_out_of_time_is_no_pass():
    assert run_audit("learner", f"{LEARNERS}:hangs", "--timeout", 2).exit_code == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        ("import absent_module", "No module named 'absent_module'"),
        ("g = 1", "defines no 'f'"),
        ("f = 1", "is not a function"),
        ("import os; os._exit(0)", "ends Python"),
    ],
)
def test_a_file_without_the_learner_is_bad_input(tmp_path, text, message):
    if text is not None:
        write(tmp_path / "mine.py", text)
    result = run_audit("learner", f"{tmp_path / 'mine.py'}:f")
    assert result.exit_code == 2
    assert message in result.stderr
