"""LightGBM's text of a model: its trees and columns, with every entry checked.

The library trusts what it loads, and a damaged file can end the process. So it is never given a
user's file, but only `Text.clean`, which is written anew from what has been checked.
"""

from __future__ import annotations

import json
import math
import re
import reprlib
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from npn.errors import InvalidInput
from npn.formats.fitted.boosted import Columns
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.floats import above, below
from npn.formats.fitted.trees import Split, Tree, at_most, within

_ZERO = float(np.float32(1e-35))
"""LightGBM takes a value for 0 if it is no larger than this."""
_IS_CATEGORICAL, _DEFAULT_IS_LEFT = 1, 2  # bits of a decision's type; the next two are these:
_NOTHING_IS_MISSING, _ZERO_IS_MISSING, _NAN_IS_MISSING = range(3)


class _Nodes(NamedTuple):
    """The lists of a tree that a prediction reads, by LightGBM's names. Leaf k is the child ~k."""

    split_feature: list[int]
    threshold: list[float]
    decision_type: list[int]
    left_child: list[int]
    right_child: list[int]
    leaf_value: list[float]
    cat_boundaries: list[int]
    cat_threshold: list[int]


class Text:
    """Damage raises whatever Python does, so read it within `files.parsing`."""

    def __init__(self, text: str) -> None:
        body, end, rest = text.replace("\r\n", "\n").partition("\nend of trees\n")
        _require(bool(end), "it is cut short")
        head, *blocks = map(_entries, re.split(r"\nTree=\d+\n", body))
        self.objective, *self.options = head.get("objective", "custom").split(" ")
        self.scores = int(head["num_tree_per_iteration"])
        self.is_averaged = "average_output" in head
        self.columns = _columns(head, rest)
        self._nodes = [_checked_nodes(each, self.columns.width) for each in blocks]
        _require(0 < self.scores <= len(blocks), "it has no whole round of trees")
        _require(len(blocks) % self.scores == 0, "its last round is not whole")
        sizes = head["tree_sizes"].split() if "tree_sizes" in head else blocks
        _require(len(sizes) == len(blocks), "trees are missing")

    def trees(self, *, is_sparse: bool) -> list[Tree]:
        """In a sparse matrix, a tiny value is compared as it is, and not as 0."""
        return [_tree(each, is_sparse) for each in self._nodes]

    def clean(self, objective: str) -> str:
        """The same trees, without all that no prediction needs."""
        count = self.columns.width
        lines = ["tree", "version=v4", "label_index=0", f"max_feature_idx={count - 1}"]
        lines += [f"num_class={self.scores}", f"num_tree_per_iteration={self.scores}"]
        lines += [f"objective={objective}", *["average_output"] * self.is_averaged]
        lines += [_line("feature_names", (f"f{k}" for k in range(count)))]
        lines += [_line("feature_infos", ["none"] * count), ""]
        for position, nodes in enumerate(self._nodes):
            lines += [f"Tree={position}", f"num_leaves={len(nodes.leaf_value)}"]
            lines += [f"num_cat={len(nodes.cat_boundaries) - 1}"]
            lines += [*(_line(*each) for each in nodes._asdict().items()), "", ""]
        lists = json.dumps(list(self.columns.categories.values()))
        return "\n".join([*lines, "end of trees", "", f"pandas_categorical:{lists}", ""])


def _entries(block: str) -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in block.split("\n"))


def _line(key: str, values: Iterable[object]) -> str:
    return f"{key}={' '.join(map(str, values))}"


def _columns(head: dict[str, str], rest: str) -> Columns:
    names, seen = head["feature_names"].split(" "), head["feature_infos"].split(" ")
    _require(len(names) == len(seen) == int(head["max_feature_idx"]) + 1, "a column is missing")
    _, is_from_python, last = rest.rpartition("\npandas_categorical:")
    _require(bool(is_from_python) or "\nend of parameters" in rest, "it is cut short")
    lists = (json.loads(last) if is_from_python else None) or []
    for known in lists:
        is_plain = isinstance(known, list) and {*map(type, known)} <= {str, int, float, bool}
        _require(is_plain, "its categories are no lists")
    declared = {k for k, each in enumerate(seen) if each != "none" and not each.startswith("[")}
    if setting := re.search(r"\[categorical_feature: ([\d,]+)\]", rest):
        declared.update(map(int, setting[1].split(",")))
    positions = _columns_of_lists(lists, names, seen, sorted(declared))
    is_unnamed = names == [f"Column_{k}" for k in range(len(names))]
    categories = dict(zip(positions, lists, strict=True))
    return Columns(None if is_unnamed else names, len(names), categories, takes_others=True)


