"""A user's claims about their own code, through the commands, pytest and a cluster."""

import json
import os
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from tests.cluster import loopback_cluster
from tests.support import BIN, DATA, EXAMPLES, run_audit, write

HEAD = """
import dataclasses, os, re, subprocess, time
from hypothesis import assume, strategies as st
from npn_proofs.strategies import every_task, tasks
from npn_spec import Check, run_claim
"""
FORMULAS = ["--types", "boolean", "--gates", "and,or", "--monotone"]


def claims_file(folder, text, name="claims.py"):
    folder.mkdir(exist_ok=True)
    return write(folder / name, HEAD + text)


def one_claim(folder, over, body, options=""):
    return claims_file(folder, f'@run_claim("my", over={over}, {options})\ndef f(x):\n    {body}\n')


def reported(*args):
    """Each claim's entry in the report, by its id."""
    return {each["id"]: each for each in json.loads(run_audit(*args, "--json=-").stdout)["claims"]}


@pytest.mark.slow
def test_a_learner_that_breaks_on_four_gates_is_caught_at_default_settings(tmp_path):
    learner, witness = f"{DATA / 'learners.py'}:breaks_on_four_gates", tmp_path / "w.json"
    result = run_audit("learner", learner, "-o", witness)
    assert result.exit_code == 1
    assert "it raised AssertionError" in result.stdout
    assert run_audit("replay", witness, "--learner", learner).exit_code == 1


def test_drawn_tasks_are_deep_and_wide(tmp_path):
    claims = one_claim(tmp_path, "tasks()", "yield Check(len(x.rows) > 0, 'it has rows')")
    (drawn,) = reported("check", "--claims", claims)["my"]["evidence"]
    assert (drawn["verdict"], drawn["most_inputs"]) == ("tested", 16)
    assert min(drawn["most_gates"], drawn["most_depth"]) >= 8
    assert drawn["lively"] > 160


@pytest.mark.slow
def test_a_learner_of_formulas_passes_on_its_class_and_only_there():
    learner = f"{EXAMPLES / 'formulas.py'}:learn"
    assert run_audit("learner", learner, *FORMULAS, "--max-inputs", 4).exit_code == 0
    (listed,) = reported("learner", learner, *FORMULAS, "--exhaustive", 3)["learner"]["evidence"]
    assert (listed["verdict"], listed["cases"]) == ("bounded", 3 + 6 + 19)
    assert run_audit("learner", learner, "--monotone", "--exhaustive", 3).exit_code == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "over",
    [
        "tasks(max_inputs=2)",
        "tasks(types=['boolean'], gates=['or'], monotone=True, sample='table', max_inputs=9)",
    ],
)
def test_sound_code_passes_on_a_narrow_class(tmp_path, over):
    claims = one_claim(tmp_path, over, "yield Check(x is not None, 'there is a case')")
    assert reported("check", "--claims", claims)["my"]["verdict"] == "tested"


def test_the_truths_about_a_wide_gate_over_numbers_are_no_hang(tmp_path):
    claims = claims_file(
        tmp_path,
        """
import npn
from npn_spec import Task
weights = {f"x{k}": 1 + k % 9 for k in range(16)}
target = npn.Network(list(map(npn.Input, weights)), [npn.Unit("u", weights, 40)], "u")

@run_claim("my", over=[Task(target, tuple((n * n,) * 16 for n in range(9)))])
def f(task):
    yield Check(not task.acts_as_one_bit(range(0, 16, 2)), "a half of a sum is more than a bit")
""",
    )
    assert run_audit("check", "--claims", claims).exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("over", "body", "said"),
    [
        ("[0]", "import pytest; yield pytest.fail('no')", "it raised Failed: no"),
        ("[0]", "raise KeyboardInterrupt; yield", "it raised KeyboardInterrupt"),
        ("st.randoms()", "yield Check(x.random() > 1, 'it is large')", "Fails: it is large"),
        ("st.data()", "time.sleep(99); yield", "it still ran after"),
    ],
)
def test_every_way_to_fail_is_a_verdict(tmp_path, over, body, said):
    claims = one_claim(tmp_path, over, body, "case_timeout=0.1" if "sleep" in body else "")
    result = run_audit("check", "--claims", claims)
    assert result.exit_code == 1
    assert said in result.stdout


