"""The default learner beside the release's. Both run this module, so it uses only public names."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import npn
from tests import targets
from tests.benchmarks.baseline import ROOT, children_seconds, value_at_release
from tests.benchmarks.measure import header, row

CHAINS = [("priority.blif", output) for output in [*(f"P[{k}]" for k in range(7)), "F"]]
CHAINS.append(("adder.blif", "cOut"))


def beside_the_release(function, *args):
    with ProcessPoolExecutor(1, get_context("spawn")) as alone:  # for a peak of its own
        row("today", *args, *alone.submit(function, *args).result())
    row("release", *args, *value_at_release(__name__, function.__name__, *args))


def cpu_seconds():
    return time.process_time() + children_seconds()


def labels_of(target, rows):
    """In batches, so that the peak is the learner's."""
    return np.concatenate([target.predict(batch) for batch in np.array_split(rows, 20)])


def wide_tree(inputs, count):
    random = np.random.default_rng(0)
    target = targets.balanced(inputs, "boolean", random)
    rows, oracle = targets.draw_rows(target.inputs, count, random), targets.Counted(target.predict)
    labels = labels_of(target, rows)
    start = cpu_seconds()
    result = npn.learn(rows, oracle, labels)
    seconds = cpu_seconds() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    new = targets.draw_rows(target.inputs, count, random)
    error = (labels_of(result.network, new) != labels_of(target, new)).mean()
    return result.queries, oracle.calls, seconds, peak, f"{error:.3%}"


def chain(file, output):
    circuit = npn.load_circuit(ROOT.parent / "shared/circuits" / file, output)
    start = cpu_seconds()
    try:
        units = len(npn.learn_exactly(circuit, timeout=60).network.units)
    except npn.Undecided:
        units = "undecided"
    return units, cpu_seconds() - start


def correlated_columns(seed):
    rows, rule, shuffled = targets.correlated_unit(np.random.default_rng(seed))
    result = npn.learn(rows, rule, refine=True)
    return result.queries, f"{(result.network.predict(shuffled) != rule(shuffled)).mean():.3%}"


def more_rows(seed):
    random = np.random.default_rng(seed)
    target = targets.balanced(30, "mixed", random)
    rows = targets.draw_rows(target.inputs, 30_000, random)
    few, many = (
        npn.learn(part, target.predict, target.predict(part)).queries
        for part in (rows[:3000], rows)
    )
    return few, many, many / few


def thousand_inputs():
    header("Code", "Inputs", "Rows", "Queries", "Calls", "CPU seconds", "Peak MB", "Error")
    beside_the_release(wide_tree, 1000, 100_000)


def chains():
    header("Code", "Circuit", "Output", "Units", "CPU seconds")
    for file, output in CHAINS:
        beside_the_release(chain, file, output)


def refining():
    header("Code", "Seed", "Queries", "Error")
    for seed in range(3):
        beside_the_release(correlated_columns, seed)


def tenfold_rows():
    header("Code", "Seed", "Queries, 3,000 rows", "Queries, 30,000 rows", "Ratio")
    for seed in range(3):
        beside_the_release(more_rows, seed)


BENCHMARKS = {
    "thousand-inputs": thousand_inputs,
    "chains": chains,
    "refining": refining,
    "tenfold-rows": tenfold_rows,
}
