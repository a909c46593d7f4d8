"""The default learner, which is this project's variation on the paper's algorithm."""

from collections.abc import Iterator

from npn_spec import ONES, ZEROS, Case, Check, Task, Truth, claim, run_claim
from npn_spec.invariants.queries import query_checks
from npn_spec.invariants.recursion import decomposition_checks, unit_checks
from npn_spec.traces import frugal_trace, is_learned_in


@claim("hgm.frugal.overruling", place="the default learner", expect="proved", domains=["real"])
def only_insiders_are_overruled(case: Case) -> Truth:
    """If inputs of a subtree overrule a justified input both ways, it is in that subtree too."""
    f = case.network(given="monotone")
    g, y, w, a = case.unit("G"), case.input("y"), case.inputs("W"), case.assignment("a")
    off, on = a.setting(y, 0), a.setting(y, 1)
    case.given("subtree", w <= g.inputs)
    case.given("justifying", f(on) & ~f(off))
    case.given("overrules", f(off.taking(w, ONES)) & ~f(on.taking(w, ZEROS)))
    return g.inputs.has(y)


@run_claim("hgm.frugal", over=Task, place="the default learner", uses=["hgm.theorem-1.repaired"])
def the_default_learner_keeps_the_invariants(task: Task) -> Iterator[Check]:
    """The default learner fits every sample, with sound queries, decompositions and units."""
    trace = frugal_trace(task)
    yield is_learned_in(task, trace)
    for checks in (query_checks, decomposition_checks, unit_checks):
        yield from checks(task, trace)
