/** The other curves that a plot can carry: rival models, the holdout and the selected segment. */
import { useMemo } from "preact/hooks";
import type { Scope } from "../model/formulas";
import type { Session } from "../model/session";
import { nearestKnown } from "../model/stops";
import type { StopTable, Sums } from "../model/wire";
import type { LegendEntry } from "../plot/marks";

export interface Overlay extends LegendEntry {
  curve: Scope;
  /** Whether it shares the score scale of the model in focus. */
  sameScale: boolean;
  sums(table: StopTable): Sums;
  scope(sums: Sums): Scope;
}

export function selectedSegment({ data, traits }: Session) {
  const place = data.segments.findIndex((segment) => segment.name === traits.segment);
  return place < 0 ? null : { ...data.segments[place], place, sums: data.stops.segments[place] };
}

/** In a legend, a bare number says nothing, and a bare name among models reads as one of them. */
export const segmentLabel = ({ data }: Session, name: string) =>
  `${data.rivals.length ? `${data.name}: ` : ""}${name.length > 3 ? name : `segment ${name}`}`;

/** A model keeps its colour whichever one is in focus. */
export const modelLook = ({ data }: Session, name: string) =>
  name === data.name ? "cl-main" : `cl-thin cl-model-${data.models.indexOf(name)}`;

export function useOverlays(s: Session): Overlay[] {
  const { data } = s;
  const segment = selectedSegment(s);
  return useMemo(() => {
    const overlays: Overlay[] = data.rivals.map((rival, place) => ({
      label: rival.name,
      look: `cl-line ${modelLook(s, rival.name)}`,
      sameScale: false,
      curve: s.sample(rival.curve, rival.higher_is),
      sums: (table) => table.rivals[place].sums,
      scope: (sums) => s.sample(sums, rival.higher_is),
    }));
    const add = (label: string, look: string, sums: Overlay["sums"], scope: Overlay["scope"]) =>
      overlays.push({
        label,
        look: `cl-line ${look}`,
        sameScale: true,
        sums,
        scope,
        curve: scope(sums(data.stops)),
      });
    if (data.holdout) add("Holdout", "cl-holdout", (table) => table.holdout as Sums, s.sample);
    if (segment)
      add(
        segmentLabel(s, segment.name),
        "cl-segment",
        (table) => table.segments[segment.place],
        s.part,
      );
    return overlays;
  }, [s.stops, segment?.place]);
}

export function atThreshold(s: Session, overlay: Overlay): Scope {
  const sums = overlay.sums(s.table);
  return overlay.scope(sums).at(nearestKnown(sums, s.index));
}
