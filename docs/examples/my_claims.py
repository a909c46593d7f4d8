from npn_spec import ONES, claim


@claim("my.raising")
def raising_inputs_keeps_it_firing(case):
    """If the network fires, it still does with some inputs raised to 1."""
    f = case.network(given="monotone")
    p, raised = case.assignment("p"), case.inputs("W")
    case.given("fires", f(p))
    return f(p.taking(raised, ONES))
