/** The rows behind the cell that was clicked. They come by message, and are kept nowhere. */
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Tabs } from "../../controls/choices";
import type { Cell, Unlabelled } from "../../formulas/printer";
import type { RowsAnswer } from "../../host/schema";
import { parse, show } from "../../plot/format";
import { actionOf } from "../../sentences/rule";
import { useAttention } from "../../state/attention";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { askedUnder, useHost } from "../../state/host";

const SETTLES_MS = 150;
const LONG_TEXT = 28;
const FOLDED_TEXT = 600;

/**
 * A column's fractions to five digits, or to as many as keep them apart from each other and from
 * the `marks`: 0.9999995 is not 1, and 0.2999999 is not the threshold. Tooltips have every digit.
 */
function briefly(texts: string[], marks: number[]): string[] {
  const rounded = (digits: number) =>
    texts.map((text) =>
      /^-?\d{1,3}\.\d{7}/.test(text) ? `${Number(Number(text).toPrecision(digits))}` : text,
    );
  const distinct = (some: string[]) => new Set([...some.map(Number), ...marks]).size;
  let digits = 5;
  while (distinct(rounded(digits)) < distinct(texts) && digits < 17) digits++;
  return rounded(digits);
}

/** A long text starts folded, so that the rows below it can be found. */
function Prose({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const letters = [...text];
  const isLong = letters.length > 1.2 * FOLDED_TEXT;
  return (
    <div class="cl-prose">
      {isLong && !open ? `${letters.slice(0, FOLDED_TEXT).join("")}…` : text}
      {isLong && (
        <button type="button" class="cl-link" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Less" : "Read all"}
        </button>
      )}
    </div>
  );
}

function List({ cell, size }: { cell: Cell | Unlabelled; size: number }) {
  const { scene, words, metric, outdated } = useData();
  const { thresholds, ...numbers } = useDecision().cuts;
  const { traits, kernel } = useHost();
  const { inspect } = useAttention();
  const [order, setOrder] = useState(cell.endsWith("unlabelled") ? "nearest" : "confident");
  const label = metric(cell)?.label ?? `${actionOf(words, cell).heading}, no outcome`;
  const settings = {
    ...askedUnder(traits),
    ...numbers,
    ...(!scene.parts.classes && { thresholds }),
  };
  const list = JSON.stringify([settings, order]);
  const [turned, turn] = useState({ list, start: 0 });
  const start = turned.list === list ? turned.start : 0;
  const [got, setGot] = useState<RowsAnswer & { list: string; start: number }>();
  const waiting = outdated || got?.list !== list || got.start !== start;

  useEffect(() => {
    if (outdated) return;
    let wanted = true;
    async function ask() {
      const reply = await kernel.ask<RowsAnswer>({ ask: "rows", settings, cell, order, start });
      if (wanted) setGot({ ...reply, list, start });
    }
    const timer = setTimeout(ask, got && got.list !== list ? SETTLES_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [list, start, outdated]);

  const scroller = useRef<HTMLDivElement | null>(null);
  useLayoutEffect(() => scroller.current?.scrollTo({ top: 0 }), [got]);

  const { columns = [], rows = [], total = 0, left_out, error } = got ?? {};
  // Long text is what people came to read, so it follows the score, on this page and the later ones.
  const [prose] = useState(new Set<string>());
  for (const row of rows)
    row.forEach((text, at) => void (text.length > LONG_TEXT && prose.add(columns[at])));
  const own = scene.parts.classes ? 3 : 2; // the row, its score and its true class
  const rank = (at: number) => (at < own ? 0 : prose.has(columns[at]) ? 1 : 2);
  const shown = [...columns.keys()].sort((a, b) => rank(a) - rank(b));
  const hasWords = (at: number) => rows.some((row) => row[at] && Number.isNaN(parse(row[at])));
  const looks = columns.map((_, at) =>
    prose.has(columns[at]) ? "cl-prose" : hasWords(at) ? "cl-words" : "",
  );
  const marks = [1, numbers.threshold, numbers.review_threshold ?? 1];
  const briefs = columns.map((_, at) =>
    briefly(
      rows.map((row) => row[at]),
      [...marks, ...Object.values(thresholds ?? {})],
    ),
  );
  const counted = [start + 1, start + rows.length, total].map((count) => show(count, "count"));
  const place = total ? `${counted[0]}–${counted[1]} of ${counted[2]} rows` : "No rows";
  const turner = (label: string, text: string, to: number) => (
    <button
      type="button"
      class="cl-quiet"
      aria-label={label}
      aria-disabled={to < 0 || to >= total}
      onClick={() => to >= 0 && to < total && turn({ list, start: to })}
    >
      {text}
    </button>
  );
  return (
    <div class="cl-drawer cl-cell-rows" data-panel="rows" aria-busy={waiting}>
      <div class="cl-spread">
        <div class="cl-row cl-wrap">
          <b class={`cl-chip cl-${cell}`}>{label}</b>
          <output class={error && !waiting ? "cl-warning" : "cl-faint"}>
            {waiting ? "Waiting for Python…" : (error ?? place)}
          </output>
        </div>
        <div class="cl-row cl-wrap">
          <Tabs
            label="Order of the rows"
            options={[
              ["confident", "Most confident"],
              ["nearest", "Nearest"],
            ]}
            value={order}
            onChoose={setOrder}
          />
          {turner("Previous rows", "‹", start - size)}
          {turner("Next rows", "›", start + size)}
          <button
            type="button"
            class="cl-quiet"
            aria-label="Close the rows"
            onClick={() => inspect(null)}
          >
            ×
          </button>
        </div>
      </div>
      {rows.length > 0 && (
        // Not a Grid, which can be saved as a file.
        // biome-ignore lint/a11y/useSemanticElements: reveal.js takes any <section> for a slide
        <div
          role="region"
          class="cl-grid-table"
          aria-label="Rows"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          tabIndex={0}
          ref={scroller}
          style={{ "--cl-texts": prose.size }}
        >
          <table>
            <thead>
              <tr>
                {shown.map((at) => (
                  <th scope="col">
                    <div class={looks[at]}>{columns[at]}</div>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody key={`${got?.list}${got?.start}`}>
              {rows.map((row, line) => (
                <tr>
                  {shown.map((at) => (
                    <td>
                      {looks[at] === "cl-prose" ? (
                        <Prose text={row[at]} />
                      ) : (
                        <div class={looks[at]} title={looks[at] ? undefined : row[at]}>
                          {looks[at] ? row[at] : briefs[at][line]}
                        </div>
                      )}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {!!left_out && rows.length > 0 && (
        <p class="cl-caption">
          w.rows_in("{cell}") has the other {show(left_out, "count")} columns too.
        </p>
      )}
      {columns[0] === "row" && columns.length === own && (
        <p class="cl-caption">
          To see each row’s columns here, give the widget data=, such as data=X.
        </p>
      )}
    </div>
  );
}

export function CellRows() {
  const size = useData().scene.parts.rows?.a_page;
  const { inspected: cell } = useAttention();
  const { kernel, traits } = useHost();
  const hasBand = useDecision().handles.length > 1;
  const isThere = cell && (hasBand || !cell.startsWith("review"));
  return size && kernel.live && !traits.present && isThere ? (
    <List key={cell} cell={cell} size={size} />
  ) : null;
}
