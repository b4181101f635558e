"""The places where a walk runs. Each shows a book's widget, and says when it has come to rest."""

import base64
import json
import pickle
from pathlib import Path

from tests.browser.bridge import Bridge
from tests.pages import drawn
from tests.walk.books import SIZES
from tests.walk.kernel import observe
from tests.walk.screen import SNAPSHOT, Screen

_DO = """([kind, place, value]) => {
  const target = walked[place], fire = (event) => target.dispatchEvent(event);
  const tell = (name) => fire(new Event(name, { bubbles: true }));
  const press = (key) => fire(new KeyboardEvent("keydown", { key, bubbles: true }));
  if (kind === "click") fire(new MouseEvent("click", { bubbles: true }));
  if (kind === "key") press(value);
  if (kind === "hover") fire(new PointerEvent(value, { pointerType: "mouse" }));
  if (kind === "choose") (target.value = value), tell("change");
  if (kind === "slide") (target.value = Math.round(value * target.max)), tell("input");
  if (kind === "type") {
    target.value = value;
    tell("input");
    return Promise.resolve().then(() => (press("Enter"), tell("change"), null));
  }
  if (kind.startsWith("pointer")) {
    const plot = target.closest("[data-plot] > svg") ?? window.held;
    const box = (value ? plot : target).getBoundingClientRect();
    const [across, down] = value ?? [0.5, 0.5];
    const at = { clientX: box.x + across * box.width, clientY: box.y + down * box.height };
    window.held = plot;
    fire(new PointerEvent(kind, { ...at, pointerId: 1, pointerType: "mouse", bubbles: true }));
  }
  return null;
}"""
"""Sends the events that a person's would, with none of a real pointer's waits for a frame."""

_NO_WAITS = """
const later = setTimeout;
window.setTimeout = (then, delay, ...more) => later(then, delay < 1000 ? 0 : delay, ...more);
window.requestAnimationFrame = (then) => later(then);
window.cancelAnimationFrame = clearTimeout;
"""
"""Frames and short timers come at once, so an act takes only as long as its work."""


class Host:
    sizes = SIZES

    def do(self, kind, element, value=None):
        self.page.evaluate(_DO, [kind, int(element.get("data-place")), value])

    def screen(self):
        snapshot = f"({SNAPSHOT})(document.querySelector('.cutline'))"
        return Screen.parse(self.page.evaluate(snapshot))


class Wired(Host):
    """The page, wired to a widget in this process."""

    def __init__(self, page):
        self.page, self.problems = page, []
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.add_init_script(_NO_WAITS)

    def open(self, seed, book):
        self.widget = book.widget()
        self.bridge = Bridge(self.page, self.widget)

    def settle(self):
        self.bridge.settle()
        return observe(self.widget)

    def close(self):
        self.widget.close()
        assert self.problems == []


class File(Wired):
    """The widget's exported file. Of Python, only the settings that it opens with are left."""

    sizes = (800,)

    def __init__(self, page, folder):
        super().__init__(page)
        self.folder = folder

    def open(self, seed, book):
        self.widget = book.widget()
        self.opening = observe(self.widget)["settings"]
        path = self.widget.to_html(self.folder / f"{seed}.html")
        # The page keeps its settings in the object that it is given.
        mount = 'querySelector(".cl-export"), '
        path.write_text(path.read_text("utf-8").replace(mount, f"{mount}window.state = "), "utf-8")
        self.page.goto(path.as_uri())

    def settle(self):
        drawn(self.page)
        names = [name for name in self.opening if name != "is_repaired"]
        found = self.page.evaluate(
            """(names) => JSON.stringify([
              Object.fromEntries(names.map((name) => [name, state[name] ?? null])),
              !!document.querySelector(".cl-bins.cl-before"),
            ])""",
            names,
        )
        settings, is_repaired = json.loads(found)
        return {"settings": settings | {"is_repaired": is_repaired, "is_file": True}}


class Notebook(Host):
    """JupyterLab, whose kernel draws the same book from the same seed."""

    def __init__(self, lab):
        self.lab, self.page = lab, lab.page

    def open(self, seed, book):
        self.lab.reset()
        self.lab.show(
            f"""
            import base64, pickle, sys
            sys.path.append({str(Path(__file__).parents[2])!r})
            from tests.walk.books import Book
            from tests.walk.kernel import observe
            w = Book({seed}).widget()
            w
            """
        )

    def settle(self):
        """An answer from Python can make the page ask again, so wait for two rounds alike."""
        last = None
        while True:
            said = self.lab.value("base64.b64encode(pickle.dumps(observe(w)))")
            self.page.wait_for_timeout(100)
            shown = self.page.locator(".cutline").inner_text()
            if shown == last and not self.page.locator("[data-pending], [data-progress]").count():
                return pickle.loads(base64.b64decode(said))
            last = shown

    def close(self):
        assert self.lab.problems == []
