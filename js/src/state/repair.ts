/** The recalibration on screen. Thresholds stay raw scores, so each has two readings. */
import type { Figure } from "../formulas/scope";
import { useData } from "./data";
import { useDecision } from "./decision";
import { useHost } from "./host";
import { onStop } from "./stops";

/** How far off a file's map may be, as a share of the probability: it is fitted on steps. */
const FROM_STEPS = 0.03;

export interface Repair {
  method: string;
  /** The repaired probability of a raw cut. For one that is no stop, that of the nearest stop. */
  at(cut: number): Figure;
  /** Whether Python has yet to map this cut itself. */
  awaits(cut: number): boolean;
}

/** Null while the probabilities are raw. */
export function useRepair(): Repair | null {
  const { scene } = useData();
  const { alone, locate } = useDecision();
  const method = useHost().traits.method as string;
  if (!scene.parts.calibration?.repairs[method]) return null;
  const awaits = (cut: number) => locate(cut)[1] < 0;
  function at(cut: number): Figure {
    const value = alone(awaits(cut) ? onStop(scene, cut) : cut).number(method);
    const isExact = !scene.pooling || scene.complete;
    return { value, doubt: isExact ? 0 : FROM_STEPS * value };
  }
  return { method, at, awaits };
}
