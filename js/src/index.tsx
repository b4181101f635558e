import { render as draw } from "preact";
import type { Model } from "./host/model";
import { offlineModel } from "./host/offline";
import { withPresence } from "./host/presence";
import { Providers } from "./state/Providers";
import { Root } from "./widgets/Root";

export { offlineModel };

/** In a notebook, the output before this one is a still picture of the widget. */
function WithoutPicture({ model }: { model: Model }) {
  const key = model.get("_key");
  const picture = `.cl-still-${key}`;
  const rule = `${picture},.jp-OutputArea-child:has(>*>${picture}){display:none!important}`;
  return key ? <style>{rule}</style> : null;
}

export function render({ model, el }: { model: Model; el: HTMLElement }) {
  el.classList.add("cl-host");
  draw(
    <Providers model={model}>
      <Root />
      <WithoutPicture model={model} />
    </Providers>,
    el,
  );
  return () => draw(null, el);
}

/** The entry point of a host. Python makes it the default export, which anywidget looks for. */
export const widget = () => withPresence(render);

/** The entry point of an exported file. */
export const mount = (el: HTMLElement, state: Record<string, unknown>) =>
  render({ model: offlineModel(state), el });
