import { render } from "preact";
import { type Model, offlineModel } from "./model/host";
import { Root } from "./widgets/Root";

function show({ model, el }: { model: Model; el: HTMLElement }) {
  el.classList.add("cl-host");
  render(<Root model={model} />, el);
  return () => render(null, el);
}

/** The entry point of an exported file. */
export const mount = (el: HTMLElement, state: Record<string, unknown>) =>
  show({ model: offlineModel(state), el });

export default { render: show };
