"""The argument for the repaired Theorem 1, as far as it is checked. docs/algorithm.md has it all.

Each claim here is about one network. What is still assumed speaks of other networks, built from
that one, and the language cannot say that there is such a network.
"""

from collections.abc import Mapping

from npn_spec import Case, Truth, claim
from npn_spec.claims import cited
from npn_spec.hgm.figures import condition_3, condition_4
from npn_spec.hgm.lemma_5 import collapsed, is_valid_on
from npn_spec.hgm.lemma_9 import is_non_trivial
from npn_spec.hgm.lemma_11 import differ

_PLACE = "Theorem 1, proof"


@claim("hgm.theorem-1.step.bottom", place=_PLACE, expect="proved", slow=True)
def there_is_an_input_to_start_from(case: Case) -> Truth:
    """Every unit holds a bottom-level unit, and that has a most influential input."""
    case.network()
    g = case.unit("G")
    case.by_induction(on=g)
    return g.inputs.any(lambda i: i.parent.is_bottom_level() & i.is_most_influential())


@claim("hgm.theorem-1.step.overruling", place=_PLACE, expect="proved", slow=True)
def an_overruling_bit_makes_a_gate(case: Case) -> Mapping[str, Truth]:
    """If a boolean x_i overrules its parent, that is x_i OR, or x_i AND, itself with x_i fixed."""
    case.network(given="monotone")
    i, p = case.input("i"), case.assignment("p")
    case.given("boolean", i.is_boolean())
    g, is_on = i.parent, p[i] == 1
    return {
        "or": (~condition_3(i)).implies(g(p) == (is_on | g.fixing(i, 0)(p))),
        "and": (~condition_4(i)).implies(g(p) == (is_on & g.fixing(i, 1)(p))),
    }


@claim("hgm.theorem-1.step.pair", place=_PLACE, expect="proved", slow=True, uses=["hgm.lemma-5"])
def a_unit_of_two_is_found_as_a_pair(case: Case) -> Mapping[str, Truth]:
    """A unit with just two inputs below it, in a larger network, gives a decomposition."""
    f = case.network(given="monotone")
    i, j, a, b = case.input("i"), case.input("j"), case.assignment("a"), case.assignment("b")
    w = i.parent.inputs
    case.given("two-inputs", (w == [i, j]) & (i != j))
    case.given("several-units", w != f.inputs)
    case.given("justifying", f.is_justified(i, by=a))
    return {"valid": is_valid_on(f, i, a, w, b), "non-trivial": is_non_trivial(f, i, w)}


@claim("hgm.theorem-1.step.loops", place=_PLACE, expect="proved", slow=True)
def figure_8_makes_progress(case: Case) -> Mapping[str, Truth]:
    """In Figure 8, a move leaves p and q differing on fewer inputs, and an added input is new."""
    f = case.network()
    j, w = case.input("j"), case.inputs("W")
    p, q, c = case.assignment("p"), case.assignment("q"), case.assignment("c")
    case.given("disagreement", p[j] != q[j])
    moved = p.taking([j], q)
    before = f.inputs.where(lambda x: p[x] != q[x])
    after = f.inputs.where(lambda x: moved[x] != q[x])
    return {
        "a move removes a disagreement": (after <= before) & before.has(j) & ~after.has(j),
        "an input that is added was not in W": differ(f, w, moved, p, c).implies(~w.has(j)),
    }


@claim("hgm.theorem-1.step.halves", place=_PLACE, expect="proved", slow=True)
def the_halves_compose(case: Case) -> Mapping[str, Truth]:
    """On a row where a decomposition is valid, the outer half of the inner half gives the label.

    Both are projections, of which the outer reads only x_i and what is outside W.
    """
    f = case.network()
    i, w, a, b = case.input("i"), case.inputs("W"), case.assignment("a"), case.assignment("b")
    case.given("member", w >= [i])
    case.given("valid", is_valid_on(f, i, a, w, b))
    outer_inputs = (f.inputs - w) | [i]
    inner = f(a.taking(w, b))
    outer = f(a.taking(outer_inputs, b.setting(i, inner)))
    case.consider(collapsed(f, i, a, w, b))
    return {"the label": outer == f(b), "read once": (outer_inputs & w) == [i]}


proof = cited(
    "hgm.theorem-1.repaired.proof",
    place="Theorem 1",
    summary="The repaired algorithm ends, and fits every sample of every nonoverlapping network.",
    reason="not proved by machine. It assumes that (1) a projection of a network is a network; "
    "(2) splitting a gate off a unit gives an equal network, and that ends; (3) networks for two "
    "halves join into one, and the recursion ends; and (4) the steps under hgm.theorem-1.step "
    "join with Lemmas 9 and 11 as the manual says",
)
