import { type Options, Tabs } from "../controls/choices";
import type { Session } from "../model/session";
import type { Calibration, Method } from "../model/wire";
import {
  BeforeAndAfter,
  BinControls,
  CalibrationFigures,
  Expected,
  Verdict,
} from "../panels/calibration";
import { Distributions } from "../panels/Distributions";
import { RankingFigures } from "../panels/Figures";
import { ReliabilityPlot } from "../panels/ReliabilityPlot";
import { Layout } from "./Layout";

const METHODS: Options<Method> = [
  ["raw", "Raw"],
  ["logistic", "Logistic"],
  ["isotonic", "Isotonic"],
];

export function CalibrationWidget({ s }: { s: Session }) {
  const calibration = s.traits._calibration as Calibration;
  const { repairs } = calibration;
  const methods = METHODS.filter(
    ([method]) => method === "raw" || s.kernel.live || repairs[method],
  );
  return (
    <Layout
      s={s}
      tabs={
        <Tabs
          label="Recalibration"
          options={methods}
          value={s.traits.method}
          onChoose={(key) => s.set("method", key)}
        />
      }
      figures={
        <>
          <CalibrationFigures s={s} calibration={calibration} />
          <RankingFigures s={s} names={["auc"]} />
        </>
      }
      verdict={<Verdict s={s} calibration={calibration} />}
      plot={<ReliabilityPlot s={s} calibration={calibration} main={!s.shows("distributions")} />}
      distributions={<Distributions s={s} under={calibration.axis} />}
      aside={
        <>
          <Expected s={s} />
          <BeforeAndAfter s={s} calibration={calibration} />
        </>
      }
      metrics={["precision", "recall", ...(s.hasPayoff ? ["flag_rate", "profit"] : [])]}
      rates={["flag_rate", "precision", "recall"]}
      controls={<BinControls s={s} />}
    />
  );
}
