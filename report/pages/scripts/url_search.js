// Decides which rows a query finds.

/* global catalog, fold, loadTexts, textDirectives */
/* exported passesFilters, isUnwanted, isNamedBy, missingTerms, holdsPhrase, searchTexts,
   excerptOf */

/**
 * `fragment` opens the viewing copy there.
 * @typedef {{before: string, match: string, after: string, inData: boolean,
 *   fragment: string}} Excerpt
 */
/** @typedef {{lead: string, lines: string, term: RegExp, inData: boolean}} Found */
/** @typedef {{row: Row, asPhrase: boolean, unwanted?: boolean, found?: Found}} Hit */

const ORIGIN = /^https?:\/\/([^/]*?)(?::\d+)?(?=\/)/;

/**
 * @param {Row} row
 * @param {string} state A row's `state` or `why`; or "stored", "changed", "gap", "unread" or "".
 * @param {string} kind
 * @returns {boolean}
 */
function passesFilters(row, state, kind) {
  if (kind && row.kind !== kind) return false;
  if (state === "stored") return Boolean(row.path);
  if (state === "changed") return Boolean(row.change);
  if (state === "gap") return Boolean(row.gap);
  if (state === "unread") return Boolean(row.unread);
  return state === "" || row.state === state || row.why === state;
}

/**
 * The site's own host stands in nearly every address, so it says nothing of one page. Nor does a
 * scheme or a port.
 * @param {Row} row
 * @returns {{title: string, all: string}} Folded: the title, and the title with the address.
 */
function namesOf(row) {
  if (row.names) return row.names;
  const addresses = [row.url, row.shown || ""].map((address) =>
    address.replace(ORIGIN, (_, host) => (host === catalog.host ? "" : host))
  );
  const title = fold(row.title || "");
  return (row.names = { title, all: `${fold(addresses.join("\0"))}\0${title}` });
}

/**
 * Whether the row's address and title alone hold all terms, be it as parts of words. A whole digest
 * names its file too.
 * @param {Row} row
 * @param {Query} query
 * @returns {boolean}
 */
function isNamedBy(row, { terms, unwanted }) {
  const { all } = namesOf(row);
  const holds = (/** @type {Term} */ { inNames }) =>
    inNames.test(all) || inNames.source === row.sha256;
  return terms.every(holds) && !unwanted?.test(all);
}

/**
 * The terms that the row's text must hold, since its title does not.
 * @param {Row} row
 * @param {Query} query
 * @returns {Term[]}
 */
function missingTerms(row, query) {
  return query.terms.filter(({ inText }) => !inText.test(namesOf(row).title));
}

/**
 * @param {Row} row
 * @param {Query} query
 * @returns {boolean}
 */
function holdsPhrase(row, query) {
  return query.phrase.inNames.test(namesOf(row).all);
}

/**
 * @param {Row} row
 * @param {Query} query
 * @returns {boolean}
 */
function isUnwanted(row, query) {
  return Boolean(query.unwanted?.test(namesOf(row).title));
}

/**
 * Where a place in the folded text lies in the text itself.
 * @param {string} text
 * @param {number} place
 * @returns {number}
 */
function unfolded(text, place) {
  let low = 0;
  for (let high = text.length; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (fold(text.slice(0, middle)).length <= place) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * @param {Found} found
 * @returns {Excerpt}
 */
function excerptOf({ lead, lines, term, inData }) {
  const match = /** @type {RegExpExecArray} */ (term.exec(fold(lines)));
  const begin = unfolded(lines, match.index);
  const end = unfolded(lines, match.index + match[0].length);
  const before = lines.slice(Math.max(0, begin - 70), begin);
  const after = lines.slice(end, end + 110);
  return {
    before: begin > 70 ? before.replace(/^\S{0,20}/, "…") : before,
    match: lines.slice(begin, end),
    after: end + 110 < lines.length ? after.replace(/\S{0,20}$/, "…") : after,
    inData,
    fragment: inData ? "" : textDirectives(lead + lines, lead.length + begin, lead.length + end),
  };
}

/**
 * The lines of the text that hold the first match, and the next one; and the line before them.
 * @param {string} text
 * @param {string} folded
 * @param {RegExp} term
 * @returns {{lead: string, lines: string}}
 */
function linesAround(text, folded, term) {
  const match = /** @type {RegExpExecArray} */ (term.exec(folded));
  const first = folded.slice(0, match.index).split("\n").length - 1;
  const lines = text.split("\n", first + match[0].split("\n").length + 1);
  const [reading] = lines.slice(first).join("\n").split("\0"); // Another reading may follow.
  const lead = first === 0 || lines[first - 1].includes("\0") ? "" : `${lines[first - 1]}\n`;
  return JSON.parse(JSON.stringify({ lead, lines: reading })); // A slice keeps the whole text.
}

/**
 * Looks in the text of each row for the terms that it still lacks, a file at a time.
 * @param {Map<number, {row: Row, terms: Term[]}>} lacking By the row's number.
 * @param {Query} query
 * @param {(done: number) => boolean} proceed Told the share that is done. False ends the search.
 * @returns {Promise<Hit[]>}
 */
async function searchTexts(lacking, query, proceed) {
  const hits = [];
  const files = catalog.textStarts.length;
  for (let file = 0; file < files && proceed(file / files); ++file) {
    for (const entry of await loadTexts(file)) {
      const [number, text] = entry;
      const wanted = lacking.get(number);
      if (!wanted) continue;
      const folded = entry[2] || (entry[2] = fold(text));
      const [shown] = folded.split("\0\0", 1); // The page's data follows.
      if (query.unwanted && query.unwanted.test(shown)) {
        hits.push({ row: wanted.row, asPhrase: false, unwanted: true });
        continue;
      }
      if (!wanted.terms.every((term) => term.inText.test(folded))) continue;
      const asPhrase = query.phrase.inText.test(folded);
      const term = asPhrase ? query.phrase : wanted.terms[0];
      const found = term && {
        ...linesAround(text, folded, term.inText),
        term: term.inText,
        inData: shown.length < folded.length && !term.inText.test(shown),
      };
      hits.push({ row: wanted.row, asPhrase: asPhrase || holdsPhrase(wanted.row, query), found });
    }
  }
  return hits;
}
