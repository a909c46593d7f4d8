"""Learners without queries, given as many labels as ours used in all. Redraws docs/errors.svg."""

import warnings
from collections import defaultdict

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import npn
from tests.benchmarks.learner import NEW_ROWS, target_and_rows
from tests.benchmarks.measure import header, row, timed
from tests.support import ROOT

# Each with the count of the numbers that describe it: tree nodes, or weights.
RIVALS = {
    "decision tree": (DecisionTreeClassifier(random_state=0), lambda m: m.tree_.node_count),
    "gradient boosting": (
        HistGradientBoostingClassifier(max_iter=500, random_state=0),
        lambda m: sum(len(tree.nodes) for (tree,) in m._predictors),
    ),
    "MLP": (
        make_pipeline(StandardScaler(), MLPClassifier(early_stopping=True, random_state=0)),
        lambda m: sum(layer.size for layer in m[-1].coefs_ + m[-1].intercepts_),
    ),
}


def rivals():
    warnings.simplefilter("ignore", ConvergenceWarning)
    header("Model", "Labels", "Error", "Numbers in the model", "Seconds")
    target, draw = target_and_rows("mixed", 100, np.random.default_rng(0))
    new, curves = draw(NEW_ROWS), defaultdict(list)

    def record(name, labels, model, size, seconds):
        error = (model.predict(new) != target.predict(new)).mean()
        curves[name].append((labels, error))
        row(name, labels, f"{error:.3%}", size, seconds)

    for count in (1000, 10_000, 100_000):
        rows = draw(count)
        result, seconds = timed(npn.learn, rows, target.predict, target.predict(rows))
        size = sum(len(unit.weights) + 1 for unit in result.network.units)
        record("npn", count + result.queries, result.network, size, seconds)
        rows = draw(count + result.queries)
        for name, (model, size_of) in RIVALS.items():
            _, seconds = timed(model.fit, rows, target.predict(rows))
            record(name, len(rows), model, size_of(model), seconds)
    plot(curves)


def plot(curves):
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        axes.semilogy(*zip(*points, strict=True), marker="o", label=name)
    axes.set(xlabel="labels used, queries included", ylabel="error on new rows", xlim=0)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower left")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(ROOT / "docs/errors.svg", metadata={"Date": None, "Creator": None})


BENCHMARKS = {"scikit-learn": rivals}
