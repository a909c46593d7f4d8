from npn_spec import Case, Truth, claim


@claim("hgm.lemma-4", place="Lemma 4", expect="proved")
def projection_reveals_a_subnetwork(case: Case) -> Truth:
    """With every input outside a unit's subtree fixed, the network is constant or is that unit."""
    f = case.network(given="monotone")
    g, w, p = case.unit("G"), case.inputs("W"), case.assignment("p")
    case.given("subtree", w == g.inputs)
    f_p = case.project(f, onto=w, at=p)
    return f_p.is_constant() | f_p.equals(g)
