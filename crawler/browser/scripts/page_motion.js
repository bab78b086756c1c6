// Holds the page still for a screenshot, and says which parts two screenshots need not agree in.

/* global matching, afterCalls, WATCHED */
/* exported holdStill, letGo, animatedElements */

/** @typedef {{runs: number, touched: Set<Element>}} Loop Callbacks that follow from each other. */

/** @type {Map<string, Loop>} By each callback that is still to come. */
const loops = new Map();
/** @type {Loop | null} */
let runningLoop = null;
/** @type {Map<string, () => void> | null} While the page is held still: what has come due. */
let heldBack = null;
/** @type {Animation | undefined} */
let hiddenCaret;

const touches = new MutationObserver(() => {});
touches.observe(document, { ...WATCHED, attributes: true });

/**
 * @param {Loop} loop
 * @param {() => unknown} step
 */
function runInLoop(loop, step) {
  touches.takeRecords();
  runningLoop = loop;
  try {
    step();
  } finally {
    runningLoop = null;
    for (const { target } of ++loop.runs > 1 ? touches.takeRecords() : []) {
      const element = target instanceof Element ? target : target.parentElement;
      if (element) loop.touched.add(element);
    }
  }
}

for (const [start, stop, ids] of [
  ["setTimeout", "clearTimeout", "timer"],
  ["setInterval", "clearInterval", "timer"],
  ["requestAnimationFrame", "cancelAnimationFrame", "frame"],
]) {
  const scope = /** @type {any} */ (window);
  const repeats = start === "setInterval";
  scope[start] = new Proxy(scope[start], {
    apply(method, self, [callback, ...rest]) {
      const loop = (!repeats && runningLoop) || { runs: Number(repeats), touched: new Set() };
      /** @type {(...values: unknown[]) => void} */
      const run = (...values) => {
        if (heldBack) {
          heldBack.set(ids + id, () => loops.has(ids + id) && run(...values));
          return;
        }
        if (!repeats) loops.delete(ids + id);
        runInLoop(loop, () => Reflect.apply(callback, window, values));
      };
      const isCode = typeof callback !== "function";
      const id = Reflect.apply(method, self, [isCode ? callback : run, ...rest]);
      if (!isCode) loops.set(ids + id, loop);
      return id;
    },
  });
  afterCalls(window, stop, (_, [id]) => loops.delete(ids + id));
}

for (const [context, names] of [
  ["CanvasRenderingContext2D", ["clearRect", "fillRect", "fill", "stroke", "drawImage"]],
  ["WebGLRenderingContext", ["clear"]],
  ["WebGL2RenderingContext", ["clear"]],
]) {
  for (const name of names) {
    afterCalls(Reflect.get(window, String(context)).prototype, name, (_, __, { canvas }) => {
      if (canvas instanceof Element) runningLoop?.touched.add(canvas);
    });
  }
}

/** @returns {Element[]} What a loop that still runs has changed. */
function animatedElements() {
  return [...new Set(loops.values())].flatMap((loop) => (loop.runs > 1 ? [...loop.touched] : []));
}

/** @returns {Element[]} What scripts keep changing, and what other sites fill. */
function restlessElements() {
  const areaOf = (/** @type {Element} */ box) => box.clientWidth * box.clientHeight;
  const largest = 0.8 * Math.max(areaOf(document.body), innerWidth * innerHeight);
  const frames = /** @type {HTMLIFrameElement[]} */ (matching("iframe"));
  return [
    ...animatedElements().filter((box) => areaOf(box) < largest),
    ...matching("video[src^='blob:'], marquee, progress:indeterminate"),
    ...frames.filter((frame) => !frame.contentDocument),
  ];
}

/**
 * @param {string} pattern Of RE2, which is written nearly alike.
 * @returns {HTMLElement[]} The innermost elements whose text matches.
 */
function elementsSaying(pattern) {
  let expression = /$^/;
  try {
    const flags = pattern.startsWith("(?i)") ? "mi" : "m";
    expression = new RegExp(pattern.replace(/^\(\?i\)/, ""), flags);
  } catch (error) {
    return [];
  }
  /** @type {(box: Element) => HTMLElement[]} */
  const within = (box) => {
    if (!(box instanceof HTMLElement) || !expression.test(box.innerText)) return [];
    const inner = [...box.children].flatMap(within);
    return inner.length > 0 ? inner : [box];
  };
  return within(document.body);
}

/**
 * @param {Element} element
 * @returns {Element} Itself, or the block whose words it pushes about as it grows.
 */
function blockOf(element) {
  const flows = getComputedStyle(element).display === "inline" && element.textContent?.trim();
  return flows && element.parentElement ? blockOf(element.parentElement) : element;
}

/**
 * @param {{selectors: string[], patterns: string[]}} ignored
 * @returns {number[][]} The x, y, width and height of each part.
 */
function holdStill({ selectors, patterns }) {
  heldBack = new Map();
  for (const animation of document.getAnimations()) {
    const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime);
    if (ends && animation.playbackRate !== 0) animation.finish();
    else animation.cancel();
  }
  const typedInto = matching(":focus").pop();
  hiddenCaret = typedInto?.animate({ caretColor: "transparent" }, { fill: "forwards" });
  if (!document.body) return [];
  const ignored = [...selectors.flatMap(matching), ...patterns.flatMap(elementsSaying)];
  return [...ignored.map(blockOf), ...restlessElements()]
    .map((element) => element.getBoundingClientRect())
    .filter((box) => box.width > 0)
    .map((box) => [box.x + scrollX - 3, box.y + scrollY - 3, box.width + 6, box.height + 6])
    .map((box) => box.map((size) => Math.max(-1e6, Math.min(1e6, Math.round(size)))))
    .slice(0, 1000);
}

function letGo() {
  const due = [...(heldBack?.values() || [])];
  heldBack = null;
  hiddenCaret?.cancel();
  for (const run of due) queueMicrotask(run);
}
