/** What a reader must know about the figures: their sample, and anything pending or amiss. */
import { useEffect, useState } from "preact/hooks";
import type { Session } from "../model/session";
import { nearestStop } from "../model/stops";
import { inFull, show } from "../plot/format";

const rows = (count: number) => `${show(count, "count")} row${count === 1 ? "" : "s"}`;

export function sampleNotes({ data, traits, words }: Session): string[] {
  const { figures } = data;
  const notes = [
    `${rows(figures.rows)}, ${show(figures.base_rate, "percent")} ${words.positive}${data.weighted ? " by weight" : ""}`,
    data.dropped > 0 && `${rows(data.dropped)} dropped`,
    traits.base_rate &&
      `Counts are hypothetical, at a base rate of ${show(traits.base_rate, "percent")}`,
    figures.error_bound > 0 &&
      `Scores are binned: AUC and KS are within ${figures.error_bound.toExponential(1)}`,
    ...data.notes,
  ];
  return notes.filter((note) => typeof note === "string");
}

/** Asks Python for its long work a slice at a time, for as long as there is any. */
function Progress({ s, label }: { s: Session; label: string }) {
  const [share, setShare] = useState(0);
  useEffect(() => {
    let wanted = true;
    (async () => {
      while (wanted) setShare((await s.kernel.ask({ ask: "work" })).share ?? 0);
    })();
    return () => {
      wanted = false;
    };
  }, []);
  const [start] = useState(Date.now);
  const elapsed = (Date.now() - start) / 1000;
  const stop = () => (label === "Resampling" ? s.set("intervals", false) : s.set("method", "raw"));
  return (
    <span class="cl-row" data-progress={label}>
      {label} <progress aria-label={label} value={share} />
      {elapsed > 3 && share > 0 && `about ${Math.ceil(elapsed / share - elapsed)} s left`}
      <button type="button" class="cl-link" onClick={stop}>
        Stop
      </button>
    </span>
  );
}

function status(s: Session) {
  const { data, traits, found } = s;
  if (s.outdated) {
    return (
      <span class="cl-warning cl-belated" data-pending>
        {s.kernel.live ? "Waiting for Python." : "Python is not running."} The figures are from
        before your change.
      </span>
    );
  }
  if (s.pending) {
    const stop = nearestStop(data, s.threshold);
    return (
      <span class="cl-warning" data-pending>
        Waiting for Python to count at {inFull(s.threshold)}.{" "}
        <button type="button" class="cl-link" onClick={() => s.moveToStop(stop)}>
          Use {inFull(data.stops.thresholds[stop])} instead
        </button>
      </span>
    );
  }
  if (s.snapped !== null) {
    return (
      <span class="cl-warning">
        Moved to the nearest stop: counting at {inFull(s.snapped)} needs Python.
      </span>
    );
  }
  const { thresholds } = data.stops;
  if (s.threshold < thresholds[0] || s.threshold > thresholds[thresholds.length - 1]) {
    return (
      <span class="cl-warning">{inFull(s.threshold)} lies outside the range of the scores.</span>
    );
  }
  if (found?.error) return <span class="cl-warning">{found.error}</span>;
  if (found && !found.exact)
    return `This is the best of the ${show(data.stops.thresholds.length, "count")} stops.`;
  const resampled = traits.intervals && s.settled ? traits._resampled : null;
  if (!resampled?.cutoff) return resampled?.error;
  const cutoff = resampled.metric === "ks" ? "KS cutoff" : "most profitable cutoff";
  return `Shaded: the ${cutoff} falls from ${resampled.cutoff.map(inFull).join(" to ")} in 95% of resamples.`;
}

export function Notes({ s }: { s: Session }) {
  const { _busy: busy } = s.traits;
  return (
    <div class="cl-spread cl-notes">
      <span data-notes>{sampleNotes(s).join(" · ")}</span>
      <output>{status(s)}</output>
      {busy && s.kernel.live && <Progress key={busy} s={s} label={busy} />}
    </div>
  );
}
