// Keeps a page of the preview up to date: after each build, as a slow run goes on, and after each
// move of a control.
import { addResetButtons, areAtDefaults, describeMoved, fitTo, listenToControls, moved, noteDefaults, settleControls, showMoved } from "./controls.js";
import { morph } from "./morph.js";
import { showActivity, showProblems } from "./panel.js";
import { loadFor, refreshImages, refreshResources } from "./resources.js";

/** @typedef {import("./panel.js").Problem} Problem */
/** @typedef {{post: string, tab: string | null, file: string, phase: string, place?: string | null, seconds?: number, sent?: number, changed?: string}} Run */
/** @typedef {{build: string, problems: Problem[], has_drift_report: boolean, runs: Run[], work: [string, number] | null}} News */
/** @typedef {{html: string | null, problems: Problem[], is_unfinished?: boolean, isOwnPage?: boolean, files?: string[]}} Outcome */

/** @type {Problem} */
const STOPPED = { post: null, text: "docbuild serve has stopped. This page will catch up when it starts again." };

const sleep = (/** @type {number} */ time) => new Promise((wake) => setTimeout(wake, time));
const parse = (/** @type {string} */ html) => new DOMParser().parseFromString(html, "text/html");
const send = (/** @type {string} */ action, /** @type {object} */ body) =>
  fetch(`/.docbuild/${action}`, { method: "POST", body: JSON.stringify(body), keepalive: true });

const { post = "", news: firstNews = "{}" } = /** @type {HTMLElement} */ (document.querySelector("script[data-news]")).dataset;
const tab = Math.random().toString(36).slice(2);
/** @type {News} */
let news = JSON.parse(firstNews);
/** The build that the page has caught up with. */
let shownBuild = news.build;
/** The last answer for this tab. @type {Outcome} */
let outcome = { html: null, problems: [] };

/** The run that this page waits for. */
const ownRun = () => news.runs.find((run) => run.post === post && run.tab === (moved.size > 0 ? tab : null));

/** @type {(run: Run) => import("./panel.js").Row} */
function rowOf(run) {
  const id = { post: run.post, tab: run.tab };
  const key = JSON.stringify([id, run.phase]);
  const where = `${run.place ?? run.file}${run.tab ? ", with these controls" : ""}`;
  const again = () => send("forget", id).then(() => (run.tab ? refresh() : undefined));
  switch (run.phase) {
    case "running":
      return { key, text: `Running ${where}`, seconds: run.seconds, button: ["Stop", () => send("stop", id)] };
    case "stopped":
      return { key, text: `Stopped at ${where}`, button: ["Run again", again] };
    case "doubtful":
      return { key, text: `${run.changed} changed during each run of ${where}, so a cell is taken to write it.`, button: ["Run again", again] };
    case "updating":
      return { key, text: `Updating ${where}` };
    default:
      return { key, text: `${where} waits for the other posts' runs` };
  }
}

/** @type {(problem: Problem) => Problem} */
const atDefaults = (problem) => (moved.size > 0 && problem.post === post ? { post, text: `With the controls at their defaults:\n${problem.text}` } : problem);

function showState() {
  const rows = news.runs.filter((run) => run.tab === null || run.tab === tab).map(rowOf);
  if (news.work) rows.push({ key: "work", text: news.work[0].replace(/^./, (first) => first.toUpperCase()), seconds: news.work[1] });
  showActivity(rows);
  showProblems([...outcome.problems, ...news.problems.map(atDefaults)], post, news.has_drift_report);
  addResetButtons(reset);
}

const outputsOf = (/** @type {Element} */ cell) => [...cell.querySelectorAll(":scope > :not(.listing, .fold, .test, .remark)")];

/** @param {Element} output */
function fade(output) {
  if (output.matches(".controls")) return;
  output.toggleAttribute("data-earlier", true);
  output.setAttribute("title", "From an earlier run");
}

/** A cell that the run has not reached keeps what it last showed, faded, so that the page does not jump. @param {Document} page */
function keepEarlierOutputs(page) {
  const [olds, freshes] = [document, page].map((each) => [...each.querySelectorAll("div.cell")]);
  if (olds.length !== freshes.length) return;
  freshes.forEach((cell, index) => {
    if (!cell.hasAttribute("data-run") || outputsOf(cell).length > 0) return;
    for (const output of outputsOf(olds[index])) {
      const copy = cell.appendChild(/** @type {Element} */ (output.cloneNode(true)));
      copy.querySelectorAll("[data-added]").forEach((added) => added.remove());
      fade(copy);
    }
  });
}

/** A figure's files are this tab's own too. @type {(page: Document, files: string[]) => void} */
function linkToOwnFiles(page, files) {
  const own = new Set(files.map((file) => `/${file}`));
  for (const link of page.querySelectorAll("a[href]")) {
    const url = URL.parse(link.getAttribute("href") ?? "", location.href);
    const path = url?.origin === location.origin ? url.pathname : "";
    if (own.has(path.replace(/(%[0-9a-f]{2})+/gi, decodeURIComponent))) link.setAttribute("href", `${path}?docbuild-tab=${tab}`);
  }
}

