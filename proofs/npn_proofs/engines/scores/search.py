"""Finding a case that meets a goal about scores, or showing that there is none."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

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

_WAYS_AT_ONCE = 8  # each holds the leaves of its scores in memory
_STEPS_TO_A_TURN = 500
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
    """The ways take turns, so that one that is hard does not hide a plain case of the next."""
    ways = ways_to_meet(Question(goal, WayEncoder()), solver)
    trials: deque[_Trial] = deque()
    is_in_doubt = False
    while True:
        if len(trials) < _WAYS_AT_ONCE and (way := next(ways, None)) is not None:
            trials.appendleft(_Trial(way, solver))
        if not trials:
            break
        trial = trials.popleft()
        if (lead := trial.take_a_turn()) is not None:
            return lead
        is_in_doubt |= trial.is_in_doubt
        if not trial.is_over:
            trials.append(trial)
    if is_in_doubt:
        raise TooClose(_TOO_CLOSE)
    return None


class _Trial:
    """The leads of one way, which are tried on the models."""

    def __init__(self, way: Way, solver: Solver) -> None:
        self._way, self._demands = way, demands_of(way)
        self._leads = _leads(way, self._demands, solver)
        self._can_settle = all(x.model.can_settle_close_calls for x in way.encoder.asked.values())
        self._close_calls = 0
        self.is_over = False
        self.is_in_doubt = False
        """Whether some case that was not tried may meet the way."""

    def take_a_turn(self) -> Lead | None:
        """A lead that meets the goal, if the next few steps of the search give one."""
        try:
            for count, lead in enumerate(self._leads, 1):
                if lead is not None and self._meets_the_goal(lead):
                    return lead
                if count == _STEPS_TO_A_TURN:
                    return None
        except TooHard:
            self.is_in_doubt = True
        self.is_over = True
        return None

    def _meets_the_goal(self, lead: Lead) -> bool:
        if self._close_calls == _MOST_CLOSE_CALLS:
            raise TooHard(_TOO_CLOSE)
        is_clear = self._can_settle or all(x.is_surely_met_by(lead.case) for x in self._demands)
        if is_clear and self._way.is_met_by(lead.case):
            return True
        self._close_calls += 1
        is_denied = self._can_settle and lead.is_typical and self._way.is_denied_by(lead.case)
        self.is_in_doubt |= not is_denied
        return False


def _leads(way: Way, demands: Sequence[Demand], solver: Solver) -> Iterator[Lead | None]:
    models = {each.model for each in way.encoder.asked.values()}
    has_unknowns = any(each.unknowns for each in demands)
    if demands and all(map(is_a_sum_of_trees, models)) and not has_unknowns:
        return leads_by_boxes(way, demands, solver)
    return leads_by_z3(way, demands, solver)
