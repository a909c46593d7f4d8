"""`npn-audit verify --rises` on every input, beside plain z3 on the SMT-LIB export."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import npn
from npn.model.network.network import used_inputs
from tests import targets
from tests.benchmarks.measure import header, row, timed
from tests.support import BIN, EXAMPLES

# What a user would write: two copies of the export, and one query to each input.
PLAIN_Z3 = """
import sys, z3
text = open(sys.argv[1]).read()
(label,) = z3.parse_smt2_string(text + "(assert output)")
for x in z3.z3util.get_vars(label):
    y = z3.FreshConst(x.sort())
    solver = z3.Solver()
    solver.add(z3.And(y, z3.Not(x)) if z3.is_bool(x) else y > x)
    solver.add(label, z3.Not(z3.substitute(label, (x, y))))
    print(solver.check())
"""


def learned_tree(folder):
    random = np.random.default_rng(0)
    target = targets.balanced(100, "mixed", random)
    rows = targets.draw_rows(target.inputs, 10_000, random)
    npn.learn(rows, target.predict).network.save(folder / "tree.json")
    names = ",".join(target.names)
    np.savetxt(folder / "tree.csv", rows, "%s", ",", header=names, comments="")
    return folder / "tree.json", folder / "tree.csv"


def learned_curb65(folder):
    sample, oracle = EXAMPLES / "synthetic-patients.csv", f"{EXAMPLES / 'curb65.py'}:severe"
    output_of(BIN / "npn", "learn", sample, "--oracle", oracle, "-o", folder / "curb65.json")
    return folder / "curb65.json", sample


def output_of(*command):
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert ran.returncode in (0, 1), ran.stderr
    return ran.stdout


def verify():
    header("Model", "Inputs", "Refuted", "verify", "with `--within`", "Plain z3")
    with TemporaryDirectory() as scratch:
        for name, make in ("CURB-65", learned_curb65), ("A learned tree", learned_tree):
            model, sample = make(Path(scratch))
            network = npn.load(model)
            command = [BIN / "npn-audit", "verify", model, "--json", "-"]
            command += [f"--rises={each}" for each in network.names]
            report, seconds = timed(output_of, *command)
            _, within = timed(output_of, *command, "--within", sample)
            npn.export(network, export := model.with_suffix(".smt2"))
            answers, plain = timed(output_of, sys.executable, "-c", PLAIN_Z3, export)
            refuted = [each["verdict"] for each in json.loads(report)["claims"]].count("refuted")
            assert len(answers.split()) == len(used_inputs(network))
            assert refuted == answers.split().count("sat")
            row(name, len(network.names), refuted, seconds, within, plain)


BENCHMARKS = {"verify": verify}
