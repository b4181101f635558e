/** The widget's outermost element: theme, present mode and keys. */

import { useRef } from "preact/hooks";
import { KernelNotice } from "../panels/chrome/Notices";
import { undoByKey } from "../panels/chrome/Undo";
import { useKeys } from "../panels/curves/handle";
import { useData } from "../state/data";
import { useHost } from "../state/host";
import { CalibrationWidget } from "./CalibrationWidget";
import { isTextBox, takeKeys, useKeptFocus } from "./focus";
import { KSCutoffPicker } from "./KSCutoffPicker";
import { NoOutcomes } from "./NoOutcomes";
import { usePresenting } from "./present";
import { ROCExplorer } from "./ROCExplorer";
import { useIsOnDark } from "./theme";
import { Workbench } from "./Workbench";

const WIDGETS = { ROCExplorer, KSCutoffPicker, CalibrationWidget, Workbench };

/** Jupyter's shortcuts, "delete cell" among them, yield only to the focused element itself. */
const claimKeys = (event: FocusEvent) =>
  (event.target as Element).setAttribute("data-lm-suppress-shortcuts", "true");

export function Root() {
  const { traits, set, undo, kernel } = useHost();
  const moveByKey = useKeys();
  const { theme, present, title, _kind } = traits;
  const probe = useRef<HTMLDivElement | null>(null);
  const root = useRef<HTMLDivElement | null>(null);
  const onDark = useIsOnDark(probe);
  const leave = () => set({ present: false });
  usePresenting(root, present, leave);
  useKeptFocus(root);

  /** Esc in a number box leaves only the box, once the box has dropped what was typed. */
  function onKeyDownCapture(event: KeyboardEvent) {
    kernel.probe();
    if (!present || event.key !== "Escape" || !isTextBox(event.target)) return;
    event.preventDefault();
    setTimeout(() => takeKeys(root.current));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey) return undoByKey(undo, event);
    if (event.altKey) return;
    const target = event.target as HTMLElement;
    const typing = target.matches("input, select");
    const moves = target.matches("[data-handle]") || (present && !typing);
    const leaving = present && event.key === "Escape" && !isTextBox(target);
    if (leaving) leave();
    const handled = leaving || (moves && moveByKey(target.dataset.handle, event));
    if (handled) event.preventDefault();
    // Hosts have shortcuts of their own for arrows, letters, Enter and Space.
    if (handled || (!event.shiftKey && target.matches("input, select, button")))
      event.stopPropagation();
  }

  const { scene, main } = useData();
  const Widget = scene.unknown && !main.figures.rows ? NoOutcomes : WIDGETS[_kind];
  return (
    <>
      <div class="cl-probe" ref={probe} />
      {/* biome-ignore lint/a11y/useSemanticElements: reveal.js takes any <section> for a slide */}
      <div
        role="region"
        ref={root}
        class="cutline tex2jax_ignore mathjax_ignore"
        aria-label={title || _kind}
        data-theme={theme === "auto" ? (onDark ? "dark" : "light") : theme}
        data-present={present || undefined}
        data-lm-suppress-shortcuts="true"
        data-kernel={kernel.status}
        tabIndex={-1}
        onPointerDownCapture={kernel.probe}
        onKeyDownCapture={onKeyDownCapture}
        onKeyDown={onKeyDown}
        onFocusIn={claimKeys}
      >
        <div class="cl-page">
          {title && <h1>{title}</h1>}
          <KernelNotice />
          <Widget />
        </div>
      </div>
    </>
  );
}
