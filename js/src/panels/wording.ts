/** The decision in words. */
import { reading } from "../controls/reading";
import type { Session } from "../model/session";
import type { Cell } from "../model/wire";
import { capitalized, inFull } from "../plot/format";
import { isLending } from "./curves";

export const operator = (s: Session) => (s.data.higher_is === "positive" ? "≥" : "<");

/** Such as "Approve 573 and above: 71.2% approved, 3.1% of them bad, 64% of bads declined." */
export function decision(s: Session): { rule: string; outcome: string } {
  const { words } = s;
  const share = (name: string) => reading(s.now.number(name), "percent", s.pending);
  const approving = isLending(s);
  const [verb, done, taken, positive] = approving
    ? [words.pass, words.passed, "approval_rate", "bad_rate"]
    : [words.flag, words.flagged, "flag_rate", "precision"];
  const cutoff = inFull(s.threshold);
  const upper = approving === (s.data.higher_is === "negative");
  const ofThem = s.now.number(taken) === 0 ? "" : ` ${share(positive)} of them ${words.positive},`;
  return {
    rule: `${capitalized(verb)} ${upper ? `${cutoff} and above` : `below ${cutoff}`}`,
    outcome: `${share(taken)} ${done},${ofThem} ${share("recall")} of ${words.positives} ${words.flagged}.`,
  };
}

export const scoreTitle = (s: Session) => (s.data.rivals.length ? s.data.name : "Score");

/** Such as "bad approved". */
export const outcomeName = ({ words }: Session, cell: Cell) =>
  `${cell === "tp" || cell === "fn" ? words.positive : words.negative} ${cell.endsWith("p") ? words.flagged : words.passed}`;
