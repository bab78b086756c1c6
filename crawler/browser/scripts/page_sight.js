// Tells what a visitor sees on the page, for the check of what its scripts have added.

/* global allRoots, animatedElements */
/* exported whatShows, shortTexts */

/** What they say is a label for a tool, and none of the page's content. */
const TOOLS =
  "button, [role=button], [role=tooltip], [role=toolbar], [aria-hidden=true], a[href^='#']";
/** A smaller picture is an icon, or counts the visit. */
const SMALLEST_PICTURE = 40;

/**
 * @param {Element} element
 * @param {number} size
 * @returns {boolean} Whether it shows, and is at least so wide and high.
 */
function showsAtSize(element, size) {
  if (getComputedStyle(element).display === "contents") return true;
  const { width, height, right } = element.getBoundingClientRect();
  const isVisible = /** @type {any} */ (element).checkVisibility({ visibilityProperty: true });
  return isVisible && Math.min(width, height) >= size && right > 0;
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {string[]}
 */
function textsIn(root) {
  const texts = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = node.nodeValue || "";
    const parent = node.parentElement || (root instanceof ShadowRoot ? root.host : null);
    if (!parent || !/[\p{L}\p{N}]/u.test(text)) continue;
    if (parent.closest(TOOLS) && !/\d/.test(text)) continue;
    if (!parent.closest("select") && showsAtSize(parent, 2)) texts.push(text);
  }
  for (const field of root.querySelectorAll("input:not([type=password]), textarea")) {
    const { value, defaultValue, type } = /** @type {HTMLInputElement} */ (field);
    const isTyped = !/^(checkbox|radio|range|color)$/.test(type);
    if (isTyped && value !== defaultValue && showsAtSize(field, 2)) texts.push(value);
  }
  return texts;
}

/**
 * @param {Element} element
 * @returns {string} The address of what it shows, if it is large enough to be content.
 */
function fileOf(element) {
  const { currentSrc, src, data, poster } = /** @type {any} */ (element);
  if (element instanceof HTMLCanvasElement) {
    const isStill = !animatedElements().includes(element);
    return isStill && showsAtSize(element, SMALLEST_PICTURE) ? "canvas:" : "";
  }
  const background = /url\("(http[^"]+)"\)/.exec(getComputedStyle(element).backgroundImage);
  const address = [currentSrc, src, data, poster, background?.[1]].find(
    (each) => typeof each === "string" && /^(https?|blob):/.test(each)
  );
  const size = element instanceof HTMLAudioElement ? 0 : SMALLEST_PICTURE;
  return address && showsAtSize(element, size) ? address : "";
}

/** @returns {string[]} The short texts that stand alone in their elements, as "Loading…" does. */
function shortTexts() {
  const found = [];
  for (const element of allRoots(document).flatMap((root) => [...root.querySelectorAll("*")])) {
    const text = element.childElementCount === 0 && element.textContent?.trim();
    if (!text || text.length > 60 || element.closest(`a, code, pre, h1, h2, h3, td, ${TOOLS}`)) {
      continue;
    }
    // A bare "Loading" may be a heading, or a berth's state.
    if (/(\.\.|…|중)/.test(text) && showsAtSize(element, 2)) {
      found.push(/** @type {any} */ (text).toWellFormed());
    }
  }
  return found;
}

/** @returns {{texts: string[], choices: string[], links: string[], files: string[]}} */
function whatShows() {
  const roots = allRoots(document);
  const all = (/** @type {string} */ selector) =>
    roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const wellFormed = (/** @type {any} */ text) => text.toWellFormed();
  const media = "img, video, audio, iframe, object, embed, canvas, [style*='url(']";
  return {
    texts: roots.flatMap(textsIn).map(wellFormed),
    choices: all("select")
      .filter((menu) => showsAtSize(menu, 2))
      .flatMap((menu) => [...menu.querySelectorAll("option")])
      .map((option) => wellFormed(option.text)),
    links: all("a[href], area[href]")
      .map((link) => /** @type {HTMLAnchorElement} */ (link).href)
      .filter((address) => typeof address === "string" && address.startsWith("http")),
    files: all(media).map(fileOf).filter(Boolean),
  };
}
