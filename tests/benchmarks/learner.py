"""The default learner: against the plain algorithm, against scikit-learn, and at scale."""

import resource
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

from npn.data.containers import sample_of
from npn.learner.paper.recursion import repaired
from npn.learner.run import learn_table
from npn.oracles.black_box import by_batch
from tests import targets
from tests.benchmarks.measure import header, row, timed
from tests.support import is_learnable, monotone_functions

NEW_ROWS = 200_000


class Run(NamedTuple):
    queries: int
    calls: int
    seconds: float
    megabytes: int
    error: str


def target_and_rows(kind, inputs, random):
    """The target, and a function that draws rows for it."""
    if kind == "chain":
        depth = inputs // 2
        return targets.chain(depth), lambda count: targets.deep_rows(depth, count, random)
    fan_in = (inputs, inputs) if kind == "one unit" else (2, 6)
    target = targets.balanced(inputs, kind if kind in targets.KINDS else "mixed", random, fan_in)
    skew = 2 if kind == "skewed" else 1
    return target, lambda count: targets.draw_rows(target.inputs, count, random, skew=skew)


def learned(kind, inputs, count, method=None):
    target, draw = target_and_rows(kind, inputs, np.random.default_rng(0))
    rows, oracle = draw(count), targets.Counted(target.predict)
    labels, black_box = target.predict(rows) == 1, by_batch(oracle, sample_of(rows).container(()))
    result, seconds = timed(learn_table, sample_of(rows).table(), black_box, labels, method=method)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    new = draw(NEW_ROWS)
    error = (result.network.predict(new) != target.predict(new)).mean()
    return Run(result.queries, oracle.calls, seconds, peak, f"{error:.3%}")


def report(*cases):
    header("Target", "Inputs", "Rows", "Learner", "Queries", "Calls", "Seconds", "Peak MB", "Error")
    for kind, inputs, count, *method in cases:
        with ProcessPoolExecutor(1, get_context("spawn")) as alone:  # for a peak of its own
            run = alone.submit(learned, kind, inputs, count, *method).result()
        row(kind, inputs, count, "plain" if method else "default", *run)


def queries():
    report(
        ("mixed", 30, 20_000),
        ("mixed", 30, 20_000, repaired),
        ("mixed", 100, 10_000),
        ("mixed", 100, 100_000),
        ("mixed", 100, 100_000, repaired),
        ("mixed", 100, 1_000_000),
        ("boolean", 100, 100_000),
        ("real", 100, 100_000),
        ("skewed", 100, 100_000),
        ("chain", 201, 100_000),
        ("one unit", 200, 100_000),
    )


def counts():
    header("Functions", "Count", "Learned", "Seconds")
    families = {"all of 4 inputs": list(product((0, 1), repeat=16))}
    families["monotone, of 5 inputs"] = monotone_functions(5)
    with ProcessPoolExecutor() as pool:
        for name, functions in families.items():
            found, seconds = timed(sum, pool.map(is_learnable, functions, chunksize=64))
            row(name, len(functions), found, seconds)


BENCHMARKS = {"queries": queries, "counts": counts}
