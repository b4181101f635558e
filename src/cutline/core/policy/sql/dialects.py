"""How each SQL dialect writes names and text, and reads a score."""

import re
from typing import NamedTuple

from ...checks import check_choice
from .reserved_words import RESERVED

_PLAIN = r"[A-Za-z_][A-Za-z0-9_]*"
_PART = rf'{_PLAIN}|"(?:[^"]|"")+"'
_NUMBER_PATTERN = "'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'"


class Reading(NamedTuple):
    """How to read a column `{0}` as a number."""

    value: str = "{0}"
    guard: tuple[str, str] | None = None
    """Two expressions that are equal only for a real score, if `value` alone cannot tell."""


# Engines rank NaN above every number, and share no test for it but that NaN - NaN is not 0.
_UNLESS_NAN = Reading(guard=("{0} - {0}", "0"))
_SQLITE = Reading(guard=("{0}", "CAST({0} AS REAL)"), value="{0} + 0")


def _cast(cast: str) -> Reading:
    return Reading(cast, (f"{cast} - {cast}", "0"))


class Dialect(NamedTuple):
    title: str
    quotes: tuple[str, str] = ('"', '"')
    unquoted: str = _PLAIN
    """The names that reach their column with no quotes."""
    floats: Reading = _UNLESS_NAN
    text: Reading = _cast("TRY_CAST({0} AS DOUBLE)")
    six_digits: Reading | None = None
    as_text: str = "CAST({0} AS VARCHAR)"
    exactly: str = "{0}"
    """Makes text compare letter by letter, whatever the column's collation."""
    backslashes: bool = False
    has_booleans: bool = True
    unicode_prefix: str = ""
    no_text: str = "NULL"


_BACKTICKS = ("`", "`")
_ONE_CASE = r"[a-z][a-z0-9_]*|[A-Z][A-Z0-9_]*"
_LOWER_CASE = r"[a-z_][a-z0-9_]*"
_MYSQL = Dialect(
    "MySQL",
    _BACKTICKS,
    floats=Reading(),
    text=Reading(f"CASE WHEN {{0}} REGEXP {_NUMBER_PATTERN} THEN {{0}} + 0e0 END"),
    six_digits=Reading("CAST({0} AS CHAR) + 0e0"),
    as_text="CAST({0} AS CHAR)",
    exactly="CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin",
    backslashes=True,
)
_SPARK = Dialect("Spark", _BACKTICKS, as_text="CAST({0} AS STRING)", backslashes=True)
_POSTGRES_TEXT = Reading(f"CASE WHEN {{0}}::text ~ {_NUMBER_PATTERN} THEN {{0}}::text::float8 END")

DIALECTS = {
    "ansi": Dialect(
        "Standard SQL",
        text=_cast("CAST(NULLIF(TRIM({0}), '') AS DOUBLE PRECISION)"),
        as_text="CAST({0} AS VARCHAR(255))",
    ),
    "bigquery": _SPARK._replace(title="BigQuery", text=_cast("SAFE_CAST({0} AS FLOAT64)")),
    "databricks": _SPARK._replace(title="Databricks"),
    "duckdb": Dialect("DuckDB"),
    "mariadb": _MYSQL._replace(title="MariaDB"),
    "mysql": _MYSQL,
    "oracle": Dialect(
        "Oracle",
        unquoted=_ONE_CASE,
        floats=Reading("NANVL({0}, NULL)"),
        text=Reading("NANVL(CAST({0} AS BINARY_DOUBLE DEFAULT NULL ON CONVERSION ERROR), NULL)"),
        as_text="TO_CHAR({0})",
        has_booleans=False,
    ),
    "postgres": Dialect(
        "PostgreSQL",
        unquoted=_LOWER_CASE,
        # Through text, a REAL or a NUMERIC becomes the very number that Python received.
        floats=Reading("NULLIF({0}::text::float8, 'NaN')"),
        text=_POSTGRES_TEXT,
        as_text="{0}::text",
    ),
    "redshift": Dialect("Redshift", unquoted=_LOWER_CASE, text=_POSTGRES_TEXT, backslashes=True),
    "sas": Dialect(
        "SAS",
        ("'", "'n"),
        floats=Reading(guard=("MISSING({0})", "0")),  # a missing value is below every number
        text=Reading("INPUT({0}, BEST32.)", ("MISSING(INPUT({0}, BEST32.))", "0")),
        as_text="CATS({0})",
        no_text="''",
        has_booleans=False,
    ),
    "snowflake": Dialect("Snowflake", unquoted=_ONE_CASE, backslashes=True),
    "spark": _SPARK,
    # SQLite takes a double-quoted name that it cannot find for a string.
    "sqlite": Dialect("SQLite", _BACKTICKS, floats=_SQLITE, text=_SQLITE, as_text="{0}"),
    "sqlserver": Dialect(
        "SQL Server",
        ("[", "]"),
        floats=Reading(),
        text=Reading("TRY_CAST(NULLIF(TRIM({0}), '') AS FLOAT)"),
        as_text="CAST({0} AS NVARCHAR(255))",
        exactly="{0} COLLATE Latin1_General_BIN2",
        has_booleans=False,
        unicode_prefix="N",
    ),
    "trino": Dialect("Trino"),
}
DIALECT_NAMES = {key: dialect.title for key, dialect in DIALECTS.items()}
_SYNONYMS = {"postgresql": "postgres", "mssql": "sqlserver", "tsql": "sqlserver"}


def find_dialect(given: str) -> Dialect:
    name = str(given).strip().lower()
    name = _SYNONYMS.get(name, name)
    check_choice("dialect", name, DIALECTS)
    return DIALECTS[name]


def _quoted(name: str, dialect: Dialect) -> str:
    opening, closing = dialect.quotes
    if dialect is DIALECTS["bigquery"]:
        inner = name.replace("\\", "\\\\").replace("`", "\\`").replace("\n", "\\n")
    else:
        inner = name.replace(closing[0], closing[0] * 2)
    return opening + inner + closing


def _name(name: str, dialect: Dialect) -> str:
    is_plain = re.fullmatch(dialect.unquoted, name) and name.lower() not in RESERVED
    return name if is_plain else _quoted(name, dialect)


def identifier(argument: str, column: str, dialect: Dialect, known: str | None = None) -> str:
    """A column, perhaps after its table: `loans.pd`. Double quotes keep a part whole and exact.

    The `known` name, which a frame's column really had, is always one name.
    """
    if not isinstance(column, str) or not column or "\0" in column:
        raise ValueError(f"{argument} must be a column's name, not {column!r}.")
    if column == known or not re.fullmatch(rf"(?:(?:{_PART})\.)*(?:{_PART})", column):
        return _name(column, dialect)
    return ".".join(
        _quoted(part[1:-1].replace('""', '"'), dialect) if part[0] == '"' else _name(part, dialect)
        for part in re.findall(_PART, column)
    )


def string(text: str, dialect: Dialect) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot hold the name {text!r}. Remove its null character.")
    if dialect.backslashes:
        text = text.replace("\\", "\\\\").replace("\n", "\\n")
    # To Spark and BigQuery a doubled quote ends one string and starts another.
    quote = "\\'" if dialect.as_text == _SPARK.as_text else "''"
    prefix = "" if text.isascii() else dialect.unicode_prefix
    return prefix + "'" + text.replace("'", quote) + "'"
