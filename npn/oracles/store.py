"""The `npn-query-cache` format: an oracle's answers in SQLite, so that a run can be resumed."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from npn.data.forms import Forms
from npn.data.numbers import exact, number_text
from npn.data.raw import gaps_in
from npn.data.table import Table
from npn.errors import InvalidInput
from npn.files import FilePath, check_format, located
from npn.rules.parts import Outcome

FORMAT = "npn-query-cache"
VERSION = 1
VERSION_WITH_CLASSES = 2
"""A cache gets it with its first label that is not 0 or 1. That is kept as `class:` and JSON."""
_CLASS = "class:"


class AnswerStore:
    """The answers in a database, which is set up if it is empty, and else must be for `names`."""

    def __init__(
        self, database: sqlite3.Connection, names: Sequence[str], with_classes: bool
    ) -> None:
        self._database = database
        self._names = sorted(names)
        with database:
            database.execute("BEGIN IMMEDIATE")  # two runs must not both set it up
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            if not tables:
                self._create()
            elif "about" not in tables:
                raise InvalidInput(f"this database is not an {FORMAT}")
        about = dict(database.execute("SELECT key, value FROM about"))
        has_classes = about.get("version") == VERSION_WITH_CLASSES
        check_format(about, FORMAT, VERSION_WITH_CLASSES if has_classes else VERSION)
        if has_classes and not with_classes:
            raise InvalidInput("the cache has labels other than 0 and 1, for `npn recover`")
        if about.get("columns") != json.dumps(self._names):
            raise InvalidInput(
                f"the cache was made for the columns {about.get('columns')}, "
                f"not {json.dumps(self._names)}"
            )

    def _create(self) -> None:
        self._database.execute("CREATE TABLE about (key TEXT PRIMARY KEY, value)")
        self._database.execute("CREATE TABLE answers (row TEXT PRIMARY KEY, label INTEGER)")
        about = {"format": FORMAT, "version": VERSION, "columns": json.dumps(self._names)}
        self._database.executemany("INSERT INTO about VALUES (?, ?)", about.items())

    def keys(self, table: Table, forms: Forms) -> list[str]:
        """Each row's values as text, with the columns in the order of their names.

        Codes would not do, since another sample gives the same value another code. A value that
        is not in its usual form is another question, and has a key such as `text:yes`. A
        category stands in quotes, and an empty cell is no text at all.
        """
        columns = []
        for name in self._names:
            gaps = gaps_in(table.columns[name])
            values, positions = np.unique(table.columns[name][~gaps], return_inverse=True)
            if (form := forms.get(name)) and form.name:
                texts = [f"{form.name}:{cell}" for cell in form.write(values)]
            else:
                texts = [_value_text(value) for value in values]
            columns.append(np.full(table.height, "", object))
            columns[-1][~gaps] = np.array(texts, object)[positions]
        return [",".join(row) for row in zip(*columns, strict=True)]

    def get(self, key: str) -> Outcome | None:
        found = self._database.execute("SELECT label FROM answers WHERE row = ?", [key]).fetchone()
        label: Outcome | None = None if found is None else found[0]
        return json.loads(label.removeprefix(_CLASS)) if isinstance(label, str) else label

    def add(self, keys: Sequence[str], labels: Sequence[Outcome]) -> None:
        stored = [
            x if isinstance(x, int) and x in (0, 1) else _CLASS + json.dumps(x) for x in labels
        ]
        with self._database:
            if any(isinstance(label, str) for label in stored):
                update = "UPDATE about SET value = ? WHERE key = 'version'"
                self._database.execute(update, [VERSION_WITH_CLASSES])
            answers = zip(keys, stored, strict=True)
            self._database.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", answers)


def _value_text(value: object) -> str:
    return json.dumps(value) if isinstance(value, str) else number_text(exact(value))


@contextmanager
def open_store(
    path: FilePath | None, names: Sequence[str], *, with_classes: bool = False
) -> Iterator[AnswerStore | None]:
    """The store at `path` for rows with these columns; without a path, none."""
    if path is None:
        yield None
        return
    try:
        with closing(sqlite3.connect(path)) as database:
            with located(path):
                store = AnswerStore(database, names, with_classes)
            yield store
    except sqlite3.Error as error:
        raise InvalidInput(f"{path}: cannot use this as a query cache: {error}") from None
