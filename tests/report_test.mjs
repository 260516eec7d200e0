// The pages that --html writes, in Chromium.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drawn, folder, jvmsim, longLog, open, write } from "./browser.mjs";

const limit = 5_000_000;

async function report(t, ...words) {
  const answer = JSON.parse(jvmsim(...words, "--json", "--html", "report.html"));
  const path = join(folder, "report.html");
  const page = await open(t, path);
  return { page, answer, size: statSync(path).size, data: JSON.parse(await page.textContent("#data")) };
}

const panel = (page, name) => page.locator(`[data-panel="${name}"]`);
const titles = (page) => page.locator(".panel h2").allTextContents();

/** The labels of one axis of each chart, sorted. Vega draws the grid first, then x, then y. */
const axes = (scope, axis) =>
  scope.locator("figure").evaluateAll(
    (figures, which) =>
      figures.map((figure) =>
        [...figure.querySelectorAll(".role-axis-label")[which].children]
          .map((label) => label.textContent)
          .sort()
          .join(),
      ),
    axis === "x" ? 0 : 1,
  );

/** Where a share of the time axis is on the screen. */
async function pointOn(page, name, share) {
  const overlay = panel(page, name).locator(".overlay").first();
  await overlay.scrollIntoViewIfNeeded();
  const box = await overlay.boundingBox();
  return [box.x + share * box.width, box.y + box.height / 2];
}

const churn = {
  jvm: { jdk: 8, flags: "-Xmx512m -XX:+UseSerialGC" },
  duration: "30d",
  classes: { script: { size: "2k" } },
  activities: { rules: { rate: "2/s", steps: [{ define: "script", loader: "new" }, { allocate: "512k" }] } },
};

test("the finding comes first, and then Metaspace with the mark and the cap", async (t) => {
  const { page, data } = await report(t, "run", "metaspace-outage");
  assert.match(await page.textContent("h1"), /^OutOfMemoryError: Metaspace fails/);
  const shown = await titles(page);
  assert.equal(shown[0], "Metaspace");
  for (const title of ["Heap by generation", "Pauses by cause", "Classes", "Threads", "Latency"])
    assert.ok(shown.includes(title), title);
  const keys = await panel(page, "metaspace").locator(".key").allTextContents();
  assert.deepEqual(keys, ["used", "committed", "high-water mark", "MaxMetaspaceSize", "OutOfMemoryError"]);

  // Without colour: the three lines differ in their dashes, and the causes of pauses in their shapes.
  const lines = await panel(page, "metaspace")
    .locator(".mark-line path")
    .evaluateAll((paths) => paths.map((path) => [path.getAttribute("stroke-dasharray"), path.getBBox().y]));
  assert.equal(new Set(lines.map(([dash]) => dash)).size, 3);
  // Committed Metaspace and the mark both end at the cap.
  for (const [, top] of lines) assert.ok(Math.abs(top - lines[2][1]) < 1);
  const shapes = await panel(page, "pauses")
    .locator(".key path")
    .evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));
  assert.equal(new Set(shapes).size, shapes.length);
  assert.equal(data.timelines[0].metaspaceCap, 512 * 2 ** 20);
});

test("a drag zooms every chart, a tooltip reads the values, and a double click goes back", async (t) => {
  const { page } = await report(t, "run", "log4j-production");
  const before = await axes(page, "x");
  await page.mouse.move(...(await pointOn(page, "threads", 0.35)));
  assert.match(await page.textContent(".tooltip"), /3 min 30 s.*blocked on a loader3,\d\d\d/);
  await page.mouse.down();
  await page.mouse.move(...(await pointOn(page, "threads", 0.45)));
  await page.mouse.up();
  await drawn(page);
  const after = await axes(page, "x");
  assert.equal(new Set(after).size, 1);
  assert.match(after[0], /3 min 40 s.*4 min 20 s/);
  await page.mouse.dblclick(...(await pointOn(page, "latency", 0.5)));
  await drawn(page);
  assert.deepEqual(await axes(page, "x"), before);
});

