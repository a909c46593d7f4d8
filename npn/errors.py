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
    """The work stopped before it had an answer, as when time runs out. It is never a no."""


class InternalError(NpnError):
    """A result of this package failed its own recheck. It is a bug, and never a no or a timeout.

    Args:
        what: What went wrong. The message adds that this is a bug.
    """

    def __init__(self, what: str) -> None:
        super().__init__(what)

    def __str__(self) -> str:
        return f"{self.args[0]}; this is a bug in npn"


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Labelled rows that rule something out. `npn.check_evidence` rechecks those of a refusal.

    Attributes:
        names: The name of each column.
        rows: Exact values, one to each name.
        labels: The label, 0 or 1, that the oracle or the net gave each row.
    """

    names: tuple[str, ...]
    rows: tuple[tuple[Fraction, ...], ...]
    labels: tuple[int, ...]


class NotRepresentable(NpnError):
    """The target is no nonoverlapping network.

    Args:
        message: Why not, in words.
        evidence: The oracle's answers that show it. It is kept as an attribute.
        queries: The number of rows that the oracle was asked about. It is kept too.
    """

    def __init__(self, message: str, evidence: Evidence, queries: int) -> None:
        super().__init__(message, evidence, queries)  # all of them, so that it can be pickled
        self.evidence = evidence
        self.queries = queries

    def __str__(self) -> str:
        return str(self.args[0])


class NoFit(NpnError):
    """No net of the kind that was asked for gives every row its label.

    Args:
        message: Why not, in words.
        rows: The positions, from 0, of rows that are enough to show it. It is kept as an attribute.
        multipliers: For one unit, a weight to each of those rows, under which the mean of the
            positive rows equals that of the negative ones; else none. It is kept too.
    """

    def __init__(
        self, message: str, rows: tuple[int, ...], multipliers: tuple[Fraction, ...] = ()
    ) -> None:
        super().__init__(message, rows, multipliers)  # all of them, so that it can be pickled
        self.rows = rows
        self.multipliers = multipliers

    def __str__(self) -> str:
        return str(self.args[0])
