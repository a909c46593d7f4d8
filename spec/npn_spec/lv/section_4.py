"""The VC dimension of nets, rectangles, and Occam nets."""

from collections.abc import Iterator, Mapping
from itertools import combinations, combinations_with_replacement, product

import numpy as np
from mpmath import iv

from npn.data.containers import sample_of
from npn.data.table import cube_table
from npn.model.network.architecture import sources_of
from npn.model.units import Input
from npn.training import wirings
from npn.training.boxes import BoxCover, boxes_network
from npn.training.unions import best_members, occam_sample_size, union_network
from npn_spec import Case, Check, Truth, claim, run_claim
from npn_spec.language.logic import Number, all_of
from npn_spec.lv import brute_force
from npn_spec.samples import GridSample


def _bits(n: int) -> list[Input]:
    return [Input(f"x{k}", "boolean") for k in range(n)]


def _vc_dimension(functions: list[brute_force.Function]) -> int:
    labels, size = np.array(functions), 1
    while any(
        len(np.unique(labels[:, points] @ (1 << np.arange(size)))) == 2**size
        for points in combinations(range(labels.shape[1]), size)
    ):
        size += 1
    return size - 1


@run_claim(
    "lv.lemma-2", over=range(1, 5), place="Lemma 2", expect="bounded", uses=["lv.corollary-2"]
)
def dimensions_of_full_architectures(n: int) -> Iterator[Check]:
    """The VC dimension is at most log n with no unit, n + 1 with one, then as in Corollary 2."""
    inputs = list(zip(*brute_force.rows(n), strict=True))
    yield Check(2 ** _vc_dimension(inputs) <= n, "bound 1")
    yield Check(_vc_dimension(list(brute_force.threshold_functions(n))) == n + 1, "bound 2")
    for s in range(2, 20):
        edges = sum(len(sources_of(unit)) for unit in wirings.fully_connected(_bits(n), s).units)
        yield Check(2 * (edges + s) == s * (2 * n + s + 1), f"bound 3 for {s} units")


def _positives(labels: tuple[int, ...]) -> frozenset[int]:
    return frozenset(k for k, label in enumerate(labels) if label)


def _rectangles(sample: GridSample) -> set[frozenset[int]]:
    """The rows inside each rectangle that holds no negative one."""
    spans = [range(a, b + 1) for a, b in combinations_with_replacement(range(sample.values), 2)]
    inside = {
        frozenset(k for k, (x, y) in enumerate(sample.rows) if x in across and y in up)
        for across, up in product(spans, repeat=2)
    }
    return set(filter(_positives(sample.labels).issuperset, inside))


@run_claim(
    "lv.theorem-5",
    over=GridSample,
    place="Theorem 5, proof",
    expect="refuted",
    caveat="What fails is this proof's promise about its examples: see lv.theorem-5.repaired",
)
def the_reduction_keeps_the_promise(sample: GridSample) -> Iterator[Check]:
    """Each instance of the reduction has examples from a union of s rectangles, as is promised."""
    needed = brute_force.smallest_cover(_positives(sample.labels), _rectangles(sample))
    yield Check(needed <= 1, f"with s = 1 it is an instance, but it needs {needed} rectangles")


@claim(
    "lv.theorem-5.repaired",
    place="Theorem 5",
    expect="proved",
    uses=["lv.theorem-5.source"],
    caveat="This is the reduction's step, for one axis of one rectangle",
)
def four_open_units_make_a_rectangle(case: Case) -> Mapping[str, Truth]:
    """On one axis, two open units can give any closed interval, and give only intervals.

    This is the one step of the reduction that concerns nets. That an OR of ANDs of such units is
    then a union of rectangles is argued on paper.
    """
    low, x, high = map(case.number, ["low", "x", "high"])
    units = [(case.number(f"w{k}"), case.number(f"theta{k}")) for k in (1, 2)]

    def both_fire(value: Number) -> Truth:
        return all_of(w * value >= theta for w, theta in units)

    (w_1, theta_1), (w_2, theta_2) = units
    is_between = (low <= x) & (x <= high)
    are_ends = (w_1 == 1) & (theta_1 == low) & (w_2 == -1) & (theta_2 == -high)
    return {
        "any interval": are_ends.implies(both_fire(x) == is_between),
        "only intervals": (both_fire(low) & both_fire(high) & is_between).implies(both_fire(x)),
    }


