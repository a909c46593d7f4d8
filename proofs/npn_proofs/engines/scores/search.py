"""Finding a case that meets a goal about scores, or showing that there is none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from npn.deadline import time_limit
from npn.inspection.boxes.search import TooHard
from npn.inspection.boxes.trees import is_a_sum_of_trees
from npn.model.library import TooClose
from npn_proofs.engines.scores.by_boxes import leads_by_boxes
from npn_proofs.engines.scores.by_z3 import leads_by_z3
from npn_proofs.engines.scores.demands import Demand, demands_of
from npn_proofs.engines.scores.leads import Lead
from npn_proofs.engines.scores.ways import Way, WayEncoder, ways_to_meet, with_scores
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.question import Question
from npn_proofs.smt.solver import Solver
from npn_spec.language.statement import Statement

_MOST_CLOSE_CALLS = 200  # to a way; an ensemble may have more of them than can ever be tried

_TOO_CLOSE = (
    "some rows are so close to breaking it that the library's rounding decides; "
    "none that could be tried did, but not all can be"
)


def has_scores(statement: Statement) -> bool:
    return any(with_scores(each.model) for each in statement.models)


def find(goal: Goal, solver: Solver) -> Lead | None:
    """A case that meets the goal, by what the models really give; `None` if there is none."""
    with time_limit(solver.seconds):
        return _find(goal, solver)


def _find(goal: Goal, solver: Solver) -> Lead | None:
    is_in_doubt = False
    for way in ways_to_meet(Question(goal, WayEncoder()), solver):
        demands = demands_of(way)
        can_settle = all(x.model.can_settle_close_calls for x in way.encoder.asked.values())
        leads = _leads(way, demands, solver)
        try:
            for lead in islice(leads, _MOST_CLOSE_CALLS):
                is_clear = can_settle or all(each.is_surely_met_by(lead.case) for each in demands)
                if is_clear and way.is_met_by(lead.case):
                    return lead
                is_in_doubt |= not (can_settle and lead.is_typical and way.is_denied_by(lead.case))
            is_in_doubt |= next(leads, None) is not None
        except TooHard:
            is_in_doubt = True
    if is_in_doubt:
        raise TooClose(_TOO_CLOSE)
    return None


def _leads(way: Way, demands: Sequence[Demand], solver: Solver) -> Iterator[Lead]:
    models = {each.model for each in way.encoder.asked.values()}
    has_unknowns = any(each.unknowns for each in demands)
    if demands and all(map(is_a_sum_of_trees, models)) and not has_unknowns:
        return leads_by_boxes(way, demands, solver)
    return leads_by_z3(way, demands, solver)
