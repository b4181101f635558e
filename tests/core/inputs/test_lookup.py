"""Tables as they come from files."""

import io

import pandas as pd
import polars as pl
import pytest

import cutline as cl
from tests.core.inputs.containers import S, Y
from tests.core.samples import close

CSV = "bad,score\n0,0.1\n1,0.3\n0,0.6\n1,0.5\n1,0.9\n"
readers = pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv], ids=["pandas", "polars"])


@readers
@pytest.mark.parametrize(
    "text",
    [
        CSV.replace(",", ", "),
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("0,", "FALSE,").replace("1,", "TRUE,"),
    ],
    ids=["spaces", "windows", "booleans"],
)
def test_saved_tables_give_the_same_result(read, text):
    assert cl.Evaluation("bad", "score", data=read(io.BytesIO(text.encode()))).auc == close(4 / 6)


@readers
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CSV.replace(",", ";"), "wrong separator"),
        (CSV.replace("0.6", '"0,6"'), "'0,6' at position 2"),
        (CSV + ",\n", "1 missing value, at position 5"),
        (CSV + "Total,2.4\n", r"'Total' \(1\)"),
        ("Loans,\n,\n" + CSV, "above the header"),
    ],
    ids=["semicolons", "decimal comma", "empty row", "total", "title"],
)
def test_saved_tables_that_cannot_be_used_name_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        cl.Evaluation("bad", "score", data=read(io.BytesIO(text.encode())))


@readers
@pytest.mark.parametrize(
    "text",
    [CSV.replace("score\n", "score\nflag,percent\n"), "outcome,model\n" + CSV],
    ids=["units below", "groups above"],
)
def test_a_header_on_two_rows_is_named(read, text):
    data = read(io.BytesIO(text.encode()))
    with pytest.raises(ValueError, match="header on two rows"):
        cl.Evaluation("bad", "score", data=data)
    with pytest.raises(ValueError, match="header on two rows"):
        cl.Evaluation([0, *Y], "score", data=data)


def test_levelled_columns_are_named_and_can_be_picked():
    data = pd.read_csv(io.StringIO("outcome,model\n" + CSV), header=[0, 1])
    with pytest.raises(ValueError, match=r"MultiIndex.*data\[\('model', 'score'\)\]"):
        cl.Evaluation("bad", "score", data=data)
    assert cl.Evaluation(("outcome", "bad"), ("model", "score"), data=data).auc == close(4 / 6)


def test_a_comma_in_a_header_is_no_wrong_separator():
    with pytest.raises(ValueError, match="Did you mean 'score, %'"):
        cl.Evaluation("bad", "score", data={"bad": Y, "score, %": S})
