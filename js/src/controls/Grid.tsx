/** A table of figures that scrolls under its heading, and can be saved. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { saveTable } from "./csv";

interface Props {
  label: string;
  headings: ComponentChildren[];
  /** Rows. A cell's `data-value`, `data-interval` or `data-text` is saved in place of its text. */
  children: ComponentChildren;
}

/** Notes on its parent the sides on which there is more to scroll to. */
function signalMore(scroller: HTMLElement) {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = scroller;
  const hidden = {
    left: scrollLeft,
    right: scrollWidth - clientWidth - scrollLeft,
    below: scrollHeight - clientHeight - scrollTop,
  };
  const sides = Object.entries(hidden).flatMap(([side, pixels]) => (pixels > 2 ? side : []));
  scroller.parentElement?.setAttribute("data-more", sides.join(" "));
}

export function Grid({ label, headings, children }: Props) {
  const ref = useRef<HTMLTableElement | null>(null);
  useEffect(() => {
    const table = ref.current as HTMLElement;
    const scroller = table.parentElement as HTMLElement;
    // Where there is no room for all, the figures that follow a drag are the ones to see.
    const live = table.querySelector<HTMLElement>("tbody .cl-live[data-rate]");
    const names = table.querySelector<HTMLElement>("tbody th");
    if (
      live &&
      names &&
      live.offsetLeft + live.offsetWidth > scroller.clientWidth &&
      !table.querySelector(".cl-ratio")
    )
      scroller.scrollLeft = live.offsetLeft - names.offsetWidth;
    const observer = new ResizeObserver(() => signalMore(scroller));
    for (const element of [table, scroller]) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="cl-grid-frame">
      {/* biome-ignore lint/a11y/useSemanticElements: reveal.js takes any <section> for a slide */}
      <div
        role="region"
        class="cl-grid-table"
        aria-label={label}
        data-table={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        onScroll={(event) => signalMore(event.currentTarget)}
      >
        <table ref={ref}>
          <thead>
            <tr>
              {headings.map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>{children}</tbody>
        </table>
      </div>
      <div class="cl-save">
        <button
          type="button"
          aria-label={`Save ${label} as CSV`}
          onClick={() => saveTable(ref.current as HTMLTableElement, label)}
        >
          CSV
        </button>
      </div>
    </div>
  );
}
