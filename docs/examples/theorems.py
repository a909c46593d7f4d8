"""Theorems about nonoverlapping networks, each proved for every size. See docs/claims.md."""

from npn_spec import ONES, ZEROS, claim, named, some_assignment


@claim("my.unate", expect="proved")
def each_input_pushes_one_way(case):
    """No input turns a network on at one assignment, and off at another."""
    f, x = case.network(), case.input("x")
    p, q = case.assignment("p"), case.assignment("q")
    case.given("turns-on", ~f(p.setting(x, 0)) & f(p.setting(x, 1)))
    return f(q.setting(x, 0)).implies(f(q.setting(x, 1)))


@claim("my.one-bit", expect="proved")
def a_subtree_acts_through_its_output(case):
    """The rest of a network sees a subtree only through its output, whatever the signs."""
    f, g = case.network(), case.unit("G")
    p, q = case.assignment("p"), case.assignment("q")
    case.given("same-output", g(p) == g(q))
    return f(p.taking(g.inputs, q)) == f(p)


@claim("my.nested", expect="proved")
def units_are_nested_or_disjoint(case):
    """The inputs of two units are nested or disjoint."""
    case.network()
    g, h = case.unit("G").inputs, case.unit("H").inputs
    return (g <= h) | (h <= g) | ((g & h) == [])


@claim("my.justified-above", expect="proved")
def justifying_reaches_every_unit_above(case):
    """An assignment that justifies an input does so for every unit above it."""
    f, g, x, p = case.network(), case.unit("G"), case.input("x"), case.assignment("p")
    case.given("justifying", f.is_justified(x, by=p))
    case.given("above", g.inputs.has(x))
    return g.is_justified(x, by=p)


@named
def is_minterm(f, ones):
    p = ZEROS.taking(ones, ONES)
    return f(p) & ones.all(lambda x: ~f(p.setting(x, 0)))


@named
def is_maxterm(f, zeros):
    p = ONES.taking(zeros, ZEROS)
    return ~f(p) & zeros.all(lambda x: f(p.setting(x, 1)))


@claim("my.terms-meet", expect="proved")
def every_minterm_meets_every_maxterm(case):
    """In a monotone network, every minterm has an input in common with every maxterm."""
    f, ones, zeros = case.network(given="monotone"), case.inputs("S"), case.inputs("T")
    case.given("minterm", is_minterm(f, ones))
    case.given("maxterm", is_maxterm(f, zeros))
    return ones.any(zeros.has)


@named
def is_formula(g):
    return g.all_units(lambda unit: unit.is_and() | unit.is_or())


@claim("my.two-critical", expect="proved", domains=["boolean"])
def two_inputs_meet_at_one_kind_of_gate(case):
    """In a formula, two inputs that can each turn it off at once cannot each turn it on at once."""
    case.network()
    g, x, y = case.unit("G"), case.input("x"), case.input("y")
    p, q = case.assignment("p"), case.assignment("q")
    case.by_induction(on=g)
    case.given("formula", is_formula(g))
    case.given("each-turns-off", g(p) & ~g(p.setting(x, 0)) & ~g(p.setting(y, 0)))
    case.given("each-turns-on", ~g(q) & g(q.setting(x, 1)) & g(q.setting(y, 1)))
    case.consider(g.toward(x), g.toward(y))
    return x == y


@claim("my.meet-once", expect="proved", domains=["boolean"], uses=["my.two-critical"])
def terms_of_a_formula_meet_once(case):
    """In a tree of ANDs and ORs, a minterm and a maxterm have exactly one input in common."""
    f, ones, zeros = case.network(given="monotone"), case.inputs("S"), case.inputs("T")
    case.given("formula", is_formula(f))
    case.given("terms", is_minterm(f, ones) & is_maxterm(f, zeros))
    case.consider(ZEROS.taking(ones, ONES), ONES.taking(zeros, ZEROS))
    return (ones & zeros).size == 1


@claim("my.meet-once.thresholds", expect="refuted", domains=["boolean"])
def terms_of_any_network_meet_once(case):
    """The same holds for any monotone network."""
    f, ones, zeros = case.network(given="monotone"), case.inputs("S"), case.inputs("T")
    case.given("terms", is_minterm(f, ones) & is_maxterm(f, zeros))
    return (ones & zeros).size == 1


@claim("my.justifiable", expect="proved")
def an_input_that_matters_can_be_justified(case):
    """An input on which a network depends has a justifying assignment."""
    f, x, p, q = case.network(), case.input("x"), case.assignment("p"), case.assignment("q")
    case.given("depends", f(p) != f(p.taking([x], q)))
    return some_assignment(lambda a: f.is_justified(x, by=a))


@claim("my.heavier", expect="proved")
def raising_a_weight_keeps_it_firing(case):
    """A monotone network that fires still does if the weight of an input or a unit is raised."""
    f, x, g = case.network(given="monotone"), case.input("x"), case.unit("G")
    p, more = case.assignment("p"), case.number("more")
    case.given("raised", more >= 0)
    case.given("fires", f(p))
    return {
        "of an input": f.with_weight(x, x.weight + more)(p),
        "of a unit": f.with_weight(g, g.weight + more)(p),
    }
