"""XGBoost's JSON document: its trees and columns, with every entry checked.

The library trusts what it loads, and a damaged file can crash it. So it is never given a user's
file, but only `Document.clean`, which is written anew from what has been checked.
"""

from __future__ import annotations

import json
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from npn.errors import InvalidInput
from npn.formats.fitted.boosted import MOST_COLUMNS, Columns
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.floats import below, to_float32
from npn.formats.fitted.trees import Split, Tree, less_than, within

_CODES = 2**24  # a float32 holds each whole number below this, and XGBoost knows no other category
_NO_PARENT = 2**31 - 1
_INT64 = 15  # XGBoost's number for that type


class Document:
    """Damage raises whatever Python does, so read it within `files.parsing`."""

    def __init__(self, content: bytes) -> None:
        whole = json.loads(content)
        learner = whole["learner"]
        booster, settings = learner["gradient_booster"], learner["learner_model_param"]
        if booster["name"] != "gbtree":
            raise Unreadable(f"XGBoost's booster {booster['name']}")
        if int(settings.get("num_target", 1)) != 1:
            raise Unreadable("an XGBoost model with several targets")
        model = booster["model"]
        self.version = _whole(whole["version"], 3, 0, 1000)
        self.objective = str(learner["objective"]["name"])
        self.attributes = dict(learner.get("attributes", {}))
        self.columns = _columns(learner, int(settings["num_feature"]), model.get("cats", {}))
        self._nodes = [_checked_nodes(each, self.columns.width) for each in model["trees"]]
        self.scores = max(int(settings["num_class"]), 1)
        self.score_of_tree = _whole(model["tree_info"], len(self._nodes), 0, self.scores)
        self._parallel = int(model["gbtree_model_param"].get("num_parallel_tree", 1))
        self.trees_per_round = self.scores * self._parallel
        _require(0 < self.trees_per_round <= len(self._nodes), "it has no whole round of trees")
        _require(int(model["gbtree_model_param"]["num_trees"]) == len(self._nodes), "trees lack")
        self._rounds = list(range(0, len(self._nodes) + 1, self.trees_per_round))
        if model.get("iteration_indptr", self._rounds) != self._rounds:
            raise Unreadable("an XGBoost model whose rounds differ in size")
        _require(self._rounds[-1] == len(self._nodes), "its last round is not whole")
        bases = [float(each) for each in settings["base_score"].strip("[]").split(",")]
        self.bases = _floats(bases * self.scores if len(bases) == 1 else bases, self.scores)
        self._types = ["c" if x == "c" else "float" for x in learner.get("feature_types", ())]
        _require(len(self._types) in (0, self.columns.width), "a column has no type")
        self.has_codes = "c" in self._types

    def trees(self) -> list[Tree]:
        return [_tree(each) for each in self._nodes]

    def clean(self) -> bytearray:
        """The same model, without all that no prediction needs."""
        bases = self.bases if len(set(self.bases)) > 1 else self.bases[0]
        model = {
            "gbtree_model_param": _texts(
                num_parallel_tree=self._parallel, num_trees=len(self._nodes)
            ),
            "iteration_indptr": self._rounds,
            "tree_info": self.score_of_tree,
            "trees": [_clean_tree(x, k, self.columns.width) for k, x in enumerate(self._nodes)],
        }
        if self.columns.categories:
            model["cats"] = _clean_categories(self.columns)
        classes = self.scores if self.scores > 1 else 0
        learner = {
            "attributes": {},
            "feature_names": [],
            "feature_types": self._types,
            "gradient_booster": {"name": "gbtree", "model": model},
            "learner_model_param": _texts(
                base_score=bases, num_class=classes, num_feature=self.columns.width, num_target=1
            ),
            "objective": {
                # Those that are read have settings only for training, and all regress alike.
                "name": self.objective
                if self.objective.startswith(("binary:", "multi:", "reg:logistic"))
                else "reg:squarederror",
                "reg_loss_param": _texts(scale_pos_weight=1),
                "softmax_multiclass_param": _texts(num_class=classes),
            },
        }
        version = max(self.version, [2, 0, 0])
        return bytearray(json.dumps({"learner": learner, "version": version}).encode())


def _columns(learner: Any, count: int, stored: Any) -> Columns:
    """Since 3.1, XGBoost keeps the categories of a frame, and refuses any other."""
    _require(0 < count <= MOST_COLUMNS, f"it must have from 1 to {MOST_COLUMNS:,} columns")
    categories: dict[int, list[Any]] = {}
    for position, entry in enumerate(stored.get("enc", ())):
        values = entry["values"]
        if not values:
            continue
        _require(learner["feature_types"][position] == "c", "a column of numbers has categories")
        _whole(values, len(values), -(2**63), 2**63)
        if "offsets" not in entry:
            categories[position] = values
            continue
        if not all(0 <= each < 128 for each in values):
            # It counts characters where it should count bytes, and so cuts them in wrong places.
            raise Unreadable("an XGBoost model with categories that are not ASCII")
        text = bytes(values).decode()
        ends = _whole(entry["offsets"], len(entry["offsets"]), 0, len(text) + 1)
        categories[position] = [text[start:end] for start, end in pairwise(ends)]
    return Columns(learner.get("feature_names"), count, categories, takes_others=False)


