"""The walk: open a random book, act at random, and check the whole page after every act."""

import traceback

import numpy as np

from tests.walk import truth as truths
from tests.walk.acts import Chooser
from tests.walk.books import Book
from tests.walk.checks import (
    calibration,
    code,
    decision,
    effects,
    notes,
    paper,
    plots,
    searches,
    tables,
    verdicts,
)

_PANELS = (searches, tables, calibration, decision, verdicts, plots, code, notes)
ON_THE_PAGE = [check for panel in _PANELS for check in panel.CHECKS]
IN_PYTHON = [decision.point, tables.in_python, code.in_python]


class Step:
    """The page at rest, what Python says then, and what both should say."""

    def __init__(self, host, book):
        self.python = host.settle()
        self.screen, self.book = host.screen(), book
        self.truth = truths.Truth(book, self.python["settings"])

    def _run(self, checks, screen, truth):
        for check in checks:
            try:
                check(screen, truth, self.python)
            except Exception:  # a page that a check cannot even read is a fault of one or the other
                screen.fault(f"{check.__name__}: {traceback.format_exc(-2)}")
        screen.report_unchecked(self.book.names)

    def check(self, history=(), act=None):
        """`history` has the truth at each earlier step, and the act that led to it."""
        screen, truth = self.screen, self.truth
        if act:
            effects.check(screen, act, history, truth)
        if not truth.is_file:
            self._run(ON_THE_PAGE + IN_PYTHON, screen, truth)
            screen.require(not screen.find("[data-estimate]"), "A live page has an estimate.")
            return screen.faults
        proposed = history[0][0] if history else truth
        paper.moved_from(screen, proposed)
        self._run(paper.CHECKS + ON_THE_PAGE, screen.split_off(paper.as_proposed(screen)), proposed)
        self._run(paper.CHECKS + ON_THE_PAGE, screen, truth)
        return screen.faults


def steps(host, seed, count):
    """Yields the acts so far, and the faults on screen after them."""
    book, random, acts = Book(seed, host.sizes), np.random.default_rng([seed, 1]), []
    host.open(seed, book)
    try:
        step = Step(host, book)
        yield step, acts, step.check()
        history = [(step.truth, "")]
        for _ in range(count):
            acts.append(Chooser(random, step.screen, step.truth).next_act())
            acts[-1].perform(host)
            step = Step(host, book)
            yield step, acts, step.check(history, acts[-1])
            history.append((step.truth, acts[-1].label))
    finally:
        host.close()
        truths.forget_books()


def walk(host, seed, acts):
    for step, done, faults in steps(host, seed, acts):
        assert not faults, "\n".join(
            [
                *faults,
                f"\nSeed {seed}: {step.book}",
                *(f"{number}. {act}" for number, act in enumerate(done, 1)),
                f"Settings now: {step.python['settings']}",
            ]
        )
