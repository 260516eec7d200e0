// For Node.js: draws the charts of report.json, in the current folder, as charts.svg and charts.png.

import bold from "@fontsource/arimo/files/arimo-latin-700-normal.woff2";
import regular from "@fontsource/arimo/files/arimo-latin-400-normal.woff2";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import rasteriser from "@resvg/resvg-wasm/index_bg.wasm";
import { readFileSync, writeFileSync } from "node:fs";
import { font, ink, makeView, padding, show, swatch, type Panel } from "./chart.ts";
import type { Report } from "./model.ts";
import { subjectsOf } from "./subjects.ts";
import { chartsPerFigure, sweepPanel } from "./sweep_panels.ts";
import { columnsFor, timelinePanel, wholeWindow } from "./timeline_panel.ts";

const width = 1100;
const margin = 12;
const mostTimelines = 12;

/** Nothing can measure text here, so its width is estimated. */
function linesOf(text: string, room: number, size: number): string[] {
  const letters = Math.floor(room / (size * 0.54));
  return text.match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S{${letters}}`, "gsu")) ?? [];
}

/** A picture that grows downwards. */
class Sheet {
  private readonly parts: string[] = [];
  private y = margin;

  private text(x: number, y: number, text: string, size: number, attributes = ""): number {
    // XML cannot hold most control characters at all.
    const safe = text
      .replace(/[\p{Cc}\ufffe\uffff]/gu, " ")
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;");
    this.parts.push(`<text x="${x}" y="${y}" font-size="${size}" ${attributes}>${safe}</text>`);
    return text.length * size * 0.53;
  }

  paragraph(text: string, size: number): void {
    for (const line of linesOf(text, width, size).slice(0, 8))
      this.text(margin, (this.y += size * 1.3), line, size, 'font-weight="bold"');
  }

  private heading({ title, keys, note }: Panel): void {
    let x = margin + 20 + this.text(margin, (this.y += 32), title, 16, 'font-weight="bold"');
    for (const { label, style } of [...keys, { label: note, style: undefined }]) {
      if (label && x + 30 + label.length * 7 > width) [x, this.y] = [margin + padding.left, this.y + 20];
      if (style) this.parts.push(`<g transform="translate(${x} ${this.y - 12})">${swatch(style)}</g>`);
      x += 40 + this.text(x + (style ? 29 : 0), this.y, label, 13, style ? "" : `fill="${ink.grey}"`);
    }
    this.y += 8;
  }

  async panel(panel: Panel, columns: number, height: number): Promise<void> {
    this.heading(panel);
    const size = { width: Math.floor(width / columns), height };
    const captions = panel.charts.map(({ caption }) => linesOf(caption, size.width - padding.left, 13).slice(0, 3));
    const above = Math.max(...captions.map((lines) => lines.length)) * 17;
    for (const [index, { plot }] of panel.charts.entries()) {
      const [x, y] = [margin + (index % columns) * size.width, this.y + Math.floor(index / columns) * (height + above)];
      captions[index]?.forEach((line, row) =>
        this.text(x + padding.left, y + 15 + 17 * row, line, 13, 'font-weight="bold"'),
      );
      const view = makeView(plot.y.type);
      await show(view, plot, size);
      const id = `chart${this.parts.length}-`;
      const chart = (await view.toSVG()).replace(/(<clipPath id="|clip-path="url\(#)/g, `$1${id}`);
      this.parts.push(`<g transform="translate(${x} ${y + above})">${chart}</g>`);
    }
    this.y += Math.ceil(panel.charts.length / columns) * (height + above);
  }

  toString(): string {
    const size = `width="${width + 2 * margin}" height="${Math.ceil(this.y + margin)}"`;
    const ground = `<rect ${size} fill="white"/>`;
    return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${font}" fill="${ink.black}">${ground}${this.parts.join("")}</svg>\n`;
  }
}

async function sheetOf(report: Report): Promise<string> {
  const sheet = new Sheet();
  sheet.paragraph(report.finding, 20);
  const { sweep } = report;
  for (let figure = 0; sweep && figure < sweep.figures.length; ++figure) {
    const columns = columnsFor(chartsPerFigure(sweep), width);
    await sheet.panel(sweepPanel(sweep, figure, width / columns), columns, 270);
  }
  const timelines = report.timelines.slice(0, mostTimelines);
  if (timelines.length < report.timelines.length)
    sheet.paragraph(`The first ${mostTimelines} of ${report.timelines.length} variants:`, 14);
  for (const [index, subject] of subjectsOf(report).entries()) {
    const columns = columnsFor(timelines.length, width);
    await sheet.panel(
      timelinePanel(subject, timelines, wholeWindow(timelines), width / columns, index === 0),
      columns,
      170,
    );
  }
  return sheet.toString();
}

async function main(): Promise<void> {
  const ready = initWasm(Buffer.from(rasteriser, "base64"));
  const svg = await sheetOf(JSON.parse(readFileSync("report.json", "utf8")) as Report);
  writeFileSync("charts.svg", svg);
  await ready;
  const fontBuffers = [regular, bold].map((file) => Buffer.from(file, "base64"));
  const picture = new Resvg(svg, {
    fitTo: { mode: "zoom", value: 1.5 },
    font: { fontBuffers, defaultFontFamily: "Arimo" },
  });
  writeFileSync("charts.png", picture.render().asPng());
}

main().catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 1;
});
