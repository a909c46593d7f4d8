"""The learners on every small boolean function, with its whole table. No stored case is used."""

from collections.abc import Iterator

from npn.learner.paper.printed import printed_candidates
from npn_spec import Check, Task, run_claim
from npn_spec.every_task import EveryTask
from npn_spec.targets import Targets
from npn_spec.traces import frugal_trace, is_learned_in, repaired_trace, run_with

_ANY = EveryTask(Targets.of(["boolean"], ["threshold"], False, 1, 4, "table"))
_MONOTONE = EveryTask(Targets.of(["boolean"], ["threshold"], True, 1, 5, "table"))


def the_repaired_algorithm_learns(task: Task) -> Iterator[Check]:
    """The repaired algorithm learns each small function from its table."""
    yield is_learned_in(task, repaired_trace(task))


def the_default_learner_learns(task: Task) -> Iterator[Check]:
    """The default learner learns each small function from its table."""
    yield is_learned_in(task, frugal_trace(task))


repaired, repaired_monotone, frugal, frugal_monotone = (
    run_claim(id + suffix, over=over, place="Theorem 1", expect="bounded", slow=True)(body)
    for id, body in (
        ("hgm.small.repaired", the_repaired_algorithm_learns),
        ("hgm.small.frugal", the_default_learner_learns),
    )
    for suffix, over in (("", _ANY), (".monotone", _MONOTONE))
)


@run_claim(
    "hgm.small.printed",
    over=_MONOTONE,
    place="Theorem 1's algorithm, as printed",
    expect="refuted",
    slow=True,
    caveat="This is the algorithm as printed, not the theorem",
)
def the_printed_algorithm_learns(task: Task) -> Iterator[Check]:
    """The algorithm as printed learns each small monotone function from its table."""
    yield is_learned_in(task, run_with(task, printed_candidates))
