/** The decision in a sentence. While a metric is pointed at, its formula takes the same place. */

import { useMemo } from "preact/hooks";
import { useReading } from "../../controls/reading";
import { Steady } from "../../controls/Steady";
import type { Cell } from "../../formulas/printer";
import { cellOf, print, unfold } from "../../formulas/printer";
import { Scope } from "../../formulas/scope";
import type { MetricInfo } from "../../host/schema";
import { cutName } from "../../plot/format";
import { changeInWords, widestChange } from "../../sentences/change";
import { cellLetters, outcomeName, sentenceFor, useSentence } from "../../sentences/rule";
import { useAttention } from "../../state/attention";
import { useCurrent } from "../../state/current";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { isBySegment } from "../../state/lookup";
import { useRepair } from "../../state/repair";
import { CutoffTable } from "./CutoffTable";
import { VerdictLine } from "./VerdictLine";

/** Stands around a cell's name in a printed formula, until that becomes a chip. */
const MARK = "\0";

function Formula({ metric }: { metric: MetricInfo }) {
  const { metric: known, words } = useData();
  const [{ now }, read] = [useDecision(), useReading(Infinity)];
  const tree = unfold(metric.tree, now);
  function inWords(name: string) {
    const cell = cellOf(name);
    return cell
      ? MARK + cell + MARK + name.slice(cell.length).replace("_", " ")
      : (known(name)?.label.toLowerCase() ?? name.replace("_", " "));
  }
  function inNumbers(name: string) {
    const figure = now.figure(name);
    const text = read(figure, known(name)?.unit ?? (cellOf(name) ? "money" : "number"));
    return figure.value < 0 ? `(${text})` : text;
  }
  const chip = (cell: Cell) => (
    <b class={`cl-chip cl-${cell}`}>{cellLetters(cell) || outcomeName(words, cell)}</b>
  );
  const isWritten = !Array.isArray(tree) || tree[0] !== "terms";
  return (
    <p class="cl-formula" data-formula={metric.name}>
      <b>{metric.label}</b> ={" "}
      {isWritten && (
        <>
          {print(tree, inWords)
            .split(MARK)
            .map((part, place) => (place % 2 ? chip(part as Cell) : part))}{" "}
          = {print(tree, inNumbers)} ={" "}
        </>
      )}
      <b>{read(now.figure(metric.tree), metric.unit)}</b>
    </p>
  );
}

const WIDEST = new Scope(() => 0.88888);

export function Sentence() {
  const data = useData();
  const { scene } = data;
  const { shows, traits } = useHost();
  const { now, cuts } = useDecision();
  const { explained } = useAttention();
  const repair = useRepair();
  const [{ rule, outcome }, today] = [useSentence(), useCurrent()];
  const reviews = cuts.review_threshold !== null || !!scene.parts.current?.reviewing;
  const longest = useMemo(
    () =>
      scene.stops.thresholds.reduce((a, b) =>
        cutName(b, scene.grades).length > cutName(a, scene.grades).length ? b : a,
      ),
    [scene],
  );
  const widest = sentenceFor(
    scene,
    {
      threshold: longest,
      review_threshold: cuts.review_threshold === null ? null : longest,
      thresholds: Object.fromEntries(
        Object.keys(cuts.thresholds ?? {}).map((name) => [name, longest]),
      ),
    },
    WIDEST,
    repair && { ...repair, at: () => WIDEST.figure("any"), awaits: () => false },
  );
  return (
    <div class="cl-sentence">
      {shows("rule") && (
        <Steady bold={`${widest.rule}: `} text={`${widest.outcome} 000`}>
          <p data-sentence data-estimate={outcome.includes("≈") ? "" : undefined}>
            <b>{rule}:</b> {outcome}
          </p>
        </Steady>
      )}
      {shows("rule") && isBySegment(cuts) && <CutoffTable cuts={cuts} />}
      {shows("rule") && today && <VerdictLine />}
      {shows("rule") && today && (
        <Steady text={`Against today: ${widestChange(data, reviews, traits.currency)}`}>
          <p data-change="sentence">
            <span class="cl-faint">Against today:</span>{" "}
            {changeInWords(data, now, today, traits.currency)}
          </p>
        </Steady>
      )}
      {explained && <Formula metric={explained} />}
    </div>
  );
}
