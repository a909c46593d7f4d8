"""The `npn-query-cache` format: an oracle's answers in SQLite, so that a run can be resumed."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from npn.data.column import gaps_in
from npn.data.forms import Forms
from npn.data.numbers import exact, number_text
from npn.data.table import Table, column_positions
from npn.errors import InvalidInput
from npn.files import FilePath, check_format, located
from npn.model.conditions import Outcome
from npn.oracles.identity import UNNAMED, Identity

FORMAT = "npn-query-cache"
VERSION = 1
VERSION_WITH_CLASSES = 2
"""A cache gets it with its first label that is not 0 or 1. That is kept as `class:` and JSON."""
_CLASS = "class:"
_FIRST_TABLE = "answers"
_LAST_WAIT = 2000  # milliseconds, for another program to let go of the file


class AnswerStore:
    """The answers in a database, which is set up if it is empty, and else must be for `names`.

    The oracle that made it has the first table, and any other gets a table of its own. If the file
    does not say which oracle made it, each may read the first table, and none writes to it.
    """

    def __init__(
        self,
        database: sqlite3.Connection,
        path: FilePath,
        names: Sequence[str],
        fingerprint: str,
        with_classes: bool,
    ) -> None:
        self.path = path
        self.unsaved: dict[str, Outcome] = {}
        """The answers that wait for another program to let go of the file."""
        self._database = database
        self._names = sorted(names)
        if not self._tables():  # or a reader would hold up even this
            with database:
                database.execute("BEGIN IMMEDIATE")  # two runs must not both set it up
                if not self._tables():
                    self._create(fingerprint)
        tables = self._tables()
        if "about" not in tables:
            raise InvalidInput(f"this database is not an {FORMAT}")
        about = dict(database.execute("SELECT key, value FROM about"))
        has_classes = about.get("version") == VERSION_WITH_CLASSES
        check_format(about, FORMAT, VERSION_WITH_CLASSES if has_classes else VERSION)
        if has_classes and not with_classes:
            raise InvalidInput("the cache has labels other than 0 and 1, for `npn recover`")
        self._names = _in_stored_order(self._names, about.get("columns"))
        maker = about.get("oracle")
        self._table = _FIRST_TABLE if maker == fingerprint else f"answers_{fingerprint}"
        self._readable = [self._table] if self._table in tables else []
        if maker is None:
            self._readable.append(_FIRST_TABLE)
        self.is_of_other_oracles = not self._readable
        with self._waiting(0), suppress(sqlite3.OperationalError):
            database.execute("PRAGMA journal_mode = WAL")  # in which no reader blocks a writer

    def _tables(self) -> set[str]:
        return {name for (name,) in self._database.execute("SELECT name FROM sqlite_master")}

    def _create(self, fingerprint: str) -> None:
        self._database.execute("CREATE TABLE about (key TEXT PRIMARY KEY, value)")
        self._create_table(_FIRST_TABLE)
        about = {
            "format": FORMAT,
            "version": VERSION,
            "columns": json.dumps(self._names),
            "oracle": fingerprint,
        }
        self._database.executemany("INSERT INTO about VALUES (?, ?)", about.items())

    def _create_table(self, name: str) -> None:
        columns = "row TEXT PRIMARY KEY, label INTEGER"
        self._database.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")

    @contextmanager
    def _waiting(self, milliseconds: int) -> Iterator[None]:
        """Wait so long for a lock, and then leave the work inside undone."""
        (usual,) = self._database.execute("PRAGMA busy_timeout").fetchone()
        self._database.execute(f"PRAGMA busy_timeout = {milliseconds}")
        try:
            yield
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
        finally:
            self._database.execute(f"PRAGMA busy_timeout = {usual}")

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
        for table in self._readable:
            for (label,) in self._database.execute(
                f"SELECT label FROM {table} WHERE row = ?", [key]
            ).fetchall():
                found: Outcome = (
                    json.loads(label.removeprefix(_CLASS)) if isinstance(label, str) else label
                )
                return found
        return None

    def add(self, keys: Sequence[str], labels: Sequence[Outcome]) -> None:
        for key, x in zip(keys, labels, strict=True):
            self.unsaved[key] = x if isinstance(x, int) and x in (0, 1) else _CLASS + json.dumps(x)
        self.save(0)

    def save(self, milliseconds: int) -> None:
        """Write the unsaved answers, unless the file stays locked for so long."""
        with self._waiting(milliseconds):
            with self._database:
                self._database.execute("BEGIN EXCLUSIVE")
                self._create_table(self._table)
                if any(isinstance(label, str) for label in self.unsaved.values()):
                    update = "UPDATE about SET value = ? WHERE key = 'version'"
                    self._database.execute(update, [VERSION_WITH_CLASSES])
                insert = f"INSERT OR IGNORE INTO {self._table} VALUES (?, ?)"
                self._database.executemany(insert, self.unsaved.items())
            self.unsaved.clear()


def _value_text(value: object) -> str:
    return json.dumps(value) if isinstance(value, str) else number_text(exact(value))


def _in_stored_order(names: list[str], stored: str | None) -> list[str]:
    """The cache may spell the columns otherwise, and so have sorted them otherwise."""
    with suppress(ValueError, TypeError, InvalidInput):
        positions = column_positions(names, json.loads(stored or ""))
        if len(positions) == len(names):
            return [names[k] for k in positions]
    raise InvalidInput(f"the cache was made for the columns {stored}, not {json.dumps(names)}")


@contextmanager
def open_store(
    path: FilePath | None,
    names: Sequence[str],
    oracle: Identity = UNNAMED,
    warn: Callable[[str], None] = lambda _message: None,
    *,
    with_classes: bool = False,
) -> Iterator[AnswerStore | None]:
    """The store at `path` for this oracle and rows with these columns; without a path, none."""
    if path is None:
        yield None
        return
    try:
        with closing(sqlite3.connect(path)) as database:
            with located(path):
                store = AnswerStore(database, path, names, oracle.fingerprint(), with_classes)
            if store.is_of_other_oracles:
                warn(
                    f"the cache {path} was filled by another oracle, or by this one before it was "
                    "changed; those answers are kept, and not used"
                )
            try:
                yield store
            finally:
                if store.unsaved:
                    store.save(_LAST_WAIT)
                if store.unsaved:
                    warn(
                        f"another program kept the cache {path} locked, so "
                        f"{len(store.unsaved):,} new answers could not be added to it"
                    )
    except sqlite3.Error as error:
        raise InvalidInput(f"{path}: cannot use this as a query cache: {error}") from None
