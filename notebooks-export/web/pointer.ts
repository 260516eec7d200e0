// What the pointer does on a timeline: a line through all charts with the values there, a drag to zoom, a click to ask why.

import { bottomOf, padding } from "./chart.ts";
import { button, element, sentence } from "./dom.ts";
import type { Moment, MomentGroup, MomentKind, Timeline, Window } from "./model.ts";
import { valueAt } from "./outline.ts";
import { keyElement, type ChartView } from "./panel_view.ts";
import { clock, format } from "./scales.ts";
import { labelOf, type Subject } from "./subjects.ts";

export interface PointerHost {
  subject: () => Subject | undefined;
  timeline: () => Timeline | undefined;
  /** Marks a stretch in every chart, as shares of the window. Without arguments, it clears the mark. */
  mark: (from?: number, to?: number) => void;
  zoom: (window?: Window) => void;
}

interface Found {
  group: MomentGroup;
  moment: Moment;
}

const tooltip = (): HTMLElement =>
  document.querySelector(".tooltip") ?? document.body.appendChild(element("div", "tooltip"));

function headline({ group, moment: [time, height] }: Found): string {
  const figures: Partial<Record<MomentKind, string>> = {
    mark: ` to ${format(height, "bytes")}`,
    blocked: `: ${format(height, "count")}`,
    unload: `: ${format(height, "count")}`,
  };
  const figure = figures[group.kind] ?? (height > 0 ? `, ${format(height, "seconds")}` : "");
  return `${labelOf(group)}${figure}, at ${clock(time, 1e-3)}`;
}

export class Pointer {
  private readonly overlay = element("div", "overlay", element("div", "cursor"));
  private pressedAt: number | undefined;

  constructor(
    private readonly chart: ChartView,
    private readonly host: PointerHost,
  ) {
    const { overlay } = this;
    chart.frame.append(overlay);
    overlay.style.inset = `${padding.top}px ${padding.right}px ${padding.bottom}px ${padding.left}px`;
    const shareOf = (event: MouseEvent): number => {
      const box = overlay.getBoundingClientRect();
      return Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1);
    };
    overlay.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.pressedAt = shareOf(event);
      overlay.setPointerCapture(event.pointerId);
    });
    overlay.addEventListener("pointermove", (event) => {
      host.mark(this.pressedAt ?? shareOf(event), shareOf(event));
      this.tell(shareOf(event), event);
    });
    overlay.addEventListener("pointerup", (event) => {
      this.release(shareOf(event), event.offsetY);
    });
    overlay.addEventListener("pointerleave", () => {
      this.pressedAt = undefined;
      host.mark();
      tooltip().hidden = true;
    });
    overlay.addEventListener("dblclick", () => {
      host.zoom();
    });
  }

  private get pixels(): number {
    return this.chart.size.width - padding.left - padding.right;
  }

  private timeAt(share: number): number {
    const [from, to] = this.chart.plot?.x.domain ?? [0, 0];
    return from + share * (to - from);
  }

  private release(share: number, y: number): void {
    const start = this.pressedAt;
    this.pressedAt = undefined;
    if (start === undefined) return;
    this.host.mark();
    if (Math.abs(share - start) * this.pixels > 6)
      this.host.zoom([this.timeAt(Math.min(start, share)), this.timeAt(Math.max(start, share))]);
    else this.explain(this.nearest(share, y));
  }

  /** Within 30 pixels; among equals, the kind that the subject names first. Elsewhere, what holds the loaders. */
  private nearest(share: number, y: number): Found | undefined {
    const subject = this.host.subject();
    const [time, perPixel] = [this.timeAt(share), (this.timeAt(1) - this.timeAt(0)) / this.pixels];
    const yOf = this.chart.view?.scale("y") as ((value: number) => number) | undefined;
    let found: Found | undefined;
    let least = 30;
    for (const group of this.host.timeline()?.moments ?? []) {
      const rank = subject?.explains?.indexOf(group.kind) ?? -1;
      for (const moment of rank < 0 ? [] : group.kept) {
        const above = subject?.draws && yOf ? yOf(moment[1]) - y : rank / 2;
        const [from, , , , until = from] = moment;
        const distance =
          group.kind === "held" ? 29 : Math.hypot(Math.max(from - time, time - until, 0) / perPixel, above);
        if (distance < least) [least, found] = [distance, { group, moment }];
      }
    }
    return found;
  }

  private tell(share: number, event: MouseEvent): void {
    const [subject, timeline, plot] = [this.host.subject(), this.host.timeline(), this.chart.plot];
    if (!subject || !timeline || !plot || bottomOf(plot) !== padding.bottom) return;
    const time = this.timeAt(share);
    const rows = subject.tracks.flatMap((track) => {
      const series = timeline.series[track.reads ?? track.series];
      const value = series && valueAt(series, time);
      return value === undefined
        ? []
        : [element("div", "row", keyElement(track), element("b", "", format(value, subject.unit)))];
    });
    const found = this.nearest(share, event.offsetY);
    const box = tooltip();
    box.replaceChildren(element("b", "", clock(time, (this.timeAt(1) - this.timeAt(0)) / this.pixels)), ...rows);
    if (found) box.append(element("div", "note", `Click for why: ${headline(found)}`));
    box.hidden = false;
    const onLeft = event.clientX > document.documentElement.clientWidth - box.offsetWidth - 24;
    box.style.left = `${Math.max(onLeft ? event.clientX - box.offsetWidth - 14 : event.clientX + 14, 0)}px`;
    box.style.top = `${Math.min(event.clientY + 14, innerHeight - box.offsetHeight)}px`;
  }

  private explain(found: Found | undefined): void {
    for (const old of document.querySelectorAll(".why, .asked")) old.remove();
    if (!found) return;
    const [time, , events, explanation, until] = found.moment;
    const share = (time - this.timeAt(0)) / (this.timeAt(1) - this.timeAt(0));
    if (until === undefined && share >= 0 && share <= 1)
      this.overlay.appendChild(element("div", "asked")).style.left = `${share * 100}%`;
    const others =
      events > 1 &&
      `It is the ${found.group.kind === "error" ? "first" : "largest"} of ${events.toLocaleString("en-US")} like it around this time; the others are not in the report.`;
    const why = element(
      "aside",
      "why",
      element("h3", "", headline(found)),
      element("p", "", ...sentence(explanation)),
      others && element("p", "note", others),
    );
    why.role = "status";
    why.prepend(button("×", "Close", () => this.explain(undefined)));
    this.chart.root.closest(".panel")?.append(why);
  }
}
