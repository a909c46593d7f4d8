from collections.abc import Mapping

from npn_spec import Case, Truth, claim, named
from npn_spec.hgm.figures import condition_3, condition_4, joins_as_printed, joins_repaired
from npn_spec.hgm.lemma_5 import is_valid_on
from npn_spec.language.networks import Input, Inputs, Unit

_USES = ["hgm.lemma-5", "hgm.lemma-7", "hgm.lemma-8", "hgm.lemma-8.dual"]


def _premises(case: Case) -> tuple[Unit, Input]:
    f = case.network(given="monotone")
    i = case.input("i")
    case.given("bottom-level", i.parent.is_bottom_level())
    case.given("several-units", i.parent.inputs != f.inputs)
    case.given("most-influential", i.is_most_influential())
    case.given("condition-3", condition_3(i))
    case.given("condition-4", condition_4(i))
    return f, i


@named
def is_non_trivial(f: Unit, i: Input, w: Inputs) -> Truth:
    return (w != f.inputs) & ((w != [i]) | ~i.is_boolean())


@claim("hgm.lemma-9", place="Lemma 9", expect="refuted", uses=_USES)
def figure_7_decomposes(case: Case) -> Mapping[str, Truth]:
    """Under conditions (3) and (4), Figure 7 returns a valid, non-trivial decomposition.

    The sample is any that holds `b` and the assignments `a`, which justify each input.
    """
    f, i = _premises(case)
    a, b = case.assignment_for_each_input("a"), case.assignment("b")
    case.given("justifying", f.inputs.all(lambda x: f.is_justified(x, by=a[x])))

    @named
    def joins(j: Input) -> Truth:
        return joins_as_printed(f, i, j, a[j])

    @named
    def group() -> Inputs:
        """Figure 7's W."""
        return f.inputs.where(lambda j: (j == i) | joins(j))

    w = group()
    return {"valid": is_valid_on(f, i, a[i], w, b), "non-trivial": is_non_trivial(f, i, w)}


def _finds_the_siblings(case: Case, f: Unit, i: Input, *, repaired: bool) -> Mapping[str, Truth]:
    """x_j is any other input, so the first clause says that W is the children of x_i's parent."""
    j = case.input("j")
    a_i, a_j, b = case.assignment("a_i"), case.assignment("a_j"), case.assignment("b")
    case.given("justifying", f.is_justified(i, by=a_i) & f.is_justified(j, by=a_j))
    case.mostly(i != j)
    joins = (joins_repaired if repaired else joins_as_printed)(f, i, j, a_j)
    w = i.parent.children
    return {
        "exactly the siblings join": (i != j).implies(joins == i.is_sibling_of(j)),
        "valid": is_valid_on(f, i, a_i, w, b),
        "non-trivial": is_non_trivial(f, i, w),
    }


@claim("hgm.lemma-9.boolean", place="Lemma 9", expect="proved", uses=_USES, domains=["real"])
def figure_7_is_right_for_a_boolean_input(case: Case) -> Mapping[str, Truth]:
    """Lemma 9 holds as printed if x_i is boolean."""
    f, i = _premises(case)
    case.given("boolean", i.is_boolean())
    return _finds_the_siblings(case, f, i, repaired=False)


@claim("hgm.lemma-9.repaired", place="Lemma 9", expect="proved", uses=_USES)
def repaired_figure_7_is_right(case: Case) -> Mapping[str, Truth]:
    """Lemma 9 holds once Figure 7 also takes each x_j whose four corners show x_i alone."""
    f, i = _premises(case)
    return _finds_the_siblings(case, f, i, repaired=True)
