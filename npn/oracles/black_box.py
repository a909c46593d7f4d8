"""Adapters that give every kind of oracle one shape: a table in, checked labels out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from npn.data.labels import CLASSES_ADVICE, NoBit, as_labels
from npn.data.table import Labels, Table
from npn.deadline import OutOfTime, check_time
from npn.errors import InvalidInput, OracleError
from npn.oracles.classes import Classes

BlackBox: TypeAlias = Callable[[Table], Labels]
"""It gives bits; or, if it was made with `Classes`, positions among those."""
ANSWERS_ADVICE = "\nTo search for rows that get no answer, use `npn-audit verify --answers`"


class Unreliable(OracleError):
    """A failure that casts doubt on earlier answers, so that no run may go on after it."""


class Unusable(OracleError):
    """It did answer, but with something that is no label, such as NaN."""


def by_batch(
    function: Callable[[Any], object],
    container: Callable[[Table], Any],
    classes: Classes | None = None,
) -> BlackBox:
    """Call `function` once with all the rows, as scikit-learn calls `predict`.

    `container` turns a table into what the function expects, such as an array or a frame.
    """

    def ask(table: Table) -> Labels:
        batch = container(table)
        with _blaming_the_oracle(
            lambda: f"{table.height} rows, the first of them {table.row_text(0)}"
        ):
            answers = function(batch)
        return checked(answers, table, classes)

    return ask


def by_row(function: Callable[..., object], classes: Classes | None = None) -> BlackBox:
    """Call `function` once for each row, with one keyword argument to a column."""

    def ask(table: Table) -> Labels:
        answers: list[object] = []
        names = table.names
        columns = [column.tolist() for column in table.columns.values()]
        # The row at fault is the first that has no answer.
        with _blaming_the_oracle(lambda: f"the row {table.row_text(len(answers))}"):
            for row in zip(*columns, strict=True):
                check_time()
                answers.append(function(**dict(zip(names, row, strict=True))))
        return checked(answers, table, classes)

    return ask


@contextmanager
def _blaming_the_oracle(question: Callable[[], str]) -> Iterator[None]:
    """Turn what a user's code raises into an `OracleError` that says what it was asked."""
    try:
        yield
    except OutOfTime:
        raise
    except (Exception, SystemExit) as error:
        raise OracleError(
            f"the oracle raised {type(error).__name__}: {error}\nIt was asked about {question()}"
            f"{ANSWERS_ADVICE}"
        ) from error


def checked(answers: object, table: Table, classes: Classes | None) -> Labels:
    read = as_labels if classes is None else classes.positions
    try:
        return read(answers, table.height, lambda row: f"the row {table.row_text(row)}")
    except InvalidInput as error:
        advice = CLASSES_ADVICE if isinstance(error, NoBit) else ""
        listed = answers if isinstance(answers, list) and len(answers) == table.height else []
        for row, answer in enumerate(listed):
            if answer is None:  # it fell through its branches
                raise OracleError(
                    f"the oracle returned None\nIt was asked about the row {table.row_text(row)}"
                    f"{ANSWERS_ADVICE}"
                ) from None
        raise Unusable(f"the oracle's answer cannot be used: {error}{advice}") from None
