// What the tests of pages share: real Chromium, a scratch folder and the program.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env } from "node:process";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "jvmsim-test-"));

const browser = await chromium.launch({
  executablePath: env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs the program in the scratch folder, and returns what it printed. */
export function jvmsim(...words) {
  const done = spawnSync(env.JVMSIM, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(done.status, 0, done.stderr);
  return done.stdout;
}

export function write(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export const drawn = (page) => page.waitForSelector('.charts[aria-busy="false"]', { state: "attached" });

/** Opens a file from disk, with no network. The test fails if the page logs an error or asks for anything else. */
export async function open(test, path, hash = "") {
  const context = await browser.newContext({ offline: true, viewport: { width: 1280, height: 900 } });
  const page = await context.newPage();
  const address = pathToFileURL(path).href;
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  context.on("request", (request) => {
    if (!/^(data|blob):/.test(request.url()) && !request.url().startsWith(address)) complaints.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(address + hash);
  await drawn(page);
  return page;
}

/** A log in the classic format, of young collections a second apart. One in the middle is long, and one heap high. */
export function longLog(collections) {
  const lines = Array.from({ length: collections }, (_, index) => {
    const [young, pause] = index === collections >> 1 ? [900_000, "0.7654000"] : [500_000, `0.01${index % 10}0000`];
    const sizes = `[PSYoungGen: ${young}K->1000K(950000K)] ${young + 20_000}K->21000K(2000000K)`;
    return `${index + 1}.000: [GC (Allocation Failure) ${sizes}, ${pause} secs] [Times: user=0.02 sys=0.00, real=0.01 secs]`;
  });
  return lines.join("\n") + "\n";
}
