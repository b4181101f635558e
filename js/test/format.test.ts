import { expect, test } from "vitest";
import type { Unit } from "../src/plot/format";
import { estimate, parse, show } from "../src/plot/format";
import { makeScale } from "../src/plot/scale";

test.each([
  [12480, "count", "12,480"],
  [9.43, "count", "9.4"],
  [0.032, "percent", "3.2%"],
  [0.00002, "percent", "0.0020%"],
  [0.99999, "percent", "99.999%"],
  [1, "percent", "100%"],
  [-46684.4, "money", "−46,684"],
  [Number.NaN, "ratio", "–"],
] as [number, Unit, string][])("%d as a %s reads %s", (value, unit, text) => {
  expect(show(value, unit)).toBe(text);
});

test.each([
  [-0.04, 0.1, "ratio", "≈0.0"],
  [0.07, 0.1, "ratio", "≈0.1"],
  [0.043, 0.01, "ratio", "≈0.04"],
  [0.432, 0.4, "ratio", "≈0.4"],
  [1234, 90, "money", "≈1,200"],
] as [number, number, Unit, string][])("%d, give or take %d", (value, doubt, unit, text) => {
  expect(estimate(value, doubt, unit)).toBe(text);
});

test("typed numbers are read only when they are unambiguous", () => {
  expect([" 0.31 ", ".5", "−2", "1e-3", "+7."].map(parse)).toEqual([0.31, 0.5, -2, 0.001, 7]);
  for (const text of ["", "0,31", "1,200", "31%", "0x10", "Infinity"])
    expect(parse(text)).toBeNaN();
});

test("a bent axis keeps outliers at its ends and its ticks apart", () => {
  const scale = makeScale({ kind: "logit", low: 1e-6, high: 0.999 }, 0, 400);
  expect([scale(0), scale(1)]).toEqual([0, expect.closeTo(400)]);
  const places = scale
    .ticks(70)
    .map(scale)
    .sort((a, b) => a - b);
  expect(places.length).toBeGreaterThan(3);
  for (let tick = 1; tick < places.length; tick++)
    expect(places[tick] - places[tick - 1]).toBeGreaterThan(40);
});
