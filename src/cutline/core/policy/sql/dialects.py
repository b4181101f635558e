"""How each SQL dialect writes names and text, and reads a column. `{0}` stands for the column."""

import re
from typing import NamedTuple

from ...checks import check_choice
from ...inputs.segments import SPACES
from ..groups import NUMBER_PATTERN
from .reserved_words import RESERVED, RESERVED_IN_ORACLE, RESERVED_IN_SNOWFLAKE

_PLAIN = r"[A-Za-z_][A-Za-z0-9_]*"
_PART = rf'{_PLAIN}|"(?:[^"]|"")+"'
_NUMBER = rf"'^\s*({NUMBER_PATTERN})\s*$'"
_POSIX_NUMBER = f"'^{NUMBER_PATTERN}$'"
_MYSQL_NUMBER = _NUMBER.replace("\\", "\\\\")

# `SPACES` in each notation.
_ESCAPED = SPACES.encode("unicode_escape").decode().replace(r"\xa0", r"\u00a0")
_CODES = [ord(space) for space in SPACES]
_CHRS = " || ".join(f"CHR({code})" for code in _CODES)
_NCHARS = " + ".join(f"NCHAR({code})" for code in _CODES)
_HEX = "".join(rf"\{code:04X}" for code in _CODES)
_CLASS = "[" + "".join(rf"\\x{{{{{code:x}}}}}" for code in _CODES) + "]+"


class NaN(NamedTuple):
    """How to tell a score that is there, but is no number."""

    test: str
    opposite: str
    is_highest: bool = True
    """Whether it is above every number. If not, every comparison with it is false."""
    name: str = "NaN"


class Times(NamedTuple):
    """How to compare a column with a point in time, which the literal gets as ISO text."""

    column: str
    literal: str = "TIMESTAMP '{0}'"
    day: str | None = "DATE '{0}'"
    in_utc: bool = False
    """Whether the literal cannot name a zone."""


class Dialect(NamedTuple):
    title: str
    quotes: tuple[str, str] = ('"', '"')
    unquoted: str = _PLAIN
    """The names that reach their column with no quotes, unless they are `reserved`."""
    reserved: frozenset[str] = RESERVED

    nan: NaN | None = NaN("ISNAN({0})", "NOT ISNAN({0})")
    unknown: str = "NULL"
    """A condition that is neither true nor false."""
    cut: str = "{0}"
    text_score: str = "TRY_CAST({0} AS DOUBLE)"
    """Text as a number, and NULL if it is none."""
    six_digits: str = "{0}"

    as_number: str = "TRY_CAST({0} AS DOUBLE)"
    """A segment or a grade, whether the column holds numbers or their text."""
    as_text: str = "CAST({0} AS VARCHAR)"
    trimmed: str = f"TRIM({{0}}, '{_ESCAPED}')"
    replace: str = "REPLACE"
    keeps_no_break: bool = True
    """Whether a no-break space inside a name has to be replaced."""
    exactly: str = "{0}"
    """Makes text compare letter by letter, whatever the column's collation."""
    lowers_ascii_only: bool = False
    keeps_dot: bool = False
    """Whether LOWER fails to make "İ" a plain "i"."""
    times: Times = Times("TRY_CAST({0} AS TIMESTAMP)")
    zoned_times: Times = times

    backslashes: bool = False
    has_booleans: bool = True
    unicode_prefix: str = ""
    no_text: str = "NULL"


def _equals_nan(as_float: str) -> NaN:
    return NaN(f"{as_float} = 'NaN'", f"{as_float} <> 'NaN'")


_BACKTICKS = ("`", "`")
_ONE_CASE = r"[a-z][a-z0-9_]*|[A-Z][A-Z0-9_]*"
_LOWER_CASE = r"[a-z_][a-z0-9_]*"
_IS_NAN = NaN("IS_NAN({0})", "NOT IS_NAN({0})", is_highest=False)
_UNTYPED = Times("{0}", "'{0}'", None)  # the engine reads such a literal in the column's own type
_JULIAN = Times("JULIANDAY(TRIM({0}))", "JULIANDAY('{0}')", "JULIANDAY('{0}')")
_WITH_ZONE = "TIMESTAMP WITH TIME ZONE '{0}'"

_MYSQL_TEXT = f"IF({{0}} REGEXP {_MYSQL_NUMBER}, {{0}} + 0e0, NULL)"
_MYSQL = Dialect(
    "MySQL",
    _BACKTICKS,
    nan=None,
    text_score=_MYSQL_TEXT,
    six_digits="CAST({0} AS CHAR) + 0e0",
    as_number=_MYSQL_TEXT,
    as_text="CONVERT({0} USING utf8mb4)",
    trimmed=f"REGEXP_REPLACE({{0}}, '^{_CLASS}|{_CLASS}$', '')",
    exactly="{0} COLLATE utf8mb4_bin",
    times=Times("CAST({0} AS DATETIME(6))"),
    zoned_times=Times("CONVERT_TZ({0}, @@session.time_zone, '+00:00')", in_utc=True),
    backslashes=True,
)
_SPARK = Dialect(
    "Spark",
    _BACKTICKS,
    as_text="CAST({0} AS STRING)",
    trimmed=f"BTRIM({{0}}, '{_ESCAPED}')",
    keeps_dot=True,
    backslashes=True,
)

