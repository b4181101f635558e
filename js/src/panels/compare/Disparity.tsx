/** Who is affected: each segment's approval rate over the reference's, and its error rates. */

import { Select } from "../../controls/choices";
import type { Scope } from "../../formulas/scope";
import type { Row } from "../../host/schema";
import { range } from "../../plot/format";
import { clamp } from "../../plot/scale";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";
import { useTable } from "../../state/tables";
import { Table } from "../tables/Table";
import { ColumnChoice } from "./Segments";

const FOUR_FIFTHS = 0.8;
const [LEAST, MOST] = [0.4, 1.6];

const across = (ratio: number) =>
  `${(100 * (clamp(ratio, LEAST, MOST) - LEAST)) / (MOST - LEAST)}%`;

function Ratio({ ratio, low, high }: { ratio: number; low: number; high: number }) {
  return (
    <svg class="cl-ratio" aria-hidden="true">
      <line class="cl-baseline" x1={across(1)} x2={across(1)} y1="0" y2="100%" />
      <line
        class="cl-line cl-chance"
        x1={across(FOUR_FIFTHS)}
        x2={across(FOUR_FIFTHS)}
        y1="0"
        y2="100%"
      />
      {low >= 0 && (
        <line
          class="cl-ratio-interval"
          x1={across(low)}
          x2={across(high >= 0 ? high : MOST)}
          y1="50%"
          y2="50%"
        />
      )}
      {ratio >= 0 && (
        <circle
          class={ratio < LEAST || ratio > MOST ? "cl-beyond" : ""}
          cx={across(ratio)}
          cy="50%"
          r={4.5}
        />
      )}
    </svg>
  );
}

const RatioAxis = () => (
  <svg class="cl-ratio" aria-label="Ratio, with the four-fifths line" role="img">
    {[0.5, FOUR_FIFTHS, 1, 1.25, 1.5].map((tick) => (
      <text class="cl-middle" x={across(tick)} y="80%">
        {tick === FOUR_FIFTHS ? "4/5" : tick}
      </text>
    ))}
  </svg>
);

export function Disparity() {
  const { metric } = useData();
  const { traits, set } = useHost();
  const table = useTable("Who is affected");
  const reference = table.reference as Row;
  const column = /^[-\d.]+$|^(True|False)$/.test(reference.name) ? traits.segment_by : "";
  const ends = (row: Row, scope: Scope) =>
    ["low", "high"].map((end) =>
      row === reference ? Number.NaN : scope.number(`approval_ratio_${end}`),
    );

  function picture(row: Row, scope: Scope) {
    const [[low, high], { value, doubt }] = [ends(row, scope), scope.figure("approval_ratio")];
    return !Number.isNaN(doubt) && <Ratio ratio={value} low={low} high={high} />;
  }

  function interval(row: Row, scope: Scope) {
    const [[low, high], { doubt }] = [ends(row, scope), scope.figure("approval_ratio")];
    const text = low + doubt >= 0 && (doubt ? "≈" : "") + range(low, high, "rough");
    return <div class="cl-faint">{row === reference ? "reference" : text}</div>;
  }

  return (
    <>
      <div class="cl-row cl-wrap cl-table-tools">
        <ColumnChoice />
        Against {column}
        <Select
          label="Reference segment"
          options={table.rows.map(({ name }) => [name, name])}
          value={reference.name}
          onChoose={(name) => set({ reference: name })}
        />
      </div>
      <Table
        table={table}
        extras={[
          {
            before: "approval_ratio",
            heading: <RatioAxis />,
            class: "cl-ratio-cell",
            cell: picture,
          },
          {
            before: table.columns[1].key,
            heading: "95% interval",
            label: "95% interval",
            class: "cl-live",
            cell: interval,
          },
        ]}
      />
      <p class="cl-caption">
        Each segment’s {metric("approval_rate").label.toLowerCase()} over that of {column}{" "}
        {reference.name}. The dashed line is at four fifths.
      </p>
    </>
  );
}
