"""The SQL gives every row the action that Python gives it, in real engines."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

import cutline as cl
from cutline.core.policy.policy import DIALECT_NAMES, code_template, literals, policy_for
from cutline.core.sample import sample_of

directions = pytest.mark.parametrize("higher_is", ["positive", "negative"])
RNG = np.random.default_rng(0)
HAVE_NAN = ("duckdb", "postgres", "spark")
READ_AS = {"ansi": None, "mariadb": "mysql", "sqlserver": "tsql"}
ACTIONS = ("decline", "it's fine \\", "refer")


def sample_for(scores, higher_is="positive", **options):
    labels = np.arange(len(scores)) % 2
    return sample_of(cl.Evaluation(labels, scores, higher_is=higher_is, missing="drop", **options))


def check_predicates(engine, scores, thresholds, higher_is, dialects):
    sample = sample_for(scores, higher_is)
    policies = [policy_for(sample, threshold) for threshold in thresholds]
    expected = [policy.flag(scores).tolist() for policy in policies]
    for threshold, flags in zip(thresholds, expected, strict=True):
        assert flags.count(True) == sample.at(threshold).flagged
    for dialect in dialects:
        rules = [policy.to_sql("t.s", dialect) for policy in policies]
        for rule, found, flags in zip(rules, engine.columns(rules), expected, strict=True):
            assert found == flags, rule


VALUES = {
    "two decimals": [f"{k / 100:.2f}" for k in range(-10, 101)],
    "single precision": [str(x) for x in RNG.random(60).astype(np.float32)],
    "fractions": [f"{Decimal(k) / 29:.20f}" for k in range(1, 60)],
    "points": [str(k) for k in range(5, 1200, 31)],
    "tiny": [f"{k}e-07" for k in range(1, 40)],
}


@directions
@pytest.mark.parametrize("kind", ["single", "double", "decimal", "text"])
@pytest.mark.parametrize("name", VALUES)
def test_every_type_of_column_splits_as_the_scores_read_from_it(engine, name, kind, higher_is):
    engine.load(s=(kind, [*VALUES[name], None]))
    (read,) = engine.columns(["s"])
    numbers = [float(value) for value in read[:-1]]
    picked = sample_for(read).counts.thresholds_for(numbers[::4]).tolist()
    thresholds = [*numbers[::2], *map(float, VALUES[name][1::4]), *picked]
    if (engine.dialect, name, kind) == ("postgres", "fractions", "decimal"):
        thresholds = picked  # it compares all twenty digits, so none may round to the threshold
    check_predicates(engine, read, thresholds, higher_is, engine.dialects)


@pytest.mark.parametrize("kind", ["single", "double", "decimal"])
@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_rounded_scores_split_alike_however_they_were_stored(engine, kind, precision):
    values = VALUES["two decimals"]
    engine.load(s=(kind, values))
    scores = np.array(values, precision)
    thresholds = [*map(float, values), *scores[::3].tolist(), 0.70000001, 0.29999999999]
    check_predicates(engine, scores, thresholds, "positive", engine.dialects)


def test_a_later_score_at_the_threshold_is_flagged(engine):
    engine.load(s=("single", ["0.69", "0.7", "0.71"]))
    policy = policy_for(sample_for([0.69, 0.71]), 0.7)
    assert engine.columns([policy.to_sql("s", engine.dialect)]) == [[False, True, True]]


def test_text_that_is_no_number_gets_no_action(engine):
    values = ["9", "10", " 1e1 ", "-.5", "", "NA", "nan", None]
    engine.load(s=("text", values))
    policy = policy_for(sample_for(values), 9.5)
    expected = ["pass", "flag", "flag", "pass", None, None, None, None]
    assert policy.decide(values).tolist() == expected
    assert engine.columns([policy.to_sql_case("s", engine.dialect)]) == [expected]


SEGMENTS = ["own", " RENT", "Rent ", "o'k\\", "Größe", "café", "cafe", "", None, "unseen"]


def check_actions(engine, policy, scores, segments):
    dialect = engine.dialect
    rules = [to("s", dialect, segments="g") for to in (policy.to_sql_case, policy.to_sql)]
    actions, flags = engine.columns(rules)
    assert actions == policy.decide(scores, segments).tolist()
    assert flags == policy.flag(scores, segments).tolist()


@directions
@pytest.mark.parametrize("review", [None, 0.5])
@pytest.mark.parametrize(
    "own", [None, {"rent": 0.9, "o'k\\": 0.1, "Größe": 0, "café": 1, None: 0.6}]
)
def test_bands_and_segments(engine, own, review, higher_is):
    values = [*(str(k / 10) for k in range(11)), None]
    values += ["NaN"] * (engine.dialect in HAVE_NAN)
    scores, segments = [v for v in values for _ in SEGMENTS], SEGMENTS * len(values)
    engine.load(s=("double", scores), g=("text", segments))
    scores = np.array(scores, float)
    common = 0.7 if higher_is == "positive" else 0.3
    policy = policy_for(sample_for(scores, higher_is), common, review, own, action_names=ACTIONS)
    check_actions(engine, policy, scores, segments)


def test_numbered_segments(engine):
    engine.load(s=("double", ["0.4"] * 4), g=("double", ["1", "2", "2.5", None]))
    policy = cl.Policy(0.5, thresholds={1.0: 0.3, 2.5: 0.4, np.nan: 0.1})
    assert policy.flag([0.4] * 4, [1, 2, 2.5, None]).tolist() == [True, False, True, True]
    check_actions(engine, policy, [0.4] * 4, [1, 2, 2.5, None])


@directions
@pytest.mark.parametrize("grades", [("AAA", "AA", "B", "CCC"), ("Aa", "aa", "1.9", "1.10")])
@pytest.mark.parametrize("own", [None, {"rent": 0, "own": 4}])
def test_grades(engine, grades, own, higher_is):
    values = [*grades, " aaa", "ZZ", None]
    scores, segments = [v for v in values for _ in SEGMENTS], SEGMENTS * len(values)
    engine.load(s=("text", scores), g=("text", segments))
    sample = sample_for(pd.Categorical(grades, grades, ordered=True), higher_is)
    band = (grades[3], grades[1])[:: 1 if higher_is == "positive" else -1]
    for cuts in [(grades[2], None), (4, None), band]:
        check_actions(engine, policy_for(sample, *cuts, own), scores, segments)


@directions
def test_a_logit_is_compared_with_the_logit_of_the_threshold(engine, higher_is):
    logits = np.array([*np.arange(-20, 20) / 4, -999, -40, 36, 37, 999])
    engine.load(s=("double", [str(x) for x in logits]), g=("text", [None] * len(logits)))
    with np.errstate(over="ignore"):
        probabilities = 1 / (1 + np.exp(-logits))
    for threshold in (0, 1e-300, 0.1, 0.5, 1, 1.5, *probabilities[::7]):
        policy = policy_for(sample_for(logits, higher_is, logits=True), threshold)
        upper = policy.flag(logits) == (higher_is == "positive")
        assert upper.tolist() == (probabilities >= threshold).tolist()
        check_actions(engine, policy, logits, None)
    assert cl.Policy(0.5, logits=True).to_sql("z", "mysql") == "z >= 0 /* the logit of 0.5 */"
    softmax = policy_for(sample_for(np.column_stack([logits, logits**2]), logits=True), 0.5)
    with pytest.raises(ValueError, match="softmax"):
        softmax.to_sql("logit_1")


KEYWORDS = {
    "postgres": "SELECT word FROM pg_get_keywords()",
    "mariadb": "SELECT word FROM information_schema.keywords WHERE word REGEXP '^[A-Z]'",
    "spark": "SELECT keyword FROM sql_keywords()",
    "duckdb": "SELECT keyword_name FROM duckdb_keywords()",
    "sqlite": "SELECT 'order'",
}


def test_every_name_reaches_its_own_column(engine):
    names = [word.lower() for (word,) in engine.run(KEYWORDS[engine.dialect])]
    names += ["PD", "Score", "my score", 'a"b', "a`b", "a\\b", "a'b", "1st"]
    quote = '"' if engine.dialect in ("postgres", "duckdb") else "`"
    made = ", ".join(f"9 AS {quote}{name.replace(quote, quote * 2)}{quote}" for name in names)
    rules = [cl.Policy(5, 3).to_sql_case(name, engine.dialect) for name in names]
    (found,) = engine.run(f"SELECT {', '.join(rules)} FROM (SELECT {made}) AS t")
    assert [name for name, action in zip(names, found, strict=True) if action != "flag"] == []


@pytest.mark.parametrize(
    ("column", "dialect", "written"),
    [
        ("loans.pd", "ansi", "loans.pd"),
        ('db."my loans".Order', "mariadb", "db.`my loans`.`Order`"),
        ('"p.d"', "sqlserver", "[p.d]"),
        ("r.style", "duckdb", '"r.style"'),
        ("Score", "postgres", '"Score"'),
        ("SCORE", "snowflake", "SCORE"),
        ("Score", "oracle", '"Score"'),
        ("rank", "oracle", "rank"),
        ("level", "oracle", '"level"'),
        ("plan", "snowflake", "plan"),
        ("qualify", "snowflake", '"qualify"'),
        (None, "trino", '"r.style"'),
    ],
)
def test_whole_scores_get_the_plain_comparison_on_any_name(column, dialect, written):
    ev = cl.Evaluation([0, 1], "r.style", data={"r.style": [500, 600]})
    assert policy_for(sample_of(ev), 519).to_sql(column, dialect) == f"{written} >= 519"


def test_sas_never_takes_a_missing_score_for_a_low_one():
    policy = policy_for(sample_for([500, 600], "negative"), 519)
    assert policy.to_sql("it's", "sas") == "('it''s'n < 519 AND 'it''s'n IS NOT MISSING)"


SAMPLES = {
    "floats": RNG.random(20),
    "rounded": np.arange(20) / 10,
    "text": ["1", "2.5"],
    "grades": pd.Categorical(["a", "b'", "c"], ordered=True),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("dialect", [d for d in DIALECT_NAMES if d != "sas"])
def test_every_dialect_parses(dialect, name):
    own = {"O'k\\é": 0.9, None: 1.4, 3: 2, True: 1}
    policy = policy_for(sample_for(SAMPLES[name]), 1.3, 0.7, own, action_names=ACTIONS)
    read = READ_AS.get(dialect, dialect)
    rules = (
        to("l.order", dialect, segments="my group") for to in (policy.to_sql_case, policy.to_sql)
    )
    tree = sqlglot.parse_one("SELECT {} FROM l WHERE {}".format(*rules), read=read)
    columns = {(c.table, c.name) for c in tree.find_all(exp.Column)}
    assert columns - {("", "NAN")} == {("l", "order"), ("", "my group")}  # Oracle's IS NAN
    texts = {node.name for node in tree.find_all(exp.Literal, exp.National)}
    assert texts >= {*ACTIONS, "o'k\\é"}
    if dialect in ("oracle", "sqlserver"):  # neither has a boolean value
        assert not tree.find(exp.Boolean)
        assert not any(isinstance(w.args["true"], exp.Predicate) for w in tree.find_all(exp.If))


@pytest.mark.parametrize("name", ["floats", "rounded", "text"])
@pytest.mark.parametrize("dialect", DIALECT_NAMES)
def test_a_template_holds_for_any_thresholds(dialect, name):
    sample = sample_for(SAMPLES[name])
    template = code_template(policy_for(sample, 0.5, 0.2, {"a": 0.6}), dialect, "pd")
    for cuts in [(0.7, -1, 0.9), (1.3, 1.3, 0.1)]:
        spelt = dict(
            zip(("threshold", "review_threshold", "a"), literals(sample, cuts), strict=True)
        )
        filled = "".join(p if isinstance(p, str) else spelt[p.segment or p.cut] for p in template)
        assert filled == policy_for(sample, *cuts[:2], {"a": cuts[2]}).to_sql_case("pd", dialect)


def test_a_literal_moves_only_where_a_real_column_needs_it():
    rounded, fine = sample_for(np.arange(100) / 100), sample_for(RNG.random(100))
    assert literals(rounded, [0.3, 0.5, 0.695, 0.7]) == ["0.3", "0.5", "0.695", "0.6999999"]
    assert literals(fine, [0.3, 0.7, 0.213]) == ["0.3", "0.7", "0.213"]
    assert all(re.fullmatch(r"[-.\de+]+", text) for text in literals(rounded, [-1e300, 0, 1e-320]))


def test_a_literal_splits_every_reading_of_a_real_and_stays_beside_its_threshold():
    singles = np.unique((RNG.normal(size=300) * 10.0 ** RNG.integers(-9, 9, 300)).astype("f4"))
    singles = np.unique([singles, np.nextafter(singles, np.float32(np.inf))])
    wide, shown = singles.astype(float), singles.astype(str).astype(float)
    for scores in (wide, shown):
        thresholds = np.concatenate([wide, shown, np.nextafter(scores, np.inf)])
        spelt = np.array(literals(sample_for(scores), thresholds), float)
        assert spelt == pytest.approx(thresholds, rel=4e-6, abs=0)
        expected = scores.searchsorted(thresholds)
        for column, literal in [(wide, spelt), (shown, spelt), (singles, spelt.astype("f4"))]:
            assert column.searchsorted(literal).tolist() == expected.tolist()


@directions
def test_a_negated_score_leaves_its_column_alone(engine, higher_is):
    values = ["-1", "-0.5", "0", "0.5", None] + ["NaN"] * (engine.dialect in HAVE_NAN)
    engine.load(s=("double", values), g=("text", [None] * len(values)))
    policy = cl.Policy(0.5, higher_is=higher_is, negate=True, missing="drop")
    assert re.match(r"\(?s (<=|>) ", policy.to_sql("s", engine.dialect))
    check_actions(engine, policy, np.array(values, float), None)


def test_numbered_grades_in_a_column_of_floats(engine):
    engine.load(s=("double", ["1", "2", "3", "4", None]), g=("text", [None] * 5))
    policy = cl.Policy("2", grades=[3, 2, 1], missing="drop")
    scores = [1.0, 2.0, 3.0, 4.0, None]
    assert policy.decide(scores).tolist() == ["flag", "flag", "pass", None, None]
    check_actions(engine, policy, scores, None)


@directions
@pytest.mark.parametrize("options", [{}, {"logits": True}, {"negate": True}])
def test_the_engine_can_use_an_index(engine, tmp_path, higher_is, options):
    if engine.dialect not in ("duckdb", "postgres", "sqlite"):
        pytest.skip("Its plans are not read here.")
    policy = cl.Policy(0.25, higher_is=higher_is, **options)
    engine.load(s=("double", [str(k / 50 - 2) for k in range(200)]))
    engine.run("CREATE INDEX by_score ON t (s)")
    if engine.dialect == "duckdb":
        engine.run(f"COPY t TO '{tmp_path}/t.parquet'")
        for dialect in engine.dialects:
            query = f"SELECT i FROM '{tmp_path}/t.parquet' WHERE {policy.to_sql('s', dialect)}"
            ((_, plan),) = engine.run(f"EXPLAIN (FORMAT JSON) {query}")
            assert re.search(r'"Filters": "\(?s ?[<>]=? ?[-.0-9]+\)?"', plan), plan
    elif engine.dialect == "postgres":
        engine.run("SET enable_seqscan = off")
        for dialect in engine.dialects:
            plan = engine.run(f"EXPLAIN SELECT i FROM t WHERE {policy.to_sql('s', dialect)}")
            assert re.search(r"Index Cond: \(+s [<>]", str(plan))
    elif (higher_is == "positive") != ("negate" in options):  # it cannot see through the OR
        plan = engine.run(
            f"EXPLAIN QUERY PLAN SELECT i FROM t WHERE {policy.to_sql('s', 'sqlite')}"
        )
        assert "USING INDEX" in str(plan)


def test_each_when_has_its_own_line():
    policy = cl.Policy(0.5, 0.2, {1: 0.3, 2: 0.4}, action_names=("two\nlines", "pass"))
    assert policy.to_sql_case("pd", "duckdb").splitlines() == [
        "CASE",
        "  WHEN ISNAN(pd) THEN NULL",
        "  WHEN pd >= CASE TRY_CAST(segment AS DOUBLE)",
        "    WHEN 1 THEN 0.3",
        "    WHEN 2 THEN 0.4",
        "    ELSE 0.5",
        "  END THEN 'two",
        "lines'",
        "  WHEN pd >= 0.2 THEN 'review'",
        "  WHEN pd < 0.2 THEN 'pass'",
        "END",
    ]


@pytest.mark.parametrize("name", [True, "2024-01-01", "2024-01-01 09:30:00+01:00", 2.5])
@pytest.mark.parametrize("dialect", [d for d in DIALECT_NAMES if d != "sas"])
def test_only_text_is_compared_as_text(dialect, name):
    rule = cl.Policy(0.5, thresholds={name: 0.3}).to_sql("pd", dialect)
    sqlglot.parse_one(f"SELECT 1 FROM t WHERE {rule}", read=READ_AS.get(dialect, dialect))
    assert not re.search("LOWER|CHAR", rule)


def test_redshift_casts_no_boolean_to_text():
    assert "CHAR" not in cl.Policy(0.5, None, {True: 0.3, None: 0.1}).to_sql("pd", "redshift")
