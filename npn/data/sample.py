"""The one interface to a user's rows, whether they are in a file or in a container of Python."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from npn.data.column import TypedColumn
from npn.data.forms import Cells, Forms
from npn.data.table import Table


class Sample(ABC):
    """Named columns, each of numbers or of categories, and the way back to the user's own form.

    `table_file.read_table` makes one of a file, and `containers.sample_of` of anything else.
    Columns are asked for by names that match theirs, and come back under those names. A column's
    faults are raised only once it is asked for.
    """

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """Those of its columns; x0, x1, ... where they have none."""

    @property
    @abstractmethod
    def height(self) -> int:
        """The number of rows."""

    @abstractmethod
    def columns(
        self,
        wanted: Collection[str],
        categories: Collection[str] | None = None,
        *,
        with_gaps: bool = True,
    ) -> dict[str, TypedColumn]:
        """These columns, each of the type that the rows declare, or else that its cells show.

        If the `categories` are known, those columns are text, and all others must be numbers.
        Without `with_gaps`, an empty cell among numbers is a fault.
        """

    def column(self, name: str) -> TypedColumn:
        return self.columns([name])[name]

    def table(self, wanted: Collection[str] | None = None) -> Table:
        """These columns, or all, where each cell must be a number."""
        columns = self.columns(self.names if wanted is None else wanted, (), with_gaps=False)
        return Table({name: column.values for name, column in columns.items()}, self.height)

    @abstractmethod
    def originals(self, wanted: Collection[str]) -> dict[str, Cells]:
        """The `values` of these columns of numbers, in the user's own type and spelling."""

    def percentages(self, wanted: Collection[str]) -> list[str]:
        """Those of the columns in which a number is written with a percent sign."""
        return []

    def forms(self, columns: Mapping[str, TypedColumn], *, own_gaps: bool = False) -> Forms | None:
        """How to write values of these `columns` as the rows have them.

        An empty cell is `None`, or with `own_gaps` as in the rows. A file has no forms, since it
        leaves open which types an oracle was written for.
        """
        return None

    def container(self, wanted: Collection[str]) -> Callable[[Table], Any] | None:
        """What puts these columns, once in their `forms`, into the rows' kind of container.

        A file has none.
        """
        return None

    def located(self) -> AbstractContextManager[None]:
        """Puts the name of the file, if there is one, before the errors that are raised inside."""
        return nullcontext()
