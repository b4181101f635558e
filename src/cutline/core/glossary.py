"""What each parameter of the public functions means, written once.

`signatures.py` makes the Parameters sections from this. An entry named `compare.other` is for that
method or class alone, and wins over a plain `other`. Widgets' settings are described beside their
types, in `widgets/keywords.py`.
"""

import re

_ROWS = """
y_true : array-like or str
    Each row's outcome, or a column of `data`.
Evaluation.y_true : array-like, str or None
    Each row's outcome, or a column of `data`. None if there are no outcomes yet.
y_score : array-like or str
    Each row's score, or a column of `data`. It may have one column for each class.
y_prob : array-like or str
    Each row's predicted probability, or a column of `data`.
data : DataFrame, lazy frame or dict
    The table in which column names are looked up.
pos_label : label
    The outcome to flag. Needed unless the labels are 0/1, -1/1 or booleans.
higher_is : {"positive", "negative"}
    "positive" flags `score >= threshold`. "negative", as for scorecard points, flags
    `score < threshold`.
sample_weight : array-like or str
    Sampling weights, such as 10 for a row that was kept from every ten.
amount : array-like or str
    Money per row, such as each loan's size.
groups : array-like or str
    Which rows belong together, such as one patient's visits. Intervals and tests allow for it.
missing : {"raise", "drop", "keep_unlabelled"}
    What to do with incomplete rows. "keep_unlabelled" keeps those that lack only an outcome.
classes : list
    The class of each column, when the scores have several.
logits : bool
    Whether to turn the scores into probabilities first, by a sigmoid or a softmax.
payoff : dict
    Money per row in each cell of the matrix, such as `{"tn": 400, "fn": -1500}`.
payoff_per_amount : dict
    Money per unit of `amount` in each cell, such as `{"tn": 0.12, "fn": -0.45}`.
segments : array-like or str
    Each row's segment, such as its region.
period : array-like or str
    Each row's date, or the name of its period.
every : {"day", "week", "month", "quarter", "year"}
    The length of a period, for dates. By default it is chosen from their range.
baseline : period or (first, last)
    The period, or run of periods, that the others are compared with. By default, the opening
    stretch before the first lasting change.
grades : array-like or str
    Each row's rating grade.
from_counts.scores : array-like or str
    The score of each line of the frequency table.
positives : array-like or str
    How many positives have each score.
negatives : array-like or str
    How many negatives have each score.
unlabelled : array-like or str
    How many rows with no outcome have each score.
n : int
    The number of rows.
to_label.n : int
    How many rows to choose.
at_base_rate.base_rate : float or None
    The share of positives to reweight to. None gives back the observed rate.
base_rate : float
    The share of rows that are positive.
separation : float
    How far the positives' mean score lies above the negatives', in standard deviations.
"""

_WIDGETS = """
widget.y_true : array-like, str, Evaluation or None
    Each row's outcome, or a column of `data`. Or an `Evaluation`, or a dict of them, with no
    `y_score`. None if there are no outcomes yet.
widget.y_score : array-like, str or dict
    Each row's score, or a column of `data`. A dict names several models, and a 2-D array has a
    column for each class.
widget.y_prob : array-like or str
    Another name for `y_score`.
widget.model : classifier or dict
    A scikit-learn classifier or pipeline, or a dict of them by name.
widget.threshold : float or str
    The threshold to open at. By default it is the one that `goal` asks for, or else the most
    profitable if there are payoffs, or else the KS cutoff.
widget.segments : array-like, str, list or dict
    Each row's segment, such as its region, or several such columns.
widget.holdout : Evaluation, DataFrame or dict
    Other rows to compare with, such as next quarter's. A frame has the columns of `data`.
widget.folds : array-like or str
    Each row's fold, if the scores come from your own cross-validation.
bands : int or list of float
    The number of bands in the gains table, or their edges.
overconfidence : float
    Above 1, the simulated probabilities are too extreme. Below 1, they are too timid.
"""

_MODELS = """
model : classifier
    A scikit-learn classifier or pipeline.
X : array-like or DataFrame
    The features of the rows, as the model takes them.
y : array-like or str
    Each row's outcome.
response_method : {"predict_proba", "decision_function"}
    The method that gives the scores. By default, the first of these that the model has.
cv : int, splitter or iterable
    Folds for out-of-fold scores, as in `cross_val_predict`. Without it the model must be fitted.
params : dict
    Arguments for each fold's `fit`, such as `{"sample_weight": w}`.
"""

