// Drives the list of URLs in index.html: search, filters and pages.

/* global catalog, element, excerptOf, holdsPhrase, isNamedBy, isUnwanted, loadRows, missingTerms,
   notesOnQuery, parseQuery, passesFilters, rowsAtAddress, say, searchTexts, showRow */

const PAGE_ROWS = 50;
const MOST_PRINTED_ROWS = 2000;
/** The fragments of the address at which a search shows its results. */
const LIST_PLACES = ["", "#urls"];

const queryBox = element("query", HTMLInputElement);
const stateFilter = element("state", HTMLSelectElement);
const kindFilter = element("kind", HTMLSelectElement);
const rowList = element("rows", HTMLUListElement);
const listStatus = element("status", HTMLParagraphElement);
const previousButton = element("previous", HTMLButtonElement);
const nextButton = element("next", HTMLButtonElement);

/** @type {Hit[] | null} Null while every URL is listed. */
let hits = null;
let firstShown = 0;
/** Counts the reader's requests, so that a slow answer never replaces a later one. */
let latestRequest = 0;

/**
 * The address holds the query, the filters and the page, for Back, a reload and a bookmark.
 * @returns {string}
 */
function addressFields() {
  const fields = {
    q: queryBox.value,
    state: stateFilter.value,
    kind: kindFilter.value,
    from: firstShown ? String(firstShown) : "",
  };
  return String(new URLSearchParams(Object.entries(fields).filter(([, text]) => text)));
}

function remember() {
  const address = new URL(location.href);
  address.search = addressFields();
  history.replaceState({ place: scrollY }, "", address);
}

/**
 * The results of a search stand in place of the sections, unless the reader has gone to one.
 * @param {string} [section]
 */
function chooseView(section = location.hash) {
  const showsResults = queryBox.value.trim() !== "" && LIST_PLACES.includes(section);
  document.body.classList.toggle("searching", showsResults);
}

/** @param {boolean} isListed Whether the list already answers what the controls hold. */
async function recall(isListed) {
  const fields = new URLSearchParams(location.search);
  const { place } = history.state || {};
  if (!isListed || String(fields) !== addressFields()) {
    queryBox.value = fields.get("q") || "";
    stateFilter.value = fields.get("state") || "";
    kindFilter.value = fields.get("kind") || "";
    await answer((request) => search(request, Number(fields.get("from")) || 0));
  }
  chooseView();
  if (place !== undefined) scrollTo(0, place);
}

/**
 * Says what the list is narrowed by, and what a search leaves out.
 * @param {boolean} searching
 */
function describeList(searching) {
  const filters = [stateFilter, kindFilter].filter((filter) => filter.value);
  const names = filters.map((filter) => filter.selectedOptions[0].text).join(" · ");
  element("filtered", HTMLElement).hidden = filters.length === 0;
  element("filters", HTMLElement).textContent = say("search_filtered", { filters: names });
  element("asked", HTMLElement).textContent =
    searching ? say("search_asked", { query: queryBox.value.trim() }) : "";
  const unread = catalog.unread > 0 ? say("search_unread", { n: catalog.unread }) : "";
  element("unsearched", HTMLElement).textContent =
    searching ? `${catalog.coverage} ${unread} ${say("search_scope")}` : "";
  document.body.classList.toggle("narrowed", searching || filters.length > 0);
}

/**
 * @param {{row: Row, found?: Found}[]} shown
 * @param {number} first
 * @param {number} total
 */
function listRows(shown, first, total) {
  const items = shown.map(({ row, found }) => showRow(row, found && excerptOf(found)));
  rowList.replaceChildren(...items);
  listStatus.textContent =
    total > shown.length
      ? say("range", { first: first + 1, last: first + shown.length, n: total })
      : say(total > 0 ? "search_count" : "search_nothing", { n: total });
  element("reading", HTMLElement).textContent = notesOnQuery(queryBox.value, total > 0).join(" ");
}

/** @param {number} request */
async function showPage(request) {
  const total = hits ? hits.length : catalog.total;
  const end = Math.min(firstShown + PAGE_ROWS, total);
  const page = hits
    ? hits.slice(firstShown, end)
    : (await loadRows(firstShown, end)).map((row) => ({ row, found: undefined }));
  if (request !== latestRequest) return;
  listRows(page, firstShown, total);
  previousButton.hidden = nextButton.hidden = total <= PAGE_ROWS;
  previousButton.setAttribute("aria-disabled", String(firstShown === 0));
  nextButton.setAttribute("aria-disabled", String(end === total));
}

/**
 * Lists the matches in addresses and titles at once, and those in the text after them. Where the
 * words stand in a row, the page comes first, and before it only the page at a pasted address.
 * @param {number} request
 * @param {number} from
 */
