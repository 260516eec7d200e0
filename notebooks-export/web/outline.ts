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

/** Where the level begins to fall, as indexes. */
function peaksOf(vertices: Vertex[]): number[] {
  const peaks: number[] = [];
  let falling = false;
  vertices.forEach(([, y], index) => {
    const before = vertices[index - 1]?.[1] ?? y;
    if (y < before && !falling) peaks.push(index - 1);
    if (y !== before) falling = y < before;
  });
  return peaks;
}

/** A vertex for each column of at least `width` seconds, with the highest value there and, as its base, the lowest. */
function envelopeOf(vertices: Vertex[], width: number): Vertex[] {
  const [from, to] = [vertices[0]?.[0] ?? 0, vertices.at(-1)?.[0] ?? 0];
  const count = Math.max(Math.floor((to - from) / width), 1);
  const columns = new Map<number, Vertex>();
  for (const [x, y] of vertices) {
    const column = Math.min(Math.floor(((x - from) / (to - from || 1)) * count), count - 1);
    const [, high, low = y] = columns.get(column) ?? [x, y, y];
    columns.set(column, [from + ((to - from) * (column + 0.5)) / count, Math.max(high, y), Math.min(low, y)]);
  }
  const all = [...columns.values()];
  const at = (x: number, [, high, low = high]: Vertex = [x, 0]): Vertex => [x, high, low];
  return [at(from, all[0]), ...all, at(to, all.at(-1))];
}

/**
 * The series as a line, except where it rises and falls too often to draw each tooth, or more often than was recorded.
 * There it is an envelope, whose vertices have a base.
 */
export function outlineOf(series: Series, timeline: Timeline, window: Window, pixels: number): Vertex[] {
  if (!series.level) return slicesIn(series, window, timeline.to);
  const vertices = levelIn(series, window);
  const pixel = (window[1] - window[0]) / pixels;
  const crowded = Math.max(3 * pixel, 2.1 * series.resolution);
  const peaks = peaksOf(vertices);
  const timeOf = (peak: number): number => vertices[peaks[peak] ?? -1]?.[0] ?? Infinity;
  const parts: Vertex[][] = [];
  let drawn = 0;
  for (let first = 0, last: number; first < peaks.length; first = last + 1) {
    let widest = 0;
    // Once in a crowd, a somewhat wider tooth does not end it.
    for (last = first; timeOf(last + 1) - timeOf(last) < crowded * (last - first < 4 ? 1 : 1.5); ++last)
      widest = Math.max(widest, timeOf(last + 1) - timeOf(last));
    if (last - first < 4) continue;
    const [start, end] = [peaks[first] ?? 0, (peaks[last] ?? 0) + 1];
    // A column must hold a whole tooth, or its edges would flicker.
    parts.push(vertices.slice(drawn, start), envelopeOf(vertices.slice(start, end), Math.max(2 * pixel, 1.3 * widest)));
    drawn = end;
  }
  return [...parts.flat(), ...vertices.slice(drawn)];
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
