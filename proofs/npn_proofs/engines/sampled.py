"""Testing a statement on generated networks. Only distinct cases whose premises held count."""

from __future__ import annotations

from npn_proofs.cases.construction import instances
from npn_proofs.engines.drawing import Cases, first_failure
from npn_proofs.engines.outcomes import MIN_CASES, Counterexample, Outcome
from npn_spec.claims import Domain
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement


def sample(statement: Statement, domain: Domain, seed: int) -> Outcome:
    is_lively: dict[object, bool] = {}

    def holds(instance: Instance) -> bool:
        meaning = instance.meaning()
        if not meaning(statement.premise):
            return True
        is_lively[instance.tree, _hashable(instance.choices)] = meaning(statement.lively)
        return meaning(statement.conclusion)

    strategy = instances(statement, domain)
    found = first_failure(strategy, holds, lambda: len(is_lively) >= MIN_CASES, seed)
    if found is not None:
        return Counterexample(found)
    return Cases(len(is_lively), sum(is_lively.values()), domain).judged()


def _hashable(value: object) -> object:
    if isinstance(value, dict):
        return frozenset((key, _hashable(inner)) for key, inner in value.items())
    return value
