/** Table cells that the models, segments and holdout tables share. */
import { exactly, reading } from "../controls/reading";
import type { Scope } from "../model/formulas";
import type { Session } from "../model/session";
import type { Figures } from "../model/wire";
import { show } from "../plot/format";
import { interval } from "./Figures";

export interface TableProps {
  s: Session;
  /** The metrics to show at the threshold. */
  rates: string[];
}

export const rateHeadings = ({ s, rates }: TableProps) => rates.map((name) => s.metric(name).label);

export const rateCells = ({ s, rates }: TableProps, scope: Scope) =>
  rates.map((name) => (
    <td class="cl-live" data-rate={name} {...exactly(scope.number(name), s.pending)}>
      <div>{reading(scope.number(name), s.metric(name).unit, s.pending)}</div>
    </td>
  ));

export const figureCell = (figures: Figures, name: "auc" | "gini") => (
  <td data-column={name} data-value={figures[name]}>
    {show(figures[name], "ratio")}{" "}
    <span class="cl-faint">
      {Number.isNaN(figures[name]) ? "one class only" : interval(figures, name)}
    </span>
  </td>
);

export const swatch = (look: string) => (
  <svg class="cl-swatch" viewBox="0 0 18 10" aria-hidden="true">
    <path class={`cl-line ${look}`} d="M1,5h16" />
  </svg>
);
