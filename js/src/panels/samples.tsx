/** The same threshold on other rows: each segment, and the holdout. */
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Grid } from "../controls/Grid";
import type { Scope } from "../model/formulas";
import { nearestKnown } from "../model/stops";
import type { Figures, Sums } from "../model/wire";
import { inFull, show } from "../plot/format";
import { figureCell, rateCells, rateHeadings, swatch, type TableProps } from "./cells";

const headings = (first: string, props: TableProps) => [
  first,
  "Rows",
  "Base rate",
  "Gini",
  "KS",
  ...rateHeadings(props),
];

interface RowProps extends TableProps {
  name: string;
  figures: Figures;
  sums: Sums;
  scope(sums: Sums): Scope;
  selected?: boolean;
  onClick?(): void;
  children: ComponentChildren;
}

function SampleRow(props: RowProps) {
  const { s, figures, sums, scope } = props;
  const index = nearestKnown(sums, s.index);
  const fixed = useMemo(
    () => (
      <>
        <td>{show(figures.rows, "count")}</td>
        <td>
          {show(
            scope(sums).with({ pos_weight_below: 0, neg_weight_below: 0 }).number("base_rate"),
            "percent",
          )}
        </td>
        {figureCell(figures, "gini")}
        <td>{show(figures.ks, "ratio")}</td>
      </>
    ),
    [figures, scope],
  );
  return (
    <tr
      data-row={props.name}
      class={`${props.selected ? "cl-selected" : ""} ${index === s.index ? "" : "cl-elsewhere"}`}
      onClick={props.onClick}
    >
      <th scope="row">
        {props.children}
        {index !== s.index && (
          <span class="cl-faint">
            {index < 0
              ? " (too few rows on one side)"
              : ` (cut at ${inFull(s.table.thresholds[index])} instead)`}
          </span>
        )}
      </th>
      {fixed}
      {rateCells(props, scope(sums).at(index))}
    </tr>
  );
}

export function Segments(props: TableProps) {
  const { s } = props;
  return (
    <Grid label="Segments" headings={headings("Segment", props)}>
      {s.data.segments.map(({ name, figures }, place) => {
        const selected = name === s.traits.segment;
        const toggle = () => s.set("segment", selected ? null : name);
        return (
          <SampleRow
            {...props}
            name={name}
            figures={figures}
            sums={s.table.segments[place]}
            scope={s.part}
            selected={selected}
            onClick={toggle}
          >
            <button type="button" class="cl-link" aria-pressed={selected}>
              {name}
            </button>
          </SampleRow>
        );
      })}
    </Grid>
  );
}

/** The customary reading of the population stability index. */
const shift = (psi: number) =>
  psi < 0.1
    ? "the scores’ distribution has shifted little (under 0.1)"
    : psi < 0.25
      ? "the scores’ distribution has shifted (over 0.1)"
      : "the scores’ distribution has shifted a lot (over 0.25)";

export function Holdout(props: TableProps) {
  const { s } = props;
  const { holdout, figures } = s.data;
  if (!holdout) return null;
  const ofModel = s.data.rivals.length > 0 && `, ${s.data.name}`;
  return (
    <>
      <Grid label="Holdout" headings={headings("Sample", props)}>
        <SampleRow
          {...props}
          name="First sample"
          figures={figures}
          sums={s.table.main}
          scope={s.sample}
        >
          {swatch("cl-main")} First sample{ofModel}
        </SampleRow>
        <SampleRow
          {...props}
          name="Holdout"
          figures={holdout.figures}
          sums={s.table.holdout as Sums}
          scope={s.sample}
        >
          {swatch("cl-holdout")} Holdout{ofModel}
        </SampleRow>
      </Grid>
      <p class="cl-caption" data-figure="psi" data-value={holdout.psi}>
        Population stability index <b>{show(holdout.psi, "ratio")}</b>, on the first sample’s
        deciles:{" "}
        {Number.isFinite(holdout.psi) ? shift(holdout.psi) : "one of them is empty in the holdout"}.
      </p>
    </>
  );
}
