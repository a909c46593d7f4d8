"""A network or a rule as the JSON object of its file, and back, with its origin."""

from __future__ import annotations

from typing import Any

from npn.model.network.document import is_rule_document
from npn.model.network.network import Network, network_document, network_from
from npn.model.rule.rule import Rule, rule_document, rule_from


def model_document(model: Network | Rule) -> dict[str, Any]:
    return rule_document(model) if isinstance(model, Rule) else network_document(model)


def model_from(document: object) -> Network | Rule:
    return rule_from(document) if is_rule_document(document) else network_from(document)
