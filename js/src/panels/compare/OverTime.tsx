/** The policy period by period, as charts or as a table. */

import { extent, median } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { Select, Toggle } from "../../controls/choices";
import { reading } from "../../controls/reading";
import type { Column, PeriodsPart } from "../../host/schema";
import type { Unit } from "../../plot/format";
import { capitalized, range, show } from "../../plot/format";
import { stretch } from "../../sentences/history";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { useTable } from "../../state/tables";
import { Table } from "../tables/Table";
import { lineOf, PeriodChart } from "./PeriodChart";
import { PeriodFindings } from "./PeriodFindings";
import type { Period, Track } from "./periods";
import { usePeriods } from "./periods";

type Figure = [key: string, track: Track];

const USUAL_PSI_LIMIT = 0.1;

/** Room for a figure in all but the tiniest periods, whose noise would flatten the others. */
function spread(values: Float64Array, sizes: Float64Array, periods: Period[], mark: string) {
  const usual = median(sizes.filter(Boolean)) ?? 0;
  const telling = values.filter((_, i) => sizes[i] > usual / 8 || periods[i].marks.includes(mark));
  const [low = 0, high = 0] = extent(telling);
  return [Math.min(low, 0) * 1.2, high * 1.2];
}

/** The next of 1, 2, 5, 10 and so on, so that a drag seldom changes a scale. */
function roundedUp(size: number) {
  const power = 10 ** Math.floor(Math.log10(size));
  return size && power * ([1, 2, 5].find((times) => times * power >= size) ?? 10);
}

function Key({ periods, part, waits }: { periods: Period[]; part: PeriodsPart; waits: boolean }) {
  const { rows } = useData().words;
  const { unit, psi_limit: limit, baseline } = part;
  const ringed = periods.some(
    (p) => p.place !== null && (p.row.values.psi as number) > limit && !p.marks.includes("psi"),
  );
  const unplaced = periods.find(({ place }) => place === null);
  const isWhole = periods.every(({ place, isBaseline }) => isBaseline || place === null);
  return (
    <p class="cl-caption" data-key="periods">
      PSI compares a {unit}’s scores with those of{" "}
      {isWhole ? `all ${unit}s` : `the baseline, ${stretch(...baseline)}`}, and a change counts only
      above {limit}.{ringed && " ○ is above it, but not a clear change."}
      {part.findings.length > 0 && " ◆ marks a change."} Shading along a line gives 95% intervals.
      {waits && ` Pale bars are ${rows} with no outcome.`}
      {unplaced &&
        ` ${capitalized(rows)} with no ${unit}, not charted: ${show(unplaced.row.values.rows as number, "count")}.`}
    </p>
  );
}

