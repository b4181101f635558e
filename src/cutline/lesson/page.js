/** Draws each widget wherever the page shows it, and keeps linked ones in step. */
function startLesson(states, links) {
  const places = [...document.querySelectorAll("[data-widget]")];
  const erasers = new Map();

  /** Draws these widgets anew, as the text left them. */
  function open(ids) {
    const models = {};
    for (const id of ids) models[id] = cutline.offlineModel({ ...states[id] });

    // A follower moves to its own nearest stop, which must not come back to the one being dragged.
    const moving = new Set();
    for (const [from, source, to, target] of links) {
      models[from]?.on(`change:${source}`, () => {
        if (moving.has(to)) return;
        moving.add(from);
        models[to].set(target, models[from].get(source));
        moving.delete(from);
      });
    }

    for (const el of places.filter((place) => ids.has(place.dataset.widget))) {
      erasers.get(el)?.();
      erasers.set(el, cutline.render({ model: models[el.dataset.widget], el }));
    }
  }

  function withLinked(ids) {
    for (const id of ids) {
      for (const [from, , to] of links) if (id === from || id === to) ids.add(from).add(to);
    }
    return ids;
  }

  open(new Set(Object.keys(states)));
  for (const figure of document.querySelectorAll(".figure")) {
    const ids = [...figure.querySelectorAll("[data-widget]")].map((el) => el.dataset.widget);
    figure.querySelector(".reset").onclick = () => open(withLinked(new Set(ids)));
  }
}

/** A table that is too wide becomes a list of its rows, and a formula shrinks. */
function fitToScreen() {
  for (const table of document.querySelectorAll("table:not(.cutline *)")) {
    table.classList.remove("stacked");
    if (table.offsetWidth <= table.parentElement.clientWidth) continue;
    table.classList.add("stacked");
    const headings = [...(table.tHead?.rows ?? [])].map((row) =>
      [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(cell.textContent)),
    );
    for (const cell of table.querySelectorAll("tbody td")) {
      const fromEnd = cell.cellIndex - cell.parentElement.cells.length;
      cell.dataset.heading = headings.map((row) => row.at(fromEnd)).join(" ");
    }
  }
  for (const formula of document.querySelectorAll(".formula")) {
    formula.style.fontSize = "";
    formula.style.fontSize = `${Math.max(0.6, formula.clientWidth / formula.scrollWidth)}em`;
  }
}

fitToScreen();
addEventListener("resize", fitToScreen);
addEventListener("toggle", fitToScreen, true);
