/** Profit at each threshold, with the range that is nearly as good as the best. */
import { extent, nice } from "d3-array";
import { curveLinear, curveStepAfter } from "d3-shape";
import { useMemo } from "preact/hooks";
import { reading } from "../controls/reading";
import type { Session } from "../model/session";
import { nearestStop } from "../model/stops";
import { Axes } from "../plot/Axes";
import { inFull, show } from "../plot/format";
import { MARGIN, useFrame } from "../plot/frame";
import { pathThrough, Tag } from "../plot/marks";
import { Plot } from "../plot/Plot";
import { linear } from "../plot/scale";
import { PointHandle, useDragAlong } from "./handle";
import { OptimumMarks, useOptima } from "./optima";
import { scoreAxis } from "./shapes";
import { scoreTitle } from "./wording";

export function ProfitPlot({ s, main }: { s: Session; main: boolean }) {
  const { data } = s;
  const { thresholds } = data.stops;
  const { ks, isKS, profit, exact } = useOptima(s);
  const profits = s.stops.column("profit");
  const [worst = 0, most = 0] = useMemo(() => extent(profits), [profits]);
  const ends = [profits[0], profits[profits.length - 1]];
  const nobody = ends[data.higher_is === "positive" ? 1 : 0];
  // A ruinous extreme would flatten the choices that matter, so the curve may leave the plot.
  const atStake = most - Math.min(Math.max(...ends), ks?.there.number("profit") ?? most);
  const least = atStake > 0 ? Math.max(worst, most - 4 * atStake) : worst;
  const room = 0.06 * (most - least) || 1;
  const frame = useFrame(scoreAxis(data), linear(...nice(least, most + room, 8)), {
    ...MARGIN,
    top: 34,
  });
  const best = { best_profit: profit?.there.number("profit") ?? Number.NaN };

  const [backdrop, near] = useMemo(() => {
    const margins = s.stops.with(best).column("near_best_margin");
    const near = thresholds.filter((_, stop) => margins[stop] >= 0);
    const [from, to] = [frame.x(near[0]), frame.x(near[near.length - 1])];
    const floor = frame.y.invert(frame.y.start);
    const inView = profits.map((value, stop) =>
      [-1, 0, 1].some((side) => profits[stop + side] >= floor) ? value : Number.NaN,
    );
    const path = data.scores
      ? pathThrough(
          frame,
          [-Infinity, ...data.scores, Infinity],
          [...inView, inView[inView.length - 1]],
          curveStepAfter,
        )
      : pathThrough(frame, thresholds, inView, curveLinear);
    const drawing = (
      <g>
        {near.length > 0 && (
          <rect
            class="cl-near-best"
            x={from - 1}
            y={frame.y.end}
            width={to - from + 2}
            height={frame.y.start - frame.y.end}
          />
        )}
        {least < 0 && most > 0 && (
          <path class="cl-baseline" d={pathThrough(frame, [-Infinity, Infinity], [0, 0])} />
        )}
        <path class="cl-line cl-main" d={path} />
      </g>
    );
    return [drawing, near] as const;
  }, [frame, s.stops]);

  const x = frame.x(s.threshold);
  const y =
    frame.y(s.pending ? profits[nearestStop(data, s.threshold)] : s.now.number("profit")) ||
    frame.y.start;
  const lost = ks?.there.with(best).number("profit_lost") ?? Number.NaN;

  return (
    <div class="cl-captioned">
      <Plot frame={frame} label="Profit curve" kind="score" drag={useDragAlong(s, frame)}>
        <Axes frame={frame} x={{ label: scoreTitle(s) }} y={s.metric("profit")} />
        {backdrop}
        <OptimumMarks
          s={s}
          frame={frame}
          marks={[
            [ks, isKS ? "KS cutoff" : "Best stop for KS"],
            [profit, exact ? "Most profit" : "Best stop for profit"],
          ]}
        />
        <path class="cl-guide" d={`M${x},${y}V${frame.y.start}`} />
        <Tag
          frame={frame}
          x={x}
          y={y + (y > frame.y.start - 40 ? -26 : 26)}
          text={reading(s.now.number("profit"), "money", s.pending)}
        />
        <PointHandle s={s} main={main} x={x} y={y} />
      </Plot>
      {near.length > 0 && (
        <p class="cl-caption" data-caption="profit">
          {exact ? "The most is " : "The best of the stops is "}
          <b>{show(best.best_profit, "money")}</b>, against {show(nobody, "money")} with nobody{" "}
          {s.words.flagged}; choosing {isKS ? "KS" : "the best stop for KS"} costs{" "}
          <b>{show(lost, "money")}</b>. Shaded, {inFull(near[0])} to {inFull(near[near.length - 1])}
          : within {100 * s.stops.number("near_best")}% of the best.
        </p>
      )}
    </div>
  );
}
