// The playground in Chromium, opened from disk. scripts/test-playground builds it and runs this.

import assert from "node:assert/strict";
import { env } from "node:process";
import { test } from "node:test";
import { URL } from "node:url";
import { gzipSync } from "node:zlib";
import { drawn, jvmsim, longLog, open, write } from "./browser.mjs";

const native = (...words) => JSON.parse(jvmsim(...words, "--json")).metrics;

/** Does something, and returns the metrics of the answer that follows. */
async function after(page, action = () => undefined) {
  await action();
  await page.waitForSelector('#report[data-state="done"]', { timeout: 120_000 });
  await drawn(page);
  return JSON.parse(await page.getAttribute("#report", "data-metrics"));
}

/** The two C libraries may round a logarithm differently in its last bit. */
function assertAgree(actual, expected, about) {
  assert.deepEqual(Object.keys(actual), Object.keys(expected));
  for (const [name, value] of Object.entries(expected)) {
    const close = actual[name] === value || Math.abs(actual[name] - value) <= 1e-6 * value;
    assert.ok(close, `${about}: ${name} is ${actual[name]}, and ${value} in the native program`);
  }
}

test("every incident gives the native program's metrics", async (t) => {
  const page = await open(t, env.PLAYGROUND);
  const names = await page.locator('optgroup[label="incidents"] option').allTextContents();
  assert.ok(names.length >= 8);
  for (const name of names)
    assertAgree(await after(page, () => page.selectOption("#scenario", name)), native("run", name), name);
});

test("a slider, the JDK and the collector change the run, and a link brings it back", async (t) => {
  const page = await open(t, env.PLAYGROUND, "#scenario=high-water-mark");
  const before = await after(page);
  await page.click("#pin");
  const raised = await after(page, () => page.fill('[name="MetaspaceSize"]', "12"));
  assert.equal(await page.inputValue("#flags"), "-XX:MetaspaceSize=512m");
  assert.ok(raised.metadata_gcs < before.metadata_gcs);
  assert.equal(await page.locator('[data-panel="metaspace"] figure').count(), 2);

  await after(page, () => page.selectOption("#jdk", "21"));
  const last = await after(page, () => page.selectOption("#collector", "zgc"));
  assertAgree(last, native("run", "high-water-mark", "--jdk", "21", "-XX:MetaspaceSize=512m", "-XX:+UseZGC"), "ZGC");
  assert.match(await page.textContent(".machine"), /^JDK 21, ZGC/);
  assert.ok(await page.isHidden('[name="MaxTenuringThreshold"]'));

  await page.click("#share");
  const shared = await open(t, env.PLAYGROUND, new URL(await page.inputValue("#link")).hash);
  assert.deepEqual(await after(shared), last);
});

test("a long run shows its start at once, fills in, and gives way to the next question", async (t) => {
  const page = await open(t, env.PLAYGROUND, "#scenario=service");
  await after(page);
  await page.click("#edit");
  await page.fill("#text", (await page.inputValue("#text")).replace(/"duration": "[^"]*"/, '"duration": "3000d"'));
  await page.waitForSelector('#report[data-state="partial"]');
  const first = await page.textContent("h1");
  assert.match(first, /^Simulating: .* of 3,?000 d/);
  await page.waitForFunction((text) => document.querySelector("h1").textContent !== text, first);
  assert.ok((await page.locator(".panel .mark-area path").count()) > 0);
  const name = "high-water-mark";
  assertAgree(await after(page, () => page.selectOption("#scenario", name)), native("run", name), name);
});

test("an edit that is wrong is told with its place, and one with HTML stays text, in a link too", async (t) => {
  const page = await open(t, env.PLAYGROUND, "#scenario=high-water-mark");
  await page.click("#edit");
  const text = await page.inputValue("#text");
  await page.fill("#text", text.replace('"duration"', '"duraton"'));
  await page.waitForSelector("#problem");
  assert.match(await page.textContent("#problem"), /high-water-mark:\d+:\d+.*did you mean "duration"/);

  const title = "<img src=x onerror=console.log(1)> 元空间 & 100%";
  await after(page, () => page.fill("#text", text.replace(/"title": ".*"/, `"title": "${title}"`)));
  assert.ok(await page.isHidden("#problem"));
  const shared = await open(t, env.PLAYGROUND, new URL(await page.inputValue("#link")).hash);
  assert.equal(await shared.textContent(".title"), title);

  await page.fill("#flags", "-XX:+NoSuchFlag");
  await page.waitForSelector("#problem");
  assert.match(await page.textContent("#problem"), /would not start.*NoSuchFlag/);
});

test("a GC log, dropped or chosen, plain or gzip, is read as inspect reads it and stays out of the link", async (t) => {
  const page = await open(t, env.PLAYGROUND);
  await after(page);
  const link = await page.inputValue("#link");
  const log = longLog(5000);
  const expected = { ...native("inspect", write("gc.log", log)), outcome: "" };
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new window.DataTransfer();
    transfer.items.add(new window.File([text], "dropped.log"));
    return transfer;
  }, log);
  const dropped = await after(page, () => page.dispatchEvent("#report", "drop", { dataTransfer }));
  assertAgree({ ...dropped, outcome: "" }, expected, "dropped");
  assert.equal(await page.textContent(".title"), "dropped.log");
  const chosen = await after(page, () => page.setInputFiles("#log", write("gc.log.gz", gzipSync(log))));
  assertAgree({ ...chosen, outcome: "" }, expected, "gzip");
  assert.equal(await page.textContent(".title"), "gc.log.gz");
  assert.equal(await page.inputValue("#link"), link);

  await page.setInputFiles("#log", write("notes.txt", "Buy milk.\n"));
  await page.waitForSelector("#problem");
  assert.match(await page.textContent("#problem"), /notes\.txt/);
});
