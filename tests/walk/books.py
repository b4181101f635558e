"""A random book of loans, and a random mix of the keywords that suit it."""

from functools import cached_property

import duckdb
import numpy as np
import pandas as pd
import polars as pl

import cutline as cl
from tests.walk.brute import FLAGGED, PASSED, REVIEWED, Rows, Rule

KINDS = ["KSCutoffPicker", "Workbench", "ROCExplorer", "KSCutoffPicker", "CalibrationWidget"]
SIZES = (90, 250, 400)
GRADES, CLASSES = list("ABCDEFGH"), ["cat", "dog", "fox"]
STEPS = {"probability": 0.05, "points": 5, "normal": 0.25}
SEGMENTS = {
    "text": ["own", "rent", "it's <b>free", "council", "abroad"],
    "numbers": [36, 60, 12, 24, 48],
    "dates": pd.to_datetime([f"202{year}-01-01" for year in range(5)]),
}
METRICS = ["precision", "recall", "specificity", "npv", "f1", "accuracy", "balanced_accuracy"]
METRICS += ["mcc", "lift", "fnr", "flagged", "approval_rate", "bad_rate", "tp"]


def _in_polars(frame):
    graded = frame.select_dtypes("category")
    return pl.from_pandas(frame).cast(dict.fromkeys(graded, pl.Enum(GRADES)))


ENGINES = {
    "pandas": lambda frame: frame,
    "polars": _in_polars,
    "lazy polars": lambda frame: _in_polars(frame).lazy(),
    "duckdb": lambda frame: duckdb.connect().from_df(frame),
}


def names_in(column):
    """Each row's segment, as people would write it."""
    is_date = pd.api.types.is_datetime64_any_dtype(column)
    names = column.dt.strftime("%Y-%m-%d") if is_date else column.astype(str)
    return np.where(column.isna(), "(missing)", names.to_numpy(object)).astype(str)