@run_claim("lv.theorem-6.sample-size", over=range(1, 21), place="Theorem 6", expect="bounded")
def occam_sample_size_is_enough(n: int) -> Iterator[Check]:
    """`npn.occam_sample_size` meets Theorem 6's bound, and is within a millionth of it."""
    for alpha, epsilon, delta in (("0", "0.5", "1e-200"), ("0.25", "0.1", "0.05")):
        a, e, d = map(iv.mpf, (alpha, epsilon, delta))
        capacity = 8 * n**2 * (n + 3) / e * iv.log(13 / e) / iv.log(2)
        terms = [4 / e * iv.log(2 / d) / iv.log(2), capacity ** (1 / (1 - a))]
        size = occam_sample_size(
            n, n + 3, alpha=float(alpha), j=2, k=1, epsilon=float(epsilon), delta=float(delta)
        )
        yield Check(all((size >= term) is True for term in terms), f"{size} rows are enough")
        yield Check(any(size - 1 < term * 1.000001 for term in terms), f"{size} rows are needed")


def _is_greedy(
    members: list[frozenset[int]], allowed: set[frozenset[int]], labels: tuple[int, ...]
) -> Iterator[Check]:
    left = _positives(labels)
    least = brute_force.smallest_cover(left, allowed)
    for step, member in enumerate(members, 1):
        is_best = len(member & left) == max(len(each & left) for each in allowed)
        yield Check(member in allowed and is_best, f"step {step} takes a best member")
        left -= member
    bound = least * (iv.log(len(labels)) + 1)
    yield Check((len(members) <= bound) is True, f"{len(members)} members are within the bound")


@run_claim("lv.theorem-7", over=GridSample, place="Theorem 7", uses=["lv.lemma-3", "lv.lemma-4"])
def greedy_rectangles_are_few(sample: GridSample) -> Iterator[Check]:
    """The greedy net fits, with at most ln |S| + 1 times the fewest rectangles, of 5 units each."""
    inputs, table = [Input("x0"), Input("x1")], sample_of(sample.rows).table()
    (cover := BoxCover(table, np.array(sample.labels, np.bool_))).add_best_boxes()
    members = [_positives(tuple(boxes_network(inputs, [b]).predict(table))) for b in cover.boxes]
    yield from _is_greedy(members, _rectangles(sample), sample.labels)
    net = boxes_network(inputs, cover.boxes)
    yield Check(tuple(net.predict(table)) == sample.labels, "the net fits")
    yield Check(len(net.units) <= 5 * len(members) + 1, "the net is small")


@run_claim(
    "lv.theorem-8",
    over=range(1, 4),
    place="Theorem 8",
    expect="bounded",
    uses=["lv.theorem-8.source"],
)
def greedy_unions_are_small(n: int) -> Iterator[Check]:
    """With halfspaces as the base class, the greedy union meets that bound on each truth table."""
    inputs, halfspaces = _bits(n), set(map(_positives, brute_force.threshold_functions(n)))
    table = cube_table([each.name for each in inputs])
    for labels in brute_force.functions_up_to_symmetry(n):
        nets = list(best_members(wirings.cascade(inputs, 1), table, np.array(labels, np.bool_)))
        members = [_positives(brute_force.function_of(net)) for net in nets]
        yield from _is_greedy(
            members, set(filter(_positives(labels).issuperset, halfspaces)), labels
        )
        yield Check(brute_force.function_of(union_network(inputs, nets)) == labels, "the net fits")
