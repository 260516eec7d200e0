import type { View } from "vega";
import { makeView, show, swatch, type Key, type Panel, type Plot, type Size } from "./chart.ts";
import { element, sentence } from "./dom.ts";

export function keyElement({ label, style }: Key): HTMLElement {
  const sample = element("span", "swatch");
  // A style holds only the program's own constants.
  sample.innerHTML = `<svg viewBox="0 0 24 14" aria-hidden="true">${swatch(style)}</svg>`;
  return element("span", "key", sample, label);
}

/** One chart. It keeps its Vega views, since filling one is much quicker than making one. */
export class ChartView {
  readonly caption = element("figcaption");
  readonly frame = element("div", "frame");
  readonly root = element("figure", "", this.caption, this.frame);
  plot: Plot | undefined;
  size: Size = { width: 0, height: 0 };
  private readonly canvas = element("div", "canvas");
  private readonly views = new Map<string, { view: View; holder: HTMLElement }>();

  constructor() {
    this.frame.append(this.canvas);
    this.canvas.role = "img";
  }

  get view(): View | undefined {
    return this.views.get(this.plot?.y.type ?? "")?.view;
  }

  async draw(title: string, caption: string, plot: Plot, size: Size): Promise<void> {
    let made = this.views.get(plot.y.type);
    if (!made) {
      const holder = element("div");
      made = { view: makeView(plot.y.type, holder), holder };
      this.views.set(plot.y.type, made);
    }
    await show(made.view, plot, size);
    [this.plot, this.size] = [plot, size];
    this.caption.replaceChildren(...sentence(caption));
    this.canvas.ariaLabel = `Chart: ${title} ${caption}`;
    if (made.holder.parentNode !== this.canvas) this.canvas.replaceChildren(made.holder);
  }
}

export class PanelView {
  readonly charts: ChartView[] = [];
  private readonly heading = element("div", "heading");
  private readonly grid = element("div", "grid");
  readonly root = element("section", "panel", this.heading, this.grid);

  constructor(private readonly onNewChart?: (chart: ChartView, index: number) => void) {}

  async draw(panel: Panel, columns: number, size: Size): Promise<void> {
    for (const [index, { caption, plot }] of panel.charts.entries()) {
      let chart = this.charts[index];
      if (!chart) {
        this.charts.push((chart = new ChartView()));
        this.onNewChart?.(chart, index);
      }
      await chart.draw(panel.title, caption, plot, size);
    }
    this.heading.replaceChildren(
      element("h2", "", panel.title),
      ...panel.keys.map(keyElement),
      element("span", "note", panel.note),
    );
    this.grid.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
    if (this.grid.childElementCount !== panel.charts.length)
      this.grid.replaceChildren(...this.charts.slice(0, panel.charts.length).map((chart) => chart.root));
  }
}
