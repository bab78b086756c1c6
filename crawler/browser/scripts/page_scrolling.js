// Scrolls for what loads late, and keeps the rows of a list that shows only those in sight.

/* global seen, allRoots, nextFrame, WATCHED, now, until, startTimer, isWorking, expectTraffic */
/* exported scrollDown, pageSize, findFleetingLists, collectRows, showAllRows */

/** @type {Set<Element>} */
const scrolled = new Set();
/** @type {Map<Node, Set<string>>} The texts that each node has lost while we scrolled. */
const losses = new Map();

const lossWatcher = new MutationObserver((records) => {
  for (const { target, removedNodes, oldValue } of records) {
    const lost = losses.get(target) || new Set();
    for (const text of [oldValue, ...[...removedNodes].map((node) => node.textContent)]) {
      // A clock or a counter loses texts too, but in one place.
      const most = [...removedNodes].some((node) => node instanceof Element) ? 100 : 1;
      if (text?.trim() && lost.size < most) lost.add(text);
    }
    if (lost.size > 0) losses.set(target, lost);
  }
});

/**
 * @param {Element} box
 * @param {number} top
 * @returns {boolean} Whether it has moved.
 */
function scrollBox(box, top) {
  const from = box.scrollTop;
  box.scrollTo({ top, behavior: /** @type {any} */ ("instant") });
  return box.scrollTop !== from;
}

/** @returns {Element[]} What can be scrolled further down, with a script that would notice. */
function scrollers() {
  const hasMore = (/** @type {Element} */ box) =>
    box.scrollTop + box.clientHeight < box.scrollHeight - 2;
  const isWatched = (/** @type {Element} */ box) =>
    seen.watchedPanes.has(box) || Boolean(Reflect.get(box, "onscroll"));
  const isLarge = (/** @type {Element} */ box) =>
    box.clientHeight > window.innerHeight / 3 && box.clientWidth > window.innerWidth / 3;
  const page = document.scrollingElement;
  const listens =
    seen.watchesScrolling || window.onscroll || document.onscroll || document.body?.onscroll;
  if (listens && page && hasMore(page)) return [page];
  const isPane = (/** @type {Element} */ box) =>
    (isWatched(box) || (listens && isLarge(box))) &&
    box.clientHeight > 0 &&
    hasMore(box) &&
    /auto|scroll/.test(getComputedStyle(box).overflowY);
  return allRoots(document).flatMap((root) => [...root.querySelectorAll("*")].filter(isPane));
}

/**
 * Scrolls a screen at a time.
 * @param {number} screens The most; or 0, to ask only whether there is more.
 * @returns {Promise<number>} How many it scrolled.
 */
async function scrollDown(screens) {
  if (screens === 0) return scrollers().length;
  let done = 0;
  for (; done < screens; ++done) {
    const moved = scrollers().filter((box) => scrollBox(box, box.scrollTop + box.clientHeight));
    if (moved.length === 0) break;
    for (const root of done === 0 ? allRoots(document) : []) {
      lossWatcher.observe(root, { ...WATCHED, characterDataOldValue: true });
    }
    for (const box of moved) scrolled.add(box);
    expectTraffic();
    await nextFrame();
  }
  return done;
}

/**
 * @param {Node | null} node
 * @returns {Element | null} The element around it, also across a shadow root.
 */
function outerOf(node) {
  const parent = node?.parentNode;
  return parent instanceof ShadowRoot ? parent.host : node?.parentElement || null;
}

/**
 * @param {Node} node
 * @returns {Element | null} The nearest element whose children stand one below the other.
 */
function listAround(node) {
  for (let box = node instanceof Element ? node : outerOf(node); box; box = outerOf(box)) {
    const tops = [...box.children].map((row) => Math.round(row.getBoundingClientRect().top));
    const alike = [...box.children].filter((row) => row.localName === box?.children[1]?.localName);
    if (new Set(tops).size >= 3 && alike.length >= Math.max(3, tops.length - 2)) return box;
  }
  return null;
}

/** @typedef {{list: Element, pane: Element, rows: Map<string, Element>, top: number}} Fleeting */
/** @type {Fleeting[]} Those whose rows are yet to be collected come first. */
const fleeting = [];
let collected = 0;
let isTorn = false;

/** @returns {number} How many lists have lost rows to our scrolling. */
function findFleetingLists() {
  lossWatcher.disconnect();
  /** @type {Map<Element, Set<string>>} */
  const lostByList = new Map();
  for (const [node, texts] of losses) {
    const list = node.isConnected && listAround(node);
    if (list && list !== document.body) {
      lostByList.set(list, new Set([...(lostByList.get(list) || []), ...texts]));
    }
  }
  losses.clear();
  for (const [list, texts] of lostByList) {
    const shown = list.textContent || "";
    if ([...texts].filter((text) => !shown.includes(text)).length < 5) continue;
    let pane = /** @type {Element | null} */ (list);
    while (pane && !scrolled.has(pane)) pane = outerOf(pane);
    if (pane) fleeting.push({ list, pane, rows: new Map(), top: 0 });
  }
  return fleeting.length - collected;
}

