/** Warnings that the setup is probably not what was meant. */
import type { Session } from "../model/session";
import type { Cell } from "../model/wire";

export function DirectionNotice({ s }: { s: Session }) {
  const { data, words } = s;
  if (!data.reversed) return null;
  const upward = data.higher_is === "positive";
  const canFlip = s.kernel.live && s.traits._kind !== "CalibrationWidget";
  return (
    <div class="cl-notice cl-row cl-wrap" role="note">
      These scores run the other way: {words.positives} score {upward ? "lower" : "higher"}, so AUC
      is below 0.5.
      {canFlip && (
        <button type="button" onClick={() => s.set("higher_is", upward ? "negative" : "positive")}>
          Flip: {words.flag} {upward ? "low" : "high"} scores
        </button>
      )}
    </div>
  );
}

export function PayoffNotice({ s }: { s: Session }) {
  // At one extreme a cell holds its whole class, and at the other nothing.
  const whole = (cell: Cell) => {
    const money = s.stops.column(`${cell}_money`);
    return money[0] + money[money.length - 1];
  };
  if (!s.hasPayoff || (whole("fn") <= whole("tp") && whole("fp") <= whole("tn"))) return null;
  return (
    <div class="cl-notice" role="note">
      These payoffs reward a mistake more than the right decision. Write costs as negative numbers.
    </div>
  );
}