test("a click on a step of the mark or on a pause says why it happened", async (t) => {
  const { page, data } = await report(t, "run", "high-water-mark", "--duration", "10min");
  for (const [name, kind, heading] of [
    ["metaspace", "mark", /The high-water mark moves to \d/],
    ["heap", "full", /\(Metadata GC Threshold\), \d/],
  ]) {
    const [time] = data.timelines[0].moments.find((group) => group.kind === kind).kept.at(-1);
    await page.mouse.click(...(await pointOn(page, name, time / 600)));
    assert.match(await page.textContent(".why h3"), heading);
    assert.match(await page.textContent(".why p"), /\d MB/);
  }
});

test("a click on a queue tells of the lock, and one on a leak gives the path from a root", async (t) => {
  const storm = (await report(t, "run", "log4j-production")).page;
  await storm.mouse.click(...(await pointOn(storm, "threads", 0.38)));
  assert.match(await storm.textContent(".why p"), /"webapp" is not parallel capable.*Up to [\d,]+ threads/);

  const steps = [{ define: "script", loader: "new", keep: "forever" }];
  write("leak.json", JSON.stringify({ ...churn, duration: "100s", activities: { rules: { rate: "5/s", steps } } }));
  const leak = (await report(t, "run", "leak.json")).page;
  await leak.mouse.click(...(await pointOn(leak, "classes", 0.5)));
  assert.match(await leak.textContent(".why p"), /GC roots.*activity "rules"/);
});

test("tuning gives its flags, and the charts before and after them", async (t) => {
  const { page, answer, data } = await report(
    t,
    ...["tune", "high-water-mark", "--duration", "10min"],
    ...["--limit", "metadata_gcs == 0", "--vary", "MetaspaceSize=32m,1g"],
  );
  assert.equal(await page.textContent("h1"), "The goal is met with -XX:MetaspaceSize=1g.");
  assert.equal(await page.textContent(".answer code"), answer.flags.join(" "));
  assert.equal(await panel(page, "metaspace").locator("figure").count(), 2);
  const peaks = data.timelines.map(({ series }) => Math.max(...series.metaspace_committed.values));
  assert.deepEqual(peaks, [answer.before.metaspace_peak_committed, answer.after.metaspace_peak_committed]);
});

test("variants share their axes, and one that would not start is told", async (t) => {
  const { page } = await report(t, "compare", "log4j-production");
  for (const name of ["threads", "latency", "heap"]) {
    const scales = await axes(panel(page, name), "y");
    assert.equal(scales.length, 3);
    assert.equal(new Set(scales).size, 1);
  }
  await page.getByLabel("plain", { exact: true }).uncheck();
  await drawn(page);
  assert.equal(await panel(page, "heap").locator("figure").count(), 2);

  const refused = await report(t, "compare", "high-water-mark", "-XX:+NoSuchFlag");
  assert.match(await refused.page.textContent("h1"), /would not start in “after”/);
});

test("a sweep has curves and a heat map, with the cliff between the right values", async (t) => {
  const { page, data, answer } = await report(
    t,
    ...["sweep", "high-water-mark", "--duration", "20min"],
    ...["--vary", "MaxMetaspaceSize=512m,64m,256m,96m", "--vary", "jdk=8,17"],
  );
  assert.match(await page.textContent("h1"), /smallest MaxMetaspaceSize that survives is 256m; 96m ends in/);
  assert.deepEqual(data.sweep.axes[data.sweep.map.x].labels, ["64m", "96m", "256m", "512m"]);
  const [curves, map] = await panel(page, "figure 0").locator("figure").all();
  assert.equal(await map.locator(".mark-area path").count(), 8);
  const failures = answer.points.filter((point) => point.metrics.outcome !== "completed").length;
  assert.equal(await map.locator(".mark-symbol path").count(), failures);
  for (const chart of [curves, map]) {
    const cliff = await chart.locator('.mark-line path[stroke="#c84a00"]').first().boundingBox();
    const label = (text) => chart.locator(".role-axis-label text", { hasText: text }).boundingBox();
    assert.ok((await label("96m")).x < cliff.x && cliff.x < (await label("256m")).x);
  }
});

