// Opens what a page holds back, and sees to it that what one click shows the next does not hide.

/* global matching, isShown, labelOf, press, endPress, numberOfLink */
/* exported findControl, pressControl, endControl, showAllOpened */

const LOAD_MORE = new RegExp(
  "^\\W{0,3}((load|show|view|see) (\\d+ )?(more|older)|more (results|posts|items|news)" +
    "|mehr (laden|anzeigen)|(voir|afficher|charger) plus|(ver|cargar|mostrar) más)" +
    "|더 ?보기|もっと見る|さらに表示|(加载|載入|查看)更多",
  "i"
);
const TABS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab]";
const EXPANDERS =
  "[aria-expanded=false]:not(input, select, [role=tab]), details:not([open]) > summary";
/** Opened, these would only cover the page. */
const MENUS =
  "nav, [role=navigation], [role=menubar], [role=banner], body > header, [role=combobox], " +
  "[aria-haspopup]:not([aria-haspopup=false])";

const MENU_LABEL = /^\W*((open|show|toggle|main|mobile|site) )*(menu|navigation|메뉴( ?열기)?)\W*$/i;
const PLAY_LABEL = /^\W{0,3}(play|watch|abspielen|재생)\b|^\W{0,3}(영상 )?(재생|보기)$|^[▶►]/i;

const opening = {
  /** @type {{element: HTMLElement, kind: string, name: string} | null} */
  control: null,
  /** What becomes of that control next. */
  then: /** @type {"again" | "undo" | "done"} */ ("done"),
  times: 0,
  /** @type {WeakSet<Element>} */
  pressed: new WeakSet(),
  /** @type {Map<string, {most: number, pressed: number}>} For controls that are drawn anew. */
  byName: new Map(),
  /** @type {Set<string>} */
  lines: new Set(),
  before: { text: "", elements: 0 },
  /** @type {MutationRecord[]} */
  records: [],
  /** @type {Map<HTMLElement, string>} Each panel that was shown, with its display. */
  panels: new Map(),
  /** @type {Map<Node, Node[]>[]} For each click, what it took from each parent. */
  taken: [],
};
const removals = new MutationObserver((records) => opening.records.push(...records));

const squeezed = (/** @type {string | null} */ text) =>
  (text || "").replace(/\s+/g, "").toLowerCase();

/**
 * On a phone, a menu's button often stands outside the menu.
 * @param {Element} control
 * @returns {boolean}
 */
function opensMenu(control) {
  const panel = document.getElementById(control.getAttribute("aria-controls") || "");
  const isMenu = panel?.matches("nav, [role=navigation], [role=menu]");
  return Boolean(control.closest(MENUS) || isMenu) || MENU_LABEL.test(labelOf(control));
}

/** @returns {HTMLElement[]} The buttons that may give an empty player its film. */
function playButtons() {
  const players = matching("video:not([src], :has(source)), audio:not([src], :has(source))");
  if (!players.some(isShown)) return [];
  const plays = (/** @type {Element} */ each) =>
    PLAY_LABEL.test(labelOf(each)) || /\bplay\b/i.test(`${each.id} ${each.className}`);
  return matching("button, [role=button]").filter(plays);
}

/**
 * @param {{selectors: string[], unasked: boolean}} wanted
 * @returns {NonNullable<typeof opening.control>[]} In the order of their turn.
 */
function controlsOf({ selectors, unasked }) {
  const loadsMore = (/** @type {Element} */ each) => {
    const label = labelOf(each);
    return label.length < 40 && LOAD_MORE.test(label);
  };
  /** @type {[string, HTMLElement[]][]} */
  const kinds = [["asked", selectors.flatMap(matching)]];
  if (unasked) {
    const buttons = "button, [role=button], input[type=button], a, [onclick]";
    kinds.push(
      ["more", matching(`:is(${buttons}):not([aria-expanded], :disabled)`).filter(loadsMore)],
      ["expand", matching(EXPANDERS).filter((each) => !opensMenu(each))],
      ["play", playButtons()],
      ["tab", matching(`:is(${TABS}):not([aria-selected=true])`)]
    );
  }
  return kinds.flatMap(([kind, elements]) =>
    elements.filter(isShown).map((element) => {
      const name = [element.id, element.getAttribute("href"), labelOf(element)].join(" ");
      return { element, kind, name };
    })
  );
}

/**
 * @param {{selectors: string[], unasked: boolean}} wanted
 * @returns {boolean} Whether there is something for pressControl().
 */
