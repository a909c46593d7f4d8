"""`npn-audit verify` on tree ensembles, beside Veritas and plain z3.

The models and tables are read from a folder `shared/models` beside the checkout. Times of commands
include start-up. Veritas and z3 run in this process, and their times leave out the loading.
"""

import io
import json
import subprocess
import time
from contextlib import redirect_stdout
from fractions import Fraction
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import z3

import npn
from npn.inspection.boxes.flips import Flips
from tests.benchmarks.measure import header, row, timed, watched
from tests.support import BIN, ROOT

MODELS = ROOT.parent / "shared/models"
NAMES = "adult_t200_d5", "churn_t200_d5", "winequality_red_t100_d5"
CONSTRAINED = "age", "education-num", "capital-gain", "hours-per-week"
RADII = "0.013", "0.031"
FLIPPING = {"adult_t200_d5": (27, 35), "churn_t200_d5": (51, 73)}  # as SOURCES.md there has them
PATIENCE = 30  # seconds for Veritas or z3, on all the questions of one line


def needs_the_models(benchmark):
    @wraps(benchmark)
    def run():
        if MODELS.is_dir():
            benchmark()
        else:
            print("Not run: there is no folder shared/models beside the checkout.")

    return run


def booster_of(path):
    import xgboost

    return xgboost.Booster({"nthread": 1}, model_file=path)


def fit_adult(folder, trees):
    """Veritas reads no categories, so it gets a twin that is fitted to their codes."""
    from xgboost import XGBClassifier

    table = pd.read_csv(MODELS / "adult.csv.gz")
    labels = table.pop("income").str.startswith(">")
    texts = table.select_dtypes(exclude="number").columns
    raw = table.astype(dict.fromkeys(texts, "category"))
    coded = raw.assign(**{name: raw[name].cat.codes for name in texts})
    paths = Path(folder, f"raw{trees}.json"), Path(folder, f"coded{trees}.json")
    for frame, path in zip((raw, coded), paths, strict=True):
        constraints = dict.fromkeys(CONSTRAINED, 1)
        options = {"monotone_constraints": constraints, "enable_categorical": True, "n_jobs": 1}
        XGBClassifier(n_estimators=trees, **options).fit(frame, labels).save_model(path)
    return paths


def verified(model, *options):
    """The claims of the report, and the seconds. A run that is out of time may have no report."""
    command = list(map(str, [BIN / "npn-audit", "verify", model, "--json", "-", *options]))
    ran, seconds = timed(subprocess.run, command, capture_output=True, text=True)
    assert ran.returncode != 2, ran.stderr
    return json.loads(ran.stdout)["claims"] if ran.stdout else [], seconds


# What a user of Veritas would write


def veritas_trees(path):
    import veritas

    with redirect_stdout(io.StringIO()):
        return veritas.get_addtree(booster_of(path))


def veritas_exceeds_zero(trees, box, deadline):
    """Whether the sum is above 0 somewhere in the box; `None` if it has not been settled."""
    import veritas

    config = veritas.Config(veritas.HeuristicType.MAX_OUTPUT)
    config.ignore_state_when_worse_than = 1e-6
    config.stop_when_num_solutions_exceeds = 1
    config.max_memory = 2**30
    search = config.get_search(trees, box)
    while time.perf_counter() < deadline:
        reason = search.steps(100)
        if search.num_solutions():
            return True
        if reason == veritas.StopReason.NO_MORE_OPEN:
            return False
        if reason == veritas.StopReason.OUT_OF_MEMORY:
            break
    return None


def veritas_flips(trees, rows, radius):
    """How many rows have a row of another class within the radius."""
    import veritas

    count, deadline, rivals = trees.num_leaf_values(), time.perf_counter() + 10 * PATIENCE, {}
    if count == 1:
        rivals = {0: [trees], 1: [trees.negate_leaf_values()]}
    answers, read = [], sorted(trees.get_splits())
    for cells, scores in zip(rows, trees.eval(rows), strict=True):
        own = int(scores[0] > 0) if count == 1 else int(scores.argmax())
        if own not in rivals:
            rivals[own] = [trees.contrast_classes(k, own) for k in range(count) if k != own]
        box = {k: veritas.Interval(cells[k] - radius, cells[k] + radius) for k in read}
        answers.append(any(veritas_exceeds_zero(each, box, deadline) for each in rivals[own]))
    return sum(answers) if time.perf_counter() < deadline else "out of time"


