import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from tests import targets
from tests.benchmarks.baseline import at_release, cpu_seconds
from tests.benchmarks.measure import header, row, watched
from tests.support import BIN


def million_rows():
    header("Inputs", "`npn predict`, CPU s", "Peak MB", "At the release", "pandas only reads it")
    for kind in ("mixed", "real"):
        random = np.random.default_rng(0)
        target = targets.balanced(30, kind, random)
        rows = targets.draw_rows(target.inputs, 10**6, random).round(6)
        whole = pl.col(x.name for x in target.inputs if x.type != "real").cast(int)
        with TemporaryDirectory() as folder:
            net, table = Path(folder, "net.json"), Path(folder, "rows.csv")
            target.save(net)
            pl.DataFrame(rows, list(target.names)).with_columns(whole).write_csv(table)
            reading = "import pandas, sys; pandas.read_csv(sys.argv[1])"
            command = BIN / "npn", "predict", net, table
            _, peak = watched(*command)
            baselines = at_release(*command), (sys.executable, "-c", reading, table)
            row(kind, cpu_seconds(*command), peak, *(cpu_seconds(*each) for each in baselines))


BENCHMARKS = {"million-rows": million_rows}
