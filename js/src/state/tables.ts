/** Fills in the tables that Python declares, as `scene/tables.py` does for `w.tables()`. */
import { useMemo } from "preact/hooks";
import { Scope } from "../formulas/scope";
import type { Column, Headline, Row, SeriesInfo, Source, TableView } from "../host/schema";
import { todayOf } from "./current";
import { useData } from "./data";
import { useDecision } from "./decision";
import { useHost } from "./host";
import { together } from "./lookup";

export interface FilledTable {
  view: TableView;
  /** Those that the page shows now. */
  columns: Column[];
  rows: Row[];
  /** The row that the others are set against, if the table has one. */
  reference?: Row;
  seriesOf(row: Row): SeriesInfo | undefined;
  /** What its columns' formulas are computed in. `still` is for those that no cutoff moves. */
  scopeOf(row: Row, still?: boolean): Scope;
}

const UNKNOWN = new Scope(() => undefined);

/** As `sample_auc` and so on. */
function figuresOf(figures: Headline): Scope {
  const read = (doubt: number) => (name: string) => {
    const value = name.startsWith("sample_") ? figures[name.slice(7) as keyof Headline] : undefined;
    return value === undefined || name === "sample_rows" ? value : value + doubt;
  };
  return new Scope(read(0), figures.doubt === 0 ? undefined : new Scope(read(figures.doubt)));
}

export function useTable(name: string): FilledTable {
  const data = useData();
  const { scene, hasPayoff } = data;
  const { of, alone, cuts } = useDecision();
  const { segment_by, reference: chosen } = useHost().traits;
  const hasBand = cuts.review_threshold !== null;
  const byKey = useMemo(() => new Map(scene.series.map((each) => [each.key, each])), [scene]);
  const view = scene.tables.find(
    (each) => each.name === name && [null, segment_by].includes(each.partition),
  ) as TableView;

  const [columns, rows] = useMemo(() => {
    const facts = {
      band: hasBand,
      "no band": !hasBand,
      payoffs: hasPayoff,
      "cutoffs by segment": !!cuts.thresholds,
    };
    const layout = hasBand && hasPayoff ? "band and payoffs" : hasBand ? "band" : null;
    const holds = ({ needs }: Column | Row) => !needs || facts[needs];
    const hasRoom = (column: Column) =>
      column.shown_in.includes(layout ?? (hasPayoff ? "payoffs" : "plain"));
    return [view.columns.filter(holds).filter(hasRoom), view.rows.filter(holds)];
  }, [view, hasBand, hasPayoff, !cuts.thresholds]);
  const named = (wanted: string | null) => rows.find((row) => row.name === wanted);
  const reference = view.reference === null ? undefined : (named(chosen) ?? named(view.reference));

  function counted({ series: keys, under }: Source, still: boolean): Scope {
    const each = (keys ?? reference?.source?.series ?? []).map(
      (key) => byKey.get(key) as SeriesInfo,
    );
    const at = under === "proposed" && still ? scene.stops.thresholds[0] : under;
    const rows =
      at === "today"
        ? (todayOf(data, each[0]) ?? UNKNOWN)
        : together(each.map((series) => (at === "proposed" ? of(series) : alone(at, series))));
    const reviewing = rows.find("pos_weight_below_review") !== undefined;
    const formulas = view.formulas[+reviewing];
    return Scope.from([rows, figuresOf(each[0].figures)], ([sums, figures]) => (name) => {
      const found = sums.find(name);
      return typeof found === "number" ? found : (formulas[name] ?? found ?? figures.find(name));
    });
  }

  function scopeOf(row: Row, still = false): Scope {
    const { source, values, borrowed } = row;
    if (!source) {
      const given = view.columns.filter(({ key }) => key in values);
      return UNKNOWN.with(Object.fromEntries(given.map((c) => [c.formula, values[c.key]])));
    }
    const names = Object.keys(borrowed);
    const lenders = names.map((name) => counted(borrowed[name][0], still));
    return Scope.from([counted(source, still), ...lenders], ([own, ...others]) => (name) => {
      if (name === "is_reference") return +(row === reference);
      if (name in borrowed) return others[names.indexOf(name)].number(borrowed[name][1]);
      return values[name] ?? own.find(name);
    });
  }

  const seriesOf = (row: Row) => byKey.get(row.source?.series?.[0] ?? "");
  return { view, columns, rows, reference, seriesOf, scopeOf };
}
