/** Asks Python for its long work a slice at a time, for as long as there is any. */

import { useEffect, useState } from "preact/hooks";
import type { Work } from "../../host/schema";
import { useHost } from "../../state/host";

export function Progress({ work: { label, stop } }: { work: Work }) {
  const { kernel, set } = useHost();
  const [share, setShare] = useState(0);
  const [error, setError] = useState("");
  useEffect(() => {
    let wanted = !error;
    (async () => {
      while (wanted) {
        const reply = await kernel.ask<number | { error: string }>({ ask: "work" });
        if (typeof reply !== "number") return setError(reply.error);
        setShare(reply);
      }
    })();
    return () => {
      wanted = false;
    };
  }, [error]);
  const [start] = useState(Date.now);
  const elapsed = (Date.now() - start) / 1000;
  return (
    <span class="cl-row" data-progress={label}>
      {error ? (
        <>
          <span class="cl-warning" role="alert">
            {label} failed. {error}
          </span>
          <button type="button" class="cl-link" onClick={() => setError("")}>
            Retry
          </button>
        </>
      ) : (
        <>
          {label} <progress aria-label={label} value={share} />
          {elapsed > 3 && share > 0 && `about ${Math.ceil(elapsed / share - elapsed)} s left`}
        </>
      )}
      <button type="button" class="cl-link" onClick={() => set(stop)}>
        Stop
      </button>
    </span>
  );
}
