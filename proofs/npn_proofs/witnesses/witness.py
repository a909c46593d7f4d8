"""A counterexample to a claim, and the `npn-witness` file that holds one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.files import FilePath, check_format, fields, read_json
from npn_proofs.kinds import KINDS
from npn_proofs.sampled.runs import failed_clauses
from npn_proofs.witnesses import instances
from npn_spec import catalog
from npn_spec.claims import Claim, RunClaim, SymbolicClaim
from npn_spec.language.meaning import Instance

FORMAT = "npn-witness"
VERSION = 1
STORED = Path(__file__).with_name("stored")


@dataclass(frozen=True)
class Witness:
    claim: Claim
    dropped: tuple[str, ...]
    case: Any

    @cached_property
    def unmet_premises(self) -> list[str]:
        if not isinstance(self.claim, SymbolicClaim):
            return []
        return list(self.case.failed_premises(self.claim.statement.without(self.dropped)))

    @cached_property
    def failed_clauses(self) -> list[str]:
        if isinstance(self.claim, SymbolicClaim):
            return list(self.case.failed_clauses(self.claim.statement))
        return failed_clauses(self.claim, self.case) if isinstance(self.claim, RunClaim) else []

    def refutes(self) -> bool:
        """The replay: exact arithmetic on the claim's own statement, with no SMT solver."""
        return not self.unmet_premises and bool(self.failed_clauses)

    @property
    def title(self) -> str:
        return " without ".join(filter(None, [self.claim.id, " and ".join(self.dropped)]))

    def case_text(self) -> str:
        if isinstance(self.case, Instance):
            return instances.text(self.case)
        return (
            f"n = {self.case}"
            if isinstance(self.case, int)
            else KINDS[type(self.case)].text(self.case)
        )

    def __str__(self) -> str:
        lines = [f"Fails: {clause}" for clause in self.failed_clauses[:3]]
        return "\n\n".join([self.case_text(), "\n".join(lines)]).rstrip()

    def to_json(self) -> dict[str, Any]:
        if isinstance(self.case, Instance):
            case = instances.to_json(self.case)
        elif isinstance(self.case, int):
            case = {"n": self.case}
        else:
            case = KINDS[type(self.case)].to_json(self.case)
        limits = dict(self.claim.limits) if isinstance(self.claim, RunClaim) else {}
        return {
            "format": FORMAT,
            "version": VERSION,
            "claim": self.claim.id,
            "dropped": list(self.dropped),
            **({"limits": limits} if limits else {}),
            "fails": self.failed_clauses[:3],
            "case": case,
        }


def load_witness(path: FilePath, claims: Sequence[Claim]) -> Witness:
    return read_json(path, lambda document: from_json(document, claims))


def stored_limits(document: object) -> dict[str, Any]:
    """What a learner was held to, as the arguments of `Learner`."""
    check_format(document, FORMAT, VERSION)
    limits = cast(dict[str, Any], document).get("limits", {})
    kinds: dict[str, type] = {"max_queries": int, "case_timeout": float}
    if not isinstance(limits, dict) or not all(
        name in kinds and 0 <= exact(value) < 1e300 for name, value in limits.items()
    ):
        raise InvalidInput(f"'limits' may hold a number from 0 up for {' and '.join(kinds)}")
    return {name: kinds[name](exact(value)) for name, value in limits.items()}


def from_json(document: object, claims: Sequence[Claim]) -> Witness:
    stored_limits(document)
    rest = {key: value for key, value in cast(dict[str, Any], document).items() if key != "limits"}
    _, _, id, dropped, _, case = fields(
        rest, format=str, version=object, claim=str, dropped=list, fails=list, case=dict
    )
    if id not in [each.id for each in claims]:
        option = "--learner FILE.py:FUNCTION" if id == "learner" else "--claims FILE.py"
        raise InvalidInput(f"its claim {id!r} is not among those loaded; add {option}")
    claim = catalog.find(claims, id)
    dropped = checked_premises(claim, map(str, dropped))
    if isinstance(claim, SymbolicClaim):
        return Witness(claim, dropped, instances.from_json(case, claim.statement))
    if not isinstance(claim, RunClaim):
        raise InvalidInput(f"{id} is cited, and so has no witnesses")
    if isinstance(claim.over, type):
        return Witness(claim, dropped, KINDS[claim.over].from_json(case))
    if (size := exact(*fields(case, n=object))) not in claim.over:
        raise InvalidInput(f"{id} does not range over n = {size}")
    return Witness(claim, dropped, int(size))


def checked_premises(claim: Claim, names: Iterable[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(names))
    for name in names:
        if name not in claim.premises:
            raise catalog.unknown(f"premise of {claim.id} named", name, claim.premises)
    return names


def stored_witnesses(chosen: Sequence[Claim] = ()) -> list[Witness]:
    """Those that ship with the package; of the slow claims, only for those that are chosen."""
    claims = catalog.built_in_claims()
    left_out = tuple(f"{each.id}." for each in claims if each.slow and each not in chosen)
    paths = (path for path in sorted(STORED.glob("*.json")) if not path.name.startswith(left_out))
    return [load_witness(path, claims) for path in paths]
