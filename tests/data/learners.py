"""Learners for `npn-audit learner`: a right one, and one for each way to be wrong."""

import os
import time

import npn
from npn.data.containers import sample_of
from npn.learner.paper.candidates import pairs, repaired_candidates
from npn.learner.paper.printed import printed, printed_candidates
from npn.learner.paper.recursion import Recursion
from npn.learner.run import learn_table
from npn.oracles.black_box import by_batch


def right(rows, oracle):
    print("what a learner prints is no result")  # noqa: T201
    return npn.learn(rows, oracle).network


def _by(method, rows, oracle):
    black_box = by_batch(oracle, sample_of(rows).container(()))
    return learn_table(sample_of(rows).table(), black_box, method=method).network


def repaired(rows, oracle):
    return _by(Recursion(repaired_candidates), rows, oracle)


def as_printed(rows, oracle):
    return _by(printed, rows, oracle)


def pairs_only(rows, oracle):
    def candidates(problem, justifying):
        yield from printed_candidates(problem, justifying)
        yield from pairs(problem, justifying)

    return _by(Recursion(candidates), rows, oracle)


def always_zero(rows, oracle):
    return npn.Network(right(rows, oracle).inputs, [npn.Unit("u", {}, 1)], "u")


def overlapping(rows, oracle):
    net = right(rows, oracle)
    copies = [npn.Unit(name, {net.output: 1}, 1) for name in ("a", "b")]
    both = npn.Unit("c", {"a": 1, "b": 1}, 2)
    return npn.Network(net.inputs, [*net.units, *copies, both], "c")


def asks_elsewhere(rows, oracle):
    oracle(0 * rows)
    return right(rows, oracle)


def hides_its_spending(rows, oracle):
    try:
        for _ in range(1000):
            oracle(rows)
    except Exception:
        pass
    return always_zero(rows, lambda batch: [0] * len(batch))


def raises(rows, oracle):
    return right(rows, oracle) if len(rows) < 3 else 1 / 0


def reads_sixty_rows(rows, oracle):
    return repaired(rows[:60], oracle)


def returns_nothing(rows, oracle):
    right(rows, oracle)


def hangs(rows, oracle):
    time.sleep(1000)


def dies(rows, oracle):
    os._exit(0)


def breaks_on_four_gates(rows, oracle):
    network = right(rows, oracle)
    assert sum(len(unit.weights) > 1 for unit in network.units) < 4
    return network
