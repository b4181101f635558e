/** The "Over time" table as tracks for its charts, with one entry for each period. */
import { useMemo } from "preact/hooks";
import { Scope } from "../../formulas/scope";
import type { Row, SeriesInfo } from "../../host/schema";
import { useData } from "../../state/data";
import type { FilledTable } from "../../state/tables";

export interface Period {
  row: Row;
  series: SeriesInfo;
  /** On the time axis. Null for the rows that have no period. */
  place: number | null;
  marks: string[];
  isBaseline: boolean;
}

/** A figure in each period, with its interval if it has one. */
export type Track = [values: Float64Array, low?: Float64Array, high?: Float64Array];

export function usePeriods({ view, rows, seriesOf, scopeOf }: FilledTable) {
  const data = useData();
  const periods = useMemo(
    () =>
      rows.flatMap((row): Period | [] => {
        const [series, place] = [seriesOf(row), row.values.place as number | undefined];
        const marks = row.texts.departs_in?.split(", ").filter(Boolean) ?? [];
        return series
          ? { row, series, place: place ?? null, marks, isBaseline: !!row.values.baseline }
          : [];
      }),
    [rows],
  );

  function tracks(still: boolean) {
    // One scope on columns costs far less than a scope for each period.
    const scopes = periods.map(({ row }) => scopeOf(row, still));
    const scope = new Scope((name) => {
      const found = scopes[0]?.find(name);
      return typeof found === "number"
        ? Float64Array.from(scopes, (own) => (own.find(name) as number) ?? found)
        : found;
    });
    const declared = (key: string) => view.columns.find((column) => column.key === key);
    const column = (key: string) => scope.column(declared(key)?.formula ?? key, periods.length);
    return (key: string) => [key, ...(declared(key)?.interval ?? [])].map(column) as Track;
  }

  const fixed = useMemo(() => {
    const track = tracks(true);
    const [rows, base_rate, gini, psi] = ["rows", "base_rate", "gini", "psi"].map(track);
    return { rows, base_rate, gini, psi, labelled: track("sample_rows")[0] };
  }, [data]);
  return { periods, rate: tracks(false), ...fixed };
}
