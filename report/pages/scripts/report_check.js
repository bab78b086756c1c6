// The checks of `sitekeep verify` (report/verify), on a folder that the reader has picked.

/* global BagAudit, checkSignature, checkStamp, inlineData, Removals, say, sha256OfFile,
   UnknownAlgorithm */
/* exported checkReport, findBags, layout */

/**
 * @typedef {object} Layout
 * @property {string} digest Of the capture that this page was made for.
 * @property {number} format The newest format of capture.json that is known.
 * @property {string[]} derived Files that are made while packing.
 * @property {string[]} ofExhibit The same for an exhibit.
 * @property {string[]} unlisted Signature and time-stamp, which the tag manifest leaves out.
 */

/**
 * @typedef {object} Verdict
 * @property {Problem[]} problems
 * @property {number} files
 * @property {number} unavailable Earlier versions that the report admits to lack.
 * @property {number} removals Ledger entries by which it lacks something.
 * @property {number} secrets Files that are redacted or withheld because of a secret.
 * @property {Map<string, Attestor | undefined>} attestors By file; none if we cannot tell.
 * @property {string} seal
 * @property {string} digest
 */

/** @typedef {{url: string, url_sha256: string, variant?: string, path: string}} StoredEntry */

const layout = /** @type {Layout} */ (inlineData("layout"));

