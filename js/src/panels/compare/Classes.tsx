/** Every class at its own threshold. Only the one in focus, and the averages, follow a drag. */

import { mean } from "d3-array";
import type { ComponentChildren } from "preact";
import { render } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { saveTable } from "../../controls/csv";
import { exactly, reading } from "../../controls/reading";
import type { Figure, Tree } from "../../formulas/scope";
import type { ClassesPart } from "../../host/schema";
import type { Unit } from "../../plot/format";
import { inFull } from "../../plot/format";
import { clamp } from "../../plot/scale";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { BestForAll } from "./BestForAll";

type Column = [name: string, label: string, unit?: Unit];
/** What a narrow screen must show comes first. */
const COLUMNS: Column[] = [
  ["ece", "ECE, 10 bins", "percent"],
  ["threshold", "Threshold"],
  ["precision", "Precision", "percent"],
  ["recall", "Recall", "percent"],
  ["f1", "F1", "ratio"],
  ["support", "Support", "count"],
  ["auc", "AUC", "ratio"],
  ["average_precision", "Average precision", "ratio"],
];
/** The figures that depend on the thresholds. */
const RATES = ["precision", "recall", "f1"];
/** Of a longer list, only this many rows around those in sight are drawn. */
const DRAWN = 100;
/** In pixels, as in classes.css. */
const ROW = 25;

const cells = (
  columns: Column[],
  figure: (name: string) => Figure | number | undefined,
  pending: boolean,
) =>
  columns.map(([name, , unit]) => {
    const [value, waits] = [figure(name), pending && RATES.includes(name)];
    const moves = !unit || RATES.includes(name);
    if (value === undefined) return <td />;
    return (
      <td class={moves ? "cl-live" : ""} data-column={name} {...exactly(value, waits)}>
        <div>{unit ? reading(value, unit, waits) : inFull(value as number)}</div>
      </td>
    );
  });

