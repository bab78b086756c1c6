// Drives the list of URLs in index.html: search, filters and pages.

/* global catalog, element, excerptOf, holdsPhrase, loadRows, missingTerms, parseQuery,
   isUnwanted, passesFilters, say, searchTexts, showRow */

const PAGE_ROWS = 50;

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

/** The address holds the query, the filters and the page, for Back, a reload and a bookmark. */
function remember() {
  const fields = {
    q: queryBox.value,
    state: stateFilter.value,
    kind: kindFilter.value,
    from: firstShown ? String(firstShown) : "",
  };
  const address = new URL(location.href);
  address.search = String(new URLSearchParams(Object.entries(fields).filter(([, text]) => text)));
  history.replaceState({ place: scrollY }, "", address);
}

async function recall() {
  const fields = new URLSearchParams(location.search);
  const { place } = history.state || {};
  queryBox.value = fields.get("q") || "";
  stateFilter.value = fields.get("state") || "";
  kindFilter.value = fields.get("kind") || "";
  await answer((request) => search(request, Number(fields.get("from")) || 0));
  if (place) scrollTo(0, place);
}

/** @param {number} request */
async function showPage(request) {
  const total = hits ? hits.length : catalog.total;
  const end = Math.min(firstShown + PAGE_ROWS, total);
  const page = hits
    ? hits.slice(firstShown, end)
    : (await loadRows(firstShown, end)).map((row) => ({ row, found: undefined }));
  if (request !== latestRequest) return;
  rowList.replaceChildren(...page.map(({ row, found }) => showRow(row, found && excerptOf(found))));
  listStatus.textContent =
    total > PAGE_ROWS
      ? say("range", { first: firstShown + 1, last: end, n: total })
      : say(total > 0 ? "search_count" : "search_nothing", { n: total });
  previousButton.hidden = nextButton.hidden = total <= PAGE_ROWS;
  previousButton.setAttribute("aria-disabled", String(firstShown === 0));
  nextButton.setAttribute("aria-disabled", String(end === total));
}

/**
 * Lists the matches in addresses and titles at once, and those in the text after them. Where the
 * words stand in a row, the page comes first.
 * @param {number} request
 * @param {number} from
 */
async function search(request, from = 0) {
  const query = parseQuery(queryBox.value);
  const searching = queryBox.value.trim() !== "";
  firstShown = from;
  document.body.classList.toggle("searching", searching);
  const unread = catalog.unread > 0 ? say("search_unread", { n: catalog.unread }) : "";
  element("unsearched", HTMLElement).textContent =
    searching ? `${catalog.coverage} ${unread} ${say("search_scope")}` : "";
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
  for (const row of rows) {
    if (!passesFilters(row, stateFilter.value, kindFilter.value)) continue;
    if (isUnwanted(row, query) || (searching && query.terms.length === 0)) continue;
    const missing = missingTerms(row, query);
    const asPhrase = !searching || holdsPhrase(row, query);
    if (missing.length === 0) found.set(row, { row, asPhrase });
    if ((!asPhrase || query.unwanted) && row.open) lacking.set(row.number, { row, terms: missing });
  }
  const show = () => {
    hits = [...found.values()].filter((hit) => !hit.unwanted);
    hits.sort((a, b) => Number(b.asPhrase) - Number(a.asPhrase));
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

let typingPause = 0;
queryBox.addEventListener("input", () => {
  ++latestRequest;
  rowList.setAttribute("aria-busy", "true");
  clearTimeout(typingPause);
  typingPause = setTimeout(() => {
    scrollTo(0, 0);
    answer(search);
  }, 200);
});
queryBox.addEventListener("keydown", (event) => event.key === "Enter" && listStatus.focus());
stateFilter.addEventListener("change", () => answer(search));
kindFilter.addEventListener("change", () => answer(search));
turnPagesWith(previousButton, -PAGE_ROWS);
turnPagesWith(nextButton, PAGE_ROWS);

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === queryBox || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  queryBox.focus();
});

// A section's link leaves the search, whose results stand in place of the sections.
for (const link of document.querySelectorAll("nav a[href^='#']:not([href='#urls'])")) {
  link.addEventListener("click", () => document.body.classList.remove("searching"));
}
rowList.addEventListener("click", remember);
let scrollingPause = 0;
addEventListener("scroll", () => {
  clearTimeout(scrollingPause);
  if (rowList.getAttribute("aria-busy") === "false") scrollingPause = setTimeout(remember, 200);
});

element("browser", HTMLDivElement).hidden = element("search", HTMLLIElement).hidden = false;
window.addEventListener("pageshow", (event) => event.persisted || setTimeout(recall));
