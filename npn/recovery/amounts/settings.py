"""Columns that act in only a few ways: flags, categories, and numbers by their bands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from npn.data.numbers import exact
from npn.model.conditions import ALWAYS, Condition, Flag, IsEmpty, Not, OneOf, cut
from npn.model.rule.tidy import OPPOSITE, conjunction, disjunction
from npn.recovery.rounding import bound_between
from npn.recovery.subject import Scale

Setting = tuple[int, ...]
"""A code to each of some columns."""


@dataclass(frozen=True)
class Choice:
    """One code for each way in which a column acts."""

    codes: Sequence[int]
    among: Callable[[list[int]], Condition]
    """That the cell acts as one of these codes does, which are not all."""


def choice_of(scale: Scale) -> Choice:
    """For a flag or a category."""
    return Choice(range(len(scale.values) + scale.field.may_be_empty), partial(_among, scale))


def choice_of_bands(scale: Scale, starts: list[int]) -> Choice:
    """For a column of numbers, whose bands start at these codes."""
    codes = [*starts, scale.empty] if scale.field.may_be_empty else starts
    return Choice(codes, partial(_in_bands, scale, starts))


def any_of_settings(choices: Sequence[Choice], settings: list[Setting]) -> Condition:
    """The codes of the first column that go with the same settings of the rest are said at once."""
    if not choices:
        return ALWAYS
    first, rests = choices[0], dict[int, list[Setting]]()
    for code, *rest in settings:
        rests.setdefault(code, []).append(tuple(rest))
    codes: dict[Condition, list[int]] = {}
    for code, own in rests.items():
        codes.setdefault(any_of_settings(choices[1:], own), []).append(code)
    return disjunction(
        *(
            conjunction(ALWAYS if len(own) == len(first.codes) else first.among(own), rest)
            for rest, own in codes.items()
        )
    )


def _in_bands(scale: Scale, starts: list[int], codes: list[int]) -> Condition:
    name = scale.field.name

    def beside(start: int, *, is_below: bool) -> Condition:
        if start in (0, scale.empty):
            return ALWAYS
        relation, bound = bound_between(*map(exact, scale.values[start - 1 : start + 1]))
        return cut(name, OPPOSITE[relation] if is_below else relation, bound)

    ways: list[Condition] = [IsEmpty(name)] if scale.empty in codes else []
    bands = zip(starts, [*starts[1:], scale.empty], strict=True)
    for is_among, run in groupby(bands, key=lambda band: band[0] in codes):
        own = list(run)
        if is_among:
            way = conjunction(beside(own[0][0], is_below=False), beside(own[-1][1], is_below=True))
            ways.append(Not(IsEmpty(name)) if way == ALWAYS else way)
    return disjunction(*ways)


def _among(scale: Scale, codes: list[int]) -> Condition:
    """That a flag or a category has one of these codes."""
    field, filled = scale.field, [code for code in codes if code != scale.empty]
    ways: list[Condition] = [IsEmpty(field.name)] if scale.empty in codes else []
    if field.categories and filled:
        ways.append(OneOf(field.name, tuple(field.categories[code] for code in filled)))
    elif filled == [1]:
        ways.append(Flag(field.name))
    elif filled == [0] and (ways or not field.may_be_empty):
        return Not(Flag(field.name))
    elif filled:
        is_off = [] if 1 in filled else [Not(Flag(field.name))]
        ways.append(conjunction(Not(IsEmpty(field.name)), *is_off))
    return disjunction(*ways)
