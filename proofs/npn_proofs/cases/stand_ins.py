"""Rules that are recovered from a claim's black boxes, so that a solver has something to read."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from npn.errors import NpnError
from npn.learner.run import Limits
from npn.model.model import Model
from npn.model.written import model_of, one_class
from npn.oracles.rows import RowOracle
from npn.recovery.run import recover_bound
from npn_spec.language import rows
from npn_spec.language.base import Term
from npn_spec.language.given import Given
from npn_spec.language.statement import Statement
from npn_spec.measures import number_at

_QUERIES_BEYOND_THE_SAMPLE = 8_000
_SECONDS = 30  # only a backstop: the queries end it, so a seed tries the same rows on any machine


def stand_ins(statement: Statement) -> dict[Given, Given]:
    """One for each black box of which a rule is found, even if that only comes near it."""
    found = {}
    for given in statement.models:
        if given.black_box is not None and (model := _recovered(given.black_box)) is not None:
            with suppress(NpnError):  # the rule lacks that class
                chosen = model if given.signal is None else one_class(model, given.signal)
                own_fields = tuple(given.schema.fields.values())
                found[given] = Given(given.name, chosen, given.bounds, foreign_fields=own_fields)
    return found


@lru_cache(maxsize=2)
def _recovered(box: RowOracle) -> Model | None:
    if box.binding.classes is None:
        return None
    quiet = replace(box.binding, handover=replace(box.binding.handover, warn=lambda _: None))
    limits = Limits(max_queries=box.sample.height + _QUERIES_BEYOND_THE_SAMPLE, timeout=_SECONDS)
    with suppress(NpnError), box.running():
        return model_of(recover_bound(quiet, None, None, limits).rule)
    return None


def about(statement: Statement, models: Mapping[Given, Given]) -> Statement:
    """The same statement, about other models."""
    done: dict[int, Term] = {}

    def new(part: Any) -> Any:
        if isinstance(part, Given):
            return models.get(part, part)
        if isinstance(part, tuple):
            return tuple(map(new, part))
        if isinstance(part, Mapping):
            return {key: new(value) for key, value in part.items()}
        if not isinstance(part, Term):
            return part
        if id(part) not in done:
            done[id(part)] = new_term(part)
        return done[id(part)]

    def new_term(term: Term) -> Term:
        match term:
            case rows.Score(model, row) if model in models:
                return number_at(models[model], new(row))
            case rows.SameClass(left, right):
                first, second = (rows.class_of(new(x.model), new(x.row)) for x in (left, right))
                return first == second
        return replace(term, **{x.name: new(getattr(term, x.name)) for x in fields(term)})

    parts = ("choices", "premises", "clauses", "lively")
    return replace(statement, **{name: new(getattr(statement, name)) for name in parts})
