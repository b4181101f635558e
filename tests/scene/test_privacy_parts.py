"""The three pure parts of privacy: steps, the choice of exact sums, and estimates."""

from itertools import product

import numpy as np
import pytest

import cutline as cl
from cutline.core.sample import sample_of
from cutline.scene.privacy.estimates import drawn_towards, holds, on_grid, pinned
from cutline.scene.privacy.exact import Entries, Sets, exact_sets
from cutline.scene.privacy.steps import choose_steps, round_cuts


def steps_of(y, scores, needed=(), step=None, **options):
    sample = sample_of(cl.Evaluation(y, scores, **options))
    ends = [scores.min() - 1, scores.max() + 1]
    return choose_steps(sample.counts, [*needed, *ends], round_cuts(sample, 10, step), 10)


@pytest.mark.parametrize(("size", "fewest"), [(1_000, 70), (5_000, 180), (100_000, 250)])
def test_steps_are_many_and_hold_ten_rows(size, fewest):
    y, scores = cl.simulate(size, 0.2)
    positions, is_edge = steps_of(y, scores)
    assert is_edge.all()
    assert fewest <= len(positions) <= 330
    assert np.diff(np.sort(scores).searchsorted(positions)).min() >= 10
    assert {0, 1, 2} <= set(positions)


def test_steps_ignore_outcomes_and_weights():
    y, scores = cl.simulate(2_000, 0.1)
    rng = np.random.default_rng(0)
    other = steps_of(rng.permutation(y), scores, sample_weight=rng.lognormal(size=len(y)))
    assert np.array_equal(steps_of(y, scores).positions, other.positions)


def test_a_cut_beside_an_edge_is_a_position_inside_a_step():
    scores = np.arange(200.0)
    steps = steps_of(scores % 2, scores, needed=[100.5, 103.5, 100.7, 2.5])
    assert steps.positions[~steps.is_edge].tolist() == [2.5, 103.5]
    assert {100.5, 100.7} <= set(steps.positions[steps.is_edge])


def test_a_step_has_no_outcome_or_ten_of_them():
    y, scores = cl.simulate(3_000, 0.3)
    labels = np.where((scores > 1) | (np.arange(len(y)) % 3 > 0), np.nan, y)
    positions = steps_of(labels, scores, missing="keep_unlabelled").positions
    labelled = np.diff(np.sort(scores[~np.isnan(labels)]).searchsorted(positions))
    assert set(labelled) & set(range(10)) == {0}


def judged(sets, step, side=None, min_group=10):
    side = np.arange(len(step)) % 2 if side is None else side
    families = [Sets(np.asarray(rows, int), np.array([[False, True]])) for rows in sets]
    found = exact_sets(Entries(side, None, step), families, np.arange(len(sets)), min_group)
    return [each.tolist() for each in found]


def test_a_set_is_exact_unless_it_singles_out_a_few_rows():
    row = np.arange(400)
    step, third = row // 20, row % 3 == 0
    cases = {
        "large": ([third], [True]),
        "small": ([row % 80 == 0], [False]),
        "all but a few": ([row % 80 > 0], [False]),
        "whole steps": ([row < 100], [True]),
        "three rows past a step": ([row < 103], [False]),
        "a near copy": ([third, third & (row > 5)], [True, False]),
        "the rest": ([third, ~third], [True, True]),
        "the rest but one": (
            [third, row % 3 == 1, (row % 3 == 2) & (row > 2)],
            [True, True, False],
        ),
    }
    for name, (sets, expected) in cases.items():
        assert judged(sets, step)[0] == expected, name


def test_money_needs_three_rows_of_each_class():
    row = np.arange(400)
    side = np.where(np.isin(row, [5, 15, *range(100, 400, 5)]), 0, 1)
    counts, money = judged([row >= 0, row < 100, row < 200], row // 20, side)
    assert (counts, money) == ([True] * 3, [True, False, True])


@pytest.mark.parametrize("seed", range(20))
def test_no_sum_or_difference_of_accepted_sets_is_a_small_group(seed):
    rng = np.random.default_rng(seed)
    step, sets = np.arange(45) // 15, [rng.random(45) < 0.5]
    for _ in range(5):
        changed = rng.random(45) < rng.choice([0.04, 0.5])
        sets.append(sets[rng.integers(len(sets))] ^ changed)
    accepted = np.array(sets)[judged(sets, step, min_group=5)[0]]
    known = np.vstack([accepted, step == np.arange(3)[:, None]]).astype(int)
    combined = np.array([*product((-1, 0, 1), repeat=len(known))]) @ known
    assert not set((combined**2).sum(axis=1)) & {1, 2, 3, 4}


def test_a_poor_guess_is_drawn_to_the_truth_but_not_onto_it():
    rng = np.random.default_rng(0)
    rows = np.full((50, 200), 10.0)
    errors = rng.binomial(10, 0.4, rows.shape) - 0.2 * rows
    left = errors - drawn_towards(errors, 0.16 * rows, rows, 10, rng)
    assert 1 < left.cumsum(axis=1).std() < 3.5
    assert left.std() > 0.9 * errors.std()


@pytest.mark.parametrize("seed", range(20))
def test_pinning_meets_crossing_sums_within_bounds(seed):
    rng = np.random.default_rng(seed)
    most = rng.integers(0, 4, (1, 60)).astype(float)
    cell = np.arange(60)
    truth = rng.binomial(most.astype(int), np.where(cell < 10, 0, 0.7))
    sets = np.array([cell >= 0, cell < 10, cell < 30, cell % 30 < 20])
    found = pinned(0.2 * most, 0.16 * most, (0 * most, most), sets, truth @ sets.T)
    for values in (found[0], on_grid(found[0], sets)):
        assert holds(values, sets, truth[0] @ sets.T).all()
        assert ((values >= 0) & (values <= most)).all()