def veritas_falls(trees, column, width, deadline):
    """Whether the score falls across some cut-off. Veritas cannot order two cells by itself."""
    import veritas

    features = veritas.FeatMap(width)
    for shared in set(range(width)) - {column}:
        features.use_same_id_for(features.get_index(shared, 0), features.get_index(shared, 1))
    fall = features.transform(trees, 0).concat_negated(features.transform(trees, 1))
    low, high = (features.get_feat_id(features.get_index(column, copy)) for copy in (0, 1))
    for cut in trees.get_splits().get(column, []):
        below, above = (np.nextafter(np.float32(cut), np.float32(x)) for x in (-np.inf, np.inf))
        box = {low: veritas.Interval(below, cut), high: veritas.Interval(cut, above)}
        if (answer := veritas_exceeds_zero(fall, box, deadline)) is not False:
            return answer
    return False


def by_veritas(path, columns):
    trees, names = veritas_trees(path), booster_of(path).feature_names
    if trees.num_leaf_values() > 1:
        trees = trees.make_singleclass(0)
    return settled(lambda x, end: veritas_falls(trees, names.index(x), len(names), end), columns)


# What a user of z3 would write


def z3_scores(path, cells):
    """The sum of XGBoost's trees for each class, without the base score."""
    model = json.loads(Path(path).read_text())["learner"]["gradient_booster"]["model"]

    def value(tree, node):
        number = z3.RealVal(Fraction(str(tree["split_conditions"][node])))
        if tree["left_children"][node] < 0:
            return number
        sides = (value(tree, tree[side][node]) for side in ("left_children", "right_children"))
        return z3.If(cells[tree["split_indices"][node]] < number, *sides)

    trees = list(zip(model["trees"], model["tree_info"], strict=True))
    classes = sorted(set(model["tree_info"]))
    return [z3.Sum([value(tree, 0) for tree, own in trees if own == k]) for k in classes]


def z3_can_meet(deadline, *formulas):
    solver = z3.Solver()
    solver.set("timeout", max(int(1000 * (deadline - time.perf_counter())), 1))
    solver.add(*formulas)
    answer = solver.check()
    return None if answer == z3.unknown else answer == z3.sat


def by_z3(path, columns):
    names = booster_of(path).feature_names
    cells, raised = z3.RealVector("x", len(names)), z3.Real("raised")
    score = z3_scores(path, cells)[0]

    def falls(name, deadline):
        cell = cells[names.index(name)]
        return z3_can_meet(deadline, raised > cell, z3.substitute(score, (cell, raised)) < score)

    return settled(falls, columns)


def z3_flips(path, rows, radius):
    cells = z3.RealVector("x", rows.shape[1])
    scores = z3_scores(path, cells)
    margins = np.reshape(booster_of(path).inplace_predict(rows, predict_type="margin"), (100, -1))

    def flips(position, deadline):
        pairs = [
            (x, z3.RealVal(str(Fraction(y)))) for x, y in zip(cells, rows[position], strict=True)
        ]
        near = [z3.Abs(cell - value) <= radius for cell, value in pairs]
        new = [
            score - z3.simplify(z3.substitute(score, *pairs)) + float(margin)
            for score, margin in zip(scores, margins[position], strict=True)
        ]
        own = int(margins[position].argmax())
        if len(new) == 1:
            return z3_can_meet(deadline, *near, (new[0] > 0) != bool(margins[position][0] > 0))
        return z3_can_meet(deadline, *near, z3.Or([each > new[own] for each in new]))

    return settled(flips, range(len(rows)))


