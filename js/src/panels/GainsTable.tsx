/** Score bands, the riskiest first. Choosing one moves the cutoff to its far edge. */
import { max } from "d3-array";
import { useMemo } from "preact/hooks";
import { Grid } from "../controls/Grid";
import type { Session } from "../model/session";
import { indexIn } from "../model/stops";
import type { Unit } from "../model/wire";
import { capitalized, inFull, show } from "../plot/format";

const COLUMNS: [formula: string, unit: Unit][] = [
  ["band_rows", "count"],
  ["band_positives", "count"],
  ["band_rate", "percent"],
  ["flag_rate", "percent"],
  ["recall", "percent"],
  ["band_lift", "times"],
  ["ks", "ratio"],
];

function bandsOf({ data, stops }: Session) {
  const { edges, stops: table } = data;
  const bounds = [
    0,
    ...Array.from(edges, (edge) => indexIn(table, edge)),
    table.thresholds.length - 1,
  ];
  const longEdges = edges.some((edge) => inFull(edge).length > 4);
  const upward = data.higher_is === "positive";
  const bands = bounds.slice(1).map((upper, band) => {
    const [near, far] = upward ? [upper, bounds[band]] : [bounds[band], upper];
    const before = stops.at(near);
    const scope = stops
      .at(far)
      .with({ tp_before: before.number("tp"), fp_before: before.number("fp") });
    const [low, high] = [edges[band - 1], edges[band]].map(
      (edge) => edge !== undefined && inFull(edge),
    );
    const name =
      low && high ? `${low} to ${high}` : low ? `${low} and up` : high ? `below ${high}` : "all";
    // Each band ends where the next starts, so long edges need be given only once.
    return { name, brief: longEdges ? low || "lowest" : name, far, scope };
  });
  return upward ? bands.reverse() : bands;
}

export function GainsTable({ s, terse }: { s: Session; terse?: boolean }) {
  const { words } = s;
  const bands = useMemo(() => {
    const bands = bandsOf(s);
    const worst = max(bands, (band) => band.scope.number("band_rate")) || 1;
    return bands.map((band) => ({
      ...band,
      cells: COLUMNS.map(([formula, unit]) => {
        const value = band.scope.number(formula);
        const bar = formula === "band_rate" && {
          class: "cl-barred",
          style: { "--cl-share": value / worst || 0 },
        };
        return (
          <td data-column={formula} data-value={value} {...bar}>
            {show(value, unit)}
          </td>
        );
      }),
    }));
  }, [s.stops]);
  const headings = [
    terse && bands[0].brief !== bands[0].name ? "Band from" : "Score",
    "Rows",
    capitalized(words.positives),
    `${capitalized(words.positive)} rate`,
    "Cum. rows",
    `Cum. ${words.positives}`,
    "Lift",
    "KS",
  ];
  const flagged = s.now.number("flag_rate");

  return (
    <Grid label="Gains table" headings={headings}>
      {bands.map(({ name, brief, far, scope, cells }) => {
        const reach = scope.number("flag_rate");
        return (
          <tr
            class={reach === flagged ? "cl-flagged cl-last" : reach < flagged ? "cl-flagged" : ""}
            data-band={name}
            onClick={() => s.moveToStop(far)}
          >
            <th scope="row">
              <button type="button" class="cl-link" title={name}>
                {terse ? brief : name}
              </button>
            </th>
            {cells}
          </tr>
        );
      })}
    </Grid>
  );
}
