// Reads what was typed, by the rules of report/search.

/* exported fold, hasSmallLetters, parseQuery */

/**
 * One thing that must be there. In an address or a title, a part of a word will do.
 * @typedef {{inText: RegExp, inNames: RegExp}} Term
 */
/**
 * `phrase` is all terms in a row.
 * @typedef {{terms: Term[], phrase: Term, unwanted?: RegExp,
 *   asTyped: {wanted: string[][], unwanted: string[]}}} Query
 */

const UNSPACED = ["Han", "Hira", "Kana", "Hang", "Thai", "Laoo", "Khmr", "Mymr"]
  .map((name) => `\\p{scx=${name}}`)
  .join("");
const ALPHANUMERIC = "\\p{L}\\p{N}\\p{M}";
const LETTER = `(?:(?![${UNSPACED}])[${ALPHANUMERIC}])`;
const GAP = `[^${ALPHANUMERIC}\\p{Sc}%\\0]`;
const WORD = new RegExp(
  `((?:${LETTER}|(?<=\\d)[.,](?=\\d))+)|((?:(?=[${UNSPACED}])[${ALPHANUMERIC}])+)|[\\p{Sc}%]`,
  "gu"
);

/** @type {Record<string, string>} */
const RESPELLED = { ß: "ss", ς: "σ", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };

/**
 * Without what a reader does not type: case, accents, ligatures and width. Line ends stay.
 * @param {string} text
 * @returns {string}
 */
function fold(text) {
  return text
    .replace(/[\p{So}\p{No}]/gu, " $& ")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/[ßςæœøłđı]/g, (letter) => RESPELLED[letter]);
}

/**
 * Writers space Korean as they like, and lines wrap anywhere. But a word of two characters alone
 * would be found in the ends of other words, so only a line's end may part it, unless it is spread
 * out.
 * @param {string[]} characters
 * @param {boolean} isAlone
 * @returns {string}
 */
function patternOfRun(characters, isAlone) {
  if (!isAlone || characters.length !== 2) return characters.join("\\s*");
  const [first, second] = characters;
  const spread = `(?<![${ALPHANUMERIC}\\p{Sc}%]${first})\\s+${second}(?![^\\0-\\x7f]|[a-z\\d])`;
  return `${first}(?:(?:[^\\S\\n]*\\n\\s*)?${second}|${spread})`;
}

/**
 * 3000 and 3,000 find each other. 25 finds 25.00, and 4.5 beside a sign finds 4.50.
 * @param {string} typed
 * @param {boolean} hasSign
 * @returns {string}
 */
function patternOfNumber(typed, hasSign) {
  const grouped = (/** @type {string} */ digits) =>
    digits.replace(/\./g, "\\.").replace(/(?<=\d)(?=(?:\d{3})+(?!\d))/g, ",?");
  const number = typed.replace(/,(?=\d{3}(?!\d))/g, "");
  const [, whole, decimals = ""] = /^(\d+(?:\.\d{3})*)(?:[.,](\d\d?))?$/.exec(number) || [];
  if (!whole || (decimals && !hasSign)) return grouped(number);
  const needed = decimals.replace(/0+$/, "");
  if (!needed) return `${grouped(whole)}(?:[.,]00?)?`;
  return `${grouped(whole)}[.,]${needed}0{0,${2 - needed.length}}`;
}

/**
 * A pattern for these words in a row, in folded text.
 * @param {string} text
 * @param {boolean} whole Whether a word must begin and end where it does here.
 * @returns {string}
 */
function patternOf(text, whole) {
  const words = [...fold(text).matchAll(WORD)];
  const isSign = (/** @type {number} */ at) => at in words && /[\p{Sc}%]/u.test(words[at][0]);
  return words
    .map(([word, spaced, unspaced], place) => {
      const gap = place === 0 ? "" : `${GAP}*`;
      if (unspaced) return gap + patternOfRun([...word], words.length === 1);
      const isOpen = place === words.length - 1 && /\*[\s)\]},;.'’]*$/.test(text);
      const plain = /^[\d.,]+$/.test(word)
        ? patternOfNumber(word, !isOpen && (isSign(place - 1) || isSign(place + 1)))
        : word.replace(/[$.]/g, "\\$&");
      if (!spaced || !whole) return gap + plain;
      // The word comes before what looks behind it, since that is many times faster.
      const start = `(?<!(?:${LETTER}${/^\d/.test(word) ? "|\\d[.,]" : ""})${plain})`;
      return gap + plain + start + (isOpen ? `${LETTER}*` : `(?!${LETTER}|(?<=\\d)[.,]\\d)`);
    })
    .join("");
}

/**
 * @param {string[]} choices
 * @returns {Term}
 */
function termOf(choices) {
  const any = (/** @type {boolean} */ whole) =>
    new RegExp(choices.map((text) => patternOf(text, whole)).join("|"), "u");
  return { inText: any(true), inNames: any(false) };
}

/**
 * AND joins two terms only in a query that is not all in capitals, as TERMS AND CONDITIONS is.
 * @param {string} typed
 * @returns {boolean}
 */
function hasSmallLetters(typed) {
  return /[\p{Ll}\p{Lo}]/u.test(typed);
}

/**
 * @param {string} typed
 * @returns {Query}
 */
function parseQuery(typed) {
  /** @type {string[][]} */
  const wanted = [];
  const unwanted = [];
  let isChoice = false;
  const pieces = typed.matchAll(/(-?)(?:["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+))/g);
  for (const [piece, minus, quoted, bare] of pieces) {
    const text = (quoted || bare || "").replace(/^(https?:.*?)#.*/i, "$1");
    if (piece === "OR" && wanted.length > 0) isChoice = true;
    else if (piece === "AND" && wanted.length > 0 && hasSmallLetters(typed)) continue;
    else if (patternOf(text, false) === "") continue;
    else if (minus) unwanted.push(text);
    else {
      if (!isChoice) wanted.push([]);
      wanted[wanted.length - 1].push(text);
      isChoice = false;
    }
  }
  return {
    terms: wanted.map(termOf),
    phrase: termOf(wanted.length === 1 ? wanted[0] : [wanted.flat().join(" ")]),
    unwanted: unwanted.length > 0 ? termOf(unwanted).inText : undefined,
    asTyped: { wanted, unwanted },
  };
}
