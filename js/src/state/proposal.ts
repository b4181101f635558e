/** In a file: the author's decision and assumptions, whatever the reader has done since. */

import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Traits } from "../host/settings";
import { alike } from "./data";
import type { Host } from "./host";

export const CUTS = ["threshold", "review_threshold", "thresholds"];
const ASSUMPTIONS = { payoff: "payoffs", payoff_per_amount: "payoffs", base_rate: "base rate" };

export interface Proposal {
  settings: Traits;
  /** What the page calls it. */
  name: string;
  moved: boolean;
  /** The assumptions that are no longer the author's, by name. */
  edited: string[];
}

export const ProposalContext = createContext(null as unknown as Proposal);
export const useProposal = () => useContext(ProposalContext);

/** Whether these are the settings that the file was written with. */
export const isAsWritten = ({ settings }: Proposal, traits: Traits) =>
  [...CUTS, ...Object.keys(ASSUMPTIONS)].every((name) => alike(settings[name], traits[name]));

export function useProposalState({ traits }: Host): Proposal {
  const [settings] = useState(traits);
  const differs = (name: string) => !!traits._offline && !alike(settings[name], traits[name]);
  return {
    settings,
    name: traits._offline?.proposes === false ? "starting cutoff" : "proposal",
    moved: CUTS.some(differs),
    edited: [
      ...new Set(Object.entries(ASSUMPTIONS).flatMap(([n, label]) => (differs(n) ? label : []))),
    ],
  };
}
