/** The figures that describe the whole ranking. */
import { exactly, reading } from "../../controls/reading";
import type { Figure as Reading } from "../../formulas/scope";
import type { Headline } from "../../host/schema";
import type { Unit } from "../../plot/format";
import { range, show } from "../../plot/format";
import { aboutInterval } from "../../sentences/cases";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";

function interval(figures: Headline, name: "auc" | "gini", isRough: boolean): string {
  const [low, high] = [figures[`${name}_low`], figures[`${name}_high`]];
  return Number.isNaN(low) || isRough ? "" : `(${range(low, high, "ratio")})`;
}

interface Props {
  name: string;
  label: string;
  value: Reading | number;
  unit?: Unit;
  note?: string;
  pending?: boolean;
}

export function Figure({ name, label, value, unit = "ratio", note, pending = false }: Props) {
  const { scene } = useData();
  return (
    <span class="cl-figure" data-figure={name} {...exactly(value, pending)}>
      {label} <b>{reading(value, unit, pending)}</b>{" "}
      {note && (
        <span class="cl-faint" title={note.startsWith("(") ? aboutInterval(scene) : undefined}>
          {note}
        </span>
      )}
    </span>
  );
}

export function RankingFigures({ names }: { names: string[] }) {
  const { scene, main } = useData();
  const { traits, kernel } = useHost();
  const [{ figures }, { average_precision }] = [main, scene];
  const rough = (value: number) => ({ value, doubt: figures.doubt });
  const stale = scene.computed_for.base_rate !== traits.base_rate;
  const listed = names.map((name) => {
    if (name === "ks") return <Figure name={name} label="KS" value={rough(figures.ks)} />;
    if (name === "auc" || name === "gini") {
      return (
        <Figure
          name={name}
          label={name === "auc" ? "AUC" : "Gini"}
          value={rough(figures[name])}
          note={interval(figures, name, figures.doubt > 0 && !scene.estimated)}
        />
      );
    }
    return (
      (!stale || kernel.live) && (
        <Figure
          name={name}
          label="Average precision"
          value={rough(average_precision)}
          pending={stale}
        />
      )
    );
  });
  const rows = show(figures.rows + scene.unlabelled - scene.unknown, "count");
  return (
    <>
      {listed}
      {scene.unknown > 0 && names.length > 0 && (
        <span class="cl-faint" data-of-rows title={scene.outcomes_note}>
          of {rows} {scene.words.rows} with {scene.estimated ? "outcomes nearby" : "an outcome"}
        </span>
      )}
    </>
  );
}
