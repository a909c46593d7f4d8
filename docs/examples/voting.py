"""Two theorems on weighted voting, each with a false twin. They count assignments."""

from npn_spec import claim, count_assignments

BITS = ["boolean"]


def wins_with(f, x):
    return count_assignments(lambda p: f(p) & (p[x] == 1))


def chow(case, *, compares_winners):
    f, g = case.network(), case.another_network("g")
    case.given("units", f.is_bottom_level() & g.is_bottom_level())
    case.given("each-input", f.inputs.all(lambda x: wins_with(f, x) == wins_with(g, x)))
    if compares_winners:
        case.given("winners", count_assignments(f) == count_assignments(g))
    p = case.assignment("p")
    return f(p) == g(p)


@claim("my.chow", domains=BITS)
def its_chow_parameters_fix_a_unit(case):
    """Two units are one function if they win as often, in all and with each input."""
    return chow(case, compares_winners=True)


@claim("my.chow.fewer", domains=BITS, expect="refuted")
def the_number_of_winners_is_needed(case):
    """Two units are one function if they win as often with each input."""
    return chow(case, compares_winners=False)


def powers(case):
    """Two voters, and for each the number of assignments in which it decides."""
    f, x, y = case.network(given="monotone"), case.input("x"), case.input("y")
    case.given("unit", f.is_bottom_level())

    def power(voter):
        return count_assignments(lambda p: f.is_justified(voter, by=p))

    return x, y, power(x), power(y)


@claim("my.banzhaf", domains=BITS)
def power_rises_with_weight(case):
    """A voter with at least as much weight has at least as much Banzhaf power."""
    x, y, of_x, of_y = powers(case)
    return (x.weight >= y.weight).implies(of_x >= of_y)


@claim("my.banzhaf.strictly", domains=BITS, expect="refuted")
def but_not_strictly(case):
    """A voter with more weight has more Banzhaf power."""
    x, y, of_x, of_y = powers(case)
    return (x.weight > y.weight).implies(of_x > of_y)
