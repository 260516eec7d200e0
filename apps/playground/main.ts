// The playground's controls. Their state is also the page's address, after the "#", which browsers never send.

import { byId, element } from "../../notebooks-export/web/dom.ts";
import type { Report, Timeline, Topic } from "../../notebooks-export/web/model.ts";
import { ReportView } from "../../notebooks-export/web/report_view.ts";
import { Engines } from "./engines.ts";
import type { Catalogue, Reply, Request, Settings } from "./protocol.ts";
import { edited, Sliders } from "./sliders.ts";

const firstScenario = "aviator-churn";

const scenario = byId("scenario", HTMLSelectElement);
const variant = byId("variant", HTMLSelectElement);
const jdk = byId("jdk", HTMLSelectElement);
const collector = byId("collector", HTMLSelectElement);
const flags = byId("flags", HTMLTextAreaElement);
const text = byId("text", HTMLTextAreaElement);
const editor = byId("editor", HTMLElement);
const problem = byId("problem", HTMLElement);
const result = byId("report", HTMLElement);
const pin = byId("pin", HTMLButtonElement);
const link = byId("link", HTMLInputElement);

class Playground {
  private readonly view = new ReportView(result);
  private readonly sliders = new Sliders(byId("sliders", HTMLElement), flags, () => this.run());
  /** The last answer, and whether it is whole. */
  private shown: Reply | undefined;
  private pinned: Timeline | undefined;
  /** The first chart stays the same while a slider makes the trouble come and go. */
  private topic: Topic | undefined;
  private typing = 0;
  private addressing = 0;

  constructor(
    private readonly engines: Engines,
    private readonly catalogue: Catalogue,
  ) {
    for (const folder of ["incidents", "advice", "examples"]) {
      const names = catalogue.scenarios.filter((each) => each.folder === folder).map(({ name }) => new Option(name));
      if (names.length > 0) scenario.append(Object.assign(element("optgroup", "", ...names), { label: folder }));
    }
    jdk.append(new Option("its own", ""), ...catalogue.jdks.map((release) => new Option(String(release))));
    collector.append(...catalogue.collectors.map(({ name, title }) => new Option(title, name)));
    this.listen();
    this.restore(new URLSearchParams(location.hash.slice(1)));
  }

  private listen(): void {
    scenario.addEventListener("change", () => this.restore(new URLSearchParams({ scenario: scenario.value })));
    addEventListener("hashchange", () => this.restore(new URLSearchParams(location.hash.slice(1))));
    for (const choice of [variant, jdk]) choice.addEventListener("change", () => this.run());
    collector.addEventListener("change", () => {
      const flagOf = ({ flag }: { flag: string }): string => `-XX:+${flag}`;
      const all = this.catalogue.collectors;
      flags.value = edited(
        flags.value,
        (word) => all.map(flagOf).includes(word),
        all.filter(({ name }) => name === collector.value).map(flagOf),
      );
      this.run();
    });
    for (const field of [flags, text]) {
      field.addEventListener("input", () => {
        clearTimeout(this.typing);
        this.typing = window.setTimeout(() => this.run(), 350);
      });
    }
    byId("edit", HTMLButtonElement).addEventListener("click", () => (editor.hidden = !editor.hidden));
    pin.addEventListener("click", () => {
      const timeline = this.shown?.report?.timelines[0];
      this.pin(this.pinned || !timeline ? undefined : { ...timeline, name: "kept", changes: this.changesOf(timeline) });
      if (this.shown) this.draw(this.shown);
    });
    byId("share", HTMLButtonElement).addEventListener("click", () => {
      link.hidden = false;
      link.select();
      // If the browser refuses, the link is there to copy by hand.
      if (isSecureContext) navigator.clipboard.writeText(link.value).catch(() => undefined);
    });
    const picker = byId("log", HTMLInputElement);
    picker.addEventListener("change", () => {
      this.open([...(picker.files ?? [])]);
      picker.value = "";
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.open([...event.dataTransfer.files]);
    });
  }

  private get builtIn(): string {
    return this.catalogue.scenarios.find(({ name }) => name === scenario.value)?.text ?? "";
  }

