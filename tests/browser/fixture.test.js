// Published pages, as a reader meets them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FIXTURE, WIDE, barriers, copyOf, drag, openTab, scrollsSideways } from "./harness.js";
import { testEveryPage } from "./site.js";

const fixture = testEveryPage("the fixture", copyOf(FIXTURE));

for (const place of ["local", "hosted"]) {
  test(`search leads to the right section of a ${place} site`, async (t) => {
    const { page, faults } = await openTab(t, fixture[place]);
    await page.goto(`${fixture[place]}book/figures.html`);
    await page.getByRole("searchbox").fill("no such words");
    await page.getByText("Nothing found.").waitFor();
    await page.getByRole("searchbox").fill("HOLDER inequality");
    await page.locator(".results a").waitFor();
    assert.deepEqual(await page.locator(".results mark").allTextContents(), ["Hölder's inequality"]);
    assert.deepEqual(await barriers(page), []);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(`${fixture[place]}book/prose.html#sec-boxes`);
    assert.deepEqual(faults, []);
  });
}

test("a fold opens, and its button copies the code without hidden lines", async (t) => {
  const { page } = await openTab(t, fixture.hosted, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(`${fixture.hosted}cells.html`);
  const fold = page.locator(".fold");
  assert(await fold.locator("code").isHidden());
  await fold.getByText("Show the code").click();
  // The button says "Copied" for a moment only.
  await page.evaluate(() => void (window.setTimeout = () => {}));
  await fold.getByRole("button", { name: "Copy" }).click();
  await fold.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal((await page.evaluate(() => navigator.clipboard.readText())).trim(), "let folded = hidden + 1;");
});

test("a surface turns by drag and by key, and Home brings it back", async (t) => {
  const { page, faults } = await openTab(t, fixture.local);
  await page.goto(`${fixture.local}book/figures.html`);
  const surface = page.locator("svg:has([data-view]):visible");
  const corners = async () => {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const points = await surface.locator("[data-part=faces] > *").first().getAttribute("points");
    return points.split(/[ ,]/).map(Number);
  };
  const atRest = await corners();
  await drag(page, surface, [0.5, 0.5], [0.7, 0.6]);
  const dragged = await corners();
  assert.notDeepEqual(dragged, atRest);
  await page.keyboard.press("ArrowLeft");
  assert.notDeepEqual(await corners(), dragged);
  await page.keyboard.press("Home");
  (await corners()).forEach((value, i) => assert(Math.abs(value - atRest[i]) <= 2, `${value} is not ${atRest[i]}`));
  assert.deepEqual(faults, []);
});

test("the book reads with JavaScript off", async (t) => {
  const { page, faults } = await openTab(t, fixture.local, { javaScriptEnabled: false });
  await page.goto(`${fixture.local}book/prose.html`);
  assert(await page.locator(".equation .katex-html").first().isVisible());
  assert.equal(await page.getByRole("searchbox").count(), 0);
  await page.locator("[rel=next]").click();
  await page.locator("svg:has([data-view]):visible").waitFor();
  await page.goto(`${fixture.local}cells.html`);
  await page.getByText("the sum is a square").click();
  assert(await page.locator(".test code").isVisible());
  assert(await page.getByRole("slider").isDisabled());
  assert.deepEqual(faults, []);
});

test("side bars stand clear of the text, and print leaves them out", async (t) => {
  const { page } = await openTab(t, fixture.local, { viewport: WIDE });
  await page.goto(`${fixture.local}book/prose.html`);
  const [book, text, toc] = await Promise.all([".book", "article", ".toc"].map((part) => page.locator(part).boundingBox()));
  assert(book.x >= 0 && book.x + book.width <= text.x && text.x + text.width <= toc.x);
  assert(!(await scrollsSideways(page)));
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator("nav:visible").count(), 0);
});

test("the chapters are listed on the index, but not on a post outside the book", async (t) => {
  const { page } = await openTab(t, fixture.local);
  for (const [file, chapters] of Object.entries({ "index.html": 2, "cells.html": 0 })) {
    await page.goto(fixture.local + file);
    assert.equal(await page.locator(".book a").count(), chapters, file);
  }
});

test("tabs switch with no script, and all of them are printed", async (t) => {
  const { page } = await openTab(t, fixture.local, { javaScriptEnabled: false });
  await page.goto(`${fixture.local}article.html`);
  const shown = () => Promise.all([0, 1].map((index) => page.locator(".tab").nth(index).isVisible()));
  assert.deepEqual(await shown(), [true, false]);
  await page.locator(".tab-title", { hasText: "Long" }).click();
  assert.deepEqual(await shown(), [false, true]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await shown(), [true, false]);
  const height = async () => (await page.locator("details.box").boundingBox()).height;
  const folded = await height();
  await page.emulateMedia({ media: "print" });
  assert.deepEqual(await shown(), [true, true]);
  assert((await height()) > folded, "a folded box is printed whole");
});

for (const javaScriptEnabled of [true, false]) {
  test(`a reference opens the tab that it leads into, with scripts ${javaScriptEnabled ? "on" : "off"}`, async (t) => {
    const { page } = await openTab(t, fixture.local, { javaScriptEnabled });
    await page.goto(`${fixture.local}article.html`);
    await page.getByRole("link", { name: "Equation" }).click();
    await page.locator(".tab .equation").waitFor();
  });
}

test("a footnote leads back to the mark that the reader came from", async (t) => {
  const { page } = await openTab(t, fixture.local, { javaScriptEnabled: false });
  await page.goto(`${fixture.local}article.html`);
  for (const [index, mark] of [[1, "#mark:1:2"], [0, "#mark:1"]]) {
    await page.locator("[role=doc-noteref]").nth(index).click();
    await page.locator("[role=doc-backlink]:visible").click();
    assert.equal(new URL(page.url()).hash, mark);
  }
});

test("a margin note stands beside the text, and clear of the contents", async (t) => {
  const { page } = await openTab(t, fixture.local);
  await page.goto(`${fixture.local}article.html`);
  const [note, text, contents] = await Promise.all(
    [".margin", "article", ".toc"].map((part) => page.locator(part).boundingBox()),
  );
  assert(note.x >= text.x + text.width && contents.x + contents.width <= text.x);
  assert(!(await scrollsSideways(page)));
});
