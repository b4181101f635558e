import { RankingFigures } from "../panels/chrome/Figures";
import { Distributions } from "../panels/curves/Distributions";
import { useViews, ViewPlot, ViewTabs } from "../panels/curves/views";
import { BaseRate } from "../panels/decision/BaseRate";
import { usualRates } from "../sentences/rule";
import { useData } from "../state/data";
import { useHost } from "../state/host";
import { Layout } from "./Layout";
export function KSCutoffPicker() {
  const { main, words, hasPayoff } = useData();
  const { shows, traits } = useHost();
  const [, view] = useViews("cutoff");
  const lending = words.subject === "passed";
  const rates = usualRates(words);
  const halfBaseRate = Number(((traits.base_rate ?? main.figures.base_rate) / 2).toPrecision(1));
  return (
    <Layout
      tabs={<ViewTabs group="cutoff" />}
      figures={<RankingFigures names={view.figures} />}
      plot={<ViewPlot view={view} main={!shows("distributions")} />}
      distributions={<Distributions />}
      metrics={[...rates, lending ? "ks" : "flagged", hasPayoff ? "profit" : "lift"]}
      optima={["ks"]}
      controls={<BaseRate />}
      forPolicy
      goal={
        lending
          ? { best: "approval_rate", limited: "bad_rate", side: "most", bound: halfBaseRate }
          : { best: "recall", limited: "flagged", side: "most", bound: 500 }
      }
    />
  );
}
