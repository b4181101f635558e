/** Better, worse or cannot tell, and why. */
import { Steady } from "../../controls/Steady";
import type { Judged } from "../../host/schema";
import { show, withCurrency } from "../../plot/format";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";
import { useProposal } from "../../state/proposal";
import { useVerdict } from "../../state/verdict";

const WIDEST_REASON = "The gain is −€000,000 to +€000,000, with 95% confidence.";

export function Verdict({ found }: { found: Judged }) {
  const { currency } = useHost().traits;
  const money = (value: number) =>
    (value < 0 ? "−" : "+") + withCurrency(show(Math.abs(value), "money"), currency);
  return (
    <span
      title={found.method}
      data-verdict-is={found.verdict}
      data-interval={`${found.low} ${found.high}`}
    >
      <b>{found.lead}</b>{" "}
      {found.reason.replace(/{(low|high)}/g, (_, end: "low" | "high") => money(found[end]))}
    </span>
  );
}

/** It keeps its room while the cuts move, when nothing can be said yet. */
export function VerdictLine({ rival }: { rival?: string }) {
  const [found, { name }, { main }] = [useVerdict(rival), useProposal(), useData()];
  const { traits, kernel } = useHost();
  if (found === null || !(kernel.live || traits._offline)) return null;
  const claim = rival ? `${main.name} earns more than ${rival}` : "it beats today";
  return (
    <Steady bold={`Cannot tell whether ${claim}. `} text={WIDEST_REASON}>
      <p data-verdict={rival ? "money" : "change"}>
        {found ? (
          <Verdict found={found} />
        ) : (
          <span class="cl-faint">
            {traits._offline
              ? `Whether ${claim} is tested at the ${name}.`
              : `Testing whether ${claim} …`}
          </span>
        )}
      </p>
    </Steady>
  );
}
