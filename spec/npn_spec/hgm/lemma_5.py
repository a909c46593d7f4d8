from npn_spec import Case, Truth, claim, named
from npn_spec.language.networks import Assignment, Input, Inputs, Unit


@named
def collapsed(f: Unit, i: Input, a: Assignment, w: Inputs, b: Assignment) -> Assignment:
    """`b` with W set as in `a`, but for x_i, which carries f_p(b)."""
    return b.taking(w, a).setting(i, f(a.taking(w, b)))


@named
def is_valid_on(f: Unit, i: Input, a: Assignment, w: Inputs, b: Assignment) -> Truth:
    """Equation (2), for the decomposition (x_i, a, W) and the example `b`."""
    return f(b) == f(collapsed(f, i, a, w, b))


@claim("hgm.lemma-5", place="Lemma 5", expect="proved", uses=["hgm.lemma-4"])
def one_input_can_stand_for_a_subtree(case: Case) -> Truth:
    """A justified input of a subtree can carry that subtree's output in its place."""
    f = case.network(given="monotone")
    g, i, w = case.unit("G"), case.input("i"), case.inputs("W")
    a, b = case.assignment("a"), case.assignment("b")
    case.given("subtree", w == g.inputs)
    case.given("member", w >= [i])
    case.given("justifying", f.is_justified(i, by=a))
    case.project(f, onto=w, at=a)
    return is_valid_on(f, i, a, w, b)
