/** Each rating grade's predicted rate against what happened. */

import { Grid } from "../../controls/Grid";
import { exactly, reading } from "../../controls/reading";
import type { BackTestInfo, CalibrationPart } from "../../host/schema";
import type { Unit } from "../../plot/format";
import { capitalized, range } from "../../plot/format";
import { makeScale } from "../../plot/scale";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";
import { AucVerdict } from "./figures";

/** A shape and a word, so that colour is never needed. */
const SHAPES: Record<string, string> = {
  green: "M1,6a5,5 0 1 0 10,0a5,5 0 1 0 -10,0",
  amber: "M6,0.5L12,11H0Z",
  red: "M1,1h10v10H1Z",
};

/** A file knows uneven weights only roughly, and so any share or mean that they weigh. */
function useWeighed() {
  const { pooling, weighted } = useData().scene;
  return (value: number) => ({ value, doubt: pooling && weighted ? value / 50 : 0 });
}

function Row({ test, row }: { test: BackTestInfo; row: number }) {
  const { grades, lights, columns, axis } = test;
  const at = (name: string) => columns[name][row];
  const scale = makeScale(axis, 3, 97);
  const x = (name: string) => `${scale(at(name))}%`;
  // In a file, a grade's positives may be an estimate, and so is all that follows from them.
  const doubt = test.doubts[row];
  const doubts: Record<string, number> = {
    positives: doubt,
    observed: doubt / at("rows"),
    predicted: useWeighed()(at("predicted")).doubt,
  };
  const cell = (name: string, unit: Unit) => {
    const figure = { value: at(name), doubt: doubts[name] ?? 0 };
    return (
      <td data-column={name} {...exactly(figure)}>
        {reading(figure, unit, false)}
      </td>
    );
  };
  const chance = (name: string) => {
    const figure = { value: at(name), doubt: doubt && 0.3 * at(name) };
    return (
      <td data-column={name} {...exactly(figure)}>
        {at(name) < 0.001 ? "< 0.001" : reading(figure, "ratio", false)}
      </td>
    );
  };
  return (
    <tr data-row={grades[row]} data-light={lights[row]}>
      <th scope="row">{grades[row]}</th>
      <td class="cl-light">
        <svg viewBox="0 0 12 12" aria-hidden="true">
          <path d={SHAPES[lights[row].split(" ")[0]]} />
        </svg>
        {capitalized(lights[row])}
      </td>
      {cell("rows", "count")}
      {cell("positives", "count")}
      {cell("predicted", "percent")}
      {cell("observed", "percent")}
      <td data-column="interval" data-interval={`${at("low")} ${at("high")}`}>
        {doubt > 0 && "≈"}
        {range(at("low"), at("high"), "percent")}
      </td>
      <td class="cl-gauge">
        <svg aria-hidden="true">
          {lights[row] && <line class="cl-span" x1={x("low")} x2={x("high")} y1="50%" y2="50%" />}
          <line x1={x("predicted")} x2={x("predicted")} y2="100%" />
          {at("observed") > 0 && <circle cx={x("observed")} cy="50%" r={3.5} />}
        </svg>
      </td>
      {chance("jeffreys_p")}
      {chance("binomial_p")}
      {chance("adjusted_p")}
    </tr>
  );
}

export function BackTest({ calibration }: { calibration: CalibrationPart }) {
  const { words } = useData();
  const { traits } = useHost();
  const [test, weighed] = [calibration.backtest, useWeighed()];
  if (!test) return null;
  const [largest, share] = test.largest;
  return (
    <div class="cl-stack cl-backtest">
      <p class="cl-verdict" data-verdict="backtest">
        <b>{test.verdict[0]}</b> {test.verdict[1]}
        <AucVerdict calibration={calibration} />
      </p>
      <Grid
        label="Back-test"
        headings={[
          "Grade",
          "Light",
          capitalized(words.rows),
          capitalized(words.positives),
          "Predicted",
          "Observed",
          "95% interval",
          "| predicted, ● observed (log scale)",
          "Jeffreys p",
          "Binomial p",
          "Adjusted p",
        ]}
      >
        {test.grades.map((_, row) => (
          <Row test={test} row={row} />
        ))}
      </Grid>
      <p class="cl-caption">
        Concentration{" "}
        <b data-figure="concentration" {...exactly(weighed(test.concentration))}>
          {reading(weighed(test.concentration), "ratio", false)}
        </b>{" "}
        (normalised Herfindahl index{test.empty > 0 && `, counting ${test.empty} empty`}), from 0
        for even grades to 1; the largest, {largest}, holds{" "}
        {reading(weighed(share), "percent", false)}. The light follows the one-sided binomial test,
        adjusted for the number of grades by Holm’s method: amber at 0.05 or less, red at 0.01. A
        hollow light is a grade that passes this but fails the Jeffreys test alone. Green means only
        that no excess was shown. Intervals are Clopper–Pearson’s
        {calibration.auc_test && ", and AUC has DeLong’s test"}.
        {traits.base_rate && " The back-test describes the rows as observed."}
      </p>
    </div>
  );
}
