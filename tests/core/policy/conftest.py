"""The `engine` fixture: each database that can be started here, with one table to fill."""

import sqlite3
from contextlib import closing, contextmanager

import duckdb
import pandas as pd
import pytest

from tests import databases

TYPES = {
    "single": {"mariadb": "FLOAT", None: "REAL"},
    "double": {"postgres": "FLOAT8", None: "DOUBLE"},
    "decimal": {None: "DECIMAL(30, 20)"},
    "text": {"spark": "STRING", None: "VARCHAR(40)"},
    "integer": {None: "INTEGER"},
    "boolean": {None: "BOOLEAN"},
    "date": {None: "DATE"},
    "timestamp": {"mariadb": "DATETIME(6)", None: "TIMESTAMP"},
    "zoned": {"mariadb": "TIMESTAMP(6) NULL", "spark": "TIMESTAMP", None: "TIMESTAMPTZ"},
}


class Engine:
    def __init__(self, dialect, connection):
        self.dialect, self.connection = dialect, connection
        self.dialects = (
            [dialect, "ansi"] if dialect in ("sqlite", "duckdb", "postgres") else [dialect]
        )

    def run(self, query, *parameters):
        if self.dialect == "spark":
            return [tuple(row) for row in self.connection.sql(query).collect()]
        cursor = self.connection if self.dialect == "duckdb" else self.connection.cursor()
        cursor.execute(query, *parameters)
        return list(cursor.fetchall()) if cursor.description else []

    def load(self, **columns):
        """Make the table `t`. Each column is its kind and its values as text."""
        types = {n: TYPES[k].get(self.dialect, TYPES[k][None]) for n, (k, _) in columns.items()}
        values = zip(*(values for _, values in columns.values()), strict=True)
        rows = [(i, *row) for i, row in enumerate(values)]
        if self.dialect == "spark":
            self._load_view(types, rows)
            return
        self.run("DROP TABLE IF EXISTS t")
        self.run(f"CREATE TABLE t (i INTEGER, {', '.join(map(' '.join, types.items()))})")
        mark = "?" if self.dialect in ("sqlite", "duckdb") else "%s"
        marks = ", ".join([f"({', '.join([mark] * len(rows[0]))})"] * len(rows))
        self.run(f"INSERT INTO t VALUES {marks}", [value for row in rows for value in row])

    def _load_view(self, types, rows):
        text = pd.DataFrame(rows, columns=["i", *types], dtype=object).map(
            lambda value: "NULL" if value is None else f"X'{str(value).encode().hex()}'"
        )
        casts = (f"CAST(CAST({n} AS STRING) AS {t}) {n}" for n, t in {"i": "INT", **types}.items())
        listed = ", ".join(f"({', '.join(row)})" for row in text.to_numpy())
        table = f"VALUES {listed} AS v({', '.join(text)})"
        self.run(f"CREATE OR REPLACE TEMP VIEW t AS SELECT {', '.join(casts)} FROM {table}")

    def columns(self, expressions):
        rows = self.run(f"SELECT i, {', '.join(expressions)} FROM t")
        return [list(column) for column in zip(*sorted(rows), strict=True)][1:]


@contextmanager
def _open(name):
    if name in ("sqlite", "duckdb"):
        with closing((sqlite3 if name == "sqlite" else duckdb).connect(":memory:")) as connection:
            yield connection
    else:
        with getattr(databases, name)() as connection:
            yield connection


SERVERS = [pytest.param(name, marks=pytest.mark.slow) for name in ("postgres", "mariadb", "spark")]


@pytest.fixture(scope="module", params=["sqlite", "duckdb", *SERVERS])
def engine(request):
    with _open(request.param) as connection:
        yield Engine(request.param, connection)
