"""The default learner on very many inputs, on correlated columns, and on ten times the rows."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import npn
from tests import targets
from tests.benchmarks.baseline import children_seconds
from tests.benchmarks.measure import header, row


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
    header("Queries", "Calls", "CPU seconds", "Peak MB", "Error")
    with ProcessPoolExecutor(1, get_context("spawn")) as alone:  # for a peak of its own
        row(*alone.submit(wide_tree, 1000, 100_000).result())


def refining():
    header("Seed", "Queries", "Error")
    for seed in range(3):
        row(seed, *correlated_columns(seed))


def tenfold_rows():
    header("Seed", "Queries, 3,000 rows", "Queries, 30,000 rows", "Ratio")
    for seed in range(3):
        row(seed, *more_rows(seed))


BENCHMARKS = {
    "thousand-inputs": thousand_inputs,
    "refining": refining,
    "tenfold-rows": tenfold_rows,
}
