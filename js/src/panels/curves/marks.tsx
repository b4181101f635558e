/** What every plot shows of the policy beyond its handles: the review band, and today's rule. */

import type { SeriesInfo } from "../../host/schema";
import type { Frame } from "../../plot/frame";
import { clamp } from "../../plot/scale";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { lookOf } from "./overlays";

/** The rule in production, at a point of a plot. */
export const TodayPoint = ({ x, y, frame }: { x: number; y: number; frame: Frame }) =>
  x + y >= 0 && (
    <g class="cl-today" data-current transform={`translate(${x},${y})`}>
      <path d="M0,-6l6,6l-6,6l-6,-6Z" />
      <text class="cl-label cl-strong" x={8} y={y > frame.y.start - 18 ? -7 : 15}>
        today
      </text>
    </g>
  );

/** A series' line, as its key in a table. */
export const Swatch = ({ series }: { series?: SeriesInfo }) => (
  <svg class="cl-swatch" viewBox="0 0 18 10" aria-hidden="true">
    <path class={`cl-line ${series && lookOf(series)}`} d="M1,5h16" />
  </svg>
);

/** For a plot along the score axis. */
export function ScoreMarks({
  frame,
  place = frame.x,
  band = true,
}: {
  frame: Frame;
  place?(threshold: number): number;
  band?: boolean;
}) {
  const { handles, cuts } = useDecision();
  const { place: today, review_place: todaysReview } = useData().scene.parts.current ?? {};
  const [from, to] = handles.map(([, value]) => clamp(place(value), frame.x.start, frame.x.end));
  const { start: bottom, end: top } = frame.y;
  const x = place(today ?? Number.NaN);
  const flipped = x > frame.x.end - 44;
  return (
    <>
      {band && to !== undefined && (
        <rect
          class="cl-review-zone"
          x={Math.min(from, to)}
          y={top}
          width={Math.abs(to - from)}
          height={bottom - top}
        />
      )}
      {Object.values(cuts.thresholds ?? {}).length > 0 && (
        <path
          class="cl-line cl-segment"
          data-own-cutoffs
          d={Object.values(cuts.thresholds ?? {})
            .map((cut) => `M${place(cut)},${bottom - 9}v14`)
            .join("")}
        />
      )}
      {frame.x.shows(x) && (
        <g class="cl-today" data-current>
          <path
            class="cl-today-line"
            d={[x, place(todaysReview ?? Number.NaN)]
              .filter(frame.x.shows)
              .map((at) => `M${at},${top}V${bottom}`)
              .join("")}
          />
          <path d={`M${x},${bottom - 5}l5,5l-5,5l-5,-5Z`} />
          <text
            class={`cl-label cl-strong${flipped ? " cl-end" : ""}`}
            x={x + (flipped ? -7 : 7)}
            y={bottom - 6}
          >
            today
          </text>
        </g>
      )}
    </>
  );
}
