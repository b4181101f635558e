"""Writes the pickles and policy files in 0.2.0/, and what they said, with that release.

Check out commit 4d7a3e0 elsewhere, then, from this repository's root:
PYTHONPATH=<there>/src python -m tests.core.stored.write_0_2
"""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd

import cutline as cl
from tests.core.stored.write_0_1 import (
    in_engines,
    in_memory,
    loans,
    write_lines,
    write_samples,
)

FOLDER = Path(__file__).with_name("0.2.0")
PETS = ["cat", "dog", "émeu"]
NEW_SCORES = {"graded": [["C", "A"]], "one_class": [[[0, 3, 0], [1, 1, 1]]]}
"""For the evaluations that do not take plain numbers."""
PAYOFF_IN_CODE = {"fn": -5, "tn": 1}


def book():
    """400 loans, with their scores in every form."""
    data, rng = loans(400), np.random.default_rng(1)
    logit = np.log(data["pd"] / (1 - data["pd"]))
    pet = rng.integers(3, size=400)
    logits = rng.normal(size=(400, 3)) + 2 * np.eye(3)[pet]
    return data.assign(
        known=data["bad"].mask(data["pd"] > 0.7),
        gappy=data["pd"].mask(data.index % 50 == 3),
        rounded=data["pd"].round(1),
        narrow=data["pd"].astype(np.float32),
        text=data["pd"].round(3).astype(str),
        logit=logit,
        points=(600 - 40 * logit).round().astype(int),
        grade=pd.cut(data["pd"], [0, 0.2, 0.5, 1], labels=list("CBA")),
        city=rng.choice(["Zürich", "O'Fallon", None], 400),
        term=rng.choice([12, 24], 400),
        pet=np.array(PETS)[pet],
        **dict(zip(PETS, logits.T, strict=True)),
    )


def margin_model(data):
    from sklearn.linear_model import RidgeClassifier

    return RidgeClassifier().fit(data[["pd"]], data["outcome"])


def new_samples():
    """The kinds that 0.1.0 did not have."""
    from sklearn.linear_model import LogisticRegression

    data = book().head(120)
    return {
        "unlabelled": cl.Evaluation("known", "pd", data=data, missing="keep_unlabelled"),
        "graded": cl.Evaluation("bad", "grade", data=data),
        "logits": cl.Evaluation("bad", "logit", data=data, logits=True),
        "one_class": cl.Evaluation("pet", data[PETS], data=data, pos_label="dog", logits=True),
        "folds": cl.Evaluation.from_estimator(
            LogisticRegression(), data[["pd"]], data["bad"], cv=3
        ),
        "weighted_calibration": cl.Calibration("bad", "pd", data=data, sample_weight="weight"),
        "points_map": cl.Recalibrator("logistic", "negative").fit(data["points"], data["bad"]),
        "repair": cl.Calibration("bad", "pd", data=data).repair("isotonic").recalibrator,
    }


def new_rows():
    """For each policy, the arguments of `decide` and `flag`."""
    data = book()
    margins = margin_model(data).decision_function(data[["pd"]])
    given = {
        "plain": ["pd"],
        "by_hand": ["pd", "city"],
        "priced": ["pd"],
        "points": ["points"],
        "segments": ["pd", "city"],
        "numbered_segments": ["pd", "term"],
        "grades": ["grade"],
        "rounded": ["rounded"],
        "float32": ["narrow"],
        "text": ["text"],
        "logits": ["logit"],
        "dropped": ["gappy"],
        "classes": [PETS],
        "labels": [PETS],
        "one_class": [PETS],
    }
    return {name: [data[c] for c in columns] for name, columns in given.items()} | {
        "negated": [margins]
    }


def policies():
    data = book()

    def chosen(score, threshold, labels="bad", **options):
        return cl.ROCExplorer(labels, score, threshold, data=data, **options).policy

    many = {"logits": True, "thresholds": {"cat": 0.3, "dog": 0.6}}
    classes = chosen(PETS, None, "pet", **many)
    return {
        "plain": chosen("pd", 0.4),
        "by_hand": cl.Policy(0.5, 0.2, {"Zürich": 0.4}, action_names=("decline", "approve")),
        "priced": chosen(
            "pd",
            0.6,
            "outcome",
            pos_label="bad",
            review_threshold=0.3,
            amount="amount",
            payoff={"fp": -1, "review_neg": -0.2},
            payoff_per_amount={"fn": -0.5},
            base_rate=0.1,
            action_names=("decline", "approve", "refer"),
        ),
        "points": chosen("points", 600, higher_is="negative", review_threshold=640),
        "segments": chosen(
            "pd", 0.5, segments="city", thresholds={"Zürich": 0.3, "(missing)": 0.7}
        ),
        "numbered_segments": chosen(
            "pd", 0.5, segments="term", thresholds={24: 0.1}, review_threshold=0.3
        ),
        "grades": chosen("grade", "A", review_threshold="B"),
        "rounded": chosen("rounded", 0.7),
        "float32": chosen("narrow", 0.4),
        "text": chosen("text", 0.4),
        "logits": chosen("logit", 0.4, logits=True),
        "dropped": chosen("gappy", 0.4, missing="drop"),
        "classes": classes,
        "labels": chosen(PETS, None, pd.get_dummies(data["pet"]), **many),
        "one_class": classes.for_class("dog"),
        "negated": cl.KSCutoffPicker.from_estimator(
            margin_model(data), data[["pd"]], data["outcome"], pos_label="Bad", threshold=0.1
        ).policy,
    }


def facts(policy, rows):
    """All that a policy says of itself, and each row's action by its place in `action_names`."""
    places = {name: str(place) for place, name in enumerate(policy.action_names)} | {None: "-"}
    return {
        "cuts": [policy.threshold, policy.review_threshold],
        "thresholds": [list(pair) for pair in (policy.thresholds or {}).items()],
        "higher_is": policy.higher_is,
        "action_names": list(policy.action_names),
        "columns": [policy.column, policy.segment_column],
        "chosen_under": [policy.payoff, policy.payoff_per_amount, policy.base_rate],
        "figures": policy.figures,
        "actions": "".join(places[action] for action in policy.decide(*rows).ravel()[:120]),
    }


def remembering(path, **options):
    """The cell that wrote remembered.json."""
    code = {"segments": "region", "payoff": PAYOFF_IN_CODE, "remember": path} | options
    return cl.KSCutoffPicker("bad", "pd", 0.2, data=book(), **code)


if __name__ == "__main__":
    held = in_memory()
    del held["point"]
    samples = {"in_memory": held, "new_kinds": new_samples(), "in_engines": in_engines()}
    write_samples(FOLDER, samples, NEW_SCORES)
    for kind in ("policy_pickles", "policy_files"):
        (FOLDER / kind).mkdir(exist_ok=True)
    for stale in (FOLDER / "policy_files").iterdir():
        stale.unlink()
    made, rows = policies(), new_rows()
    for name, policy in made.items():
        (FOLDER / "policy_pickles" / f"{name}.pickle").write_bytes(pickle.dumps(policy))
        policy.save(FOLDER / "policy_files" / f"{name}.json")
    write_lines(FOLDER / "policies.json", {n: facts(p, rows[n]) for n, p in made.items()})
    edits = {"threshold": 0.45, "thresholds": {"north": 0.5}, "payoff": {"fn": -8, "tn": 1}}
    remembering(FOLDER / "policy_files" / "remembered.json").set_state(edits)
