"""Networks and rules are how people write a model. Only here are the two told apart."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from npn.model.conditions import Field
from npn.model.model import Model
from npn.model.network.document import is_rule_document
from npn.model.network.network import Network, network_document, network_from
from npn.model.rule.rule import Rule, class_condition, rule_document, rule_from
from npn.model.units import Input, Unit


def model_of(written: Network | Rule) -> Model:
    """The model to which it lowers."""
    return written._model


def written_model(source: object) -> Model | None:
    """The model of a `Network`, a `Rule` or a `Model`. `None` for anything else."""
    if isinstance(source, Network | Rule):
        return model_of(source)
    return source if isinstance(source, Model) else None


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
