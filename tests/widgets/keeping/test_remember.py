"""`remember=` loses no decision, and applies no stale one."""

import json
import shutil

import numpy as np
import pytest
import traitlets

import cutline as cl
from tests.core.stored import write_0_2

PAYOFF = {"fn": -5, "fp": -1}
PRICED = {"amount": "amount", "payoff": {"fp": -1}, "payoff_per_amount": {"fn": -0.5}}
MODELS = {"fine": "pd_logit", "coarse": "duration"}
PETS = write_0_2.PETS


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cutoff.json"


@pytest.fixture
def run(loans, path):
    """Runs a cell."""

    def cell(score="pd_gbm", kind=cl.KSCutoffPicker, **options):
        return kind("bad", score, data=loans, remember=path, **options)

    return cell


@pytest.fixture
def pets(path):
    book = write_0_2.book()

    def cell(order=PETS, **options):
        return cl.ROCExplorer("pet", book[order], data=book, logits=True, remember=path, **options)

    return cell


def edit_by_hand(path, section, **entries):
    document = json.loads(path.read_bytes())
    path.write_text(json.dumps(document | {section: document[section] | entries}))


# Opening changes nothing


def test_no_widget_changes_a_file_by_opening_it(run, loans, path, Widget):
    w = run(threshold=0.3, action_names=("decline", "approve"), dialect="mysql", **PRICED)
    w.set_state({"threshold": 0.41, "column": "loans.pd", "base_rate": 0.1})
    before = path.read_bytes()
    for again in (
        run(kind=Widget, amount="amount"),
        run(kind=Widget),
        run(kind=Widget, threshold=0.3, payoff=PRICED["payoff"]),
        Widget(loans["bad"], loans["pd_gbm"], remember=path),
    ):
        again.title = "Only looking"
        assert (again.policy, again.to_sql()) == (w.policy, w.to_sql())
        assert path.read_bytes() == before


def test_a_drag_keeps_what_its_widget_cannot_show(run, loans, path):
    run(kind=cl.CalibrationWidget, method="logistic", **PRICED).payoff = {"fp": -2}
    bare = cl.ROCExplorer(loans["bad"], loans["pd_gbm"], remember=path)
    assert bare.payoff == {}
    bare.threshold = 0.42
    assert cl.Policy.load(path).column == "pd_gbm"
    again = run(kind=cl.CalibrationWidget, **PRICED)
    assert (again.threshold, again.method) == (0.42, "logistic")
    assert (again.payoff, again.payoff_per_amount) == ({"fp": -2}, {"fn": -0.5})


def test_classes_in_another_order_and_a_click_on_one_change_nothing(pets, path):
    w = pets()
    w.thresholds |= {"dog": 0.61}
    before = path.read_bytes()
    again = pets(PETS[::-1])
    again.focus = "dog"
    assert (again.thresholds, again.threshold, path.read_bytes()) == (w.thresholds, 0.61, before)


# The later edit wins


def test_the_later_cutoff_wins_in_the_code_or_the_page(run, path):
    def rerun(**code):
        return run("points", higher_is="negative", **code)

    rerun().set_state({"threshold": 500})
    assert rerun().threshold == 500
    assert rerun(threshold=560).threshold == cl.Policy.load(path).threshold == 560
    rerun(threshold=560).set_state({"threshold": 530, "review_threshold": 580})
    for code in ({"threshold": 560}, {}, {"threshold": np.int64(560)}):
        assert rerun(**code).threshold == 530
    edited = rerun(threshold=540)
    assert (edited.threshold, edited.review_threshold) == (540, 580)


def test_a_band_or_base_rate_taken_away_in_the_page_stays_away(run):
    code = {"threshold": 0.5, "review_threshold": 0.2, "base_rate": 0.1}
    run(**code).set_state({"review_threshold": None, "base_rate": None})
    again = run(**code)
    assert (again.review_threshold, again.base_rate) == (None, None)
    assert run(**code | {"review_threshold": 0.25}).review_threshold == 0.25


def test_each_segment_and_class_has_its_own_later_edit(run, pets, path):
    def rerun(**own):
        return run(segments="housing", thresholds=own)

    rerun(rent=0.3, own=0.4).thresholds = {"rent": 0.35, "own": 0.4, "for free": 0.5}
    assert rerun(rent=0.3, own=0.45).thresholds == {"rent": 0.35, "own": 0.45, "for free": 0.5}
    assert rerun(rent=0.3).thresholds == {"rent": 0.35, "for free": 0.5}
    path.unlink()
    pets(threshold=0.4).thresholds = {"dog": 0.6}
    assert pets(threshold=0.4, thresholds={"cat": 0.2}).thresholds == {
        "cat": 0.2,
        "dog": 0.6,
        "émeu": 0.4,
    }
    assert pets(threshold=0.3).thresholds == dict.fromkeys(PETS, 0.3)


def test_two_cells_on_one_file_do_not_undo_each_other(run):
    def run_all():
        return run(threshold=0.3), run(kind=cl.ROCExplorer, threshold=0.4)

    run_all()[1].threshold = 0.45
    assert [w.threshold for w in run_all()] == [0.45, 0.45]