function findControl(wanted) {
  if (!document.body) return false;
  const controls = controlsOf(wanted);
  const last = opening.control;
  const same =
    controls.find(({ element }) => element === last?.element) ||
    (last?.element.isConnected ? null : controls.find(({ name }) => name === last?.name));
  if (same && opening.then !== "done") {
    opening.control = same;
    return true;
  }
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { name } of controls) counts.set(name, (counts.get(name) || 0) + 1);
  for (const [name, count] of counts) {
    const { most, pressed } = opening.byName.get(name) || { most: 0, pressed: 0 };
    opening.byName.set(name, { most: Math.max(most, count), pressed });
  }
  for (const control of controls) {
    const tally = opening.byName.get(control.name);
    if (!tally || tally.pressed >= tally.most || opening.pressed.has(control.element)) continue;
    ++tally.pressed;
    Object.assign(opening, { control, then: "done", times: 0 });
    return true;
  }
  return false;
}

/**
 * @param {HTMLElement} control
 * @returns {{text: string, elements: number, isNew: boolean}}
 */
function noteWhatShows(control) {
  const ids = (control.getAttribute("aria-controls") || "").split(/\s+/);
  const panels = ids.map((id) => document.getElementById(id));
  if (control.matches(TABS)) panels.push(...matching("[role=tabpanel], .tab-pane"));
  else if (control.ariaExpanded) panels.push(/** @type {any} */ (control.nextElementSibling));
  for (const panel of panels) {
    if (panel && isShown(panel)) opening.panels.set(panel, getComputedStyle(panel).display);
  }
  const text = document.body.innerText;
  const known = opening.lines.size;
  for (const line of text.split("\n")) opening.lines.add(line);
  const elements = document.getElementsByTagName("*").length;
  return { text, elements, isNew: opening.lines.size > known };
}

function pressControl() {
  const { element, kind } = /** @type {NonNullable<typeof opening.control>} */ (opening.control);
  opening.pressed.add(element);
  opening.before = noteWhatShows(element);
  opening.records = [];
  removals.observe(document.body, { childList: true, characterDataOldValue: true, subtree: true });
  // Of those with one name, only one is open at a time.
  if (element.localName === "summary") element.parentElement?.removeAttribute("name");
  return press(element, kind, numberOfLink(element));
}

/** @param {HTMLElement} control */
function noteWhatWent(control) {
  const shown = squeezed(opening.before.text);
  const wasShown = (/** @type {Node} */ node) => {
    const texts = document.createNodeIterator(node, NodeFilter.SHOW_TEXT, (text) =>
      squeezed(text.nodeValue) ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP
    );
    const first = texts.nextNode();
    return first && shown.includes(squeezed(first.nodeValue));
  };
  /** @type {Map<Node, Node[]>} */
  const taken = new Map();
  opening.records.push(...removals.takeRecords());
  for (const { target, removedNodes, oldValue } of opening.records) {
    const parent = oldValue === null ? target : target.parentNode;
    if (!parent || control.contains(parent)) continue;
    const nodes = (oldValue === null ? [...removedNodes] : [new Text(oldValue)]).filter(
      // A wall goes with its button, and is to stay gone.
      (node) => wasShown(node) && (control.matches(TABS) || !node.contains(control))
    );
    taken.set(parent, [...(taken.get(parent) || []), ...nodes]);
  }
  removals.disconnect();
  opening.taken.push(taken);
}

function endControl() {
  const { element, kind } = /** @type {NonNullable<typeof opening.control>} */ (opening.control);
  if (opening.then !== "undo") noteWhatWent(element);
  const now = noteWhatShows(element);
  const click = endPress();
  const repeats = (kind === "asked" || kind === "more") && click?.leads.length === 0;
  const grew = now.isNew || now.elements > opening.before.elements;
  // It was a switch, and the second click has closed it.
  const shut = ++opening.times === 2 && now.text.length < opening.before.text.length;
  const isOver = !repeats || opening.then === "undo" || element.ariaExpanded === "true";
  opening.then = isOver ? "done" : grew ? "again" : shut ? "undo" : "done";
  return click;
}

function showAllOpened() {
  for (const [panel, display] of opening.panels) {
    if (isShown(panel) && panel.offsetHeight > 0) continue;
    panel.hidden = false;
    const style = { display, visibility: "visible", opacity: "1", "max-height": "none" };
    for (const [name, value] of Object.entries(style)) {
      panel.style.setProperty(name, value, "important");
    }
  }
  let text = squeezed(document.body.innerText);
  for (const [parent, nodes] of opening.taken.flatMap((taken) => [...taken])) {
    const gone = nodes.filter((node) => !node.isConnected);
    if (gone.every((node) => text.includes(squeezed(node.textContent)))) continue;
    const isInPlace = parent instanceof Element && parent.isConnected && parent !== document.body;
    const box = document.createElement(isInPlace ? parent.localName : "div");
    if (isInPlace) box.setAttribute("class", parent.getAttribute("class") || "");
    box.setAttribute("data-sitekeep-kept", "");
    box.append(...gone);
    text += squeezed(box.textContent);
    if (isInPlace) parent.before(box);
    else document.body.append(box);
  }
  scrollTo({ top: 0, left: 0, behavior: /** @type {any} */ ("instant") });
}
