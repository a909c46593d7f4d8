"""Why the lemmas hold of points tables too, in which a cell passes through a step function.

Neither claim is the paper's. They say nothing of how the steps are found.
"""

from collections.abc import Mapping

from npn_spec import Case, Truth, claim
from npn_spec.hgm.lemma_5 import is_valid_on

_PLACE = "Beyond the paper"


@claim("hgm.steps.real-input", place=_PLACE, expect="proved")
def points_are_a_real_input(case: Case) -> Mapping[str, Truth]:
    """To its unit, the points of a cell's band are an input in [0, 1] with a positive weight.

    Only the number of points matters, so a band may be a range, some categories or an empty cell.
    The input's ends are the bands with the fewest and the most points, so a query can reach both.
    """
    points, fewest, most = (case.number(name) for name in ("points", "fewest", "most"))
    x, rest, threshold = case.number("x"), case.number("rest"), case.number("threshold")
    weight = most - fewest
    case.given("between", (fewest <= points) & (points <= most))
    case.given("not-constant", fewest != most)
    case.given("scaled", points == fewest + x * weight)
    return {
        "in range": (x >= 0) & (x <= 1) & (weight > 0),
        "ends": ((x == 0) == (points == fewest)) & ((x == 1) == (points == most)),
        "same output": (points + rest >= threshold) == (weight * x + rest >= threshold - fewest),
    }


@claim("hgm.steps.lemma-5", place=_PLACE, expect="proved", uses=["hgm.lemma-5"], slow=True)
def a_subtree_of_steps_acts_through_one_bit(case: Case) -> Truth:
    """Lemma 5 holds of an example whose inputs have each passed through a step.

    The inputs in `past` are those whose cells lie past their steps. Each has its own two levels,
    in either order. The other lemmas carry over as this one does: they hold of every assignment.
    """
    f = case.network(given="monotone")
    g, i, a = case.unit("G"), case.input("i"), case.assignment("a")
    before, after, past = case.assignment("before"), case.assignment("after"), case.inputs("past")
    case.given("member", g.inputs >= [i])
    case.given("justifying", f.is_justified(i, by=a))
    return is_valid_on(f, i, a, g.inputs, before.taking(past, after))