def test_another_policy_in_the_code_replaces_every_cut(run):
    run(policy=cl.Policy(0.3)).review_threshold = 0.1
    assert run(policy=cl.Policy(0.3)).policy == cl.Policy(0.3, 0.1)
    assert run(policy=cl.Policy(0.4)).policy == cl.Policy(0.4)


def test_a_saved_or_hand_edited_cutoff_is_later_than_unchanged_code(run, path):
    run(threshold=0.3)
    cl.Policy(0.35).save(path)
    assert run(threshold=0.3).threshold == 0.35
    edit_by_hand(path, "rule", threshold=0.37)
    assert run(threshold=0.3).threshold == 0.37


def test_an_edit_is_noticed_beside_a_file_that_has_no_record_of_the_code(path):
    shutil.copy(write_0_2.FOLDER / "policy_files" / "remembered.json", path)
    code = {"data": write_0_2.book(), "segments": "region", "remember": path}
    assert cl.KSCutoffPicker("bad", "pd", 0.2, **code).threshold == 0.45
    assert cl.KSCutoffPicker("bad", "pd", 0.3, **code).threshold == 0.3
    assert json.loads(path.read_bytes())["format"] == 2
    assert write_0_2.remembering(path).payoff == {"fn": -8, "tn": 1}


# All that shapes the rule


def test_the_model_column_dialect_and_repair_are_kept(run):
    def rerun(**code):
        return run(["pd_gbm", "pd_logit"], cl.Workbench, **code)

    w = rerun()
    w.set_state({"focus": "pd_logit"})
    w.set_state({"column": "loans.pd", "dialect": "mysql", "payoff": PAYOFF, "step": 0.01})
    w.method = "logistic"
    again = rerun()
    for name in ("focus", "column", "dialect", "method", "payoff", "step", "policy", "point"):
        assert getattr(again, name) == getattr(w, name)
    assert again.to_sql() == w.to_sql()
    assert rerun(dialect="duckdb").dialect == "duckdb"


def test_a_look_at_a_rival_loses_no_cutoff_over_a_rerun(run):
    w = run(MODELS, threshold=0.14321)
    w.focus = "coarse"
    again = run(MODELS, threshold=0.14321)
    assert (again.focus, again.policy) == ("coarse", w.policy)
    again.focus = "fine"
    assert again.threshold == 0.14321


def test_the_codes_cutoff_is_on_the_scale_of_the_codes_model(run):
    run(MODELS, threshold=0.3, review_threshold=0.1).focus = "coarse"
    again = run(MODELS, threshold=0.4, review_threshold=0.1)
    assert (again.focus, again.threshold, again.review_threshold) == ("fine", 0.4, 0.1)
    turned = run(MODELS, threshold=0.4, review_threshold=0.1, focus="coarse")
    assert turned.focus == "coarse"
    assert turned.point.flag_rate == pytest.approx(again.point.flag_rate, abs=0.1)


def test_a_flip_in_the_page_is_kept(run):
    w = run("points")
    w.set_state({"higher_is": "negative", "threshold": 520})
    assert run("points").policy == w.policy == cl.Policy(520, higher_is="negative")


# Other scores


@pytest.mark.parametrize(
    "changed",
    [lambda p: p**0.25, lambda p: 100 * p, lambda p: 1 - p, lambda p: p / 100, lambda p: 500 + p],
    ids=["retrained", "percentages", "turned", "smaller", "another range"],
)
def test_shifted_scores_are_refused_with_the_figures_and_the_ways_out(loans, path, changed):
    y, p = loans["bad"], loans["pd_gbm"]
    cutoff = cl.Evaluation(y, p).at_flag_rate(0.15).threshold
    cl.ROCExplorer(y, p, remember=path).threshold = cutoff
    before, now = path.read_bytes(), 100 * np.mean(changed(p) >= cutoff)
    told = rf"cutoff\.json.*flagged 15% of the rows.* {now:g}% here.*refit.*policy=.*threshold="
    with pytest.raises(ValueError, match=told):
        cl.ROCExplorer(y, changed(p), remember=path)
    assert path.read_bytes() == before
    ev = cl.Evaluation(y, changed(p))
    cl.Policy.load(path).refit(ev).save(path)
    assert cl.ROCExplorer(ev, remember=path).point.flagged == 150


def test_a_new_threshold_in_the_code_is_a_way_out_and_policy_still_opens(loans, path):
    y, p = loans["bad"], loans["pd_gbm"]
    policy = cl.ROCExplorer(y, p, 0.6, remember=path).policy
    assert cl.ROCExplorer(y, np.sqrt(p), policy=policy).threshold == 0.6
    assert cl.ROCExplorer(y, 100 * p, 60, remember=path).policy == cl.Policy.load(path)


