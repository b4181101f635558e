"""Better, worse or cannot tell, against the change that the rows show."""

from tests.walk.printed import agrees


def judged(screen, within, ours, theirs):
    """Until Python has answered, or away from a file's proposal, there is nothing to take."""
    for piece in screen.take("[data-verdict-is]", within):
        verdict, gain = piece.get("data-verdict-is"), ours["profit"] - theirs["profit"]
        low, high = map(float, piece.element.attrib.pop("data-interval").split())
        if piece.may_say("The gain is # to #", low, high):
            slack = 0.05 * max(abs(low), abs(high))  # each end has two digits
            piece.require(low - slack <= gain <= high + slack, f"the gain is {gain}")
            shown = "better" if low > 0 else "worse" if high < 0 else "cannot tell"
            piece.require(verdict == shown, f"the interval says {shown}")
        elif "No row is decided differently" in piece.text:
            cells = ("tp", "fp", "fn", "tn")
            piece.require(all(agrees(ours[c], theirs[c]) for c in cells), "the matrices differ")
        elif verdict != "cannot tell":
            gain = _sorting(ours) - _sorting(theirs)
            piece.require((gain > 0) == (verdict == "better"), f"Youden's J moved by {gain / 2}")


def _sorting(cells):
    positives = cells["tp"] + cells["fn"] + cells["review_pos"]
    negatives = cells["fp"] + cells["tn"] + cells["review_neg"]
    return (cells["tp"] - cells["fn"]) / positives + (cells["tn"] - cells["fp"]) / negatives


def against_today(screen, truth, python):
    for line in screen.find("[data-verdict=change]"):
        judged(screen, line, truth.now, truth.today.figures)


CHECKS = [against_today]
