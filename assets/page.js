// The search, copy buttons, printing, links into tabs, and arrows on formulas that scroll. Every page reads well without them.
(() => {
  "use strict";

  /**
   * What search.js offers. Only it knows what is in a post.
   * @typedef {object} Finder
   * @property {(data: unknown) => unknown[]} read
   * @property {(posts: unknown[], query: string) => HTMLElement[]} results
   * @property {(query: string) => void} show
   */

  /** This script's address. In an exported page it is the script itself, and there is no site to search. */
  const source = /** @type {HTMLScriptElement} */ (document.currentScript).src;

  /**
   * An element that the page did not come with, marked so that a live update leaves it alone.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   */
  function make(tag, properties) {
    const element = document.createElement(tag);
    Object.assign(element, properties);
    element.toggleAttribute("data-added");
    return element;
  }

  function addCopyButtons() {
    for (const listing of document.querySelectorAll(".listing:not(:has(.copy))")) {
      const button = make("button", { className: "copy", type: "button", textContent: "Copy" });
      button.addEventListener("click", async () => {
        const code = listing.querySelector("code");
        try {
          await navigator.clipboard.writeText(code?.textContent ?? "");
          button.textContent = "Copied";
        } catch {
          if (code) getSelection()?.selectAllChildren(code);
          button.textContent = "Selected";
        }
        setTimeout(() => (button.textContent = "Copy"), 1500);
      });
      listing.append(button);
    }
  }

  /** The style sheet opens every fold on paper. Here the reader chooses whether that goes for code. */
  function addPrinting() {
    const withCode = make("input", { type: "checkbox", checked: true });
    if (document.querySelector(".fold, .test > .listing")) {
      const [line, label] = [make("p", { className: "print" }), make("label", {})];
      label.append(withCode, "with the folded code");
      line.append(make("button", { type: "button", textContent: "Print", onclick: () => print() }), label);
      document.querySelector(".colophon")?.prepend(line);
    }
    if (CSS.supports("selector(::details-content)")) return;
    // An older browser shows a fold only if it is open.
    addEventListener("beforeprint", () => {
      const folds = document.querySelectorAll(`article details:not([open]${withCode.checked ? "" : ", .fold, .test"})`);
      const toggle = () => folds.forEach((fold) => fold.toggleAttribute("open"));
      toggle();
      addEventListener("afterprint", toggle, { once: true });
    });
  }

  /** Says on each formula that is too wide at which ends there is more, for the style sheet's arrows. */
  function markWideFormulas() {
    const lines = document.querySelectorAll("article :is(p, li, dd, figcaption)");
    const overflowing = [...lines].filter((line) => line.scrollWidth > line.clientWidth + 1);
    const candidates = [
      ...document.querySelectorAll(".formula, .katex[data-more]"),
      ...overflowing.flatMap((line) => [...line.querySelectorAll(".katex:not(.formula *, table *)")].filter((formula) => sticksOut(formula, line))),
    ];
    // An inline formula scrolls only once it is marked. Reading all before writing saves layouts.
    for (const formula of candidates) if (formula.matches(".katex")) formula.setAttribute("data-more", "");
    candidates.map((formula) => hiddenEnds(formula)).forEach((ends, index) => markEnds(candidates[index], ends));
  }

  /** @type {(formula: Element, line: Element) => boolean} */
  const sticksOut = (formula, line) => formula.getBoundingClientRect().width > line.clientWidth + 1;

  /** @param {Element} box */
  function hiddenEnds({ scrollLeft, scrollWidth, clientWidth }) {
    return [scrollLeft > 2 ? "left" : "", scrollLeft + clientWidth < scrollWidth - 2 ? "right" : ""].join(" ").trim();
  }

  /** @type {(box: Element, ends: string) => void} */
  const markEnds = (box, ends) => (ends ? box.setAttribute("data-more", ends) : box.removeAttribute("data-more"));

  function watchWideFormulas() {
    // The page's size changes with the window, the fonts and any fold.
    new ResizeObserver(() => requestAnimationFrame(markWideFormulas)).observe(document.body);
    document.fonts.addEventListener("loadingdone", markWideFormulas);
    document.addEventListener("docbuild:updated", markWideFormulas);
    const follow = (/** @type {Event} */ { target }) =>
      target instanceof Element && target.matches("[data-more]") && markEnds(target, hiddenEnds(target));
    document.addEventListener("scroll", follow, { capture: true, passive: true });
  }

  /** @type {Promise<Finder> | undefined} */
  let finder;
  /** @type {Promise<unknown[]> | undefined} */
  let posts;
  /** How often the preview has changed this page. */
  let updates = 0;

  /**
   * What the script at `path` leaves in the global `name`. A page on file:// may load a script, but not fetch.
   * @template Value
   * @param {string} path
   * @param {string} name
   * @returns {Promise<Value>}
   */
  function load(path, name) {
    return new Promise((resolve, reject) => {
      const script = make("script", { src: new URL(path, source).href });
      script.dataset.search = "";
      script.onload = script.onerror = () => {
        const value = Reflect.get(window, name);
        Reflect.deleteProperty(window, name);
        script.remove();
        return value ? resolve(value) : reject(new Error(`cannot load ${path}`));
      };
      document.head.append(script);
    });
  }

  const loadFinder = () => (finder ??= load("search.js", "docbuildFinder"));

  /** After a failure, the next call tries again. */
  async function loadSearch() {
    try {
      posts ??= Promise.all([loadFinder(), load(`search-data.js${updates ? `?${updates}` : ""}`, "docbuildSearch")]).then(
        ([{ read }, data]) => read(data),
      );
      return { all: await posts, ...(await loadFinder()) };
    } catch {
      finder = posts = undefined;
      return undefined;
    }
  }

  /** @param {string} query */
  async function resultsFor(query) {
    const search = await loadSearch();
    if (!search) return [make("p", { textContent: "The search could not be loaded. Press Enter to try again." })];
    const links = search.results(search.all, query);
    return links.length > 0 ? links : [make("p", { textContent: "Nothing found." })];
  }

  /** A result on another page has its query in the address, which it leaves at once. */
  function showWhatWasFound() {
    const url = new URL(location.href);
    const query = url.searchParams.get("docbuild-find");
    if (query === null) return;
    url.searchParams.delete("docbuild-find");
    history.replaceState(history.state, "", url);
    // Until the fonts are in, lines still move.
    addEventListener("load", () =>
      Promise.all([loadFinder(), document.fonts.ready]).then(
        ([{ show }]) => show(query),
        () => (finder = undefined),
      ),
    );
  }

  function addSearch() {
    const form = make("form", { className: "search", role: "search" });
    const input = make("input", { type: "search", placeholder: "Search", ariaLabel: "Search this site" });
    const results = make("div", { className: "results", ariaLive: "polite" });
    // Results that come after a newer search, or after the list was closed, are not shown.
    let turn = 0;
    const close = () => {
      turn++;
      results.replaceChildren();
    };
    const search = async () => {
      const mine = ++turn;
      const shown = /[^\s\p{P}]/u.test(input.value) ? await resultsFor(input.value) : [];
      if (mine === turn) results.replaceChildren(...shown);
    };
    input.addEventListener("input", search);
    input.addEventListener("focus", () => {
      // A failure is told when there is something to search for.
      loadSearch();
      search();
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      await search();
      results.querySelector("a")?.click();
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Escape" || event.key === "Tab") {
        input.focus();
        return close();
      }
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      const stops = [...form.querySelectorAll(/** @type {"a"} */ ("input, a, button"))];
      stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
    });
    document.addEventListener("click", ({ target }) => target !== input && setTimeout(close));
    document.addEventListener("docbuild:updated", () => {
      updates++;
      posts = undefined;
      if (results.hasChildNodes()) search();
    });
    form.append(input, results);
    document.querySelector(".masthead")?.append(form);
  }

  /** Opens each tab and fold around `place`, and says whether any was closed. @param {Element} place */
  function reveal(place) {
    let wasHidden = false;
    for (let box = /** @type {Element | null} */ (place); box; box = box.parentElement) {
      const choice = box.matches(".tab") ? box.previousElementSibling?.querySelector("input") : null;
      if (choice && !choice.checked) choice.checked = wasHidden = true;
      const fold = box.parentElement;
      if (fold instanceof HTMLDetailsElement && !fold.open && !box.matches("summary")) fold.open = wasHidden = true;
    }
    return wasHidden;
  }

  function revealTarget() {
    const target = document.querySelector(":target");
    if (target && reveal(target)) target.scrollIntoView();
  }

  // Where the lists have no margin to stand in, they start folded.
  if (!matchMedia("(min-width: 74rem)").matches) {
    document.querySelectorAll(".book details, .toc details").forEach((list) => list.removeAttribute("open"));
  }
  addEventListener("hashchange", revealTarget);
  addEventListener("load", revealTarget);
  // A link to the place that the address already names changes nothing in it.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) revealTarget();
  });
  document.addEventListener("docbuild:reveal", ({ target }) => target instanceof Element && reveal(target));
  if (!source.startsWith("data:")) {
    addSearch();
    showWhatWasFound();
  }
  addPrinting();
  watchWideFormulas();
  addCopyButtons();
  document.addEventListener("docbuild:updated", addCopyButtons);
})();
