import os
import re
import shutil
import subprocess

import pytest

from tests.support import BIN, EXAMPLES, ROOT, write

WORKFLOW = EXAMPLES / "workflow.yml"
OUR_WORKFLOW = ROOT / ".github/workflows/ci.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_example_and_not_a_broken_copy(tmp_path):
    broken = write(tmp_path / "broken.yml", WORKFLOW.read_text().replace("cancelled", "canceled"))
    codes = [subprocess.run(["actionlint", file]).returncode for file in (WORKFLOW, broken)]
    assert codes == [0, 1]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_our_own_workflow():
    assert subprocess.run(["actionlint", OUR_WORKFLOW]).returncode == 0


def test_our_own_workflow_runs_a_script_that_is_there():
    [script] = re.findall(r"- run: (\S+)", OUR_WORKFLOW.read_text())
    assert os.access(ROOT / script, os.X_OK)


@pytest.mark.parametrize(("question", "code"), [("--falls", 0), ("--rises", 1)])
def test_the_step_for_a_model_runs_and_can_fail(tmp_path, question, code):
    script = re.search(r"name: Model\n +run: \|\n((?: {10}.*\n)+)", WORKFLOW.read_text())[1]
    shutil.copy(EXAMPLES / "synthetic-patients.csv", tmp_path / "patients.csv")
    shutil.copy(EXAMPLES / "curb65.py", tmp_path)
    (tmp_path / "audit").mkdir()
    env = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "GITHUB_STEP_SUMMARY": "summary.md"}
    command = ["bash", "-ec", script.replace("--falls", question)]
    assert subprocess.run(command, cwd=tmp_path, env=os.environ | env).returncode == code
    assert "rises.age | proved" in (tmp_path / "summary.md").read_text()
    assert (tmp_path / "audit/witnesses/rises.systolic.json").exists() == bool(code)
