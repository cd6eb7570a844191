// Pages on paper: Chromium's PDF, as poppler reads it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { docbuild, openTab, projectOf } from "./harness.js";

const fence = (words, code) => `\`\`\`${words}\n${code}\n\`\`\`\n\n`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

const FOLDED = [
  '::: {.proof collapse="true"}\nFoldedProof\n:::\n\n',
  '::: {.callout-note collapse="true"}\nFoldedNote\n\n<details><summary>More</summary>\n\nNestedFold\n\n</details>\n:::\n\n',
  "::: {.panel-tabset}\n## One\nFirstTab\n\n## Two\nSecondTab\n:::\n\n",
  fence("rust", `//| code-fold: true\nlet folded_code = 1; // ${"long ".repeat(60)}EndOfLine`),
  fence("test it holds", "let test_code = 1;\nassert_eq!(test_code, folded_code);"),
  fence("rust", 'let open_code = slider("rate", 0.0..=1.0, 0.625);\nchoice("kind", &["ChosenKind", "OtherKind"]);'),
  `$$${times(60, (index) => `a_{${index}} + `)}\\text{EndOfFormula}$$\n`,
].join("");

/** Each is most of a page long, and comes after a little prose. */
const LONG = [
  `::: {.proof}\n${times(28, (index) => `Step ${index}.\n\n`)}:::\n\n`,
  fence("test long", `//| code-fold: false\n${times(55, (index) => `assert_eq!(${index}, ${index});\n`)}`),
  fence("rust", '//| tbl-cap: Rows\n//| echo: false\ntable(["n"]).rows((0..34).map(|n| (n,))).show();'),
  fence("rust", '//| fig-cap: Lines\n//| echo: false\nfor _ in 0..3 { figure("f").line("a", [0, 1], [0, 1]).show(); }'),
];

const root = projectOf({
  "posts/folded.md": FOLDED,
  "posts/map.md": fence("rust", '//| echo: false\nfigure("").heatmap("z", 0.0..=1.0, 0.0..=1.0, |x, y| (9.0 * x).sin() + y).show();'),
  "posts/tables.md": times(12, (index) => `| Head${index} |\n|---|\n${times(7, () => "| row |\n")}\nProse.\n\n`),
  "posts/long.md": LONG.map((block) => times(9, () => "Prose.\n\n") + block).join(""),
});
await docbuild(root, "build");
const site = `${pathToFileURL(root)}/site/`;

async function printed(page, ...flags) {
  const input = await page.pdf({ format: "A4" });
  return execFileSync("pdftotext", [...flags, "-", "-"], { input, encoding: "utf8" });
}

const missing = (text, words) => words.filter((word) => !text.includes(word));
const PROSE = ["FoldedProof", "FoldedNote", "NestedFold", "FirstTab", "SecondTab", "EndOfFormula", "it holds", "open_code"];
const CODE = ["folded_code", "EndOfLine", "test_code"];

test("paper has all that is folded, and no dead control, even with no script", async (t) => {
  const { page } = await openTab(t, site, { javaScriptEnabled: false });
  await page.goto(`${site}folded.html`);
  const text = await printed(page);
  assert.deepEqual(missing(text, [...PROSE, ...CODE]), []);
  assert.match(await printed(page, "-layout"), /^ *rate +0\.625\s+kind +ChosenKind$/m);
  assert.doesNotMatch(text, /Show the code|docbuild serve/);
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator(":is(input, button):visible").count(), 0);
});

for (const isOld of [false, true]) {
  test(`the reader can leave folded code out, in ${isOld ? "an older" : "this"} browser`, async (t) => {
    const { page, faults } = await openTab(t, site);
    if (isOld) await page.addInitScript(() => (CSS.supports = () => false));
    await page.goto(`${site}folded.html`);
    if (isOld) await page.addStyleTag({ content: "article details:not([open])::details-content { content-visibility: hidden }" });
    assert.deepEqual(missing(await printed(page), [...PROSE, ...CODE]), []);
    await page.getByLabel("with the folded code").uncheck();
    assert.deepEqual(missing(await printed(page), [...PROSE, ...CODE]), CODE);
    assert.equal(await page.locator("article details[open]:not(.toc *)").count(), 0);
    assert.deepEqual(faults, []);
  });
}

test("no page but the last is half empty", async (t) => {
  const { page } = await openTab(t, site);
  await page.goto(`${site}long.html`);
  const sheets = (await printed(page, "-bbox")).split("<page ").slice(1, -1);
  assert(sheets.length >= 4);
  /** In points. Below this is the page's number. */
  const BOTTOM = 795;
  const ends = sheets.map((sheet) => Math.max(...[...sheet.matchAll(/yMax="([\d.]+)"/g)].map(([, y]) => +y).filter((y) => y < BOTTOM)));
  assert.deepEqual(ends.filter((end) => end < 0.6 * BOTTOM), []);
});

test("a short table stays on one page", async (t) => {
  const { page } = await openTab(t, site);
  await page.goto(`${site}tables.html`);
  assert.equal((await printed(page)).match(/Head\d+/g)?.length, 12);
});

test("a heat map has no seams and no hairlines", async (t) => {
  const { page } = await openTab(t, site);
  await page.goto(`${site}map.html`);
  const [width, height] = [200, 100];
  const middle = `-r 100 -gray -x 300 -y 250 -W ${width} -H ${height} -`.split(" ");
  const pixels = execFileSync("pdftoppm", middle, { input: await page.pdf({ format: "A4" }) }).subarray(-width * height);
  assert(pixels.every((grey) => grey < 250));
  const steps = pixels.subarray(1).filter((grey, at) => (at + 1) % width > 0 && Math.abs(grey - pixels[at]) > 20);
  assert.equal(steps.length, 0);
});
