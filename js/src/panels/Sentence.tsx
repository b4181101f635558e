/** The decision in a sentence. While a metric is pointed at, its formula takes the same place. */
import { reading } from "../controls/reading";
import { cellOf, print, unfold } from "../model/printer";
import type { Session } from "../model/session";
import type { Metric } from "../model/wire";
import { decision } from "./wording";

function Formula({ s, metric }: { s: Session; metric: Metric }) {
  const tree = unfold(metric.tree, s.now);
  const inWords = (name: string) =>
    cellOf(name)
      ? name.slice(0, 2).toUpperCase() + name.slice(2).replace("_", " ")
      : (s.metric(name)?.label.toLowerCase() ?? name);
  function inNumbers(name: string) {
    const value = s.now.number(name);
    const text = reading(
      value,
      s.metric(name)?.unit ?? (cellOf(name) ? "money" : "percent"),
      s.pending,
    );
    return value < 0 ? `(${text})` : text;
  }
  return (
    <p class="cl-formula" data-formula={metric.name}>
      <b>{metric.label}</b> ={" "}
      {print(tree, inWords)
        .split(/\b(TP|FP|FN|TN)\b/)
        .map((part, place) =>
          place % 2 ? <b class={`cl-chip cl-${part.toLowerCase()}`}>{part}</b> : part,
        )}{" "}
      = {print(tree, inNumbers)} ={" "}
      <b>{reading(s.now.number(metric.tree), metric.unit, s.pending)}</b>
    </p>
  );
}

export function Sentence({ s }: { s: Session }) {
  const { rule, outcome } = decision(s);
  return (
    <div class="cl-sentence">
      {s.shows("rule") && (
        <p data-sentence>
          <b>{rule}:</b> {outcome}
        </p>
      )}
      {s.explained && <Formula s={s} metric={s.explained} />}
    </div>
  );
}
