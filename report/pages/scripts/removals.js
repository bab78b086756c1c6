// What the ledger's entries, and the care for secrets, have taken from a bag: see removals.hpp and
// held_secret.hpp in storage/record.

/* global say */
/* exported Removals */

/** @typedef {{path?: string, sha256: string, record?: string, original?: string}} ListedFile */

const BARE_SECRET_WARNING = "The body holds a secret of this crawl, and is stored as it came.";

class Removals {
  constructor() {
    /** @type {any[]} */
    this.entries = [];
    /** @type {Map<string, any>} The entry that erased each record. */
    this.erased = new Map();
    this.secrets = 0;
    this.warnedUrl = "";
  }

  /**
   * Takes the manifest's lines in order, and counts those that hold a secret.
   * @param {any} line
   * @param {BagAudit} audit
   * @returns {boolean} Whether the bag lacks its file, in which an earlier release found a secret.
   */
  withholds(line, audit) {
    const isWarned = (line.warnings || []).includes(BARE_SECRET_WARNING);
    if (isWarned) this.warnedUrl = line.url;
    const isPicture = ["screenshot", "pdf", "unclicked"].includes(line.variant);
    const isWithheld =
      (isWarned || (isPicture && line.url === this.warnedUrl)) &&
      !audit.files.has(`data/${this.apply(line).path}`);
    if (isWithheld || line.reason === "secret") this.secrets += 1;
    return isWithheld;
  }

  /** @param {BagAudit} audit */
  async read(audit) {
    const paths = [...audit.files.keys()].filter((path) => path.startsWith("data/ledger/"));
    for (const path of paths.sort()) {
      try {
        const entry = JSON.parse(await /** @type {File} */ (audit.require(path)).text());
        for (const record of entry.records || []) this.erased.set(record, entry);
        this.entries.push(entry);
      } catch (error) {
        audit.note("malformed", path, say("check_bad_line", { n: 1 }));
      }
    }
  }

  /**
   * @param {string} id
   * @returns {boolean}
   */
  hasExpired(id) {
    return this.entries.some((each) => each.action === "expire" && each.captures.includes(id));
  }

  /**
   * @param {string} path Below captures/.
   * @param {string} sha256
   * @returns {string}
   */
  digestNow(path, sha256) {
    const steps = this.entries.map(({ rewritten }) => (rewritten && rewritten[path]) || {});
    return steps.reduce((now, { before, after }) => (before === now ? after : now), sha256);
  }

  /**
   * @param {ListedFile} file
   * @param {number} last The entry that made it, if it is a redacted copy.
   * @returns {ListedFile} The file itself, its redacted copy, or one without a path.
   */
  apply(file, last = 0) {
    const record = file.original || file.record || "";
    const entry = this.erased.get(record);
    if (!entry || !file.path) return file;
    const copy = entry.sequence > last && entry.redacted && entry.redacted[record];
    if (!copy) return { sha256: "" };
    const ending = copy.extracted ? ".redacted.txt" : ".redacted$2";
    const path = file.path.replace(/(\.redacted)?(\.\w+)$/, ending);
    const place = `entry-${String(entry.sequence).padStart(6, "0")}/00000.warc.gz:${copy.offset}`;
    return this.apply({ path, sha256: copy.sha256, record: place }, entry.sequence);
  }
}
