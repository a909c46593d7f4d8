"""The `npn-query-cache` format: an oracle's answers in SQLite, so that a run can be resumed."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from npn.data.forms import Forms
from npn.data.numbers import exact, number_text
from npn.data.table import Table
from npn.errors import InvalidInput
from npn.files import FilePath, check_format, located

FORMAT = "npn-query-cache"
VERSION = 1


class AnswerStore:
    """The answers in a database, which is set up if it is empty, and else must be for `names`."""

    def __init__(self, database: sqlite3.Connection, names: Sequence[str]) -> None:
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
        check_format(about, FORMAT, VERSION)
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
        is not in its usual form is another question, and has a key such as `text:yes`.
        """
        columns = []
        for name in self._names:
            values, positions = np.unique(table.columns[name], return_inverse=True)
            if (form := forms.get(name)) and form.name:
                texts = [f"{form.name}:{cell}" for cell in form.write(values)]
            else:
                texts = [number_text(exact(value)) for value in values]
            columns.append(np.array(texts, object)[positions])
        return [",".join(row) for row in zip(*columns, strict=True)]

    def get(self, key: str) -> bool | None:
        found = self._database.execute("SELECT label FROM answers WHERE row = ?", [key]).fetchone()
        return None if found is None else bool(found[0])

    def add(self, keys: Sequence[str], labels: Sequence[bool]) -> None:
        with self._database:
            answers = zip(keys, labels, strict=True)
            self._database.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", answers)


@contextmanager
def open_store(path: FilePath | None, names: Sequence[str]) -> Iterator[AnswerStore | None]:
    """The store at `path` for rows with these columns; without a path, none."""
    if path is None:
        yield None
        return
    try:
        with closing(sqlite3.connect(path)) as database:
            with located(path):
                store = AnswerStore(database, names)
            yield store
    except sqlite3.Error as error:
        raise InvalidInput(f"{path}: cannot use this as a query cache: {error}") from None