class Book:
    def __init__(self, seed, sizes=SIZES):
        self.random = np.random.default_rng(seed)
        self.kind, self.size = KINDS[seed % len(KINDS)], self.pick(sizes)
        self._draw_shape()
        self.frame = self._draw_rows(self.size)
        self.keywords, self.holdouts, self.today, self.today_rule = {}, {}, None, None
        self._draw_data_keywords()
        self._draw_wording()
        if not self.has_classes:
            self._draw_policy()
            self._draw_today()
            self._draw_comparisons()

    def pick(self, options):
        return list(options)[self.random.integers(len(options))]

    def chance(self, share):
        return self.random.random() < share

    def _draw_shape(self):
        calibrating = self.kind == "CalibrationWidget"
        self.has_classes = self.kind in ("ROCExplorer", "CalibrationWidget") and self.chance(0.2)
        forms = ["probability"] if calibrating else ["probability", *STEPS, "grades"]
        models = self.pick([["risk"], ["risk"], ["champion", "challenger"], ["old", "new", "top"]])
        self.forms = {name: self.pick(forms) for name in models}
        if self.has_classes:
            self.forms = dict.fromkeys(CLASSES, "probability")
        self.first = next(iter(self.forms))
        self.upward = {name: form != "points" for name, form in self.forms.items()}
        self.decimals, self.prevalence = self.pick([1, 2, 4]), self.pick([0.12, 0.3, 0.5])
        self.segment_names = SEGMENTS[self.pick(SEGMENTS)][: self.pick([2, 3, 5])]
        self.weighted, self.repeats = self.chance(0.3), self.chance(0.2)
        self.unlabelled = not self.has_classes and self.chance(0.25)
        self.engine = self.pick(["pandas", *ENGINES][: 3 if self.has_classes else None])
        self.is_lazy = self.engine in ("lazy polars", "duckdb")

    def _draw_rows(self, size, drift=0.0):
        random, names = self.random, self.segment_names
        shares = 0.45 ** np.arange(len(names))
        segment = random.choice(len(names), size, p=shares / shares.sum())
        segment[: len(names)] = range(len(names))
        animal = random.choice(CLASSES, size, p=[0.5, 0.3, 0.2])
        bad = random.random(size) < self.prevalence * (1 + 0.2 * segment)
        frame = pd.DataFrame(
            {
                "y": animal if self.has_classes else bad * 1.0,
                "weight": random.uniform(0.4, 3, size).round(2),
                "amount": random.lognormal(7, 0.7, size).round(),
                "product": pd.Series(names).to_numpy()[segment],
                "sex": random.choice(["f", "m"], size),
                "day": pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(size) % 130, "D"),
                "fold": random.choice(["one", "two", "three"], size),
            }
        )
        for name, form in self.forms.items():
            positive = animal == name if self.has_classes else bad
            risk = random.normal(size=size) + 1.3 * positive - 0.2 * segment + drift
            frame[name] = self._scores(form, risk)
        frame["rating"] = np.array(GRADES)[np.digitize(self.scores(frame, self.first), [0.2, 0.5])]
        if self.unlabelled:
            # Evenly along the scores, so that no figure needs to be estimated for them.
            waiting = frame.sort_values(self.first, kind="stable")[2::4].assign(y=np.nan)
            frame = pd.concat([frame, waiting], ignore_index=True)
        frame["customer"] = frame.index
        if self.repeats:
            again = random.integers(size, size=size // 3)
            frame = pd.concat([frame, frame.iloc[again]], ignore_index=True)
        return frame

    def _scores(self, form, risk):
        if form == "grades":
            places = np.clip(1.6 * risk + 3.5, 0, len(GRADES) - 1).astype(int)
            return pd.Categorical.from_codes(places, GRADES, ordered=True)
        if form == "probability":
            return np.clip(1 / (1 + np.exp(1.3 - risk)), 0.02, 0.98).round(max(self.decimals, 2))
        return (540 - 35 * risk).astype(int) if form == "points" else risk.round(self.decimals)

    def scores(self, frame, model):
        column = frame[model]
        return (column.cat.codes if self.forms[model] == "grades" else column).to_numpy(float)

    def rows(self, model, frame=None):
        frame = self.frame if frame is None else frame
        return Rows(
            y=(frame.y == model if self.has_classes else frame.y).to_numpy(float),
            score=self.scores(frame, model),
            weight=frame.weight.to_numpy() if self.weighted else np.ones(len(frame)),
            amount=frame.amount.to_numpy(),
            segment=names_in(frame["product"]),
            upward=self.upward[model],
            customer=frame.customer.to_numpy(),
        )

    def cut(self, model, flagging):
        """A threshold that flags about that share of the rows."""
        share = 1 - flagging if self.upward[model] else flagging
        return float(np.quantile(self.scores(self.frame, model), share, method="lower"))

    def spelt(self, model, cut):
        return GRADES[int(cut)] if self.forms[model] == "grades" and cut is not None else cut

    def _draw_data_keywords(self):
        given = self.keywords
        if not all(self.upward.values()):
            ways = {name: "negative" for name, upward in self.upward.items() if not upward}
            given["higher_is"] = ways if len(self.forms) > 1 else "negative"
        if self.weighted:
            given["sample_weight"] = "weight"
        if self.repeats and not self.is_lazy:
            given["groups"] = "customer"
        if self.unlabelled:
            given["missing"] = "keep_unlabelled"
        if self.chance(0.6):
            given["payoff"] = {"tn": 1, "fn": -self.pick([2, 5])}
            given["payoff"] |= self.pick([{}, {"review_pos": -0.6, "review_neg": 0.7}])
        if self.chance(0.4):
            given["amount"] = "amount"
            given["payoff_per_amount"] = self.pick([{}, {"tn": 0.1, "fn": -0.4}])
        self.may_reweight = not (
            self.unlabelled or self.has_classes or self.kind == "CalibrationWidget"
        )
        if self.may_reweight and self.chance(0.15):
            given["base_rate"] = 0.1
        if self.chance(0.2):
            given["folds"] = "fold"
        if self.chance(0.1):
            given["intervals"] = True
        if self.chance(0.2):
            given["metrics"] = self.random.choice(METRICS, 4, replace=False).tolist()

    def _draw_wording(self):
        if self.chance(0.25) and not self.has_classes:
            self.keywords["class_names"] = ("fraud", "genuine")
            self.keywords["action_names"] = ("block", "allow", "refer")
        if self.chance(0.25):
            self.keywords["speak_of"] = self.pick(["flagged", "passed"])
        if self.chance(0.3):
            self.keywords["currency"] = "€"

    def _draw_rule(self, model):
        """It has cutoffs by segment only if the widget has segments."""
        names = names_in(pd.Series(self.segment_names)).tolist()
        chosen = names[: self.pick([0, 1, 1, 2, 5])] if "segments" in self.keywords else []
        return Rule(
            self.cut(model, self.random.uniform(0.15, 0.35)),
            self.cut(model, self.random.uniform(0.4, 0.6)) if self.chance(0.45) else None,
            {name: self.cut(model, self.random.uniform(0.05, 0.7)) for name in chosen},
        )

    def _arguments(self, model, rule):
        values = dict(zip(names_in(pd.Series(self.segment_names)), self.segment_names, strict=True))
        return {
            "threshold": self.spelt(model, rule.threshold),
            "review_threshold": self.spelt(model, rule.review),
            "thresholds": {values[n]: self.spelt(model, t) for n, t in rule.own.items()} or None,
        }

    def _draw_policy(self):
        given = self.keywords
        if self.chance(0.7):
            given["segments"] = self.pick(["product", "product", ["product", "sex"]])
            if self.chance(0.4):
                given["reference"] = str(names_in(self.frame["product"])[0])
        if self.chance(0.85):
            given |= self._arguments(self.first, self._draw_rule(self.first))
        if len(self.forms) == 1 and self.forms[self.first] in STEPS and self.chance(0.25):
            given["step"] = STEPS[self.forms[self.first]]

    def _draw_today(self):
        """Sets `today` to each row's zone under the rule in production."""
        if self.chance(0.45):
            return
        form = self.pick(["number", "by model", "policy", "policy", "actions", "booleans"])
        model = self.first if form == "number" else self.pick(self.forms)
        rule = self._draw_rule(model)
        if form not in ("policy", "actions"):
            rule = Rule(rule.threshold)
        self.today = self.rows(model).zones(rule)
        self.today_rule = None if form in ("actions", "booleans") else (model, rule)
        current = self.spelt(model, rule.threshold)
        if form == "policy":
            grades = {"grades": GRADES} if self.forms[model] == "grades" else {}
            way = "positive" if self.upward[model] else "negative"
            current = cl.Policy(**self._arguments(model, rule), higher_is=way, **grades)
        if form in ("policy", "by model") and len(self.forms) > 1:
            current = {model: current}
        if form == "actions":
            names = np.array([self.actions[zone] for zone in (FLAGGED, REVIEWED, PASSED)])
            self.frame["decided"], current = names[self.today], "decided"
        if form == "booleans":
            self.frame["decided"], current = self.today == FLAGGED, "decided"
        self.keywords["current"] = current

    @property
    def actions(self):
        lending = self.kind in ("KSCutoffPicker", "Workbench")
        usual = ("decline", "approve", "review") if lending else ("flag", "pass", "review")
        names = self.keywords.get("action_names", usual)
        return dict(zip((FLAGGED, PASSED, REVIEWED), names, strict=True))

    def _draw_comparisons(self):
        given = self.keywords
        if self.chance(0.3):
            months = sorted(set(self.frame.day.dt.strftime("%Y-%m")))
            baseline = months[0], months[len(months) // 2]
            given |= {"period": "day", "every": "month", "baseline": baseline}
        if self.chance(0.4):
            names = self.pick([["Holdout"], ["test", "out of time"]])
            self.holdouts = {name: self._draw_rows(self.size // 2, drift=0.3) for name in names}
        calibrating = self.kind in ("CalibrationWidget", "Workbench")
        if calibrating and set(self.forms.values()) == {"probability"} and self.chance(0.4):
            given |= self.pick([{"grades": "rating"}, {"grades": "rating", "reference_auc": 0.8}])

    def widget(self):
        data = ENGINES[self.engine]
        holdouts = {name: data(frame) for name, frame in self.holdouts.items()}
        more = {"holdout": holdouts.get("Holdout", holdouts)} if holdouts else {}
        scores = list(self.forms) if len(self.forms) > 1 else self.first
        return getattr(cl, self.kind)("y", scores, data=data(self.frame), **self.keywords, **more)

    def __str__(self):
        return (
            f"{self.kind} on {len(self.frame)} rows in {self.engine}, scores {self.forms}, "
            f"holdouts {list(self.holdouts)}, keywords {self.keywords}"
        )

    @cached_property
    def names(self):
        """The names that hold digits, the longest first."""
        months = self.frame.day.dt.strftime("%Y-%m").unique() if "period" in self.keywords else []
        segments = names_in(self.frame["product"]) if "segments" in self.keywords else []
        return sorted({*months, *segments}, key=len, reverse=True)
