/** Reweights the rows to another base rate. */

import { range } from "d3-array";
import { NumberBox } from "../../controls/NumberBox";
import { Slider } from "../../controls/Slider";
import { roughly, show } from "../../plot/format";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";

const RATES = [
  ...[1, 1.5, 2, 3, 4, 5, 7].map((digit) => digit / 1000),
  ...[1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 17, ...range(20, 91, 5)].map(
    (percent) => percent / 100,
  ),
];

export function BaseRate() {
  const { traits, set } = useHost();
  const { stops } = useData();
  // Rounded as a percentage, like the note below: 87 of 400 is 21.8%, but 0.217.
  const rate = traits.base_rate ?? roughly(100 * stops.at(0).number("base_rate")) / 100;
  if (Number.isNaN(rate)) return null; // some rows' outcomes are unknown
  const change = (value: number | null) => set({ base_rate: value });
  return (
    <Slider
      label="Base rate"
      steps={RATES}
      value={rate}
      text={show(rate, "percent")}
      onChange={change}
    >
      <NumberBox
        label="Base rate in percent"
        unit="percent"
        size={5}
        value={rate}
        onCommit={change}
        refuse={(value) => !(value > 0 && value < 1) && "A base rate lies between 0% and 100%."}
      />
      <button
        type="button"
        class="cl-quiet"
        disabled={traits.base_rate === null}
        onClick={() => change(null)}
      >
        Reset
      </button>
    </Slider>
  );
}
