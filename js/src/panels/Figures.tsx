/** The figures that describe the whole ranking. */
import { exactly, reading } from "../controls/reading";
import type { Session } from "../model/session";
import type { Figures, Unit } from "../model/wire";
import { range } from "../plot/format";

export function interval(figures: Figures, name: "auc" | "gini"): string {
  const [low, high] = [figures[`${name}_low`], figures[`${name}_high`]];
  if (Number.isNaN(low)) return "";
  return figures.rough ? `(rough: ${range(low, high, "rough")})` : `(${range(low, high, "ratio")})`;
}

interface Props {
  name: string;
  label: string;
  value: number;
  unit?: Unit;
  note?: string;
  pending?: boolean;
}

export function Figure({ name, label, value, unit = "ratio", note, pending = false }: Props) {
  return (
    <span class="cl-figure" data-figure={name} {...exactly(value, pending)}>
      {label} <b>{reading(value, unit, pending)}</b>{" "}
      {note && (
        <span
          class="cl-faint"
          title={note.startsWith("(") ? "95% interval, by DeLong's method" : undefined}
        >
          {note}
        </span>
      )}
    </span>
  );
}

export type FigureName = "auc" | "gini" | "ks" | "average_precision";

export function RankingFigures({ s, names }: { s: Session; names: FigureName[] }) {
  const { figures, average_precision, computed_for } = s.data;
  const stale = computed_for.base_rate !== s.traits.base_rate;
  return names.map((name) => {
    if (name === "ks") return <Figure name={name} label="KS" value={figures.ks} />;
    if (name !== "average_precision") {
      return (
        <Figure
          name={name}
          label={name === "auc" ? "AUC" : "Gini"}
          value={figures[name]}
          note={interval(figures, name)}
        />
      );
    }
    return (
      (!stale || s.kernel.live) && (
        <Figure name={name} label="Average precision" value={average_precision} pending={stale} />
      )
    );
  });
}
