"""Networks and rules are how people write a model. Only here are the two told apart."""

from __future__ import annotations

from typing import Any

from npn.model.model import Model
from npn.model.network.document import is_rule_document
from npn.model.network.network import Network, network_document, network_from
from npn.model.rule.rule import Rule, rule_document, rule_from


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


def model_from(document: object) -> Network | Rule:
    return rule_from(document) if is_rule_document(document) else network_from(document)
