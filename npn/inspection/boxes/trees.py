"""The models that a search by boxes can take, and the bands of their columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

from npn.inspection.boxes.bands import Bands, Mask, is_on_one_column
from npn.inspection.boxes.pieces import Condition
from npn.model.conditions import Elementary, Field, Flag, columns_of
from npn.model.model import Model
from npn.model.scores import Leaf, nodes_of


@lru_cache(maxsize=8)
def is_a_sum_of_trees(model: Model) -> bool:
    """Whether it has scores, all of whose branches test one cell, and whose leaves are constant."""
    nodes = (node for score in model.scores for term in score for node in nodes_of(term))
    return (
        bool(model.scores)
        and not model.units
        and all(map(is_on_one_column, model.tests.values()))
        and not any(isinstance(node, Leaf) and node.weights for node in nodes)
        and not any(model.rounding(k).weights for k in range(len(model.scores)))
    )


class Trees:
    """Some sums of trees, with the bands that none of them tells apart."""

    def __init__(self, models: Sequence[Model]) -> None:
        signals = {model: _tests_of(model) for model in models}
        on_field: dict[Field, list[Elementary]] = {}
        for tests in signals.values():
            for field, test in tests.values():
                on_field.setdefault(field, []).append(test)
        self.bands = {field: Bands(field, tests) for field, tests in on_field.items()}
        self._masks: dict[Model, dict[str, tuple[str, Mask]]] = {
            model: {
                signal: (field.name, self.bands[field].where(test))
                for signal, (field, test) in tests.items()
            }
            for model, tests in signals.items()
        }

    def conditions(self, model: Model, axes: Mapping[str, int]) -> dict[str, Condition]:
        """Where each of the model's signals is 1, on a row whose columns have these `axes`."""
        return {signal: (axes[name], mask) for signal, (name, mask) in self._masks[model].items()}


@lru_cache(maxsize=4)
def trees_of(models: tuple[Model, ...]) -> Trees:
    """Many questions are about the same models."""
    return Trees(models)


def _tests_of(model: Model) -> dict[str, tuple[Field, Elementary]]:
    """For each signal, its one field and its test. A boolean field is a signal by itself."""
    fields = model.schema_read.fields
    flags = {name: Flag(name) for name, field in fields.items() if field.type == "boolean"}
    return {name: (fields[columns_of(x)[0]], x) for name, x in {**flags, **model.tests}.items()}
