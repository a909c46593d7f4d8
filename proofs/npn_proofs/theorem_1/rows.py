"""Rows, sets of inputs, and the target. Here `at` is an input's own value in a row.

A network is a tree together with a row of weights, one for each input. Weights have either sign.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from npn_proofs.engines.induction.definitions import fires
from npn_proofs.engines.induction.expressions import (
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    at,
    contains,
    equal,
    ite,
    member,
)
from npn_proofs.theorem_1.words import (
    Input,
    Inputs,
    Number,
    Row,
    Sample,
    Tree,
    choice,
    pointwise,
    word,
)

TARGET = Function("target", (), Sort.TREE)()
WEIGHTS = Function("target_weights", (), Sort.ASSIGNMENT)()
LEAST = Function("least", (), Sort.ASSIGNMENT)()
GREATEST = Function("greatest", (), Sort.ASSIGNMENT)()
"""The two ends of each column."""

Property: TypeAlias = Callable[[Expression], Expression]


def for_inputs(holds_of: Property, *watched: Row) -> Expression:
    """For every input. A solver tries those at which it reads a `watched` row."""
    z = Variable("z", Sort.INPUT)
    return ForAll(z, holds_of(z), tuple(at(row, z) for row in watched))


def for_members(inputs: Inputs, holds_of: Property, *watched: Row) -> Expression:
    z = Variable("z", Sort.INPUT)
    triggers = (member(inputs, z), *(at(row, z) for row in watched))
    return ForAll(z, member(inputs, z).implies(holds_of(z)), triggers)


def for_rows(sample: Sample, holds_of: Property) -> Expression:
    row = Variable("row", Sort.ASSIGNMENT)
    return ForAll(row, contains(sample, row).implies(holds_of(row)), (contains(sample, row),))


def some_row(sample: Sample, holds_of: Property) -> Expression:
    return ~for_rows(sample, lambda row: ~holds_of(row))


@word
def times(weight: Number, value: Number) -> Expression:
    """A product under a name, so that most obligations stay linear."""
    return weight * value


@pointwise
def weighted(weights: Row, a: Row, z: Input) -> Expression:
    """What each input contributes to its unit."""
    return times(at(weights, z), at(a, z))


def output(tree: Tree, weights: Row, a: Row) -> Expression:
    return fires(tree, weighted(weights, a))


@word
def f(a: Row) -> Expression:
    """The oracle. The model of the algorithm knows the target in no other way."""
    return output(TARGET, WEIGHTS, a)


@pointwise
def taking(a: Row, x: Input, b: Row, z: Input) -> Expression:
    """The row a, with x as in b."""
    return ite(equal(z, x), at(b, z), at(a, z))


@pointwise
def mixed(inputs: Inputs, inside: Row, outside: Row, z: Input) -> Expression:
    return ite(member(inputs, z), at(inside, z), at(outside, z))


@pointwise
def only(x: Input, z: Input) -> Expression:
    return equal(z, x)


@pointwise
def adding(inputs: Inputs, x: Input, z: Input) -> Expression:
    return member(inputs, z) | equal(z, x)


@pointwise
def without(inputs: Inputs, others: Inputs, z: Input) -> Expression:
    return member(inputs, z) & ~member(others, z)


@word
def is_subset(inputs: Inputs, others: Inputs) -> Expression:
    z = Variable("z", Sort.INPUT)
    is_kept = member(inputs, z).implies(member(others, z))
    return ForAll(z, is_kept, (member(inputs, z), member(others, z)))


@choice
def one_of(inputs: Inputs, *, x: Input) -> Expression:
    return member(inputs, x)


def is_between(a: Row, x: Input) -> Expression:
    return (at(LEAST, x) <= at(a, x)) & (at(a, x) <= at(GREATEST, x))


def is_at_an_end(a: Row, x: Input) -> Expression:
    return equal(at(a, x), at(LEAST, x)) | equal(at(a, x), at(GREATEST, x))
