// Finds a query's words in the site's sections, and then on the page that a result opens. page.js loads it on demand.
(() => {
  "use strict";

  /** @typedef {[anchor: string, heading: string, prose: string, rest: string]} SectionData */
  /** @typedef {[url: string, title: string, tags: string[], sections: SectionData[]]} PostData */
  /**
   * `texts` are its prose and the rest, such as code. `folded` has its heading before those.
   * @typedef {{href: string, name: string, texts: string[], folded: string[]}} Section
   */
  /** @typedef {Section[]} Post */
  /**
   * Patterns for folded text: each word or quoted phrase, and all of them side by side.
   * @typedef {{typed: string, terms: RegExp[], phrase: RegExp}} Query
   */

  const RESULTS_AT_ONCE = 20;
  /** More places than these add nothing to a section's rank. */
  const PLACES = 20;
  const source = /** @type {HTMLScriptElement} */ (document.currentScript).src;

  /** A word with its "’s", or a sign such as ∇. */
  const WORD = /[\p{L}\p{N}\p{M}]+(?:['’]s\b)?|(?![−~])\p{Sm}/giu;
  /** Letters whose accent is no mark of its own. @type {Record<string, string>} */
  const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", "'": "", "’": "" };
  /** Scripts that put no spaces between words. */
  const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
  /** Each sign with its names. */
  const SIGNS = `α alpha, β beta, γ gamma, δ delta, ε epsilon varepsilon, ζ zeta, η eta, θ theta vartheta, ι iota, κ kappa,
    λ lambda, μ mu, ν nu, ξ xi, π pi, ρ rho varrho, σ sigma, τ tau, υ upsilon, φ phi varphi, χ chi, ψ psi, ω omega,
    ∇ nabla, ∂ partial, ∞ infinity infty, ∑ sum, ∫ integral, √ sqrt`
    .split(/,\s+/)
    .map((names) => names.split(" "));
  /** English endings in the singular and the plural, beyond a plain "s". */
  const ENDINGS = "y ies, s ses, x xes, z zes, h hes, o oes, f ves, fe ves, ix ices, ex ices, is es, um a, on a, us i, a ae"
    .split(", ")
    .map((pair) => pair.split(" "));

  /** The words alone, in lower case and without accents, with one space before each. @param {string} text */
  const fold = (text) =>
    ["", ...(text.match(WORD) ?? [])]
      .join(" ")
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}/gu, "")
      .replace(/[ßæœøłđıς'’]/g, (letter) => PLAIN[letter]);

  /**
   * The first section stands for the post, so the title and the tags are its heading.
   * @param {PostData} post
   * @returns {Post}
   */
  function sectionsOf([url, title, tags, sections]) {
    return sections.map(([anchor, heading, prose, rest], index) => ({
      href: `../${url}${anchor}`,
      name: heading ? `${title} › ${heading}` : title,
      texts: [prose, rest],
      folded: [index === 0 ? [title, ...tags].join(" ") : heading, prose, rest].map((text) => `${fold(text)} `),
    }));
  }

  /** The word in the singular and the plural. What is no word among them finds nothing. @param {string} word */
  function formsOf(word) {
    const forms = new Set([word]);
    if (!/^[a-z]{3,}$/.test(word)) return [word];
    forms.add(`${word}s`);
    if (/..[^siu]s$/.test(word)) forms.add(word.slice(0, -1));
    for (const [from, to] of ENDINGS.flatMap(([one, many]) => [[one, many], [many, one]])) {
      const stem = word.slice(0, -from.length);
      if (word.endsWith(from) && stem.length >= 2 && stem.length + to.length >= 4) forms.add(stem + to);
    }
    return [...forms];
  }

  /** The letters of `word`, with `gap` between them. "optimise" is "optimize". @type {(word: string, gap: string) => string} */
  const spelt = (word, gap) =>
    [...word]
      .map((letter, at) => (at > 3 && /^[iy][sz][aei]/.test(word.slice(at - 1)) ? "[sz]" : letter.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&")))
      .join(gap);

  /**
   * Matches `words` side by side, wherever a text parts or joins them: "lbfgs" is "L-BFGS". The last
   * may be unfinished.
   * @param {string[]} words
   * @param {boolean} isWithinWords
   */
  function pattern(words, isWithinWords) {
    const parts = words.map((word, index) => {
      const [sign, ...names] = SIGNS.find((names) => names.includes(word)) ?? [];
      const start = index > 0 || isWithinWords || UNSPACED.test(word) ? " ?" : " ";
      const end = index < words.length - 1 ? "" : "(?= )";
      const choices = [...formsOf(word), ...names].map((form) => start + spelt(form, " ?") + end);
      // A short word that is unfinished stays in one piece, or "adam" would find "a damped".
      if (end) choices.push(start + spelt(word, word.length > 6 ? " ?" : ""));
      // A formula has "2αx", but a Greek word is no formula.
      if (sign) choices.push(` ?(?<![α-ω]{2})${sign}(?![α-ω]{2})`);
      return `(?:${choices.join("|")})`;
    });
    return new RegExp(parts.join(""), "g");
  }

  /** @type {(typed: string, isWithinWords: boolean) => Query} */
  function queryOf(typed, isWithinWords) {
    const pieces = typed.match(/["“”„«»][^"“”„«»]*["“”„«»]?|[^\s"“”„«»]+/g) ?? [];
    const terms = pieces.map((piece) => fold(piece).split(" ").filter(Boolean)).filter((words) => words.length > 0);
    return { typed, terms: terms.map((words) => pattern(words, isWithinWords)), phrase: pattern(terms.flat(), isWithinWords) };
  }

  /** @type {(folded: string, term: RegExp) => {start: number, end: number}[]} */
  function matches(folded, term) {
    const found = [];
    term.lastIndex = 0;
    for (let match; found.length < PLACES && (match = term.exec(folded)); ) found.push({ start: match.index, end: term.lastIndex });
    return found;
  }

  /** From 0 to 1, by how often `term` is there. The start of a longer word counts for less. @type {(folded: string, term: RegExp) => number} */
  function presence(folded, term) {
    const count = matches(folded, term).reduce((sum, { end }) => sum + (folded[end] === " " ? 1 : 0.3), 0);
    return count / (count + 1.5);
  }

  /**
   * A heading outweighs any prose, and prose any code. Terms side by side outweigh terms apart.
   * @param {Section} section
   * @param {Query} query
   */
  function score({ folded: [heading, prose, rest] }, { terms, phrase }) {
    const weigh = (/** @type {RegExp} */ term) =>
      15 * presence(heading, term) + 4 * presence(prose, term) + presence(rest, term);
    const [{ start, end } = { start: 0, end: 0 }] = matches(heading, phrase);
    return terms.reduce((sum, term) => sum + weigh(term), 0) / terms.length + 3 * weigh(phrase) + (6 * (end - start)) / heading.length;
  }

  /**
   * The sections that have all the terms, the best first. If there are none, a term may stand inside
   * a word. If there are still none, the best section of each post that has them all.
   * @param {Post[]} all
   * @param {string} typed
   */
  function find(all, typed) {
    const has = (/** @type {Section[]} */ sections, /** @type {RegExp} */ term) =>
      sections.some(({ folded }) => folded.some((text) => text.search(term) >= 0));
    const hasAll = (/** @type {Section[]} */ sections, /** @type {Query} */ { terms, phrase }) =>
      terms.every((term) => has(sections, term)) || (terms.length > 1 && has(sections, phrase));
    const ranked = (/** @type {Section[]} */ sections, /** @type {Query} */ query) =>
      sections.map((section) => ({ section, query, score: score(section, query) })).sort((a, b) => b.score - a.score);
    const query = queryOf(typed, false);
    for (const wanted of [query, queryOf(typed, true)]) {
      const sections = all.flat().filter((section) => hasAll([section], wanted));
      if (sections.length > 0) return ranked(sections, wanted);
    }
    const best = all.filter((post) => hasAll(post, query)).map((post) => ranked(post, query)[0]);
    return best.sort((a, b) => b.score - a.score);
  }

  /**
   * Where the phrase and the terms stand in `text`, by whole words and in order.
   * @param {string} text
   * @param {Query} query
   */
  function places(text, { phrase, terms }) {
    let folded = "";
    const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => {
      folded += fold(word);
      return { start: index, end: index + word.length, foldedEnd: folded.length };
    });
    const wordAt = (/** @type {number} */ at) => words.find(({ foldedEnd }) => foldedEnd > at) ?? words[0];
    const found = [phrase, ...terms].flatMap((term) =>
      matches(`${folded} `, term).map(({ start, end }) => ({ term, start: wordAt(start).start, end: wordAt(end - 1).end })),
    );
    return found.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  /** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, textContent: string) => HTMLElementTagNameMap[Tag]} */
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  /**
   * Some words around the best place in a section, with the terms marked.
   * @param {Section} section
   * @param {Query} query
   */
  function excerpt({ texts, folded }, query) {
    const inText = (/** @type {RegExp} */ term) => folded.slice(1).findIndex((text) => text.search(term) >= 0);
    const best = [query.phrase, ...query.terms].find((term) => inText(term) >= 0);
    const text = best ? texts[inText(best)] : texts[0];
    const marks = places(text, query);
    const centre = marks.find(({ term }) => term === best)?.start ?? 0;
    const from = centre > 60 ? Math.min(centre, text.indexOf(" ", centre - 60) + 1 || centre) : 0;
    const space = text.indexOf(" ", centre + 120);
    const to = Math.min(space < 0 ? text.length : space, centre + 150);
    /** @type {(string | Node)[]} */
    const parts = [from > 0 ? "…" : ""];
    let at = from;
    for (const { start, end } of marks) {
      if (start < at || start >= to) continue;
      parts.push(text.slice(at, start), element("mark", text.slice(start, end)));
      at = end;
    }
    return [...parts, text.slice(at, to), Math.max(at, to) < text.length ? "…" : ""];
  }

  /**
   * Links to the first of `found`, and a button for the rest.
   * @param {ReturnType<typeof find>} found
   * @returns {HTMLElement[]}
   */
  function resultLinks(found) {
    const links = found.slice(0, RESULTS_AT_ONCE).map(({ section, query }) => {
      const [link, url] = [element("a", ""), new URL(section.href, source)];
      if (url.hash && url.pathname === location.pathname) {
        url.search = location.search;
        link.addEventListener("click", () => setTimeout(show, 0, query.typed));
      } else {
        url.searchParams.set("docbuild-find", query.typed);
      }
      link.href = url.href;
      link.append(element("strong", section.name), ...excerpt(section, query));
      return link;
    });
    const rest = found.slice(RESULTS_AT_ONCE);
    if (rest.length === 0) return links;
    const more = element("button", `${rest.length} more`);
    more.type = "button";
    more.addEventListener("click", (event) => {
      event.stopPropagation();
      const next = resultLinks(rest);
      more.replaceWith(...next);
      next[0].focus();
    });
    return [...links, more];
  }

  /** What the index lacks, and a formula's second and third copy. */
  const UNREAD = "nav, script, style, [data-added], .katex-html, annotation, .footnote-mark, .anchor";
  const WITHIN_LINE = "a, em, strong, span, code, sub, sup, del, u, mark, kbd";

  /**
   * The text of the section that starts at `first`, and where each of its nodes starts in that.
   * @param {Element} first
   */
  function readSection(first) {
    const scope = (first.matches("li") ? first : first.closest("article, main")) ?? document.body;
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
      node instanceof Element && node.matches(UNREAD) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
    );
    walker.currentNode = first;
    const pieces = [];
    let text = "";
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof Text) {
        pieces.push({ node, start: text.length });
        text += node.data;
      } else if (node instanceof Element) {
        // A heading in a tab heads nothing outside it.
        if (node.matches(":is(h2, h3, h4, h5, h6)[id]") && (node.closest(".tab") ?? scope).contains(first)) break;
        if (!node.matches(WITHIN_LINE)) text += " ";
      }
    }
    return { text, pieces };
  }

  /** Each place in the section that starts at `first`, with the element that shows it. @type {(first: Element, query: Query) => {term: RegExp, range: Range, holder: Element}[]} */
  function hitsIn(first, query) {
    const { text, pieces } = readSection(first);
    const pieceAt = (/** @type {number} */ at) => pieces.find(({ node, start }) => at < start + node.length) ?? pieces[0];
    return places(text, query).map(({ term, start, end }) => {
      const [from, to, range] = [pieceAt(start), pieceAt(end - 1), new Range()];
      range.setStart(from.node, start - from.start);
      range.setEnd(to.node, end - to.start);
      const holder = from.node.parentElement ?? first;
      const formula = holder.closest(".katex");
      if (formula) range.setStartBefore(formula);
      const lastFormula = to.node.parentElement?.closest(".katex");
      if (lastFormula) range.setEndAfter(lastFormula);
      return { term, range, holder: formula ?? holder };
    });
  }

  /** Marks the words in the section that the address names, and brings the best place into view. @param {string} typed */
  function show(typed) {
    const first = document.querySelector(":target") ?? document.querySelector("article, main");
    if (!first || !fold(typed)) return;
    let query = queryOf(typed, false);
    if (hitsIn(first, query).length === 0) query = queryOf(typed, true);
    const hits = hitsIn(first, query);
    if ("highlights" in CSS) CSS.highlights.set("found", new Highlight(...hits.map(({ range }) => range)));
    // As in the excerpt, prose comes before code.
    const best = [query.phrase, ...query.terms].flatMap((term) => {
      const own = hits.filter((hit) => hit.term === term);
      return own.find(({ holder }) => !holder.closest("pre")) ?? own[0] ?? [];
    });
    // The best is last, since two tabs of one set cannot both be open.
    for (const { holder } of [...best].reverse()) holder.dispatchEvent(new Event("docbuild:reveal", { bubbles: true }));
    const box = best[0]?.range.getBoundingClientRect();
    if (box && (box.top < 0 || box.bottom > 0.8 * innerHeight)) scrollBy(0, box.top - innerHeight / 3);
  }

  // Not in the style sheet, which a project may have replaced.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::highlight(found) { background-color: #e0a00050 }");
  document.adoptedStyleSheets.push(sheet);
  addEventListener("keydown", ({ key }) => key === "Escape" && CSS.highlights?.delete("found"));
  Reflect.set(window, "docbuildFinder", {
    read: (/** @type {PostData[]} */ posts) => posts.map(sectionsOf),
    results: (/** @type {Post[]} */ all, /** @type {string} */ typed) => (fold(typed) ? resultLinks(find(all, typed)) : []),
    show,
  });
})();
