"""Conjecture 1 for every k: the step that adds five bits and one unit, and membership in NP.

Three things stand for a cascade of any length, over any number of inputs, on any example:

- A unit's sum over the original inputs is any real.
- All that a unit sees of the units below it is any bit.
- The maps treat the lower units alike, so one stands for each of them.
"""

from collections.abc import Mapping

from npn.reductions import five_bits
from npn.reductions.numbers import Link
from npn_spec import Case, Truth, claim
from npn_spec.language.logic import Number, all_of, any_of
from npn_spec.lv.cascades import margin, output


@claim(
    "lv.conjecture-1.every-k",
    place="Conjecture 1",
    expect="proved",
    uses=["lv.theorem-2", "lv.conjecture-1.membership"],
    caveat="This is the step, for any k and n. On paper: the inductions along the chain and on k, "
    "that a bound and a gap exist, and the polynomial size",
)
def five_bits_cost_one_unit(case: Case) -> Mapping[str, Truth]:
    """From a top unit that is right on an example, the map forward makes two that are right on its
    31 copies. From two that are right on those, the map back makes one that is right on the
    example. Each lower unit keeps its output; on the way back, that on the chosen copy.
    """
    return {**_forward(case), **_back(case)}


def _forward(case: Case) -> Mapping[str, Truth]:
    """From the top unit of a cascade, and any one of its lower units."""
    links, sums = _any_units(case, ["old_lower", "old_top"], bits=0)
    below, reach = case.bit("old_below"), case.number("reach")
    case.given("large-enough", abs(sums[-1]) <= reach)
    label = output(links[1:], sums, (), below)

    longer, copies = five_bits.longer_links(links, reach), five_bits.copies()
    return {
        "forward, a lower unit is unchanged": all_of(
            output(longer[:1], sums, added, below) == output(links[:1], sums, (), below)
            for added in copies
        ),
        "forward, each copy gets its label": all_of(
            output(longer[1:], sums, added, below) == (label if fixed is None else fixed)
            for added, fixed in copies.items()
        ),
    }


def _back(case: Case) -> Mapping[str, Truth]:
    """From the top two units of a cascade, and any one of its lower units."""
    links, sums = _any_units(case, ["lower", "hidden", "top"], five_bits.BITS)
    label, gap, copies = case.bit("is_positive"), case.number("gap"), five_bits.copies()
    # The lower units read the added bits too, so each copy has a bit of its own.
    below = {added: case.bit("below_" + "".join(map(str, added))) for added in copies}
    is_right = (
        output(links[1:], sums, added, below[added]) == (label if fixed is None else fixed)
        for added, fixed in copies.items()
    )
    case.given("fits", all_of(is_right))
    margins = [margin(links[1], sums, pair, below[pair]) for pair in five_bits.pairs()]
    case.given("gap", (gap > 0) & all_of((each >= 0) | (each <= -gap) for each in margins))

    ways = [
        (pair, applies, shorter)
        for pair in five_bits.pairs()
        for applies, shorter in five_bits.ways_back(links, pair, gap)
    ]
    return {
        "back, some way applies": any_of(applies for _, applies, _ in ways),
        "back, a lower unit is as at the pair": all_of(
            output(shorter[:1], sums, (), below[pair]) == output(links[:1], sums, pair, below[pair])
            for pair, _, shorter in ways
        ),
        "back, the example gets its label": all_of(
            applies.implies(output(shorter[1:], sums, (), below[pair]) == label)
            for pair, applies, shorter in ways
        ),
    }


@claim(
    "lv.conjecture-1.four-bits",
    place="Conjecture 1",
    expect="refuted",
    caveat="What fails is our choice of a pair among four bits: see lv.conjecture-1.every-k",
)
def four_bits_are_enough(case: Case) -> Truth:
    """With only four added bits, whatever their weights, some pair still weighs no less than an
    always positive copy and no more than an always negative one.
    """
    weights = [case.number(f"w{bit + 1}") for bit in range(4)]
    return any_of(five_bits.lies_between(pair, weights) for pair in five_bits.pairs(4))


@claim(
    "lv.conjecture-1.membership",
    place="Conjecture 1",
    expect="proved",
    caveat="This is one unit on one example. On paper: the induction along the chain, that a scale "
    "exists, and that linear programs take polynomial time",
)
def guessed_outputs_leave_linear_programs(case: Case) -> Mapping[str, Truth]:
    """A unit that meets the linear constraint of a guess gives the guessed output, if the guess for
    the unit below is right. Any unit, scaled up, meets the constraint of its true output.
    """
    (unit,), sums = _any_units(case, ["unit"], bits=0)
    below, guess, scale = case.bit("below"), case.bit("guess"), case.number("scale")
    fires, own_margin = output([unit], sums, (), below), margin(unit, sums, (), below)
    case.given("large-enough", (scale > 0) & (fires | (scale * own_margin <= -1)))
    scaled = unit._replace(own=scale, chain=scale * unit.chain, threshold=scale * unit.threshold)

    def meets_constraint(link: Link, guessed: Truth) -> Truth:
        """With both bits guessed, this is one inequality, linear in the weights and not strict."""
        above = margin(link, sums, (), below)
        return (guessed & (above >= 0)) | (~guessed & (above <= -1))

    return {
        "a solution gives the guess": meets_constraint(unit, guess).implies(fires == guess),
        "a true guess has a solution": meets_constraint(scaled, fires),
    }


def _any_units(case: Case, names: list[str], bits: int) -> tuple[list[Link], list[Number]]:
    """Units with any weights and thresholds, and each one's sum over an example's own inputs."""
    links = [
        Link(
            half=position,
            own=1,
            extra=[case.number(f"{name}_w{bit + 1}") for bit in range(bits)],
            chain=case.number(f"{name}_chain"),
            threshold=case.number(f"{name}_threshold"),
        )
        for position, name in enumerate(names)
    ]
    return links, [case.number(f"{name}_sum") for name in names]
