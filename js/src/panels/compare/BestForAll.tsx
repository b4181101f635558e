/** Sets every class to its best threshold, under the goal that was last used. */
import { useRef, useState } from "preact/hooks";
import type { ClassesAnswer } from "../../host/schema";
import { shortened, show } from "../../plot/format";
import type { Sought } from "../../state/best";
import { useData } from "../../state/data";
import { askedUnder, useHost } from "../../state/host";
import { useSearch } from "../../state/search";
import { soughtBy } from "../decision/Goal";

const lowered = (label: string) => label.replace(/^.[a-z]/, (start) => start.toLowerCase());

function inWords({ metric, limit }: Sought) {
  if (!limit) return `best ${lowered(metric.label)}`;
  const bound = `${limit.sign > 0 ? "least" : "most"} ${show(limit.bound, limit.metric.unit)}`;
  return `${metric.sign > 0 ? "most" : "least"} ${lowered(metric.label)} with ${lowered(limit.metric.label)} at ${bound}`;
}

export function BestForAll() {
  const { metric, hasPayoff, outdated } = useData();
  const { traits, set, latest, kernel } = useHost();
  const { goal, found } = useSearch();
  const sought: Sought =
    found ?? (goal ? soughtBy(goal, metric) : { metric: metric(hasPayoff ? "profit" : "f1") });
  const [note, setNote] = useState({ text: "", about: "" });
  const asked = useRef({ at: 0, moved: false });
  asked.current.moved ||= traits.threshold !== asked.current.at;
  const about = JSON.stringify([askedUnder(traits), inWords(sought)]);

  async function seek() {
    const { limit, confident } = sought;
    const [settings, before] = [askedUnder(traits), traits.thresholds];
    const mine = { at: traits.threshold, moved: false };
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
    const changed = Object.entries(settings).some(
      ([name, value]) => JSON.stringify(latest(name)) !== JSON.stringify(value),
    );
    if (changed || reply.error) return setNote({ text: reply.error ?? "", about });

    // Whatever has moved since the question stays where it was put.
    const { [traits.focus]: own, ...others } = reply.thresholds;
    const unmoved = ([name]: [string, number]) => latest("thresholds")?.[name] === before?.[name];
    const stays = mine.moved || latest("threshold") !== mine.at || own === undefined;
    set({
      thresholds: Object.fromEntries(Object.entries(others).filter(unmoved)),
      ...(!stays && { threshold: own }),
    });
    const { missed } = reply;
    const who =
      missed.length > 3 ? `${missed.length} classes` : missed.map((n) => shortened(n, 18));
    const outcome = confident ? "Left as before" : "Set as near as possible";
    const text = `Out of reach for ${[who].flat().join(", ")}. ${outcome}.`;
    setNote({ text: missed.length ? text : "", about });
  }

  return (
    <div class="cl-row cl-wrap cl-for-all">
      <button type="button" data-best="classes" disabled={outdated} onClick={seek}>
        Set every class to its {inWords(sought)}
      </button>
      <output class="cl-caption">{note.about === about && note.text}</output>
    </div>
  );
}
