"""Which kind of case a claim ranges over. A new kind is one module, and a line here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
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
from npn_proofs.cases.values import Values
from npn_spec.claims import Claim, KernelClaim, SymbolicClaim
from npn_spec.every_task import EveryTask
from npn_spec.run_claims import RunClaim
from npn_spec.samples import BitSample, GridSample
from npn_spec.targets import Targets
from npn_spec.tasks import Task

DRAWN_KINDS: Mapping[object, DrawnKind[Any]] = {
    Task: Tasks(),
    BitSample: Samples(BitSample, bit_samples),
    GridSample: Samples(GridSample, grid_samples),
}
"""By the class that a run claim is `over`."""
_FEW_TASKS = 1000


def kind_of(claim: Claim) -> Kind[Any]:
    if isinstance(claim, SymbolicClaim) and claim.statement.models:
        return Rows(claim.statement)
    if isinstance(claim, SymbolicClaim):
        return Instances(claim.statement, claim.domains)
    if isinstance(claim, KernelClaim):
        raise InvalidInput(f"{claim.id} has a written proof, and no witnesses")
    if not isinstance(claim, RunClaim):
        raise InvalidInput(f"{claim.id} is cited, and so has no witnesses")
    return Sizes(claim.over) if is_over_sizes(claim) else drawn_kind_of(claim)


def drawn_kind_of(claim: RunClaim) -> DrawnKind[Any]:
    if isinstance(claim.over, type):
        return DRAWN_KINDS[claim.over]
    targets = getattr(claim.over, "targets", None)
    return Tasks(targets) if isinstance(targets, Targets) else Values(claim)


def is_over_sizes(claim: RunClaim) -> bool:
    """Whether it is one of our own claims, over a list of whole numbers."""
    return claim.is_ours and isinstance(claim.over, list | tuple | range)


def listed_cases(claim: RunClaim) -> Sequence[Any] | None:
    """Every case, unless they are to be drawn. A class may have too few members to draw from."""
    if isinstance(claim.over, Sequence):
        return claim.over
    targets = getattr(claim.over, "targets", None)
    if isinstance(targets, Targets):
        with suppress(InvalidInput):  # they are not whole tables of bits, or too many to list
            return every if len(every := EveryTask(targets)) < _FEW_TASKS else None
    return None


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """Of a stored case, without its claim: a saved report has no other."""
    return [*instances.drawings(document), *rows.drawings(document), *tasks.drawings(document)]