def settled(ask, questions):
    """How many of the questions get an answer, in turn, before the patience is spent."""
    start, count = time.perf_counter(), 0
    for question in questions:
        if time.perf_counter() < start + PATIENCE:
            count += ask(question, start + PATIENCE) is not None
    return f"{count} of {len(questions)} in {time.perf_counter() - start:.1f} s"


# The tables


@needs_the_models
def constrained():
    """The target is 5 s and 500 MB. The others are asked about the score."""
    header("`--rises` on 4 columns of 500 trees", "Peak MB", "Veritas", "Plain z3")
    with TemporaryDirectory() as folder:
        raw, coded = fit_adult(folder, 500)
        rises = [f"--rises={name}" for name in CONSTRAINED]
        seconds, peak = watched(BIN / "npn-audit", "verify", raw, *rises)
        row(seconds, peak, by_veritas(coded, CONSTRAINED), by_z3(coded, CONSTRAINED))


@needs_the_models
def every_column():
    """The target is 30 s. The others are asked only whether the first score rises."""
    header("Model", "`--rises` and `--ignores`", "Veritas, `--rises`", "Plain z3, `--rises`")
    for name in NAMES:
        path = MODELS / f"{name}.json"
        columns = booster_of(path).feature_names
        questions = [f"--{kind}={each}" for kind in ("rises", "ignores") for each in columns]
        claims, seconds = verified(path, *questions, f"--timeout={4 * PATIENCE}")
        count = sum(each["verdict"] in ("proved", "refuted") for each in claims)
        ours = f"{count} of {len(questions)} in {seconds:.1f} s"
        row(name, ours, by_veritas(path, columns), by_z3(path, columns))


def our_flips(model, table, radius):
    flips, radii = Flips(model), dict.fromkeys(model.names, radius)
    return sum(flips.near(table.row(k), radii) is not None for k in range(table.height))


@needs_the_models
def robust():
    """The target is a search that is no slower than Veritas's."""
    columns = "Rows that flip", "Veritas's count", "`--robust`, s", "Its search", "Veritas's"
    header("Model", "Radius", *columns, "Plain z3")
    for name in NAMES:
        path, trees = MODELS / f"{name}.json", veritas_trees(MODELS / f"{name}.json")
        frame = pd.read_csv(MODELS / f"{name.split('_t')[0]}-scaled.csv", nrows=100).iloc[:, :-1]
        model, rows = npn.load_model(path), frame.to_numpy(float)
        table = model.schema.table_of(frame, model.names)
        for place, radius in enumerate(RADII):
            with TemporaryDirectory() as folder:
                frame.to_csv(file := Path(folder, "rows.csv"), index=False)
                (claim,), seconds = verified(path, "--robust", file, "--radius", radius)
            ours, search = timed(our_flips, model, table, Fraction(radius))
            assert ours == len(claim["flipping_rows"])
            assert name not in FLIPPING or ours == FLIPPING[name][place]
            theirs, their_search = timed(veritas_flips, trees, rows, float(radius))
            plain = z3_flips(path, rows, Fraction(radius))
            row(name, radius, ours, theirs, seconds, search, their_search, plain)


@needs_the_models
def ten_times():
    """The target is at most 15 times the time."""
    header("Trees", "Load, s", "`--rises age`, with the load, s", "Veritas", "Plain z3")
    times = []
    with TemporaryDirectory() as folder:
        for trees in (200, 2000):
            raw, coded = fit_adult(folder, trees)
            _, load = timed(npn.load_model, raw)
            (claim,), seconds = verified(raw, "--rises=age")
            assert claim["verdict"] == "proved"
            times.append((load, seconds))
            row(trees, load, seconds, by_veritas(coded, ["age"]), by_z3(coded, ["age"]))
    row("Times as long", *(large / small for small, large in zip(*times, strict=True)), "", "")


BENCHMARKS = {
    "fitted-constrained": constrained,
    "fitted-columns": every_column,
    "fitted-robust": robust,
    "fitted-growth": ten_times,
}