async function search(request, from = 0) {
  const query = parseQuery(queryBox.value);
  const searching = queryBox.value.trim() !== "";
  firstShown = from;
  chooseView();
  describeList(searching);
  if (!searching && !stateFilter.value && !kindFilter.value) {
    hits = null;
    return showPage(request);
  }
  listStatus.textContent = say("search_loading");
  const rows = await loadRows(0, catalog.total);
  if (request !== latestRequest) return;
  /** @type {Map<number, {row: Row, terms: Term[]}>} */
  const lacking = new Map();
  /** @type {Map<Row, Hit>} */
  const found = new Map();
  const { at, below } = rowsAtAddress(rows, queryBox.value);
  for (const row of rows) {
    if (!passesFilters(row, stateFilter.value, kindFilter.value)) continue;
    if (!searching || at.has(row) || below.has(row)) found.set(row, { row, asPhrase: true });
    if (query.terms.length === 0 || at.has(row) || isUnwanted(row, query)) continue;
    if (isNamedBy(row, query)) found.set(row, { row, asPhrase: holdsPhrase(row, query) });
    if (row.open) lacking.set(row.number, { row, terms: missingTerms(row, query) });
  }
  const rankOf = (/** @type {Hit} */ hit) => (at.has(hit.row) ? 2 : Number(hit.asPhrase));
  const show = () => {
    hits = [...found.values()].filter((hit) => !hit.unwanted);
    hits.sort((a, b) => rankOf(b) - rankOf(a));
    return showPage(request);
  };
  await show();
  if (lacking.size === 0) return;

  const inText = await searchTexts(lacking, query, (done) => {
    if (request !== latestRequest) return false;
    listStatus.textContent = say("search_progress", { percent: Math.floor(done * 100) });
    return true;
  });
  if (request !== latestRequest) return;
  for (const hit of inText) found.set(hit.row, hit);
  return show();
}

/** @param {(request: number) => Promise<void>} work */
async function answer(work) {
  const request = ++latestRequest;
  rowList.setAttribute("aria-busy", "true");
  try {
    await work(request);
  } catch (error) {
    const path = /** @type {Error} */ (error).message;
    if (request === latestRequest) listStatus.textContent = say("search_failed", { path });
  }
  if (request !== latestRequest) return;
  rowList.setAttribute("aria-busy", "false");
  remember();
}

/**
 * @param {HTMLButtonElement} button
 * @param {number} step
 */
function turnPagesWith(button, step) {
  button.addEventListener("click", () => {
    if (button.getAttribute("aria-disabled") === "true") return;
    if (rowList.getAttribute("aria-busy") === "true") return;
    firstShown += step;
    answer(showPage);
    listStatus.scrollIntoView();
    listStatus.focus();
  });
}

/** Going from a section to the results is a step that Back can undo. */
function goToResults() {
  if (!LIST_PLACES.includes(location.hash)) history.pushState(null, "", "#urls");
  chooseView();
}

let typingPause = 0;
queryBox.addEventListener("input", () => {
  ++latestRequest;
  rowList.setAttribute("aria-busy", "true");
  clearTimeout(typingPause);
  goToResults();
  typingPause = setTimeout(() => {
    if (LIST_PLACES.includes(location.hash)) scrollTo(0, 0);
    answer(search);
  }, 200);
});
queryBox.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  goToResults();
  listStatus.focus();
});
element("unfilter", HTMLButtonElement).addEventListener("click", () => {
  stateFilter.value = kindFilter.value = "";
  answer(search);
  listStatus.focus();
});
stateFilter.addEventListener("change", () => answer(search));
kindFilter.addEventListener("change", () => answer(search));
turnPagesWith(previousButton, -PAGE_ROWS);
turnPagesWith(nextButton, PAGE_ROWS);

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === queryBox || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  queryBox.focus();
});

// The section must show before the browser scrolls to it.
document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (!link) return;
  remember();
  if (link.matches("[href^='#']")) chooseView(link.hash);
});
addEventListener("popstate", () => recall(true));
addEventListener("beforeprint", () => {
  if (hits && rowList.getAttribute("aria-busy") === "false")
    listRows(hits.slice(0, MOST_PRINTED_ROWS), 0, hits.length);
});
addEventListener("afterprint", () => {
  if (hits && rowList.getAttribute("aria-busy") === "false") showPage(latestRequest);
});
let scrollingPause = 0;
addEventListener("scroll", () => {
  clearTimeout(scrollingPause);
  if (rowList.getAttribute("aria-busy") === "false") scrollingPause = setTimeout(remember, 200);
});

element("browser", HTMLDivElement).hidden = element("search", HTMLLIElement).hidden = false;
window.addEventListener("pageshow", (event) => event.persisted || setTimeout(recall, 0, false));
