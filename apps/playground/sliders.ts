// A slider for each of the flags that matter most. Moving one edits the line of flags, which is the only state.

import { button, element } from "../../notebooks-export/web/dom.ts";
import { format } from "../../notebooks-export/web/scales.ts";
import type { Settings } from "./protocol.ts";

interface Knob {
  label: string;
  /** The flag whose final value it shows. A JVM that does not have or read that flag gets no slider. */
  shows: string;
  /** What it writes, before the value. */
  prefixes: string[];
  stops: number[];
  isSize: boolean;
}

const mib = 2 ** 20;

/** Each power of two, and halfway between. */
function sizes(leastMib: number, mostMib: number): number[] {
  const stops: number[] = [];
  for (let size = leastMib; size < mostMib; size *= 2) stops.push(size * mib, size * 1.5 * mib);
  return [...stops, mostMib * mib];
}

const size = (name: string, stops: number[]): Knob => ({
  label: name,
  shows: name,
  prefixes: [`-XX:${name}=`],
  stops,
  isSize: true,
});
const count = (name: string, stops: number[]): Knob => ({ ...size(name, stops), isSize: false });
const percentages = [10, 20, 30, 40, 45, 50, 60, 70, 80, 90];

const knobs: Knob[] = [
  { ...size("MaxHeapSize", sizes(64, 65536)), label: "Heap (-Xms, -Xmx)", prefixes: ["-Xms", "-Xmx"] },
  { ...size("MaxNewSize", sizes(16, 16384)), label: "Young (-Xmn)", prefixes: ["-Xmn"] },
  size("MetaspaceSize", sizes(8, 4096)),
  size("MaxMetaspaceSize", sizes(16, 4096)),
  size("MaxPermSize", sizes(32, 4096)),
  count("MaxGCPauseMillis", [5, 10, 20, 50, 100, 200, 500, 1000]),
  count("MaxTenuringThreshold", [0, 1, 2, 3, 4, 6, 8, 10, 15]),
  count("InitiatingHeapOccupancyPercent", percentages),
  count("CMSInitiatingOccupancyFraction", percentages),
  count("SoftRefLRUPolicyMSPerMB", [0, 1, 10, 100, 1000, 10000]),
  {
    ...count("sun.reflect.inflationThreshold", [0, 15, 100, 1000, 1e4, 1e5, 1e6, 2147483647]),
    label: "inflationThreshold",
    prefixes: ["-Dsun.reflect.inflationThreshold="],
  },
];

/** The flags without those that `drop` picks, and with others at the end, one to a line. Quoted text is left whole. */
export function edited(flags: string, drop: (word: string) => boolean, added: string[]): string {
  const words = flags.match(/(?:[^\s"']|"[^"]*"|'[^']*'|["'])+/g) ?? [];
  return [...words.filter((word) => !drop(word)), ...added].join("\n");
}

const isFlagOf = (knob: Knob) => (word: string) => knob.prefixes.some((prefix) => word.startsWith(prefix));

function textOf(knob: Knob, value: number): string {
  if (value < 0 || value > 2 ** 59) return "not set";
  return knob.isSize ? format(value, "bytes") : value.toLocaleString("en-US");
}

export class Sliders {
  private readonly rows;

  constructor(
    root: HTMLElement,
    private readonly line: HTMLTextAreaElement,
    changed: () => void,
  ) {
    this.rows = knobs.map((knob) => {
      const input = element("input");
      Object.assign(input, { type: "range", name: knob.shows, max: knob.stops.length - 1, ariaLabel: knob.label });
      const output = element("output");
      const write = (added: string[]): void => {
        line.value = edited(line.value, isFlagOf(knob), added);
        changed();
      };
      input.addEventListener("input", () => {
        const value = knob.stops[input.valueAsNumber] ?? 0;
        output.value = input.ariaValueText = textOf(knob, value);
        write(knob.prefixes.map((prefix) => prefix + (knob.isSize ? `${value / mib}m` : String(value))));
      });
      const undo = button("×", `Take ${knob.label} back`, () => write([]));
      const row = root.appendChild(element("div", "slider", element("span", "", knob.label), output, undo, input));
      row.hidden = true;
      return { knob, row, input, output, undo };
    });
  }

  /** A JVM that would not start has no values, and the sliders then stay as they are. */
  show({ values, collector }: Settings): void {
    for (const { knob, row, input, output, undo } of this.rows) {
      undo.hidden = !this.line.value.split(/\s+/).some(isFlagOf(knob));
      if (collector === null) continue;
      const value = values[knob.shows];
      row.hidden = typeof value !== "number";
      if (typeof value !== "number") continue;
      output.value = input.ariaValueText = textOf(knob, value);
      if (input.matches(":active")) continue;
      const place = value < 0 ? -1 : knob.stops.findIndex((stop) => stop >= value);
      // Where ergonomics overrules a slider, it stays where it was put, so that the arrow keys can move it on.
      if (undo.hidden || document.activeElement !== input)
        input.valueAsNumber = place < 0 ? knob.stops.length - 1 : place;
    }
  }
}
