// All the panels of a report. Timelines share one window of time.

import { breathe, button, element } from "./dom.ts";
import type { Report, Timeline, Window } from "./model.ts";
import { PanelView } from "./panel_view.ts";
import { Pointer } from "./pointer.ts";
import { clock } from "./scales.ts";
import { subjectsOf, type Subject } from "./subjects.ts";
import { chartsPerFigure, sweepPanel } from "./sweep_panels.ts";
import { columnsFor, timelinePanel, wholeWindow } from "./timeline_panel.ts";

const shownAtFirst = 6;
const shortestWindow = 1e-3;
const narrowest = 240;

export class ChartsView {
  private readonly range = element("span", "range");
  private readonly choices = element("span", "choices");
  private readonly toolbar = element("nav", "toolbar");
  private readonly panels = element("div", "panels");
  readonly root = element("div", "charts", this.toolbar, this.panels);

  private readonly views = new Map<string, PanelView>();
  private report: Report | undefined;
  private subjects: Subject[] = [];
  private shown: Timeline[] = [];
  private horizon = 0;
  /** Undefined while the whole run shows. */
  private zoomed: Window | undefined;
  private drawing = Promise.resolve();
  private version = 0;
  private drawnWidth = 0;

  constructor() {
    const buttons = [
      button("−", "Zoom out", () => this.move(2, 0)),
      button("+", "Zoom in", () => this.move(0.5, 0)),
      button("←", "Earlier", () => this.move(1, -0.4)),
      button("→", "Later", () => this.move(1, 0.4)),
      button("All", "Show the whole run", () => this.zoom()),
    ];
    const hint = element("span", "note", "Drag to zoom. Click a pause, a step of the mark or a queue to ask why.");
    this.toolbar.append(this.range, element("span", "buttons", ...buttons), this.choices, hint);
    new ResizeObserver(() => {
      if (this.report && this.root.clientWidth !== this.drawnWidth) void this.redraw();
    }).observe(this.root);
  }

  /** `horizon`: where the time axis ends, if the run has not got there yet. */
  show(report: Report, horizon = 0): Promise<void> {
    if (report.title !== this.report?.title) this.zoomed = undefined;
    this.report = report;
    this.horizon = horizon;
    this.subjects = subjectsOf(report);
    this.shown = report.timelines.slice(0, shownAtFirst);
    this.toolbar.hidden = this.subjects.length === 0;
    this.choices.replaceChildren(
      ...(report.timelines.length > 2 ? report.timelines.map((each) => this.choiceOf(each)) : []),
    );
    for (const why of this.root.querySelectorAll(".why")) why.remove();
    return this.redraw();
  }

  /** Narrows the window around a moment. */
  look(time: number): void {
    const [from, to] = this.whole;
    this.zoom([time - (to - from) / 40, time + (to - from) / 10]);
    this.root.scrollIntoView();
  }

  private choiceOf(timeline: Timeline): HTMLElement {
    const box = element("input");
    box.type = "checkbox";
    box.checked = this.shown.includes(timeline);
    box.addEventListener("change", () => {
      const chosen =
        this.report?.timelines.filter((each) => (each === timeline ? box.checked : this.shown.includes(each))) ?? [];
      if (chosen.length === 0) box.checked = true;
      else this.shown = chosen;
      void this.redraw();
    });
    return element("label", "", box, timeline.name);
  }

  private get whole(): Window {
    const [from, to] = wholeWindow(this.shown);
    return [from, Math.max(to, this.horizon)];
  }

  private get window(): Window {
    const [first, last] = this.whole;
    const [from, to] = this.zoomed ?? [first, last];
    const length = Math.min(Math.max(to - from, shortestWindow), last - first);
    const start = Math.min(Math.max(from, first), last - length);
    return [start, start + length];
  }

  private zoom(window?: Window): void {
    this.zoomed = window;
    void this.redraw();
  }

  private move(factor: number, shift: number): void {
    const [from, to] = this.window;
    const middle = (from + to) / 2 + shift * (to - from);
    this.zoom([middle - ((to - from) * factor) / 2, middle + ((to - from) * factor) / 2]);
  }

  private mark(from?: number, to = from): void {
    this.panels.classList.toggle("pointing", from !== undefined);
    for (const cursor of this.panels.querySelectorAll<HTMLElement>(".cursor")) {
      cursor.style.left = `${Math.min(from ?? 0, to ?? 0) * 100}%`;
      cursor.style.width = `${Math.abs((to ?? 0) - (from ?? 0)) * 100}%`;
    }
  }

  private viewOf(id: string, isTimeline: boolean): PanelView {
    const view =
      this.views.get(id) ??
      new PanelView((chart, index) => {
        if (!isTimeline) return;
        new Pointer(chart, {
          subject: () => this.subjects.find((subject) => subject.id === id),
          timeline: () => this.shown[index],
          mark: (from, to) => this.mark(from, to),
          zoom: (window) => this.zoom(window),
        });
      });
    view.root.dataset.panel = id;
    this.views.set(id, view);
    return view;
  }

  /** A newer request ends the one under way after its current panel. */
  private redraw(): Promise<void> {
    const version = ++this.version;
    this.drawnWidth = this.root.clientWidth;
    this.root.ariaBusy = "true";
    this.root.querySelector(".asked")?.remove();
    return (this.drawing = this.drawing.then(async () => {
      if (version !== this.version) return;
      const jobs = this.jobs();
      for (const [index, { view, draw }] of jobs.entries()) {
        await draw();
        if (this.panels.children[index] !== view.root)
          this.panels.insertBefore(view.root, this.panels.children[index] ?? null);
        if (index === 0) performance.mark("first chart");
        await breathe();
        if (version !== this.version) return;
      }
      while (this.panels.childElementCount > jobs.length) this.panels.lastElementChild?.remove();
      this.root.ariaBusy = "false";
    }));
  }

  private jobs(): { view: PanelView; draw: () => Promise<void> }[] {
    const { shown, window } = this;
    const drawnWidth = Math.max(this.drawnWidth, narrowest);
    const sweep = this.report?.sweep;
    const figures = (sweep?.figures ?? []).flatMap((_, figure) => {
      if (!sweep) return [];
      const view = this.viewOf(`figure ${figure}`, false);
      const columns = columnsFor(chartsPerFigure(sweep), drawnWidth);
      const width = Math.floor(drawnWidth / columns);
      return { view, draw: () => view.draw(sweepPanel(sweep, figure, width), columns, { width, height: 280 }) };
    });
    if (shown.length === 0) return figures;
    const precision = (window[1] - window[0]) / 200;
    this.range.textContent = `${clock(window[0], precision)} to ${clock(window[1], precision)}`;
    const columns = columnsFor(shown.length, drawnWidth);
    const width = Math.floor(drawnWidth / columns);
    const timelines = this.subjects.map((subject, index) => {
      const view = this.viewOf(subject.id, true);
      const height = index === 0 && columns === shown.length ? 230 : 170;
      return {
        view,
        draw: () => view.draw(timelinePanel(subject, shown, window, width, index === 0), columns, { width, height }),
      };
    });
    return [...figures, ...timelines];
  }
}
