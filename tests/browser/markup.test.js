// Markup that no published site shows. Those sites are checked with the rest of their pages, in site.js.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { FIXTURE, copyOf, docbuild, edit, projectOf } from "./harness.js";
import { markupErrors } from "./nu.js";

test("the drift report is valid HTML", async () => {
  const root = copyOf(FIXTURE);
  await docbuild(root, "accept");
  edit(root, "posts/cells.md", "let count = 5;", "let count = 6;");
  edit(root, "posts/book/figures.md", "5.0 * (y", "6.0 * (y");
  await assert.rejects(docbuild(root, "check"), /drift/);
  assert.deepEqual(await markupErrors(path.join(root, ".docbuild/drift.html")), []);
});

test("the checker finds a fault in a page", async () => {
  const root = projectOf({ "posts/a.md": '<span id="a"></span><b><ul></ul></b>\n' });
  await docbuild(root, "build");
  assert.match((await markupErrors(path.join(root, "site"))).join(), /a\.html.*“ul”|a\.html.*“p”/);
});

test("formulas that KaTeX marks up wrongly are valid HTML", async () => {
  const formulas = String.raw`\left\| u^n \right\|_\infty \smash{}_a \overset{a}{=} \stackrel{a}{b} \underset{a}{\to} a \bmod b \pmod n \boldsymbol{\beta} \coloneqq \mathop{\mathrm{tr}} \mathrel{\#x} \text{a $b$}`;
  const root = projectOf({ "posts/a.md": `$${formulas}$\n\n$$${formulas}$$\n\n[a](<https://example.org/a b>)\n` });
  await docbuild(root, "build");
  assert.deepEqual(await markupErrors(path.join(root, "site")), []);
});
