// One subject of several timelines, as charts that share their axes.

import { ink, padding, type Key, type Panel, type Plot, type Style, type Vertex } from "./chart.ts";
import type { MomentGroup, Timeline, Unit, Window } from "./model.ts";
import { momentsIn, outlineOf } from "./outline.ts";
import { format, linearScale, timeScale, wideScale } from "./scales.ts";
import { capStyle, errorStyle, labelOf, stylesOf, type Subject } from "./subjects.ts";

type Marks = Plot["marks"];

/** A cap further above the data than this would flatten them, so it is only named. */
const reachOfCap = 4;

export function wholeWindow(timelines: Timeline[]): Window {
  const from = Math.min(...timelines.map((timeline) => timeline.from));
  return [from, Math.max(...timelines.map((timeline) => timeline.to), from + 1e-3)];
}

export const captionOf = ({ name, changes }: Timeline): string => (changes ? `${name}: ${changes}` : name);

/** The errors that belong on this subject's chart. */
function errorsOf(subject: Subject, timeline: Timeline): MomentGroup[] {
  const home = (cause: string): string => (/heap|overhead/.test(cause) ? "heap" : "metaspace");
  return timeline.moments.filter(({ kind, cause }) => kind === "error" && home(cause) === subject.id);
}

function tracksOf(
  subject: Subject,
  timeline: Timeline,
  window: Window,
  pixels: number,
): { marks: Marks; dense: boolean } {
  const marks: Marks = [];
  let anyDense = false;
  for (const { series: name, style } of subject.tracks) {
    const series = timeline.series[name];
    if (!series) continue;
    const vertices = outlineOf(series, timeline, window, pixels);
    if (style.width || vertices.every((vertex) => vertex.length === 2)) {
      marks.push({ style, vertices });
      continue;
    }
    anyDense ||= vertices.some(([, y, base = y]) => base < 0.9 * y);
    marks.push(
      { style: { ...style, opacity: 0.5 }, vertices },
      { style, vertices: vertices.map(([x, y, base = y]) => [x, base]) },
    );
  }
  return { marks, dense: anyDense };
}

function rangeOf(marks: Marks): [least: number, most: number] {
  let [least, most] = [Infinity, 0];
  for (const { vertices } of marks) {
    for (const [, y] of vertices) {
      if (y > 0) least = Math.min(least, y);
      most = Math.max(most, y);
    }
  }
  return [Math.min(least, most), most];
}

function keysOf(subject: Subject, timelines: Timeline[], styles: Map<string, Style>): Key[] {
  const keys: Key[] = subject.tracks.filter((track) => timelines.some(({ series }) => series[track.series]));
  for (const [label, style] of styles) {
    const count = timelines.length === 1 && timelines[0]?.moments.find((group) => labelOf(group) === label)?.events;
    keys.push({ label: count ? `${label} × ${count.toLocaleString("en-US")}` : label, style });
  }
  if (subject.cap && timelines.some(subject.cap.of)) keys.push({ label: subject.cap.label, style: capStyle });
  if (timelines.some((timeline) => errorsOf(subject, timeline).length > 0))
    keys.push({ label: "OutOfMemoryError", style: errorStyle });
  return keys;
}

function addLimits(plot: Plot, subject: Subject, timeline: Timeline, window: Window, pixels: number): void {
  const [from, to] = window;
  const top = plot.y.domain[1];
  const cap = subject.cap?.of(timeline);
  if (cap && cap <= top)
    plot.marks.push({
      style: capStyle,
      vertices: [
        [from, cap],
        [to, cap],
      ],
    });
  if (cap && cap > top) {
    const text = `${subject.cap?.label ?? ""} is ${format(cap, subject.unit)}, above the chart`;
    plot.texts.push({ x: to, y: top, dy: 3, text, color: ink.grey, align: "right" });
  }
  for (const { kept } of errorsOf(subject, timeline)) {
    const height = cap && cap <= top ? cap : top / 1.1;
    plot.marks.push({
      style: errorStyle,
      vertices: momentsIn(kept, window, pixels / 4).map(([time]) => [time, height]),
    });
  }
}

/** Writes its value beside the highest point, on the side that has room. */
function labelPeak(plot: Plot, marks: Marks, unit: Unit): void {
  const [x, y] = marks.flatMap(({ vertices }) => vertices).reduce((a, b) => (b[1] > a[1] ? b : a), [0, 0]);
  const along = (x - plot.x.domain[0]) / (plot.x.domain[1] - plot.x.domain[0]);
  const align = along < 0.08 ? "left" : along > 0.92 ? "right" : "center";
  if (y > 0) plot.texts.push({ x, y, dy: -12, text: format(y, unit), color: ink.black, align });
}

/** `width`: of each chart. The panel that `leads` says how the timelines differ. The y axis fits what the window holds. */
export function timelinePanel(
  subject: Subject,
  timelines: Timeline[],
  window: Window,
  width: number,
  leads: boolean,
): Panel {
  const pixels = width - padding.left - padding.right;
  const drawn = (timeline: Timeline): MomentGroup[] =>
    timeline.moments.filter(({ kind }) => subject.draws?.includes(kind));
  const styles = stylesOf(timelines.flatMap(drawn));
  const layers = timelines.map((timeline) => {
    const layer = tracksOf(subject, timeline, window, pixels);
    for (const [label, style] of styles) {
      const kept = drawn(timeline).find((group) => labelOf(group) === label)?.kept ?? [];
      layer.marks.push({ style, vertices: momentsIn(kept, window, pixels).map(([time, height]) => [time, height]) });
    }
    return layer;
  });
  const [least, most] = rangeOf(layers.flatMap(({ marks }) => marks));
  const caps = timelines.map((timeline) => subject.cap?.of(timeline) ?? 0).filter((cap) => cap <= reachOfCap * most);
  const y = subject.wide
    ? wideScale(least, subject.unit === "count" ? Math.max(most, 1) : most, subject.unit)
    : linearScale(Math.max(most, ...caps), subject.unit);
  const x = timeScale(window, pixels);
  const charts = timelines.map((timeline, index) => {
    const lifted = ([time, value]: Vertex): Vertex => [time, Math.max(value, y.domain[0])];
    const marks = (layers[index]?.marks ?? []).map(({ style, vertices }) => ({
      style,
      vertices: vertices.map(lifted),
    }));
    const plot: Plot = { x, y, marks, texts: [] };
    addLimits(plot, subject, timeline, window, pixels);
    const labelled = subject.tracks.find((track) => track.series === subject.labels)?.style;
    if (subject.draws ?? labelled)
      labelPeak(
        plot,
        marks.filter(({ style }) => !labelled || style === labelled),
        subject.unit,
      );
    return { caption: timelines.length === 1 ? "" : leads ? captionOf(timeline) : timeline.name, plot };
  });
  const notes = [
    y.type === "linear" ? "" : "log scale",
    layers.some(({ dense }) => dense) ? "pale: the range between collections" : "",
    subject.id === "metaspace" && timelines.every((each) => each.simulated && !each.metaspaceCap)
      ? "no cap is set"
      : "",
  ];
  return {
    title: subject.title,
    note: notes.filter(Boolean).join("; "),
    keys: keysOf(subject, timelines, styles),
    charts,
  };
}

/** How many charts stand side by side, so that no row is left nearly empty. */
export function columnsFor(charts: number, width: number): number {
  const most = Math.min(Math.max(Math.floor(width / 340), 1), 3);
  return Math.ceil(charts / Math.ceil(charts / most));
}
