import { type Options, Tabs } from "../controls/choices";
import type { Session } from "../model/session";
import { BaseRate } from "../panels/BaseRate";
import { CurvePlot } from "../panels/CurvePlot";
import { CURVES } from "../panels/curves";
import { Distributions } from "../panels/Distributions";
import { RankingFigures } from "../panels/Figures";
import { PairsPlot, usePairs } from "../panels/PairsPlot";
import { Layout } from "./Layout";

export const ROC_VIEWS: Options = [
  ["roc", "ROC"],
  ["pr", "Precision-recall"],
  ["cap", "CAP"],
  ["lift", "Lift"],
  ["pairs", "What does AUC mean?"],
];

export function ROCExplorer({ s }: { s: Session }) {
  const { view } = s.traits;
  const pairs = usePairs(s, view === "pairs");
  return (
    <Layout
      s={s}
      tabs={
        <Tabs
          label="View"
          options={ROC_VIEWS}
          value={view}
          onChoose={(key) => s.set("view", key)}
        />
      }
      figures={
        <RankingFigures
          s={s}
          names={view === "pr" ? ["auc", "average_precision"] : ["auc", "gini", "ks"]}
        />
      }
      plot={
        view === "pairs" ? (
          <PairsPlot s={s} pairs={pairs} />
        ) : (
          <CurvePlot s={s} view={CURVES[view]} main={!s.shows("distributions")} />
        )
      }
      distributions={<Distributions s={s} pair={pairs.drawn.at(-1)} />}
      metrics={[
        "precision",
        "recall",
        "f1",
        s.hasPayoff ? "profit" : "fpr",
        "accuracy",
        "baseline_accuracy",
      ]}
      rates={["flag_rate", "precision", "recall", "fpr"]}
      controls={<BaseRate s={s} />}
      wish={{ best: "recall", limited: "precision", side: "least", bound: 0.5 }}
    />
  );
}
