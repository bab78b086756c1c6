// Writes the page as markup that shows the same without script. It alters the page to do so.

/* global allRoots, isFound, seen, animatedElements */
/* exported snapshot */

/**
 * @param {CSSStyleSheet} sheet
 * @returns {string} Its rules as they are now, safe within a <style>.
 */
function rulesOf(sheet) {
  const rules = [...sheet.cssRules].map((rule) => rule.cssText);
  return rules.join("\n").replace(/<\//g, "<\\/");
}

/**
 * @param {Document} page
 * @param {CSSStyleSheet} sheet
 * @returns {HTMLStyleElement}
 */
function styleElement(page, sheet) {
  const style = page.createElement("style");
  if (sheet.media.mediaText) style.media = sheet.media.mediaText;
  const resolve = (/** @type {string} */ _, /** @type {string} */ address) =>
    `url("${new URL(address, sheet.href || page.baseURI).href}")`;
  const rules = rulesOf(sheet);
  style.textContent = sheet.href ? rules.replace(/url\("(?!data:|#)([^"]+)"\)/g, resolve) : rules;
  return style;
}

/**
 * Scripts can add and change rules without touching any element's text.
 * @param {Document} page
 * @param {Document | ShadowRoot} root
 */
function writeStyles(page, root) {
  for (const sheet of [...root.styleSheets]) {
    const owner = /** @type {Element} */ (sheet.ownerNode);
    if (sheet.disabled) {
      owner.setAttribute("media", "not all");
    } else if (seen.editedSheets.has(sheet) && sheet.href) {
      owner.replaceWith(styleElement(page, sheet));
    } else if (!sheet.href) {
      const asWritten = /** @type {any} */ (new CSSStyleSheet());
      asWritten.replaceSync(owner.textContent);
      const rules = rulesOf(sheet);
      if (rules !== rulesOf(asWritten)) owner.textContent = rules;
    }
  }
  // Adopted sheets come last in the cascade.
  const end = root === page ? page.body || page.documentElement : root;
  for (const sheet of /** @type {any} */ (root).adoptedStyleSheets) {
    if (!sheet.disabled) end.append(styleElement(page, sheet));
  }
}

/**
 * @param {HTMLImageElement} image
 * @returns {string} A data URL.
 */
function pixelsOf(image) {
  const canvas = image.ownerDocument.createElement("canvas");
  canvas.width = image.naturalWidth;
  canvas.height = image.naturalHeight;
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.toDataURL();
}

/** @type {Record<string, (element: any) => unknown>} Moves an element's state into its markup. */
const STATE_WRITERS = {
  noscript: (element) => element.remove(),
  option: (option) => option.toggleAttribute("selected", option.selected),
  textarea: (area) => (area.textContent = area.value),
  "input[type=checkbox], input[type=radio]": (box) => box.toggleAttribute("checked", box.checked),
  "input:not([type=password], [type=file], [type=checkbox], [type=radio])": (input) =>
    input.value !== input.defaultValue && input.setAttribute("value", input.value),
  'img[src^="blob:"]': (image) => image.setAttribute("src", pixelsOf(image)),
  // Such an address is made up anew on each visit, and leads nowhere afterwards.
  ':is(video, audio, source, track)[src^="blob:"]': (media) => media.removeAttribute("src"),
  'a[href^="blob:"]': (link) => link.setAttribute("href", "blob:"),
  canvas: (canvas) => {
    const { width, height } = canvas.getBoundingClientRect();
    if (width * height === 0) return;
    // One frame of an animation is not compared.
    const mark = animatedElements().includes(canvas) ? ";frame;" : ";";
    const background = `url("${canvas.toDataURL().replace(";", mark)}") 0 0 / 100% 100%`;
    const size = { width: `${width}px`, height: `${height}px`, boxSizing: "border-box" };
    // Without script a canvas is laid out as plain text.
    if (getComputedStyle(canvas).display === "inline") canvas.style.display = "inline-block";
    Object.assign(canvas.style, size, { background });
  },
  // The markup will be UTF-8, and a query is encoded as its page is.
  'a[href*="?"]': (link) =>
    link.ownerDocument.characterSet !== "UTF-8" && link.setAttribute("href", link.href),
  iframe: (frame) => {
    const inner = frame.contentDocument;
    const drawn = inner && (frame.srcdoc || /^(about:|javascript:|$)/.test(frame.src));
    if (drawn && inner.body?.hasChildNodes()) frame.setAttribute("srcdoc", markupOf(inner));
  },
};

/**
 * @param {Document} page
 * @returns {string}
 */
function markupOf(page) {
  const roots = allRoots(page);
  const attempt = (/** @type {() => unknown} */ step) => {
    try {
      step();
    } catch (error) {
      return; // A sheet, picture or frame from another origin stays as it is.
    }
  };
  for (const root of roots) {
    for (const [selector, write] of Object.entries(STATE_WRITERS)) {
      for (const element of root.querySelectorAll(selector)) attempt(() => write(element));
    }
    attempt(() => writeStyles(page, root));
  }
  const serializer = new XMLSerializer();
  if (page.contentType !== "text/html") return serializer.serializeToString(page);
  const html = /** @type {any} */ (page.documentElement);
  const escaped = (/** @type {string} */ text) =>
    text.replace(/[&"<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const attributes = [...html.attributes].map(({ name, value }) => ` ${name}="${escaped(value)}"`);
  const content = html.getHTML({ serializableShadowRoots: true, shadowRoots: roots.slice(1) });
  const doctype = page.doctype ? serializer.serializeToString(page.doctype) : "";
  return `${doctype}<html${attributes.join("")}>${content}</html>`;
}

/**
 * @param {{url: string, selector: string}} wanted
 * @returns {object | null} Null if this is no longer the page.
 */
function snapshot({ url, selector }) {
  if (!location.protocol.startsWith("http") || location.origin !== new URL(url).origin) return null;
  const found = isFound(selector);
  const routes = new Set(seen.routes);
  for (const root of allRoots(document)) {
    for (const link of root.querySelectorAll("a")) {
      if (/^#(\/|!)/.test(link.hash)) routes.add(link.href);
    }
  }
  // A router has moved the address, against which relative links are resolved.
  if (document.head && location.pathname !== new URL(url).pathname) {
    const base = document.querySelector("base[href]") || document.createElement("base");
    base.setAttribute("href", document.baseURI);
    document.head.prepend(base);
  }
  // The byte order mark overrides any charset that the page declares.
  const markup = /** @type {any} */ (`\uFEFF${markupOf(document)}`).toWellFormed();
  const xml = document.contentType !== "text/html";
  return { markup, xml, routes: [...routes], found, triedWebRtc: seen.triedWebRtc };
}
