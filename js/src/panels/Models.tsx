/** Champion and challengers, each held at the flag rate of the model in focus. */
import { useState } from "preact/hooks";
import { Grid } from "../controls/Grid";
import { exactly, reading } from "../controls/reading";
import type { Session } from "../model/session";
import { nearestKnown } from "../model/stops";
import { inFull, pValue, range, show } from "../plot/format";
import { figureCell, rateCells, rateHeadings, swatch, type TableProps } from "./cells";
import { modelLook } from "./overlays";

function Verdict({ s, place }: { s: Session; place: number }) {
  const { data, words } = s;
  const rival = data.rivals[place];
  const names = [data.name, rival.name];
  return (
    <div class="cl-caption">
      <p data-verdict="models">
        <b>{rival.sentence}</b> AUC difference {show(rival.difference, "ratio")} (
        {range(...rival.interval, "ratio")}), {pValue(rival.p_value)}, {rival.test} test.
      </p>
      {s.table.rivals[place].swaps.map((swap, side) => {
        const scope = s.part(swap).at(s.index);
        const [rows, rate] = [scope.number("swap_rows"), scope.number("swap_rate")];
        return (
          <p data-swap={names[side]} {...exactly(rows, s.pending)}>
            Only {names[side]} would {words.flag}{" "}
            {Number.isNaN(rows) && !s.pending ? (
              "rows that this file does not describe"
            ) : (
              <>
                <b>{reading(rows, "count", s.pending)}</b> rows
              </>
            )}
            {rows > 0 && (
              <>
                , <b>{show(rate, "percent")}</b> of them {words.positive}
              </>
            )}
            .
          </p>
        );
      })}
    </div>
  );
}

export function Models(props: TableProps) {
  const { s } = props;
  const { data } = s;
  const [chosen, choose] = useState("");
  const against = Math.max(
    0,
    data.rivals.findIndex((rival) => rival.name === chosen),
  );

  function row(name: string) {
    const place = data.rivals.findIndex((rival) => rival.name === name);
    const rival = data.rivals[place];
    const sums = s.table.rivals[place]?.sums;
    const index = rival ? nearestKnown(sums, s.index) : s.index;
    const scope = rival ? s.sample(sums, rival.higher_is).at(index) : s.now;
    const threshold = rival ? scope.number("threshold") : s.threshold;
    const { figures, higher_is } = rival ?? data;
    return (
      <tr data-row={name} class={place === against && data.rivals.length > 1 ? "cl-selected" : ""}>
        <th scope="row">
          {swatch(modelLook(s, name))} {name}
          {index !== s.index && (
            <span class="cl-faint">
              {index < 0 ? " (differs by too few rows)" : " (a stop nearby)"}
            </span>
          )}
        </th>
        {figureCell(figures, "auc")}
        <td>{show(figures.ks, "ratio")}</td>
        <td class="cl-live" data-column="threshold" {...exactly(threshold, s.pending)}>
          {Number.isNaN(threshold)
            ? reading(threshold, "number", s.pending)
            : `${higher_is === "positive" ? "≥" : "<"} ${inFull(threshold)}`}
        </td>
        {rateCells(props, scope)}
        <td class="cl-actions">
          {!rival && <span class="cl-faint">in focus</span>}
          {rival && data.rivals.length > 1 && (
            <button
              type="button"
              class="cl-link"
              aria-label={`Compare with ${name}`}
              onClick={() => choose(name)}
            >
              Compare
            </button>
          )}
          {rival && s.kernel.live && (
            <button
              type="button"
              class="cl-link"
              aria-label={`Focus on ${name}`}
              onClick={() => s.set("focus", name)}
            >
              Focus
            </button>
          )}
        </td>
      </tr>
    );
  }

  return (
    <>
      <Grid
        label="Models"
        headings={["Model", "AUC", "KS", "Threshold", ...rateHeadings(props), "Focus"]}
      >
        {data.models.map(row)}
      </Grid>
      <Verdict s={s} place={against} />
    </>
  );
}