def test_turned_scores_are_refused_even_where_half_the_rows_are_flagged(path):
    y, s = cl.simulate(2_000, 0.5)
    cl.ROCExplorer(y, s, 0.75, remember=path)
    with pytest.raises(ValueError, match=r"AUC was 0\.8\d, and is 0\.1\d"):
        cl.ROCExplorer(y, 1.5 - s, 0.75, remember=path)


def test_a_shift_in_one_class_or_in_a_file_of_format_1_is_refused(pets, path):
    book = write_0_2.book()
    pets()
    with pytest.raises(ValueError, match=r"cutoff\.json.*rows as"):
        cl.ROCExplorer("pet", book[PETS] + [0, 4, 0], data=book, logits=True, remember=path)
    shutil.copy(write_0_2.FOLDER / "policy_files" / "plain.json", path)
    with pytest.raises(ValueError, match=r"cutoff\.json.*when it was chosen"):
        cl.ROCExplorer(book["bad"], book["pd"] ** 3, remember=path)


@pytest.mark.parametrize("rate", [0.01, 0.15, 0.5])
def test_ordinary_retraining_passes(path, rate):
    from sklearn.datasets import make_classification
    from sklearn.linear_model import LogisticRegression

    X, y = make_classification(40_000, 10, weights=[0.8], flip_y=0.1, random_state=0)

    def retrained(month):
        rows = slice(4_000 * month, 4_000 * month + 2_000), slice(4_000 * month + 2_000, None)
        model = LogisticRegression().fit(X[rows[0]], y[rows[0]])
        return cl.Evaluation(y[rows[1]][:2_000], model.predict_proba(X[rows[1]][:2_000])[:, 1])

    cutoff = retrained(0).at_flag_rate(rate).threshold
    for month in range(10):
        assert cl.ROCExplorer(retrained(month), None, cutoff, remember=path).threshold == cutoff


def test_another_class_model_or_segment_column_is_refused(run, pets, loans, path):
    def refused(first, second, message):
        path.unlink(missing_ok=True)
        first()
        before = path.read_bytes()
        with pytest.raises(ValueError, match=rf"cutoff\.json.*{message}"):
            second()
        assert path.read_bytes() == before

    refused(lambda: pets(pos_label="dog"), lambda: pets(pos_label="cat"), "dog")
    p = loans["pd_gbm"]
    refused(lambda: run({"a": p, "b": p}), lambda: run({"b": p, "c": p}), "model 'a'")
    by_housing = {"segments": "housing", "thresholds": {"rent": 0.3}}
    refused(lambda: run(**by_housing), lambda: run(segments="duration"), "by 'housing'")
    refused(lambda: run(**by_housing), lambda: run(segments=p > 0.5), "cutoffs for 'rent'")
    refused(lambda: run(**by_housing), run, "segments='housing'")


# Changes that it has not seen


@pytest.mark.parametrize("who", ["widget", "hand", "git"])
def test_an_unseen_change_is_never_overwritten(run, path, who):
    w = run(threshold=0.3)
    if who == "widget":
        run().payoff = PAYOFF
    elif who == "hand":
        edit_by_hand(path, "rule", threshold=0.35)
    else:
        path.write_text(f"<<<<<<< HEAD\n{path.read_text()}=======\n")
    theirs, notices = path.read_bytes(), []
    with pytest.raises(ValueError, match=r"cutoff\.json.*left as it is"):
        w.threshold = 0.4
    w.send = lambda content, *_: notices.append(content.get("notice"))
    w.set_state({"threshold": 0.45})
    assert "cutoff.json" in notices[-1]
    assert path.read_bytes() == theirs


def test_saving_settles_a_conflict_and_a_checkout_with_other_line_ends_is_none(run, path):
    w = run(threshold=0.3)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    w.threshold = 0.32
    edit_by_hand(path, "rule", threshold=0.35)
    with pytest.raises(ValueError, match=r"a change to the cutoff.*w\.policy\.save"):
        w.threshold = 0.4
    w.policy.save(path)
    w.threshold = 0.41
    assert cl.Policy.load(path).threshold == 0.41


def test_linked_widgets_share_a_file(run, path):
    first, second = run(payoff=PAYOFF), run(kind=cl.ROCExplorer)
    traitlets.link((first, "threshold"), (second, "threshold"))
    for w, cutoff in ((first, 0.31), (second, 0.32), (first, 0.33)):
        w.threshold = cutoff
        assert (cl.Policy.load(path).threshold, cl.Policy.load(path).payoff) == (cutoff, PAYOFF)


def test_a_read_only_file_opens_and_stays(run, path):
    run(threshold=0.3)
    path.chmod(0o444)
    before, w = path.read_bytes(), run()
    with pytest.raises(PermissionError, match=r"cutoff\.json.*read-only"):
        w.threshold = 0.4
    with pytest.warns(UserWarning, match=r"cutoff\.json.*read-only"):
        assert run(threshold=0.5).threshold == 0.5
    assert path.read_bytes() == before


def test_a_value_in_the_file_that_a_widget_refuses_names_the_file(run, path):
    run()
    edit_by_hand(path, "widget", dialect="cobol")
    with pytest.raises(ValueError, match=r"cobol.*cutoff\.json"):
        run()
