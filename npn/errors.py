"""Every way in which an operation ends without a result."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction


class NpnError(Exception):
    """The base of this package's errors. The message is written for the end user."""


class InvalidInput(NpnError, ValueError):
    """A file, a table or an argument cannot be used. The message names the place."""


class OracleError(NpnError):
    """The oracle raised, gave something other than labels, or contradicted a known label."""


class Undecided(NpnError):
    """The work stopped before it had an answer."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Rows, with the label that the oracle or the sample gave each."""

    names: tuple[str, ...]
    rows: tuple[tuple[Fraction, ...], ...]
    labels: tuple[int, ...]


class NotRepresentable(NpnError):
    """The target is no nonoverlapping network. `evidence` holds the answers that show it."""

    def __init__(self, message: str, evidence: Evidence, queries: int) -> None:
        super().__init__(message, evidence, queries)
        self.evidence = evidence
        self.queries = queries

    def __str__(self) -> str:
        return str(self.args[0])


class NoFit(NpnError):
    """No net of the kind that was asked for gives every row its label.

    `rows`, counted from 0, are enough to show that. For one unit, `multipliers` go with them: the
    weighted mean of the positive rows equals that of the negative ones.
    """

    def __init__(
        self, message: str, rows: tuple[int, ...], multipliers: tuple[Fraction, ...] = ()
    ) -> None:
        super().__init__(message, rows, multipliers)
        self.rows = rows
        self.multipliers = multipliers

    def __str__(self) -> str:
        return str(self.args[0])
