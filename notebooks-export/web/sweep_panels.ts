// A sweep as curves along each axis, and a heat map of the two that matter most.

import { ink, padding, shapes, type Key, type Panel, type Plot, type Style, type Vertex } from "./chart.ts";
import type { Cell, Cliff, Sweep } from "./model.ts";
import { format, wideScale, type Scale } from "./scales.ts";
import { errorStyle } from "./subjects.ts";

const cliffStyle: Style = { color: ink.red, width: 3, dash: [7, 4] };
const edgeStyle: Style = { color: ink.red, width: 4 };
const rangeStyle: Style = { color: ink.sky, opacity: 0.6 };
const curveStyles: Style[] = [
  { color: ink.navy, shape: shapes.circle },
  { color: ink.orange, shape: shapes.square },
  { color: ink.green, shape: shapes.up },
  { color: ink.purple, shape: shapes.diamond },
  { color: ink.grey, shape: shapes.down },
  { color: "#4aa8e0", shape: shapes.plus },
];
/** One hue from light to dark, which survives a grey printer. */
const shades = ["#f1f7fc", "#d3e6f5", "#abd0eb", "#7ab4dd", "#3f8bc4", "#1f65a3", "#0f4275"];

type Axis = Sweep["axes"][number];

/** Each value has a place of equal width, whatever its number. */
function placesOf(axis: Axis, room: number, longest: number): Scale {
  const labels = axis.labels.map((label) => (label.length > longest ? `${label.slice(0, longest - 1)}…` : label));
  const stride = Math.ceil(labels.length / Math.max(room, 1));
  const ticks = labels.map((_, place) => place).filter((place) => place % stride === 0);
  return {
    type: "linear",
    domain: [-0.5, labels.length - 0.5],
    ticks,
    labels: ticks.map((place) => labels[place] ?? ""),
  };
}

function across(axis: Axis, width: number): Scale {
  const letters = Math.min(Math.max(...axis.labels.map((label) => label.length)), 14);
  return {
    ...placesOf(axis, Math.floor((width - padding.left - padding.right) / (letters * 7 + 10)), 14),
    title: axis.name,
  };
}

const cliffsOf = (sweep: Sweep, figure: number): Cliff[] =>
  sweep.cliffs.filter((cliff) => cliff.figure === null || cliff.figure === figure);

/** A run that failed is a cross, and the line stops short of it. */
function addCurve(plot: Plot, cells: Cell[], place: number, figure: number, style: Style, joined: boolean): void {
  const vertexOf = (cell: Cell): Vertex => [cell.at[place] ?? 0, Math.max(cell.typical[figure] ?? 0, plot.y.domain[0])];
  const stretches: Vertex[][] = [[]];
  for (const cell of cells) {
    if (cell.failed === cell.runs || cell.typical[figure] === null) stretches.push([]);
    else stretches.at(-1)?.push(vertexOf(cell));
  }
  if (joined) plot.marks.push(...stretches.map((vertices) => ({ style: { color: style.color, width: 2 }, vertices })));
  if (cells.length <= 50 || !joined) plot.marks.push({ style, vertices: stretches.flat() });
  plot.marks.push({
    style: { ...errorStyle, color: style.color, size: 80 },
    vertices: cells.filter((cell) => cell.failed === cell.runs).map(vertexOf),
  });
}

function addRanges(plot: Plot, axis: Axis, figure: number): void {
  const floor = plot.y.domain[0];
  const edges = axis.cells
    .filter((cell) => cell.runs > 1 && cell.typical[figure] !== null)
    .map((cell): Vertex => [
      cell.at[0] ?? 0,
      Math.max(cell.most[figure] ?? 0, floor),
      Math.max(cell.least[figure] ?? 0, floor),
    ]);
  for (const [x, y, base] of edges) {
    const half = axis.ordered ? 0.5 : 0.3;
    plot.marks.push({
      style: rangeStyle,
      vertices: [
        [x - half, y, base ?? y],
        [x + half, y, base ?? y],
      ],
    });
  }
}

/** With two axes of which the second has few values, each of those gets a curve. */
function familyOf(sweep: Sweep): Axis | undefined {
  const other = sweep.map && sweep.axes[sweep.map.y];
  return sweep.axes.length === 2 && other && other.labels.length <= curveStyles.length ? other : undefined;
}

function curvesOf(sweep: Sweep, index: number, figure: number, y: Scale, width: number): Plot {
  const axis = sweep.axes[index] as Axis;
  const plot: Plot = { x: across(axis, width), y, marks: [], texts: [] };
  const family = familyOf(sweep);
  if (family) {
    curveStyles.slice(0, family.labels.length).forEach((style, place) => {
      addCurve(plot, sweep.map?.cells.filter((cell) => cell.at[1] === place) ?? [], 0, figure, style, axis.ordered);
    });
  } else {
    addRanges(plot, axis, figure);
    addCurve(plot, axis.cells, 0, figure, curveStyles[0] as Style, axis.ordered);
  }
  const edges = cliffsOf(sweep, figure)
    .filter((cliff) => cliff.axis === index)
    .map(({ good, bad }) => (good + bad) / 2);
  for (const x of new Set(edges))
    plot.marks.push({
      style: cliffStyle,
      vertices: [
        [x, y.domain[0]],
        [x, y.domain[1]],
      ],
    });
  return plot;
}

