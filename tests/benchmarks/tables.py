import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from tests import targets
from tests.benchmarks.baseline import cpu_seconds
from tests.benchmarks.measure import header, row, watched
from tests.support import BIN

TURNS = 7  # the time that page faults take varies much from run to run


def million_row_files(folder, kind):
    """A network over 30 inputs of this kind, and a table for it."""
    random = np.random.default_rng(0)
    target = targets.balanced(30, kind, random)
    rows = targets.draw_rows(target.inputs, 10**6, random).round(6)
    whole = pl.col(x.name for x in target.inputs if x.type != "real").cast(int)
    net, table = Path(folder, f"{kind}.json"), Path(folder, f"{kind}.csv")
    target.save(net)
    pl.DataFrame(rows, list(target.names)).with_columns(whole).write_csv(table)
    return net, table


def million_rows():
    header("Inputs", "`npn predict`, CPU s", "Peak MB", "pandas only reads it")
    for kind in ("mixed", "real"):
        with TemporaryDirectory() as folder:
            net, table = million_row_files(folder, kind)
            reading = sys.executable, "-c", "import pandas, sys; pandas.read_csv(sys.argv[1])"
            command = BIN / "npn", "predict", net, table
            _, peak = watched(*command)
            turns = [(cpu_seconds(*command), cpu_seconds(*reading, table)) for _ in range(TURNS)]
            ours, theirs = map(median, zip(*turns, strict=True))
            row(kind, ours, peak, theirs)


BENCHMARKS = {"million-rows": million_rows}
