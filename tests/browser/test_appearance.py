"""Every view holds still, fits its width, draws awkward data and suits its background."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.browser.samples import (
    PAYOFF,
    WIDGETS,
    assert_counts,
    probabilities,
    simulated,
    with_everything,
)

pytestmark = pytest.mark.slow

VIEWS = cl.Workbench._views
AXE = Path(__file__).parents[2] / "js" / "node_modules" / "axe-core" / "axe.min.js"

_BOXES = """(root) => {
  const parts = "[data-plot], [data-cell], [data-metric], [data-best], input, th, [data-notes]";
  return [root, ...root.querySelectorAll(parts)].map((part) => {
    const { x, y, width, height } = part.getBoundingClientRect();
    const name = part.ariaLabel ?? Object.values(part.dataset)[0] ?? part.textContent;
    return [name, ...[x + scrollX, y + scrollY, width, height].map(Math.round)].join(" ");
  });
}"""
_OVERFLOWING = """(root) => {
  const edge = root.getBoundingClientRect();
  const scrolls = (part) => part !== root && (
    /auto|scroll/.test(getComputedStyle(part).overflowX) || scrolls(part.parentElement));
  const outside = [...root.querySelectorAll(":not(svg *, option), svg text")].filter((part) => {
    const { left, right, width } = part.getBoundingClientRect();
    const sticksOut = left < edge.left - 1 || right > edge.right + 1;
    return width && sticksOut && !scrolls(part.parentElement);
  });
  if (document.documentElement.scrollWidth > innerWidth) outside.push(root);
  return outside.map((part) => part.outerHTML.slice(0, 120));
}"""
_NOT_NUMBERS = """(root) => root.innerHTML
  .replace(/ data-(value|interval)="[^"]*"/g, "")
  .replace("NaN gives NULL", "")
  .match(/(NaN|undefined|Infinity).{0,80}/g)"""


def each_view(bridge, views=VIEWS):
    for view in views:
        bridge.widget.view = view
        bridge.settle()
        yield view


def each_drawer(root):
    for name in ("Goal", "Payoffs", "Copy rule", "Details"):
        if pages.button(root, name).count():
            pages.button(root, name).click()
            yield name
    for name in ("Segments", "Holdout", "Models"):
        if pages.tab(root, name).count():
            pages.tab(root, name).click()
            yield name


@pytest.mark.parametrize("width", [360, 620, 900])
def test_nothing_moves_or_changes_size_during_a_drag(page, connect, width):
    page.set_viewport_size({"width": width, "height": 1400})
    bridge = connect(with_everything(cl.Workbench))
    root, moved = bridge.root, {}
    for view in each_view(bridge, ("roc", "ks", "gains", "profit", "reliability")):
        pages.handle(root).hover()
        top, before = pages.handle(root).bounding_box()["y"], root.evaluate(_BOXES)
        page.mouse.down()
        for across in (0.01, 0.25, 0.4, 0.65, 0.9, 0.999):
            page.mouse.move(across * width, top)
            after = root.evaluate(_BOXES)
            if changes := [(a, b) for a, b in zip(before, after, strict=True) if a != b]:
                moved[view] = (across, changes[:3])
        page.mouse.up()
    assert moved == {}


def test_pointing_at_a_metric_moves_nothing(page, connect):
    page.set_viewport_size({"width": 360, "height": 1400})
    root = connect(cl.ROCExplorer(*simulated(), metrics=["precision", "mcc"])).root
    before = root.evaluate(_BOXES)
    for name in ("precision", "mcc"):
        root.locator(f'[data-metric="{name}"]').hover()
        expect(root.locator(f'[data-formula="{name}"]')).to_be_visible()
        assert root.evaluate(_BOXES) == before


def test_nothing_overflows_at_360_pixels(page, connect, export):
    page.set_viewport_size({"width": 360, "height": 800})
    bridge = connect(with_everything(cl.Workbench, title="A cutoff for the spring campaign"))
    found = {}
    for view in each_view(bridge):
        found[view] = bridge.root.evaluate(_OVERFLOWING)
        if view == "ks":
            found |= {part: bridge.root.evaluate(_OVERFLOWING) for part in each_drawer(bridge.root)}
    found["report"] = export(bridge.widget).evaluate(_OVERFLOWING)
    found["sliders"] = connect(cl.CalibrationWidget.simulated(n=500)).root.evaluate(_OVERFLOWING)
    assert {place: parts for place, parts in found.items() if parts} == {}


@pytest.mark.parametrize("kind", WIDGETS[:3])
def test_the_default_view_fits_a_laptop_screen(page, connect, kind):
    page.set_viewport_size({"width": 900, "height": 900})
    assert connect(kind(*probabilities())).root.bounding_box()["height"] <= 620


@pytest.mark.parametrize("width", [360, 760, 1200])
def test_no_number_is_cut_short_with_everything_on(page, connect, width):
    page.set_viewport_size({"width": width, "height": 1400})
    policy = {"threshold": 0.4, "review_threshold": 0.25, "current": 0.3, "currency": "NT$"}
    money = {"payoff_per_amount": {"tn": 60, "fn": -450, "review_pos": -3, "review_neg": 2}}
    root = connect(with_everything(cl.Workbench, **policy, **money)).root
    cut = root.locator(".cl-cell, .cl-live > div, [data-change], [data-sentence]").evaluate_all(
        """(parts) => parts
          .filter((p) => p.scrollWidth > p.clientWidth + 1 || p.scrollHeight > p.clientHeight + 4)
          .map((part) => part.textContent)"""
    )
    assert cut == []


def test_a_widget_drawn_while_hidden_fits_once_shown(page, connect):
    body = '<body><main hidden style="width:700px"><div id="output"></div></main></body>'
    root = connect(cl.ROCExplorer(*simulated()), body=body).root
    page.locator("main").evaluate("(main) => { main.hidden = false }")
    pages.drawn(page)
    for plot in root.locator("[data-plot] > svg").all():
        drawn_for = float(plot.get_attribute("viewBox").split()[2])
        assert drawn_for == pytest.approx(plot.bounding_box()["width"], abs=1)


def awkward(name):
    y, p = probabilities(2000)
    rare_y, rare = cl.simulate(20_000, base_rate=0.002, separation=2, seed=1)
    return {
        "constant score": (np.arange(10) == 0, np.full(10, 0.3), None),
        "two rows": ([0, 1], [0.0, 1.0], None),
        "20 rows": (np.arange(20) % 3 == 0, p[:20], None),
        "five grades": (y, np.array([0.01, 0.03, 0.1, 0.3, 0.6])[(p * 5).astype(int)], None),
        "sentinel": (y, np.append(p[1:], 9999), None),
        "0.2% positives": (rare_y, 1 / (1 + np.exp(8 - 2 * rare)), None),
        "one-class segment": (y, p, np.where(~y.astype(bool) & (p < 0.02), "safe", "rest")),
        "close scores": ([0, 1, 0, 1], [1e-15, 3e-15, 2e-15, 4e-15], None),
    }[name]


@pytest.mark.parametrize(
    "name",
    [
        *("constant score", "two rows", "20 rows", "five grades", "sentinel", "0.2% positives"),
        *("one-class segment", "close scores"),
    ],
)
def test_every_view_draws_awkward_data(page, connect, export, name):
    y, s, segments = awkward(name)
    w = cl.Workbench(y, s, segments=segments, payoff=PAYOFF)
    if segments is not None:
        w.segment = "safe"
    bridge = connect(w)

    def check(root):
        pages.handle(root).focus()
        for key in ("Home", "End", "PageDown"):
            page.keyboard.press(key)
            assert root.evaluate(_NOT_NUMBERS) is None

    for _ in each_view(bridge, [v for v in VIEWS if v != "net_benefit" or np.max(s) <= 1]):
        check(bridge.root)
    if pages.tab(bridge.root, "Calibration").count():
        for method in ("Logistic", "Isotonic"):
            pages.tab(bridge.root, method).click()
            bridge.settle()
            check(bridge.root)
    assert_counts(bridge.root, y, s)
    check(report := export(w))
    if len(y) <= 20:  # too few for a file to count
        check(report := export(w, min_group=1))
    assert_counts(report, y, s)


def host(background, text, classes=""):
    return f"""<body class="{classes}" style="margin:0;background:#1e1e1e;color:{text}">
    <main style="background:{background}"><div id="output"></div></main></body>"""


def brightness(element, style):
    colour = element.evaluate("(e, style) => getComputedStyle(e)[style]", style)
    return np.mean([float(part) for part in re.findall(r"[\d.]+", colour)[:3]])


@pytest.mark.parametrize(("background", "theme"), [("white", "light"), ("transparent", "dark")])
def test_colours_follow_the_real_background_in_vs_code(page, connect, background, theme):
    page.emulate_media(color_scheme="dark")
    body = host(background, "#ccc", "vscode-dark")
    root = connect(cl.ROCExplorer(*simulated()), body=body).root
    expect(root).to_have_attribute("data-theme", theme)
    for part, style in [
        (root.locator("[data-sentence] b").first, "color"),
        (root.get_by_label("Threshold value"), "color"),
        (root.locator("svg text", has_text="False positive rate"), "fill"),
    ]:
        assert (brightness(part, style) < 128) == (theme == "light")


def test_the_theme_trait_overrides_the_host(connect):
    bridge = connect(cl.ROCExplorer(*simulated()), body=host("white", "black"))
    bridge.widget.theme = "dark"
    bridge.settle()
    assert brightness(bridge.root, "backgroundColor") < 64 < 128 < brightness(bridge.root, "color")


def test_an_export_follows_the_readers_colour_scheme(page, export):
    root = export(cl.ROCExplorer(*simulated()))
    for scheme in ("light", "dark", "light"):
        page.emulate_media(color_scheme=scheme)
        expect(root).to_have_attribute("data-theme", scheme)


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("kind", WIDGETS)
def test_axe_finds_no_serious_violation(page, connect, export, kind, theme):
    assert AXE.exists(), "axe-core is missing. Run `npm ci` in js/."
    found = {}

    def audit(place):
        if not page.evaluate("'axe' in window"):
            page.add_script_tag(path=AXE)
        for violation in page.evaluate("axe.run('.cutline').then((found) => found.violations)"):
            if violation["impact"] in ("serious", "critical"):
                for node in violation["nodes"]:
                    found.setdefault(f"{violation['id']} {node['html'][:100]}", place)

    page.emulate_media(color_scheme=theme)
    body = host("white", "black") if theme == "light" else host("#111", "white")
    bridge = connect(with_everything(kind, n=600, intervals=True), body=body)
    expect(bridge.root).to_have_attribute("data-theme", theme)
    for view in each_view(bridge, kind._views):
        audit(view)
    for part in each_drawer(bridge.root):
        audit(part)
    export(bridge.widget)
    audit("export")
    assert found == {}
