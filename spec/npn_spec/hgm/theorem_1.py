"""The algorithm as a whole: as printed, with each repair alone, and with both."""

from collections.abc import Iterator
from itertools import pairwise

from npn.data.codes import Codes
from npn.learner.decomposition import Decomposition
from npn.learner.events import Invoked
from npn.learner.paper.candidates import pairs
from npn.learner.paper.printed import printed_candidates
from npn.learner.paper.sibling_growth import find_decomp_2
from npn.learner.paper.sibling_tests import find_decomp_1
from npn.learner.problem import Problem
from npn_spec import Check, Task, run_claim
from npn_spec.claims import cited
from npn_spec.tasks import table_of
from npn_spec.traces import is_learned_in, repaired_trace, run_with

_HALF_REPAIRED = "This is the algorithm with only one of its two repairs, not the theorem"


@run_claim(
    "hgm.theorem-1",
    over=Task,
    place="Theorem 1's algorithm, as printed",
    expect="refuted",
    uses=["hgm.lemma-9"],
    caveat="This is the algorithm as printed, not the theorem: see hgm.theorem-1.repaired",
)
def printed_algorithm_learns(task: Task) -> Iterator[Check]:
    """The algorithm as printed (Figures 4 to 8) fits every sample of a nonoverlapping network."""
    yield is_learned_in(task, run_with(task, printed_candidates))


@run_claim(
    "hgm.theorem-1.without-pairs",
    over=Task,
    place="before Lemma 9",
    expect="refuted",
    caveat=_HALF_REPAIRED,
)
def pair_tests_can_be_left_out(task: Task) -> Iterator[Check]:
    """With Figure 7 repaired, Figure 8 makes tests of pairs unnecessary."""

    def candidates(problem: Problem, justifying: Codes) -> Iterator[Decomposition]:
        for i in range(len(problem)):
            yield find_decomp_1(problem, justifying, i)
            yield find_decomp_2(problem, justifying, i)

    yield is_learned_in(task, run_with(task, candidates))


@run_claim(
    "hgm.theorem-1.pairs-only",
    over=Task,
    place="Theorem 1",
    expect="refuted",
    caveat=_HALF_REPAIRED,
)
def pair_tests_are_enough(task: Task) -> Iterator[Check]:
    """Adding tests of pairs mends the algorithm, with Figure 7 left as printed."""

    def candidates(problem: Problem, justifying: Codes) -> Iterator[Decomposition]:
        yield from printed_candidates(problem, justifying)
        yield from pairs(problem, justifying)

    yield is_learned_in(task, run_with(task, candidates))


@run_claim(
    "hgm.theorem-1.repaired",
    over=Task,
    place="Theorem 1",
    uses=["hgm.corollary-1", "hgm.lemma-6", "hgm.lemma-9.repaired", "hgm.lemma-11"],
)
def repaired_algorithm_learns(task: Task) -> Iterator[Check]:
    """With both repairs, the algorithm fits every sample of a nonoverlapping network."""
    yield is_learned_in(task, repaired_trace(task))


def most_queries_of_an_invocation(variables: int, rows: int) -> int:
    """The sum of the table in docs/hancock-golea-marchand.md."""
    k, m = variables, rows
    return m * k * (7 * k + 3) // 2 + k * k * (k - 1) * (k + 5)


@run_claim(
    "hgm.theorem-1.queries",
    over=Task,
    place="Theorem 1",
    uses=["hgm.lemma-6.invocations.repaired"],
    caveat="The bound is derived on paper, and is higher than the paper's O(n^2 m)",
)
def queries_are_few(task: Task) -> Iterator[Check]:
    """On k variables and m rows, an invocation of the repaired Figure 4 asks at most
    Q(k, m) = mk(7k + 3)/2 + k^2 (k - 1)(k + 5) queries. A run on n inputs asks at most
    m + (4n - 3) Q(n, m).
    """
    trace = repaired_trace(task)
    sizes = [batch.height for batch in trace.asked]
    spans = pairwise([*trace.asked_before, len(sizes)])
    for invoked, (start, end) in zip(trace.of(Invoked), spans, strict=True):
        k, m, asked = len(invoked.problem), len(invoked.problem.sample), sum(sizes[start:end])
        most = most_queries_of_an_invocation(k, m)
        yield Check(asked <= most, f"Q({k}, {m}) = {most} is at least the {asked} asked")
    n, m = len(task.target.inputs), table_of(task).height
    most = m + (4 * n - 3) * most_queries_of_an_invocation(n, m)
    yield Check(sum(sizes) <= most, f"{most} is at least the {sum(sizes)} that the run asks")


running_time = cited(
    "hgm.theorem-1.cost",
    place="Theorem 1",
    summary="The repaired algorithm runs in polynomial time.",
    reason="asymptotic; it asks the queries of hgm.theorem-1.queries, and solves a linear program "
    "for each unit",
)
