// Says how a query was read, by the rules of report/search/query_doubts.cpp.

/* global hasSmallLetters, parseQuery, say */
/* exported notesOnQuery */

/**
 * A message's key, a pattern whose second group is the doubtful part, and what replaces that part.
 * @typedef {[string, RegExp, string]} Respelling
 */

/** Stands for a phrase in quotes or an address, whose words and marks are meant as they are. */
const VERBATIM = "\ue000";

/** @type {Respelling[]} */
const OPERATOR_RESPELLINGS = [
  ["search_doubt_minus", /(^| )(-)([\d\p{Sc}])/u, ""],
  ["search_doubt_word", /(\S )(or|Or|and\/or|AND\/OR|또는|혹은)( \S)/u, "OR"],
  ["search_doubt_word", /(\S )((?:and|And|AND|NEAR(?:\/\d+)?|그리고) )(\S)/u, ""],
  ["search_doubt_word", /(\S )((?:but |BUT )?(?:not|Not|NOT) )([^ -])/u, "-"],
  ["search_doubt_word", /(^)(NOT )([^ -])/u, "-"],
  ["search_doubt_mark", /([^ |])( ?\|+ ?)([^ |])/u, " OR "],
  ["search_doubt_mark", /([^ ,;])( ?[,;] )(?:OR )?(\S)/u, " OR "],
  ["search_doubt_mark", /(\p{L}{2})([,;/])(\p{L}{2})/u, " OR "],
  ["search_doubt_mark", /(\p{L}{3})([&+])(\p{L}{3})/u, " "],
  ["search_doubt_mark", /( )([–—−!]|- |\(-)([\p{L}\ue000])/u, "-"],
];

/** @type {Respelling[]} */
const SIGN_RESPELLINGS = [
  ["search_doubt_sign", /([\p{L}\d])([\p{Sc}%])([\p{L}\d])/u, " "],
  ["search_doubt_sign", /()([\p{Sc}%])()/u, ""],
];

/** OR, here written as a bar, or a minus that should apply to more than the term next to it. */
const GROUPINGS = [
  /\|-|(?:^| )-[^ |]+\||(?:^| )-[(['‘][^ )\]'’]* /,
  /\|[(['‘][^)\]'’]* |[(['‘][^)\]'’]* [^)\]'’]*[)\]'’]\|/,
];

/**
 * @param {string} text
 * @param {Respelling[]} rules
 * @param {Set<string>} notes Gets a sentence for each rule that applies.
 * @returns {string}
 */
function respell(text, rules, notes) {
  let respelled = text;
  for (const [message, pattern, instead] of rules) {
    for (let match = pattern.exec(respelled); match; match = pattern.exec(respelled)) {
      notes.add(say(message, { text: match[2].trim() }));
      respelled = respelled.replace(pattern, `$1${instead}$3`);
    }
  }
  return respelled;
}

/**
 * A sentence for each thing that may have been meant otherwise, and then the other spelling.
 * @param {string} typed
 * @returns {string[]}
 */
function doubtsInQuery(typed) {
  const text = typed.replace(/[\s\ue000]+/g, " ").trim();
  /** @type {Set<string>} */
  const notes = new Set();
  /** @type {string[]} */
  const verbatim = [];
  let outline = "";
  let hasWildcard = false;
  for (const [piece, quoted] of text.matchAll(/(["“”„«»][^"“”„«»]*["“”„«»]?)|[^ "“”„«»]+| /g)) {
    const isAddress = /^["“<]?\/[^ ]|:\/\/|\.\p{L}{2,}\/|\?\w+=/u.test(piece);
    if (!isAddress && /\* *[\p{L}\d]|\p{L}\?+\p{L}|[a-z]~\d?$/u.test(piece)) hasWildcard = true;
    if (isAddress || quoted) {
      verbatim.push(isAddress ? piece : respell(piece, SIGN_RESPELLINGS, notes));
      outline += VERBATIM;
    } else if (piece !== "AND" || outline === "" || !hasSmallLetters(text)) outline += piece;
  }
  outline = respell(outline.replace(/ +/g, " "), OPERATOR_RESPELLINGS, notes);
  outline = respell(outline, SIGN_RESPELLINGS, notes);
  const hasGroup = GROUPINGS.some((pattern) => pattern.test(outline.replace(/ OR /g, "|")));
  if (hasWildcard) notes.add(say("search_doubt_wildcard"));
  if (hasGroup) notes.add(say("search_doubt_group"));
  if (notes.size === 0 || hasWildcard || hasGroup) return [...notes];
  const query = outline.replace(/\ue000/g, () => verbatim.shift() || "").replace(/ +/g, " ");
  if (parseQuery(query).terms.length > 0)
    notes.add(say("search_respelled", { query: query.trim() }));
  return [...notes];
}

/**
 * @param {string} typed
 * @param {boolean} hasHits
 * @returns {string[]}
 */
function notesOnQuery(typed, hasHits) {
  const { wanted, unwanted } = parseQuery(typed).asTyped;
  if (wanted.length === 0) return hasHits || typed.trim() === "" ? [] : [say("search_no_words")];
  const anyOf = (/** @type {string[]} */ terms) => terms.map((term) => `“${term}”`).join(" OR ");
  const notes = [];
  if (!hasHits) {
    notes.push(say("search_reading", { n: wanted.length, terms: wanted.map(anyOf).join(", ") }));
    if (unwanted.length > 0) notes.push(say("search_reading_unwanted", { terms: anyOf(unwanted) }));
  }
  return [...notes, ...doubtsInQuery(typed)];
}
