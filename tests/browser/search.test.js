// The search, as a reader uses it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { barriers, docbuild, edit, openTab, projectOf, serve } from "./harness.js";

const FILES = {
  "posts/methods.md": `---
title: Methods
tags: [survey]
bibliography: works.bib
---
Adam is named here in passing, as Hadamard is.

## Gradients

The gradient is a vector, and no other gradient is. Each gradient has a complex conjugate.

## Second order

Newton's method takes the step $\\alpha^2 + \\frac{1}{n}$ at once [@wolfe].

## Directions

The conjugate gradient method of Polak-Ribière, after Møller. 共轭梯度法很快。

## Adam

It keeps two averages.

## In code

\`\`\`text
let step = line_search(MoreThuente);
\`\`\`
`,
  "posts/works.bib": "@article{wolfe, author = {Wolfe, Philip}, title = {Ascent Conditions}, year = 1969}",
  "posts/words.md": `---
title: Words
author: [Grace Okafor, { name: Lin Wei, affiliation: Harbin Institute }]
---
## L-BFGS

One strategy for sparse matrices, in a damped optimiser.

## Line search

It halves $2\\alpha x$ along $\\nabla f$.[^note]

## Greek

Η αρχή του παντός, and these hypotheses.

[^note]: A remark on bisection.
`,
  "posts/hidden.md": `## Choices

${"Filler.\n\n".repeat(60)}
::: {.panel-tabset}
### First
#### Within
Plain.

### Second
::: {.callout-note collapse="true"}
The *shy* quokka has $\\omega$ legs.
:::
:::

::: {.callout-tip collapse="true"}
A wombat.
:::

## Later

Another wombat, and a pangolin.
`,
  "posts/long.md": Array.from({ length: 25 }, (_, n) => `## Part ${n}\n\nA refrain.\n`).join("\n"),
};

let root, site;
before(async () => {
  root = projectOf(FILES);
  await docbuild(root, "build");
  site = `${pathToFileURL(path.join(root, "site"))}/`;
});

/** A tab, and `find`, which types a query and gives where its results lead. */
async function reader(t, base = site) {
  const { page, faults } = await openTab(t, base);
  await page.goto(`${base}methods.html`);
  const [box, results] = [page.getByRole("searchbox"), page.locator(".results > *")];
  const find = async (query) => {
    await box.fill("");
    await results.first().waitFor({ state: "detached" });
    await box.fill(query);
    await results.first().waitFor();
    return page.locator(".results a").evaluateAll((links) => links.map((link) => link.hash));
  };
  return { page, faults, box, results, find };
}

test("punctuation, accents and letter case do not count", async (t) => {
  const { find, faults } = await reader(t);
  for (const query of ["Newton’s method", "newtons METHOD", '"Newton\'s method"', "“newton’s meth"]) {
    assert.deepEqual(await find(query), ["#second-order"], query);
  }
  for (const query of ["Polak–Ribière", "polak ribiere", "Ribie\u0300re,", "moller", "梯度"]) {
    assert.deepEqual(await find(query), ["#directions"], query);
  }
  assert.deepEqual(faults, []);
});

test("a phrase and a heading come first, and each matching section is offered", async (t) => {
  const { find } = await reader(t);
  assert.deepEqual(await find("conjugate gradient"), ["#directions", "#gradients"]);
  assert.deepEqual(await find('"conjugate gradient"'), ["#directions"]);
  assert.deepEqual(await find('"gradient conjugate"'), []);
  assert.deepEqual(await find("Adam"), ["#adam", ""]);
  assert.deepEqual(await find("survey averages"), [""]);
});

test("code, references and maths are found, and an excerpt has its formulas", async (t) => {
  const { page, find, results } = await reader(t);
  assert.deepEqual(await find("line_search"), ["#line-search", "#in-code"]);
  assert.deepEqual(await find("thuente"), ["#in-code"]);
  assert.deepEqual(await find("ascent conditions"), ["#ref:wolfe"]);
  assert.deepEqual(await find("α"), ["#second-order", "#line-search", "#greek"]);
  await find("takes the step");
  assert.match(await results.textContent(), /takes the step α\^2 \+ 1\/n at once \(Wolfe 1969\)\./);
  assert.deepEqual(await page.locator(".results mark").allTextContents(), ["takes the step"]);
});

