/** A widget's views: which one is showing, their tabs, and the panel that draws each. */

import type { ComponentType } from "preact";
import type { Options } from "../../controls/choices";
import { Tabs } from "../../controls/choices";
import type { View } from "../../host/schema";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";
import { KnownRows } from "../../state/KnownRows";
import { GainsTable } from "../tables/GainsTable";
import type { ViewProps } from "./CurvePlot";
import { CurvePlot } from "./CurvePlot";
import { GapPlot } from "./GapPlot";
import { LinesPlot } from "./LinesPlot";
import { ProfitPlot } from "./ProfitPlot";

const PANELS: Partial<Record<View["panel"], ComponentType<ViewProps>>> = {
  curve: CurvePlot,
  lines: LinesPlot,
  gap: GapPlot,
  profit: ProfitPlot,
  gains: () => <GainsTable terse />,
};

export function ViewPlot({ view, main }: ViewProps) {
  const Panel = PANELS[view.panel];
  const { unknown } = useData().scene;
  const panel = Panel ? <Panel view={view} main={main} /> : null;
  return unknown && view.of_known_rows ? <KnownRows>{panel}</KnownRows> : panel;
}

/** The views of a group that can be drawn now, and the one that is chosen. */
export function useViews(group: View["group"]): [all: View[], chosen: View] {
  const { scene, hasPayoff } = useData();
  const { view } = useHost().traits;
  const all = scene.views.filter(
    (each) => each.group === group && (each.needs !== "payoffs" || hasPayoff),
  );
  return [all, all.find((each) => each.name === view) ?? all[0]];
}

export function ViewTabs({ group }: { group: View["group"] }) {
  const [all, chosen] = useViews(group);
  const { set } = useHost();
  const options = (listed: boolean): Options =>
    all.filter((view) => view.listed === listed).map((view) => [view.name, view.tab]);
  return (
    <Tabs
      label="View"
      options={options(true)}
      more={options(false)}
      value={chosen.name}
      onChoose={(view) => set({ view })}
    />
  );
}
