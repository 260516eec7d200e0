// Cuts a series down to what a window of some width in pixels can show, without losing an extreme.

import type { Vertex } from "./chart.ts";
import type { Moment, Series, Timeline, Window } from "./model.ts";

/** The index of the first time at or after `time`. */
function indexAt(times: number[], time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((times[middle] ?? 0) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function valueAt(series: Series, time: number): number | undefined {
  const { times, values } = series;
  const next = indexAt(times, time);
  const [t0, v0, t1, v1] = [times[next - 1], values[next - 1], times[next], values[next]];
  if (t1 === time) return v1;
  if (t0 === undefined || v0 === undefined) return undefined;
  if (!series.level) return time <= t0 + series.resolution ? v0 : undefined;
  return t1 === undefined || v1 === undefined ? undefined : v0 + ((v1 - v0) * (time - t0)) / (t1 - t0);
}

function levelIn(series: Series, [from, to]: Window): Vertex[] {
  const edge = (time: number): Vertex[] => {
    const value = valueAt(series, time);
    return value === undefined ? [] : [[time, value]];
  };
  const inside: Vertex[] = [];
  for (let index = indexAt(series.times, from); (series.times[index] ?? Infinity) <= to; ++index)
    inside.push([series.times[index] ?? 0, series.values[index] ?? 0]);
  return [...edge(from), ...inside, ...(inside.at(-1)?.[0] === to ? [] : edge(to))];
}

/** A step for each slice. Across slices without a value, the last one holds. */
function slicesIn(series: Series, [from, to]: Window, end: number): Vertex[] {
  return series.times.flatMap((start, index): Vertex[] => {
    const stop = Math.min(series.times[index + 1] ?? start + series.resolution, to, end);
    const value = series.values[index] ?? 0;
    return stop <= from || start >= to
      ? []
      : [
          [Math.max(start, from), value],
          [stop, value],
        ];
  });
}

function countFalls(vertices: Vertex[]): number {
  let [falls, falling] = [0, false];
  vertices.forEach(([, y], index) => {
    const before = vertices[index - 1]?.[1] ?? y;
    if (y < before && !falling) ++falls;
    if (y !== before) falling = y < before;
  });
  return falls;
}

export interface Outline {
  /** If `dense`, each has the highest value of its column and, as its base, the lowest. */
  vertices: Vertex[];
  /** It rises and falls too often to draw each tooth, or more often than was recorded. */
  dense: boolean;
}

export function outlineOf(series: Series, timeline: Timeline, window: Window, pixels: number): Outline {
  if (!series.level) return { vertices: slicesIn(series, window, timeline.to), dense: false };
  const vertices = levelIn(series, window);
  const [from, to] = [vertices[0]?.[0] ?? 0, vertices.at(-1)?.[0] ?? 0];
  const pixel = (window[1] - window[0]) / pixels;
  const period = (to - from) / countFalls(vertices);
  if (!(period < Math.max(6 * pixel, 1.5 * series.resolution))) return { vertices, dense: false };
  // A column must hold a whole tooth, or its edges would flicker.
  const width = Math.max(2 * pixel, 2.1 * series.resolution, 1.5 * period);
  const count = Math.max(Math.floor((to - from) / width), 1);
  const columns: Vertex[] = [];
  let next = 0;
  for (let column = 0; column < count; ++column) {
    const [start, stop] = [from + ((to - from) * column) / count, from + ((to - from) * (column + 1)) / count];
    const values = [valueAt(series, start) ?? vertices[next]?.[1] ?? 0];
    for (let vertex; (vertex = vertices[next]) && (vertex[0] <= stop || column === count - 1); ++next)
      values.push(vertex[1]);
    const [high, low] = [Math.max(...values), Math.min(...values)];
    if (column === 0) columns.push([start, high, low]);
    columns.push([(start + stop) / 2, high, low]);
    if (column === count - 1) columns.push([stop, high, low]);
  }
  return { vertices: columns, dense: true };
}

/** Those in the window; of several within a few pixels, the highest and the lowest. */
export function momentsIn(moments: Moment[], [from, to]: Window, pixels: number): Moment[] {
  const columns = new Map<number, [Moment, Moment]>();
  for (const moment of moments) {
    if (moment[0] < from || moment[0] > to) continue;
    const column = Math.floor((((moment[0] - from) / (to - from)) * pixels) / 6);
    const [high, low] = columns.get(column) ?? [moment, moment];
    columns.set(column, [moment[1] > high[1] ? moment : high, moment[1] < low[1] ? moment : low]);
  }
  return [...columns.values()].flatMap(([high, low]) => (low[1] < high[1] * 0.9 ? [low, high] : [high]));
}
