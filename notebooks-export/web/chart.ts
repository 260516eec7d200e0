// The one Vega-Lite description that draws every chart of the page, the notebook and the playground.
// All that varies is in its data and parameters, so it is compiled once and a view of it is cheap to update.

import * as vega from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Scale } from "./scales.ts";

/** Okabe and Ito's colours, which stay apart without colour vision. Shape, dash or darkness repeats each difference. */
export const ink = {
  black: "#1b1f24",
  grey: "#667080",
  blue: "#0072b2",
  navy: "#14507d",
  sky: "#9fd0ef",
  green: "#008a63",
  orange: "#d98c00",
  red: "#c84a00",
  purple: "#b0558a",
};

export const font = "Arimo, Arial, Liberation Sans, Helvetica, sans-serif";

/** Vega's symbols are paths in a square from -1 to 1. */
export const shapes = {
  circle: "M-1,0a1,1 0 1,0 2,0a1,1 0 1,0-2,0Z",
  square: "M-.9,-.9H.9V.9H-.9Z",
  diamond: "M0,-1.25L1.25,0L0,1.25L-1.25,0Z",
  up: "M0,-1.2L1.2,.9H-1.2Z",
  down: "M0,1.2L1.2,-.9H-1.2Z",
  plus: "M-.35,-1.1h.7v.75h.75v.7h-.75v.75h-.7v-.75h-.75v-.7h.75Z",
  cross: "M0,-.45L.75,-1.2L1.2,-.75L.45,0L1.2,.75L.75,1.2L0,.45L-.75,1.2L-1.2,.75L-.45,0L-1.2,-.75L-.75,-1.2Z",
};

export interface Style {
  color: string;
  /** Of a line. With neither this nor a shape, it is a filled area. */
  width?: number;
  dash?: number[];
  shape?: string;
  size?: number;
  opacity?: number;
}

/** For an area, `base` is its lower edge. */
export type Vertex = [x: number, y: number, base?: number];

export interface Plot {
  x: Scale;
  y: Scale;
  marks: { style: Style; vertices: Vertex[] }[];
  texts: { x: number; y: number; text: string; color: string; align: "left" | "center" | "right"; dy?: number }[];
}

export interface Key {
  label: string;
  style: Style;
}

/** Charts side by side under one heading and one legend. */
export interface Panel {
  title: string;
  note: string;
  keys: Key[];
  charts: { caption: string; plot: Plot }[];
}

export interface Size {
  width: number;
  height: number;
}

export const padding = { left: 66, right: 14, top: 12, bottom: 26 };

export const bottomOf = (plot: Plot): number => padding.bottom + (plot.x.title ? 20 : 0);

function describe(yType: Scale["type"]): TopLevelSpec {
  const position = (axis: "x" | "y", type: Scale["type"]) =>
    ({
      field: axis,
      type: "quantitative",
      stack: null,
      scale: { type, domain: { expr: `${axis}Axis.domain` }, nice: false, ...(type === "log" ? {} : { zero: false }) },
      axis: {
        title: null,
        values: { expr: `${axis}Axis.ticks` },
        labelExpr: `${axis}Axis.labels[indexof(${axis}Axis.ticks, datum.value)]`,
        labelOverlap: false,
        labelFlush: axis === "x" && 1,
        grid: axis === "y",
        domain: axis === "x",
        ticks: axis === "x",
      },
    }) as const;
  const literal = (field: string) => ({ field, type: "nominal", scale: null }) as const;
  const shared = { clip: true, invalid: null, aria: false, opacity: { expr: "datum.opacity" } } as const;
  const [x, y] = [position("x", "linear"), position("y", yType)];
  const path = { x, y, color: literal("color"), detail: { field: "mark" } } as const;
  const none = { domain: [1, 2], ticks: [], labels: [] };
  return {
    autosize: "none",
    padding,
    params: [
      { name: "xAxis", value: none },
      { name: "yAxis", value: none },
    ],
    config: {
      font,
      view: { stroke: null },
      axis: {
        labelFontSize: 13,
        labelColor: "#3d4552",
        labelPadding: 6,
        gridColor: "#e3e7ec",
        domainColor: ink.grey,
        tickColor: ink.grey,
        aria: false,
      },
    },
    layer: [
      {
        data: { name: "areas" },
        mark: { ...shared, type: "area", order: false, orient: "vertical" },
        encoding: { ...path, y2: { field: "base" } },
      },
      {
        data: { name: "lines" },
        mark: {
          ...shared,
          type: "line",
          order: false,
          strokeJoin: "round",
          strokeWidth: { expr: "datum.width" },
          strokeDash: { expr: "datum.dash" },
        },
        encoding: path,
      },
      {
        data: { name: "points" },
        mark: {
          ...shared,
          clip: false,
          type: "point",
          filled: true,
          stroke: "white",
          strokeWidth: 0.5,
          size: { expr: "datum.size" },
        },
        encoding: { x, y, color: literal("color"), shape: literal("shape") },
      },
      {
        data: { name: "texts" },
        mark: {
          ...shared,
          clip: false,
          type: "text",
          fontSize: 13,
          align: { expr: "datum.align" },
          dy: { expr: "datum.dy" },
        },
        encoding: { x, y, color: literal("color"), text: { field: "text" } },
      },
    ],
  };
}

const compiled = new Map<Scale["type"], vega.Runtime>();

/** A view that can show any plot whose y axis is of this type. */
export function makeView(yType: Scale["type"], container?: HTMLElement): vega.View {
  const runtime = compiled.get(yType) ?? vega.parse(compile(describe(yType)).spec);
  compiled.set(yType, runtime);
  return new vega.View(runtime, container ? { renderer: "svg", container } : { renderer: "none" });
}

export async function show(view: vega.View, plot: Plot, size: Size): Promise<void> {
  const rows: Record<"areas" | "lines" | "points", object[]> = { areas: [], lines: [], points: [] };
  plot.marks.forEach(({ style, vertices }, mark) => {
    const layer = rows[style.shape ? "points" : style.width ? "lines" : "areas"];
    const { color, width, shape, dash = [], size = 60, opacity = 1 } = style;
    for (const [x, y, base = plot.y.domain[0]] of vertices)
      layer.push({ x, y, base, mark, color, width, shape, dash, size, opacity });
  });
  const texts = plot.texts.map((text) => ({ dy: 0, opacity: 1, ...text }));
  if (plot.x.title) {
    const x = (plot.x.domain[0] + plot.x.domain[1]) / 2;
    texts.push({ x, y: plot.y.domain[0], dy: 36, text: plot.x.title, color: ink.black, align: "center", opacity: 1 });
  }
  for (const [name, values] of Object.entries({ ...rows, texts })) view.data(name, values);
  const bottom = bottomOf(plot);
  await view
    .signal("xAxis", plot.x)
    .signal("yAxis", plot.y)
    .padding({ ...padding, bottom })
    .width(size.width - padding.left - padding.right)
    .height(size.height - padding.top - bottom)
    .runAsync();
}

/** A legend's sample of a style, as SVG in a box of 24 by 14. */
export function swatch({ color, width, dash = [], shape, opacity = 1 }: Style): string {
  if (shape) return `<path d="${shape}" transform="translate(14 7) scale(4.6)" fill="${color}"/>`;
  if (width)
    return `<path d="M0,7H24" stroke="${color}" stroke-width="${width}" stroke-dasharray="${dash.join(" ") || "none"}"/>`;
  return `<rect x="4" y="1" width="20" height="12" fill="${color}" opacity="${opacity}"/>`;
}
