"""Networks and rules are how people write a model. Only here are the two told apart."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from textwrap import indent
from typing import Any

from npn.errors import InvalidInput
from npn.model.cells import class_text
from npn.model.conditions import Condition, Count, Elementary, Field, is_and, is_or
from npn.model.lowering import truth_model
from npn.model.model import Model
from npn.model.network.document import is_rule_document
from npn.model.network.network import Network, network_document, network_from
from npn.model.picture import Layout, Node, lay_out
from npn.model.rule.amounts import NO_LIMITS, amount_phrase
from npn.model.rule.picture import phrase_layout, phrase_nodes
from npn.model.rule.plain import network_phrase, plain_text
from npn.model.rule.rule import (
    Rule,
    class_condition,
    elementary_conditions_of,
    phrase_of,
    rule_document,
    rule_from,
)
from npn.model.rule.text import phrase_text
from npn.model.rule.tidy import conjunction, negation
from npn.model.rule.words import elementary_words
from npn.model.scores import Point, term_at
from npn.model.summary import heaviest_terms_text, summary_text
from npn.model.text import explanation_text
from npn.model.units import Input, Unit


def model_of(written: Network | Rule) -> Model:
    """The model to which it lowers."""
    return written._model


def written_model(source: object) -> Model | None:
    """The model of a `Network`, a `Rule` or a `Model`. `None` for anything else."""
    if isinstance(source, Network | Rule):
        return model_of(source)
    return source if isinstance(source, Model) else None


def with_signal(model: Model, signal: str | None) -> Model:
    """`one_class`, if one is named. The signal of a truth has chosen a circuit's output."""
    return model if signal is None or model.is_truth else one_class(model, signal)


def model_text(model: Model, *, plain: bool = False) -> str:
    """As its authors would write it. A network that is made `plain` reads as a rule."""
    if model.written is None and model.scores:
        return summary_text(model)
    written = _written(model)
    return plain_text(written) if isinstance(written, Network) and plain else str(written)


def model_layout(model: Model, *, plain: bool = False) -> Layout:
    """`model_text` as a picture."""
    written = _written(model)
    if isinstance(written, Rule):
        return phrase_layout(phrase_of(written))
    if plain:
        return phrase_layout(network_phrase(written))
    return lay_out(written.units, written.output)


def _written(model: Model) -> Network | Rule:
    if not isinstance(model.written, Network | Rule):
        raise InvalidInput("only a network, a rule or a circuit can be drawn")
    return model.written


def elementary_conditions(model: Model) -> list[Elementary]:
    """Each once, in the order in which its author wrote them. A network has none."""
    if not isinstance(model.written, Rule):
        return list(model.tests.values())
    return elementary_conditions_of(model.written)


def workings_text(model: Model, point: Point) -> str:
    """Which of a network's units fire; or which conditions hold, and what the scores come to."""
    if isinstance(model.written, Network):
        return explanation_text(model.units, model.signals_at(point))

    if model.written is None and model.scores:
        return heaviest_terms_text(model, point)

    def holds(condition: Condition) -> bool:
        return bool(truth_model(model.fields, condition).outcome_at(point))

    if is_a_card(model):
        return _added_text(model, point, holds)
    lines = [
        f"  {'yes' if holds(each) else 'no ':3}  "
        + elementary_words(each, model.schema.fields, holds=True)
        for each in elementary_conditions(model)
    ]
    for case, outcome in model.written.cases if isinstance(model.written, Rule) else ():
        if isinstance(case, Count) and (model.order or not (is_and(case) or is_or(case))):
            points = sum(points for points, term in case.terms if holds(term))
            lines.append(f"  score {points}; {class_text(outcome)} needs {case.least}")
    return "\n".join(lines) or "  the rule has no conditions"


def is_a_card(model: Model) -> bool:
    """Whether it is written as lines whose points add up to its amount."""
    return isinstance(model.written, Rule) and bool(model.written.adds)


def _added_text(model: Model, point: Point, holds: Callable[[Condition], bool]) -> str:
    """The lines of a card that add something for this row, each with what it adds."""
    rule = model.written
    assert isinstance(rule, Rule)
    unlimited = model_of(replace(rule, limits=NO_LIMITS)) if rule.limits != NO_LIMITS else model
    values, added = unlimited.values_at(point), []
    for part, term in zip(rule.adds, unlimited.scores[0], strict=True):
        if amount := term_at(term, values):
            first = next(k for k, line in enumerate(part) if holds(line.when))
            earlier = (negation(line.when, model.fields) for line in part[:first])
            when = conjunction(*earlier, part[first].when)
            added.append((replace(part[first], when=when), amount))
    if not added:
        return "  no line adds anything"
    phrase = amount_phrase(model.fields, [(x,) for x, _ in added], rule.limits, dict(added))
    return indent(phrase_text(phrase, rule.names), "  ")


def all_units(model: Model) -> tuple[Unit, ...]:
    """Its `wiring`, with those units of a network on which the output does not depend."""
    return model.written.units if isinstance(model.written, Network) else model.wiring


def rule_boxes(model: Model) -> list[Node] | None:
    """The boxes of its picture, if it was written as a rule."""
    return phrase_nodes(phrase_of(model.written)) if isinstance(model.written, Rule) else None


def model_document(model: Network | Rule) -> dict[str, Any]:
    return rule_document(model) if isinstance(model, Rule) else network_document(model)


def stored_copy(model: Model) -> dict[str, Any] | None:
    """What its file would hold; `None` if it has no file of ours."""
    return model_document(model.written) if isinstance(model.written, Network | Rule) else None


def declared_inputs(model: Model) -> tuple[Input, ...] | tuple[Field, ...]:
    """Its fields, in the form in which its author gave them."""
    return model.written.inputs if isinstance(model.written, Network) else model.fields


def named_units(model: Model) -> tuple[Unit, ...]:
    """The units that a reader knows. Those that lowering has made would mean nothing to one."""
    return model.units if isinstance(model.written, Network) else ()


def as_drawn(model: Model) -> Network | None:
    """The part that reaches the output, if the model is written as units."""
    written = model.written
    if not isinstance(written, Network):
        return None
    return Network(written.inputs, named_units(model_of(written)), written.output)


def one_class(model: Model, name: str) -> Model:
    """The model for the truth that a row's class is the one of this name."""
    chosen = model.class_named(name)
    if isinstance(rule := model.written, Rule):
        cases = ((class_condition(rule, chosen), True),)
        return model_of(Rule(rule.fields, cases, False, origin=rule.origin))
    classes = tuple(each == chosen for each in model.read_out.classes)
    read_out = replace(model.read_out, classes=classes)
    return replace(model, read_out=read_out, order=None, written=None)


def model_from(document: object) -> Network | Rule:
    return rule_from(document) if is_rule_document(document) else network_from(document)
