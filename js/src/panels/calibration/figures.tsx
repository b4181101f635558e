/** The calibration widget's words and tables. */

import { Select } from "../../controls/choices";
import { Grid } from "../../controls/Grid";
import { exactly, reading } from "../../controls/reading";
import { Slider } from "../../controls/Slider";
import type { CalibrationPart } from "../../host/schema";
import type { Unit } from "../../plot/format";
import { capitalized, pValue, show } from "../../plot/format";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { useRepair } from "../../state/repair";
import { useTable } from "../../state/tables";
import { Figure } from "../chrome/Figures";
import { Table } from "../tables/Table";

interface Props {
  calibration: CalibrationPart;
}

export const useMethod = () => useHost().traits.method as string;

/** After a repair, the held-out figures. */
export function CalibrationFigures({ calibration: { raw, figures, repairs } }: Props) {
  const repair = repairs[useMethod()];
  const { ece, ece_by_chance } = repair?.curves ?? raw;
  const { scene, main } = useData();
  const { estimated, pooling, weighted } = scene;
  // A file's weights are estimates, and with a small class its fits come from its steps.
  const isRough = estimated || main.figures.doubt > 0;
  return (
    <>
      <Figure
        name="ece"
        label="ECE"
        unit="percent"
        value={{ value: ece, doubt: isRough || (pooling && weighted) ? 0.01 : 0 }}
        note={`chance gives ${show(ece_by_chance, "percent")}`}
      />
      <Figure
        name="slope"
        label="Slope"
        value={{ value: (repair?.figures ?? figures).slope, doubt: isRough ? 0.1 : 0 }}
        note={repair ? `raw ${show(figures.slope, "ratio")}` : "1 if true"}
      />
    </>
  );
}

export const AucVerdict = ({ calibration: { auc_test } }: Props) =>
  auc_test && (
    <span data-verdict="auc">
      {" "}
      {auc_test.verdict}
      {auc_test.p_value >= 0 && ` (${pValue(auc_test.p_value)})`}.
    </span>
  );

export function Verdict({ calibration }: Props) {
  const { verdict, repairs, errors } = calibration;
  const method = useMethod();
  const repair = repairs[method];
  const finding = `${capitalized(verdict.finding)}:`;
  const change = (name: string, unit: Unit) =>
    repair.changes[name].map((score) => show(score, unit)).join(" to ");
  return (
    <p class="cl-verdict" data-verdict="calibration" data-finding={verdict.finding}>
      {repair ? (
        <>
          <b>
            {repair.verdict === "cannot tell"
              ? `Cannot tell whether ${method} recalibration helps:`
              : `${capitalized(method)} recalibration is ${repair.verdict}:`}
          </b>{" "}
          on held-out rows, Brier score {change("brier", "fine")}, Gini {change("gini", "ratio")}.
        </>
      ) : (
        <>
          {verdict.finding === "miscalibrated" ? (
            <b>{`${finding} ${verdict.reason}.`}</b>
          ) : (
            <>
              <b>{finding}</b> {verdict.reason}.
            </>
          )}{" "}
          {verdict.on_average}.
        </>
      )}
      {!calibration.backtest && <AucVerdict calibration={calibration} />}{" "}
      <span class="cl-warning">
        {errors[method]}
        {useHost().traits.base_rate && " Calibration describes the rows as observed."}
      </span>
    </p>
  );
}

/** What the raw probabilities expect on each side of the threshold, and what happened. */
const Expected = () => <Table table={useTable("Expected and observed")} />;

function Evidence({ calibration: { figures, verdict } }: Props) {
  const part = (name: string) => (
    <>
      {name} <b>{show(figures[name], "fine")}</b>
    </>
  );
  const wrong = figures.certain_and_wrong;
  return (
    <p class="cl-caption cl-evidence">
      Raw: the test of level, slope and shape gives <b>{pValue(verdict.p_value)}</b>.{" "}
      <Figure name="intercept" label="Intercept" value={figures.intercept} />
      {"· "}Brier = {part("miscalibration")} − {part("discrimination")} + {part("uncertainty")}.{" "}
      {wrong > 0 && (
        <span class="cl-warning">
          Log loss is infinite: {show(wrong, "count")} {wrong > 1 ? "rows are" : "row is"} certain
          and wrong.
        </span>
      )}
    </p>
  );
}

const SCORES = [
  ["brier", "Brier score"],
  ["log_loss", "Log loss"],
  ["gini", "Gini"],
] as const;

function BeforeAndAfter({ calibration }: Props) {
  const method = useMethod();
  const repair = calibration.repairs[method];
  const row = (label: string, when: 0 | 1) => (
    <tr data-row={when ? "after" : "before"}>
      <th scope="row">{label}</th>
      {SCORES.map(([name]) => {
        const value =
          repair?.changes[name][when] ?? (when ? Number.NaN : calibration.figures[name]);
        const pending = when === 1 && !repair && !calibration.errors[method];
        return (
          <td data-column={name} {...exactly(value, pending)}>
            {reading(value, "fine", pending)}
          </td>
        );
      })}
    </tr>
  );
  const [[, threshold]] = useDecision().handles;
  const map = useRepair();
  const [atCutoff, pending] = [map?.at(threshold) ?? Number.NaN, !!map?.awaits(threshold)];
  return (
    <>
      <Grid
        label="Before and after"
        headings={[
          "Probabilities",
          ...SCORES.map(([name, label]) =>
            name === "gini" && repair?.cross_fitted ? `${label} within folds` : label,
          ),
        ]}
      >
        {row("Raw", 0)}
        {method !== "raw" && row(capitalized(method), 1)}
      </Grid>
      {repair && (
        <p class="cl-caption" data-recalibrated {...exactly(atCutoff, pending)}>
          {capitalized(repair.measured_on)}. Recalibrated, rows at the cutoff have a probability of{" "}
          <b>{reading(atCutoff, "percent", pending)}</b>.
        </p>
      )}
    </>
  );
}

/** What the drawer holds. */
export const CalibrationDetails = ({ calibration }: Props) => (
  <div class="cl-stack">
    <div class="cl-gallery">
      <div class="cl-stack">
        <BeforeAndAfter calibration={calibration} />
      </div>
      <Expected />
    </div>
    <Evidence calibration={calibration} />
  </div>
);

const BIN_COUNTS = [2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50];

export function BinControls() {
  const { traits, set, kernel } = useHost();
  const { scores } = useData().scene;
  const [bins, strategy] = [traits.bins, traits.strategy as string];
  if (!kernel.live || typeof bins !== "number") return null;
  const kinds: [string, string][] = [
    ["quantile", "Equal counts"],
    ["uniform", "Equal widths"],
  ];
  if (scores || strategy === "grades") kinds.push(["grades", "One per grade"]);
  return (
    <>
      <Select
        label="Kind of bins"
        options={kinds}
        value={strategy}
        onChoose={(kind) => set({ strategy: kind })}
      />
      {strategy !== "grades" && (
        <Slider
          label="Bins"
          steps={BIN_COUNTS}
          value={bins}
          text={`${bins}`}
          onChange={(count) => set({ bins: count })}
        />
      )}
    </>
  );
}
