"""Play the reader of a file or a saved notebook, who knows everyone's scores and groups.

It has the user's own data and what was written, and nothing from the widget. Each stored number is
a sum over a set of rows that the reader can name. Whatever lies in the span of the exact ones can
be had by adding and subtracting them.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

FIGURES = ("auc", "auc_low", "auc_high", "gini", "gini_low", "gini_high", "ks")
SECRETS = ("bad", "weight", "amount")


class Stored(NamedTuple):
    """One figure of a series: its sums by side over some rows."""

    key: str
    quantity: str
    cuts: tuple
    rows: np.ndarray
    sums: dict
    is_exact: bool


class Reader:
    def __init__(self, book, scene):
        self.book, self.data, self.options, self.scene = book, book.data, book.options, scene
        self.positions, self.sums = scene["stops"]["thresholds"], scene["stops"]["sums"]
        self.series = {each["key"]: each for each in scene["series"]}
        self.scores, bad = book.data[book.models[0]], book.data["bad"]
        self.sides = {"pos": bad == 1, "neg": bad == 0, "unlabelled": np.isnan(bad)}
        weights = (
            book.data[self.options["sample_weight"]] if scene["weighted"] else 1 + 0 * self.scores
        )
        self.values = {"weight": weights, "squares": weights**2}
        if "amount" in self.options:
            self.values["amount"] = weights * book.data[self.options["amount"]]

    def today(self):
        current = self.options["current"]
        return current if np.ndim(current) else self.scores >= current

    def members(self, series):
        role, name = series["role"], series["name"]
        if role == "current":
            return self.today() == (series["label"] == "flagged")
        if series["relation"] != "part":
            return np.ones(len(self.scores), bool)
        column = {"period": "month", "fold": "fold"}.get(role, series["partition"])
        names = self.data[column].astype(str)
        if name in names:
            return names == name
        listed = [s["name"] for s in self.series.values() if s["partition"] == column]
        return ~np.isin(names, listed)

    def proposal(self):
        """For the threshold, and for any review threshold: each segment's cut, or None's."""
        threshold, own = self.options["threshold"], self.options.get("thresholds")
        names = [name for name, _ in self.series["main"]["pieces"]] or [None]
        cuts = {name: (own or {}).get(name, threshold) for name in names}
        review = self.options.get("review_threshold")
        return [cuts, *([{n: min(c, review) for n, c in cuts.items()}] if review else [])]

    def _is_exact(self, series, quantity, cuts):
        doubt = series["doubt"]
        if not doubt or not any(name.endswith(quantity) for name in doubt["shifts"]):
            return True
        return list(cuts) in doubt["exact"].get(quantity, [])

    def _stored(self, series, cuts, rows, tables):
        """`tables` are pairs of a table's key and a position in it, or None for its totals."""
        for quantity in self.values:
            if f"pos_{quantity}" not in self.sums[series["key"]]:
                continue

            def read(key, place, name):
                own = self.sums[key].get(name if place is None else f"{name}_below", 0.0)
                return own[place] if np.ndim(own) else own

            sums = {s: sum(read(*at, f"{s}_{quantity}") for at in tables) for s in self.sides}
            is_exact = self._is_exact(series, quantity, cuts)
            yield Stored(series["key"], quantity, cuts, rows, sums, is_exact)

    def along(self, series):
        """Its totals, and its sums below each position."""
        key, rows = series["key"], self.members(series)
        scores = self.data[series["name"]] if series["relation"] == "same" else self.scores
        yield from self._stored(series, (), rows, [(key, None)])
        for place, cut in enumerate(self.sums[key].get("threshold", self.positions)):
            yield from self._stored(series, (cut,), rows & (scores < cut), [(key, place)])

    def _cut(self, table):
        return self.sums[table[0]].get("threshold", self.positions)[table[1]]

    def at_proposal(self, series):
        """Its sums below the proposal's cuts, as the page adds them up."""
        key, own = series["key"], self.options.get("thresholds") or {}
        is_rival, rows = series["relation"] == "same", self.members(series)
        scores = self.data[series["name"]] if is_rival else self.scores
        review, tables = self.options.get("review_threshold"), []
        for turn, cuts in enumerate(self.proposal()):
            first, tables, found, below = tables, [], [], np.zeros(len(rows), bool)
            for name, piece in series["pieces"] or [(None, key)]:
                segment = name or (series["segment"] if None not in cuts else None)
                place = self.positions.tolist().index(cuts[segment])
                if is_rival and own:
                    place = self.positions.tolist().index(review if turn else cuts[segment])
                    piece += ":review" if turn else ":own" * (name in own)
                options = [(piece, place), *([first[len(tables)]] if turn else [])]
                tables.append(min(options, key=self._cut))  # a band cannot pass the cutoff
                found.append(self._cut(tables[-1]))
                inside = name is None or self.data[self.options["segments"][0]] == name
                below |= rows & inside & (scores < found[-1])
            yield from self._stored(series, tuple(found), below, tables)

    def swaps(self, series):
        sums, scores = self.sums[series["key"]], self.data[series["name"]]
        for place, (mine, theirs) in enumerate(zip(self.positions, sums["threshold"], strict=True)):
            flags = {"main": self.scores >= mine, "rival": scores >= theirs}
            for only, other in (("main", "rival"), ("rival", "main")):
                own = {s: sums[f"{s}_only_{only}"][place] for s in ("pos", "neg")}
                is_exact = self._is_exact(series, f"only_{only}", (theirs,))
                rows = flags[only] & ~flags[other]
                yield Stored(series["key"], "weight", (theirs,), rows, own, is_exact)

    def stored(self):
        for series in self.series.values():
            if series["relation"] != "other":
                yield from self.along(series)
                yield from self.at_proposal(series)
            if np.ndim(self.sums[series["key"]].get("pos_only_main")):
                yield from self.swaps(series)

    def truth(self, stored):
        values = self.values[stored.quantity]
        return {side: values[stored.rows & self.sides[side]].sum() for side in stored.sums}

    def findings(self, min_group=10):
        """What the reader learns that should have been kept from them, and any wrong figure."""
        found, sets = [], {quantity: [] for quantity in self.values}
        for stored in (each for each in self.stored() if each.is_exact):
            if not np.allclose([*self.truth(stored).values()], [*stored.sums.values()], 1e-9, 1e-6):
                found.append(f"a wrong {stored.quantity} of {stored.key} at {stored.cuts}")
            sets[stored.quantity].append(stored.rows)

        for quantity, known in sets.items():
            for side, rows in self.sides.items():
                if known and len(set(self.values[quantity][rows])) > 1:
                    groups = isolated(np.array(known)[:, rows])
                    found += [f"the {quantity} of {len(g)} {side}" for g in groups if len(g) < 3]
        labelled = ~self.sides["unlabelled"]
        groups = isolated(np.array(sets["weight"]).reshape(-1, len(labelled))[:, labelled])
        # Ten goods in a row are known to be good from the main counts alone.
        is_mixed = (self.step_rates() % 1 > 0)[labelled] | (
            len(self.positions) > labelled.sum() / 2
        )
        groups = [group for group in groups if len(group) < min_group and is_mixed[group].any()]
        found += [f"the outcomes of {len(group)} rows" for group in groups]

        for series in self.series.values():
            figures = np.array([series["figures"][name] for name in FIGURES])
            figures = figures[~np.isnan(figures)]
            if series["relation"] != "other" and len(figures) and not series["figures"]["doubt"]:
                rows = self.members(series)
                if min((rows & self.sides[side]).sum() for side in ("pos", "neg")) < min_group:
                    found.append(f"the ranks of a few rows of {series['name']}")
            if (figures != figures.round(3)).any():
                found.append(f"unrounded figures of {series['name']}")
        return found

    def lone_rows(self):
        """Each row that is alone between two positions of a part, with what the difference says."""
        cell = self.positions.searchsorted(self.scores, "right") - 1
        for series in self.series.values():
            if series["relation"] == "part":
                rows = np.flatnonzero(self.members(series))
                rows = rows[np.bincount(cell[rows])[cell[rows]] == 1]
                yield rows, np.diff(self.sums[series["key"]]["pos_weight_below"])[cell[rows]]

    def step_rates(self):
        """For each row, the share of positives in its step, which the file does tell."""
        cell = self.positions.searchsorted(self.scores, "right")
        rows = np.bincount(cell, ~self.sides["unlabelled"]).clip(1)
        return (np.bincount(cell, self.sides["pos"]) / rows)[cell]

    def just_above(self, cuts):
        """The row that lies first above each cut."""
        order = np.argsort(self.scores)
        return order[self.scores[order].searchsorted(cuts)]

    def shuffled(self, seed=0):
        """The book with its secrets dealt again among rows that the file cannot tell apart."""
        marks = [self.positions.searchsorted(self.scores, "right"), self.sides["unlabelled"]]
        marks += [self.members(s) for s in self.series.values() if s["relation"] == "part"]
        marks += [self.data[name] for name in self.options.get("segments", [])]
        marks += [self.data[self.options["grades"]]] if "grades" in self.options else []
        for series in self.series.values():
            if series["relation"] == "same":
                own = [sums for key, sums in self.sums.items() if series["key"] in key]
                cuts = np.unique(np.concatenate([sums["threshold"] for sums in own]))
                cuts = np.union1d(cuts, series["curve"]["threshold"])
                marks.append(cuts.searchsorted(self.data[series["name"]], "right"))
        codes = np.array([np.unique(mark, return_inverse=True)[1] for mark in marks])
        dealt = shuffled_within(np.unique(codes, axis=1, return_inverse=True)[1].ravel(), seed)
        return replace(self.book, data=self.data | {n: self.data[n][dealt] for n in SECRETS})


def shuffled_within(groups, seed=0):
    """A permutation that keeps each row in its group."""
    dealt = np.empty(len(groups), int)
    chance = np.random.default_rng(seed).random(len(groups))
    dealt[np.argsort(groups, kind="stable")] = np.lexsort([chance, groups])
    return dealt


def isolated(sets):
    """The groups of rows, alike in every set, whose own sum follows from the sets' sums."""
    if not len(sets) or not sets.shape[1]:
        return []
    keys = np.ascontiguousarray(np.packbits(sets, axis=0).T)
    _, first, group = np.unique(
        keys.view(f"V{keys.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    distinct = np.unique(sets[:, first], axis=0).astype(float)
    values, vectors = np.linalg.eigh(distinct @ distinct.T)
    used = values > 1e-7 * max(values.max() / 1e4, 1)
    leverage = ((vectors[:, used].T @ distinct) ** 2 / values[used, None]).sum(axis=0)
    return [np.flatnonzero(group == place) for place in np.flatnonzero(leverage > 1 - 1e-6)]
