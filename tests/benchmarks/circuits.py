"""Public benchmark circuits, read from a folder `shared/circuits` beside the checkout."""

import csv
from collections import defaultdict

import npn
from tests.benchmarks.measure import header, row, timed
from tests.support import CIRCUITS


def expected_classes():
    with (CIRCUITS / "expected.csv").open() as file:
        return list(csv.DictReader(file))


def found_class(entry, timeout=None):
    """`threshold`, `npn`, `refused` or `undecided`."""
    circuit = npn.load_circuit(CIRCUITS / entry["file"], entry["output"], truth_digits="binary")
    try:
        units = npn.learn_exactly(circuit, timeout=timeout).network.units
    except npn.NotRepresentable as refusal:
        evidence = refusal.evidence
        columns = dict(zip(evidence.names, zip(*evidence.rows, strict=True), strict=True))
        rows = [
            [columns.get(x, [0] * len(evidence.rows))[k] for x in circuit.names]
            for k in range(len(evidence.rows))
        ]
        assert npn.check_evidence(evidence)
        assert tuple(circuit.predict(rows)) == evidence.labels
        return "refused"
    except npn.Undecided:
        return "undecided"
    return "threshold" if len(units) <= 1 else "npn"


def right_class(entry):
    return {"constant": "threshold", "threshold": "threshold", "npn": "npn"}.get(
        entry["class"], "refused"
    )


def circuits():
    header("Outputs", "Count", "Right", "Equal, but in several units", "Undecided", "Slowest, s")
    groups = defaultdict(list)
    for entry in expected_classes():
        is_small = int(entry["support"]) <= 33
        name = f"`{entry['class']}`, support up to 33" if is_small else entry["file"]
        found, seconds = timed(found_class, entry, timeout=120)
        is_split = (found, right_class(entry)) == ("npn", "threshold")
        groups[not is_small, name].append(
            (found == right_class(entry), is_split, found == "undecided", seconds)
        )
    for (_, name), results in sorted(groups.items()):
        *counts, seconds = zip(*results, strict=True)
        row(name, len(results), *map(sum, counts), max(seconds))


BENCHMARKS = {"circuits": circuits}