_THRESHOLDS = """
threshold : float or str
    The threshold, or the name of a grade.
at.threshold, report.threshold : float, str or Policy
    The threshold, the name of a grade, or a whole policy.
review_threshold : float or str
    A second threshold, on the unflagged side. Rows between the two are reviewed.
thresholds : dict
    Thresholds of their own for some segments or classes, such as `{"rent": 0.3}`.
table.thresholds : array-like
    The thresholds to count at. By default, every one that splits the rows differently.
metric : str or callable
    A metric's name, such as "f1", or a formula, such as `lambda c: c.tp - 2 * c.fp`.
metrics : list
    The metrics to list: names, or (name, formula) pairs.
formula : callable
    A function of the cells, such as `lambda c: c.tp - 2 * c.fp`.
at_least : dict
    Lower limits by metric, such as `{"precision": 0.5}`.
at_most : dict
    Upper limits by metric, such as `{"flag_rate": 0.1}`.
confidence : float
    How sure it must be that the limits hold on new data, such as 0.95.
review : bool
    Whether to find a review threshold too.
step : float
    Use only multiples of this, such as 5 points.
sign : {1, -1}
    1 seeks the most of the metric, and -1 the least. By default, whichever is better.
goal : dict
    The arguments of `Evaluation.best`, such as
    `{"metric": "recall", "at_least": {"precision": 0.5}}`.
flag_rate : float
    The share of rows to flag.
sensitivity : float
    Choose the threshold that gives at least this sensitivity.
specificity : float
    Choose the threshold that gives at least this specificity.
max_fpr : float
    The false positive rate at which the area ends.
cell : {"tp", "fp", "fn", "tn", "review_pos", "review_neg"}
    A cell of the confusion matrix.
order : {"confident", "nearest"}
    "confident" starts furthest from the threshold, and "nearest" beside it.
"""

_STATISTICS = """
level : float
    The confidence level of the intervals.
resamples : int
    The number of bootstrap resamples.
seed : int
    The seed of the random draws. The same seed gives the same result.
bins : int or list of float
    The number of bins, or their edges.
band_edges.bins : int
    The number of bands.
base_rates : list of float
    The shares of positives to compare.
holdout : Evaluation or array-like
    Another sample, or only its scores.
reference : label
    The segment that the others are compared with.
other : Evaluation
    Another model's evaluation on the same rows.
compare.other : Evaluation or float
    Another evaluation, or a known AUC.
paired : bool
    Whether both evaluations are of the same rows. By default, this is told from the data.
proposed : float, str or Policy
    The new rule.
current : float, str or Policy
    The rule in use today.
chosen : bool
    Whether the proposal was picked on these rows, which flatters it.
evaluations : dict of Evaluation
    The samples or models by name, such as `{"train": ev, "test": ev2}`.
auc_interval.method : {"delong", "bootstrap"}
    How to compute the interval.
method : {"isotonic", "logistic"}
    The kind of map from scores to probabilities.
strategy : {"quantile", "uniform", "grades"}
    Bins with equal numbers of rows, bins of equal width, or one for each grade.
fit_on : Evaluation
    A separate sample to fit the recalibration on.
repair.folds : int
    The number of folds for cross-fitting.
adjust : bool
    Whether the lights allow for the number of grades that are tested.
of.ev : Evaluation
    An evaluation of probabilities.
"""

_DEPLOYING = """
scores : array-like, str or float
    New scores, on the scale that the threshold was chosen on.
predict.scores : array-like or str
    New scores, on the scale that the map was fitted on.
ev : Evaluation or dict of Evaluation
    The new rows. With many classes, the result of `Evaluation.per_class`.
column : str
    The name of the scores' column in SQL.
segment_column : str
    The name of the segments' column.
to_sql.segments, to_sql_case.segments : str
    The name of the segments' column in SQL.
dialect : str
    The database to write for, such as "postgres" or "mysql".
action_names : tuple of str
    What is done with the rows that are flagged, let through and reviewed, such as
    `("decline", "approve", "refer")`.
Policy.grades : list of str
    The grades in order, lowest first, if the scores are grades.
score_of : label
    The one class of `classes` whose column is read.
independent : bool
    With `logits`, whether each column gets its own sigmoid in place of one softmax.
negate : bool
    Whether to negate the scores first, as for the first class of a `decision_function`.
precision : str
    The float type that the threshold was chosen in, such as "float32".
for_class.name : label
    One of the policy's classes.
path : str or Path
    The file's path.
plot.view : str
    The plot to draw, such as "roc", "pr" or "ks".
ax : matplotlib Axes
    The axes to draw on. By default, those of a new figure.
min_group : int
    The fewest rows that a saved file or notebook gives counts for. 1 keeps every split.
"""

_TEXT = _ROWS + _WIDGETS + _MODELS + _THRESHOLDS + _STATISTICS + _DEPLOYING
_ENTRY = re.compile(r"^(\S.*?) : (.*)\n((?:    .*\n)+)", re.MULTILINE)

GLOSSARY: dict[str, tuple[str, str]] = {
    name: (kind, " ".join(meaning.split()))
    for names, kind, meaning in _ENTRY.findall(_TEXT)
    for name in names.split(", ")
}
"""By parameter: its type in words, and its meaning."""
