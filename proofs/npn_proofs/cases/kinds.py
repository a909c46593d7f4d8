"""Which kind of case a claim ranges over. A new kind is one module, and a line here."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from npn.errors import InvalidInput
from npn_proofs.cases import instances, rows, tasks
from npn_proofs.cases.instances import Instances
from npn_proofs.cases.kind import Drawing, DrawnKind, Kind
from npn_proofs.cases.random_samples import bit_samples, grid_samples
from npn_proofs.cases.rows import Rows
from npn_proofs.cases.samples import Samples
from npn_proofs.cases.sizes import Sizes
from npn_proofs.cases.tasks import Tasks
from npn_spec.claims import Claim, RunClaim, SymbolicClaim
from npn_spec.samples import BitSample, GridSample
from npn_spec.tasks import Task

DRAWN_KINDS: Mapping[object, DrawnKind[Any]] = {
    Task: Tasks(),
    BitSample: Samples(BitSample, bit_samples),
    GridSample: Samples(GridSample, grid_samples),
}
"""By the class that a run claim is `over`."""


def kind_of(claim: Claim) -> Kind[Any]:
    if isinstance(claim, SymbolicClaim) and claim.statement.models:
        return Rows(claim.statement)
    if isinstance(claim, SymbolicClaim):
        return Instances(claim.statement, claim.domains)
    if isinstance(claim, RunClaim):
        return DRAWN_KINDS[claim.over] if isinstance(claim.over, type) else Sizes(claim.over)
    raise InvalidInput(f"{claim.id} is cited, and so has no witnesses")


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """Of a stored case, without its claim: a saved report has no other."""
    return [*instances.drawings(document), *rows.drawings(document), *tasks.drawings(document)]
