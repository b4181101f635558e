/** A diagnostic test's figures with their intervals, as a clinical paper sets them out. */
import { reading } from "../../controls/reading";
import type { Scope } from "../../formulas/scope";
import type { Row, Scene } from "../../host/schema";
import type { Unit } from "../../plot/format";
import { range } from "../../plot/format";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useTable } from "../../state/tables";
import { Table } from "../tables/Table";

export const ACCURACY = "Test accuracy";

/** The table's row for a metric, if the table is there. */
export const reportedRow = (scene: Scene, metric: string) =>
  scene.tables.find(({ name }) => name === ACCURACY)?.rows.find(({ texts }) => texts.of === metric);

const unitOf = (row: Row): Unit => (row.name.startsWith("lr_") ? "rough" : "percent");

/** A file places the interval of a chosen cutoff from its steps, not from the rows. */
function useIntervalText() {
  const { scene } = useData();
  const { pending } = useDecision();
  return (row: Row, scope: Scope) => {
    const [low, high] = [scope.figure("low"), scope.figure("high")];
    if (pending || !(low.value >= 0)) return pending ? "…" : "–";
    const fromSteps = scene.pooling && !scene.complete && scope.number("is_as_chosen");
    const mark = low.doubt || high.doubt || fromSteps ? "≈" : "";
    return mark + range(low.value, high.value, unitOf(row));
  };
}

/** For a metric's tile, which must not show another interval than the table's. */
export function ReportedInterval({ row }: { row: Row }) {
  const scope = useTable(ACCURACY).scopeOf(row);
  return (
    <span class="cl-faint" data-interval={`${scope.number("low")} ${scope.number("high")}`}>
      {useIntervalText()(row, scope)}
    </span>
  );
}

function Bar({ scope }: { scope: Scope }) {
  const [low, value, high] = ["low", "value", "high"].map((end) => `${100 * scope.number(end)}%`);
  return (
    <svg aria-hidden="true">
      <line class="cl-track" x2="100%" y1="50%" y2="50%" />
      <line class="cl-span" x1={low} x2={high} y1="50%" y2="50%" />
      <circle cx={value} cy="50%" r={3.5} />
    </svg>
  );
}

export function Accuracy() {
  const table = useTable(ACCURACY);
  const { pending } = useDecision();
  const intervalText = useIntervalText();
  const isDrawn = (row: Row, scope: Scope) =>
    !pending && unitOf(row) === "percent" && scope.number("value") + scope.number("low") >= 0;
  return (
    <div class="cl-stack cl-accuracy">
      <Table
        table={table}
        cell={(row) => ({
          text: reading(table.scopeOf(row).figure("value"), unitOf(row), pending),
          "data-unit": unitOf(row),
        })}
        extras={[
          { heading: "95% interval", label: "95% interval", class: "cl-range", cell: intervalText },
          {
            heading: "0 to 100%",
            class: "cl-gauge",
            cell: (row, scope) => isDrawn(row, scope) && <Bar scope={scope} />,
          },
        ]}
      />
      <p class="cl-caption" data-accuracy-note>
        {table.scopeOf(table.rows[0]).number("is_as_chosen")
          ? "The intervals allow for the cutoff having been chosen here, to meet the goal."
          : "The intervals treat the cutoff as set beforehand."}
      </p>
    </div>
  );
}
