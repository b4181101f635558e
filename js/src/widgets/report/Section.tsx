/** A titled part of a report. */
import type { ComponentChildren } from "preact";

export const Section = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <div class="cl-section">
    <h2>{title}</h2>
    {children}
  </div>
);
