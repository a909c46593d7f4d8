"""That the everyday commands have not become slower since the latest release."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import npn
from tests.benchmarks.baseline import at_release, children_seconds
from tests.benchmarks.measure import header, row
from tests.benchmarks.properties import learned_tree
from tests.support import BIN, EXAMPLES

LATEST = "504dbb4"


def least_cpu_seconds(command):
    """Of three runs. The command may answer no."""
    seconds = []
    for _ in range(3):
        before = children_seconds()
        ran = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        assert ran.returncode in (0, 1), ran.stderr
        seconds.append(children_seconds() - before)
    return min(seconds)


def everyday_commands(folder):
    """The models are made by the release, which cannot read all that today's code writes."""
    sample, oracle = EXAMPLES / "synthetic-patients.csv", f"{EXAMPLES / 'curb65.py'}:severe"
    recover = [BIN / "npn", "recover", sample, "--oracle", oracle]
    rule, million = folder / "rule.json", folder / "million.csv"
    subprocess.run(
        at_release(*recover, "-o", rule, release=LATEST), check=True, capture_output=True
    )
    pd.read_csv(sample).sample(10**6, replace=True, random_state=0).to_csv(million, index=False)
    tree, _ = learned_tree(folder)
    network = npn.load(tree)
    npn.Network(network.inputs, network.units, network.output).save(tree)
    verify = [BIN / "npn-audit", "verify"]
    return {
        "`predict`, CURB-65 on a million rows": [BIN / "npn", "predict", rule, million],
        "`recover`, CURB-65": recover,
        "`verify`, CURB-65": [*verify, rule, "--rises=age", "--within", sample],
        "`verify`, each input of a tree of 100": [
            *verify,
            tree,
            *(f"--rises={name}" for name in network.names),
        ],
    }


def latest_release():
    header("Work", "Today, CPU s", f"At {LATEST}")
    with TemporaryDirectory() as scratch:
        for name, command in everyday_commands(Path(scratch)).items():
            then = at_release(*command, release=LATEST)
            row(name, least_cpu_seconds(command), least_cpu_seconds(then))


BENCHMARKS = {"latest-release": latest_release}