/**
 * @param {Element} list
 * @param {string | null} before Its text before it was scrolled.
 */
async function awaitRows(list, before) {
  await nextFrame();
  // A list may put off drawing until the scrolling has paused.
  for (let waits = 0; isWorking() || (list.textContent === before && waits < 20); ++waits) {
    await until((done) => startTimer(done, 20));
  }
  await nextFrame();
}

/**
 * @param {Fleeting} each
 * @returns {boolean} Whether the rows in sight join on to those that are known.
 */
function noteRows({ list, rows }) {
  const placed = [...list.children].map((row) => ({ row, box: row.getBoundingClientRect() }));
  placed.sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);
  /** @type {Map<string, number>} */
  const counts = new Map();
  let joins = rows.size === 0;
  for (const { row, box } of placed) {
    const pictures = [...row.querySelectorAll("img")].map((image) => image.src);
    const content = [row.textContent, ...pictures].join(" ").trim();
    if (!content || box.height === 0) continue;
    counts.set(content, (counts.get(content) || 0) + 1);
    const key = `${counts.get(content)} ${content}`;
    if (rows.has(key)) joins = true;
    else rows.set(key, /** @type {Element} */ (row.cloneNode(true)));
  }
  return joins;
}

/**
 * Goes through such lists from their tops, for about a second.
 * @returns {Promise<"more" | "whole" | "torn">} "torn" if rows may be missing between others.
 */
async function collectRows() {
  for (const start = now(); collected < fleeting.length && now() - start < 1000; ) {
    const each = fleeting[collected];
    const before = each.list.textContent;
    const moved = scrollBox(each.pane, each.top);
    const sight = Math.min(each.pane.clientHeight, window.innerHeight);
    if (moved) await awaitRows(each.list, before);
    if (!noteRows(each)) isTorn = true;
    if (!moved && each.top > 0) ++collected;
    each.top = each.pane.scrollTop + Math.max(1, 0.8 * sight);
  }
  return collected < fleeting.length ? "more" : isTorn ? "torn" : "whole";
}

/**
 * @param {Element} element
 * @param {Record<string, string>} style
 */
function forceStyle(element, style) {
  if (!(element instanceof HTMLElement)) return;
  for (const [name, value] of Object.entries(style)) {
    element.style.setProperty(name, value, "important");
  }
}

/**
 * A script that finds the list by its id would put the rows in sight there again.
 * @param {Element} list
 * @param {Element[]} rows
 */
function holdRows(list, rows) {
  const fill = () => {
    list.replaceChildren(...rows.map((row) => row.cloneNode(true)));
    guard.takeRecords();
  };
  const guard = new MutationObserver(fill);
  guard.observe(list, WATCHED);
  fill();
}

/** Puts a copy with all its rows in the place of each list. The page's script keeps the other. */
async function showAllRows() {
  const inFlow = { position: "relative", top: "auto", transform: "none" };
  for (const { list, pane, rows } of fleeting.splice(0)) {
    scrollBox(pane, 0);
    await nextFrame();
    const copy = /** @type {Element} */ (list.cloneNode(false));
    copy.setAttribute("data-sitekeep-kept", "");
    for (const row of rows.values()) forceStyle(row, inFlow);
    holdRows(copy, [...rows.values()]);
    list.replaceWith(copy);
    const outermost = pane === list ? copy : pane;
    for (let box = /** @type {Element | null} */ (copy); box; box = outerOf(box)) {
      if (box === document.body) break;
      forceStyle(box, { ...inFlow, height: "auto", "max-height": "none", contain: "none" });
      forceStyle(box, { "padding-top": "0", "padding-bottom": "0" });
      if (box === outermost) break;
    }
  }
  collected = 0;
}

/**
 * Scrolls back to the top.
 * @returns {Promise<{width: number, height: number} | null>}
 *   Null for a page that a script left before its body: the browser never paints that.
 */
async function pageSize() {
  if (!document.body && document.contentType === "text/html") return null;
  for (const box of scrolled) scrollBox(box, 0);
  if (scrolled.size > 0) await nextFrame();
  const page = document.scrollingElement || document.documentElement;
  const width = Math.max(page.scrollWidth, window.innerWidth);
  const height = Math.max(page.scrollHeight, window.innerHeight);
  return { width, height };
}
