"""What the learner may ask, on live runs."""

from collections.abc import Iterator

from npn_spec import Check, Task, run_claim
from npn_spec.tasks import table_of
from npn_spec.traces import Trace, repaired_trace


@run_claim("hgm.invariant.queries", over=Task, place="Section 1")
def queries_stay_in_the_domain(task: Task) -> Iterator[Check]:
    """Queries use only values from the sample, are never repeated, and are all counted."""
    return query_checks(task, repaired_trace(task))


def query_checks(task: Task, trace: Trace) -> Iterator[Check]:
    """These look at the rows that reached the target, and not at the learner's own books."""
    for name, column in table_of(task).columns.items():
        asked = {value for batch in trace.asked for value in batch.columns[name].tolist()}
        yield Check(asked <= set(column.tolist()), f"every value asked for {name} is in the sample")
    rows = [
        row
        for batch in trace.asked
        for row in zip(*(column.tolist() for column in batch.columns.values()), strict=True)
    ]
    yield Check(len(rows) == len(set(rows)), "no row is asked about twice")
    if trace.result is not None:
        yield Check(trace.result.queries == len(rows), f"the result reports {len(rows)} queries")