export function Classes() {
  const { scene, main, metric } = useData();
  const { now, cuts, pending } = useDecision();
  const { traits, set, kernel } = useHost();
  const { names, thresholds, figures, averages, doubts, is_rough } = scene.parts
    .classes as ClassesPart;
  const [[by, sign], sort] = useState<[string, number]>(["", 1]);
  const box = useRef<HTMLDivElement>(null);
  const columns = COLUMNS.filter(([name, , unit]) => !unit || name in figures).map(
    ([name, label, unit]): Column => [
      name,
      RATES.includes(name) ? metric(name).label : label,
      unit,
    ],
  );
  const focus = names.indexOf(main.name);

  // A class whose threshold has moved on waits for Python to count it again.
  const wanted = useMemo(() => {
    const given = new Map(Object.entries(traits.thresholds ?? {}));
    return names.map((name, at) => (at === focus ? 0 : (given.get(name) ?? thresholds[at])));
  }, [scene, traits.thresholds]);
  const isStale = (at: number) => at !== focus && wanted[at] !== thresholds[at];
  const stale = names.some((_, at) => isStale(at));

  function figureOf(at: number, name: string) {
    if (name === "threshold") return at === focus ? cuts.threshold : wanted[at];
    return at === focus && RATES.includes(name) ? now.number(name) : figures[name][at];
  }

  function withDoubt(at: number, name: string) {
    if (["threshold", "support"].includes(name)) return figureOf(at, name);
    if (!RATES.includes(name)) return { value: figures[name][at], doubt: is_rough[at] ? 0.01 : 0 };
    return at === focus ? now.figure(name) : { value: figures[name][at], doubt: doubts[at] };
  }

  /** An average of rates is in doubt by its classes' share. */
  function average(name: string, tree: Tree): Figure {
    const { value, doubt } = now.figure(tree);
    return { value, doubt: doubt + (RATES.includes(name) ? (mean(doubts) ?? 0) : 0) };
  }

  function row(at: number) {
    const name = names[at];
    const choose = () => set({ focus: name, _handover: Math.random() });
    return (
      <tr
        key={name}
        data-row={name}
        class={at === focus ? "cl-selected" : ""}
        onClick={kernel.live && at !== focus ? choose : undefined}
      >
        <th scope="row" title={name}>
          {kernel.live ? (
            <button type="button" class="cl-link" aria-pressed={at === focus}>
              {name}
            </button>
          ) : (
            name
          )}
        </th>
        {cells(columns, (column) => withDoubt(at, column), at === focus ? pending : isStale(at))}
      </tr>
    );
  }

  // Sorted when asked, and not during a drag, so that no row jumps. Dashes go last.
  const order = useMemo(() => {
    const { compare } = new Intl.Collator("en", { numeric: true });
    if (by === "name") return [...names.keys()].sort((a, b) => sign * compare(names[a], names[b]));
    const keys = names.map((_, at) => (by ? sign * figureOf(at, by) : at));
    const last = (at: number) => Number(Number.isNaN(keys[at]));
    return [...names.keys()].sort((a, b) => last(a) - last(b) || keys[a] - keys[b] || a - b);
  }, [scene, by, sign]);
  const [scrolled, scroll] = useState(0);
  const first = clamp(20 * scrolled - 40, 0, Math.max(names.length - DRAWN, 0));
  const drawn = order.slice(first, first + DRAWN);
  const still = useMemo(() => drawn.map(row), [order, first, kernel.live, stale && wanted]);
  const gap = (rows: number) => rows > 0 && <tr style={{ height: `${rows * ROW}px` }} />;

  useEffect(() => {
    const table = box.current as HTMLElement;
    const [top, room] = [order.indexOf(focus) * ROW, table.clientHeight - 4 * ROW];
    if (top < table.scrollTop - ROW || top > table.scrollTop + room)
      table.scrollTop = top - room / 2;
  }, [main.name]);

  const heading = ([name, label]: Column) => (
    <th
      scope="col"
      data-heading={name}
      data-text={name === "name" ? "Class" : label}
      aria-sort={name !== by ? "none" : sign > 0 ? "ascending" : "descending"}
    >
      <button type="button" class="cl-link" onClick={() => sort([name, name === by ? -sign : 1])}>
        {label}
      </button>
    </th>
  );
  const table = (body: ComponentChildren) => (
    <table>
      <thead>
        <tr>
          {heading(["name", `${names.length.toLocaleString("en")} classes`])}
          {columns.map(heading)}
        </tr>
      </thead>
      <tbody>{body}</tbody>
      <tfoot>
        {Object.entries(averages).map(([kind, trees]) => (
          <tr data-average={kind}>
            <th scope="row">{kind}</th>
            {cells(
              columns,
              (name) => (name in trees ? average(name, trees[name]) : undefined),
              pending || stale,
            )}
          </tr>
        ))}
      </tfoot>
    </table>
  );
  // A long list is drawn only in part, so the file comes from a whole one that is never shown.
  function save() {
    const holder = document.createElement("div");
    render(table(order.map(row)), holder);
    saveTable(holder.firstChild as HTMLTableElement, "Classes");
  }
  return (
    <>
      {kernel.live && <BestForAll />}
      <div class="cl-grid-frame cl-classes-frame">
        {/* biome-ignore lint/a11y/useSemanticElements: reveal.js takes any <section> for a slide */}
        <div
          role="region"
          class="cl-grid-table cl-classes"
          aria-label="Classes"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          tabIndex={0}
          ref={box}
          onScroll={(event) => scroll(Math.round(event.currentTarget.scrollTop / ROW / 20))}
        >
          {table(
            <>
              {gap(first)}
              {drawn.map((at, place) => (at === focus ? row(at) : still[place]))}
              {gap(names.length - first - DRAWN)}
            </>,
          )}
        </div>
        <div class="cl-save">
          <button type="button" aria-label="Save Classes as CSV" onClick={save}>
            CSV
          </button>
        </div>
      </div>
      {!kernel.live && (
        <p class="cl-caption">
          The plots are for {main.name}. Choosing another class needs the running notebook.
        </p>
      )}
    </>
  );
}
