from statistics import median
from subprocess import check_output

from npn_proofs.engines.bounded import engine as bounded
from npn_proofs.engines.bounded.shapes import Size, shapes
from tests.benchmarks.measure import header, row, timed, watched
from tests.cluster import loopback_cluster
from tests.proofs.truth_tables import LEMMAS, refuted_shapes
from tests.support import BIN, claim_named, solver


def check():
    header("Command", "Seconds", "Peak MB")
    for options in ([], ["--leaves", "6"], [*LEMMAS]):
        command = " ".join(["npn-audit check", *options])
        row(f"`{command}`", *watched(BIN / "npn-audit", "check", *options))


def shapes_against_truth_tables():
    header("Claim, 5 leaves", "Bounded engine, s", "Truth tables, s", "Speed-up")
    totals, size = [0.0, 0.0], Size(5, "boolean", units=1)
    for id in LEMMAS:
        statement = claim_named(id).statement
        outcome, ours = timed(bounded.prove, statement, bounded.Batch(size, shapes(size)), solver())
        refuted, theirs = timed(refuted_shapes, id, size)
        assert (outcome.coverage.checked[size], refuted) == (12, [])
        totals = [totals[0] + ours, totals[1] + theirs]
        row(id, ours, theirs, theirs / ours)
    row("together", *totals, totals[1] / totals[0])


def cluster():
    header("Dask workers", "Seconds", "Speed-up")
    seconds = {}
    for workers in (1, 2):
        with loopback_cluster(workers) as started:
            options = "--leaves", "8", "--scheduler", started.address
            seconds[workers], _ = watched(BIN / "npn-audit", "check", *LEMMAS, *options)
        row(workers, seconds[workers], seconds[1] / seconds[workers])


def start_up():
    header("Command", "Seconds, median of 11")
    for program, *args in (["npn", "--help"], ["npn-audit", "--help"], ["python", "-c", "pass"]):
        times = [timed(check_output, [BIN / program, *args])[1] for _ in range(11)]
        row(f"`{' '.join([program, *args])}`", median(times))


BENCHMARKS = {
    "check": check,
    "truth-tables": shapes_against_truth_tables,
    "cluster": cluster,
    "start-up": start_up,
}
