/** The acts on the decision, so that each can be taken back. */

import { alike } from "./alike";
import type { Model } from "./model";
import type { Settings } from "./settings";

/** The cuts, and all that they were chosen under. Looking at a tab or a rival is no act. */
const DECISION = new Set([
  ...["threshold", "review_threshold", "thresholds", "_automatic", "higher_is"],
  ...["goal", "payoff", "payoff_per_amount", "base_rate"],
]);
const HANDLES = ["threshold", "review_threshold"];

type Values = Partial<Settings>;

interface Step {
  /** Changes that are made in the name of one act are one step. */
  act: object;
  focus: unknown;
  before: Values;
  after: Values;
}

export class History {
  private done: Step[] = [];
  private undone: Step[] = [];

  constructor(private model: Model) {}

  private read(names: string[]): Values {
    return Object.fromEntries(names.map((name) => [name, this.model.get(name)]));
  }

  /** The act that Undo would take back. */
  get last(): object | undefined {
    return this.done.at(-1)?.act;
  }

  /** Notes what `change` does to the decision. A file may move a cut to the nearest stop. */
  record(act: object, names: string[], change: () => void) {
    const before = this.read(names.filter((name) => DECISION.has(name)));
    change();
    const moved = Object.keys(before).filter((name) => !alike(before[name], this.model.get(name)));
    if (!moved.length) return;
    const earlier = this.last === act ? this.done.pop() : undefined;
    const step = {
      act,
      focus: this.model.get("focus"),
      before: { ...Object.fromEntries(moved.map((n) => [n, before[n]])), ...earlier?.before },
      after: { ...earlier?.after, ...this.read(moved) },
    };
    this.undone = [];
    if (Object.keys(step.after).some((name) => !alike(step.before[name], step.after[name])))
      this.done.push(step);
  }

  /** The changes that take back the last act, on the model or class that it was about. */
  undo(): Values | undefined {
    const last = this.done.at(-1);
    if (!last) return;
    // If a cell or a link has moved a handle since, that is the last change.
    const moved = Object.keys(last.after).filter(
      (name) => HANDLES.includes(name) && last.after[name] !== this.model.get(name),
    );
    const step =
      moved.length && last.focus === this.model.get("focus") && !this.model.get("_offline")
        ? { ...last, before: last.after, after: this.read(Object.keys(last.after)) }
        : (this.done.pop() as Step);
    this.undone.push(step);
    return this.changes(step, step.before);
  }

  redo(): Values | undefined {
    const step = this.undone.pop();
    if (step) this.done.push(step);
    return step && this.changes(step, step.after);
  }

  private changes({ focus }: Step, values: Values): Values {
    return focus === this.model.get("focus") ? values : { focus: focus as string, ...values };
  }
}
