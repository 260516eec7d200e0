// A whole report: the finding, the charts, the figures and the story.

import { ChartsView } from "./charts_view.ts";
import { button, element, sentence } from "./dom.ts";
import type { Report, Table, Timeline } from "./model.ts";
import { format } from "./scales.ts";
import { captionOf } from "./timeline_panel.ts";

const longestFigure = 32;

function tableOf({ title, rows: [head = [], ...rows], note }: Table): HTMLElement {
  // Sentences read better from the left, and figures from the right.
  const isProse = (column: number): boolean =>
    column === 0 || rows.some((row) => (row[column]?.length ?? 0) > longestFigure);
  const prose = Array.from({ length: Math.max(head.length, rows[0]?.length ?? 0) }, (_, column) => isProse(column));
  const rowOf = (cells: string[], tag: "th" | "td"): HTMLElement =>
    element("tr", "", ...cells.map((cell, column) => element(tag, prose[column] ? "prose" : "", ...sentence(cell))));
  const table = element(
    "table",
    "",
    head.length > 0 && element("thead", "", rowOf(head, "th")),
    element("tbody", "", ...rows.map((row) => rowOf(row, "td"))),
  );
  return element(
    "section",
    rows.some((row) => row.some((cell) => cell.length > longestFigure)) ? "figures sentences" : "figures",
    element("h2", "", title),
    element("div", "scroll", table),
    note !== "" && element("p", "note", note),
  );
}

export class ReportView {
  private readonly header = element("header");
  private readonly charts = new ChartsView();
  private readonly details = element("div", "details");
  private readonly footer = element("footer");

  constructor(root: HTMLElement) {
    root.replaceChildren(this.header, this.charts.root, this.details, this.footer);
  }

  /** `lead`: the timeline whose JVM the header names. */
  show(report: Report, horizon = 0, lead = report.timelines[0]): Promise<void> {
    this.header.replaceChildren(
      element("p", "title", report.title),
      element("h1", "", ...sentence(report.finding)),
      ...report.notes.map((note) => element("p", "lead", ...sentence(note))),
      element(
        "p",
        "machine",
        lead && element("b", "", (report.answer ? "Before: " : "") + lead.machine),
        report.flags !== "" && element("code", "", ...sentence(report.flags)),
      ),
      ...[report.answer]
        .filter(Boolean)
        .map((flags) =>
          element(
            "p",
            "machine answer",
            element("b", "", "All flags, to paste"),
            element("code", "", ...sentence(flags)),
          ),
        ),
      ...report.warnings.map((warning) => element("p", "warning", element("b", "", "Warning: "), warning)),
    );
    const stories = report.timelines.map((timeline) => this.storyOf(timeline, report.timelines.length > 1));
    this.details.replaceChildren(...report.tables.map(tableOf));
    if (stories.length > 0)
      this.details.append(element("section", "stories", element("h2", "", "What happened"), ...stories));
    this.footer.replaceChildren(
      report.simulated ? "Simulated by jvmsim; no JVM was run. " : "Read from a GC log by jvmsim. ",
      element("code", "", report.command),
    );
    return this.charts.show(report, horizon);
  }

  private storyOf(timeline: Timeline, named: boolean): HTMLElement {
    const lines = timeline.story.map(({ time, text }) =>
      element(
        "li",
        "",
        button(format(time, "seconds"), "Show this moment in the charts", () => this.charts.look(time)),
        element("span", "", text),
      ),
    );
    return element(
      "div",
      "story",
      named && element("h3", "", captionOf(timeline)),
      element("p", "note", `Outcome: ${timeline.outcome}.`),
      element("ol", "", ...lines),
    );
  }
}