test("plurals, joined words, the names of signs, authors and footnotes are found", async (t) => {
  const { find } = await reader(t);
  const queries = {
    "#l-bfgs": ["lbfgs", "LBFGS", "l bfgs", "strategies", "matrix", "optimizers", "sparsematri"],
    "#line-search": ["linesearches", "nabla", "halves \\alpha", "halves α"],
    "#greek": ["hypothesis", "αρχη"],
    "#in-code": ["more thuente"],
    "#note:1": ["bisection"],
    "": ["okafor", "Lin Wei", "harbin"],
  };
  for (const [place, all] of Object.entries(queries)) {
    for (const query of all) assert.equal((await find(query))[0], place, query);
  }
  assert.deepEqual(await find("alpha"), ["#second-order", "#line-search"]);
  assert.deepEqual(await find("linesearch"), ["#line-search", "#in-code"]);
  assert.deepEqual(await find("a+b(*"), []);
});

test("a result opens the tabs and folds around its words, and shows them", async (t) => {
  const { page, box, find, faults } = await reader(t);
  const marked = () => page.evaluate(() => [...CSS.highlights.get("found")].map(String));
  const isInView = (text) =>
    page.waitForFunction((place) => {
      const { top, bottom } = place.getBoundingClientRect();
      return place.checkVisibility() && top >= 0 && bottom <= innerHeight;
    }, text);
  await find("shy quokkas");
  await box.press("Enter");
  await page.waitForURL(`${site}hidden.html#choices`);
  await isInView(await page.getByText("quokka").elementHandle());
  assert.equal((await marked())[0], "shy quokka");
  assert.equal(await page.getByText("A wombat.").isVisible(), false);

  // From the same page, and with the address as it is.
  await find("wombat filler");
  await box.press("Enter");
  await page.getByText("A wombat.").waitFor();
  await page.getByText("First").click();
  await find("omega");
  await box.press("Enter");
  await isInView(await page.locator(".katex").elementHandle());
  assert.deepEqual(faults, []);
});

test("a long list of results goes on at the press of a key", async (t) => {
  const { page, find } = await reader(t);
  assert.equal((await find("refrain")).length, 20);
  assert.deepEqual(await barriers(page), []);
  await page.getByRole("button", { name: "5 more" }).press("Enter");
  assert.equal(await page.locator(".results a").count(), 25);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${site}long.html#part-20`);
});

test("Escape and Tab close the results, from the box and from a result", async (t) => {
  const { page, box, find, results } = await reader(t);
  for (const keys of [["Escape"], ["Tab"], ["Shift+Tab"], ["ArrowDown", "Escape"], ["ArrowDown", "Tab"]]) {
    await find("gradient");
    for (const key of keys) await page.keyboard.press(key);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.equal(await results.count(), 0, keys.join());
    assert.equal(await box.evaluate((input) => input === document.activeElement), keys.includes("Escape"), keys.join());
  }
});

test("a failed load says so, and is tried again", async (t) => {
  const data = path.join(root, "site/assets/search-data.js");
  const { page, box, find, results } = await reader(t);
  fs.renameSync(data, `${data}.away`);
  try {
    await find("averages");
    assert.match(await results.textContent(), /could not be loaded/);
  } finally {
    fs.renameSync(`${data}.away`, data);
  }
  await box.press("Enter");
  await page.waitForURL(`${site}methods.html#adam`);
});

test("in the preview, the search follows an edit", async (t) => {
  const root = projectOf(FILES);
  const { page, find, faults } = await reader(t, (await serve(root)).url);
  let reloads = 0;
  page.on("load", () => reloads++);
  assert.deepEqual(await find("momentum"), []);
  edit(root, "posts/methods.md", "two averages", "momentum");
  await page.locator(".results a", { hasText: "It keeps momentum" }).waitFor();
  assert.deepEqual(await find("averages"), []);
  assert.deepEqual([reloads, faults], [0, []]);
});
