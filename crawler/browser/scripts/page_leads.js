// Clicks an element, and learns where that would lead without going there.

/* global matching, nextTask, expectTraffic */
/* exported press, endPress, labelOf */

/**
 * @typedef {{name: string, value: string, changed: boolean}} Field
 * @typedef {{url: string, method?: string, charset?: string, fields?: Field[]}} Lead
 * @typedef {{kind: string, label: string, element: string, link: number, leads: Lead[],
 *   failed?: boolean}} Click
 */

/** @type {Click | null} The newest, to which any late lead is put down. */
let lastClick = null;
/** @type {Map<HTMLInputElement, string>} The values of the forms' fields before it. */
let valuesBefore = new Map();
/** @type {[Element, string, string | null][]} */
let actionsBefore = [];
let addressBefore = "";

/**
 * A field hides a form's property of the same name, and boards do name fields "action".
 * @param {HTMLFormElement} form
 * @param {string} name
 * @returns {any}
 */
function formProperty(form, name) {
  return Reflect.get(HTMLFormElement.prototype, name, form);
}

/**
 * @param {HTMLFormElement} form
 * @param {any} [button]
 */
function noteForm(form, button) {
  /** @type {HTMLInputElement[]} */
  const controls = [...formProperty(form, "elements")];
  const method = button?.formMethod || formProperty(form, "method");
  if (method === "dialog" || controls.some((control) => control.type === "password")) return;
  const isChanged = (/** @type {HTMLInputElement} */ control) =>
    control === button || (valuesBefore.get(control) ?? control.value) !== control.value;
  const changed = new Set(controls.filter(isChanged).map((control) => control.name));
  /** @type {FormData} */
  const data = Reflect.construct(FormData, [form, button]);
  lastClick?.leads.push({
    url: button?.hasAttribute("formaction") ? button.formAction : formProperty(form, "action"),
    method,
    charset: formProperty(form, "acceptCharset") || document.characterSet,
    fields: [...data].flatMap(([name, value]) =>
      typeof value === "string" ? [{ name, value, changed: changed.has(name) }] : []
    ),
  });
}

function catchDepartures() {
  const note = (/** @type {unknown} */ url) =>
    url && lastClick?.leads.push({ url: new URL(String(url), document.baseURI).href });
  const stay = () => {};
  HTMLFormElement.prototype.submit = function () {
    noteForm(this);
  };
  addEventListener("error", () => lastClick && (lastClick.failed = true));
  addEventListener("submit", (event) => {
    if (!event.defaultPrevented) noteForm(/** @type {any} */ (event.target), event.submitter);
    event.preventDefault();
  });
  addEventListener("click", (event) => {
    const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
    if (!(link instanceof HTMLAnchorElement) || !link.target || event.defaultPrevented) return;
    if (link.protocol.startsWith("http")) note(link.href), event.preventDefault();
  });
  Reflect.get(window, "navigation").addEventListener("navigate", (/** @type {any} */ event) => {
    const { url, sameDocument } = event.destination;
    const isRoute = event.hashChange ? /#[/!]./.test(url) : event.navigationType === "push";
    if (!event.formData && (!sameDocument || isRoute)) note(url);
    if (!sameDocument) event.preventDefault();
  });
  Object.assign(History.prototype, { back: stay, forward: stay, go: stay });
  const open = (/** @type {unknown} */ url) => (note(url), { focus: stay, close: stay });
  Object.assign(window, { close: stay, open });
}

/**
 * @param {Element} element
 * @returns {string}
 */
function labelOf(element) {
  const names = ["aria-label", "value", "title"].map((name) => element.getAttribute(name));
  const texts = [element.textContent, ...names, element.querySelector("img")?.alt];
  const text = texts.find((each) => each?.trim()) || "";
  return [...text.slice(0, 1000).replace(/\s+/g, " ").trim()].slice(0, 100).join("");
}

/**
 * @param {HTMLElement} element
 * @param {string} kind
 * @param {number} link Its number among the links, or -1.
 * @returns {Promise<{waits: boolean}>} Whether the page has put something off.
 */
async function press(element, kind, link) {
  if (!lastClick) catchDepartures();
  const name = element.localName + (element.id ? `#${element.id}` : "");
  lastClick = { kind, label: labelOf(element), element: name, link, leads: [] };
  const fields = /** @type {HTMLInputElement[]} */ (matching("input:not([type=file]), select"));
  valuesBefore = new Map(fields.map((field) => [field, field.value]));
  actionsBefore = matching("form").flatMap((form) =>
    ["action", "method"].map((key) => /** @type {any} */ ([form, key, form.getAttribute(key)]))
  );
  addressBefore = location.href;
  const hasSetTimer = expectTraffic();
  // The text that such a script ends with would become the page.
  const href = element.getAttribute("href") || "";
  const isScript = /^\s*javascript:/i.test(href);
  if (isScript) element.setAttribute("href", `${href}%0A;void 0`);
  element.click();
  if (isScript) element.setAttribute("href", href);
  // A javascript: address runs as a task, and a departure from there as the next.
  await nextTask();
  await nextTask();
  return { waits: lastClick.leads.length === 0 && hasSetTimer() };
}

/** @returns {Click | null} If it led somewhere, the forms are put back for the next. */
function endPress() {
  if (lastClick && lastClick.leads.length > 0) {
    for (const [field, value] of valuesBefore) if (field.value !== value) field.value = value;
    for (const [form, name, value] of actionsBefore) {
      if (value === null) form.removeAttribute(name);
      else form.setAttribute(name, value);
    }
  }
  if (location.href !== addressBefore) history.replaceState(history.state, "", addressBefore);
  return lastClick;
}
