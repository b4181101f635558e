/** The two classes' scores, cut by the thresholds into the outcomes. */

import { bisectLeft } from "d3-array";
import { useMemo } from "preact/hooks";
import type { Cell, Unlabelled } from "../../formulas/printer";
import type { SeriesInfo } from "../../host/schema";
import { Axes } from "../../plot/Axes";
import { cutName, shortened } from "../../plot/format";
import type { Frame } from "../../plot/frame";
import { MARGIN, useFrame } from "../../plot/frame";
import { Tag } from "../../plot/marks";
import { Plot } from "../../plot/Plot";
import { clamp, linear } from "../../plot/scale";
import { useAttention } from "../../state/attention";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { cutFor, isBySegment } from "../../state/lookup";
import { useRepair } from "../../state/repair";
import { LineHandle, useDragAlong } from "./handle";
import { ScoreMarks } from "./marks";
import { isSelected } from "./overlays";
import {
  bars,
  barWidth,
  dots,
  histogram,
  inPrecision,
  outline,
  scoreAxis,
  styleOf,
  zonePaths,
} from "./shapes";

export interface Pair {
  pos: number;
  neg: number;
}

type Side = "pos" | "neg" | "unlabelled";

/** Each side's cells: of the rows let through, reviewed and flagged. */
const CELLS_OF: Record<Side, (Cell | Unlabelled)[]> = {
  pos: ["fn", "review_pos", "tp"],
  neg: ["tn", "review_neg", "fp"],
  unlabelled: ["approved_unlabelled", "reviewed_unlabelled", "flagged_unlabelled"],
};

interface Props {
  /** Two scores to point out. */
  pair?: Pair;
}

/** The rows that are drawn, as groups that each have one cutoff: a segment's name, or null. */
function useLanes(frame: Frame) {
  const { scene, main } = useData();
  const { segment, cuts } = useDecision();
  const { traits } = useHost();
  const selected = scene.series.find((series) => isSelected(series, traits));
  // While a segment's own cutoff is being moved, its rows are the ones to see.
  const [whole, outlined] = segment !== null && selected ? [selected, undefined] : [main, selected];
  const isInPieces = isBySegment(cuts) && whole.pieces.length > 0;
  return useMemo(() => {
    const [{ x, y }, { scores, stops }, style] = [frame, scene, styleOf(scene)];
    const { rows, base_rate } = main.figures;
    const sides: Side[] = rows || !scene.unknown ? ["neg", "pos"] : [];
    if (scene.unlabelled) sides.push("unlabelled");
    const pitch = (y.start - y.end) / sides.length;
    const rare = Math.min(base_rate, 1 - base_rate);
    const groups = isInPieces ? whole.pieces : [[whole.segment, whole.key] as const];
    const lanes = sides.map((side, row) => {
      const lane = { floor: y.end + pitch * (row + 1), height: pitch - 5 };
      const running = (key: string) => stops.sums[key][`${side}_weight_below`] as Float64Array;
      const size = (labelled: number) =>
        side === "unlabelled" ? scene.unlabelled : labelled * rare;
      const shape = (sums: Float64Array[], { figures }: SeriesInfo) =>
        scores && style !== "histogram"
          ? bars(sums, scores, x, lane)
          : histogram(sums, stops.thresholds, x, lane, size(figures.rows));
      const sums = groups.map(([, key]) => running(key));
      const over = outlined && running(outlined.key);
      return {
        side,
        ...lane,
        bars: style === "dots" ? [] : shape(sums, whole),
        dots:
          scores && style === "dots" ? dots(sums, scores, x, lane, rows + scene.unlabelled) : [],
        outlined: outlined && over?.at(-1) ? outline(shape([over], outlined), lane) : undefined,
      };
    });
    return { lanes, groups: groups.map(([name]) => name) };
  }, [scene, frame, whole, outlined, isInPieces]);
}