def _checked_nodes(tree: Any, columns: int) -> dict[str, Any]:
    """The lists that a prediction reads. `trees.Builder` checks that they form a tree."""
    if int(tree["tree_param"]["size_leaf_vector"]) > 1:
        raise Unreadable("XGBoost's multi_output_tree")
    count = int(tree["tree_param"]["num_nodes"])
    lefts = _whole(tree["left_children"], count, -1, count)

    def of_branches(values: list[Any], of_leaves: int, low: int, high: int) -> list[int]:
        kept = [of_leaves if left < 0 else x for x, left in zip(values, lefts, strict=True)]
        return _whole(kept, count, low, high)

    kinds = of_branches(tree.get("split_type", [0] * count), 0, 0, 2)
    listed = (tree.get(f"categories_{key}", ()) for key in ("nodes", "segments", "sizes"))
    codes = {
        node: _whole(tree["categories"][start : start + size], size, 0, _CODES)
        for node, start, size in zip(*listed, strict=True)
    }
    pairs = zip(tree["split_conditions"], kinds, strict=True)
    conditions = [0.0 if kind else x for x, kind in pairs]  # that of a set is NaN in some versions
    sets = {node: codes[node] for node, kind in enumerate(kinds) if kind}
    _require(all(sets.values()), "a split lists no category")
    return {
        "left_children": lefts,
        "right_children": of_branches(tree["right_children"], -1, -1, count),
        "split_indices": of_branches(tree["split_indices"], 0, 0, columns),
        "default_left": of_branches([*map(int, tree["default_left"])], 0, 0, 2),
        "split_conditions": _floats(conditions, count),
        "split_type": kinds,
        "categories": sets,
    }


def _tree(nodes: dict[str, Any]) -> Tree:
    """A value goes left if it is below the condition, or is none of the split's categories."""
    splits: list[Split | None] = []
    keys = ("left_children", "split_indices", "split_conditions", "default_left")
    for node, (left, feature, bound, default) in enumerate(zip(*map(nodes.get, keys), strict=True)):
        if left < 0:
            splits.append(None)
        elif node in nodes["categories"]:
            ranges = [(code, below(code + 1)) for code in nodes["categories"][node]]
            to_the_right = within(feature, ranges, bool(default))
            splits.append(to_the_right._replace(lowest_go_left=True))
        else:
            splits.append(less_than(feature, bound, bool(default)))
    return Tree(splits, nodes["left_children"], nodes["right_children"], nodes["split_conditions"])


def _clean_tree(nodes: dict[str, Any], position: int, columns: int) -> dict[str, Any]:
    count, sets = len(nodes["left_children"]), nodes["categories"]
    parents = [_NO_PARENT] + [0] * (count - 1)
    for side in ("left_children", "right_children"):
        for node, child in enumerate(nodes[side]):
            if child > 0:
                parents[child] = node
    sizes = [len(codes) for codes in sets.values()]
    return {
        **nodes,
        **dict.fromkeys(("base_weights", "loss_changes", "sum_hessian"), [0.0] * count),
        "id": position,
        "parents": parents,
        "categories": [code for codes in sets.values() for code in codes],
        "categories_nodes": list(sets),
        "categories_segments": [*accumulate(sizes, initial=0)][:-1],
        "categories_sizes": sizes,
        "tree_param": _texts(
            num_deleted=0, num_feature=columns, num_nodes=count, size_leaf_vector=1
        ),
    }


def _clean_categories(columns: Columns) -> dict[str, Any]:
    lists = [columns.categories.get(position, []) for position in range(columns.width)]

    def entry(known: Any) -> dict[str, Any]:
        if known and isinstance(known[0], int):
            return {"type": _INT64, "values": known}
        offsets = [*accumulate(map(len, known), initial=0)] if known else []
        return {"offsets": offsets, "values": list("".join(known).encode())}

    return {
        "enc": [entry(each) for each in lists],
        "feature_segments": [*accumulate(map(len, lists), initial=0)],
        "sorted_idx": [k for x in lists for k in sorted(range(len(x)), key=x.__getitem__)],
    }


def _texts(**settings: object) -> dict[str, str]:
    return {key: str(value).replace(" ", "") for key, value in settings.items()}


def _whole(values: Any, count: int, low: int, high: int) -> list[int]:
    """A list of so many whole numbers, from `low` to below `high`."""
    is_whole = isinstance(values, list) and len(values) == count and {*map(type, values)} <= {int}
    _require(is_whole, "a list of whole numbers has a wrong length or entry")
    _require(not values or low <= min(values) <= max(values) < high, "a number is out of range")
    return list(values)


def _floats(values: Any, count: int) -> list[float]:
    _require({*map(type, values)} <= {int, float}, "a list of numbers has something else")
    rounded = to_float32(values)
    _require(len(values) == count and bool(np.isfinite(rounded).all()), "a number is missing")
    return list(rounded.tolist())


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise InvalidInput(f"this XGBoost model is damaged: {problem}")