function addEdges(plot: Plot, sweep: Sweep, map: NonNullable<Sweep["map"]>, figure: number): void {
  for (const { axis, good, bad, where } of cliffsOf(sweep, figure)) {
    if (axis !== map.x && axis !== map.y) continue;
    const place = where[axis === map.x ? map.y : map.x];
    const ends = place === undefined ? (axis === map.x ? plot.y : plot.x).domain : [place - 0.5, place + 0.5];
    const edge = (good + bad) / 2;
    plot.marks.push({ style: edgeStyle, vertices: ends.map((end) => (axis === map.x ? [edge, end] : [end, edge])) });
  }
}

function heatMapOf(
  sweep: Sweep,
  map: NonNullable<Sweep["map"]>,
  figure: number,
  width: number,
): { plot: Plot; keys: Key[] } {
  const [columns, rows] = [sweep.axes[map.x] as Axis, sweep.axes[map.y] as Axis];
  const unit = sweep.figures[figure]?.unit ?? "count";
  const plot: Plot = { x: across(columns, width), y: placesOf(rows, 12, 9), marks: [], texts: [] };
  const values = map.cells.flatMap((cell) => (cell.failed < cell.runs ? (cell.typical[figure] ?? []) : []));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const level = (value: number): number => Math.log(value + most / 1000);
  // The darkest shade stands for at least twice the lightest, so that a small difference looks small.
  const span = Math.max(level(most) - level(least), Math.LN2);
  const shadeOf = (value: number): number =>
    most === least ? 0 : Math.round(((level(value) - level(least)) / span) * (shades.length - 1));
  const roomy = (width - padding.left) / columns.labels.length > 52 && rows.labels.length <= 12;
  const failures: Vertex[] = [];
  for (const {
    at: [x = 0, y = 0],
    runs,
    failed,
    typical,
  } of map.cells) {
    const value = failed < runs ? (typical[figure] ?? null) : null;
    const shade = value === null ? 0 : shadeOf(value);
    const color = value === null ? "#fbe9dc" : (shades[shade] ?? "");
    plot.marks.push({
      style: { color },
      vertices: [
        [x - 0.49, y + 0.48, y - 0.48],
        [x + 0.49, y + 0.48, y - 0.48],
      ],
    });
    if (failed === runs) failures.push([x, y]);
    if (value === null || !(roomy || failed > 0)) continue;
    const text = (roomy ? format(value, unit) : "") + (failed > 0 ? "*" : "");
    plot.texts.push({ x, y, text, color: shade > 3 ? "white" : ink.black, align: "center" });
  }
  plot.marks.push({ style: { ...errorStyle, size: 70 }, vertices: failures });
  addEdges(plot, sweep, map, figure);
  const ends: Key[] = [
    { label: format(least, unit), style: { color: shades[0] ?? "" } },
    { label: format(most, unit), style: { color: shades[shadeOf(most)] ?? "" } },
  ];
  return { plot, keys: values.length > 0 && !roomy ? ends : [] };
}

/** The axes that get curves. */
const curvedAxes = (sweep: Sweep): number[] =>
  sweep.map && familyOf(sweep) ? [sweep.map.x] : [...sweep.axes.keys()].slice(0, 5);

export const chartsPerFigure = (sweep: Sweep): number => curvedAxes(sweep).length + (sweep.map ? 1 : 0);

/** `width`: of each chart. */
export function sweepPanel(sweep: Sweep, figure: number, width: number): Panel {
  const { label = "", unit = "count" } = sweep.figures[figure] ?? {};
  const cells = [...sweep.axes.flatMap((axis) => axis.cells), ...(sweep.map?.cells ?? [])];
  const values = cells
    .flatMap((cell) => [cell.least[figure] ?? 0, cell.most[figure] ?? 0])
    .filter((value) => value > 0);
  const y = wideScale(Math.min(...values), Math.max(0, ...values), unit);
  const charts = curvedAxes(sweep).map((axis) => ({ caption: "", plot: curvesOf(sweep, axis, figure, y, width) }));
  const family = familyOf(sweep);
  const pooled = !family && cells.some((cell) => cell.runs > 1);
  const keys: Key[] =
    family?.labels.map((value, place) => ({ label: `${family.name} ${value}`, style: curveStyles[place] as Style })) ??
    [];
  if (pooled)
    keys.push({ label: "geometric mean", style: curveStyles[0] as Style }, { label: "range", style: rangeStyle });
  if (sweep.map) {
    const map = heatMapOf(sweep, sweep.map, figure, width);
    charts.push({ caption: `Rows: ${sweep.axes[sweep.map.y]?.name ?? ""}`, plot: map.plot });
    keys.push(...map.keys);
  }
  if (cells.some((cell) => cell.failed === cell.runs)) keys.push({ label: "fails", style: errorStyle });
  if (cliffsOf(sweep, figure).length > 0) keys.push({ label: "cliff", style: cliffStyle });
  const partly = sweep.map?.cells.some((cell) => cell.failed > 0 && cell.failed < cell.runs);
  const note = [y.type === "linear" ? "" : "log scale", partly ? "* some of these runs fail" : ""]
    .filter(Boolean)
    .join("; ");
  return { title: label.charAt(0).toUpperCase() + label.slice(1), note, keys, charts };
}
