import { type Options, Tabs } from "../controls/choices";
import type { Session } from "../model/session";
import { BaseRate } from "../panels/BaseRate";
import { CumulativePlot } from "../panels/CumulativePlot";
import { CurvePlot } from "../panels/CurvePlot";
import { cutoffRates, isLending, strategyCurve } from "../panels/curves";
import { Distributions } from "../panels/Distributions";
import { RankingFigures } from "../panels/Figures";
import { GainsTable } from "../panels/GainsTable";
import { ProfitPlot } from "../panels/ProfitPlot";
import { Layout } from "./Layout";

export function KSCutoffPicker({ s }: { s: Session }) {
  const views: Options = [
    ["ks", "KS"],
    ["strategy", "Strategy"],
    ["gains", "Gains table"],
  ];
  if (s.hasPayoff) views.push(["profit", "Profit"]);
  const [view] = views.find(([key]) => key === s.traits.view) ?? views[0];
  const main = !s.shows("distributions");
  const plots = {
    ks: <CumulativePlot s={s} main={main} />,
    strategy: <CurvePlot s={s} view={strategyCurve(s)} main={main} />,
    gains: <GainsTable s={s} terse />,
    profit: <ProfitPlot s={s} main={main} />,
  };
  const lending = isLending(s);
  const rates = cutoffRates(s);
  const baseRate = s.stops.at(0).number("base_rate");
  return (
    <Layout
      s={s}
      tabs={
        <Tabs label="View" options={views} value={view} onChoose={(key) => s.set("view", key)} />
      }
      figures={<RankingFigures s={s} names={["ks", "gini", "auc"]} />}
      plot={plots[view as keyof typeof plots]}
      distributions={<Distributions s={s} />}
      metrics={[...rates, lending ? "ks" : "flagged", s.hasPayoff ? "profit" : "lift"]}
      rates={rates}
      controls={<BaseRate s={s} />}
      wish={
        lending
          ? {
              best: "approval_rate",
              limited: "bad_rate",
              side: "most",
              bound: Number((baseRate / 2).toPrecision(1)),
            }
          : { best: "recall", limited: "flagged", side: "most", bound: 500 }
      }
    />
  );
}
