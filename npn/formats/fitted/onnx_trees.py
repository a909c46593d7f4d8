"""ONNX's two operators for ensembles of trees, as onnxruntime works them out."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from npn.deadline import check_time
from npn.errors import InvalidInput
from npn.formats.fitted.floats import rounding_of_sum
from npn.formats.fitted.onnx_columns import as_floats
from npn.formats.fitted.onnx_scores import class_labels, matrix
from npn.formats.fitted.onnx_values import Answer, Cells, Column, Node, Notes, Operator, Scores, Sum
from npn.formats.fitted.trees import Builder, Split, Tree, at_most, less_than, within
from npn.model.scores import Above, Amount, Greatest, Leaf

_PLAIN = {"BRANCH_LEQ": at_most, "BRANCH_LT": less_than}
# By a node's mode, the split of the numbers that fail it.
_OPPOSITES: dict[str, Callable[[int, float, bool], Split]] = {
    "BRANCH_GT": at_most,
    "BRANCH_GTE": less_than,
    "BRANCH_NEQ": lambda feature, bound, takes_nan: within(feature, [(bound, bound)], takes_nan),
}


class _Entry(NamedTuple):
    """A node of a tree, as the operator lists it."""

    mode: str
    feature: int
    bound: float
    if_true: int
    if_false: int
    nan_is_true: int


def _classifier(node: Node, notes: Notes, cells: Cells) -> Answer:
    classes, bases = class_labels(node), node.get("base_values", [])
    voted = set(node.get("class_ids"))
    if len(classes) > 2 and voted <= set(range(len(classes))) and len(bases) in (0, len(classes)):
        return Answer(_scores(node, cells, "class", range(len(classes))), Greatest(classes))
    if len(classes) != 2 or voted != {0} or len(bases) > 1:
        raise node.unreadable("with such votes")
    # The votes are listed for the first class, and count for the second. onnxruntime takes their
    # sum for a probability if none is negative, even where it is a margin.
    cut_off = Fraction(1, 2) if min(node.get("class_weights")) >= 0 else Fraction(0)
    return Answer(_scores(node, cells, "class", range(1, 2)), Above(cut_off, classes))


def _regressor(node: Node, notes: Notes, cells: Cells) -> Answer:
    for name, usual in ("n_targets", 1), ("post_transform", "NONE"), ("aggregate_function", "SUM"):
        if node.get(name, usual) != usual:
            raise node.unreadable(f"with the {name} {node.get(name)}")
    if set(node.get("target_ids")) != {0} or len(node.get("base_values", [])) > 1:
        raise node.unreadable("with such votes")
    return Answer(_scores(node, cells, "target", range(1)), Amount())


def _scores(node: Node, cells: Cells, prefix: str, columns: range) -> Scores:
    cells = as_floats(node, cells, "float64" if cells.type == "float64" else "float32")
    ensemble = _Ensemble(node, prefix, columns)
    return Scores(node.outputs[-1], ensemble.sums, matrix(node, cells), tuple(map(Column, columns)))


class _Ensemble(NamedTuple):
    node: Node
    prefix: str
    """Of the attributes that list the votes."""
    columns: range
    """Those of the output that have the scores."""

    def sums(self, builder: Builder) -> dict[int, Sum]:
        entries, votes = self._entries(), self._votes()
        bases = self.node.get("base_values", [])
        trees: list[list[Tree]] = [[] for _ in self.columns]
        has_vote = [bool(bases) or len(trees) == 1 for _ in trees]
        for tree_id, nodes in entries.items():
            check_time()
            shape, ids = _shape(self.node, nodes)
            leaves = {x for x, split in zip(ids, shape.splits, strict=True) if split is None}
            for score, weights in votes[tree_id].items():
                trees[score].append(shape._replace(values=[weights.get(x, 0.0) for x in ids]))
                has_vote[score] |= leaves <= weights.keys()
        if not all(has_vote):  # onnxruntime would pass such a class over, and not give it 0
            raise self.node.unreadable("with a class that may get no vote")
        if not bases and "BRANCH_LT" in self.node.get("nodes_modes"):
            bases = [0.0] * len(trees)  # XGBoost's export leaves out a base of 0, which is a term
        terms = iter(builder.terms([tree for each in trees for tree in each]))
        sums = {}
        for k, (column, own) in enumerate(zip(self.columns, trees, strict=True)):
            constants = [Fraction(base) for base in bases[k : k + 1]]
            size = sum([*(tree.size for tree in own), *map(abs, constants)], Fraction(0))
            # Even a sum of doubles is given out as a float32.
            rounding = rounding_of_sum(len(own) + 1, size, "float32")
            sums[column] = Sum((*map(Leaf, constants), *(next(terms) for _ in own)), Leaf(rounding))
        return sums

    def _entries(self) -> dict[int, dict[int, _Entry]]:
        """By tree and node, in the order of the file. The first node of a tree is its root."""
        names = "treeids", "nodeids", "modes", "featureids", "values", "truenodeids", "falsenodeids"
        lists = [self.node.get(f"nodes_{name}") for name in names]
        lists.append(self.node.get("nodes_missing_value_tracks_true") or [0] * len(lists[0]))
        entries: dict[int, dict[int, _Entry]] = defaultdict(dict)
        last_tree = None
        for tree, node, *entry in zip(*lists, strict=True):
            if node in entries[tree] or (tree != last_tree and entries[tree]):
                raise InvalidInput("the nodes of a tree are not listed together, each once")
            entries[tree][node], last_tree = _Entry(*entry), tree
        return entries

    def _votes(self) -> dict[int, dict[int, dict[int, float]]]:
        """By tree, score and leaf."""
        names = "treeids", "ids", "nodeids", "weights"
        lists = [self.node.get(f"{self.prefix}_{name}") for name in names]
        votes: dict[int, dict[int, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
        for tree, score, leaf, weight in zip(*lists, strict=True):
            if leaf in votes[tree][score]:
                raise self.node.unreadable("with two votes of one leaf for one class")
            votes[tree][score][leaf] = weight
        return votes


def _shape(node: Node, entries: dict[int, _Entry]) -> tuple[Tree, list[int]]:
    """A tree without values, and the id of each of its nodes."""
    ids = [next(iter(entries))]
    splits: list[Split | None] = []
    lefts = []
    for each in ids:  # the list grows meanwhile
        if len(ids) > len(entries):
            raise node.unreadable("with nodes that do not form a tree")
        lefts.append(len(ids))
        if entries[each].mode == "LEAF":
            splits.append(None)
        else:
            split, if_false = _split(node, entries[each], entries)
            splits.append(split)
            ids += [entries[each].if_true, if_false]
    return Tree(splits, lefts, [left + 1 for left in lefts], ()), ids


def _split(node: Node, entry: _Entry, entries: dict[int, _Entry]) -> tuple[Split, int]:
    """What goes to the entry's true side, and the node to which the rest goes."""
    mode, feature, bound, if_true, if_false, nan_is_true = entry
    if math.isnan(bound) or nan_is_true not in (0, 1):
        raise node.unreadable("with such a split")
    if mode in _PLAIN:
        return _PLAIN[mode](feature, bound, bool(nan_is_true)), if_false
    if mode in _OPPOSITES:
        split = _OPPOSITES[mode](feature, bound, bool(nan_is_true) or mode == "BRANCH_NEQ")
        return split._replace(lowest_go_left=not split.lowest_go_left), if_false
    if mode != "BRANCH_EQ":
        raise node.unreadable(f"with the mode {mode}")
    # A split on several codes is exported as a chain of these, which share their true side.
    codes = [bound]
    link = entries[if_false]
    while (link.mode, link.feature, link.if_true) == (mode, feature, if_true):
        if link.nan_is_true != nan_is_true or len(codes) > len(entries):
            raise node.unreadable("with such a chain of splits")
        codes.append(link.bound)
        if_false, link = link.if_false, entries[link.if_false]
    return within(feature, [(code, code) for code in codes], bool(nan_is_true)), if_false


OPERATORS: dict[tuple[str, *tuple[type, ...]], Operator] = {
    ("TreeEnsembleClassifier", Cells): _classifier,
    ("TreeEnsembleRegressor", Cells): _regressor,
}
