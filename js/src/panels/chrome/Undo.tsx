/** Takes back the last act on the decision. The button is there only while there is one. */

import { useRef } from "preact/hooks";
import type { Undo } from "../../host/model";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";

export function UndoButton() {
  const { undo } = useHost();
  const { dragging } = useDecision();
  // It waits for the end of a drag, so that nothing moves under the pointer.
  const shown = useRef(false);
  if (!dragging) shown.current = !!undo.last();
  if (!shown.current) return null;
  return (
    <button
      type="button"
      class="cl-quiet cl-undo"
      title="Take back the last change (Ctrl+Z or ⌘Z)"
      onClick={undo.back}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d="M5.5,3l-3,3l3,3M2.5,6H10a3.5,3.5 0 0 1 0,7H7" />
      </svg>
      Undo
    </button>
  );
}

/** A box that holds unfinished text keeps these keys for its own undo. */
export function undoByKey(undo: Undo, event: KeyboardEvent) {
  const key = event.key.toLowerCase();
  const isTyping = (event.target as Element).matches("input[type=text]:not([data-committed])");
  if (event.altKey || isTyping || !(key === "z" || (key === "y" && event.ctrlKey))) return;
  event.preventDefault();
  event.stopPropagation();
  if (key === "z" && !event.shiftKey) undo.back();
  else undo.again();
}
