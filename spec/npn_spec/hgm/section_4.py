"""The reductions that let the paper assume a monotone target over [0, 1]."""

from collections.abc import Iterator, Mapping

from npn.model.network.network import signals
from npn.model.network.normal_form import monotone_normal_form
from npn_spec import Case, Check, Truth, claim, run_claim
from npn_spec.claims import KernelClaim
from npn_spec.tasks import Task, table_of


@claim("hgm.section-4.scaling", place="Section 4", expect="proved")
def scaling_changes_only_numbers(case: Case) -> Truth:
    """Mapping an input's range to [0, 1], either way up, leaves a threshold unit one."""
    w, rest, threshold = case.number("w"), case.number("rest"), case.number("threshold")
    zero, one, x, scaled = (case.number(name) for name in ("zero", "one", "x", "scaled"))
    case.given("scaled", x == zero + scaled * (one - zero))
    new_weight, new_threshold = w * (one - zero), threshold - w * zero
    return (w * x + rest >= threshold) == (new_weight * scaled + rest >= new_threshold)


@claim("hgm.section-4.negation", place="Section 4", expect="proved")
def negations_move_down(case: Case) -> Truth:
    """A negative weight on a unit turns positive if that unit is negated, and made strict."""
    w, rest, threshold = case.number("w"), case.number("rest"), case.number("threshold")
    total, inner = case.number("inner_sum"), case.number("inner_threshold")
    before = (total >= inner).pick(-w, 0) + rest >= threshold
    after = (-total > -inner).pick(w, 0) + rest >= threshold + w
    return before == after


@claim("hgm.section-4.unate", place="Section 4", expect="proved")
def each_input_pushes_one_way(case: Case) -> Mapping[str, Truth]:
    """Whatever the signs of the weights, no input raises the output here and lowers it there."""
    f = case.network()
    x, a, b = case.input("x"), case.assignment("a"), case.assignment("b")
    a_0, a_1, b_0, b_1 = (f(p.setting(x, end)) for p in (a, b) for end in (0, 1))
    case.mostly(a_0 != a_1)
    return {
        "one direction": ~(~a_0 & a_1 & b_0 & ~b_1),
        "nothing new between the ends": (b_0 == b_1).implies(f(b) == b_0),
    }


@claim("hgm.section-4.justifying", place="Section 4", expect="proved")
def justified_inputs_rise(case: Case) -> Truth:
    """A row whose label changes when an input drops to 0 justifies that input, from 0 up to 1."""
    f = case.network(given="monotone")
    x, b = case.input("x"), case.assignment("b")
    case.given("relevant", f(b) != f(b.setting(x, 0)))
    return f(b.setting(x, 1)) & ~f(b.setting(x, 0))


@run_claim("hgm.section-4.normal-form", over=Task, place="Section 4")
def normal_form_is_equivalent(task: Task) -> Iterator[Check]:
    """On a sample's values, a network equals one without negative weights over [0, 1]."""
    target, table = task.target, table_of(task)
    form = monotone_normal_form(
        target, {name: set(c.tolist()) for name, c in table.columns.items()}
    )
    network = form.network
    weights = [weight for unit in network.units for weight in unit.weights.values()]
    yield Check(min(weights, default=0) >= 0, "no weight is negative")
    for number, row in enumerate(map(table.row, range(min(table.height, 8))), 1):
        scaled = form.normalise(row)
        same = signals(network, scaled)[network.output] == signals(target, row)[target.output]
        yield Check(same and all(0 <= v <= 1 for v in scaled.values()), f"row {number} is kept")


@claim("hgm.section-4.projection.input", place="Sections 2 and 4", expect="proved")
def a_fixed_input_moves_into_a_threshold(case: Case) -> Truth:
    """What an input adds at a fixed value can be taken off its parent's threshold instead."""
    f, x, p = case.network(), case.input("x"), case.assignment("p")
    moved = f.with_threshold(x.parent, x.parent.threshold - x.weight * p[x])
    return moved(p.setting(x, 0)) == f(p)


# It changes any number of thresholds at once, so it is in npn_proofs/counting/statements.py.
fixed_subtrees_move_into_thresholds = KernelClaim(
    id="hgm.section-4.projection.subtrees",
    place="Sections 2 and 4",
    summary="With any inputs fixed, each of them and each subtree that has no others moves into "
    "its parent's threshold. The same tree, with the weight 0 on those, computes the projection.",
    slow=False,
)


@run_claim(
    "hgm.section-4.projection",
    over=Task,
    place="Sections 2 and 4",
    uses=["hgm.section-4.projection.input", "hgm.section-4.projection.subtrees"],
)
def projections_are_networks(task: Task) -> Iterator[Check]:
    """`Network.project` fixes inputs of a nonoverlapping network, and leaves such a network."""
    target, table = task.target, table_of(task)
    fixed = dict(list(table.row(0).items())[::2])
    projection = target.project(fixed)
    yield Check(projection.is_nonoverlapping, "the projection is nonoverlapping")
    for number, row in enumerate(map(table.row, range(min(table.height, 8))), 1):
        expected = signals(target, row | fixed)[target.output]
        yield Check(signals(projection, row)[projection.output] == expected, f"row {number} agrees")
