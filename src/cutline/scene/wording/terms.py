"""What each term in a paper means, in the user's words. The paper lists those that it prints."""

from ...core.metrics.catalog import metric_called
from .words import Words, metric_labels


def terms(words: Words) -> dict[str, str]:
    """By each term as the page writes it, in the order of the alphabet."""
    rows, row, positives, negatives = words.rows, words.row, words.positives, words.negatives
    positive, flagged, passed = words.positive, words.flag.done, words.let_pass.done
    labels = metric_labels(words)
    recall, precision = labels["recall"], labels["precision"]
    by_metric = {
        "approval_rate": f"The share of all {rows} that are {passed}.",
        "flag_rate": f"The share of all {rows} that are {flagged}.",
        "review_rate": f"The share of all {rows} that are {words.review.done}.",
        "bad_rate": f"The share of the {rows} {passed} that are {positive}.",
        "base_rate": f"The share of all {rows} that are {positive}, whatever is done with them.",
        "precision": f"The share of the {rows} {flagged} that are {positive}.",
        "recall": f"The share of all {positives} that are {flagged}.",
        "specificity": f"The share of all {negatives} that are {passed}.",
        "npv": f"The share of the {rows} {passed} that are {words.negative}.",
        "fpr": f"The share of all {negatives} that are {flagged}.",
        "fnr": f"The share of all {positives} that are {passed}.",
        "accuracy": f"The share that are {positives} {flagged} or {negatives} {passed}.",
        "balanced_accuracy": f"The mean of {recall.lower()} and specificity.",
        "f1": f"One figure for {precision.lower()} and {recall.lower()} together, from 0 to 1.",
        "mcc": "How closely actions follow outcomes: 0 for not at all, and 1 for always.",
        "lift": f"How many times as often a group is {positive} as all {rows} are.",
        "lr_pos": f"How many times as often {positives} are {flagged} as {negatives} are.",
        "lr_neg": f"How many times as often {positives} are {passed} as {negatives} are.",
        "youden": "Sensitivity plus specificity, less 1: 0 by guessing, and 1 at best.",
        "amount_recall": f"The share of the total amount of all {positives} that is {flagged}.",
        "net_benefit": f"The share of {rows} rightly {flagged}, less a cost for those wrongly so.",
    }
    one_of_each = f"a {positive} {row} from a {words.negative} one"
    defined = {labels[name]: text for name, text in by_metric.items()} | {
        metric_called("sensitivity").label: by_metric["recall"],
        metric_called("ppv").label: by_metric["precision"],
        "AUC": f"How often the score tells {one_of_each}: 0.5 by guessing, and 1 at best.",
        "Gini": "How well the score ranks: 0 by guessing, and 1 at best. It is twice AUC, less 1.",
        "KS": f"The widest gap between the shares of {positives} and {negatives} below a cutoff.",
        "PSI": "Population stability index: how far scores have moved. Under 0.1 is little.",
        "Cum.": "Cumulative: this band and all those above it in the table.",
        "Exposure": f"The total amount of the {rows}.",
        "Holdout": f"Other {rows}, on which the cutoff was not chosen.",
        "Fold": f"A part of the {rows}, scored by a model that was fitted on the other parts.",
        "ROC curve": f"{recall} against the false positive rate, at every cutoff.",
        "CAP curve": f"{recall} against the share of all {rows} {flagged}, at every cutoff.",
        "Strategy curve": f"The share of {rows} against how many of them are {positive}.",
        "Reliability diagram": "Predicted probabilities against how often they came true.",
        "Brier score": "The mean squared gap between probabilities and outcomes. Lower is better.",
        "ECE": "The mean gap between predicted and observed rates.",
        "Slope": "1 for true probabilities, and below 1 if they are too extreme.",
        "Back-test": f"Whether a grade has more {positives} than its probability predicts.",
        "Jeffreys p": f"How likely so many {positives} are if the prediction is true.",
        "Binomial p": "The same as Jeffreys p, by an exact and more cautious test.",
        "DeLong": "The usual test of whether two AUCs differ by more than chance.",
        "95% interval": f"The range that other {rows} of the same kind would very likely give.",
        "p =": "How likely such a difference is by chance alone. Below 0.05 counts as real.",
        "pts": "Percentage points: from 10% to 12% is 2 pts. They are not points of a score.",
    }
    return dict(sorted(defined.items(), key=lambda term: term[0].casefold()))