DIALECTS = {
    "ansi": Dialect(
        "Standard SQL",
        # The standard has no NaN. Engines that have one rank it above every number.
        nan=NaN("{0} > 1e308", "{0} < 1e308"),
        text_score="CAST(NULLIF(TRIM({0}), '') AS DOUBLE PRECISION)",
        as_number="CAST({0} AS DOUBLE PRECISION)",
        as_text="CAST({0} AS VARCHAR(255))",
        # Engines share no escape for these characters, so they stand as they are.
        trimmed=f"TRIM({{0}}, /* spaces, tabs and line ends */ '{SPACES}')",
        lowers_ascii_only=True,
        keeps_dot=True,
        times=_UNTYPED,
        zoned_times=_UNTYPED,
    ),
    "bigquery": _SPARK._replace(
        title="BigQuery",
        nan=_IS_NAN,
        text_score="SAFE_CAST({0} AS FLOAT64)",
        as_number="SAFE_CAST({0} AS FLOAT64)",
        trimmed=f"TRIM({{0}}, '{_ESCAPED}')",
        times=Times("SAFE_CAST({0} AS DATETIME)", "DATETIME '{0}'"),
        zoned_times=Times("SAFE_CAST({0} AS TIMESTAMP)"),
    ),
    "databricks": _SPARK._replace(title="Databricks"),
    "duckdb": Dialect(
        "DuckDB",
        trimmed=f"TRIM({{0}}, {_CHRS})",
        # A day with a space or a line end after it is no TIMESTAMP to it, but is a DATE.
        times=Times("COALESCE(TRY_CAST({0} AS TIMESTAMP), TRY_CAST({0} AS DATE))"),
        zoned_times=Times("TRY_CAST({0} AS TIMESTAMPTZ)", _WITH_ZONE),
    ),
    "mariadb": _MYSQL._replace(title="MariaDB"),
    "mysql": _MYSQL,
    "oracle": Dialect(
        "Oracle",
        unquoted=_ONE_CASE,
        reserved=RESERVED_IN_ORACLE,
        nan=NaN("{0} IS NAN", "{0} IS NOT NAN"),
        unknown="1 = NULL",
        text_score="CAST({0} AS BINARY_DOUBLE DEFAULT NULL ON CONVERSION ERROR)",
        as_number="CAST({0} AS NUMBER DEFAULT NULL ON CONVERSION ERROR)",
        as_text="TO_CHAR({0})",
        trimmed=f"LTRIM(RTRIM({{0}}, TO_CHAR(UNISTR('{_HEX}'))), TO_CHAR(UNISTR('{_HEX}')))",
        times=Times("CAST({0} AS TIMESTAMP)", day=None),  # one CASE compares one type
        zoned_times=Times("CAST({0} AS TIMESTAMP WITH TIME ZONE)"),
        has_booleans=False,
    ),
    "postgres": Dialect(
        "PostgreSQL",
        unquoted=_LOWER_CASE,
        nan=NaN("{0} = 'NaN'::float8", "{0} <> 'NaN'::float8"),
        text_score=f"SUBSTRING({{0}}::text FROM {_NUMBER})::float8",
        as_number=f"SUBSTRING({{0}}::text FROM {_NUMBER})::numeric",
        as_text="{0}::text",
        trimmed=f"BTRIM({{0}}, E'{_ESCAPED}')",
        # It has no TRY_CAST, and a column of text may hold "unknown" among its dates.
        times=Times("(CASE WHEN {0}::text ~ '[0-9]{{4}}' THEN {0}::timestamp END)"),
        zoned_times=Times("{0}::timestamptz", _WITH_ZONE),
    ),
    "redshift": Dialect(
        "Redshift",
        unquoted=_LOWER_CASE,
        nan=_equals_nan("CAST({0} AS FLOAT8)"),
        text_score=f"(CASE WHEN TRIM({{0}}) ~ {_POSIX_NUMBER} THEN CAST({{0}} AS FLOAT8) END)",
        as_number="CAST({0} AS FLOAT8)",
        trimmed=f"BTRIM({{0}}, {_CHRS})",
        times=Times("CAST({0} AS TIMESTAMP)", "CAST('{0}' AS TIMESTAMP)", "CAST('{0}' AS DATE)"),
        zoned_times=Times("CAST({0} AS TIMESTAMPTZ)", "CAST('{0}' AS TIMESTAMPTZ)"),
        backslashes=True,
    ),
    "sas": Dialect(
        "SAS",
        ("'", "'n"),
        nan=NaN("{0} IS MISSING", "{0} IS NOT MISSING", False, "missing"),
        text_score="INPUT({0}, BEST32.)",
        as_number="INPUT(CATS({0}), BEST32.)",
        as_text="CATS({0})",
        trimmed=r"PRXCHANGE('s/^\s+|\s+$//', -1, {0})",  # its text is bytes in any encoding
        lowers_ascii_only=True,
        times=Times("{0}", "INPUT('{0}', ANYDTDTM26.)", "INPUT('{0}', YYMMDD10.)"),
        zoned_times=Times("{0}", "INPUT('{0}', ANYDTDTM26.)", in_utc=True),
        replace="TRANWRD",
        no_text="''",
        has_booleans=False,
    ),
    "snowflake": Dialect(
        "Snowflake",
        unquoted=_ONE_CASE,
        reserved=RESERVED_IN_SNOWFLAKE,
        nan=_equals_nan("CAST({0} AS FLOAT)"),
        as_number="CAST({0} AS FLOAT)",  # its TRY_CAST takes only text
        times=Times("CAST({0} AS TIMESTAMP_NTZ)", "CAST('{0}' AS TIMESTAMP_NTZ)"),
        zoned_times=Times("CAST({0} AS TIMESTAMP_TZ)", "CAST('{0}' AS TIMESTAMP_TZ)"),
        backslashes=True,
    ),
    "spark": _SPARK,
    "sqlite": Dialect(
        "SQLite",
        _BACKTICKS,  # it takes a double-quoted name that it cannot find for a string
        # It has no NaN, but any column can hold text, which is above every number.
        nan=NaN("{0} <> CAST({0} AS REAL)", "{0} = CAST({0} AS REAL)", name="text"),
        cut="CAST({0} AS REAL)",  # which makes a column of text compare as numbers
        text_score="{0}",
        as_number="IIF({0} = CAST({0} AS REAL), {0} + 0, NULL)",
        as_text="{0}",
        trimmed=f"TRIM({{0}}, CHAR({', '.join(map(str, _CODES))}))",
        lowers_ascii_only=True,
        keeps_dot=True,
        times=_JULIAN,
        zoned_times=_JULIAN,
    ),
    "sqlserver": Dialect(
        "SQL Server",
        ("[", "]"),
        nan=None,
        text_score="TRY_CAST(NULLIF(TRIM({0}), '') AS FLOAT)",
        as_number="TRY_CAST({0} AS FLOAT)",
        as_text="CAST({0} AS NVARCHAR(255))",
        trimmed=f"TRIM({_NCHARS} FROM {{0}})",
        exactly="{0} COLLATE Latin1_General_BIN2",
        times=Times(
            "TRY_CAST({0} AS DATETIME2)", "CAST('{0}' AS DATETIME2)", "CAST('{0}' AS DATE)"
        ),
        zoned_times=Times("TRY_CAST({0} AS DATETIMEOFFSET)", "CAST('{0}' AS DATETIMEOFFSET)"),
        has_booleans=False,
        unicode_prefix="N",
    ),
    "trino": Dialect(
        "Trino",
        nan=_IS_NAN,
        trimmed=f"TRIM(BOTH U&'{_HEX}' FROM {{0}})",
        times=Times("TRY_CAST({0} AS TIMESTAMP(6))"),
        zoned_times=Times("TRY_CAST({0} AS TIMESTAMP(6) WITH TIME ZONE)"),
    ),
}
_TIDY_ANSI = DIALECTS["ansi"]._replace(trimmed="TRIM({0})", keeps_dot=False, keeps_no_break=False)
DIALECT_NAMES = {key: dialect.title for key, dialect in DIALECTS.items()}
_SYNONYMS = {"postgresql": "postgres", "mssql": "sqlserver", "tsql": "sqlserver"}


def find_dialect(given: str) -> Dialect:
    name = str(given).strip().lower()
    name = _SYNONYMS.get(name, name)
    check_choice("dialect", name, DIALECTS)
    return DIALECTS[name]


def for_tidy_names(dialect: Dialect) -> Dialect:
    """Standard SQL's raw tab and line end read as a fault, so they show only if they are needed."""
    return _TIDY_ANSI if dialect is DIALECTS["ansi"] else dialect


def _quoted(name: str, dialect: Dialect) -> str:
    opening, closing = dialect.quotes
    if dialect is DIALECTS["bigquery"]:
        inner = name.replace("\\", "\\\\").replace("`", "\\`").replace("\n", "\\n")
    else:
        inner = name.replace(closing[0], closing[0] * 2)
    return opening + inner + closing


def _name(name: str, dialect: Dialect) -> str:
    is_plain = re.fullmatch(dialect.unquoted, name) and name.lower() not in dialect.reserved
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
        text = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
    # To Spark and BigQuery a doubled quote ends one string and starts another.
    quote = "\\'" if dialect.as_text == _SPARK.as_text else "''"
    prefix = "" if text.isascii() else dialect.unicode_prefix
    return prefix + "'" + text.replace("'", quote) + "'"
