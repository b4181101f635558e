"""Remake the pictures in docs/images and notebooks/images, by driving a real browser."""

import io
import math
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from sklearn.datasets import load_breast_cancer

import cutline as cl
from tests import pages
from tests.browser.bridge import Bridge
from tests.chromium import chromium

IMAGES = Path(__file__).parents[1] / "docs" / "images"
JOB_IMAGES = Path(__file__).parents[1] / "notebooks" / "images"
VIEWPORT = {"width": 940, "height": 900}


def stills():
    loans = cl.datasets.german_credit()
    card = {"data": loans, "higher_is": "negative"}
    money = {"amount": "amount", "payoff_per_amount": {"tn": 0.12, "fn": -0.45}}
    reviews = {"payoff": {"tn": 400, "fn": -1_500, "review_pos": -500, "review_neg": 300}}
    models = {"Boosted trees": "pd_gbm", "Duration": "duration"}
    return {
        "roc-explorer": cl.ROCExplorer(*cl.simulate(), threshold=0.75),
        "ks-cutoff-picker": cl.KSCutoffPicker("bad", "points", threshold=505, **card, **money),
        "policy": cl.KSCutoffPicker(
            "bad", "points", threshold=490, review_threshold=530, current=505, **card, **reviews
        ),
        "calibration-widget": cl.CalibrationWidget("bad", "pd_gbm", data=loans, method="logistic"),
        "comparing": cl.ROCExplorer("bad", models, data=loans, segments="housing", intervals=True),
        "workbench": cl.Workbench("bad", "points", title="Cutoff", view="profit", **card, **money),
    }


def jobs():
    """The README's three, with the plot alone so that they can be read side by side."""
    card = {"data": cl.datasets.german_credit(), "higher_is": "negative"}
    truth, score = cl.simulate(100_000, base_rate=0.02, separation=2)
    chosen = cl.Evaluation(None, score).to_label(400)
    labels = np.full(len(score), np.nan)
    labels[chosen] = truth[chosen]
    few = cl.Evaluation(labels, score, missing="keep_unlabelled")
    goal = {"metric": "recall", "at_least": {"precision": 0.4}, "confidence": 0.95}
    X, benign = load_breast_cancer(return_X_y=True)
    test = cl.Evaluation(benign == 0, X[:, 0])
    alone = {"panels": ["tabs", "plot"]}
    return {
        "credit-cutoff": cl.KSCutoffPicker(
            "bad", "points", payoff={"tn": 400, "fn": -1_500}, view="profit", **card, **alone
        ),
        "few-labels": cl.ROCExplorer(few, goal=goal, view="pr", **alone),
        "diagnostic-test": cl.ROCExplorer(
            test,
            threshold=test.report(specificity=0.95).threshold,
            metrics=["sensitivity", "specificity"],
            **alone,
        ),
    }


def draw_jobs(browser):
    for name, widget in jobs().items():
        page = browser.new_page(viewport={"width": 400, "height": 700}, device_scale_factor=2)
        plot = picture(Bridge(page, widget).root.locator(".cl-main-plot"))
        save(ImageOps.expand(plot, 24, "white"), JOB_IMAGES / f"{name}.png")


def save(still, path):
    still.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        path, optimize=True
    )


def show(browser, widget, scale):
    page = browser.new_page(viewport=VIEWPORT, device_scale_factor=scale)
    with tempfile.TemporaryDirectory() as folder:
        page.set_content(widget.to_html(Path(folder, "page.html"), min_group=1).read_text("utf-8"))
    return page.locator(".cutline")


def picture(root, most_height=795):
    box = root.bounding_box()
    clip = box | {"height": min(box["height"], most_height)}
    return Image.open(io.BytesIO(root.page.screenshot(clip=clip))).convert("RGB")


def film_a_drag(root, frames=40):
    box, mouse = pages.handle(root).bounding_box(), root.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    for frame in range(frames):
        mouse.move(x + 150 * math.sin(2 * math.pi * frame / frames), y)
        yield picture(root)


def paper_figure():
    models = {"Logistic": "pd_logit", "Boosted": "pd_gbm"}
    cuts = {"threshold": 0.4, "review_threshold": 0.25}
    return cl.Workbench("bad", models, data=cl.datasets.german_credit(), **cuts).plot("roc")


def main():
    paper_figure().savefig(IMAGES / "figure.png", dpi=110)
    with chromium() as browser:
        for name, widget in stills().items():
            save(picture(show(browser, widget, scale=2)), IMAGES / f"{name}.png")
        draw_jobs(browser)
        frames = list(film_a_drag(show(browser, stills()["roc-explorer"], scale=1.25)))
    palette = frames[0].quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "drag.gif", save_all=True, append_images=rest, duration=110, loop=0)


if __name__ == "__main__":
    main()
