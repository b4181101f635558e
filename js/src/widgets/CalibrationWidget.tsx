import { useContext, useEffect, useState } from "preact/hooks";
import type { Options } from "../controls/choices";
import { Tabs, Toggle } from "../controls/choices";
import type { CalibrationPart } from "../host/schema";
import { BackTest } from "../panels/calibration/BackTest";
import {
  BinControls,
  CalibrationDetails,
  CalibrationFigures,
  useMethod,
  Verdict,
} from "../panels/calibration/figures";
import { ReliabilityPlot } from "../panels/calibration/ReliabilityPlot";
import { RankingFigures } from "../panels/chrome/Figures";
import { Distributions } from "../panels/curves/Distributions";
import { useData } from "../state/data";
import { HostContext, useHost } from "../state/host";
import { InReport, Layout } from "./Layout";

const BACK_TEST = "backtest";
const METHODS: Options = [
  ["raw", "Raw"],
  ["logistic", "Logistic"],
  ["isotonic", "Isotonic"],
];

export function CalibrationWidget() {
  const { scene, hasPayoff } = useData();
  const host = useHost();
  const { traits, set, shows, kernel } = host;
  const method = useMethod();
  const calibration = scene.parts.calibration as CalibrationPart;
  const [binFree, setBinFree] = useState(false);
  const [onPlot, setOnPlot] = useState(method !== "raw");
  useEffect(() => setOnPlot((on) => on || method !== "raw"), [method]);

  // A file is read from the top and printed, so there the back-test comes first, with no tab.
  const inReport = useContext(InReport);
  const graded = calibration.backtest && !inReport;
  const stacked = graded && traits._offline && !traits.present;
  const tabbed = graded && !stacked;
  const testing = tabbed && !onPlot;
  const options = METHODS.filter(
    ([name]) => name === "raw" || kernel.live || calibration.repairs[name],
  );
  if (tabbed) options.unshift([BACK_TEST, "Back-test"]);
  const choose = (key: string) => {
    setOnPlot(key !== BACK_TEST);
    if (key !== BACK_TEST) set({ method: key });
  };
  const backTest = <BackTest calibration={calibration} />;
  const details = <CalibrationDetails calibration={calibration} />;
  const headOnly = (panel: string) => (panel === "tabs" && shows(panel)) || panel === "figures";
  return (
    <HostContext.Provider value={testing ? { ...host, shows: headOnly } : host}>
      {stacked && backTest}
      <Layout
        tabs={
          options.length > 1 && (
            <Tabs
              label="Recalibration"
              options={options}
              value={testing ? BACK_TEST : method}
              onChoose={choose}
            />
          )
        }
        figures={
          <>
            {!testing && <CalibrationFigures calibration={calibration} />}
            <RankingFigures names={["auc"]} />
          </>
        }
        verdict={testing ? backTest : <Verdict calibration={calibration} />}
        plot={
          <ReliabilityPlot
            calibration={calibration}
            main={!shows("distributions")}
            binFree={binFree}
          />
        }
        distributions={<Distributions />}
        // With no row of controls there is no drawer, so its tables go beside the plot.
        aside={!shows("controls") && shows("metrics") && details}
        metrics={["precision", "recall", ...(hasPayoff ? ["flag_rate", "profit"] : [])]}
        controls={<BinControls />}
        drawers={{
          Details: (
            <>
              {details}
              <Toggle label="Bin-free curve" on={binFree} onToggle={setBinFree} />
            </>
          ),
        }}
      />
    </HostContext.Provider>
  );
}
