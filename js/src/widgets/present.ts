/** Present mode: the widget fills the screen, or else the window, or else its place, magnified. */

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isTextBox, takeKeys } from "./focus";

/** The layout is magnified until it is this narrow, or until it fills the slide's height. */
const SLIDE_WIDTH = 850;
/** An open drawer may shrink a slide to this. What would need less scrolls at its own size. */
const LEAST_SCALE = 0.75;

function magnify(element: HTMLElement) {
  const [page, { style, clientWidth }] = [element.firstElementChild as HTMLElement, element];
  // These heights count only in place, where nothing else sets one.
  style.setProperty("--cl-height", `${Math.min(0.6 * clientWidth, 0.7 * screen.height)}px`);
  const least = clientWidth < SLIDE_WIDTH ? 1 : LEAST_SCALE;
  for (let scale = Math.max(1, clientWidth / SLIDE_WIDTH); scale >= least; scale *= 0.97) {
    style.setProperty("--cl-scale", `${scale}`);
    if (page.offsetHeight * scale <= element.clientHeight + 2) return;
  }
  style.setProperty("--cl-scale", "1");
  style.setProperty("--cl-height", "auto");
}

export function usePresenting(
  root: RefObject<HTMLElement | null>,
  present: boolean,
  leave: () => void,
) {
  useLayoutEffect(() => {
    const element = root.current;
    if (!present || !element) return;
    const page = element.ownerDocument;
    const ended = new AbortController();
    const { signal } = ended;
    const fit = () => signal.aborted || magnify(element);
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    const begin = () => {
      fit();
      takeKeys(element);
    };

    // Browsers grant the whole screen only after a click, and some frames never get it.
    function withoutScreen() {
      if (signal.aborted || !element) return;
      if (!element.isConnected) return void requestAnimationFrame(withoutScreen);
      // A frame is not the window: VS Code's is as tall as the whole notebook, or taller.
      if (window.top === window) {
        element.popover = "manual";
        element.showPopover();
      }
      begin();
      element.scrollIntoView({ block: "nearest" });
    }

    // On the whole screen the browser keeps Esc for itself, even one meant for a number box.
    function onFullscreen() {
      if (page.fullscreenElement) return;
      const focused = (element?.getRootNode() as Document | undefined)?.activeElement ?? null;
      if (!isTextBox(focused)) return leave();
      focused?.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
      setTimeout(withoutScreen);
    }

    // Tab, or the notebook moving on to its next cell, would give the keys to something hidden.
    function onFocus(event: Event) {
      const onSlide = event.composedPath().some((e) => (e as HTMLElement).dataset?.present);
      if (!onSlide && element?.matches(":fullscreen, :popover-open")) takeKeys(element);
    }

    // After a click on a slider or a tab, arrows still move the cutoff. Tab gives them the keys.
    function onPointerUp({ target }: Event) {
      if ((target as Element).closest("input:not([type=text]), [role=tab]"))
        setTimeout(() => takeKeys(element));
    }

    Promise.resolve()
      .then(() => (page.fullscreenEnabled ? element.requestFullscreen() : Promise.reject()))
      .then(begin, withoutScreen);
    observer.observe(element);
    observer.observe(element.firstElementChild as Element);
    element.addEventListener("fullscreenchange", onFullscreen, { signal });
    element.addEventListener("pointerup", onPointerUp, { signal });
    page.addEventListener("focusin", onFocus, { signal });
    return () => {
      ended.abort();
      observer.disconnect();
      element.popover = null;
      if (element.matches(":fullscreen")) page.exitFullscreen();
    };
  }, [present]);
}
