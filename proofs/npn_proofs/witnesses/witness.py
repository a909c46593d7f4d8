"""A counterexample to a claim, and the `npn-witness` file that holds one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.files import FilePath, check_format, fields, read_json
from npn_proofs.cases.kinds import kind_of
from npn_proofs.cases.values import Unstorable
from npn_proofs.guard.chance import SEED_BITS
from npn_proofs.guard.runner import Runner
from npn_proofs.guard.trial import Trial
from npn_proofs.witnesses.values import Values
from npn_spec import catalog
from npn_spec.claims import Claim, SymbolicClaim
from npn_spec.run_claims import RunClaim

FORMAT = "npn-witness"
VERSION = 1
STORED = Path(__file__).with_name("stored")
NO_LIMIT = 1e300
"""A learner's limit this large is as good as none, and is not stored."""
_SHOWN_CLAUSES = 3


@dataclass(frozen=True)
class Witness:
    claim: Claim
    dropped: tuple[str, ...]
    """The premises that the case need not meet."""
    case: Any
    changes: tuple[str, ...] = ()
    """What has changed since its file was written, such as a model."""
    observed: tuple[str, ...] = ()
    """The clauses on which a user's code has just been seen to fail. It need not run again."""
    observed_an_accident: bool = False
    seed: int = 0
    """Of the random numbers that a user's code meets."""

    @cached_property
    def _read_back(self) -> Any:
        """The case as its file would give it: exact, and one that the claim ranges over.

        So no generator, decoder or shrinker has to be trusted to stay in that range.
        """
        kind = kind_of(self.claim)
        is_stored = not isinstance(self.case, Unstorable)
        return kind.from_json(kind.to_json(self.case)) if is_stored else self.case

    @cached_property
    def unmet_premises(self) -> list[str]:
        return self.claim.unmet_premises(self._read_back, self.dropped)

    @cached_property
    def failed_clauses(self) -> list[str]:
        if self.observed:
            return list(self.observed)
        if not isinstance(self.claim, RunClaim):
            return self.claim.failed_clauses(self._read_back)
        return list(self._trial.failed)

    @property
    def is_accident(self) -> bool:
        """Whether a user's code hangs, dies or raises what its claim does not name."""
        if self.observed or not isinstance(self.claim, RunClaim):
            return self.observed_an_accident
        return self._trial.is_accident

    @cached_property
    def _trial(self) -> Trial:
        assert isinstance(self.claim, RunClaim)
        with Runner(self.claim) as run:
            return run(self._read_back, self.seed)

    def refutes(self) -> bool:
        """The replay: exact arithmetic on the claim's own statement, with no SMT solver."""
        return not self.unmet_premises and bool(self.failed_clauses)

    @property
    def title(self) -> str:
        without = f" without {' and '.join(self.dropped)}" if self.dropped else ""
        return self.claim.id + without

    def __str__(self) -> str:
        values, lines = self._values(), []
        for clause in self.failed_clauses[:_SHOWN_CLAUSES]:
            lines += [f"Fails: {clause}", *(values.of_clause(clause) if values else ())]
        lines += values.of_named_parts() if values and lines else ()
        return "\n".join([kind_of(self.claim).text(self.case), "", *lines]).strip("\n")

    def _values(self) -> Values | None:
        """The table of a given model's rows has its answers, and a black box is not asked again."""
        if not isinstance(self.claim, SymbolicClaim):
            return None
        statement = self.claim.statement
        has_black_box = any(model.black_box is not None for model in statement.models)
        if has_black_box or (statement.models and not statement.parts):
            return None
        return Values(statement, self._read_back)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "claim": self.claim.id,
            "dropped": list(self.dropped),
            **self.claim.kept,
            **({"seed": self.seed} if self.seed else {}),
            "fails": self.failed_clauses[:_SHOWN_CLAUSES],
            "case": kind_of(self.claim).to_json(self.case),
        }


def load_witness(path: FilePath, claims: Sequence[Claim]) -> Witness:
    return read_json(path, lambda document: from_json(document, claims))


def stored_limits(document: Any) -> dict[str, Any]:
    """What a learner was held to, as the arguments of `learner_claim`."""
    if isinstance(document, dict) and document.get("format") == "npn-audit-report":
        raise InvalidInput(
            "this is a report; to get a witness for each claim that failed, "
            "run npn-audit report on it with --witnesses FOLDER"
        )
    check_format(document, FORMAT, VERSION)
    limits = document.get("limits", {})
    kinds: dict[str, type] = {"max_queries": int, "case_timeout": float}
    if not isinstance(limits, dict) or not all(
        name in kinds and 0 <= exact(value) < NO_LIMIT for name, value in limits.items()
    ):
        raise InvalidInput(f"'limits' may hold a number from 0 up for {' and '.join(kinds)}")
    return {name: kinds[name](exact(value)) for name, value in limits.items()}


def from_json(document: Any, claims: Sequence[Claim]) -> Witness:
    stored_limits(document)
    optional = ("limits", "question", "seed")
    rest = {key: value for key, value in document.items() if key not in optional}
    _, _, id, dropped, _, case = fields(
        rest, format=str, version=object, claim=str, dropped=list, fails=list, case=dict
    )
    if id not in [each.id for each in claims]:
        option = "--learner FILE.py:FUNCTION" if id == "learner" else "--claims FILE.py"
        raise InvalidInput(f"its claim {id!r} is not among those loaded; add {option}")
    claim = catalog.find(claims, id)
    kind, premises = kind_of(claim), checked_premises(claim, map(str, dropped))
    seed = _stored_seed(document.get("seed", 0))
    return Witness(claim, premises, kind.from_json(case), tuple(kind.changes(case)), seed=seed)


def _stored_seed(value: object) -> int:
    if not (str(value).isdecimal() and (seed := exact(value)) < 2**SEED_BITS):
        raise InvalidInput(f"'seed' is a whole number from 0 to {2**SEED_BITS - 1}")
    return int(seed)


def checked_premises(claim: Claim, names: Iterable[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(names))
    for name in names:
        if name not in claim.premises:
            raise catalog.unknown(f"premise of {claim.id} named", name, claim.premises)
    return names


def stored_witnesses(chosen: Sequence[Claim] | None = None) -> list[Witness]:
    """Those that ship with the package: for the chosen claims, or else all but the slow ones.

    Those of claims that run code come in any case, as hard cases for other such claims. They are
    quick to read, where any other needs its claim's whole statement.
    """
    claims = catalog.built_in_claims()
    wanted = [each for each in claims if not each.slow]
    if chosen is not None:
        wanted = [*chosen, *(each for each in wanted if isinstance(each, RunClaim))]
    left_out = {each.id for each in claims} - {each.id for each in wanted}
    paths = [path for path in sorted(STORED.glob("*.json")) if _claim_of(path) not in left_out]
    return [load_witness(path, claims) for path in paths]


def _claim_of(path: Path) -> str | None:
    """A file's name starts with the id of its claim, which may start with that of another."""
    ids = (each.id for each in catalog.built_in_claims() if path.name.startswith(f"{each.id}."))
    return max(ids, key=len, default=None)
