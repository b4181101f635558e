"""Read and drive a widget in a page, given the locator of its root."""

CELLS = ("tp", "fp", "fn", "tn")


def handle(widget, cut="threshold"):
    return widget.locator(f'[data-handle="{cut}"]')


def threshold(widget, cut="threshold"):
    return float(handle(widget, cut).get_attribute("aria-valuenow"))


def cells(widget):
    """The matrix, once it is not pending."""
    widget.locator('[data-cell="tp"][data-value]').wait_for(state="attached", timeout=30_000)
    shown = values(widget, "cell")
    return {cell: shown[cell] for cell in (*CELLS, *shown)}


def metric(widget, name):
    return float(widget.locator(f'[data-metric="{name}"]').get_attribute("data-value"))


def drag(widget, dx, steps=8, cut="threshold"):
    """Drag the handle `dx` pixels with a real pointer. Returns the threshold after each step."""
    grip = handle(widget, cut)
    grip.scroll_into_view_if_needed()
    grip.hover(force=handle(widget, "review_threshold").count() > 0)  # the two may overlap
    box, mouse = grip.bounding_box(), widget.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.down()
    seen = []
    for step in range(1, steps + 1):
        mouse.move(x + dx * step / steps, y)
        seen.append(threshold(widget, cut))
    mouse.up()
    return seen


def vertices(widget):
    """How many of the curve's points are drawn. Two stops that make one split share a point."""
    return widget.locator(".cl-vertex").evaluate_all(
        "(all) => new Set(all.map((dot) => `${dot.cx.baseVal.value} ${dot.cy.baseVal.value}`)).size"
    )


def type_threshold(widget, text):
    box = widget.get_by_label("Threshold value")
    box.fill(str(text))
    box.press("Enter")


def drawn(page):
    """Wait until the page has drawn what it knows, and run the effects that follow."""
    page.evaluate(
        """async () => {
          const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
          await frame().then(frame);
        }"""
    )


def values(within, key):
    """`{name: number}` for each element with `data-<key>="name"`. None while one is pending."""
    pairs = within.locator(f"[data-{key}]").evaluate_all(
        "(all, key) => all.map((e) => [e.dataset[key], e.dataset.value ?? null])", key
    )
    return {name: None if text is None else float(text) for name, text in pairs}


def rows(widget, table):
    """`{row's name: {column: number}}` for the table with that label."""
    found = widget.get_by_role("region", name=table, exact=True).locator("tbody tr")
    found.first.wait_for()
    table = found.evaluate_all(
        """(all) => all.map((row) => [
          row.dataset.row ?? row.dataset.band,
          [...row.querySelectorAll("[data-value]")].map(
            ({ dataset }) => [dataset.rate ?? dataset.column, dataset.value]),
        ])"""
    )
    return {name: {column: float(text) for column, text in row} for name, row in table}


def tab(widget, name):
    return widget.get_by_role("tab", name=name, exact=True)


def button(widget, name):
    return widget.get_by_role("button", name=name, exact=True)


def type_into(widget, label, text):
    box = widget.get_by_role("textbox", name=label, exact=True)
    box.fill(str(text))
    box.press("Enter")


def expect_threshold(widget, value):
    widget.page.wait_for_function(
        "([root, value]) => +root.querySelector('[data-handle]').ariaValueNow === value",
        arg=[widget.element_handle(), float(value)],
    )


def record_thresholds(widget):
    """Returns a function that lists every threshold that the handle has shown since now."""
    seen = handle(widget).evaluate_handle(
        """(handle) => {
          const seen = [];
          new MutationObserver((changes) => seen.push(...changes.map((c) => +c.oldValue)))
            .observe(handle, { attributeFilter: ["aria-valuenow"], attributeOldValue: true });
          return seen;
        }"""
    )
    return lambda: [*seen.json_value(), threshold(widget)]
