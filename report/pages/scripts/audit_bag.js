// What an audit holds: for each site, its captures, their versions and its ledger. It follows
// report/verify/audit_check.cpp.

/* global allowViewingCopies, checkCaptureProof, checkLineProofs, judgeChain, layout, ledgerPath,
   say */
/* exported AUDIT_BAG */

const AUDIT_FILE = "data/audit.json";

/**
 * @param {any} json
 * @returns {boolean}
 */
function isAuditDescription({ format, from, to, sites }) {
  const isText = (/** @type {unknown} */ value) => typeof value === "string";
  const isLink = (/** @type {any} */ { sequence, digest, withheld }) =>
    Number.isInteger(sequence) &&
    isText(digest) &&
    (withheld === undefined ||
      [withheld.previous, withheld.names, withheld.crawled_at].every(isText));
  const isCapture = (/** @type {any} */ listed) =>
    isLink(listed) && /^\d{8}T\d{6}Z(-\d+)?$/.test(listed.id);
  const isSite = (/** @type {any} */ { site, damage, chain }) =>
    isText(site) && damage && chain.captures.every(isCapture) && chain.ledger.every(isLink);
  const hasPeriod = (from === null || isText(from)) && isText(to);
  return format <= layout.format && hasPeriod && sites.length > 0 && sites.every(isSite);
}

/**
 * @param {any} listed A link of audit.json whose file the audit withholds.
 * @param {string} name
 * @returns {ChainLink}
 */
function withheldLink({ sequence, digest, withheld }, name) {
  const { previous, names: other, crawled_at: crawledAt } = withheld;
  return { name, sequence, digest, previous, other, crawledAt, isWithheld: true };
}

/**
 * @param {BagCheck} bag
 * @param {string} folder The capture's.
 * @param {CaptureInfo | undefined} info
 * @param {number} listed The number of versions that audit.json gives.
 * @returns {Promise<boolean>} Whether lines.jsonl could be read.
 */
async function checkAuditedVersions(bag, folder, info, listed) {
  const { audit, removals } = bag;
  const list = `${folder}lines.jsonl`;
  let found = 0;
  const isRead = await checkLineProofs(bag, folder, info, (line) => {
    found += 1;
    audit.promise(folder + line.path, list, line.sha256, line.size);
    if (line.reason === "secret") removals.secrets += 1;
    allowViewingCopies(audit, { ...line, path: folder.slice("data/".length) + line.path });
  });
  if (isRead && found !== listed) {
    audit.note("changed", list, say("check_audit_count", { list: AUDIT_FILE }));
  }
  return isRead;
}

/**
 * @param {BagCheck} bag
 * @param {Chain} chain Gains the capture.
 * @param {any} listed
 * @returns {Promise<boolean>} Whether its files could be read.
 */
async function checkAuditedCapture(bag, chain, listed) {
  const { audit } = bag;
  const { id: name, versions } = listed;
  const folder = `${chain.folder}${name}/`;
  const path = `${folder}capture.json`;
  let info;
  if (listed.withheld) {
    chain.captures.push(withheldLink(listed, name));
  } else {
    audit.promise(path, AUDIT_FILE, listed.digest);
    info = await checkCaptureProof(bag, folder);
    if (!info) return false;
    if (info.id !== name) audit.note("changed", path, say("check_audit_other_capture"));
    chain.captures.push({
      name,
      sequence: info.sequence,
      digest: await audit.digest(path),
      previous: info.previous || "",
      other: info.ledger || "",
      crawledAt: info.imported || info.partial ? "" : String(info.started_at),
      isPublic: info.format > 1,
    });
  }
  return versions === undefined || checkAuditedVersions(bag, folder, info, versions);
}

/**
 * @param {BagAudit} audit
 * @param {Chain} chain Gains the entry.
 * @param {any} listed
 * @returns {Promise<boolean>} Whether it could be read.
 */
async function checkAuditedEntry(audit, chain, listed) {
  const name = ledgerPath(listed.sequence);
  if (listed.withheld) {
    chain.entries.push(withheldLink(listed, name));
    return true;
  }
  const path = chain.folder + name;
  audit.promise(path, AUDIT_FILE, listed.digest);
  const entry = await audit.readJson(
    path,
    ({ sequence, action, by, at }) =>
      Number.isInteger(sequence) && [action, by, at].every((text) => typeof text === "string")
  );
  if (!entry) return false;
  chain.entries.push({
    name,
    sequence: entry.sequence,
    digest: await audit.digest(path),
    previous: entry.previous || "",
    other: entry.capture_digest || "",
    crawledAt: "",
    isErasure: entry.action === "erase",
  });
  return true;
}

/**
 * @param {BagCheck} bag
 * @param {any} description All of audit.json.
 * @param {number} place The site's, from 0.
 * @returns {Promise<boolean>} Whether all its lists could be read.
 */
async function checkAuditedSite(bag, { from, to, sites }, place) {
  const { site, damage, chain: listed } = sites[place];
  /** @type {Chain} */
  const chain = { site, folder: `data/site-${place + 1}/`, captures: [], entries: [] };
  let whole = true;
  for (const each of listed.captures) {
    whole = (await checkAuditedCapture(bag, chain, each)) && whole;
  }
  for (const each of listed.ledger) {
    whole = (await checkAuditedEntry(bag.audit, chain, each)) && whole;
  }
  if (!whole) return false; // A link that cannot be read has its problem already.
  const { problems, limits } = judgeChain(chain, from || "", to);
  for (const { kind, path, message } of problems) bag.audit.note(kind, path, message);
  const last = chain.captures[chain.captures.length - 1];
  if (last && problems.length === 0) {
    const counts = { captures: chain.captures.length, entries: chain.entries.length };
    const { name: link, digest } = last;
    bag.facts.push(say("check_audit_site", { site, link, digest, ...counts }));
  }
  bag.notes.push(...limits);
  if (damage.length > 0) bag.notes.push(say("check_audit_damaged", { site }));
  return true;
}

/** @type {BagKind} */
const AUDIT_BAG = {
  mark: AUDIT_FILE,
  files: layout.ofAudit,

  async check(bag) {
    const description = await bag.audit.readJson(AUDIT_FILE, isAuditDescription);
    if (!description) return false;
    const { from, to, sites } = description;
    bag.facts.push(say(from ? "check_audit_period" : "check_audit_until", { from, to }));
    let whole = true;
    for (const place of sites.keys()) {
      whole = (await checkAuditedSite(bag, description, place)) && whole;
    }
    return whole;
  },
};
