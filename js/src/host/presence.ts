/** What concerns a widget as a whole, which a notebook may show in several places or in none. */

import type { Model } from "./model";

type Heard = [content: unknown, buffers: DataView[]];

interface Presence {
  views: number;
  /** What Python said while there was no view to hear it. */
  missed: Heard[];
}

/** A host gives each view a model object of its own, and `initialize` yet another. */
const presences = new WeakMap<Model, Presence>();

/** What anywidget calls, for the widgets of one loading of the bundle. */
export function withPresence<View extends { model: Model }>(render: (view: View) => () => void) {
  const widgets = new Map<unknown, Presence>();

  function presenceOf(model: Model): Presence {
    const key = model.get("_key");
    if (!widgets.has(key)) widgets.set(key, { views: 0, missed: [] });
    return widgets.get(key) as Presence;
  }

  return {
    /** Python sends the scene as it displays the widget, since it may be too busy to answer later. */
    initialize({ model }: { model: Model }) {
      const presence = presenceOf(model);
      model.on("msg:custom", (content: object, buffers: DataView[]) => {
        if (presence.views || !("serial" in content)) return;
        const earlier = "scene" in content ? [] : presence.missed.slice(0, 1);
        presence.missed = [...earlier, [content, buffers]];
      });
      return () => void widgets.delete(model.get("_key"));
    },
    render(view: View) {
      presences.set(view.model, presenceOf(view.model));
      return render(view);
    },
  };
}

/** Closing a notebook removes its views too, but by this time its link to Python has gone. */
const LEAVING_MS = 200;

/** Counts a view in, and returns what counts it out. Python keeps a widget that has any view. */
export function enter(model: Model, hear: (...message: Heard) => void): () => void {
  const presence = presences.get(model) ?? { views: 0, missed: [] };
  function report() {
    try {
      model.send({ views: presence.views });
    } catch {
      // The kernel has gone, and the widget with it.
    }
  }
  presence.views += 1;
  for (const message of presence.missed.splice(0)) hear(...message);
  report();
  return () => {
    presence.views -= 1;
    setTimeout(report, LEAVING_MS);
  };
}
