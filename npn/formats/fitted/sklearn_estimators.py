"""scikit-learn's trees, ensembles and linear models, each as a model over some features."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from npn.formats.fitted.boosted import classes_of
from npn.formats.fitted.features import Feature, Unreadable
from npn.formats.fitted.floats import Precision, rounded_up, rounding_of_sum
from npn.formats.fitted.linear import weighted_sum
from npn.formats.fitted.trees import Builder, Split, Tree, at_most, within
from npn.model.library import Library
from npn.model.model import Model
from npn.model.scores import Above, Amount, Greatest, Leaf, ReadOut, Score

NAME = "scikit-learn"
_HALF = Fraction(1, 2)
_OF_A_NODE = [
    "is_leaf",
    "is_categorical",
    "feature_idx",
    "num_threshold",
    "bitset_idx",
    "missing_go_to_left",
]


def read_forest(forest: Any, features: Sequence[Feature]) -> Model:
    """The score is the mean of the trees' values or votes. A single tree is a forest of one."""
    if forest.n_outputs_ > 1:
        raise Unreadable(f"a {type(forest).__name__} with several outputs")
    trees = [each.tree_ for each in getattr(forest, "estimators_", [forest])]
    read_out, count = _read_out(forest, _HALF), len(trees)
    shapes = list(map(_shape_of, trees))
    builder = Builder([each.as_float32() for each in features])
    scores, rounding = [], []
    for k in [1] if isinstance(read_out, Above) else range(max(len(read_out.classes), 1)):
        values = [tree.value[:, 0, k] * (tree.children_left < 0) for tree in trees]
        shares = {x: Fraction(x) / count for x in np.unique(np.concatenate(values)).tolist()}
        pairs = zip(shapes, values, strict=True)
        parts = [x._replace(values=[shares[each] for each in y.tolist()]) for x, y in pairs]
        scores.append(tuple(builder.terms(parts)))
        size = Fraction(sum(Fraction(np.abs(each).max()) for each in values), count)
        # Of two classes, the other's votes are added up too.
        size = max(size, Fraction(2)) if isinstance(read_out, Above) else size
        rounding.append(rounding_of_sum(count, size, "float64") if count > 1 else Fraction(0))
    if isinstance(read_out, Above):
        rounding[0] += _slack_of_votes(trees)
    return _model(builder, read_out, scores, list(map(Leaf, rounding)))


def _slack_of_votes(trees: Sequence[Any]) -> Fraction:
    """The library compares the second class's votes with the first's, and we with one half."""
    votes = np.concatenate([tree.value[tree.children_left < 0, 0] for tree in trees])
    if len(trees) == 1 and np.array_equal(votes[:, 1] > votes[:, 0], votes[:, 1] > 0.5):
        return Fraction(0)
    pairs = np.unique(votes, axis=0).tolist()
    return rounded_up(max(abs(Fraction(no) + Fraction(yes) - 1) for no, yes in pairs))


def read_gradient_boosting(boosting: Any, features: Sequence[Feature]) -> Model:
    if boosting.init not in (None, "zero"):
        raise Unreadable(f"the initial estimator {type(boosting.init).__name__}")
    starts = boosting._raw_predict_init(np.zeros((1, len(features)), np.float32))[0].tolist()
    rate = float(boosting.learning_rate)
    by_score = [
        [_shape_of(x.tree_)._replace(values=(rate * x.tree_.value[:, 0, 0]).tolist()) for x in xs]
        for xs in boosting.estimators_.T
    ]
    # It gives the second class at a margin of 0, and no exact margin lies between this and 0.
    values = [*starts, *(x for tree in by_score[0] for x in tree.values)]
    just_below_0 = Fraction(-1, 2**64 * max(each.as_integer_ratio()[1] for each in values))
    builder = Builder([each.as_float32() for each in features])
    return _boosted(builder, _read_out(boosting, just_below_0), starts, by_score)


