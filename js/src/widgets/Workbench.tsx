import { type Options, Tabs } from "../controls/choices";
import type { Session } from "../model/session";
import { CalibrationWidget } from "./CalibrationWidget";
import { KSCutoffPicker } from "./KSCutoffPicker";
import { Report } from "./Report";
import { ROC_VIEWS, ROCExplorer } from "./ROCExplorer";

const WIDGETS = { ks: KSCutoffPicker, roc: ROCExplorer, reliability: CalibrationWidget };

export function Workbench({ s }: { s: Session }) {
  const { view, _calibration, _offline, present } = s.traits;
  const tabs: Options<keyof typeof WIDGETS> = [
    ["ks", "Cutoff"],
    ["roc", "Ranking"],
  ];
  if (_calibration) tabs.push(["reliability", "Calibration"]);
  const ranking = ROC_VIEWS.some(([key]) => key === view);
  const tab = ranking ? "roc" : view === "reliability" && _calibration ? "reliability" : "ks";
  const Widget = WIDGETS[tab];
  const isReport = _offline && !present;
  const bench = (
    <>
      {s.shows("tabs") && (
        <div class="cl-benches">
          <Tabs label="Widget" options={tabs} value={tab} onChoose={(key) => s.set("view", key)} />
        </div>
      )}
      {/* The report sets the comparison tables out in full further down. */}
      <Widget
        s={isReport ? { ...s, shows: (panel) => panel !== "details" && s.shows(panel) } : s}
      />
    </>
  );
  return isReport ? <Report s={s}>{bench}</Report> : bench;
}