def _columns_of_lists(
    lists: list[Any], names: list[str], seen: list[str], declared: list[int]
) -> list[int]:
    """LightGBM keeps the categories of a frame in order, but not to which columns they belong.

    Most often those are just the `declared` ones. But an ordered category is not declared, and a
    column of numbers may be. So the values that were `seen` must leave only one choice.

    One choice does not count: to move texts from a declared column to another. Any flag would allow
    that; and were it the right one, no row of that frame would pass, with a text for a number.
    """

    def fits(known: list[Any], position: int) -> bool:
        noted = seen[position].removeprefix("[").removesuffix("]")
        values = [] if noted == "none" else noted.split(":")
        return all(float(each) in range(-(position in declared), len(known)) for each in values)

    declared_ones_fit = len(lists) == len(declared) and all(map(fits, lists, declared))

    def may_have(known: list[Any], position: int) -> bool:
        must_be_declared = declared_ones_fit and str in map(type, known)
        return fits(known, position) and (position in declared or not must_be_declared)

    def first_choice(lists: list[Any], positions: Iterable[int]) -> list[int]:
        free = iter(positions)
        return [k for known in lists for k in islice(filter(partial(may_have, known), free), 1)]

    everywhere = range(len(seen))
    earliest = first_choice(lists, everywhere)
    if len(earliest) < len(lists):
        raise Unreadable("a LightGBM model with categories that fit none of its columns")
    latest = first_choice(lists[::-1], reversed(everywhere))[::-1]
    for known, first, last in zip(lists, earliest, latest, strict=True):
        if first != last:
            raise Unreadable(
                f"a LightGBM model that leaves open whether {names[first]!r} or {names[last]!r} "
                f"has the categories {reprlib.repr(known)}"
            )
    return earliest


def _checked_nodes(entries: dict[str, str], columns: int) -> _Nodes:
    """`trees.Builder` checks that they form a tree."""
    if entries.get("is_linear", "0") != "0":
        raise Unreadable("LightGBM's linear_tree")
    leaves, sets = int(entries["num_leaves"]), int(entries["num_cat"])

    def numbers(key: str, kind: type, count: int, low: float, high: float) -> list[Any]:
        values = [kind(each) for each in entries.get(key, "").split()]
        is_sound = len(values) == count and all(low <= each <= high for each in values)
        _require(is_sound, f"a tree's {key} has a wrong length or entry")
        return values

    bounds = numbers("cat_boundaries", int, sets + 1, 0, math.inf) if sets else [0]
    _require(bounds[0] == 0 and bounds == sorted(bounds), "a tree's cat_boundaries fall")
    nodes = _Nodes(
        numbers("split_feature", int, leaves - 1, 0, columns - 1),
        numbers("threshold", float, leaves - 1, -math.inf, math.inf),
        numbers("decision_type", int, leaves - 1, 0, 11),
        numbers("left_child", int, leaves - 1, -leaves, leaves - 2),
        numbers("right_child", int, leaves - 1, -leaves, leaves - 2),
        numbers("leaf_value", float, leaves, -1e300, 1e300),
        bounds,
        numbers("cat_threshold", int, bounds[-1], 0, 2**32 - 1),
    )
    for threshold, decision in zip(nodes.threshold, nodes.decision_type, strict=True):
        _require(not decision & _IS_CATEGORICAL or threshold in range(sets), "a set is missing")
    return nodes


def _tree(nodes: _Nodes, is_sparse: bool) -> Tree:
    splits: list[Split | None] = []
    for feature, threshold, decision in zip(*nodes[:3], strict=True):
        if decision & _IS_CATEGORICAL:
            start, end = nodes.cat_boundaries[int(threshold) : int(threshold) + 2]
            splits.append(_by_code(feature, nodes.cat_threshold[start:end]))
        else:
            splits.append(_by_number(feature, threshold, decision, is_sparse))
    inner, padding = len(splits), [0] * len(nodes.leaf_value)
    lefts, rights = (
        [inner + ~child if child < 0 else child for child in side] + padding
        for side in (nodes.left_child, nodes.right_child)
    )
    return Tree(splits + [None] * len(padding), lefts, rights, [0.0] * inner + nodes.leaf_value)


def _by_code(feature: int, words: Sequence[int]) -> Split:
    """Left if the bit of the value's whole part is set. That of -0.5 is 0. NaN goes right."""
    codes = [32 * k + bit for k, word in enumerate(words) for bit in range(32) if word >> bit & 1]
    return within(feature, [(code or above(-1), below(code + 1)) for code in codes], False)


def _by_number(feature: int, threshold: float, decision: int, is_sparse: bool) -> Split:
    missing, default_is_left = decision >> 2, bool(decision & _DEFAULT_IS_LEFT)
    if abs(threshold) <= _ZERO and not is_sparse:  # the values that count as 0 stay together
        threshold = below(-_ZERO) if threshold < 0 else _ZERO
    if missing == _NOTHING_IS_MISSING:  # NaN counts as 0
        return at_most(feature, threshold, threshold >= 0)
    if missing == _NAN_IS_MISSING:
        return at_most(feature, threshold, default_is_left)
    others = [(-math.inf, min(threshold, below(-_ZERO))), (above(_ZERO), threshold)]
    return within(feature, others + [(-_ZERO, _ZERO)] * default_is_left, default_is_left)


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise InvalidInput(f"this LightGBM model is damaged: {problem}")
