/** Python's verdict on the policy on screen, against today's rule or a rival model. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { Judged } from "../host/schema";
import { useData } from "./data";
import { useDecision } from "./decision";
import { askedUnder, useHost } from "./host";
import { isAsWritten, useProposal } from "./proposal";

/** Undefined until there is one about these very cuts, and null if the two cannot be compared. */
export function useVerdict(against = ""): Judged | null | undefined {
  const { scene, outdated } = useData();
  const { cuts, dragging } = useDecision();
  const { traits, kernel } = useHost();
  const proposal = useProposal();
  const settings = { ...askedUnder(traits), ...cuts, goal: traits.goal };
  const question = JSON.stringify([settings, against, scene.serial]);
  const [got, setGot] = useState<{ question: string; reply: Judged | null }>();
  const isDue = kernel.live && !outdated && !dragging && (!!against || !!scene.parts.current);

  // One question at a time, so that a held arrow key piles up no work.
  const isAsking = useRef(false);
  useEffect(() => {
    if (!isDue || isAsking.current || got?.question === question) return;
    isAsking.current = true;
    kernel.ask<Judged | null>({ ask: "verdicts", settings, against }).then((reply) => {
      isAsking.current = false;
      setGot({ question, reply: reply?.error ? null : reply });
    });
  }, [question, isDue, got]);

  if (!traits._offline) return got?.question === question ? got.reply : undefined;
  const written = scene.parts.verdicts?.against[against] ?? null;
  return written && (isAsWritten(proposal, traits) ? written : undefined);
}
