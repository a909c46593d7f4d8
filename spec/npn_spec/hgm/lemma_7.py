from npn_spec import Case, Truth, claim


@claim("hgm.lemma-7", place="Lemma 7", expect="proved")
def stronger_sibling_matters_too(case: Case) -> Truth:
    """Where the weaker of two siblings can change the output, so can the stronger."""
    f = case.network(given="monotone")
    i, j, p = case.input("i"), case.input("j"), case.assignment("p")
    f_p = case.project(f, onto=[i, j], at=p)
    case.given("siblings", i.is_sibling_of(j))
    case.given("influence", i.weight >= j.weight)
    case.given("depends-on-j", f_p.depends_on(j))
    return f_p.depends_on(i)
