"""How a lemma is put to the kernel: its formula, and the reasons that a solver may use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    Call,
    Expression,
    Sort,
    Variable,
    all_of,
    equal,
)
from npn_proofs.engines.induction.kernel import (
    Definition,
    Theorem,
    Values,
    by_induction,
    by_solver,
    generalised,
    induction_case,
    instance,
)
from npn_proofs.engines.induction.theory.proving import T
from npn_proofs.theorem_1.rows import (
    adding,
    is_subset,
    mixed,
    only,
    taking,
    without,
)
from npn_proofs.theorem_1.words import Choice, Word

Reason: TypeAlias = "Theorem | Word | Choice | Definition | Sequence[Reason]"
"""A theorem counts as it stands. A definition is unfolded wherever its word occurs."""

# The variables of the lemmas.
a, b, c, p, q = (Variable(name, Sort.ASSIGNMENT) for name in "abcpq")
i, j, x = (Variable(name, Sort.INPUT) for name in "ijx")
u, w = (Variable(name, Sort.SET) for name in "uw")


def rule(theorem: Theorem, *triggers: Expression) -> Theorem:
    """For all values of the triggers' variables. A solver uses it wherever it meets one of them."""
    innermost, *others = sorted(triggers[0].free, key=lambda each: (each.name, each.sort))
    theorem = generalised(theorem, innermost, *triggers)
    for variable in others:
        theorem = generalised(theorem, variable)
    return theorem


def together(*terms: Expression) -> Expression:
    """A trigger that needs all of these terms."""
    return all_of(equal(term, term) for term in terms)


def lemma(shows: str, formula: Expression, *reasons: Reason) -> Theorem:
    """What is so of rows and sets by their definitions needs no reason."""
    basics = (taking, mixed, only, adding, without, is_subset)
    return by_solver(shows, formula, dict.fromkeys(_theorems([reasons, basics])))


def lemma_by_induction(
    shows: str, formula: Expression, *reasons: Reason, also_at: Sequence[Values] = ()
) -> Theorem:
    """`formula` for every tree `T`."""
    cases = {
        constructor: lemma(
            f"{shows}, for a {constructor.name} node",
            induction_case(T, formula, constructor, also_at),
            reasons,
        )
        for constructor in CONSTRUCTORS
    }
    return by_induction(T, formula, cases, also_at)


def witness(of: Choice, *values: Expression, at: Values | None = None) -> Theorem:
    """That there is a choice, if these values meet its condition.

    They are for the choice's own parameters and then its unknowns. `at` has its implicit ones.
    """
    formula = of.condition.implies(of.exists(*of.own))
    general = lemma(f"the meaning of {of.exists.function.name}", formula, of.is_met, of)
    named = dict(zip([*of.own, *of.unknowns], values, strict=True))
    return instance(general, {**named, **(at or {})})


def _theorems(reason: Reason) -> Iterator[Theorem]:
    if isinstance(reason, Theorem):
        yield reason
    elif isinstance(reason, Word):
        yield _unfolding(reason.equation)
    elif isinstance(reason, Choice):
        yield _unfolding(reason.exists.equation)
    elif isinstance(reason, Definition):
        yield from map(_unfolding, reason.equations.values())
    else:
        for each in reason:
            yield from _theorems(each)


@cache
def _unfolding(equation: Theorem) -> Theorem:
    assert isinstance(equation.formula, Call)
    defined = equation.formula.arguments[0]
    return rule(equation, defined) if defined.free else equation
