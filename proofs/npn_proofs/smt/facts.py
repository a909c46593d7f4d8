"""What a proof may assume besides its premises: proved claims, and its induction hypothesis."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from npn_spec.claims import SymbolicClaim
from npn_spec.language.base import Symbol, fresh_name, substitute
from npn_spec.language.logic import Truth
from npn_spec.language.networks import InputsSymbol, Root, UnitSymbol
from npn_spec.language.statement import Statement

ONLY_BITS = "every input is boolean"
"""The name of the premise that stands for `domains=["boolean"]`."""


@dataclass(frozen=True)
class Fact:
    """In the network at hand, `truth` holds for all values of the symbols."""

    symbols: Sequence[Symbol]
    """Each has a name that no other symbol has."""
    truth: Truth
    names: Sequence[str]
    """What its claim called them. That only guides the choice of instances."""


def over_its_domains(claim: SymbolicClaim) -> Statement:
    """The statement for all networks. That it speaks only of boolean ones becomes a premise."""
    statement = claim.statement
    if "real" in claim.domains or not statement.has_network:
        return statement
    are_boolean = Root().inputs.all(lambda x: x.is_boolean())
    return replace(statement, premises={ONLY_BITS: are_boolean, **statement.premises})


def fact_of(statement: Statement) -> Fact:
    """For a statement that has been proved."""
    renamed = [(each, replace(each, name=fresh_name())) for each in statement.choices]
    truth = substitute(statement.premise.implies(statement.conclusion), *renamed)
    return Fact([new for _, new in renamed], truth, [old.name for old, _ in renamed])


def induction_hypothesis(statement: Statement, on: Symbol) -> Fact:
    """The statement itself, wherever the choice `on` is smaller.

    A network has finitely many units and inputs. So if the statement failed in it, it would fail
    at some smallest value of that choice, and there this would be true.
    """
    fact = fact_of(statement)
    smaller = fact.symbols[fact.names.index(on.name)]
    if isinstance(on, UnitSymbol):
        assert isinstance(smaller, UnitSymbol)
        is_smaller = on.holds(smaller) & (smaller != on)
    else:
        assert isinstance(on, InputsSymbol)
        assert isinstance(smaller, InputsSymbol)
        is_smaller = (smaller <= on) & ~(on <= smaller)
    names = ["" if name == on.name else name for name in fact.names]
    return Fact(fact.symbols, is_smaller.implies(fact.truth), names)


def cases_of_induction(on: Symbol) -> Iterator[tuple[str, Truth]]:
    """A truth and its negation, each in words, so that an open proof can say where it is open."""
    if isinstance(on, UnitSymbol):
        is_base, base, step = on.is_bottom_level(), "reads only inputs", "reads a unit"
    else:
        assert isinstance(on, InputsSymbol)
        is_base, base, step = on <= [], "is empty", "is not empty"
    yield f"{on.name} {base}", is_base
    yield f"{on.name} {step}", ~is_base
