/** A titled part of a report. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  children: ComponentChildren;
}

/** On a phone a table's rows become cards, in which each cell carries its own heading. */
function labelCells(within: HTMLElement) {
  for (const cell of within.querySelectorAll<HTMLTableCellElement>("td:not([data-label])")) {
    const heading = cell.closest("table")?.tHead?.rows[0].cells[cell.cellIndex];
    cell.dataset.label = heading?.firstElementChild ? "" : (heading?.textContent ?? "");
  }
}

export function Section({ title, children }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => labelCells(ref.current as HTMLElement));
  return (
    <div class="cl-section" ref={ref}>
      <h2>{title}</h2>
      {children}
    </div>
  );
}
