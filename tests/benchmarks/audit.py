from npn_proofs.bounded import engine as bounded
from npn_proofs.bounded.shapes import shapes
from tests.benchmarks.measure import header, row, timed, watched
from tests.proofs.truth_tables import LEMMAS, refuted_shapes
from tests.support import BIN, claim_named, solver


def check():
    header("Command", "Seconds", "Peak MB")
    for options in ([], ["--jobs", "1"], [*LEMMAS], [*LEMMAS, "--leaves", "8"]):
        command = " ".join(["npn-audit check", *options])
        row(f"`{command}`", *watched(BIN / "npn-audit", "check", *options))


def shapes_against_truth_tables():
    header("Claim, 5 leaves", "Bounded engine, s", "Truth tables, s", "Ratio")
    totals = [0.0, 0.0]
    for id in LEMMAS:
        statement = claim_named(id).statement
        outcome, ours = timed(bounded.prove, statement, shapes(5, "boolean"), "boolean", solver())
        refuted, theirs = timed(refuted_shapes, id, 5)
        assert (outcome.counts["shapes"], refuted) == (12, [])
        totals = [totals[0] + ours, totals[1] + theirs]
        row(id, ours, theirs, theirs / ours)
    row("together", *totals, totals[1] / totals[0])


BENCHMARKS = {"check": check, "truth-tables": shapes_against_truth_tables}
