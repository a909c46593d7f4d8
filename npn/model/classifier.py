"""A network or a rule as one kind of thing: a network to each class, over a row's inputs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from npn.errors import InvalidInput
from npn.model.conditions import (
    Compare,
    Condition,
    Elementary,
    Field,
    Outcome,
    label_of,
    parts_of,
)
from npn.model.network.network import Network, signals, used_inputs, used_units
from npn.model.rule.rule import (
    Rule,
    class_condition,
    condition_network,
    is_truth,
    outcomes_of,
    used_fields,
)
from npn.model.schema import Schema, plain_fields
from npn.model.units import Unit, unit_names

Point = Mapping[str, Fraction]


@dataclass(frozen=True)
class Classifier:
    """A model that is given the rows of some `fields`.

    They need not be its own, so two rules that list their categories differently can read one
    point. What it gives a row that it would refuse means nothing: `bounds.py` keeps those out.
    """

    model: Network | Rule
    fields: tuple[Field, ...]

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.fields)

    @cached_property
    def is_truth(self) -> bool:
        return isinstance(self.model, Network) or is_truth(self.model)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        is_of_classes = isinstance(self.model, Rule) and not self.is_truth
        return outcomes_of(self.model) if is_of_classes else [False, True]  # type: ignore[arg-type]

    @cached_property
    def networks(self) -> dict[Outcome, Network]:
        """For each class, the network that gives 1 on its rows."""
        if isinstance(self.model, Rule):
            conditions = {each: class_condition(self.model, each) for each in self.outcomes}
            return {
                each: condition_network(self.fields, conditions[each]) for each in self.outcomes
            }
        inputs, units, output = self.schema.inputs, used_units(self.model), self.model.output
        negation = next(unit_names([*(x.name for x in inputs), *(x.name for x in units)]))
        return {
            False: Network(inputs, [*units, Unit(negation, {output: -1}, 0)], negation),
            True: Network(inputs, units, output),
        }

    def gives(self, outcome: Outcome, point: Mapping[str, Fraction | int]) -> bool:
        network = self.networks[outcome]
        return signals(network, point)[network.output] == 1

    def outcome(self, point: Point) -> Outcome:
        """By exact evaluation, straight from the definition."""
        *others, last = self.outcomes
        return next((each for each in others if self.gives(each, point)), last)

    def holds(self, condition: Condition, point: Point) -> bool:
        network = condition_network(self.fields, condition)
        return signals(network, point)[network.output] == 1


def classifier(model: Network | Rule) -> Classifier:
    """The model, over its own fields."""
    return Classifier(model, fields_of(model))


def fields_of(model: Network | Rule) -> tuple[Field, ...]:
    return model.fields if isinstance(model, Rule) else plain_fields(model.inputs)


def fields_read(model: Network | Rule) -> tuple[Field, ...]:
    is_rule = isinstance(model, Rule)
    return tuple(used_fields(model)) if is_rule else plain_fields(used_inputs(model))  # type: ignore[arg-type]


def types_of(fields: Iterable[Field]) -> dict[str, str]:
    return {field.name: field.type for field in fields}


def merged(first: Iterable[Field], second: Iterable[Field]) -> tuple[Field, ...]:
    """Fields with each cell that either has. The two have the same names and types."""
    others = {field.name: field for field in second}
    return tuple(
        replace(
            field,
            categories=tuple(dict.fromkeys(field.categories + others[field.name].categories)),
            may_be_empty=field.may_be_empty or others[field.name].may_be_empty,
        )
        for field in first
    )


def elementary_conditions(model: Network | Rule) -> list[Elementary]:
    """Those of a rule, each once, in the order in which they come."""
    cases = model.cases if isinstance(model, Rule) else ()
    parts = (part for condition, _ in cases for part in parts_of(condition))
    return list(dict.fromkeys(part for part in parts if isinstance(part, Elementary)))


def denominators(model: Network | Rule) -> list[str]:
    ratios = (each for each in elementary_conditions(model) if isinstance(each, Compare))
    return list(dict.fromkeys(each.per for each in ratios if each.per is not None))


def has_classes(model: object) -> bool:
    """Whether it is a rule, and not one for a truth."""
    return isinstance(model, Rule) and not is_truth(model)


def with_signal(model: Network | Rule, signal: str | None) -> Network | Rule:
    """For a rule with classes, the rule for the truth that a row's class is the `signal`."""
    if signal is None or not isinstance(model, Rule) or is_truth(model):
        return model
    by_text = {str(label_of(each)): each for each in outcomes_of(model)}
    if signal not in by_text:
        listed = ", ".join(map(repr, by_text))
        raise InvalidInput(f"the rule has no class {signal!r}, only {listed}")
    cases = ((class_condition(model, by_text[signal]), True),)
    return Rule(model.fields, cases, False, origin=model.origin)
