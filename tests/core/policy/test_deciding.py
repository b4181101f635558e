"""One score gives one answer, and segments that match nothing are noticed."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from tests.core.inputs.stand_ins import Tensor

BY_HOUSING = cl.Policy(0.5, 0.2, {"rent": 0.3, 7: 0.3}, column="pd", segment_column="housing")


@pytest.mark.parametrize(
    "kind", [float, np.float64, np.float32, np.array, str, lambda x: Decimal(str(x))]
)
def test_one_score_gives_one_answer(kind):
    policy = cl.Policy(0.5, review_threshold=0.2)
    assert [policy.decide(kind(s)) for s in (0.93, 0.5, 0.3, 0.1)] == [
        "flag",
        "flag",
        "review",
        "pass",
    ]
    assert policy.flag(kind(0.93)) is True
    assert policy.flag(kind(0.3)) is False


def test_one_score_in_a_tensor_or_as_a_logit():
    assert cl.Policy(0.5).flag(Tensor(np.array(0.93))) is True
    assert cl.Policy(0.5, logits=True).decide(0.1) == "flag"
    assert cl.Policy(520, higher_is="negative").flag(519) is True


def test_one_score_with_one_segment():
    assert [BY_HOUSING.decide(0.4, name) for name in ("Rent", "own", 7, np.nan)] == [
        "flag",
        "review",
        "flag",
        "review",
    ]
    assert cl.Policy(0.5, thresholds={date(2024, 1, 1): 0.3}).flag(0.4, date(2024, 1, 1)) is True
    with pytest.raises(ValueError, match="Pass segments="):
        BY_HOUSING.flag(0.4)
    with pytest.raises(ValueError, match="lengths differ"):
        BY_HOUSING.flag(0.4, ["rent", "own"])


def test_one_record():
    assert BY_HOUSING.decide("pd", data={"pd": 0.4, "housing": "rent"}) == "flag"
    assert BY_HOUSING.decide("pd", data={"pd": 0.4, "housing": None}) == "review"
    with pytest.raises(ValueError, match="looks like a column name"):
        BY_HOUSING.decide("pd", "rent")


def test_one_grade():
    policy = cl.Policy("B", grades=["AAA", "A", "B", "C"])
    assert (policy.flag("C"), policy.flag("A"), policy.decide("NR")) == (True, False, None)


@pytest.mark.parametrize("absent", [None, np.nan, pd.NA])
def test_one_missing_score_gets_no_action(absent):
    assert cl.Policy(0.5).decide(absent) is None
    assert cl.Policy(0.5, missing="drop").flag(absent) is None
    with pytest.raises(ValueError, match="missing"):
        cl.Policy(0.5).flag(absent)


def test_widgets_and_evaluations_take_one_score():
    w = cl.ROCExplorer([0, 1, 0, 1], [0.1, 0.6, 0.3, 0.9], 0.5, segments=list("abab"))
    assert w.evaluation.flag(0.93, 0.5) is True
    w.thresholds = {"a": 0.2}
    assert (w.flag(0.3, "a"), w.flag(0.3, "b")) == (True, False)


@pytest.mark.parametrize(
    ("own", "given"),
    [
        ("[0, 680)", ["[0.0, 680.0)", "[680.0, 850.0)"]),
        ("[0, 680)", list(pd.cut([600, 700], [0.0, 680.0, 850.0], right=False))),
        ("[0, 680)", ["[0, 650)", "[650, 850)"]),
        ("[0, 680)", ["0-680", "680-850"]),
        ("[0, 680)", [600, 700]),
        ("self employed", ["SELF_EMPLOYED", "RETIRED"]),
        ("Zürich", ["Zurich", "Geneve"]),
        ("rent", [0, 1]),
    ],
)
@pytest.mark.parametrize("method", ["flag", "decide"])
def test_segments_that_match_nothing_are_refused(own, given, method):
    apply = getattr(cl.Policy(0.5, thresholds={own: 0.3}), method)
    with pytest.raises(ValueError, match="every row would get the common cutoff") as refusal:
        apply([0.4, 0.4], given)
    assert own in str(refusal.value)
    assert str(given[1]) in str(refusal.value)


@pytest.mark.parametrize(
    ("given", "flags"),
    [
        (["[850, 900)", "[850, 900)"], [False, False]),
        (["new", "[0, 680)"], [False, True]),
        (["[680, 720)", "[720, 850)"], [False, False]),
        (["new", None], [False, False]),
        (pd.Categorical(["new", "new"], ["new", "unused"]), [False, False]),
    ],
)
def test_other_segments_get_the_common_cutoff(given, flags):
    assert cl.Policy(0.5, thresholds={"[0, 680)": 0.3}).flag([0.4, 0.4], given).tolist() == flags


@pytest.mark.parametrize(
    ("own", "given"), [("rent", ["own", "free"]), ("A+", ["A", "A-"]), (-1, [1, 2])]
)
def test_a_batch_may_hold_no_segment_with_a_cutoff_of_its_own(own, given):
    assert not cl.Policy(0.5, thresholds={own: 0.3}).flag([0.4, 0.4], given).any()


def test_a_policy_knows_the_segments_that_it_was_chosen_on(tmp_path):
    y, scores = [0, 1] * 3, [0.1, 0.6, 0.2, 0.7, 0.3, 0.8]
    rooms = ["1", "1", "2", "2", "5+", "5+"]
    chosen = cl.ROCExplorer(y, scores, 0.5, segments=rooms, thresholds={"5+": 0.3}).policy
    chosen.save(tmp_path / "policy.json")
    for policy in (chosen, cl.Policy.load(tmp_path / "policy.json")):
        assert policy.flag([0.4, 0.4], ["1", "2"]).tolist() == [False, False]
        assert policy.flag(0.4, "studio") is False
        with pytest.raises(ValueError, match=r"'few', 'many'.*'1', '2', '5\+'"):
            policy.flag([0.4, 0.4], ["few", "many"])


def test_one_respelt_segment_gets_the_common_cutoff_and_a_warning():
    with pytest.warns(UserWarning, match="The names differ"):
        assert cl.Policy(0.5, thresholds={"[0, 680)": 0.3}).flag(0.4, "[0.0, 680.0)") is False
