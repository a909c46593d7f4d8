"""From QUADRANT to the 2-cascade.

A sample can be of any size, yet two examples settle the way back: if neither of two quadrants
fits it, the first is wrong on some y and the second on some z.
"""

from collections.abc import Iterator, Mapping
from itertools import product

from npn.errors import NoFit
from npn.reductions import Examples, cascade_examples
from npn.reductions.numbers import label_of_copy, theorem_2_links
from npn.training.fit import fit
from npn_spec import Case, Check, Truth, claim, run_claim
from npn_spec.language.logic import Number, all_of
from npn_spec.lv import brute_force
from npn_spec.lv.cascades import any_cascade, fits_copies


def _a_quadrant_and_an_example(case: Case) -> tuple[Number, ...]:
    a_x, b_x, theta_1, theta_2, big_a, big_b = map(
        case.number, ["a_x", "b_x", "theta1", "theta2", "A", "B"]
    )
    case.given("large-enough", (abs(a_x) < big_a) & (abs(b_x) < big_b))
    return a_x, b_x, theta_1, theta_2, big_a, big_b


def eta_is_small(eta: Number, theta_1: Number, a_z: Number, is_positive: Truth) -> Truth:
    return (eta > 0) & (is_positive & (a_z < theta_1)).implies(eta <= theta_1 - a_z)


@claim(
    "lv.theorem-2",
    place="Theorem 2",
    expect="proved",
    uses=["lv.theorem-1.reduction", "lv.theorem-1.source"],
)
def a_cascade_fits_just_if_a_quadrant_does(case: Case) -> Mapping[str, Truth]:
    """A quadrant for S gives a 2-cascade for T, and any 2-cascade for T a quadrant for S."""
    a_x, b_x, theta_1, theta_2, big_a, big_b = _a_quadrant_and_an_example(case)
    built = theorem_2_links(theta_1, theta_2, big_a, big_b)
    forward = fits_copies(built, [a_x, b_x], (a_x >= theta_1) & (b_x >= theta_2))

    n_1, n_2 = links = any_cascade(case, 2)
    t_1, t_2, g = n_1.threshold, n_2.threshold, n_2.chain
    a_y, b_y, a_z, b_z, eta = map(case.number, ["a_y", "b_y", "a_z", "b_z", "eta"])
    y, z = case.bit("y_is_positive"), case.bit("z_is_positive")
    case.given("fits", fits_copies(links, [a_y, b_y], y) & fits_copies(links, [a_z, b_z], z))
    case.given("eta", eta_is_small(eta, t_1, a_z, z))
    case_1 = (y == (b_y >= t_2)) | (z == (a_z >= t_1) & (b_z >= t_2 - g))
    case_2 = (y == (b_y >= t_2 - g)) | (z == (-a_z >= eta - t_1) & (b_z >= t_2))
    return {
        "forward": forward,
        "back, case 1": (g >= 0).implies(case_1),
        "back, case 2": (g < 0).implies(case_2),
    }


@claim("lv.theorem-2.quadrant", place="Theorem 2, proof", expect="proved")
def a_quadrant_fits_the_copies_too(case: Case) -> Truth:
    """A quadrant for S gives a quadrant for T as well."""
    a_x, b_x, theta_1, theta_2, big_a, big_b = _a_quadrant_and_an_example(case)
    c, d = big_a + abs(theta_1), big_b + abs(theta_2)

    def inside(u: int, v: int) -> Truth:
        return (a_x + 2 * c * u - c * v >= theta_1) & (b_x - d * u + 2 * d * v >= theta_2)

    return all_of(
        inside(*added) == (inside(0, 0) if (own := label_of_copy(added)) is None else own)
        for added in product((0, 1), repeat=2)
    )


@run_claim(
    "lv.corollary-1", over=range(1, 4), place="Corollary 1", expect="bounded", uses=["lv.theorem-2"]
)
def two_units_fit_just_if_a_quadrant_does(n: int) -> Iterator[Check]:
    """Some net of at most two units fits T just if a quadrant fits S, for each truth table S."""
    units = brute_force.threshold_functions(n)
    quadrants = {tuple(map(min, first, second)) for first, second in product(units, repeat=2)}
    for labels in brute_force.functions_up_to_symmetry(n):
        try:
            fit(*cascade_examples(Examples(brute_force.rows(n), labels)), "smallest", units=2)
            is_yes = True
        except NoFit:
            is_yes = False
        yield Check(is_yes == (labels in quadrants), f"the answers agree for {labels}")
