// The checks of `sitekeep verify` (report/verify), on a folder that the reader has picked.

/* global AUDIT_BAG, BagAudit, checkBagAttestations, demand, EXHIBIT_BAG, layout, Removals,
   REPORT_BAG, say, staysInside */
/* exported checkReport, findBags */

/**
 * What is peculiar to one kind of bag.
 * @typedef {object} BagKind
 * @property {string} mark The file by which it is known.
 * @property {string[]} files Those that are made while packing, and that it must have.
 * @property {(bag: BagCheck) => Promise<boolean>} check Promises or allows each other file that
 *   belongs in it. Returns whether all its lists could be read.
 */

/**
 * A bag while it is checked. Its kind adds to this.
 * @typedef {object} BagCheck
 * @property {BagAudit} audit
 * @property {Removals} removals From data/ledger/.
 * @property {(Attestors & {id: string, end: string})[]} nights Who vouches for each capture.json.
 * @property {Record<string, number>} unproved Lines that rest on the seal alone, by the reason.
 * @property {boolean} passesForCaptured Whether something without a proof passes for what was
 *   captured, and not for a redacted copy.
 * @property {Set<string>} unavailable Earlier versions that the bag admits to lack.
 * @property {string[]} facts Sentences on what was checked.
 * @property {string[]} notes Sentences on what could not be checked, or calls for care.
 * @property {string} digest Of its capture, if it has just one.
 */

/** @typedef {BagCheck & {problems: Problem[], attestors: Attestors, seal: string}} Verdict */

/** A bag is of the first kind whose mark its manifest lists, or else a report. */
const BAG_KINDS = [REPORT_BAG, EXHIBIT_BAG, AUDIT_BAG];

const TAG_MANIFEST = "tagmanifest-sha256.txt";
const PAYLOAD_MANIFEST = "manifest-sha256.txt";
const BAG_FILES = ["bagit.txt", "bag-info.txt", PAYLOAD_MANIFEST, TAG_MANIFEST];

/**
 * The folders among the picked files that are bags, each with a closing slash.
 * @param {File[]} picked
 * @returns {string[]}
 */
function findBags(picked) {
  const roots = picked
    .filter((file) => BAG_FILES.includes(file.name))
    .map((file) => file.webkitRelativePath.slice(0, -file.name.length));
  const isInner = (/** @type {string} */ root) =>
    roots.some((outer) => outer !== root && root.startsWith(outer));
  return [...new Set(roots)].filter((root) => !isInner(root)).sort();
}

/**
 * @param {BagAudit} audit
 * @param {string} list
 */
async function auditBagManifest(audit, list) {
  const belongs = (/** @type {string} */ path) =>
    path.startsWith("data/") === (list === PAYLOAD_MANIFEST);
  const whole = await audit.readLines(list, (line) => {
    const match = /^([0-9a-f]{64})[ \t]+([^ \t].*)$/is.exec(line);
    demand(match && staysInside(match[2]) && belongs(match[2]), "It has no digest and path");
    audit.promise(match[2], list, match[1].toLowerCase());
  });
  if (!whole) return; // Else every file would seem added.
  for (const [path, { promises }] of audit.files) {
    if (!belongs(path) || promises.has(list)) continue;
    if (path === TAG_MANIFEST || layout.unlisted.includes(path)) continue;
    const bySystem = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)$/.test(path);
    audit.note("added", path, say(bySystem ? "check_system_file" : "check_unlisted", { list }));
  }
}

/**
 * Finds files that were slipped into the bag's own manifests as well.
 * @param {BagAudit} audit
 */
function noteStrangers(audit) {
  for (const [path, { promises, isAllowed }] of audit.files) {
    const isListed = [...promises.keys()].some((list) => list.startsWith("data/"));
    if (isListed || isAllowed || path.startsWith("data/index/")) continue;
    audit.note("added", path, say("check_stranger"));
  }
}

/**
 * @param {File[]} picked
 * @param {string} root One of findBags(). Files outside it are passed over.
 * @param {(share: number, files: number, total: number) => void} progress
 * @returns {Promise<Verdict>}
 */
async function checkReport(picked, root, progress) {
  const audit = new BagAudit(
    picked
      .filter((file) => file.webkitRelativePath.startsWith(root))
      .map((file) => [file.webkitRelativePath.slice(root.length), file])
  );
  await auditBagManifest(audit, TAG_MANIFEST);
  await auditBagManifest(audit, PAYLOAD_MANIFEST);
  const kind = BAG_KINDS.find(({ mark }) => audit.isPromised(mark, PAYLOAD_MANIFEST)) || REPORT_BAG;
  const required = [...BAG_FILES, ...kind.files];
  for (const path of required) audit.require(path);
  for (const path of [...required, ...layout.unlisted, "data/view/banner.css"]) audit.allow(path);

  /** @type {BagCheck} */
  const bag = {
    audit,
    removals: await Removals.read(audit, "data/"),
    nights: [],
    unproved: { format_1: 0, ledger: 0, secret: 0, other: 0 },
    passesForCaptured: false,
    unavailable: new Set(),
    facts: [],
    notes: [],
    digest: "",
  };
  if (await kind.check(bag)) noteStrangers(audit);
  const attestors = await checkBagAttestations(audit);
  const problems = await audit.finish((share, files) => progress(share, files, audit.files.size));
  return { ...bag, problems, attestors, seal: await audit.digest(TAG_MANIFEST) };
}
