// Numbers as text, and axes with round ticks in each unit.

import type { Unit, Window } from "./model.ts";

export interface Scale {
  type: "linear" | "log" | "symlog";
  domain: [number, number];
  ticks: number[];
  labels: string[];
  title?: string;
}

const plain = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

const digits = (value: number): string => (value >= 1000 ? whole : plain).format(value);

const sizeUnits: [number, string][] = [
  [2 ** 40, "TB"],
  [2 ** 30, "GB"],
  [2 ** 20, "MB"],
  [2 ** 10, "KB"],
];
const timeUnits: [number, string][] = [
  [86400, "d"],
  [3600, "h"],
  [60, "min"],
];

function duration(seconds: number): string {
  if (seconds < 1e-3) return `${digits(seconds * 1e6)} µs`;
  if (seconds < 1) return `${digits(seconds * 1e3)} ms`;
  const [size, name] = timeUnits.find(([unit]) => seconds >= 3 * unit) ?? [1, "s"];
  return `${digits(seconds / size)} ${name}`;
}

export function format(value: number, unit: Unit): string {
  if (value === 0) return "0";
  if (unit === "seconds") return duration(value);
  if (unit === "share") return `${digits(value * 100)}%`;
  if (unit === "count") return value >= 1e6 ? short.format(value) : digits(value);
  const [size, name] = sizeUnits.find(([each]) => value >= each) ?? [1, "B"];
  return `${digits(value / size)} ${name}`;
}

/** A moment of a run, such as "1 h 30 min", exact to about `precision` seconds. */
export function clock(time: number, precision: number): string {
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(precision) - 1e-9), 0), 6);
  const grain = timeUnits.find(([unit]) => unit <= precision)?.[0] ?? 10 ** -decimals;
  let left = Math.round(time / grain) * grain;
  const parts: string[] = [];
  for (const [unit, name] of timeUnits) {
    const count = Math.floor(left / unit + 1e-12);
    if (count > 0) parts.push(`${count} ${name}`);
    left -= count * unit;
  }
  const seconds = Number(left.toFixed(decimals));
  if (seconds > 0) parts.push(`${seconds} s`);
  return parts.join(" ") || "0";
}

function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function multiples(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step - 1e-9);
  return Array.from({ length: Math.floor(to / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}

const clockSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];

const clockStep = (least: number): number =>
  least < 0.5
    ? roundStep(least)
    : (clockSteps.find((each) => each >= least) ?? 86400 * roundStep(Math.max(least / 86400, 1)));

export function timeScale(domain: Window, pixels: number): Scale {
  const [from, to] = domain;
  let scale: Scale = { type: "linear", domain, ticks: [], labels: [] };
  // Labels grow longer as the window narrows, so the ticks are thinned until they fit.
  for (let room = 60; room < 400; room *= 1.4) {
    const step = clockStep(((to - from) * room) / Math.max(pixels, 100));
    const ticks = multiples(step, from, to);
    scale = { ...scale, ticks, labels: ticks.map((tick) => clock(tick, step)) };
    if (scale.labels.every((label) => label.length * 7 + 24 < (step / (to - from)) * pixels)) break;
  }
  return scale;
}

/** From zero to a little above `most`. */
export function linearScale(most: number, unit: Unit): Scale {
  const top = unit === "share" && most > 0.9 ? 1.04 : (most || 1) * 1.1;
  let step = (unit === "seconds" ? clockStep : roundStep)(top / 5.5);
  if (unit === "bytes") {
    const size = sizeUnits.find(([each]) => top >= 2 * each)?.[0] ?? 1;
    step = size * roundStep(top / size / 6);
    if (size === 2 ** 20 && top > 900 * size) step = 2 ** Math.ceil(Math.log2(top / 5));
  }
  const ticks = multiples(step, 0, top);
  return { type: "linear", domain: [0, top], ticks, labels: ticks.map((tick) => format(tick, unit)) };
}

/** Logarithmic where the values span more than a linear axis can show. */
export function wideScale(least: number, most: number, unit: Unit): Scale {
  if (unit === "bytes" || unit === "share" || most <= (unit === "count" ? 100 : 30 * least))
    return linearScale(most, unit);
  const low = unit === "count" ? 0 : Math.floor(Math.log10(Math.max(least, most / 1e8)));
  const stride = Math.log10(most) - low > 5 ? 2 : 1;
  const ticks = multiples(stride, low, Math.log10(most * 2)).map((power) => 10 ** power);
  if (unit === "count") ticks.unshift(0);
  const labels = ticks.map((tick) => (unit === "seconds" && tick >= 100 ? `${digits(tick)} s` : format(tick, unit)));
  return unit === "count"
    ? { type: "symlog", domain: [0, most * 2], ticks, labels }
    : { type: "log", domain: [10 ** low, most * 2], ticks, labels };
}
