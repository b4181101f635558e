/** The calibration widget's words and tables. */
import { Select } from "../controls/choices";
import { Grid } from "../controls/Grid";
import { exactly, reading } from "../controls/reading";
import { Slider } from "../controls/Slider";
import type { Session } from "../model/session";
import type { Calibration } from "../model/wire";
import { capitalized, pValue, show } from "../plot/format";
import { Figure } from "./Figures";

interface Props {
  s: Session;
  calibration: Calibration;
}

const HEADLINE = [
  ["slope", "Slope", "ratio"],
  ["intercept", "Intercept", "ratio"],
  ["ece", "ECE", "percent"],
] as const;

/** After a repair, the held-out figures, with the raw ones beneath. */
export function CalibrationFigures({ s, calibration: { figures, repairs } }: Props) {
  const repair = repairs[s.traits.method];
  return HEADLINE.map(([name, label, unit]) => (
    <Figure
      key={name}
      name={name}
      label={label}
      unit={unit}
      value={(repair?.figures ?? figures)[name]}
      note={repair && `raw ${show(figures[name], unit)}`}
    />
  ));
}

export function Verdict({ s, calibration: { raw, repairs, errors, figures } }: Props) {
  const { method } = s.traits;
  const repair = repairs[method];
  const wrong = figures.certain_and_wrong;
  return (
    <p class="cl-verdict" data-verdict="calibration">
      {repair && "Raw: "}
      <b>{raw.verdict}.</b>{" "}
      {repair && (
        <>
          {capitalized(method)} recalibration is <b>{repair.change}</b> by Brier score.{" "}
        </>
      )}
      <span class="cl-warning">
        {errors[method]}{" "}
        {wrong > 0 &&
          `Log loss is infinite: ${show(wrong, "count")} ${wrong > 1 ? "rows are" : "row is"} certain and wrong.`}
        {s.traits.base_rate && " Calibration describes the rows as observed."}
      </span>
    </p>
  );
}

/** What the raw probabilities expect on each side of the threshold, and what happened. */
export function Expected({ s }: { s: Session }) {
  const { words, pending } = s;
  const observed = s.now.with({ pos_scale: 1, neg_scale: 1 });
  const row = (label: string, ...names: string[]) => (
    <tr>
      <th scope="row">{label}</th>
      {names.map((name) => (
        <td data-count={name} {...exactly(observed.number(name), pending)}>
          {reading(observed.number(name), "count", pending)}
        </td>
      ))}
    </tr>
  );
  return (
    <Grid
      label="Expected and observed"
      headings={[
        capitalized(words.positives),
        capitalized(words.flagged),
        capitalized(words.passed),
      ]}
    >
      {row("Expected from raw scores", "flagged_expected", "approved_expected")}
      {row("Observed", "tp", "fn")}
    </Grid>
  );
}

function Evidence({ figures }: Pick<Calibration, "figures">) {
  const part = (name: "miscalibration" | "discrimination" | "uncertainty") => (
    <>
      {name} <b>{show(figures[name], "fine")}</b>
    </>
  );
  return (
    <p class="cl-caption cl-evidence">
      Brier = {part("miscalibration")} − {part("discrimination")} + {part("uncertainty")}.
      Spiegelhalter’s test of true probabilities: <b>{pValue(figures.spiegelhalter_p)}</b>.
    </p>
  );
}

const SCORES = [
  ["brier", "Brier score"],
  ["log_loss", "Log loss"],
  ["gini", "Gini"],
] as const;

export function BeforeAndAfter({ s, calibration }: Props) {
  const { method } = s.traits;
  const repair = calibration.repairs[method];
  const row = (label: string, when: 0 | 1) => (
    <tr data-row={when ? "after" : "before"}>
      <th scope="row">{label}</th>
      {SCORES.map(([name]) => {
        const value = repair?.[name][when] ?? (when ? Number.NaN : calibration.figures[name]);
        const pending = when === 1 && !repair && !calibration.errors[method];
        return (
          <td data-column={name} {...exactly(value, pending)}>
            {reading(value, "fine", pending)}
          </td>
        );
      })}
    </tr>
  );
  const atCutoff = s.now.number(method);
  return (
    <>
      <Grid
        label="Before and after"
        headings={[
          "Probabilities",
          ...SCORES.map(([name, label]) =>
            name === "gini" && repair?.measured_on.includes("fold")
              ? `${label} within folds`
              : label,
          ),
        ]}
      >
        {row("Raw", 0)}
        {method !== "raw" && row(capitalized(method), 1)}
      </Grid>
      {method === "raw" && <Evidence figures={calibration.figures} />}
      {repair && (
        <p class="cl-caption cl-two-lines" data-recalibrated {...exactly(atCutoff, s.pending)}>
          {capitalized(repair.measured_on)}. Recalibrated, rows at the cutoff have a probability of{" "}
          <b>{reading(atCutoff, "percent", s.pending)}</b>.
        </p>
      )}
    </>
  );
}

const BIN_COUNTS = [2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50];

export function BinControls({ s }: { s: Session }) {
  const { bins, strategy } = s.traits;
  if (!s.kernel.live || typeof bins !== "number") return null;
  const kinds: [string, string][] = [
    ["quantile", "Equal counts"],
    ["uniform", "Equal widths"],
  ];
  if (s.data.scores || strategy === "grades") kinds.push(["grades", "One per grade"]);
  return (
    <>
      <Select
        label="Kind of bins"
        options={kinds}
        value={strategy}
        onChoose={(kind) => s.set("strategy", kind)}
      />
      {strategy !== "grades" && (
        <Slider
          label="Bins"
          steps={BIN_COUNTS}
          value={bins}
          text={`${bins}`}
          onChange={(count) => s.set("bins", count)}
        />
      )}
    </>
  );
}
