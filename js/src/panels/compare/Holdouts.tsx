/** The same policy on other rows. */
import type { SeriesInfo } from "../../host/schema";
import { show } from "../../plot/format";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { isBySegment } from "../../state/lookup";
import { useTable } from "../../state/tables";
import { Swatch } from "../curves/marks";
import { Table } from "../tables/Table";

export function Holdouts() {
  const { scene, main } = useData();
  const { cuts } = useDecision();
  const table = useTable("Holdout");
  const holdouts = scene.series.filter(({ role }) => role === "holdout");
  const lacksSegments = ({ pieces }: SeriesInfo) =>
    isBySegment(cuts) && main.pieces.length > 0 && !pieces.length;
  return (
    <>
      <Table
        table={table}
        name={(row, label) => (
          <>
            <Swatch series={table.seriesOf(row)} />
            &nbsp;{label}
          </>
        )}
      />
      {holdouts.filter(lacksSegments).map(({ name }) => (
        <p class="cl-caption cl-warning">
          {name} has no column of segments, so this policy cannot be counted on it. Give segments=
          as the name of a column that both samples’ data have.
        </p>
      ))}
      {holdouts.map(
        ({ key, name }) =>
          (scene.stops.sums[key].unlabelled_weight as number) > 0 && (
            <p class="cl-caption">
              {name} also has {scene.words.rows} with no outcome yet, which count in its volumes and
              PSI only.
            </p>
          ),
      )}
      {holdouts.map(
        ({ name, shift }) =>
          shift && (
            <p class="cl-caption" data-figure="psi" data-value={shift.psi}>
              {holdouts.length > 1 && `${name}: `}Population stability index{" "}
              <b>{show(shift.psi, "ratio")}</b>, on the first sample’s deciles: {shift.sentence}.
            </p>
          ),
      )}
    </>
  );
}
