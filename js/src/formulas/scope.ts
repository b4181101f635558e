/** Computes the expression trees of `core/metrics/formulas.py`, on numbers or on whole columns. */

export type Tree = number | string | Operation;
interface Operation extends Array<Tree> {
  0: string;
}
export type Value = number | Float64Array;
/** Totals, and one running sum for each threshold of a table. */
export type Sums = Record<string, Value>;

const OPERATIONS: Record<string, (a: number, b: number) => number> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => (b === 0 ? Number.NaN : a / b),
  power: (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b),
  negative: (a) => -a,
  absolute: Math.abs,
  sqrt: Math.sqrt,
  log: Math.log,
  exp: Math.exp,
  minimum: Math.min,
  maximum: Math.max,
  otherwise: (a, b) => (Number.isNaN(a) ? b : a),
};

export const pick = (value: Value, index: number) =>
  typeof value === "number" ? value : value[index];

function apply(operation: string, a: Value, b: Value = 0): Value {
  const compute = OPERATIONS[operation];
  if (typeof a !== "number") return a.map((item, index) => compute(item, pick(b, index)));
  return typeof b === "number" ? compute(a, b) : b.map((item) => compute(a, item));
}

/** A number, and how far off it may be: 0 if it is exact. */
export interface Figure {
  value: number;
  doubt: number;
}

/** Gives a name's value or its formula. A name that it lacks is undefined: NaN. */
type Finder = (name: string) => Value | Tree | undefined;

export class Scope {
  private readonly known = new Map<string, Value>();

  /** `shifted` is the same with each estimate moved by its typical error: see state/doubt.ts. */
  constructor(
    readonly find: Finder,
    readonly shifted?: Scope,
  ) {}

  /** A scope that is made from others, and has their doubts. */
  static from(scopes: Scope[], finder: (scopes: Scope[]) => Finder): Scope {
    const hasDoubt = scopes.some(({ shifted }) => shifted);
    const shifted = hasDoubt ? scopes.map((scope) => scope.shifted ?? scope) : undefined;
    return new Scope(finder(scopes), shifted && new Scope(finder(shifted)));
  }

  /** The same scope with more values. */
  with(values: Record<string, Value | Tree>): Scope {
    return Scope.from(
      [this],
      ([scope]) =>
        (name) =>
          values[name] ?? scope.find(name),
    );
  }

  /** The scope of one position in the columns. */
  at(index: number): Scope {
    return new Scope((name) => {
      const found = this.find(name);
      return found instanceof Float64Array ? (found[index] ?? Number.NaN) : found;
    });
  }

  figure(tree: Tree): Figure {
    const value = this.number(tree);
    const doubt = this.shifted && !Number.isNaN(value) ? this.shifted.number(tree) - value : 0;
    // Estimates that add up to an exact number do so only to within rounding.
    const isExact = Math.abs(doubt) <= 1e-9 * Math.max(Math.abs(value), 1);
    return { value, doubt: isExact ? 0 : Math.abs(doubt) };
  }

  number(tree: Tree): number {
    return this.compute(tree) as number;
  }

  column(tree: Tree, length = 0): Float64Array {
    const value = this.compute(tree);
    return typeof value === "number" ? new Float64Array(length).fill(value) : value;
  }

  /** `terms` are the values that a large formula uses more than once. */
  private compute(tree: Tree | Value | undefined, terms: Value[] = []): Value {
    if (Array.isArray(tree)) {
      const [operation, a, b = 0] = tree;
      if (operation === "term") return terms[a as number];
      if (operation === "terms") {
        const values: Value[] = [];
        for (const term of tree.slice(1)) values.push(this.compute(term, values));
        return values[values.length - 1];
      }
      return apply(operation, this.compute(a, terms), this.compute(b, terms));
    }
    if (typeof tree !== "string") return tree ?? Number.NaN;
    const value = this.known.get(tree) ?? this.compute(this.find(tree));
    this.known.set(tree, value);
    return value;
  }
}