  private restore(state: URLSearchParams): void {
    const name = state.get("scenario") ?? firstScenario;
    scenario.value = name;
    if (scenario.value !== name && !state.has("text")) {
      this.complain(`This playground has no scenario "${name}". Choose one from the list.`);
      return;
    }
    text.value = state.get("text") ?? this.builtIn;
    flags.value = state.get("flags") ?? "";
    variant.replaceChildren(new Option(state.get("variant") ?? "base"));
    const release = state.get("jdk") ?? "";
    if (![...jdk.options].some(({ value }) => value === release)) jdk.append(new Option(release));
    jdk.value = release;
    this.topic = undefined;
    this.pin(undefined);
    this.run();
  }

  private pin(timeline: Timeline | undefined): void {
    this.pinned = timeline;
    pin.textContent = timeline ? "Stop comparing" : "Keep, to compare";
  }

  private open(files: File[]): void {
    const [first] = files;
    if (!first) return;
    this.topic = undefined;
    if (!/\.jsonc?$/i.test(first.name)) {
      this.ask({ kind: "inspect", files });
      return;
    }
    // The engine refuses a scenario of this size, so no more need be read.
    void first
      .slice(0, 5 << 20)
      .text()
      .then((read) => {
        editor.hidden = false;
        this.restore(new URLSearchParams({ scenario: "", text: read }));
      });
  }

  private run(): void {
    clearTimeout(this.typing);
    const state = { variant: variant.value, jdk: jdk.value, flags: flags.value.trim(), text: text.value };
    this.ask({ kind: "run", name: scenario.value || "scenario", ...state });
    const changed = Object.entries(state).filter(
      ([key, value]) => value !== ({ variant: "base", text: this.builtIn }[key] ?? ""),
    );
    const address = new URL(location.href);
    address.hash = new URLSearchParams([["scenario", scenario.value], ...changed]).toString();
    link.value = address.href;
    // Browsers limit how often the address may change.
    clearTimeout(this.addressing);
    this.addressing = window.setTimeout(() => history.replaceState(null, "", address), 300);
  }

  private ask(request: Request): void {
    result.dataset.state = "working";
    this.engines.ask(request, (reply, isLatest) => {
      if (reply.settings && isLatest) this.showSettings(reply.settings);
      if (reply.error !== undefined && isLatest) this.complain(reply.error);
      if (!reply.report) return;
      problem.hidden = true;
      if (!reply.partial && isLatest) this.topic ??= reply.report.topic;
      if (isLatest) result.dataset.state = reply.partial ? "partial" : "done";
      this.draw((this.shown = reply));
    });
  }

  private complain(message: string): void {
    performance.mark("refused");
    problem.textContent = message;
    problem.hidden = false;
    result.dataset.state = "stale";
  }

  private showSettings(settings: Settings): void {
    const chosen = variant.value;
    variant.replaceChildren(...settings.variants.map((name) => new Option(name, name, false, name === chosen)));
    if (jdk.value === "") jdk.options[0]?.replaceChildren(`its own (${settings.jdk})`);
    if (settings.collector) collector.value = settings.collector;
    this.sliders.show(settings);
  }

  private changesOf(timeline: Timeline): string {
    if (!this.shown?.report?.simulated) return "the GC log";
    return [timeline.machine, variant.value !== "base" && variant.value, flags.value].filter(Boolean).join(", ");
  }

  private draw({ report, horizon, metrics }: Reply): void {
    if (!report) return;
    const now = report.timelines.map((timeline) => ({ ...timeline, name: "now", changes: this.changesOf(timeline) }));
    const whole: Report = {
      ...report,
      topic: this.topic ?? report.topic,
      timelines: this.pinned ? [this.pinned, ...now] : report.timelines,
    };
    result.dataset.metrics = JSON.stringify(metrics ?? {});
    void this.view.show(whole, horizon, report.timelines[0]);
  }
}

async function start(): Promise<void> {
  const binary = await fetch(`data:application/wasm;base64,${byId("engine", HTMLScriptElement).text}`);
  const engines = new Engines(byId("worker", HTMLScriptElement).text, await WebAssembly.compileStreaming(binary));
  const { catalogue, error } = await new Promise<Reply>((resolve) => engines.ask({ kind: "list" }, resolve));
  if (!catalogue) throw new Error(error);
  new Playground(engines, catalogue);
}

start().catch((error: unknown) => {
  problem.textContent = `The playground needs a current browser with WebAssembly. ${String(error)}`;
  problem.hidden = false;
});
