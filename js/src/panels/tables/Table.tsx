/** Draws any table that Python declares. A panel adds its own names, pictures and buttons. */
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Grid } from "../../controls/Grid";
import { exactly, useReading } from "../../controls/reading";
import type { Scope } from "../../formulas/scope";
import type { Column, Row } from "../../host/schema";
import { compact, cutName, range, withCurrency } from "../../plot/format";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { useRepair } from "../../state/repair";
import type { FilledTable } from "../../state/tables";

/** A column that a panel adds. It is no figure of the table's, so a CSV leaves it out. */
export interface Extra {
  /** The key of the column that it stands before, if it is not the last. */
  before?: string;
  heading: ComponentChildren;
  /** Stands over each cell where a table becomes cards, on a phone. */
  label?: string;
  class?: string;
  cell(row: Row, scope: Scope): ComponentChildren;
}

interface Props {
  table: FilledTable;
  heading?: string;
  /** What stands in a row's heading, around its label. */
  name?(row: Row, label: string): ComponentChildren;
  look?(row: Row): string;
  onChoose?(row: Row): void;
  extras?: Extra[];
  /** More attributes for a cell, and other text. */
  cell?(row: Row, column: Column, value: number): (object & { text?: string }) | undefined;
  /** Whether money is shortened to 1.2M. */
  terse?: boolean;
}

/** Whether a row is a whole height out of sight: of its table's box, or of the window. */
function isFarAway(row: Element | null) {
  const [own, box] = [row, row?.closest(".cl-grid-table")].map((e) => e?.getBoundingClientRect());
  const isBeyond = (top: number, height: number) =>
    !!own && Math.max(own.top - top - height, top - own.bottom) > height;
  return !!box && (isBeyond(box.top, box.height) || isBeyond(0, innerHeight));
}

function Line({ row, ...props }: Props & { row: Row }) {
  const { table, extras = [], onChoose } = props;
  const { columns, view, reference, seriesOf, scopeOf } = table;
  const data = useData();
  const { pending, dragging } = useDecision();
  const [read, { currency }] = [useReading(), useHost().traits];
  const ref = useRef<HTMLTableRowElement | null>(null);
  // In a long table, rows far out of sight are pending during a drag, which keeps it quick.
  const [far, setFar] = useState(false);
  useEffect(() => setFar(dragging && isFarAway(ref.current)), [dragging]);
  const resting = dragging && far;

  function cell(column: Column, scope: Scope, waiting: boolean) {
    const { key, unit, formula, interval, moves } = column;
    if (unit === "text" || unit === "yes or no")
      return (
        <td data-column={key} data-label={column.label}>
          {props.cell?.(row, column, 0)?.text ?? row.texts[key]}
        </td>
      );
    const figure = scope.figure(formula);
    const { value } = figure;
    const grades = seriesOf(row)?.grades ?? data.scene.grades;
    const isCut = unit === "cut" && !Number.isNaN(value);
    const [low, high] = (interval ?? []).map((end) =>
      scope.number(view.columns.find((each) => each.key === end)?.formula ?? Number.NaN),
    );
    const { text: own, ...more } = props.cell?.(row, column, value) ?? {};
    const isBrief = props.terse && unit === "money" && !figure.doubt;
    const text = isCut
      ? cutName(value, grades)
      : isBrief
        ? withCurrency(compact(value), currency)
        : read(figure, unit === "cut" ? "number" : unit, waiting);
    return (
      <td
        class={moves ? "cl-live" : undefined}
        data-column={key}
        data-label={column.label}
        data-rate={moves ? (data.metric(key) ?? data.metric(String(formula)))?.name : undefined}
        data-unit={unit}
        data-text={isCut && grades ? text : undefined}
        data-interval={interval ? `${low} ${high}` : undefined}
        {...exactly(figure, waiting && !isCut)}
        {...more}
      >
        {moves ? <div>{own ?? text}</div> : (own ?? text)}
        {interval && unit === "ratio" && !figure.doubt && low <= high && (
          <span class="cl-faint"> ({range(low, high, unit)})</span>
        )}
      </td>
    );
  }

  const fixed = useMemo(() => {
    const scope = scopeOf(row, true);
    return columns.map((column) => !column.moves && cell(column, scope, false));
  }, [data, row, columns, reference, currency]);

  const cells = useMemo(() => {
    const scope = columns.some(({ moves }) => moves) || extras.length ? scopeOf(row) : null;
    const waiting = resting || (pending && row.source?.under === "proposed");
    const added = (before?: string) =>
      extras
        .filter((extra) => extra.before === before)
        .map((extra) => (
          <td class={`cl-actions ${extra.class ?? ""}`} data-label={extra.label}>
            {extra.cell(row, scope as Scope)}
          </td>
        ));
    // One flat list: Preact makes a component of each inner one, at every step of a drag.
    return columns
      .flatMap((column, at) => [
        ...added(column.key),
        fixed[at] || cell(column, scope as Scope, waiting),
      ])
      .concat(added());
  }, [resting || {}]);

  const label = row.label || row.name;
  return (
    <tr
      ref={ref}
      data-row={row.name}
      class={props.look?.(row)}
      onClick={onChoose && (() => onChoose(row))}
    >
      <th scope="row" data-text={row.note ? `${label} (${row.note})` : undefined}>
        {props.name?.(row, label) ?? label}
        {row.note && <span class="cl-faint cl-row-note"> {row.note}</span>}
      </th>
      {cells}
    </tr>
  );
}

export function Table(props: Props) {
  const { table, extras = [] } = props;
  const repair = useRepair();
  const named = ({ label, unit }: Column) => (repair && unit === "cut" ? `${label}, raw` : label);
  const added = (before?: string) =>
    extras.filter((extra) => extra.before === before).map(({ heading }) => heading);
  return (
    <Grid
      label={table.view.name}
      headings={[
        props.heading ?? table.view.heading,
        ...table.columns.flatMap((column) => [...added(column.key), named(column)]),
        ...added(),
      ]}
    >
      {table.rows.map((row) => (
        <Line key={row.name} {...props} row={row} />
      ))}
    </Grid>
  );
}