export function OverTime() {
  const { scene } = useData();
  const part = scene.parts.periods as PeriodsPart;
  const { traits, set } = useHost();
  const { pending } = useDecision();
  const table = useTable("Over time");
  const { periods, rate, rows, labelled, base_rate, gini, psi } = usePeriods(table);
  const { unit, psi_limit: limit } = part;
  const [pointed, point] = useState<string | undefined>(undefined);
  const [asTable, setAsTable] = useState(false);
  const selected = periods.find(({ series }) => series.name === traits.selected_period);
  const shown = periods.find(({ row }) => row.name === pointed) ?? selected;
  const select = (period?: Period) =>
    set({ selected_period: period && period !== selected ? period.series.name : null });

  const foundIn = (measure: string) => part.findings.filter((own) => own.measure === measure);
  const [volume, base, ranking, stability] = Object.entries({ rows, base_rate, gini, psi });

  const [choice, findings, key, tops] = useMemo(
    () => [
      <Select
        label="Period to overlay"
        options={[
          ["", `Overlay a ${unit}…`],
          ...periods.map(({ series: { name } }): [string, string] => [name, name]),
        ]}
        value={selected?.series.name ?? ""}
        onChoose={(name) => set({ selected_period: name || null })}
      />,
      <PeriodFindings part={part} />,
      <Key periods={periods} part={part} waits={rows[0].some((all, i) => all > labelled[i])} />,
      {
        rows: extent(rows[0].filter((_, i) => periods[i].place !== null))[1] ?? 1,
        base: spread(base_rate[0], labelled, periods, "base_rate")[1] || 1,
        gini: spread(gini[0], labelled, periods, "gini"),
        psi: spread(psi[0], rows[0], periods, "psi")[1],
      },
    ],
    [base_rate, selected, part],
  );
  function chart([key, [, low, high]]: Figure, top: number, bottom = 0) {
    const column = table.view.columns.find((each) => each.key === key) as Column;
    const [title, kind, i] = [column.label, column.unit as Unit, periods.indexOf(shown as Period)];
    const value = shown ? table.scopeOf(shown.row, !column.moves).figure(column.formula) : null;
    const [from, to] = [low?.[i] as number, high?.[i] as number];
    const within = from <= to && !value?.doubt ? ` (${range(from, to, kind)})` : "";
    return {
      column: key,
      title,
      unit: kind,
      domain: [bottom, top] as [number, number],
      periods,
      shown,
      readings: value
        ? [within, ""].map((more) => reading(value, kind, pending && column.moves) + more)
        : undefined,
      fixedFor: base_rate,
      onPoint: (period?: Period) => point(period?.row.name),
      onSelect: select,
    };
  }
  function moving(name: string) {
    const track = rate(name);
    const isCharted = (value: number, i: number) =>
      Number.isFinite(value) && periods[i].place !== null;
    const [least = 0, most = 0] = extent(track[0].filter(isCharted));
    const steady: Record<string, number> = { approval_rate: 1 };
    if (base_rate[0].some(Number.isFinite)) steady.bad_rate = tops.base;
    const bottom = least < 0 ? -roundedUp(-least) : 0;
    const top = steady[name] ?? (roundedUp(Math.max(most, 0)) || (bottom ? 0 : 1));
    return (
      <PeriodChart
        key={name}
        {...chart([name, track], top, bottom)}
        moving={(draw) => lineOf(draw, track, "cl-moving")}
      />
    );
  }

  return (
    <>
      {findings}
      <div class="cl-row cl-wrap cl-table-tools">
        {choice}
        <Toggle label="Table" on={asTable} onToggle={setAsTable} />
      </div>
      {asTable ? (
        <Table
          table={table}
          look={(row) => (row === selected?.row ? "cl-selected" : "")}
          onChoose={(row) => select(periods.find((period) => period.row === row))}
          cell={(row, { unit }) =>
            unit === "text"
              ? { text: row.texts.departs_in?.replace(/\w+/g, (mark) => part.marks[mark]) ?? "" }
              : undefined
          }
        />
      ) : (
        <div class="cl-periods">
          {part.charts.map(moving)}
          <PeriodChart
            {...chart(volume, tops.rows)}
            fixed={(draw) => (
              <g class="cl-before">
                <path class="cl-period-band" d={draw.boxes(null, rows[0], 0.8)} />
                <path class="cl-period-bars" d={draw.boxes(null, labelled, 0.8)} />
              </g>
            )}
          />
          <PeriodChart
            {...chart(base, tops.base)}
            fixed={(draw) => lineOf(draw, base_rate, "cl-main", foundIn("base_rate"))}
          />
          <PeriodChart
            {...chart(ranking, Math.min(tops.gini[1], 1) || 1, tops.gini[0])}
            fixed={(draw) => lineOf(draw, gini, "cl-main", foundIn("gini"))}
          />
          <PeriodChart
            {...chart(stability, Math.max(tops.psi, 1.2 * USUAL_PSI_LIMIT))}
            namesBaseline
            fixed={(draw, { x, y }) => (
              <>
                <path class="cl-line cl-chance" d={`M${x.start},${y(limit)}H${x.end}`} />
                {lineOf(draw, psi, "cl-main", foundIn("psi"))}
                <path class="cl-period-rings" d={draw.rings(psi[0], "psi", limit)} />
              </>
            )}
          />
        </div>
      )}
      {key}
    </>
  );
}