test("HTML in a title or a name stays text", async (t) => {
  const hostile = `</script></title><img src=x onerror="console.log('ran')"><!-- =1+1 {0} $& \u2028`;
  const scenario = { ...churn, duration: "1h", title: hostile, description: hostile, variants: { [hostile]: {} } };
  scenario.classes = { [hostile]: { size: "2k" } };
  scenario.activities = { a: { rate: "20/s", steps: [{ define: hostile, loader: "new" }] } };
  write("<b>.json", JSON.stringify(scenario));
  const { page } = await report(t, "compare", "<b>.json", `-Dx=${hostile}`.replace(/[ \u2028]/g, ""));
  assert.equal(await page.textContent(".title"), hostile);
  assert.ok((await page.title()).startsWith("</script></title><img"));
  assert.ok((await page.textContent(".stories")).includes(hostile));
  const variants = (await report(t, "compare", "<b>.json", "--picture", "charts.svg")).page;
  assert.equal(await variants.locator("figcaption").nth(1).textContent(), hostile);
  for (const each of [page, variants]) assert.equal(await each.locator("img").count(), 0);
  const picture = await variants.evaluate(
    (text) => {
      const svg = new window.DOMParser().parseFromString(text, "image/svg+xml");
      return [svg.querySelectorAll("parsererror, img, script").length, svg.documentElement.textContent];
    },
    readFileSync(join(folder, "charts.svg"), "utf8"),
  );
  assert.equal(picture[0], 0);
  assert.ok(picture[1].includes("</script></title><img"));
});

test("a month of many variants stays under 5 MB, and keeps each one's peaks", async (t) => {
  const variants = Object.fromEntries([600, 700, 800].map((size) => [`heap${size}`, { flags: `-Xmx${size}m` }]));
  write("month.json", JSON.stringify({ ...churn, variants }));
  const { answer, data, size, page } = await report(t, "compare", "month.json");
  assert.ok(size < limit, `${size} bytes`);
  for (const { name, series, moments } of data.timelines) {
    const metrics = answer.variants[name];
    assert.ok(metrics.young_gcs > 5000);
    assert.equal(Math.max(...series.heap_used.values), metrics.heap_peak_used);
    assert.equal(Math.max(...series.metaspace_committed.values), metrics.metaspace_peak_committed);
    const pauses = moments
      .filter(({ kind }) => kind === "young" || kind === "full")
      .flatMap(({ kept }) => kept.map(([, length]) => length));
    assert.ok(Math.abs(Math.max(...pauses) / metrics.pause_max_s - 1) < 1e-4);
  }
  assert.match(await panel(page, "heap").textContent(), /the range between collections/);
});

test("the one long pause of a long log is in its chart", async (t) => {
  write("gc.log", longLog(50_000));
  const { page, size, data } = await report(t, "inspect", "gc.log");
  assert.ok(size < limit, `${size} bytes`);
  assert.equal(Math.max(...data.timelines[0].series.heap_used.values), 920_000 * 1024);
  assert.equal(await panel(page, "pauses").locator(".mark-text.role-mark text").textContent(), "765 ms");
  assert.deepEqual(await titles(page), ["Heap by generation", "Pauses by cause"]);
});

test("nothing sticks out on paper or on a phone", async (t) => {
  const { page } = await report(t, "compare", "log4j-production");
  for (const [media, width] of [
    ["print", 720],
    ["screen", 390],
  ]) {
    await page.emulateMedia({ media });
    await page.setViewportSize({ width, height: 800 });
    await page.waitForFunction(() => document.querySelector(".canvas svg").getAttribute("width") < 400);
    await drawn(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), media);
    assert.equal(await page.getByTitle("Zoom in").isVisible(), media === "screen");
  }
});
