"""Facts of threshold logic as a researcher would write them, each with a false twin after it."""

from npn_spec import ONES, ZEROS, claim, some_assignment, some_inputs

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


@twins("sums")
def a_swap_keeps_the_two_sums_together(case, is_true):
    f = one_unit(case) if is_true else case.network()
    p, q, W = case.assignment("p"), case.assignment("q"), case.inputs("W")
    return f.sum(p) + f.sum(q) == f.sum(p.taking(W, q)) + f.sum(q.taking(W, p))


@twins("lower-sums")
def so_it_does_in_a_bottom_unit_of_any_network(case, is_true):
    _, g = case.network(), case.unit("g")
    p, q, W = case.assignment("p"), case.assignment("q"), case.inputs("W")
    case.given("bottom", g.is_bottom_level())
    last = q.taking(W, p if is_true else ONES)
    return g.sum(p) + g.sum(q) == g.sum(p.taking(W, q)) + g.sum(last)


@twins("passing")
def a_unit_fires_past_its_threshold(case, is_true):
    _, g, p = case.network(), case.unit("g"), case.assignment("p")
    return (g.sum(p) > g.threshold if is_true else g.sum(p) >= g.threshold).implies(g(p))


@twins("modular")
def weight_is_modular(case, is_true):
    _, V, W = case.network(), case.inputs("V"), case.inputs("W")
    return (V | W).weight + ((V & W).weight if is_true else 0) == V.weight + W.weight


@twins("subset")
def a_subset_weighs_no_more(case, is_true):
    case.network(given="monotone" if is_true else None)
    V, W = case.inputs("V"), case.inputs("W")
    return (V <= W).implies(V.weight <= W.weight)


@twins("listed")
def a_listed_set_weighs_what_its_members_do(case, is_true):
    f, x, y = case.network(), case.input("x"), case.input("y")
    is_added = (f.inputs & [x, y]).weight == x.weight + y.weight
    return ((f.inputs & [x]).weight == x.weight) & (is_added | ((x == y) & is_true))


@twins("coalition")
def a_coalition_brings_its_weight(case, is_true):
    f, W = one_unit(case) if is_true else case.network(), case.inputs("W")
    return f.sum(ZEROS.taking(W, ONES)) == W.weight


@twins("winning-set", BITS)
def a_network_that_fires_has_a_winning_set(case, is_true):
    f, p = case.network(), case.assignment("p")
    return (f(p) | (not is_true)).implies(some_inputs(lambda W: f(ZEROS.taking(W, ONES))))


@twins("half")
def some_set_has_half_of_the_weight(case, is_true):
    f, V = case.network(), case.inputs("V")
    share = 2 if is_true else 1
    return some_inputs(
        lambda W: ((W == V) | (f.inputs - V == W)) & (share * W.weight >= f.inputs.weight)
    )


@twins("involution")
def the_dual_of_the_dual_is_the_network(case, is_true):
    f, p = case.network(), case.assignment("p")
    return (f.dual().dual() if is_true else f.dual())(p) == f(p)


@twins("dual-monotone")
def the_dual_of_a_monotone_network_is_monotone(case, is_true):
    f, p = case.network(given="monotone" if is_true else None), case.assignment("p")
    return f.dual()(p).implies(f.dual()(p.taking(case.inputs("W"), ONES)))


@twins("dual-ordered")
def so_it_is_between_any_two_ordered_assignments(case, is_true):
    f, p, q = case.network(given="monotone"), case.assignment("p"), case.assignment("q")
    case.given("ordered", f.inputs.all(lambda x: p[x] <= q[x] if is_true else p[x] >= q[x]))
    return f.dual()(p).implies(f.dual()(q))


@twins("dual-fixing")
def to_fix_an_input_of_the_dual_is_to_fix_it_the_other_way(case, is_true):
    f, x, p = case.network(), case.input("x"), case.assignment("p")
    return f.dual().fixing(x, 1).dual()(p) == f.fixing(x, 0 if is_true else 1)(p)


@twins("dual-gate", BITS)
def the_dual_of_an_and_is_an_or(case, is_true):
    f, x, p = one_unit(case), case.input("x"), case.assignment("p")
    case.given("gate", f.is_and() if is_true else f.is_or())
    return f.dual().fixing(x, 1)(p)


@twins("two-changes")
def more_weight_and_a_lower_threshold_keep_it_firing(case, is_true):
    f, x, g = case.network(given="monotone"), case.input("x"), case.unit("g")
    p, step = case.assignment("p"), -1 if is_true else 1
    return f(p).implies(f.with_weight(x, x.weight + 1).with_threshold(g, g.threshold + step)(p))


@twins("two-changes-of-a-unit")
def so_they_do_at_a_unit(case, is_true):
    f, g = case.network(given="monotone"), case.unit("g")
    p, step = case.assignment("p"), -1 if is_true else 1
    return f(p).implies(f.with_weight(g, g.weight + 1).with_threshold(g, g.threshold + step)(p))


@twins("idle")
def an_input_without_weight_is_never_justified(case, is_true):
    f, x, p = case.network(), case.input("x"), case.assignment("p")
    return ~f.with_weight(x, 0 if is_true else 1).is_justified(x, by=p)


def coalition(members):
    return ZEROS.taking(members, ONES)


@twins("replacement", BITS)
def a_heavier_player_can_replace_a_lighter_one(case, is_true):
    f, x, y, W = one_unit(case), case.input("x"), case.input("y"), case.inputs("W")
    case.given("heavier", x.weight >= y.weight if is_true else x.weight <= y.weight)
    case.given("member", W.has(y) & ~W.has(x))
    return f(coalition(W)).implies(f(coalition((W - [y]) | [x])))


@twins("majority", BITS)
def two_disjoint_coalitions_cannot_both_win(case, is_true):
    f, V, W = one_unit(case, given="monotone"), case.inputs("V"), case.inputs("W")
    quota, all_votes = 2 * f.threshold, f.inputs.weight
    case.given("disjoint", (V & W).size == 0)
    case.given("quota", quota > all_votes if is_true else quota >= all_votes)
    return ~(f(coalition(V)) & f(coalition(W)))


@twins("dual-matters", BITS)
def each_input_of_a_formulas_dual_matters(case, is_true):
    f, x = formula(case) if is_true else case.network(), case.input("x")
    return some_assignment(lambda p: f.dual().is_justified(x, by=p))


TWINS = [each for each in list(globals().values()) if isinstance(each, list) and each is not BITS]
