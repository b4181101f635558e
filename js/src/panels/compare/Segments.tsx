/** The policy in each segment, and each one's own cutoff. */

import { Select, Toggle } from "../../controls/choices";
import type { Row } from "../../host/schema";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { hasOwn } from "../../state/lookup";
import { useSearch } from "../../state/search";
import { useTable } from "../../state/tables";
import { Table } from "../tables/Table";

export function ColumnChoice() {
  const { traits, set } = useHost();
  const columns = [
    ...new Set(
      useData().scene.series.flatMap(({ role, partition }) =>
        role === "segment" ? partition : [],
      ),
    ),
  ];
  return (
    columns.length > 1 && (
      <span class="cl-row">
        By
        <Select
          label="Column of segments"
          options={columns.map((name) => [name, name])}
          value={traits.segment_by ?? ""}
          onChoose={(segment_by) => set({ segment_by, segment: null })}
        />
      </span>
    )
  );
}

function CutoffTools() {
  const { hasPayoff, metric } = useData();
  const { cuts, segment, adopt } = useDecision();
  const { seek } = useSearch();
  const { kernel } = useHost();
  const own = cuts.thresholds;
  return (
    <>
      {kernel.live && (
        <Toggle
          label="A cutoff for each"
          on={!!own}
          onToggle={(on) => adopt({ thresholds: on ? {} : null })}
        />
      )}
      {own && hasPayoff && (
        <button type="button" onClick={() => seek({ metric: metric("profit"), bySegment: true })}>
          Most profitable for each
        </button>
      )}
      {own && segment !== null && Object.hasOwn(own, segment) && (
        <button
          type="button"
          onClick={() =>
            adopt({
              thresholds: Object.fromEntries(
                Object.entries(own).filter(([name]) => name !== segment),
              ),
            })
          }
        >
          Use the common cutoff
        </button>
      )}
      {own && segment === null && (
        <span class="cl-caption">Select a segment to drag its own cutoff.</span>
      )}
    </>
  );
}

export function Segments() {
  const { traits, set } = useHost();
  const { cuts } = useDecision();
  const table = useTable("Segments");
  const isSelected = ({ name }: Row) => name === traits.segment;
  return (
    <>
      <div class="cl-row cl-wrap cl-table-tools">
        <ColumnChoice />
        {table.view.columns.some(({ unit }) => unit === "cut") && <CutoffTools />}
      </div>
      <Table
        table={table}
        look={(row) => (isSelected(row) ? "cl-selected" : "")}
        onChoose={(row) => set({ segment: isSelected(row) ? null : row.name })}
        name={(row, label) => (
          <button type="button" class="cl-link" aria-pressed={isSelected(row)}>
            {label}
          </button>
        )}
        cell={({ name }, { unit }) =>
          unit === "cut" && !hasOwn(cuts, name) ? { class: "cl-live cl-common" } : undefined
        }
      />
    </>
  );
}
