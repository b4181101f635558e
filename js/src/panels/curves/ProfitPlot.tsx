/** Profit at each threshold, with the range that is nearly as good as the best. */

import { extent, nice } from "d3-array";
import { useMemo } from "preact/hooks";
import { exactly, useReading } from "../../controls/reading";
import type { Figure } from "../../formulas/scope";
import { Axes } from "../../plot/Axes";
import { cutName, roughly } from "../../plot/format";
import { MARGIN, useFrame, within } from "../../plot/frame";
import { Clipped, pathThrough, Tag } from "../../plot/marks";
import { Plot } from "../../plot/Plot";
import { linear } from "../../plot/scale";
import { useCurrent } from "../../state/current";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useRepair } from "../../state/repair";
import { indexIn } from "../../state/stops";
import type { ViewProps } from "./CurvePlot";
import { PointHandles, useDragAlong, useNear, useSteady } from "./handle";
import { alongScores } from "./LinesPlot";
import { ScoreMarks, TodayPoint } from "./marks";
import type { Optimum } from "./optima";
import { isWidestOfAll, OptimumMarks, useOptima } from "./optima";
import { scoreAxis, scoreTitle } from "./shapes";

/** The unbroken run of stops around the best one in which each is nearly as good. */
function nearBest(margins: Float64Array, best: number): [number, number] {
  let [from, to] = [best, best];
  while (margins[from - 1] >= 0) from--;
  while (margins[to + 1] >= 0) to++;
  return [from, to];
}

/** The errors of two estimates at different cutoffs do not cancel. */
function shortfall(best: Optimum, other: Optimum): Figure {
  const [most, less] = [best, other].map(({ there }) => there.figure("profit"));
  const doubt = best.threshold === other.threshold ? 0 : Math.hypot(most.doubt, less.doubt);
  return { value: most.value - less.value, doubt };
}

export function ProfitPlot({ view, main }: ViewProps) {
  const { scene, main: whole, upward, words, settled } = useData();
  const repair = useRepair();
  const { handles, now, trace, isPlain, alone } = useDecision();
  const { ks, profit } = useOptima();
  const [stops, isKS] = [trace(), isWidestOfAll(ks, whole)];
  const [near, money, today] = [useNear(), useReading(), useCurrent()];
  const { thresholds } = scene.stops;
  const profits = stops.column(view.lines[0].y, thresholds.length);
  const [worst = 0, most = 0] = useMemo(() => extent(profits), [profits]);
  const ends = [profits[0], profits[profits.length - 1]];
  // A ruinous extreme would flatten the choices that matter, so the curve may leave the plot.
  const atStake = most - Math.min(Math.max(...ends), ks?.there.number("profit") ?? most);
  const least = atStake > 0 ? Math.max(worst, most - 4 * atStake) : worst;
  const room = 0.06 * (most - least) || 1;
  const frame = useFrame(
    scoreAxis(scene),
    useSteady({ ...linear(...nice(least, most + room, 8)), open: true }),
    {
      ...MARGIN,
      top: 34,
    },
  );
  const best = { best_profit: profit?.there.number("profit") ?? Number.NaN };
  const outlook = settled && isPlain ? scene.parts.outlook : undefined;

  const [backdrop, shaded] = useMemo(() => {
    // Between two stops there may be worse cutoffs, which only Python can see.
    const run =
      profit?.is === "at" &&
      scene.complete &&
      nearBest(stops.with(best).column("near_best_margin"), indexIn(scene.stops, profit.threshold));
    const shaded = run ? run.map((stop) => thresholds[stop]) : outlook?.near_best;
    const drawing = (
      <Clipped frame={frame}>
        {shaded && (
          <rect
            class="cl-near-best"
            data-range={shaded.join(" ")}
            x={frame.x(shaded[0]) - 1}
            y={frame.y.end}
            width={frame.x(shaded[1]) - frame.x(shaded[0]) + 2}
            height={frame.y.start - frame.y.end}
          />
        )}
        {least < 0 && most > 0 && (
          <path class="cl-baseline" d={pathThrough(frame, [-Infinity, Infinity], [0, 0])} />
        )}
        <path class="cl-line cl-main" d={alongScores(frame, scene, profits)} />
      </Clipped>
    );
    return [drawing, shaded] as const;
  }, [frame, stops]);

  const at = (threshold: number): [number, number] => [
    frame.x(threshold),
    frame.y(near(threshold).number("profit")) || frame.y.start,
  ];
  const [x, y] = within(frame, at(handles[0][1]));
  const lost = profit && ks && shortfall(profit, ks);
  const amount = (value: Figure | number) => money(value, "money", false);
  const unflagged = alone(thresholds.at(upward ? -1 : 0) as number);
  const [from, to] = (shaded ?? []).map((cut) => cutName(cut, scene.grades));

  return (
    <div class="cl-captioned">
      <Plot
        frame={frame}
        label={view.title}
        kind="score"
        drag={useDragAlong(frame)}
        focus={at(handles[0][1])}
      >
        <Axes
          frame={frame}
          x={{ label: scoreTitle(scene, !!repair) }}
          y={{ label: view.y_label, unit: view.y_unit }}
        />
        <ScoreMarks frame={frame} />
        {backdrop}
        {today &&
          scene.parts.current?.place === null &&
          frame.y.shows(frame.y(today.number("profit"))) && (
            <g class="cl-today" data-current>
              <path
                class="cl-today-line"
                d={`M${frame.x.start},${frame.y(today.number("profit"))}H${frame.x.end}`}
              />
              <TodayPoint frame={frame} x={frame.x.start} y={frame.y(today.number("profit"))} />
            </g>
          )}
        <OptimumMarks
          frame={frame}
          marks={[
            [ks, isKS ? "KS cutoff" : "Widest gap"],
            [profit, "Most profit"],
          ]}
        />
        <path class="cl-guide" d={`M${x},${y}V${frame.y.start}`} />
        <Tag
          frame={frame}
          x={x}
          y={y + (y > frame.y.start - 60 ? -26 : 26)}
          text={money(now.figure("profit"), "money")}
        />
        <PointHandles main={main} at={(cut) => within(frame, [frame.x(cut), y])} />
      </Plot>
      {profit && (
        <p class="cl-caption" data-caption="profit">
          {isPlain ? "The" : "Moving this cutoff alone, the"} most{" "}
          {{ at: "is", near: "is about", shown: "shown is" }[profit.is]}{" "}
          <b {...exactly(profit.there.figure("profit"))}>{amount(profit.there.figure("profit"))}</b>
          {outlook?.expected_profit != null ? (
            <>
              {" "}
              here; expect about{" "}
              <b data-expected="profit" data-value={outlook.expected_profit}>
                {amount(roughly(outlook.expected_profit))}
              </b>{" "}
              on new data.
            </>
          ) : isPlain ? (
            `, against ${amount(unflagged.figure("profit"))} with nobody ${words.flag.done}.`
          ) : (
            "."
          )}{" "}
          {lost && lost.value >= 0 && (
            <>
              {isKS ? "The KS cutoff" : "The widest gap"} costs <b>{amount(lost)}</b>.
            </>
          )}
          {from !== to &&
            ` Green, ${from} to ${to}: within ${100 * stops.number("near_best")}% of the best.`}
        </p>
      )}
    </div>
  );
}
