"""The SQL export in real databases. `.ci/with-postgres pytest ...` provides the third."""

import os
import sqlite3
from contextlib import closing

import duckdb
import psycopg
import pytest

import npn

ENGINES = ["sqlite", "duckdb", "postgres"]


def connected(engine):
    """Nothing is ever committed, so tests do not see each other's tables."""
    if engine == "sqlite":
        return sqlite3.connect(":memory:")
    if engine == "duckdb":
        return duckdb.connect(config={"threads": 1})
    if "NPN_TEST_POSTGRES" not in os.environ:
        pytest.skip("no PostgreSQL is running")
    return psycopg.connect(os.environ["NPN_TEST_POSTGRES"], options="-c search_path=pg_temp")


def literal(cell):
    """In quotes, a value takes the type of its column."""
    return "NULL" if cell is None else "'" + str(cell).replace("'", "''") + "'"


def by_sql(model, rows, folder, engine="sqlite", columns=None, around="{}"):
    """The last column of the result. `columns` has each one's type, or an enum's values."""
    npn.export(model, folder / "model.sql")
    query = (folder / "model.sql").read_bytes().decode().rstrip(";\n")
    with closing(connected(engine)) as database:
        declared = []
        for name, kind in (columns or dict.fromkeys(model.names, "")).items():
            enum = f"enum_{len(declared)}" if isinstance(kind, tuple) else None
            if enum:
                database.execute(f"CREATE TYPE {enum} AS ENUM ({', '.join(map(literal, kind))})")
            declared.append('"' + name.replace('"', '""') + f'" {enum or kind}')
        database.execute(f"CREATE TABLE input_rows ({', '.join(declared)})")
        if engine == "sqlite":
            marks = ", ".join("?" * len(declared))
            database.executemany(f"INSERT INTO input_rows VALUES ({marks})", rows)
        else:
            values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
            database.execute(f"INSERT INTO input_rows VALUES {values}")
        return [row[-1] for row in database.execute(around.format(query)).fetchall()]