/** @type {(isNewBuild: boolean) => Promise<Outcome>} */
async function fetchOutcome(isNewBuild) {
  const fetchOwnPage = async () => (await fetch(location.pathname)).text();
  // An edit may have moved a default, or a choice's options.
  const own = isNewBuild && moved.size > 0 ? await fetchOwnPage() : null;
  if (own !== null) {
    noteDefaults(parse(own));
    fitTo(parse(own), false);
  }
  if (moved.size > 0 && areAtDefaults()) await forgetMoves();
  const [hasMoved, values] = [moved.size > 0, describeMoved()];
  if (hasMoved || ownRun()) {
    const answer = await send("trial", { post, tab, moved: [...moved].map(([label, { value }]) => [label, value]) });
    /** @type {Outcome} */
    const trial = answer.ok ? await answer.json() : { html: null, problems: [{ post, text: await answer.text() }] };
    if (trial.html !== null) return trial;
    const ownProblems = trial.problems.filter(({ text }) => news.problems.every((known) => known.text !== text));
    const problems = ownProblems.map(({ text }) => ({ post, text: `With ${values}:\n${text}` }));
    if (hasMoved) return { html: own, problems, isOwnPage: true };
    // Its own page is older than the outputs so far that are shown.
    if (ownRun()?.phase === "updating") return { html: null, problems: [] };
  }
  return { html: own ?? (await fetchOwnPage()), problems: [], isOwnPage: true };
}

let [isRefreshing, isWanted] = [false, false];

/** Shows the page for the latest values. Each answer is shown before the next is asked for, so that a drag shows frames. */
async function refresh() {
  isWanted = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isWanted) {
    isWanted = false;
    const isNewBuild = shownBuild !== (shownBuild = news.build);
    outcome = await fetchOutcome(isNewBuild).catch(() => ({ html: null, problems: [STOPPED] }));
    if (outcome.html !== null) swap(parse(outcome.html));
    // The outputs are not those of the moved controls.
    if (outcome.isOwnPage && moved.size > 0) [...document.querySelectorAll("div.cell")].flatMap(outputsOf).forEach(fade);
    if (outcome.isOwnPage || outcome.is_unfinished || isWanted) showMoved();
    if (isNewBuild) refreshImages(news.build);
    showState();
  }
  isRefreshing = false;
  // The news may never tell of a trial that ends soon after its first outputs.
  if (moved.size > 0 && outcome.is_unfinished && !ownRun()) setTimeout(refresh, 300);
}

/** @param {Document} page */
function swap(page) {
  if (!isWanted && fitTo(page, !outcome.is_unfinished && !outcome.isOwnPage)) return void (isWanted = true);
  if (!loadFor(page, outcome.isOwnPage === true && !page.querySelector("[data-run]"))) return location.reload();
  if (moved.size === 0 && !isWanted) noteDefaults(page);
  keepEarlierOutputs(page);
  linkToOwnFiles(page, outcome.files ?? []);
  document.title = page.title;
  morph(document.body, page.body);
  if (!isWanted) settleControls();
  document.dispatchEvent(new Event("docbuild:updated"));
}

function forgetMoves() {
  moved.clear();
  return send("forget", { post, tab });
}

const reset = () => void forgetMoves().then(refresh, refresh);

/** A browser allows a server six connections, so a hidden tab holds none. */
async function nextNews() {
  while (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
  const waiting = new AbortController();
  const { signal } = waiting;
  document.addEventListener("visibilitychange", () => waiting.abort(), { signal });
  try {
    const busy = news.runs.length > 0 || news.work ? "&busy" : "";
    return /** @type {News} */ (await (await fetch(`/.docbuild/news?${news.build}${busy}`, { signal })).json());
  } catch (error) {
    if (signal.aborted) return news;
    throw error;
  } finally {
    waiting.abort();
  }
}

async function follow() {
  const progress = () => `${ownRun()?.phase} ${ownRun()?.sent}`;
  for (;;) {
    try {
      const [latest, { build }, before] = [await nextNews(), news, progress()];
      news = latest;
      showState();
      // The end of a run at the defaults is followed by a build.
      if (news.build !== build || (progress() !== before && (ownRun() || moved.size > 0))) void refresh();
      if (news.build !== build) await refreshResources(news.build);
    } catch {
      news = { ...news, build: "", problems: [STOPPED], runs: [], work: null };
      showState();
      await sleep(1000);
    }
  }
}

noteDefaults(document);
listenToControls(refresh);
addEventListener("pagehide", () => moved.size > 0 && send("forget", { post, tab }));
showState();
if (ownRun()) void refresh();
void refreshResources(news.build).finally(follow);
