/** Writes a formula out, and finds the matrix cells that it uses. */
import type { Scope, Tree } from "./scope";

export type Cell = "tp" | "fn" | "fp" | "tn" | "review_pos" | "review_neg";
/** A zone's rows that have no outcome. */
export type Unlabelled = `${"flagged" | "reviewed" | "approved"}_unlabelled`;
export const CELLS: Cell[] = ["tp", "fn", "fp", "tn"];
export const REVIEW_CELLS: Cell[] = ["review_pos", "review_neg"];

const INFIX: Record<string, [symbol: string, binding: number]> = {
  add: [" + ", 1],
  subtract: [" − ", 1],
  multiply: [" × ", 2],
  divide: [" / ", 2],
  power: ["^", 3],
};
const PREFIX: Record<string, string> = { negative: "−", sqrt: "√", minimum: "min", maximum: "max" };

export function print(tree: Tree, leaf: (name: string) => string, outer = 0): string {
  if (typeof tree === "number") return String(tree);
  if (typeof tree === "string") return leaf(tree);
  const [operation, ...operands] = tree;
  if (operation in INFIX) {
    const [symbol, binding] = INFIX[operation];
    const associative = operation === "add" || operation === "multiply";
    const left = print(operands[0], leaf, operation === "power" ? binding + 1 : binding);
    const text = left + symbol + print(operands[1], leaf, associative ? binding : binding + 1);
    return binding < outer ? `(${text})` : text;
  }
  const inner = operands.map((operand) => print(operand, leaf)).join(", ");
  return operation === "absolute" ? `|${inner}|` : `${PREFIX[operation] ?? operation}(${inner})`;
}

export const cellOf = (name: string) =>
  [...CELLS, ...REVIEW_CELLS].find((cell) => `${name}_`.startsWith(`${cell}_`));

/** A named metric's own formula; any other tree as it is. */
export function unfold(tree: Tree, scope: Scope): Tree {
  return typeof tree === "string" && !cellOf(tree) ? (scope.find(tree) as Tree) : tree;
}

export function cellsUsed(tree: Tree, scope: Scope): Cell[] {
  if (Array.isArray(tree)) return tree.slice(1).flatMap((operand) => cellsUsed(operand, scope));
  if (typeof tree !== "string" || /labelled|unknown/.test(tree)) return [];
  const cell = cellOf(tree);
  return cell ? [cell] : cellsUsed(unfold(tree, scope), scope);
}