def read_histogram_boosting(boosting: Any, features: Sequence[Feature]) -> Model:
    """The `features` are those after its own encoder of categories."""
    read_out = _read_out(boosting)
    if not read_out.classes and type(boosting._loss.link).__name__ != "IdentityLink":
        raise Unreadable(f"the loss {boosting.loss}")
    by_score = [list(map(_histogram_tree, xs)) for xs in zip(*boosting._predictors, strict=True)]
    starts = boosting._baseline_prediction.ravel().tolist()
    return _boosted(Builder(features), read_out, starts, by_score)


def _histogram_tree(predictor: Any) -> Tree:
    nodes = predictor.nodes
    splits: list[Split | None] = []
    for is_leaf, is_set, feature, bound, row, nan_goes_left in nodes[_OF_A_NODE].tolist():
        if is_leaf:
            splits.append(None)
        elif is_set:  # its encoder makes NaN of an unknown category
            words = predictor.raw_left_cat_bitsets[row].astype("<u4")
            codes = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little"))
            splits.append(within(feature, [(x, x) for x in map(float, codes)], bool(nan_goes_left)))
        else:
            splits.append(at_most(feature, bound, bool(nan_goes_left)))
    return Tree(splits, nodes["left"].tolist(), nodes["right"].tolist(), nodes["value"].tolist())


def read_linear(
    linear: Any, features: Sequence[Feature], precision: Precision = "float64"
) -> Model:
    read_out = _read_out(linear)
    weights = np.atleast_2d(getattr(linear.coef_, "toarray", lambda: linear.coef_)())
    labels = getattr(getattr(linear, "_label_binarizer", None), "y_type_", "")
    count = len(read_out.classes) if isinstance(read_out, Greatest) else 1
    if len(weights) != count or labels.startswith("multilabel"):
        raise Unreadable(f"a {type(linear).__name__} with several outputs")
    builder, constants = Builder(features), np.broadcast_to(linear.intercept_, count).tolist()
    sums = [
        weighted_sum(builder, row, constant, precision)
        for row, constant in zip(weights.tolist(), constants, strict=True)
    ]
    return _model(builder, read_out, [score for score, _ in sums], [bound for _, bound in sums])


def _shape_of(tree: Any) -> Tree:
    """All but the values."""
    lefts, sides = tree.children_left.tolist(), tree.missing_go_to_left.astype(bool).tolist()
    nodes = zip(lefts, tree.feature.tolist(), tree.threshold.tolist(), sides, strict=True)
    splits = [None if left < 0 else at_most(k, bound, side) for left, k, bound, side in nodes]
    return Tree(splits, lefts, tree.children_right.tolist(), ())


def _boosted(
    builder: Builder, read_out: ReadOut, starts: list[float], by_score: list[list[Tree]]
) -> Model:
    if not all(map(math.isfinite, starts)):
        raise Unreadable("a model whose initial score is no finite number")
    terms = iter(builder.terms([tree for trees in by_score for tree in trees]))
    scores, rounding = [], []
    for start, trees in zip(map(Fraction, starts), by_score, strict=True):
        scores.append((Leaf(start), *(next(terms) for _ in trees)))
        size = abs(start) + sum(tree.size for tree in trees)
        rounding.append(Leaf(rounding_of_sum(len(trees) + 2, size, "float64")))
    return _model(builder, read_out, scores, rounding)


def _read_out(estimator: Any, cut_off: Fraction = Fraction(0)) -> ReadOut:
    if not hasattr(estimator, "classes_"):
        return Amount()
    classes = classes_of(estimator, max(len(estimator.classes_), 2))
    return Greatest(classes) if len(classes) > 2 else Above(cut_off, classes)


def _model(builder: Builder, read_out: ReadOut, scores: list[Score], rounding: list[Leaf]) -> Model:
    fields = tuple(dict.fromkeys(each.field for each in builder.features))
    library = Library(NAME, tuple(rounding))
    return Model(fields, builder.tests, (), read_out, tuple(scores), library=library)
