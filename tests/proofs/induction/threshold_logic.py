"""Facts of threshold logic as a researcher would write them, each with a false twin after it."""

from npn_spec import ONES, ZEROS, claim, some_assignment

BITS = ["boolean"]


def one_unit(case, **how):
    f = case.network(**how)
    case.given("one-unit", f.is_bottom_level())
    return f


def formula(case):
    f = case.network()
    case.given("formula", f.all_units(lambda g: g.is_and() | g.is_or()))
    return f


def twins(name, domains=("boolean", "real")):
    """The body also takes whether it is to be the true one."""

    def decorate(body):
        return [
            claim(f"{name}.{is_true}", domains=domains)(lambda case, x=is_true: body(case, x))
            for is_true in (True, False)
        ]

    return decorate


@twins("swap")
def two_winners_cannot_swap_into_two_losers(case, is_true):
    f = one_unit(case) if is_true else case.network()
    p, q, W = case.assignment("p"), case.assignment("q"), case.inputs("W")
    return (f(p) & f(q)).implies(f(p.taking(W, q)) | f(q.taking(W, p)))


@twins("rotation")
def nor_can_three_losers_pass_inputs_round_into_three_winners(case, is_true):
    f, W = one_unit(case), case.inputs("W")
    p, q, r = (case.assignment(name) for name in "pqr")
    last = r.taking(W, p if is_true else ONES)
    return (f(p.taking(W, q)) & f(q.taking(W, r)) & f(last)).implies(f(p) | f(q) | f(r))


@twins("halves")
def two_complements_cannot_both_win_where_two_others_both_lose(case, is_true):
    f, V, W = one_unit(case), case.inputs("V"), case.inputs("W")
    wins = [f(ZEROS.taking(each, ONES)) for each in (V, f.inputs - V, W, f.inputs - W)]
    return (wins[0] & wins[1]).implies(wins[2] | (wins[3] & is_true))


@twins("trade", BITS)
def a_trade_keeps_a_winner(case, is_true):
    f, (p, q, r, s) = one_unit(case), (case.assignment(name) for name in "pqrs")
    is_fair = (lambda a, b: a == b) if is_true else (lambda a, b: a <= b)
    case.given("trade", f.inputs.all(lambda x: is_fair(p[x] + q[x], r[x] + s[x])))
    return (f(p) & f(q)).implies(f(r) | f(s))


@twins("gift")
def so_does_one_that_adds_to_it_if_no_weight_is_negative(case, is_true):
    f = one_unit(case, given="monotone")
    p, q, r = (case.assignment(name) for name in "pqr")
    case.given("gift", f.inputs.all(lambda x: p[x] + 2 * q[x] <= (3 if is_true else 4) * r[x]))
    return (f(p) & f(q)).implies(f(r))


@twins("mirror", ["real"])
def the_middle_of_a_point_and_its_mirror_goes_with_both(case, is_true):
    f, (p, q, r) = one_unit(case), (case.assignment(name) for name in "pqr")
    case.given("mirror", f.inputs.all(lambda x: (p[x] + q[x] == 1) & (2 * r[x] == 1)))
    return (~f(p) & (~f(q) | (not is_true))).implies(~f(r))


@twins("comparable")
def of_two_inputs_of_a_unit_one_is_the_stronger_everywhere(case, is_true):
    f = one_unit(case) if is_true else case.network()
    x, y, p, q = case.input("x"), case.input("y"), case.assignment("p"), case.assignment("q")

    def beats(first, second, at):
        return f(at.setting(first, 1).setting(second, 0)) & ~f(
            at.setting(first, 0).setting(second, 1)
        )

    return (x == y) | ~(beats(x, y, p) & beats(y, x, q))


@twins("projection")
def a_fixed_input_moves_into_its_parents_threshold(case, is_true):
    f, x, p = case.network(), case.input("x"), case.assignment("p")
    moved = f.with_threshold(x.parent, x.parent.threshold - (x.weight if is_true else 1))
    return moved(p.setting(x, 0)) == f(p.setting(x, 1))


@twins("matters", BITS)
def every_input_of_a_formula_matters(case, is_true):
    f = formula(case) if is_true else case.network(given="monotone")
    x = case.input("x")
    return some_assignment(lambda p: f.is_justified(x, by=p))


@twins("subtree", BITS)
def so_does_every_subtree(case, is_true):
    f, g = formula(case), case.unit("g")
    on, off = (ONES, ZEROS) if is_true else (ZEROS, ONES)
    return some_assignment(lambda p: f(p.taking(g.inputs, on)) & ~f(p.taking(g.inputs, off)))


@twins("ends", BITS)
def no_part_of_a_formula_is_constant(case, is_true):
    _, g = formula(case) if is_true else case.network(given="monotone"), case.unit("g")
    return g(ONES) & ~g(ZEROS)


@twins("chain")
def an_input_matters_if_it_does_to_a_subtree_that_matters(case, is_true):
    f, g, x = case.network(), case.unit("g"), case.input("x")
    p, q = case.assignment("p"), case.assignment("q")
    case.given("inside", g.inputs.has(x) & g.is_justified(x, by=p))
    if is_true:
        ends = [q.taking(g.inputs, p.setting(x, end)) for end in (0, 1)]
        case.given("outside", f(ends[0]) != f(ends[1]))
    return some_assignment(lambda r: f.is_justified(x, by=r))


TWINS = [each for each in list(globals().values()) if isinstance(each, list) and each is not BITS]