export function Distributions({ pair }: Props) {
  const { scene, words, upward, settled } = useData();
  const { handles, segment, cuts: policy } = useDecision();
  const { dimmed } = useAttention();
  const { intervals } = useHost().traits;
  const { scores } = scene;
  const style = styleOf(scene);
  const frame = useFrame(scoreAxis(scene), linear(0, 1), {
    ...MARGIN,
    top: 24,
    bottom: 20,
  });
  const { x, y } = frame;
  const { lanes, groups } = useLanes(frame);
  const halfBar = useMemo(
    () => (scores && style === "bars" ? barWidth(scores, x) / 2 + 3 : 0),
    [scene, frame],
  );
  const compared = (threshold: number) => inPrecision(threshold, scene.precision);
  /** A threshold that equals a bar's score is drawn beside the bar, which it does not split. */
  function place(threshold: number) {
    if (!scores || !halfBar || Number.isNaN(threshold)) return x(threshold);
    const above = bisectLeft(scores, compared(threshold));
    const least = above > 0 ? x(scores[above - 1]) + halfBar : x.start;
    const most = above < scores.length ? x(scores[above]) - halfBar : x.end;
    return least < most ? clamp(x(threshold), least, most) : (least + most) / 2;
  }

  const [[, threshold], second] = handles;
  /** A cutoff and its review threshold, ascending. */
  function withReview(cut: number) {
    if (!second) return [cut];
    return upward ? [Math.min(cut, second[1]), cut] : [cut, Math.max(cut, second[1])];
  }
  const cuts = withReview(threshold);
  const groupCuts = groups.map((name) => withReview(cutFor(policy, name)));
  const groupPlaces = groupCuts.map((own) => own.map(place));
  const ordered = <T,>(passed: T, reviewed: T, flagged: T) => {
    const zones = second ? [passed, reviewed, flagged] : [passed, flagged];
    return upward ? zones : zones.reverse();
  };
  const cellsOf = (side: Side) => ordered(...(CELLS_OF[side] as [Cell, Cell, Cell]));
  const zoneOf = ({ score, group }: { score: number; group: number }) =>
    groupCuts[group].filter((cut) => score >= compared(cut)).length;
  const zones = ordered(words.let_pass, words.review, words.flag).map(({ heading }) =>
    shortened(
      heading.replace(/\S+/, (first) => first.toLowerCase()),
      20,
    ),
  );
  const among = segment === null ? "" : ` in ${segment}`;
  const names = {
    pos: words.positives + among,
    neg: words.negatives + among,
    unlabelled: "no outcome",
  };
  const scale = useRepair() ? "raw " : "";
  const tags = cuts.map((cut) => ({
    x: place(cut),
    text: scale + cutName(cut, scene.grades),
    half: 0,
  }));
  for (const tag of tags) tag.half = 3.65 * tag.text.length + 6;
  const [first, last] = [tags[0], tags[tags.length - 1]];
  const overlap = second ? Math.max(0, first.half + last.half - (last.x - first.x)) / 2 : 0;
  [first.x, last.x] = [first.x - overlap, last.x + overlap];
  const [left, right] = [first.x - first.half - 6, last.x + last.half + 6];
  const fits = (text: string, room: number) => room > 6.5 * text.length + 14;
  const pointed = lanes.flatMap(({ side, floor }) =>
    pair && side !== "unlabelled" ? { side, cx: x(pair[side]), cy: floor - 10 } : [],
  );
  const cutoff = settled && intervals && scene.resampled?.cutoff;

  return (
    <Plot frame={frame} label="Score distributions" kind="score" drag={useDragAlong(frame, place)}>
      <Axes frame={frame} x={{ label: "" }} />
      {cutoff && (
        <g data-range="cutoff">
          <rect
            class="cl-range"
            x={place(cutoff[0])}
            y={y.end - 2}
            width={Math.max(2, place(cutoff[1]) - place(cutoff[0]))}
            height={y.start - y.end + 2}
          />
          <path class="cl-cut" d={`M${place(cutoff[0])},${y.start - 4}v4H${place(cutoff[1])}v-4`} />
        </g>
      )}
      {lanes.map((lane) => (
        <g>
          {zonePaths(lane.bars, groupPlaces, lane).map((path, zone) => (
            <g
              class={`cl-region cl-${cellsOf(lane.side)[zone]}${dimmed(cellsOf(lane.side)[zone]) ? " cl-dimmed" : ""}`}
              data-region={cellsOf(lane.side)[zone]}
            >
              <path d={path} />
              {lane.dots
                .filter((dot) => zoneOf(dot) === zone)
                .map((dot) => (
                  <circle class={`cl-ink-${lane.side}`} cx={dot.x} cy={dot.y} r={dot.radius} />
                ))}
            </g>
          ))}
          <path class="cl-baseline" d={`M${x.start},${lane.floor}H${x.end}`} />
          {lane.outlined && <path class="cl-line cl-segment cl-thin" d={lane.outlined} />}
          <text
            class={`cl-label cl-strong cl-ink-${lane.side}`}
            x={2}
            y={
              lane.floor -
              (names[lane.side].length > 10 || lane.side === "unlabelled" ? lane.height - 9 : 3)
            }
            data-full={names[lane.side]}
          >
            {shortened(names[lane.side], 40)}
          </text>
        </g>
      ))}
      <ScoreMarks frame={frame} place={place} band={false} />
      {fits(zones[0], left) && (
        <text class="cl-label cl-end" x={left} y={15}>
          ← {zones[0]}
        </text>
      )}
      {second && fits(zones[1], last.x - first.x - first.half - last.half) && (
        <text class="cl-label cl-middle" x={(first.x + first.half + last.x - last.half) / 2} y={15}>
          {zones[1]}
        </text>
      )}
      {fits(zones[zones.length - 1], frame.width - right) && (
        <text class="cl-label" x={right} y={15}>
          {zones[zones.length - 1]} →
        </text>
      )}
      {handles.map(([cut, value]) => (
        <LineHandle
          key={cut}
          cut={cut}
          main
          x={place(value)}
          y={(y.start + y.end) / 2 + (style === "dots" ? 12 : 0)}
          top={18}
          bottom={y.start}
        />
      ))}
      {tags.map((tag) => (
        <Tag frame={frame} x={tag.x} y={11} text={tag.text} />
      ))}
      {pair && (
        <g class="cl-pair" data-pair>
          <path d={`M${pointed.map(({ cx, cy }) => [cx, cy]).join("L")}`} />
          {pointed.map(({ side, ...place }) => (
            <circle class={`cl-ink-${side}`} {...place} r={8} />
          ))}
        </g>
      )}
    </Plot>
  );
}
