"""The effects of the groups as one card, with the points that its author would have written."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from npn.model.conditions import ALWAYS, Field, OneOf, columns_of
from npn.model.lowering import truth_model
from npn.model.rule.amounts import Line, Part
from npn.model.rule.tidy import negation
from npn.recovery.amounts.effects import Effect


def card_of(effects: Sequence[Effect], at_base: Fraction, fields: Sequence[Field]) -> list[Part]:
    """Each effect includes the number at the base row, which must count only once.

    Any table can have a number added to all its bands, and taken from the constant. So each gets
    0 for its least band, or else for having no flag; and then one may take the constant in.
    """
    zeros = [min(points for _, points in each.bands) for each in effects]
    if sum(zeros) != (len(effects) - 1) * at_base:
        zeros = [_without_flags(*pair, fields) for pair in zip(effects, zeros, strict=True)]
    constant = sum(zeros) - (len(effects) - 1) * at_base
    if constant and (host := _host_for(constant, effects, zeros)) is not None:
        zeros[host] -= constant
        constant = Fraction(0)
    parts = [x for pair in zip(effects, zeros, strict=True) for x in _parts(*pair, fields)]
    return [*parts, (Line(ALWAYS, constant),)] if constant or not parts else parts


def _without_flags(effect: Effect, otherwise: Fraction, fields: Sequence[Field]) -> Fraction:
    """The points where no flag is set, if the effect is of flags alone."""
    read = {name for when, _ in effect.bands for name in columns_of(when)}
    own = [field for field in fields if field.name in read]
    if any(field.type != "boolean" or field.may_be_empty for field in own):
        return otherwise
    unset = dict.fromkeys(read, 0)
    return next(x for when, x in effect.bands if truth_model(own, when).outcome_at(unset))


def _host_for(
    constant: Fraction, effects: Sequence[Effect], zeros: Sequence[Fraction]
) -> int | None:
    """A table that would still have a band of 0, such as -10 for women; or a list of prices."""
    levels = [{points for _, points in each.bands} for each in effects]
    with_a_zero = [k for k, own in enumerate(levels) if zeros[k] - constant in own]
    if with_a_zero:
        # Points are for being what is rare, and only a category has no rare side by its nature.
        return min(with_a_zero, key=lambda k: not _is_by_category(effects[k]))
    longer = [k for k, own in enumerate(levels) if len(own) > 2]
    has_rates = any(each.rates for each in effects)
    return longer[0] if len(longer) == 1 and constant > 0 and not has_rates else None


def _is_by_category(effect: Effect) -> bool:
    return all(isinstance(when, OneOf) for when, _ in effect.bands)


def _parts(effect: Effect, zero: Fraction, fields: Sequence[Field]) -> list[Part]:
    lines = [Line(when, points - zero) for when, points in effect.bands]
    rates: list[Part] = [(rate,) for rate in effect.rates]
    if effect.are_disjoint:
        return [*rates, *((line,) for line in lines if line.points)]
    if len(lines) == 2 and not lines[0].points:
        return [(Line(negation(lines[0].when, fields), lines[1].points),)]
    return (
        [tuple(lines if lines[-1].points else lines[:-1])] if any(x.points for x in lines) else []
    )
