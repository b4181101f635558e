/** The decision in words: Python's phrases, filled in. */
import { reading } from "../controls/reading";
import type { Cell, Unlabelled } from "../formulas/printer";
import type { Scope } from "../formulas/scope";
import type { Phrase, Scene, Words } from "../host/schema";
import type { Cuts } from "../host/settings";
import { cutName } from "../plot/format";
import { useData } from "../state/data";
import { useDecision } from "../state/decision";
import type { CutName } from "../state/lookup";
import { hasOwn, isBySegment } from "../state/lookup";
import type { Repair } from "../state/repair";
import { useRepair } from "../state/repair";

/** Each segment's own cutoff, and the common one if any row has it. Many become one range. */
export function cutoffsOf(scene: Scene, cuts: Cuts, most: number): [string, ...number[]][] {
  const own = Object.entries(cuts.thresholds ?? {});
  const sorted = own.map(([, cut]) => cut).sort((a, b) => a - b);
  const ends = new Set([sorted[0], sorted[own.length - 1]]);
  const listed: [string, ...number[]][] =
    own.length > most ? [[`${own.length} segments`, ...ends]] : own;
  const { pieces } = scene.series[0];
  const eachHasOne = pieces.length > 0 && pieces.every(([name]) => hasOwn(cuts, name));
  return eachHasOne && own.length > most ? listed : [...listed, ["any other", cuts.threshold]];
}

export const repairedText = (repair: Repair, cut: number) =>
  reading(repair.at(cut), "percent", repair.awaits(cut));

/** Such as " (raw scores; 0.42 is 31.2% after repair)", for the cuts that a rule names. */
function bothScales(cuts: number[], repair: Repair): string {
  const each = cuts.map((cut) => `${cutName(cut, null)} is ${repairedText(repair, cut)}`);
  return ` (raw scores${each.length ? `; ${each.join(" and ")} after repair` : ""})`;
}

/**
 * Such as "Approve 573 and above", and "71.2% approved, 3.1% of them bad, 64% of bads declined."
 * A rule by segment needs its table of cutoffs beside it. `inFull` has them in words instead.
 */
export function sentenceFor(
  scene: Scene,
  cuts: Cuts,
  now: Scope,
  repair: Repair | null,
  pending = false,
) {
  const form = cuts.review_threshold === null ? scene.plain : scene.reviewing;
  const named = (cut: number) => cutName(cut, scene.grades);
  const value = (name: string, unit: Phrase["unit"]) =>
    name in cuts
      ? named(cuts[name as CutName] as number)
      : reading(now.figure(name), unit, pending);
  const fill = (phrases: Phrase[]) =>
    phrases
      .filter(({ needs }) => !needs || now.number(needs) !== 0)
      .map(
        (phrase) =>
          phrase.before + (phrase.value ? value(phrase.value, phrase.unit) : "") + phrase.after,
      )
      .join("");
  const phrases = isBySegment(cuts) ? form.rule_by_segment : form.rule;
  const inRule = phrases.flatMap(({ value }) => (value ? (cuts[value as CutName] as number) : []));
  const rule = fill(phrases) + (repair ? bothScales(inRule, repair) : "");
  const cutoffs = cutoffsOf(scene, cuts, 3).map(
    ([name, ...ends]) => `${name} ${ends.map(named).join(" to ")}`,
  );
  const inFull = isBySegment(cuts) ? `${rule}. Cutoffs: ${cutoffs.join(", ")}` : rule;
  return { rule, inFull, outcome: fill(form.outcome) };
}

export function useSentence() {
  const { cuts, now, pending } = useDecision();
  return sentenceFor(useData().scene, cuts, now, useRepair(), pending);
}

export const actionOf = (words: Words, cell: Cell | Unlabelled) =>
  cell.startsWith("review") ? words.review : /p$|^flagged/.test(cell) ? words.flag : words.let_pass;

/** Such as "bad approved". */
export const outcomeName = (words: Words, cell: Cell) =>
  `${["tp", "fn", "review_pos"].includes(cell) ? words.positive : words.negative} ${actionOf(words, cell).done}`;

/** The field's letters for a cell, such as TP. A reviewed cell has none. */
export const cellLetters = (cell: Cell) => (cell.startsWith("review") ? "" : cell.toUpperCase());

/** Lenders think of whom they let through; everyone else of what they flag. */
export const usualRates = (words: Words) =>
  words.subject === "passed"
    ? ["approval_rate", "bad_rate", "recall", "precision"]
    : ["flag_rate", "precision", "recall", "fpr"];
