"""`recover` beside a decision tree and FIGS, which get as many labels as it used.

The written rules are read from a folder `shared/rules` beside the checkout.
"""

import json
import resource
import runpy
import subprocess
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import npn
from tests.benchmarks.measure import header, row
from tests.support import BIN, ROOT

RULES = ROOT.parent / "shared/rules"
SAMPLE_ROWS, NEW_ROWS = 1000, 20_000
FIGS_DEFAULT_SPLITS = 12
NOISE = 0.5  # as a share of the data's own spread
RIVALS = ("Tree", "Size", "Small tree", "FIGS", "Size")

BLACK_BOXES = {
    "tree": DecisionTreeClassifier(max_depth=4, random_state=0),
    "stumps": GradientBoostingClassifier(n_estimators=20, max_depth=1, random_state=0),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "forest": RandomForestClassifier(n_estimators=30, random_state=0),
    "MLP": make_pipeline(StandardScaler(), MLPClassifier((30,), max_iter=500, random_state=0)),
}


def rival_cells(rows, labels, our_size, errors_of):
    """The columns `RIVALS`. Size counts conditions and weights, as it does for our rule."""
    from imodels import FIGSClassifier  # only this benchmark needs it

    tree = DecisionTreeClassifier(random_state=0).fit(rows, labels)
    small = DecisionTreeClassifier(max_leaf_nodes=max(our_size, 1) + 1, random_state=0)
    small.fit(rows, labels)
    np.random.seed(0)  # FIGS breaks ties with the global generator
    figs = FIGSClassifier(max_rules=max(our_size // 2, FIGS_DEFAULT_SPLITS)).fit(rows, labels)
    splits = int(tree.get_n_leaves()) - 1
    return errors_of(tree), splits, errors_of(small), errors_of(figs), figs_size(figs)


def figs_size(figs):
    """A sum of trees has a weight in each leaf. The leaves of a single tree only name classes."""
    splits, trees = figs.complexity_, len(figs.trees_)
    return splits + (splits + trees if trees > 1 else 0)


def errors(model, rows, labels):
    return int((model.predict(rows) != labels).sum())


def written_rules():
    if not RULES.is_dir():
        print(f"Skipped: there is no folder {RULES}.")
        return
    header("Rule", "Verdict", "Queries", "CPU s", "Wrong", "Size", *RIVALS)
    samples = runpy.run_path(RULES / "samples.py")
    for name, rule in sorted(runpy.run_path(RULES / "rules.py").items()):
        if callable(rule) and not name.startswith("_"):
            written_rule(name, rule, samples)


def written_rule(name, rule, samples):
    def draw(count, seed):
        return samples["records"](samples["columns"](name, samples["Draw"](count, seed)))

    sample, new = draw(SAMPLE_ROWS, 0), draw(NEW_ROWS, 1)
    result, model, seconds = recovered_by_command(name, sample)
    given = (sample + draw(max(result["queries"] - SAMPLE_ROWS, 1), 2))[: result["queries"]]
    labels = np.array([rule(**record) for record in given + new])
    given_labels, new_labels = np.split(labels, [len(given)])
    given_rows, new_rows = np.split(as_numbers(given + new), [len(given)])
    rivals = rival_cells(
        given_rows, given_labels, model.size, lambda rival: errors(rival, new_rows, new_labels)
    )
    ours = result["queries"], seconds, errors(model, new, new_labels), model.size
    row(f"`{name}`", result["verdict"], *ours, *rivals)


def recovered_by_command(name, sample, file="rules.py"):
    """What `npn recover` reports, the rule that it saves, and its seconds of the processor."""
    with TemporaryDirectory() as folder:
        table, saved = Path(folder, "sample.csv"), Path(folder, "rule.json")
        pd.DataFrame(sample, dtype=object).to_csv(table, index=False)
        oracle = f"{RULES / file}:{name}"
        command = [BIN / "npn", "recover", table, "--oracle", oracle, "--json", "-o", saved]
        start = children_seconds()
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        return json.loads(output), npn.load_rule(saved), children_seconds() - start


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def as_numbers(records):
    """A column to each category. An empty cell lies above all numbers, since FIGS takes no NaN."""
    frame = pd.get_dummies(pd.DataFrame(records)).astype(float)
    return frame.fillna(frame.max() + 1).to_numpy()


def data_sets():
    yield "wine", *load_wine(return_X_y=True)
    rows, progress = load_diabetes(return_X_y=True, scaled=False)
    yield "diabetes", rows, (progress > np.median(progress)).astype(int)
    yield "cancer", *load_breast_cancer(return_X_y=True)


def rows_like(rows, count, random):
    """Real rows plus noise with their correlations. Each column keeps its range and its type."""
    spread = random.normal(size=(count, len(rows))) @ (rows - rows.mean(axis=0)) / len(rows) ** 0.5
    made = (random.choice(rows, count) + NOISE * spread).clip(rows.min(axis=0), rows.max(axis=0))
    return np.where((rows == rows.round()).all(axis=0), made.round(), made)


def fitted_models():
    warnings.simplefilter("ignore", ConvergenceWarning)
    header("Data", "Black box", "Verdict", "Queries", "CPU s", "Fidelity", "Size", *RIVALS)
    with threadpool_limits(1):
        for data, rows, classes in data_sets():
            sample, unseen, labels, _ = train_test_split(
                rows, classes, test_size=0.5, stratify=classes, random_state=0
            )
            for name, model in BLACK_BOXES.items():
                row(data, name, *fitted_model(clone(model).fit(sample, labels), sample, unseen))


def fitted_model(black_box, sample, unseen):
    random = np.random.default_rng(0)
    tests = [
        (rows, black_box.predict(rows)) for rows in (unseen, rows_like(unseen, NEW_ROWS, random))
    ]

    def fidelity(model):
        shares = (1 - errors(model, rows, labels) / len(rows) for rows, labels in tests)
        return " / ".join(f"{100 * share:.1f}" for share in shares)

    start = time.process_time()
    result = npn.recover(sample, black_box)
    seconds = time.process_time() - start
    given = np.concatenate([sample, rows_like(sample, result.queries - len(sample), random)])
    rivals = rival_cells(given, black_box.predict(given), result.size, fidelity)
    return result.verdict, result.queries, seconds, fidelity(result.rule), result.size, *rivals


BENCHMARKS = {"written-rules": written_rules, "fitted-models": fitted_models}
