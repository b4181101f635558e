/** Score bands, the riskiest first. Choosing one moves the cutoff to its far edge. */
import { extent, max } from "d3-array";
import { useMemo } from "preact/hooks";
import type { Row } from "../../host/schema";
import { inFull } from "../../plot/format";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { cutFor, isBySegment } from "../../state/lookup";
import { useTable } from "../../state/tables";
import { Table } from "./Table";

const RANKING = ["lift", "ks"];

const farEdge = (row: Row) => row.source?.under as number;

export function GainsTable({ terse }: { terse?: boolean }) {
  const data = useData();
  const { scene, main } = data;
  const { alone, cuts, move } = useDecision();
  const whole = useTable("Gains table");
  const { rows, scopeOf } = whole;
  // Beside the matrix there is room for the money or for the ranking, but not for both.
  const columns = useMemo(
    () => whole.columns.filter(({ key }) => !(terse && scene.has_amounts && RANKING.includes(key))),
    [whole.columns],
  );
  const [worst, reaches] = useMemo(() => {
    const figures = (name: string) => rows.map((row) => scopeOf(row).number(name));
    return [max(figures("band_rate")) || 1, figures("flag_rate")] as const;
  }, [data]);

  // Each band ends where the next starts, so long edges need be given only once.
  const lower = (row: Row) => row.values.lower as number;
  const isBrief =
    terse && !scene.grades && rows.some((row) => lower(row) > -Infinity && inFull(lower(row))[4]);
  const brief = (row: Row) => (lower(row) > -Infinity ? inFull(lower(row)) : "lowest");

  // Under cutoffs by segment, a band between the lowest and the highest is flagged only in part.
  const used = isBySegment(cuts) ? main.pieces.map(([name]) => name) : [null];
  const places = new Set(used.map((segment) => cutFor(cuts, segment)));
  const [least = 0, most = 0] = extent(places, (cut) => alone(cut).number("flag_rate"));
  function look(row: Row) {
    const at = rows.indexOf(row);
    if (reaches[at] <= least) return `cl-flagged${reaches[at] === most ? " cl-last" : ""}`;
    return least < most && (reaches[at - 1] ?? 0) < most ? "cl-partly" : "";
  }

  const table = (
    <Table
      table={{ ...whole, columns }}
      terse={terse}
      heading={isBrief ? "Band from" : undefined}
      look={look}
      onChoose={(row) => move("threshold", farEdge(row))}
      name={(row, label) => (
        <button type="button" class="cl-link" title={label}>
          {isBrief ? brief(row) : label}
        </button>
      )}
      cell={(_, { key }, value) =>
        key === "bad_rate"
          ? { class: "cl-barred", style: { "--cl-share": value / worst || 0 } }
          : undefined
      }
    />
  );
  const { flag } = data.words;
  return isBySegment(cuts) ? (
    <div class="cl-captioned">
      {table}
      <p class="cl-caption">A striped band is {flag.done} in some segments only.</p>
    </div>
  ) : (
    table
  );
}
