import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from tests import targets
from tests.benchmarks.measure import header, row, watched
from tests.support import BIN


def million_rows():
    header("Inputs, 1,000,000 rows of 30", "`npn predict`, s", "Peak MB", "pandas reads it, s")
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
            baseline, _ = watched(sys.executable, "-c", reading, table)
            row(kind, *watched(BIN / "npn", "predict", net, table), baseline)


BENCHMARKS = {"million-rows": million_rows}
