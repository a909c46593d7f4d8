import shutil
import subprocess

import pytest

from tests.support import EXAMPLES, write

WORKFLOW = EXAMPLES / "workflow.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_example_and_not_a_broken_copy(tmp_path):
    broken = write(tmp_path / "broken.yml", WORKFLOW.read_text().replace("cancelled", "canceled"))
    codes = [subprocess.run(["actionlint", file]).returncode for file in (WORKFLOW, broken)]
    assert codes == [0, 1]
