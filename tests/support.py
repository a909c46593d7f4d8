"""What many tests need: the stored cases, small networks, and the two commands."""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from click.testing import CliRunner

import npn
import npn.cli
import npn_proofs.cli
from npn_proofs.smt.solver import Solver, SolverSettings, Tactic
from npn_spec import catalog

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
DATA = ROOT / "tests/data"
EXAMPLES = ROOT / "docs/examples"
CIRCUITS, TABLES = ROOT.parent / "shared/circuits", ROOT.parent / "shared/tables"


def network(*units, **types):
    """`network(("u", {"a": 1}, 1), a="real")`; the last unit is the output."""
    inputs = [npn.Input(name, type) for name, type in types.items()]
    return npn.Network(inputs, [npn.Unit(*unit) for unit in units], units[-1][0])


def cube(inputs):
    return np.array(list(product((0, 1), repeat=inputs)))


def lookup(labels):
    """The oracle of a truth table whose rows stand in the order of `cube`."""
    labels = np.asarray(labels)
    return lambda rows: labels[np.asarray(rows, int) @ (1 << np.arange(rows.shape[1])[::-1])]


def monotone_functions(inputs):
    if inputs == 0:
        return [(0,), (1,)]
    smaller = monotone_functions(inputs - 1)
    return [
        low + high
        for low, high in product(smaller, repeat=2)
        if all(a <= b for a, b in zip(low, high, strict=True))
    ]


def is_learnable(labels):
    rows = cube(len(labels).bit_length() - 1)
    try:
        result = npn.learn(rows, lookup(labels))
    except npn.NotRepresentable as refusal:
        evidence = refusal.evidence
        assert npn.check_evidence(evidence)
        assert tuple(lookup(labels)(np.array(evidence.rows))) == evidence.labels
        return False
    assert result.network.is_nonoverlapping
    assert result.network.predict(rows).tolist() == list(labels)
    return True


def claim_named(id):
    return catalog.find(catalog.built_in_claims(), id)


def solver(tactic=Tactic.PLAIN, **settings):
    return Solver(SolverSettings(**settings), "test", tactic)


def run_npn(*args):
    return CliRunner().invoke(npn.cli.main, list(map(str, args)), catch_exceptions=False)


def run_audit(*args):
    return CliRunner().invoke(npn_proofs.cli.main, list(map(str, args)), catch_exceptions=False)


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path
