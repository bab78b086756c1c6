// The list of URLs and the pages' text. A page opened from disk may not fetch files, so they lie in
// script files, each of which is one call of sitekeepData().

/* global inlineData */
/* exported catalog, loadRows, loadTexts */

/**
 * One URL, as report/pages/url_rows.cpp writes it. What does not apply is absent.
 * @typedef {object} Row
 * @property {number} number Its place in the manifest.
 * @property {string} url
 * @property {string} [shown] The address decoded, where that differs.
 * @property {string} [title]
 * @property {string} [variant]
 * @property {string} state A message's key, without "state_".
 * @property {string} [type] The media type.
 * @property {string} [kind] page, document, image or other.
 * @property {string} [change]
 * @property {number} [gap]
 * @property {number} [unread] It is a document whose text is not searched, or only in part.
 * @property {string} [why] It is neither stored nor a gap, for this reason.
 * @property {{title: string, all: string}} [names] What namesOf() has given for it.
 * @property {string} [comparable] Its address, once a pasted one was compared with it.
 * @property {number} [status]
 * @property {string} [time]
 * @property {string} [size]
 * @property {string} [sha256]
 * @property {string} [path]
 * @property {string} [open] Where its viewing copy lies.
 * @property {string} [location]
 * @property {string} [via]
 * @property {string} [reason]
 * @property {string[]} [notes]
 */

/** @typedef {[number: number, text: string, folded?: string][]} Texts */

/**
 * `textStarts` has a number in the manifest for each text file, from which that file counts.
 * @type {{total: number, perFile: number, textStarts: number[], unread: number, coverage: string,
 *   host: string, rows: Row[]}}
 */
const catalog = /** @type {any} */ (inlineData("catalog"));

/** Beyond this many characters, text is read again for each search instead of being kept. */
const MOST_TEXT_KEPT = 100e6;

/** @type {WeakMap<object, unknown>} */
const delivered = new WeakMap();

Object.assign(window, {
  sitekeepData: (/** @type {unknown} */ data) => delivered.set(document.currentScript || {}, data),
});

/**
 * @param {string} name
 * @returns {Promise<unknown>} Rejects with the file's path as its message.
 */
function loadData(name) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    const path = `data/index/${name}.js`;
    script.onload = script.onerror = () => {
      script.remove();
      if (delivered.has(script)) resolve(delivered.get(script));
      else reject(new Error(path));
    };
    script.src = path;
    document.head.append(script);
  });
}

/** @type {Promise<Row[]>[]} */
const rowFiles = [Promise.resolve(catalog.rows)];

/**
 * The rows from `begin` up to `end`.
 * @param {number} begin
 * @param {number} end
 * @returns {Promise<Row[]>}
 */
async function loadRows(begin, end) {
  const first = Math.floor(begin / catalog.perFile);
  const wanted = [];
  for (let file = first; file * catalog.perFile < end; ++file) {
    if (!rowFiles[file]) rowFiles[file] = /** @type {Promise<Row[]>} */ (loadData(`urls-${file}`));
    wanted.push(rowFiles[file]);
  }
  const offset = first * catalog.perFile;
  return (await Promise.all(wanted)).flat().slice(begin - offset, end - offset);
}

/** @type {Map<number, Texts>} */
const keptTexts = new Map();
let keptCharacters = 0;

/**
 * A line that the file has had before stands as its number: see report/pages/text_files.hpp.
 * @param {number} file
 * @returns {Promise<Texts>}
 */
async function readTextFile(file) {
  const pages = /** @type {[number, ...(string | number)[]][]} */ (await loadData(`text-${file}`));
  /** @type {string[]} */
  const lines = [];
  const spelled = (/** @type {string | number} */ part) =>
    lines[typeof part === "number" ? part : lines.push(part) - 1];
  return pages.map(([place, ...parts]) => [
    catalog.textStarts[file] + place,
    parts.map(spelled).join("\n"),
  ]);
}

/**
 * @param {number} file
 * @returns {Promise<Texts>}
 */
async function loadTexts(file) {
  const texts = keptTexts.get(file) || (await readTextFile(file));
  if (!keptTexts.has(file) && keptCharacters < MOST_TEXT_KEPT) {
    keptTexts.set(file, texts);
    for (const [, text] of texts) keptCharacters += 2 * text.length;
  }
  return texts;
}