def test_a_shrunk_case_of_the_users_own_class_is_stored_replayed_and_made_a_test(tmp_path):
    text = """
@dataclasses.dataclass
class Box:
    size: int

@run_claim("my", over=st.builds(Box, st.integers()))
def f(box):
    assume(box.size != 5)
    print("no result")
    yield Check(box.size < 5, "it is small")
"""
    claims, witness, test = claims_file(tmp_path, text), tmp_path / "w.json", tmp_path / "test_w.py"
    assert run_audit("hunt", "my", "--claims", claims, "-o", witness).exit_code == 1
    assert json.loads(witness.read_text())["case"] == {"value": {"record": ["Box", {"size": 6}]}}
    assert run_audit("replay", witness, "--claims", claims, "--pytest", test).exit_code == 1
    ran = subprocess.run([BIN / "pytest", test], cwd=tmp_path, capture_output=True, text=True)
    assert "it is small" in ran.stdout
    assert "1 failed" in ran.stdout


@pytest.mark.parametrize(
    ("over", "body", "message"),
    [
        ("tasks(min_inputs=3, max_inputs=2)", "yield", "no target has at least 3 inputs"),
        ("st.nothing()", "yield", "its strategy gives no case"),
        ("st.integers().map(lambda _: 1 / 0)", "yield", "its strategy raised ZeroDivisionError"),
        ("range(300)", "yield from ()", "its body yielded no check in 300 cases"),
        ("[0]", "yield True", "its body must yield a Check"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, over, body, message):
    result = run_audit("check", "--claims", one_claim(tmp_path, over, body))
    assert result.exit_code == 2
    assert message in result.stderr.splitlines()[-1]


def test_two_files_of_one_name_each_have_their_own_claim_run(tmp_path):
    text = '@run_claim("{}", over=[0])\ndef f(x):\n    yield Check({}, "it holds")\n'
    files = [claims_file(tmp_path / id, text.format(id, id == "a")) for id in "ab"]
    claims = reported("check", "--jobs=1", *(f"--claims={each}" for each in files))
    assert (claims["a"]["verdict"], claims["b"]["verdict"]) == ("bounded", "refuted")


def test_no_case_is_missed_of_a_list_that_each_process_makes_in_another_order(tmp_path):
    text = """
import random
from pathlib import Path

@run_claim("my", over=random.SystemRandom().sample(range(300), 300))
def f(n):
    (Path(__file__).parent / f"{n}.seen").touch()
    yield Check(True, "it ran")
"""
    assert run_audit("check", "--claims", claims_file(tmp_path, text), "--jobs=2").exit_code == 0
    assert len(list(tmp_path.glob("*.seen"))) == 300


def test_pytest_runs_each_claim_itself_wherever_it_is_made(tmp_path):
    one_claim(tmp_path, "[1]", "yield Check(x == 1, 'it is one')")
    text = """
from npn_proofs.testing import claim_tests

def is_below(limit):
    return run_claim("same-id", over=[1])(lambda n: [Check(n < limit, f"it is below {limit}")])

test_in_a_file = claim_tests("claims.py")
test_false = claim_tests(is_below(0))
test_true = claim_tests(is_below(2))

def test_false_inside_a_test():
    claim = is_below(1)
    claim_tests(claim)(claim)
"""
    command = [BIN / "pytest", "-q", claims_file(tmp_path, text, "test_mine.py")]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert said.startswith(".F.F ")
    assert "Fails: it is below 0" in said
    assert "Fails: it is below 1" in said


@pytest.mark.slow
def test_a_cluster_runs_the_code_as_it_is_now(tmp_path, monkeypatch):
    text = """
import cases

@run_claim("my", over=cases.BOXES)
def f(box):
    yield Check(box.size < 5, "it is small")
"""
    boxes = "from collections import namedtuple\nBox = namedtuple('Box', 'size')\nBOXES = [Box({})]"
    claims_file(tmp_path, text)
    shutil.copy(EXAMPLES / "formulas.py", tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    with loopback_cluster(1, nannies=True) as cluster:

        def audit(*args):
            command = [BIN / "npn-audit", *args, "--scheduler", cluster.address]
            return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

        write(tmp_path / "cases.py", boxes.format(1))
        assert "1 bounded" in audit("check", "--claims=claims.py")
        write(tmp_path / "cases.py", boxes.format(7))
        assert "Box(size=7)" in audit("check", "--claims=claims.py")
        assert "1 bounded" in audit("learner", "formulas.py:learn", *FORMULAS, "--exhaustive=2")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_audit_even_if_it_is_stuck_in_c(tmp_path, ending):
    body = "subprocess.Popen(['sleep', '99']); yield re.match('(a*)*b', 'a' * 99)"
    command = [BIN / "npn-audit", "check", "--jobs=1", "--claims", one_claim(tmp_path, "[0]", body)]
    audit = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    while not any(each.name() == "sleep" for each in audit.children(recursive=True)):
        assert audit.poll() is None
        time.sleep(0.1)
    os.kill(audit.pid, ending)
    # Each process below it holds this pipe open, for as long as it lives.
    assert "Warning" not in audit.communicate(timeout=60)[1]
