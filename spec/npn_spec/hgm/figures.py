"""Figures 6 and 7 as terms. Tests tie each to the learner's routine of the same name."""

from itertools import product

from npn_spec import ONES, ZEROS, Truth, named
from npn_spec.language.logic import all_of
from npn_spec.language.loops import loop_completes
from npn_spec.language.networks import Assignment, Input, Inputs, Unit

# The outputs at (x_i, x_j) = (0, 0), (0, 1), (1, 0), (1, 1).
OR, AND, ONLY_I, ONLY_J = "0111", "0001", "0011", "0101"


@named
def condition_3(i: Input) -> Truth:
    """x_i alone cannot make its parent fire."""
    return ~i.parent(ZEROS.setting(i, 1))


@named
def condition_4(i: Input) -> Truth:
    """x_i alone cannot keep its parent from firing."""
    return i.parent(ONES.setting(i, 0))


@named
def corners(f: Unit, i: Input, j: Input, p: Assignment, pattern: str) -> Truth:
    outputs = (f(p.setting(i, x_i).setting(j, x_j)) for x_i, x_j in product((0, 1), repeat=2))
    return all_of(o if bit == "1" else ~o for o, bit in zip(outputs, pattern, strict=True))


@named
def sibling_test(f: Unit, i: Input, j: Input, start: Assignment, pattern: str) -> Truth:
    """Whether Figure 6 (for `OR`) or its dual (for `AND`) says "Are siblings"."""
    target = ZEROS if pattern == OR else ONES

    def step(p: Assignment, k: Input) -> Assignment:
        keeps_pattern = corners(f, i, j, p.taking([k], target), pattern)
        return p.taking([k], target.when(keeps_pattern, otherwise=p))

    def invariant(p: Assignment, done: Inputs) -> Truth:
        all_siblings_moved = p.coincides(target, on=done & i.parent.children)
        return corners(f, i, j, p, pattern) & (i.is_sibling_of(j) | all_siblings_moved)

    return loop_completes(
        over=f.inputs - [i, j],
        start=start,
        stop=lambda p, k: corners(f, i, j, p.taking([k], target), ONLY_J),
        step=step,
        invariant=invariant,
    )


@named
def joins_as_printed(f: Unit, i: Input, j: Input, a: Assignment) -> Truth:
    """Whether step 2 of Figure 7 adds x_j to W, with `a` as x_j's justifying assignment."""
    by_or = corners(f, i, j, a, OR) & sibling_test(f, i, j, a, OR)
    by_and = corners(f, i, j, a, AND) & sibling_test(f, i, j, a, AND)
    return by_or | by_and


@named
def joins_repaired(f: Unit, i: Input, j: Input, a: Assignment) -> Truth:
    return joins_as_printed(f, i, j, a) | corners(f, i, j, a, ONLY_I)
