/** Sets every class to its best threshold under the last goal, but for those set by hand. */
import { useRef, useState } from "preact/hooks";
import type { reading } from "../../controls/reading";
import { useReading } from "../../controls/reading";
import type { ClassesAnswer } from "../../host/schema";
import { shortened } from "../../plot/format";
import { boundInWords, lowered, objectiveInWords } from "../../sentences/search";
import type { Sought } from "../../state/best";
import { alike, useData } from "../../state/data";
import { goalOf, withClasses } from "../../state/goal";
import { askedUnder, useHost } from "../../state/host";
import { useSearch } from "../../state/search";
import { soughtBy } from "../decision/Goal";

const inWords = ({ metric, limit }: Sought, read: typeof reading) =>
  limit
    ? `${objectiveInWords(metric)} with ${boundInWords(limit, read)}`
    : `best ${lowered(metric.label)}`;

type ByClass = Record<string, number>;

interface Note {
  text: string;
  /** The settings and the goal that it is true of, and once there is an answer, the thresholds. */
  about: string;
  at?: ByClass;
  /** The best thresholds of the classes that were left alone. */
  left?: ByClass;
}

const listed = (names: string[]) =>
  names.length > 3 ? `${names.length} classes` : names.map((n) => shortened(n, 18)).join(", ");

export function BestForAll() {
  const data = useData();
  const { metric, hasPayoff, outdated } = data;
  const read = useReading();
  const { traits, set, latest, kernel } = useHost();
  const { goal, found } = useSearch();
  const sought: Sought =
    found ?? (goal ? soughtBy(goal, metric) : { metric: metric(hasPayoff ? "profit" : "f1") });
  const [note, setNote] = useState<Note>({ text: "", about: "" });
  const asked = useRef<object | null>(null);
  const about = JSON.stringify([askedUnder(traits), inWords(sought, read)]);
  // While Python is busy, `thresholds` lags behind `threshold`.
  const now = (): ByClass => ({ ...latest("thresholds"), [latest("focus")]: latest("threshold") });

  // What each class opened with, or last got from here. Any other threshold was set by hand.
  const automatic = () => (latest("_automatic") ?? {}) as ByClass;

  function adopt(found: ByClass) {
    const thresholds = { ...now(), ...found };
    const _automatic = { ...automatic(), ...found };
    const asGoal = goalOf(sought, sought.limit ? [sought.limit] : [], null, traits, data);
    const goal = withClasses(latest("goal"), asGoal, Object.keys(found), Object.keys(thresholds));
    set({ thresholds, threshold: thresholds[latest("focus")], _automatic, goal });
  }

  async function seek() {
    const { limit, confident } = sought;
    const [settings, mine] = [askedUnder(traits), {}];
    asked.current = mine;
    setNote({ text: "Waiting for Python.", about });
    const bound = (sign: number) =>
      limit?.sign === sign ? { [limit.metric.name]: limit.bound } : null;
    const reply = await kernel.ask<ClassesAnswer>({
      ask: "classes",
      settings,
      metric: sought.metric.name,
      sign: sought.metric.sign,
      at_least: bound(1),
      at_most: bound(-1),
      confident,
    });
    if (asked.current !== mine) return;
    const changed = Object.entries(settings).some(([name, value]) => !alike(latest(name), value));
    if (changed || reply.error) return setNote({ text: reply.error ?? "", about });

    const [cuts, found] = [now(), Object.entries(reply.thresholds)];
    const byHand = ([name, best]: [string, number]) =>
      cuts[name] !== automatic()[name] && cuts[name] !== best;
    const left = Object.fromEntries(found.filter(byHand));
    adopt(Object.fromEntries(found.filter((each) => !byHand(each))));
    const missed = reply.missed.filter((name) => !Object.hasOwn(left, name));
    const outcome = confident ? "Left as before" : "Set as near as possible";
    const text = missed.length ? `Out of reach for ${listed(missed)}. ${outcome}.` : "";
    setNote({ text, about, left, at: now() });
  }

  const holds = note.about === about && (!note.at || alike(note.at, now()));
  const left = holds ? Object.keys(note.left ?? {}) : [];
  return (
    <div class="cl-row cl-wrap cl-for-all">
      <button type="button" data-best="classes" disabled={outdated} onClick={seek}>
        Set every class to its {inWords(sought, read)}
      </button>
      <output class="cl-caption">
        {holds && note.text}
        {left.length > 0 && ` Left as set by hand: ${listed(left)}.`}
      </output>
      {left.length > 0 && (
        <button type="button" class="cl-link" onClick={() => adopt(note.left as ByClass)}>
          Set {left.length > 1 ? "them" : "it"} too
        </button>
      )}
    </div>
  );
}
