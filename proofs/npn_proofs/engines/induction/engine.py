"""Proving a statement: a theorem for each of its goals, and every obligation behind them."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from npn.deadline import check_time, time_limit
from npn.errors import Undecided
from npn_proofs.engines.induction.expressions import Expression, all_of
from npn_proofs.engines.induction.kernel import Step, Theorem, by_solver, obligations
from npn_proofs.engines.induction.printing import query_text
from npn_proofs.engines.induction.reach import Reach
from npn_proofs.engines.induction.situation import SECONDS_TO_SHOW, Impasse, advice_on
from npn_proofs.engines.induction.suggestions import terms_to_consider
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.engines.outcomes import Everything, GaveUp, Held, Outcome
from npn_proofs.smt.facts import ONLY_BITS, Fact, cases_of_induction, fact_of, induction_hypothesis
from npn_proofs.smt.goals import Goal, proof_goals
from npn_proofs.smt.solver import NoAnswer, Obligation, Solver
from npn_spec.language.statement import Statement

_SECONDS_TO_AN_ATTEMPT = 120
_SECONDS_FOR_OWN_TERMS, _MOST_OWN_ATTEMPTS = 20, 2
_SECONDS_TO_A_FIRST_TRY = 10
_OUT_OF_INSTANCES = "incomplete"
"""z3's word for a query on which it has tried every instance that the triggers allow."""


@dataclass(frozen=True, eq=False)
class Lemma:
    """A claim that a proof may use, once it is proved in turn."""

    id: str
    statement: Statement
    uses: Sequence[Lemma] = ()


def prove(
    statement: Statement, solver: Solver, uses: Sequence[Lemma] = (), *, persists: bool = False
) -> Outcome:
    """This engine finds no counterexamples. A statement that it cannot prove is left open.

    If it `persists`, it first considers terms of its own, and then says what it could not rule out.
    """
    prover = _Prover(solver, persists=persists)
    try:
        prover.prove(statement, uses)
    except NoAnswer as error:
        return GaveUp(str(error), error.query, advice=prover.advice(statement))
    networks = "boolean networks" if ONLY_BITS in statement.premises else "networks"
    return Held(Everything(networks), solver.obligations)


