"""A claim's body, recorded: for all choices, the premises imply every clause."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from npn.errors import InvalidInput
from npn_spec.language.base import NUMBERS, Symbol
from npn_spec.language.logic import NumberSymbol, Truth, TruthSymbol, all_of, as_truth
from npn_spec.language.networks import (
    Assignment,
    AssignmentSymbol,
    FamilySymbol,
    Input,
    Inputs,
    InputsSymbol,
    InputSymbol,
    Monotone,
    Root,
    SomeInputs,
    Unit,
    UnitSymbol,
    as_inputs,
)
from npn_spec.language.projections import Projection

S = TypeVar("S", bound=Symbol)


@dataclass(frozen=True, repr=False)
class Statement:
    has_network: bool
    choices: tuple[Symbol, ...]
    premises: Mapping[str, Truth]
    clauses: Mapping[str, Truth]
    lively: Truth
    """What makes a case worth counting. It never restricts what is proved."""

    @property
    def premise(self) -> Truth:
        return all_of(self.premises.values())

    @property
    def conclusion(self) -> Truth:
        return all_of(self.clauses.values())

    def without(self, dropped: Collection[str]) -> Statement:
        kept = {name: truth for name, truth in self.premises.items() if name not in dropped}
        return replace(self, premises=kept)


class Case:
    """What a claim's body is given, to make its choices and name its premises with.

    The body runs once, on symbols. Each choice is read as "for every".
    """

    def __init__(self) -> None:
        self._network: Unit | None = None
        self._choices: dict[str, Symbol] = {}
        self._premises: dict[str, Truth] = {}
        self._lively: list[Truth] = []

    def network(self, *, given: str | None = None) -> Unit:
        """The network. `given="monotone"` adds the premise that no weight is negative."""
        if self._network is not None:
            raise InvalidInput("a claim is about one network")
        if given not in (None, "monotone"):
            raise InvalidInput(f'a network can be given="monotone", but not {given!r}')
        if given is not None:
            self.given(given, Monotone())
        self._network = Root()
        return self._network

    def unit(self, name: str) -> Unit:
        return self._choose(UnitSymbol(name))

    def input(self, name: str) -> Input:
        return self._choose(InputSymbol(name))

    def inputs(self, name: str) -> Inputs:
        return self._choose(InputsSymbol(name))

    def assignment(self, name: str) -> Assignment:
        return self._choose(AssignmentSymbol(name))

    def assignment_for_each_input(self, name: str) -> FamilySymbol:
        return self._choose(FamilySymbol(name))

    def number(self, name: str) -> NumberSymbol:
        return self._choose(NumberSymbol(name))

    def bit(self, name: str) -> TruthSymbol:
        return self._choose(TruthSymbol(name))

    def project(self, unit: Unit, *, onto: SomeInputs, at: Assignment) -> Projection:
        """`unit` with only the inputs `onto` left free. Most cases must keep it non-constant."""
        projection = Projection(unit, as_inputs(onto), at)
        self.mostly(~projection.is_constant())
        return projection

    def given(self, name: str, premise: Truth) -> None:
        if not isinstance(name, str) or not name:
            raise InvalidInput('a premise needs a name, as in case.given("fires", f(p))')
        if name in self._premises:
            raise InvalidInput(f"two premises are named {name!r}")
        self._premises[name] = as_truth(premise)

    def mostly(self, condition: Truth) -> None:
        """Call the claim vacuous unless `condition` can hold, and does in most tested cases."""
        self._lively.append(as_truth(condition))

    def _choose(self, symbol: S) -> S:
        if not isinstance(symbol.name, str) or not symbol.name.isidentifier():
            raise InvalidInput(f"the name of a choice must be one word, not {symbol.name!r}")
        if symbol.name in self._choices:
            raise InvalidInput(f"two choices are named {symbol.name!r}")
        if self._network is None and not isinstance(symbol, NumberSymbol | TruthSymbol):
            raise InvalidInput("call case.network() before choosing any part of it")
        self._choices[symbol.name] = symbol
        return symbol


def recorded(case: Case, conclusion: object) -> Statement:
    """The statement of a body that made its choices on `case` and returned `conclusion`."""
    clauses: Mapping[str, Any] = (
        conclusion if isinstance(conclusion, dict) else {"conclusion": conclusion}
    )
    if not clauses or not all(isinstance(clause, Truth) for clause in clauses.values()):
        raise InvalidInput(
            "a claim must return a truth built from its choices, or a dict of named ones"
        )
    statement = Statement(
        has_network=case._network is not None,
        choices=tuple(case._choices.values()),
        premises=dict(case._premises),
        clauses={str(name): clause for name, clause in clauses.items()},
        lively=all_of(case._lively),
    )
    whole = statement.premise & statement.conclusion & statement.lively
    if not whole.free <= {NUMBERS, *case._choices}:
        raise InvalidInput("it uses a value from another claim, or from inside .all() or .where()")
    return statement
