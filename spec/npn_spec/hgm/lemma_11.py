"""Figure 8, by the invariants of its two loops.

Outer loop: W holds x_i and only siblings of it. Inner loop: f_p and f_q are non-constant and
differ at c. Each move makes p and q agree on one more input, so the inner loop ends; by the
clauses below it can end only by adding a sibling. So the outer loop ends with a valid W.
"""

from collections.abc import Mapping

from npn_spec import ONES, ZEROS, Case, Truth, claim, named
from npn_spec.hgm.figures import condition_3, condition_4
from npn_spec.hgm.lemma_5 import collapsed, is_valid_on
from npn_spec.hgm.lemma_9 import is_non_trivial
from npn_spec.language.networks import Assignment, Input, Inputs, Unit


@named
def varies(f: Unit, w: Inputs, p: Assignment) -> Truth:
    """Figure 8's test that f_p is not constant."""
    return f(p.taking(w, ONES)) & ~f(p.taking(w, ZEROS))


@named
def differ(f: Unit, w: Inputs, p: Assignment, q: Assignment, c: Assignment) -> Truth:
    return f(p.taking(w, c)) != f(q.taking(w, c))


@named
def separating_point(f: Unit, i: Input, a: Assignment, w: Inputs, b: Assignment) -> Assignment:
    """Step 3b's c."""
    return b.when(differ(f, w, a, b, b), otherwise=collapsed(f, i, a, w, b))


@claim(
    "hgm.lemma-11",
    place="Lemma 11",
    expect="proved",
    uses=["hgm.lemma-5", "hgm.lemma-10"],
    domains=["real"],
)
def figure_8_decomposes(case: Case) -> Mapping[str, Truth]:
    """If condition (3) or (4) fails, each step of Figure 8 keeps the invariants of its loops.

    It adds only siblings, always has a step to take, and never holds a trivial W. That the loops
    end is not part of this claim.
    """
    f = case.network(given="monotone")
    i, j, w = case.input("i"), case.input("j"), case.inputs("W")
    a, b = case.assignment("a"), case.assignment("b")
    p, q, c = case.assignment("p"), case.assignment("q"), case.assignment("c")
    case.given("bottom-level", i.parent.is_bottom_level())
    case.given("several-units", i.parent.inputs != f.inputs)  # assumed at the end of Section 4
    case.given("most-influential", i.is_most_influential())
    case.given("non-boolean", ~i.is_boolean())
    case.given("overrules", ~condition_3(i) | ~condition_4(i))
    case.given("justifying", f.is_justified(i, by=a))
    case.given("only-siblings", (w >= [i]) & (w <= i.parent.children))

    @named
    def invariant(p: Assignment, q: Assignment, c: Assignment) -> Truth:
        return varies(f, w, p) & varies(f, w, q) & differ(f, w, p, q, c)

    is_invalid, in_loop = ~is_valid_on(f, i, a, w, b), invariant(p, q, c)
    case.mostly((i.parent.children != [i]) & in_loop)
    # The invariant is symmetric in p and q, so step 3c.i stands for step 3c.ii too.
    p_moved, q_moved = p.taking([j], q), q.taking([j], p)
    moves, adds = in_loop & varies(f, w, p_moved), differ(f, w, p_moved, p, c)
    return {
        "an invalid row starts the inner loop": is_invalid.implies(
            invariant(a, b, separating_point(f, i, a, w, b))
        ),
        "a move keeps the invariant": (moves & ~adds).implies(invariant(p_moved, q, c)),
        "only a sibling is added": (moves & adds).implies(j.is_sibling_of(i)),
        "p and q differ on a sibling": in_loop.implies(~p.coincides(q, on=i.parent.children - w)),
        "a sibling is never stuck": (in_loop & j.is_sibling_of(i)).implies(
            varies(f, w, p_moved) | varies(f, w, q_moved)
        ),
        "non-trivial": is_non_trivial(f, i, w),
    }
