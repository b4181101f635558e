import { RankingFigures } from "../panels/chrome/Figures";
import { Distributions } from "../panels/curves/Distributions";
import { PairsPlot, usePairs } from "../panels/curves/PairsPlot";
import { useViews, ViewPlot, ViewTabs } from "../panels/curves/views";
import { BaseRate } from "../panels/decision/BaseRate";
import { useData } from "../state/data";
import { useHost } from "../state/host";
import { Layout } from "./Layout";
export function ROCExplorer() {
  const { scene, hasPayoff } = useData();
  const { shows } = useHost();
  const [, view] = useViews("ranking");
  const pairs = usePairs(view.panel === "pairs");
  return (
    <Layout
      tabs={<ViewTabs group="ranking" />}
      figures={<RankingFigures names={view.figures} />}
      plot={
        view.panel === "pairs" ? (
          <PairsPlot pairs={pairs} />
        ) : (
          <ViewPlot view={view} main={!shows("distributions")} />
        )
      }
      aboutRanking={view.panel === "pairs"}
      distributions={<Distributions pair={pairs.drawn.at(-1)} />}
      metrics={[
        "precision",
        "recall",
        "f1",
        hasPayoff ? "profit" : "fpr",
        "accuracy",
        "baseline_accuracy",
      ]}
      controls={!scene.parts.classes && <BaseRate />}
      goal={{ best: "recall", limited: "precision", side: "least", bound: 0.5 }}
    />
  );
}
