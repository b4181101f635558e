/** Present mode: the widget fills the screen, magnified. */
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** The size that the layout is drawn at before it is magnified to fill the screen. */
const SLIDE = { width: 860, height: 484 };

export function usePresenting(
  root: RefObject<HTMLElement | null>,
  present: boolean,
  leave: () => void,
) {
  useLayoutEffect(() => {
    const element = root.current;
    if (!present || !element) return;
    const page = element.ownerDocument;
    let presenting = true;
    const observer = new ResizeObserver(() => {
      const fit = Math.min(element.clientWidth / SLIDE.width, element.clientHeight / SLIDE.height);
      element.style.setProperty("--cl-zoom", `${Math.max(1, fit)}`);
    });
    const takeKeys = () => element.querySelector<SVGElement>("[data-handle]")?.focus();
    const onFullscreen = () => page.fullscreenElement || leave();
    // Browsers grant the whole screen only after a click. Python's request gets the whole window.
    const fillWindow = () => {
      if (!presenting) return;
      if (!element.isConnected) return void requestAnimationFrame(fillWindow);
      element.popover = "manual";
      element.showPopover();
      takeKeys();
    };
    Promise.resolve()
      .then(() => element.requestFullscreen())
      .then(takeKeys, fillWindow);
    observer.observe(element);
    element.addEventListener("fullscreenchange", onFullscreen);
    return () => {
      presenting = false;
      observer.disconnect();
      element.removeEventListener("fullscreenchange", onFullscreen);
      element.popover = null;
      if (element.matches(":fullscreen")) page.exitFullscreen();
    };
  }, [present]);
}
