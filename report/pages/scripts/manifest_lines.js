// A line of a capture's manifest, and the viewing copies that a bag may hold for it.

/* global demand, sha256Of, staysInside */
/* exported allowViewingCopies, parseManifestLine */

/**
 * The fields that verify.html uses: see storage/record/manifest.hpp.
 * @typedef {object} ManifestLine
 * @property {string} url
 * @property {string} state
 * @property {string} path Empty unless it is stored.
 * @property {string} sha256
 * @property {number} [size]
 * @property {string} [variant]
 * @property {string} [fetched_at]
 * @property {string} [reason]
 * @property {string} [record]
 * @property {string} [original]
 * @property {string} [film]
 * @property {string} [film_sha256]
 * @property {string[]} [warnings]
 */

/**
 * @param {string} text
 * @returns {ManifestLine} Throws if it is malformed.
 */
function parseManifestLine(text) {
  const line = JSON.parse(text);
  const states = ["stored", "redirect", "http_error", "failed", "skipped"];
  demand(typeof line.url === "string" && states.includes(line.state), "It has no URL or state");
  if (line.state !== "stored") return { path: "", ...line };
  demand(/^(pages|assets)\//.test(line.path) && staysInside(line.path), "Its path is wrong");
  demand(line.source && /^[^/]+\/[^/]+:\d+$/.test(line.record), "It has no source or record");
  return { size: 0, ...line };
}

/**
 * See report/view/view_paths.hpp.
 * @param {BagAudit} audit
 * @param {ManifestLine} line A stored one, with its path below data/.
 */
function allowViewingCopies(audit, { url, variant, path, film, film_sha256 }) {
  const ownKey = variant ? `${url} ${variant}` : url;
  const key = /^(pages|assets)\//.test(path) ? ownKey : path;
  const name = sha256Of(new TextEncoder().encode(key)).slice(0, 32);
  const stem = `data/view/${name}`;
  audit.allow(`data/view/dates-${name.slice(0, 2)}.css`);
  audit.allow(!film && path.endsWith(".css") ? `${stem}.css` : `${stem}.html`);
  if (!film && path.endsWith(".svg")) audit.allow(`${stem}.svg`);
  if (film_sha256) audit.allow(`${stem}.mp4`);
}
