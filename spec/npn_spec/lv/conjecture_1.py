"""From QUADRANT to the k-cascade: add 2k - 2 bits, and label each copy by their parity.

The way back names k quadrants, and so takes k examples: if none fits, each is wrong on one.
That is proved up to k = 5. For every k, there is the step in every_k.py.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from npn.reductions.numbers import Link, candidate_quadrants, parity_links
from npn_spec import Case, Truth, claim
from npn_spec.language.logic import Number, all_of, any_of
from npn_spec.lv.cascades import any_cascade, fits_copies

_USES = ["lv.theorem-1.reduction", "lv.theorem-1.source", "lv.section-3.memberships"]


def _a_quadrant_and_an_example(case: Case) -> Sequence[Number]:
    a_x, b_x, theta_1, theta_2, scale = numbers = [
        case.number(name) for name in ("a_x", "b_x", "theta1", "theta2", "scale")
    ]
    case.given("large-enough", (abs(a_x - theta_1) < scale) & (abs(b_x - theta_2) < scale))
    return numbers


def _forward(
    size: int, numbers: Sequence[Number], patterns: Iterable[Sequence[int]] | None = None
) -> Truth:
    a_x, b_x, theta_1, theta_2, scale = numbers
    label = (a_x >= theta_1) & (b_x >= theta_2)
    return fits_copies(parity_links(size, theta_1, theta_2, scale), [a_x, b_x], label, patterns)


def _back(case: Case, size: int) -> Truth:
    links = any_cascade(case, size)
    chains = [link.chain for link in links]
    # Any cascade takes this form: negate units from the last down, and reorder the added bits.
    is_sorted = all_of(first <= second for first, second in pairwise(links[-1].extra))
    case.given("normal-form", all_of(chain >= 0 for chain in chains[1:]) & is_sorted)
    fits, is_right = [], []
    for n, quadrant in enumerate(candidate_quadrants([each.threshold for each in links], chains)):
        sums = [case.number(f"sum{k + 1}_of_y{n + 1}") for k in range(size)]
        label = case.bit(f"y{n + 1}_is_positive")
        fits.append(fits_copies(links, sums, label))
        is_right.append(label == all_of(sums[k] >= threshold for k, threshold in quadrant))
    case.given("fits", all_of(fits))
    # Only a hint for showing that the premises can hold: z3 is slow to find parity by itself.
    case.mostly(_same_added_weights(links, parity_links(size, 0, 0, 1)))
    return any_of(is_right)


def _same_added_weights(links: Sequence[Link], others: Sequence[Link]) -> Truth:
    return all_of(
        mine == theirs
        for link, other in zip(links, others, strict=True)
        for mine, theirs in zip(link.extra, other.extra, strict=True)
    )


def _both_ways(case: Case, size: int) -> Mapping[str, Truth]:
    return {"forward": _forward(size, _a_quadrant_and_an_example(case)), "back": _back(case, size)}


@claim("lv.conjecture-1.k3", place="Conjecture 1", expect="proved", uses=_USES)
def three_units(case: Case) -> Mapping[str, Truth]:
    """A 3-cascade fits the examples with 4 bits added just if a quadrant fits the originals."""
    return _both_ways(case, 3)


@claim("lv.conjecture-1.k4", place="Conjecture 1", expect="proved", uses=_USES)
def four_units(case: Case) -> Mapping[str, Truth]:
    """A 4-cascade fits the examples with 6 bits added just if a quadrant fits the originals."""
    return _both_ways(case, 4)


@claim("lv.conjecture-1.k5", place="Conjecture 1", expect="proved", uses=_USES, slow=True)
def five_units(case: Case) -> Mapping[str, Truth]:
    """A 5-cascade fits the examples with 8 bits added just if a quadrant fits the originals."""
    return _both_ways(case, 5)


@claim("lv.conjecture-1.forward", place="Conjecture 1", expect="proved")
def a_quadrant_gives_longer_cascades(case: Case) -> Mapping[str, Truth]:
    """A quadrant gives a k-cascade for k = 5 to 8, by the reduction that adds 2k - 2 bits.

    The added bits have equal weights here, so one copy stands for all with as many set.
    """
    numbers = _a_quadrant_and_an_example(case)
    return {
        f"k = {k}": _forward(
            k, numbers, [[1] * s + [0] * (2 * k - 2 - s) for s in range(2 * k - 1)]
        )
        for k in range(5, 9)
    }
