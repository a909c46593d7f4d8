"""From two parallel planes to the restricted 2-cascade. `size` is the sum of the |a_i|."""

from collections.abc import Mapping

from npn.reductions.numbers import theorem_3_links
from npn_spec import Case, Truth, claim
from npn_spec.language.logic import Number
from npn_spec.lv.cascades import any_cascade, fits_copies
from npn_spec.lv.theorem_2 import eta_is_small


def _in_slab(a_x: Number, theta_1: Number, theta_2: Number) -> Truth:
    return (a_x >= theta_1) & (-a_x >= theta_2)


def _larger(first: Number, second: Number) -> Number:
    return (first >= second).pick(first, second)


@claim(
    "lv.theorem-3",
    place="Theorem 3",
    expect="proved",
    uses=["lv.theorem-3.source", "lv.theorem-3.wlog.repaired"],
)
def a_restricted_cascade_fits_just_if_a_slab_does(case: Case) -> Mapping[str, Truth]:
    """A slab for S gives a restricted 2-cascade for T, and back. The paper has only one way."""
    a_x, theta_1, theta_2, big_a = map(case.number, ["a_x", "theta1", "theta2", "A"])
    case.given("large-enough", abs(a_x) < big_a)
    case.given("thresholds-not-low", (theta_1 > -big_a) & (theta_2 > -big_a))
    built = theorem_3_links(theta_1, theta_2, big_a)
    forward = fits_copies(built, [a_x, -a_x], _in_slab(a_x, theta_1, theta_2))

    n_1, n_2 = links = any_cascade(case, 2)
    t_1, t_2, g = n_1.threshold, n_2.threshold, n_2.chain
    a_y, a_z, size, eta = map(case.number, ["a_y", "a_z", "size", "eta"])
    y, z = case.bit("y_is_positive"), case.bit("z_is_positive")
    case.given("within-size", (abs(a_y) <= size) & (abs(a_z) <= size))
    case.given("fits", fits_copies(links, [a_y, -a_y], y) & fits_copies(links, [a_z, -a_z], z))
    case.given("eta", eta_is_small(eta, t_1, a_z, z))
    case_1 = (y == _in_slab(a_y, -size, t_2)) | (z == _in_slab(a_z, t_1, t_2 - g))
    case_2 = (y == _in_slab(a_y, -size, t_2 - g)) | (
        z == _in_slab(a_z, -size, _larger(eta - t_1, t_2))
    )
    return {
        "forward": forward,
        "back, case 1": (g >= 0).implies(case_1),
        "back, case 2": (g < 0).implies(case_2),
    }


def _a_halfspace(case: Case) -> tuple[Number, Number, Number]:
    a_x, theta, size = map(case.number, ["a_x", "theta", "size"])
    case.given("within-size", abs(a_x) <= size)
    return a_x, theta, size


@claim("lv.theorem-3.wlog", place="Theorem 3, misread", expect="refuted")
def thresholds_can_be_clamped(case: Case) -> Truth:
    """Clamping a threshold to [-size, size] is a way to meet the proof's assumption."""
    a_x, theta, size = _a_halfspace(case)
    return (a_x >= theta) == (a_x >= -_larger(-_larger(theta, -size), -size))


@claim("lv.theorem-3.wlog.repaired", place="Theorem 3, proof", expect="proved")
def thresholds_can_be_raised(case: Case) -> Truth:
    """Raising a threshold to -size leaves its halfspace as it is, and Theorem 3 needs no more."""
    a_x, theta, size = _a_halfspace(case)
    return (a_x >= theta) == (a_x >= _larger(theta, -size))
