from npn_spec import Case, Truth, claim


@claim("hgm.lemma-10", place="Lemma 10", expect="proved", uses=["hgm.lemma-4"])
def only_a_sibling_reshapes_a_projection(case: Case) -> Truth:
    """Only a sibling can turn one non-constant projection onto siblings into another."""
    f = case.network(given="monotone")
    i, j, w = case.input("i"), case.input("j"), case.inputs("W")
    q1, q2 = case.assignment("q1"), case.assignment("q2")
    f_q1, f_q2 = case.project(f, onto=w, at=q1), case.project(f, onto=w, at=q2)
    case.given("bottom-level", i.parent.is_bottom_level())
    case.given("most-influential", i.is_most_influential())
    case.given("only-siblings", (w >= [i]) & (w <= i.parent.children))
    others = f.inputs - [j]
    case.given("differ-only-on-j", (w <= others) & q2.coincides(q1, on=others))
    case.given("non-constant", ~f_q1.is_constant() & ~f_q2.is_constant())
    case.given("different", ~f_q1.equals(f_q2))
    return j.is_sibling_of(i)
