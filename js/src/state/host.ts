/** The widget's settings, and its link to Python. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Kernel } from "../host/kernel";
import { useKernel } from "../host/kernel";
import type { Model, Setter, Undo } from "../host/model";
import { useTraits } from "../host/model";
import type { Settings, Traits } from "../host/settings";

export interface Host {
  traits: Traits;
  set: Setter;
  undo: Undo;
  kernel: Kernel;
  /** A trait as it is at this moment, for code that has waited since the last drawing. */
  latest<Name extends keyof Settings>(name: Name): Settings[Name];
  shows(panel: string): boolean;
}

export const HostContext = createContext(null as unknown as Host);
export const useHost = () => useContext(HostContext);

export function useHostState(model: Model): Host {
  const [traits, set, undo] = useTraits(model);
  return {
    traits,
    set,
    undo,
    kernel: useKernel(model, traits),
    latest: (name) => model.get(name as string) as never,
    shows: (panel) => traits.panels?.includes(panel) ?? true,
  };
}

/** Requests overtake changes while Python is busy, so each carries the settings that it is about. */
export function askedUnder(traits: Traits): Partial<Settings> {
  const { focus, higher_is, base_rate, payoff, payoff_per_amount, simulation, step } = traits;
  return { focus, higher_is, base_rate, payoff, payoff_per_amount, simulation, step };
}
