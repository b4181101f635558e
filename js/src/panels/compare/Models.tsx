/** Champion and challengers, each held at the flag rates of the model in focus. */
import { useState } from "preact/hooks";
import { exactly, useReading } from "../../controls/reading";
import type { Row, SeriesInfo } from "../../host/schema";
import { cutName, pValue, range, show } from "../../plot/format";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { isBySegment } from "../../state/lookup";
import { useTable } from "../../state/tables";
import { Swatch } from "../curves/marks";
import { CutoffTable } from "../decision/CutoffTable";
import { VerdictLine } from "../decision/VerdictLine";
import { Table } from "../tables/Table";

function SwapSets({ rival }: { rival: SeriesInfo }) {
  const { scene, words } = useData();
  const [{ pending }, read] = [useDecision(), useReading()];
  const { rows, columns, scopeOf } = useTable("Swap sets");
  return rows
    .filter(({ name, texts }) => [name, texts.against].includes(rival.name))
    .map((row) => {
      const scope = scopeOf(row);
      const [, count, rate] = columns.map(({ formula }) => scope.figure(formula));
      // Models that were not scored on the same rows have no swap set.
      return (
        (pending || count.value >= 0) && (
          <p data-swap={row.name} {...exactly(count, pending)}>
            {words.flag.heading} by {row.name} alone: <b>{read(count, "count")}</b> {words.rows}
            {scene.unlabelled > 0 && !scene.estimated && " with an outcome"}
            {count.value > 0 && (
              <>
                , <b {...exactly(rate)}>{read(rate, "percent")}</b> of them {words.positive}
              </>
            )}
            .
          </p>
        )
      );
    });
}

function Comparison({ rival }: { rival: SeriesInfo }) {
  const { scene, hasPayoff } = useData();
  const { current } = scene.parts;
  const { cuts, of, matchedCut } = useDecision();
  const { contrast, name } = rival;
  const matched = Object.keys(cuts.thresholds ?? {}).map((own) => [own, matchedCut(rival, own)]);
  return (
    <div class="cl-caption">
      {current?.model === name
        ? current.by_segment && <p data-running>Today, {current.description}.</p>
        : isBySegment(cuts) && (
            <CutoffTable
              model={rival}
              cuts={{
                ...cuts,
                threshold: of(rival).number("threshold"),
                thresholds: Object.fromEntries(matched),
              }}
            />
          )}
      {hasPayoff && <VerdictLine rival={name} />}
      {contrast && (
        <p data-verdict="models">
          {hasPayoff ? contrast.sentence : <b>{contrast.sentence}</b>} AUC difference{" "}
          {show(contrast.difference, "ratio")} ({range(...contrast.interval, "ratio")}),{" "}
          {pValue(contrast.p_value)}, {contrast.test} test.
        </p>
      )}
      {/* "Against today" lists every move from the model that is running. */}
      {current?.model !== name && <SwapSets rival={rival} />}
    </div>
  );
}

export function Models() {
  const { scene, main } = useData();
  const { set, kernel } = useHost();
  const table = useTable("Models");
  const [chosen, choose] = useState("");
  const rivals = scene.series.filter(({ role }) => role === "rival");
  const against = rivals.find(({ name }) => name === chosen) ?? rivals[0];
  const link = (label: string, text: string, onClick: () => void) => (
    <button type="button" class="cl-link" aria-label={label} onClick={onClick}>
      {text}
    </button>
  );
  const actions = ({ name }: Row) =>
    name === main.name ? (
      <span class="cl-faint">in focus</span>
    ) : (
      <>
        {rivals.length > 1 && link(`Compare with ${name}`, "Compare", () => choose(name))}
        {kernel.live &&
          link(`Focus on ${name}`, "Focus", () => set({ focus: name, _handover: Math.random() }))}
      </>
    );

  return (
    <>
      <Table
        table={table}
        look={({ name }) => (name === against.name && rivals.length > 1 ? "cl-selected" : "")}
        name={(row, label) => (
          <>
            <span style={{ whiteSpace: "nowrap" }}>
              <Swatch series={table.seriesOf(row)} />
              &nbsp;
            </span>
            {label}
          </>
        )}
        cell={(row, { unit }, value) => {
          const { higher_is, grades } = table.seriesOf(row) as SeriesInfo;
          return unit === "cut" && !Number.isNaN(value)
            ? { text: `${higher_is === "positive" ? "≥" : "<"} ${cutName(value, grades)}` }
            : undefined;
        }}
        extras={[{ heading: "Focus", cell: actions }]}
      />
      <Comparison rival={against} />
    </>
  );
}
