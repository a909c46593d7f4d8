"""Today's commands beside the latest release's, to see what a change has done to their speed."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import npn
from npn_spec.papers import MAIN_LEMMAS
from tests.benchmarks.baseline import RELEASE, at_release, children_seconds, release_folder
from tests.benchmarks.measure import header, row, timed
from tests.benchmarks.properties import learned_tree
from tests.benchmarks.tables import million_row_files
from tests.support import BIN, EXAMPLES, ROOT, claim_named

COLUMNS = "Work", "Today, s", "CPU s", f"At {RELEASE}, s", "CPU s"


def seconds_of(command, folder=None):
    """On the clock, and of the processor. The command may answer no."""
    before, words = children_seconds(), list(map(str, command))
    ran, seconds = timed(subprocess.run, words, capture_output=True, text=True, cwd=folder)
    assert ran.returncode in (0, 1), ran.stderr
    return seconds, children_seconds() - before


def commands(folder):
    listed = json.loads(subprocess.check_output(at_release(BIN / "npn-audit", "list", "--json")))
    released = [each["id"] for each in listed["claims"] if not claim_named(each["id"]).slow]
    sample, oracle = EXAMPLES / "synthetic-patients.csv", f"{EXAMPLES / 'curb65.py'}:severe"
    tree, _ = learned_tree(folder)
    network = npn.load(tree)
    npn.Network(network.inputs, network.units, network.output).save(tree)  # without its origin
    check, rises = [BIN / "npn-audit", "check"], [f"--rises={name}" for name in network.names]
    return {
        "`check`, the released claims": [*check, *released],
        "`check`, the four lemmas": [*check, *MAIN_LEMMAS],
        "`verify`, each input of a tree of 100": [BIN / "npn-audit", "verify", tree, *rises],
        "`predict`, a million rows": [BIN / "npn", "predict", *million_row_files(folder, "mixed")],
        "`recover`, CURB-65": [BIN / "npn", "recover", sample, "--oracle", oracle],
    }


def latest_release():
    header(*COLUMNS)
    with TemporaryDirectory() as scratch:
        for name, command in commands(Path(scratch)).items():
            row(name, *seconds_of(command), *seconds_of(at_release(*command)))


def suites():
    """What `make test` runs."""
    header(*COLUMNS)
    command = [BIN / "pytest", "-n", "auto", "--dist", "worksteal"]
    today = seconds_of([*command, "-m", "not slow"], ROOT)
    row("The tests", *today, *seconds_of(at_release(*command), release_folder()))


BENCHMARKS = {"latest-release": latest_release, "latest-release-tests": suites}
