// Live pages, as a reader meets them.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { barriers, copyOf, docbuildWithTarget, drag, openTab, serve } from "./harness.js";
import { articleOf, assertAsNative, runItYourself, setControl, updated } from "./live.js";
import { testEveryPage } from "./site.js";

const root = copyOf(path.join(import.meta.dirname, "live"));
const site = testEveryPage("a live site", root, docbuildWithTarget);

async function open(t, file, base = site.local, options = {}) {
  const tab = await openTab(t, base, options);
  await tab.page.goto(base + file);
  return { ...tab, status: tab.page.locator(".live-bar [role=status]").first(), reset: tab.page.locator(".reset").first() };
}

test("every kind of output follows the controls as in a native run, and Reset brings back the published page", async (t) => {
  const server = await serve(root);
  const { page, faults, reset } = await open(t, "more/kinds.html");
  const published = await articleOf(page);
  const moved = {};
  for (const [label, value] of [["scale", 1.25], ["power", 3], ["only for cubes", 8], ["colour", 1], ["power", 4], ["power", 1]]) {
    moved[label] = value;
    await updated(page, () => setControl(page, label, value));
    await assertAsNative(page, server, "more/kinds", moved);
  }
  await page.getByText("The last is 50,").waitFor();
  assert.deepEqual(await barriers(page), []);
  await reset.click();
  assert.deepEqual(await articleOf(page), published);
  assert.match(await runItYourself(page), /All \d\d outputs match/);
  assert.deepEqual(faults, []);
  await server.stop();
});

test("nothing is loaded until a reader wants it, and without JavaScript the page is still", async (t) => {
  const { page } = await openTab(t, site.hosted);
  const loaded = [];
  page.on("request", (request) => /live-|renderer-/.test(request.url()) && loaded.push(request.url()));
  await page.goto(`${site.hosted}trouble.html?utm=1`, { waitUntil: "networkidle" });
  assert.deepEqual(loaded, []);
  await drag(page, page.getByRole("slider"), [0.85, 0.5], [0, 0.5]);
  await page.getByText("at step 0.").waitFor();
  assert.equal(loaded.length, 2);

  const still = await open(t, "trouble.html", site.local, { javaScriptEnabled: false });
  assert(await still.page.getByRole("slider").isDisabled());
  assert(await still.page.getByText("This page shows the defaults.").isVisible());
  assert.equal(await still.page.getByRole("button").count(), 0);
});

test("the latest position wins, and goes into a URL that can be shared", async (t) => {
  const { page, reset } = await open(t, "trouble.html?from=feed#top");
  await page.getByRole("slider").evaluate((slider) => {
    for (let step = 0; step <= 12; step++) Object.assign(slider, { value: step }).dispatchEvent(new Event("input", { bubbles: true }));
  });
  await page.getByText("at step 12.").waitFor();
  await page.waitForURL(/\?from=feed&step=12#top$/);
  await page.reload();
  await page.getByText("at step 12.").waitFor();
  assert.equal(await page.getByRole("slider").inputValue(), "12");
  await reset.click();
  await page.waitForURL(/\?from=feed#top$/);

  await page.goto(`${site.local}trouble.html?step=1e9&how=x`);
  await page.getByText("It went well, at step 20.").waitFor();
});

test("a slider plays through each of its steps", async (t) => {
  const { page } = await open(t, "trouble.html");
  await page.evaluate(() => {
    window.steps = [];
    document.addEventListener("docbuild:updated", () => window.steps.push(document.querySelector("output").textContent));
  });
  await page.getByRole("button", { name: "Play step" }).click();
  await page.getByText("at step 20.").waitFor();
  await page.getByRole("button", { name: "Play step", pressed: false }).waitFor();
  assert.deepEqual(await page.evaluate(() => window.steps), ["18", "19", "20"]);
});

test("a run that panics, fails or never ends says so, and the page recovers", async (t) => {
  const { page, status, reset, faults } = await open(t, "trouble.html");
  const troubles = { panics: "The post panicked: <b>too far</b>", fails: "invalid digit", recurses: "The run failed:", loops: "Still running after" };
  for (const [how, words] of Object.entries(troubles)) {
    await page.getByRole("combobox").selectOption(how);
    await status.getByText(words).waitFor();
  }
  await setControl(page, "step", 3);
  await page.getByRole("combobox").selectOption("well");
  await page.getByText("It went well, at step 3.").waitFor();
  await page.getByRole("combobox").selectOption("loops");
  await status.getByText("Still running after").waitFor();
  await reset.click();
  await page.getByText("It went well, at step 17.").waitFor();
  assert.deepEqual([await status.textContent(), await page.getByRole("combobox").inputValue()], ["", "0"]);
  await setControl(page, "step", 4);
  await page.getByText("It went well, at step 4.").waitFor();
  assert.deepEqual(faults, []);
});

test("a module that gives other outputs at the defaults says which, and never drives the page", async (t) => {
  const { page, status } = await open(t, "narrow.html");
  await setControl(page, "n", 5);
  await status.getByText("the controls are off").waitFor();
  assert(await page.getByText("It is 1.").isVisible());
  assert(await page.getByRole("slider").isDisabled());
  assert.match(await runItYourself(page), /4 of 5 outputs match the published ones. These differ:\s+the value “usize::BITS”$/);
});

test("a cached cell runs once, and again only for a control that reaches it", async (t) => {
  const { page } = await open(t, "cached.html");
  const beganAfter = async (label, value, sum) => {
    await setControl(page, label, value);
    await page.getByText(`The sum is ${sum}.`).waitFor();
    return page.locator("samp", { hasText: "began at" }).textContent();
  };
  const first = await beganAfter("factor", 2, 28);
  assert.equal(await beganAfter("factor", 3, 42), first);
  const resized = await beganAfter("size", 2, 15);
  assert.notEqual(resized, first);
  assert.equal(await beganAfter("factor", 4, 20), resized);
  assert.match(await runItYourself(page), /All 4 outputs match/);
});