class Discharger:
    """Has a solver answer the obligations behind theorems, each only once."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._answers: dict[str, Obligation | NoAnswer] = {}
        """By the query, since the same facts recur in many proofs."""

    def discharge(self, theorem: Theorem, lemmas: Sequence[Obligation] = ()) -> list[Obligation]:
        """All the theorem's obligations, once each is `unsat`. Else it raises `NoAnswer`.

        The last rests on the `lemmas` too.
        """
        steps = obligations(theorem)
        done: dict[str, Obligation] = {}
        for step in steps:
            if step.query not in self._answers:
                rests_on = [done[earlier.query] for earlier in step.after]
                rests_on += lemmas if step is steps[-1] else []
                self._answers[step.query] = self._answer(step, rests_on)
            if isinstance(answer := self._answers[step.query], NoAnswer):
                raise _left_open(step.shows, answer)
            done[step.query] = answer
        return [done[step.query] for step in steps]

    def _answer(self, step: Step, rests_on: Sequence[Obligation]) -> Obligation | NoAnswer:
        try:
            if self._solver.solve(step.query, step.shows, rests_on=rests_on) is not None:
                return NoAnswer("z3 has a model", step.query)
        except NoAnswer as error:
            return error
        return self._solver.obligations[-1]


class _Prover:
    def __init__(self, solver: Solver, *, persists: bool) -> None:
        self._solver, self._discharger, self._persists = solver, Discharger(solver), persists
        self._quick_attempt: tuple[TreeEncoder, Sequence[Expression]]
        """The last that z3 can soon repeat, to show its candidate model."""
        self._impasse: Impasse | None = None
        self._lemmas: dict[Lemma, list[Obligation] | None] = {}
        """For each that has been tried, the last obligations of its proof, if it has one."""

    def prove(
        self, statement: Statement, uses: Sequence[Lemma], label: str = ""
    ) -> list[Obligation]:
        """The obligation of each goal, once all are discharged. Else it raises `NoAnswer`.

        The `label` stands before what each of them shows.
        """
        last = []
        for goal in _goals(statement):
            labelled = replace(goal, about=label + goal.about)
            theorem, lemmas = self._impossibility(statement, labelled, uses)
            last.append(self._discharger.discharge(theorem, lemmas)[-1])
        return last

    def advice(self, statement: Statement) -> str:
        """If the facts ran out on a goal of this statement: the situation, and terms to try."""
        if (impasse := self._impasse) is None or impasse.statement is not statement:
            return ""
        return advice_on(impasse, self._solver)

    def _impossibility(
        self, statement: Statement, goal: Goal, uses: Sequence[Lemma]
    ) -> tuple[Theorem, list[Obligation]]:
        """From the fewest instances that do it. Lemmas come in only if the narrowest fail."""
        proved: dict[Lemma, list[Obligation]] = {}
        for reach in Reach:
            if reach is not Reach.NARROW:
                tried = {lemma: self._obligations_of(lemma) for lemma in uses}
                proved = {lemma: last for lemma, last in tried.items() if last is not None}
            facts = (*goal.facts, *(fact_of(lemma.statement) for lemma in proved))
            try:
                if reach is Reach.WIDEST and self._persists:
                    theorem = self._last_attempts(statement, replace(goal, facts=facts))
                else:
                    theorem = self._attempt(replace(goal, facts=facts), reach)
                return theorem, [each for last in proved.values() for each in last]
            except NoAnswer as error:
                failure = error
                if str(error) == "the time ran out":
                    break
        raise _left_open(goal.about, failure, [each.id for each in uses if each not in proved])

    def _last_attempts(self, statement: Statement, goal: Goal) -> Theorem:
        """The widest attempt can take minutes, so our own terms do not wait for its end."""
        try:
            return self._attempt(goal, Reach.WIDEST, _SECONDS_TO_A_FIRST_TRY)
        except NoAnswer as error:
            if (theorem := self._with_own_terms(statement, goal)) is not None:
                return theorem
            if _OUT_OF_INSTANCES in str(error):
                raise
        theorem = self._attempt(goal, Reach.WIDEST)
        self._impasse = None
        return theorem

    def _with_own_terms(self, statement: Statement, goal: Goal) -> Theorem | None:
        """As if the claim had considered them. `None` leaves the impasse to be shown."""
        impasse = Impasse(statement, *self._quick_attempt, tried=[], untried=[])
        groups = list(terms_to_consider(statement, goal))
        with suppress(Undecided), time_limit(_SECONDS_FOR_OWN_TERMS):
            for group in groups[:_MOST_OWN_ATTEMPTS]:
                check_time()
                wider = replace(goal, considered=(*goal.considered, *group))
                try:
                    return self._attempt(wider, Reach.WIDE)
                except NoAnswer as error:
                    impasse.tried += group if _OUT_OF_INSTANCES in str(error) else []
        tried = set(map(id, impasse.tried))
        impasse.untried = [term for group in groups for term in group if id(term) not in tried]
        self._impasse = impasse
        return None

    def _attempt(self, goal: Goal, reach: Reach, seconds: int = _SECONDS_TO_AN_ATTEMPT) -> Theorem:
        """From only the facts that z3 needs, which keeps the obligation in reach of cvc5."""
        # Not at the top, since stating the theory takes a while, and `verify` never needs it.
        from npn_proofs.engines.induction.instances import offered_facts

        encoder = TreeEncoder(goal)
        groups = offered_facts(encoder, reach)
        formula = encoder.impossibility()
        offered = [all_of(fact.formula for fact in group) for group in groups]
        query = query_text([~formula, *offered])
        started = time.monotonic()
        try:
            needed = self._solver.needed(query, len(groups), seconds)
        finally:
            if reach is Reach.NARROW or time.monotonic() - started < SECONDS_TO_SHOW / 3:
                self._quick_attempt = encoder, offered
        if needed is None:
            raise NoAnswer(_OUT_OF_INSTANCES, query)
        return by_solver(goal.about, formula, [fact for k in needed for fact in groups[k]])

    def _obligations_of(self, lemma: Lemma) -> list[Obligation] | None:
        if lemma not in self._lemmas:
            try:
                self._lemmas[lemma] = self.prove(lemma.statement, lemma.uses, f"{lemma.id}: ")
            except Undecided:
                self._lemmas[lemma] = None
        return self._lemmas[lemma]


def _goals(statement: Statement) -> Iterator[Goal]:
    """One for each clause and loop; under the claim's own induction, one for each case of those."""
    for goal in proof_goals(statement, by_clause=True):
        goal = replace(goal, considered=statement.considered)
        if (on := statement.inducts_on) is None:
            yield goal
            continue
        facts: tuple[Fact, ...] = (induction_hypothesis(statement, on),)
        for words, is_so in cases_of_induction(on):
            about = f"{goal.about}, in the case that {words}"
            yield replace(goal, truth=goal.truth & is_so, about=about, facts=facts)


def _left_open(part: str, error: NoAnswer, unproved: Sequence[str] = ()) -> NoAnswer:
    why = "the facts at hand do not settle it" if _OUT_OF_INSTANCES in str(error) else str(error)
    if unproved and why != "the time ran out":
        why += f"; not proved, and so not used: {', '.join(unproved)}"
    return NoAnswer(f"induction leaves open {part}: {why}", error.query)
