// Times the playground in Chromium, from a change of a control until the first chart is drawn, over all incidents.
// Usage: node playground.mjs PAGE. It prints seconds as JSON.

import { execFileSync } from "node:child_process";
import { argv, env, stdout } from "node:process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const executablePath = env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(pathToFileURL(argv[2]).href);

async function rest() {
  await page.waitForSelector('#report:is([data-state="done"], [data-state="stale"]) .charts[aria-busy="false"]');
}

/** Nothing if the JVM would not start with the change. */
async function time(selector, value) {
  await rest();
  return page.locator(selector).evaluate(
    (control, next) =>
      new Promise((resolve) => {
        const start = performance.now();
        new window.PerformanceObserver((marks, observer) => {
          if (marks.getEntriesByName("first chart").length + marks.getEntriesByName("refused").length === 0) return;
          observer.disconnect();
          resolve(marks.getEntriesByName("first chart").map((mark) => (mark.startTime - start) / 1000));
        }).observe({ type: "mark" });
        control.value = next ?? Number(control.value) + 1;
        control.dispatchEvent(new window.Event(control.tagName === "SELECT" ? "change" : "input"));
      }),
    value,
  );
}

await rest();
const times = { "picking an incident": [], "moving a slider": [], "switching the JDK": [] };
for (const name of await page.locator('optgroup[label="incidents"] option').allTextContents()) {
  times["picking an incident"].push(...(await time("#scenario", name)));
  times["moving a slider"].push(...(await time('[name="MaxHeapSize"]')));
  times["switching the JDK"].push(...(await time("#jdk", "11")));
}
await browser.close();

const rows = Object.entries(times).map(([work, all]) => [
  `${work}, median`,
  all.sort((a, b) => a - b)[all.length >> 1],
]);
rows.push(["the slowest of these changes", Math.max(...Object.values(times).flat())]);
stdout.write(JSON.stringify(Object.fromEntries(rows)));
