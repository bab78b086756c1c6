// Tells what a visitor sees on the page, for the check of what its scripts have added.

/* global allRoots, animatedElements */
/* exported whatShows */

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
    if (showsAtSize(parent.closest("select") || parent, 2)) texts.push(text);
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

/** @returns {{texts: string[], links: string[], files: string[]}} */
function whatShows() {
  const roots = allRoots(document);
  const all = (/** @type {string} */ selector) =>
    roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const wellFormed = (/** @type {any} */ text) => text.toWellFormed();
  const media = "img, video, audio, iframe, object, embed, canvas, [style*='url(']";
  return {
    texts: roots.flatMap(textsIn).map(wellFormed),
    links: all("a[href], area[href]")
      .map((link) => /** @type {HTMLAnchorElement} */ (link).href)
      .filter((address) => typeof address === "string" && address.startsWith("http")),
    files: all(media).map(fileOf).filter(Boolean),
  };
}