const TAG_MANIFEST = "tagmanifest-sha256.txt";
const PAYLOAD_MANIFEST = "manifest-sha256.txt";
const BAG_FILES = ["bagit.txt", "bag-info.txt", PAYLOAD_MANIFEST, TAG_MANIFEST];
const CAPTURE_FILE = "data/capture.json";
const EXHIBIT_FILE = "data/exhibit.json";
const SHOWN_MANIFEST = "manifest.redacted.jsonl"; // See storage/record/held_secret.hpp.
const UNAVAILABLE_FILE = "data/before/unavailable.txt";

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
async function auditManifest(audit, list) {
  const belongs = (/** @type {string} */ path) =>
    path.startsWith("data/") === (list === PAYLOAD_MANIFEST);
  const whole = await audit.readLines(list, (line) => {
    const match = /^([0-9a-f]{64})[ \t]+(.+)$/i.exec(line);
    if (!match || !belongs(match[2])) throw new SyntaxError(line);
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
 * @param {BagAudit} audit
 * @param {string} path Of a capture.json or an exhibit.json.
 * @param {(json: any) => boolean} isWhole
 * @returns {Promise<any>} Nothing if it is missing or malformed.
 */
async function readDescription(audit, path, isWhole) {
  const file = audit.require(path);
  if (!file) return undefined;
  try {
    const json = JSON.parse(await file.text());
    if (!(json.format <= layout.format && isWhole(json))) throw new SyntaxError(path);
    return json;
  } catch (error) {
    audit.note("malformed", path, say("check_bad_capture"));
    return undefined;
  }
}

/**
 * @param {BagAudit} audit
 * @param {string} path
 * @param {Removals} removals
 * @returns {Promise<Record<string, string> | undefined>} The digests of the files beside it.
 */
async function readCaptureFiles(audit, path, removals) {
  const json = await readDescription(audit, path, ({ files }) => files["manifest.jsonl"]);
  if (!json) return undefined;
  const now = (/** @type {string} */ name) =>
    removals.digestNow(`${json.id}/${name}`, json.files[name]);
  const files = Object.fromEntries(Object.keys(json.files).map((name) => [name, now(name)]));
  if (SHOWN_MANIFEST in files) files["manifest.jsonl"] = files[SHOWN_MANIFEST];
  delete files[SHOWN_MANIFEST];
  return files;
}

/**
 * Makes the promises of exhibit.json, and of each capture that it draws on.
 * @param {BagAudit} audit
 * @param {Removals} removals
 * @param {(entry: StoredEntry) => void} onStored
 * @returns {Promise<boolean>} Whether all lists could be read.
 */
async function auditExhibit(audit, removals, onStored) {
  const exhibit = await readDescription(audit, EXHIBIT_FILE, (json) => json.versions.length > 0);
  if (!exhibit) return false;
  let whole = true;
  /** @type {Map<string, string>} */
  const urls = new Map();
  for (const [id, digest] of Object.entries(exhibit.captures || {})) {
    const [info, manifest] = [`data/${id}/capture.json`, `data/${id}/manifest.jsonl`];
    audit.promise(info, EXHIBIT_FILE, String(digest));
    const files = await readCaptureFiles(audit, info, removals);
    if (files) audit.promise(manifest, info, files["manifest.jsonl"]);
    const read = await audit.readLines(manifest, (text) => {
      const line = JSON.parse(text);
      const file = removals.apply(line);
      const path = `${id}/${file.path}`;
      if (line.state !== "stored" || !audit.files.has(`data/${path}`)) return;
      audit.promise(`data/${path}`, manifest, file.sha256);
      urls.set(`data/${path}`, line.url);
      if (line.reason === "secret") removals.secrets += 1;
      onStored({ ...line, path });
    });
    whole = whole && read && Boolean(files);
  }
  for (const { path, url, sha256 } of exhibit.versions) {
    if (!path) continue;
    audit.promise(path, EXHIBIT_FILE, sha256);
    if (urls.has(path) && urls.get(path) !== url) {
      audit.note("changed", EXHIBIT_FILE, say("check_differs", { list: "manifest.jsonl" }));
    }
  }
  return whole;
}

/**
 * Makes the promises of capture.json and of the lists that it covers.
 * @param {BagAudit} audit
 * @param {Set<string>} unavailable Gains each earlier version that the report admits to lack.
 * @param {Removals} removals
 * @param {(entry: StoredEntry) => void} onStored
 * @returns {Promise<boolean>} Whether all of them could be read.
 */
async function auditCapture(audit, unavailable, removals, onStored) {
  const files = await readCaptureFiles(audit, CAPTURE_FILE, removals);
  if (!files) return false;
  for (const [name, sha256] of Object.entries(files)) {
    if (!name.endsWith(".warc.gz")) audit.promise(`data/${name}`, CAPTURE_FILE, sha256);
  }
  const excused = new Set();
  let whole =
    !audit.files.has(UNAVAILABLE_FILE) ||
    (await audit.readLines(UNAVAILABLE_FILE, (line) => excused.add(line)));

  /** @type {Record<string, (line: any) => ListedFile[]>} */
  const promiseOf = {
    "manifest.jsonl": (line) =>
      !removals.withholds(line, audit) && line.state === "stored" ? [line] : [],
    "legacy.jsonl": (line) => [
      { ...line, path: line.report_path === "legacy" ? "legacy/unnamed" : line.report_path },
    ],
    "changes.jsonl": (line) =>
      removals.hasExpired(line.since) ? [] : [line.before, line.screenshot_before].filter(Boolean),
  };
  for (const name of Object.keys(promiseOf).filter((name) => name in files)) {
    const read = await audit.readLines(`data/${name}`, (text) => {
      const line = JSON.parse(text);
      for (const promised of promiseOf[name](line).map((file) => removals.apply(file))) {
        if (!promised.path) continue;
        if (name !== "legacy.jsonl") onStored({ ...line, path: promised.path });
        const path = `data/${promised.path}`;
        if (name === "changes.jsonl" && excused.has(path) && !audit.files.has(path)) {
          unavailable.add(path);
        } else {
          audit.promise(path, `data/${name}`, promised.sha256);
        }
      }
    });
    whole = whole && read;
  }
  return whole;
}

/**
 * The name of an entry's viewing copies, without an extension: see report/view/view_paths.hpp.
 * @param {StoredEntry} entry
 * @returns {Promise<string>}
 */
async function viewStem({ url, url_sha256, variant, path }) {
  const name = /^(pages|assets)\//.test(path) ? variant && `${url} ${variant}` : path;
  const key = name ? await sha256OfFile(new Blob([name]), () => {}) : url_sha256;
  return `data/view/${String(key).slice(0, 32)}`;
}

/**
 * Finds files that were slipped into the bag's own manifests as well.
 * @param {BagAudit} audit
 * @param {string[]} derived
 * @param {Set<string>} viewStems
 */
function noteStrangers(audit, derived, viewStems) {
  const fixed = [...BAG_FILES, CAPTURE_FILE, UNAVAILABLE_FILE, "data/view/banner.css"];
  const known = new Set([...fixed, ...derived, ...layout.unlisted]);
  if (derived === layout.ofExhibit) known.add("exhibit.pdf");
  for (const [path, { promises }] of audit.files) {
    const belongs =
      [...promises.keys()].some((list) => list.startsWith("data/")) ||
      known.has(path) ||
      viewStems.has(path.replace(/\.\w+$/, "")) ||
      /^data\/(index|ledger)\//.test(path);
    if (!belongs) audit.note("added", path, say("check_stranger"));
  }
}

/**
 * No manifest lists the signature or the time-stamp, so only bag-info.txt shows their removal.
 * @param {BagAudit} audit
 */
async function requireAnnounced(audit) {
  if (!audit.files.has("bag-info.txt")) return;
  await audit.readLines("bag-info.txt", (line) => {
    if (/^Signed-By: ./.test(line)) audit.require("signature.p7s");
    if (line === "Time-Stamp: timestamp.tsr") audit.require("timestamp.tsr");
  });
}

/**
 * The time-stamp is of the signature, or of the tag manifest if there is none.
 * @param {BagAudit} audit
 * @returns {Promise<Verdict["attestors"]>}
 */
async function checkAttestations(audit) {
  const attestors = new Map();
  let subject = audit.files.get(TAG_MANIFEST);
  const checks = { "signature.p7s": checkSignature, "timestamp.tsr": checkStamp };
  for (const [path, check] of Object.entries(checks)) {
    const proof = audit.files.get(path);
    if (!proof || !subject) continue;
    try {
      const buffers = await Promise.all([proof.file.arrayBuffer(), subject.file.arrayBuffer()]);
      attestors.set(path, await check(new Uint8Array(buffers[0]), new Uint8Array(buffers[1])));
    } catch (error) {
      if (error instanceof UnknownAlgorithm || !crypto.subtle) attestors.set(path, undefined);
      else audit.note("changed", path, say("check_bad_proof"));
    }
    subject = proof;
  }
  return attestors;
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
  await auditManifest(audit, TAG_MANIFEST);
  await auditManifest(audit, PAYLOAD_MANIFEST);
  const isExhibit = audit.files.has(EXHIBIT_FILE) && !audit.files.has(CAPTURE_FILE);
  const derived = isExhibit ? layout.ofExhibit : layout.derived;
  for (const path of [...BAG_FILES, ...derived]) audit.require(path);
  await requireAnnounced(audit);
  const attestors = await checkAttestations(audit);
  const removals = new Removals();
  await removals.read(audit);
  const unavailable = new Set();
  /** @type {Promise<string>[]} */
  const viewStems = [];
  const onStored = (/** @type {StoredEntry} */ entry) => viewStems.push(viewStem(entry));
  const whole = isExhibit
    ? await auditExhibit(audit, removals, onStored)
    : await auditCapture(audit, unavailable, removals, onStored);
  if (whole) noteStrangers(audit, derived, new Set(await Promise.all(viewStems)));
  const problems = await audit.finish((share, files) => progress(share, files, audit.files.size));
  const digestOf = (/** @type {string} */ path) => (audit.files.get(path) || {}).sha256 || "";
  // One capture's digest vouches for no other's files.
  const infos = [...audit.files.keys()].filter((path) => /^data\/[^/]*\/capture\.json$/.test(path));
  return {
    problems,
    files: audit.files.size,
    unavailable: unavailable.size,
    removals: removals.entries.length,
    secrets: removals.secrets,
    attestors,
    seal: digestOf(TAG_MANIFEST),
    digest: digestOf(isExhibit && infos.length === 1 ? infos[0] : CAPTURE_FILE),
  };
}
