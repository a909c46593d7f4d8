from collections.abc import Mapping

from npn_spec import Case, Truth, claim
from npn_spec.hgm.figures import AND, OR, condition_3, condition_4, corners, sibling_test


def _verdict_is_right(case: Case, pattern: str) -> Mapping[str, Truth]:
    f = case.network(given="monotone")
    i, j, p = case.input("i"), case.input("j"), case.assignment("p")
    case.given("bottom-level", i.parent.is_bottom_level())
    case.given("most-influential", i.is_most_influential())
    if pattern == OR:
        case.given("condition-3", condition_3(i))
        case.given("computes-or", (i != j) & corners(f, i, j, p, OR))
    else:
        case.given("condition-4", condition_4(i))
        case.given("computes-and", (i != j) & corners(f, i, j, p, AND))
    says_siblings = sibling_test(f, i, j, p, pattern)
    return {
        "a sibling passes": i.is_sibling_of(j).implies(says_siblings),
        "only a sibling passes": says_siblings.implies(i.is_sibling_of(j)),
    }


@claim("hgm.lemma-8", place="Lemma 8", expect="proved", uses=["hgm.lemma-7"])
def or_sibling_test_is_right(case: Case) -> Mapping[str, Truth]:
    """Under condition (3), Figure 6 tells the siblings of x_i from other inputs."""
    return _verdict_is_right(case, OR)


@claim("hgm.lemma-8.dual", place="after Lemma 8", expect="proved", uses=["hgm.lemma-7"])
def and_sibling_test_is_right(case: Case) -> Mapping[str, Truth]:
    """Under condition (4), the dual of Figure 6 tells the siblings of x_i from other inputs."""
    return _verdict_is_right(case, AND)
