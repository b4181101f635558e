/** Any widget, while no row has an outcome: the scores, the shares, and the rows at the handle. */
import { useEffect } from "preact/hooks";
import { Distributions } from "../panels/curves/Distributions";
import { useAttention } from "../state/attention";
import { Layout } from "./Layout";

export function NoOutcomes() {
  const { inspect } = useAttention();
  useEffect(() => inspect("flagged_unlabelled"), []);
  return (
    <div class="cl-no-outcomes">
      <Layout
        tabs={null}
        figures={null}
        plot={<Distributions />}
        distributions={null}
        metrics={["flag_rate", "flagged"]}
        optima={[]}
        goal={{ best: "flag_rate", limited: "flagged", side: "most", bound: 500 }}
      />
    </div>
  );
}
