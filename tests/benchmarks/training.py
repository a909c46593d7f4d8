"""`npn fit` and `npn decide`, beside plain models of the same problems."""

import json
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import npn
from npn import decide, reductions
from npn.model.network.tidy import renamed
from npn.training import wirings
from tests import targets
from tests.benchmarks import plain_models as plain
from tests.benchmarks.measure import header, row, timed
from tests.npn.training.test_fit import fits
from tests.support import BIN, cube


def bits(count):
    return [npn.Input(f"x{k}", "boolean") for k in range(count)]


def problems():
    """A name, and the three ways to the answer."""
    random = np.random.default_rng(0)
    for kind in ("boolean", "real"):
        sample = targets.planted_cascade(20, 200, kind, random)
        ways = partial(fits, model="cascade"), plain.z3_cascade, plain.big_m_cascade
        yield f"2-cascade, 20 {kind} inputs, 200 rows", [partial(way, *sample) for way in ways]
    for planted in (5, 10, 30):
        rows = random.integers(2, size=(80, 30))
        sums = rows[:, :planted] @ (
            random.integers(1, 6, planted) * random.choice([-1, 1], planted)
        )
        sample = rows, sums >= np.median(sums)
        ways = lambda *given: npn.fit(*given, "sparse").size, plain.z3_sparse, plain.big_m_sparse
        name = f"sparsest unit, 30 inputs, 80 rows, {planted} weights planted"
        yield name, [partial(way, *sample) for way in ways]
    clauses = [(random.permutation(200)[:3] + 1) * random.choice([-1, 1], 3) for _ in range(852)]
    net = reductions.formula_net([clause.tolist() for clause in clauses], 200)
    ways = lambda given: decide.nonzero(given).holds, plain.z3_nonzero, plain.big_m_nonzero
    yield "non-zero, 3-SAT, 200 inputs, 852 clauses", [partial(way, net) for way in ways]
    net = npn.fit(*targets.planted_cascade(10, 500, "boolean", random), "cascade").network
    table = cube(10), net.predict(cube(10))
    # With a copy as its output, the net's own weights are no hint for the architecture's units.
    names = {"u1": "a", "u2": "b"}
    units = [*(renamed(unit, names) for unit in net.units), npn.Unit("c", {"b": 1}, 1)]
    net = npn.Network(net.inputs, units, "c")
    yield (
        "membership in a 2-cascade, 10 inputs",
        [
            lambda: decide.member(net, wirings.cascade(bits(10), 2)).holds,
            partial(plain.z3_cascade, *table),
            partial(plain.big_m_cascade, *table),
        ],
    )
    yield (
        "2-cascade contains quadrant, 3 inputs",
        [
            lambda: decide.contains(wirings.cascade(bits(3), 2), wirings.quadrant(bits(3))).holds,
            partial(plain.z3_cascade_contains_quadrant, 3),
            partial(plain.big_m_cascade_contains_quadrant, 3),
        ],
    )


def training():
    header("Problem", "Answer", "npn, s", "Plain z3, s", "Big-M CBC, s")
    for name, (ours, *others) in problems():
        answer, seconds = timed(ours)
        row(name, str(answer), seconds, *(_baseline(way, answer) for way in others))


def _baseline(way, answer):
    try:
        found, seconds = timed(way)
    except plain.TooSlow:
        return f"over {plain.LIMIT}"
    return seconds if found == answer else f"{seconds:.2f}, wrong"


def one_unit():
    header("`npn fit`", "Verdict", "CPU s")
    random = np.random.default_rng(0)
    wide, tall = random.normal(size=(1000, 200)), random.normal(size=(100_000, 30)).round(6)
    wide_sample = wide, random.random(len(wide)) < 0.5
    tall_sample = tall, tall @ random.normal(size=30) > 0
    for name, (rows, labels), model in (
        ("1,000 rows of 200 columns, random labels", wide_sample, "perceptron"),
        ("100,000 rows of 30 columns, one unit", tall_sample, "perceptron"),
        ("The same with `--model smallest`", tall_sample, "smallest"),
    ):
        with TemporaryDirectory() as folder:
            table = Path(folder, "rows.csv")
            np.savetxt(table, np.column_stack([rows, labels]), "%s", ",")
            command = [BIN / "npn", "fit", table, "--no-header", "--label", f"x{rows.shape[1]}"]
            command += ["--model", model, "--timeout", "70", "--json"]
            row(name, *_verdict_and_cpu(command))


def _verdict_and_cpu(command):
    before = sum(os.times()[2:4])
    output = subprocess.run(command, capture_output=True).stdout
    return json.loads(output)["verdict"], sum(os.times()[2:4]) - before


def boxes():
    header("Labels of 2,000 points in the plane", "Boxes", "Seconds")
    points = np.random.default_rng(0).random((2000, 2))
    shapes = {
        "a disc": ((points - 0.5) ** 2).sum(axis=1) < 0.16,
        "a diagonal": points.sum(axis=1) > 1,
        "random": np.random.default_rng(1).random(2000) < 0.5,
    }
    for name, labels in shapes.items():
        found, seconds = timed(npn.fit, points, labels, "boxes")
        row(name, found.size, seconds)


def function_counts():
    header("Model", "Functions of 4 inputs", "Seconds")
    classes = targets.symmetry_classes(4)
    with ProcessPoolExecutor() as pool:
        for model in ("perceptron", "quadrant", "cascade"):
            found, seconds = timed(list, pool.map(partial(fits, cube(4), model=model), classes))
            row(model, int(np.dot(found, list(classes.values()))), seconds)


BENCHMARKS = {
    "training": training,
    "one-unit": one_unit,
    "boxes": boxes,
    "function-counts": function_counts,
}
