/** The rule with its typed thresholds, and a button for each optimum. */

import type { Options } from "../../controls/choices";
import { Select, Toggle } from "../../controls/choices";
import { NumberBox } from "../../controls/NumberBox";
import { cutName, inFull, shortened } from "../../plot/format";
import { clamp } from "../../plot/scale";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import type { CutName } from "../../state/lookup";
import { isBySegment } from "../../state/lookup";
import { useRepair } from "../../state/repair";
import { useSearch } from "../../state/search";
import { nearestStop } from "../../state/stops";

function CutBox({ cut, value }: { cut: CutName; value: number }) {
  const { scene, upward } = useData();
  const { type, move, cuts, segment } = useDecision();
  const label = cut === "threshold" ? "Threshold value" : "Review value";
  const { grades } = scene;
  const other =
    cut === "threshold" ? (segment === null ? cuts.review_threshold : null) : cuts.threshold;
  const isUpper = (cut === "threshold") === upward;
  const crosses = (typed: number) => other !== null && (isUpper ? typed < other : typed > other);
  if (grades) {
    const chosen = clamp(Math.ceil(value), 0, grades.length);
    const options: Options = [...grades.keys(), grades.length]
      .filter((place) => place === chosen || !crosses(place))
      .map((place) => [`${place}`, cutName(place, grades)]);
    const choose = (place: string) => type(cut, Number(place));
    return <Select label={label} options={options} value={`${chosen}`} onChoose={choose} />;
  }
  return (
    <NumberBox
      label={label}
      value={value}
      size={8}
      refuse={(typed) =>
        crosses(typed) &&
        `The two cannot cross. Type ${inFull(other as number)} or ${isUpper ? "more" : "less"}.`
      }
      onCommit={(typed) => (typed === value ? move : type)(cut, typed)}
    />
  );
}

export function Rule({ optima }: { optima: string[] }) {
  const { scene, words, upward, hasPayoff, metric } = useData();
  const { handles, segment, cuts } = useDecision();
  const { found, seek } = useSearch();
  const names = hasPayoff ? [...optima.slice(0, 2), "profit"] : optima;
  const repair = useRepair();
  const subject = scene.grades ? "grade" : repair ? "raw score" : "score";
  return (
    <div class="cl-rule">
      {handles.map(([cut, value], place) => (
        <span key={cut} class="cl-row">
          <span class="cl-rule-words">
            {place ? words.review.order : words.flag.order}{" "}
            {!place && segment !== null && <b class="cl-segment">{shortened(segment, 16)} </b>}
            {!place && segment === null && isBySegment(cuts) && "any other "}
            {place ? `the rest when${repair ? " raw" : ""}` : `when ${subject}`}{" "}
            {upward ? "≥" : "<"}
          </span>
          <CutBox cut={cut} value={value} />
        </span>
      ))}
      <span class="cl-row cl-optima">
        <span class="cl-faint">Best</span>
        {names.map((name) => (
          <button
            type="button"
            data-best={name}
            aria-pressed={
              found?.metric.name === name && !found.limit && !found.only && !found.bySegment
            }
            onClick={() => seek({ metric: metric(name) })}
          >
            {name === "ks" ? "KS" : metric(name).label}
          </button>
        ))}
      </span>
    </div>
  );
}

/** Adds a review band beside the threshold, about a tenth of the rows wide, or removes it. */
export function ReviewToggle() {
  const { scene, stops, upward } = useData();
  const { cuts, adopt } = useDecision();
  const { thresholds } = scene.stops;
  function add() {
    const flagged = stops.column("flag_rate");
    const wanted = flagged[nearestStop(scene, cuts.threshold)] + 0.1;
    const beside = [...thresholds.keys()].filter((stop) =>
      upward ? thresholds[stop] < cuts.threshold : thresholds[stop] > cuts.threshold,
    );
    const cost = (stop: number) =>
      Math.abs(flagged[stop] - wanted) + 0.01 * String(thresholds[stop]).length;
    adopt({
      review_threshold:
        thresholds[beside.toSorted((a, b) => cost(a) - cost(b))[0]] ?? cuts.threshold,
    });
  }
  return (
    <Toggle
      label="Review band"
      on={cuts.review_threshold !== null}
      onToggle={(on) => (on ? add() : adopt({ review_threshold: null }))}
    />
  );
}
