/** Light or dark, from the background that is really behind the widget. */

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** Hosts' own theme flags mislead: VS Code keeps widgets on white in a dark theme. */
function isOnDark(element: Element): boolean {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  // A canvas reads any colour syntax, and blends the layers from the nearest outwards.
  pixel.globalCompositeOperation = "destination-over";
  let layer: Element | undefined = element;
  for (; layer; layer = layer.parentElement ?? (layer.getRootNode() as ShadowRoot).host) {
    pixel.fillStyle = getComputedStyle(layer).backgroundColor || "transparent";
    pixel.fillRect(0, 0, 1, 1);
  }
  const isClear = pixel.getImageData(0, 0, 1, 1).data[3] < 128;
  // With nothing painted behind, the text's colour was chosen to stand out from whatever is.
  if (isClear) {
    pixel.globalCompositeOperation = "copy";
    pixel.fillStyle = getComputedStyle(element).color || "black";
    pixel.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128 !== isClear;
}

/** `probe` inherits the host's text colour with a transition, which tells of a theme change. */
export function useIsOnDark(probe: RefObject<HTMLElement | null>): boolean {
  const [dark, setDark] = useState(false);
  useLayoutEffect(() => {
    const element = probe.current as HTMLElement;
    const look = () => setDark(isOnDark(element));
    // A browser runs no transition in a cell that is off screen, so look on coming into view too.
    const observers = [new ResizeObserver(look), new IntersectionObserver(look)];
    observers[0].observe(element);
    observers[1].observe(element.parentElement as HTMLElement);
    // JupyterLab hides the page while it changes theme, which cancels the transition.
    for (const end of ["transitionend", "transitioncancel"]) element.addEventListener(end, look);
    look();
    return () => {
      for (const observer of observers) observer.disconnect();
    };
  }, []);
  return dark;
}
