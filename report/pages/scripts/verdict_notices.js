// Puts a verdict into words. A green notice stands only for what was checked.

/* global layout, make, say */
/* exported comparisonNotice, notice, verdictNotices */

/**
 * @param {"good" | "bad" | ""} tone
 * @param {string} key Of the headline. KEY_detail follows it.
 * @param {Record<string, string | number>} [values]
 * @returns {HTMLElement}
 */
function notice(tone, key, values) {
  const detail = say(`${key}_detail`, values);
  return make("p", `notice ${tone}`, make("b", "", say(key, values)), " ", detail);
}

/**
 * @param {Verdict} verdict
 * @returns {HTMLElement}
 */
function headline({ problems, audit }) {
  if (problems.length > 0) return notice("bad", "check_problems", { n: problems.length });
  if (audit.unchecked.size === 0) return notice("good", "check_clean", { n: audit.files.size });
  const paths = [...audit.unchecked];
  return notice("", "check_unchecked", { n: paths.length, path: paths[0] });
}

/**
 * One sentence for all captures with the same certificate, since an audit has hundreds.
 * @param {Verdict["nights"]} nights
 * @param {"signer" | "authority"} role
 * @returns {string[]}
 */
function nightSentences(nights, role) {
  /** @type {Map<string, (Attestor & {id: string})[]>} */
  const groups = new Map();
  for (const { id, [role]: attestor } of nights) {
    if (!attestor || !attestor.isChecked) continue;
    const { fingerprint } = attestor.certificate;
    groups.set(fingerprint, [...(groups.get(fingerprint) || []), { id, ...attestor }]);
  }
  return [...groups].map(([fingerprint, group]) => {
    const [ids, times] = [group.map(({ id }) => id), group.map(({ time }) => time || "")];
    const n = group.length;
    const [id, lastId, time, lastTime] = [ids, times].flatMap((all) => [all.sort()[0], all[n - 1]]);
    const { name } = group[0].certificate;
    return say(`check_night_${role}`, { n, id, lastId, time, lastTime, name, fingerprint });
  });
}

/**
 * @param {Verdict} verdict
 * @returns {string[]} Who signed and stamped what.
 */
function attestorSentences({ attestors, nights }) {
  const ofBag = [attestors.signer, attestors.authority].flatMap((attestor) => {
    if (!attestor || !attestor.isChecked) return [];
    const { time = "", certificate } = attestor;
    const { name, fingerprint } = certificate;
    return [say(time ? "check_stamp" : "check_signer", { time, name, fingerprint })];
  });
  return [...ofBag, ...nightSentences(nights, "signer"), ...nightSentences(nights, "authority")];
}

/**
 * @param {Verdict} verdict
 * @returns {string[]} A warning, if a capture was stamped long before or after its end.
 */
function stampWarnings({ nights }) {
  const apart = nights.filter(({ authority, end }) => {
    const stamped = authority && authority.time && authority.time.replace(/ (.*) UTC/, "T$1Z");
    return stamped && !(Math.abs(Date.parse(stamped) - Date.parse(end)) <= 3600 * 1000);
  });
  return apart.slice(0, 1).map(({ id }) => say("check_night_apart", { n: apart.length, id }));
}

/**
 * It has no colour: nothing is wrong, but only the reader can tell whom to trust.
 * @param {string[]} sentences
 * @returns {HTMLElement}
 */
function attestorNote(sentences) {
  const title = make("b", "", say("check_attested"));
  const list = make("ul", "small", ...sentences.map((sentence) => make("li", "", sentence)));
  return make("div", "notice neutral", title, list, make("p", "small", say("check_trust")));
}

/**
 * @param {Verdict} verdict
 * @returns {HTMLElement[]}
 */
function verdictNotices(verdict) {
  const { problems, digest, removals, unavailable, unproved, facts, notes } = verdict;
  /** @type {[key: string, n: number][]} */
  const counts = [
    ["check_secret", removals.secrets],
    ["check_unavailable", unavailable.size],
    ["check_removed", removals.entries.length],
    ["check_unproved_format_1", unproved.format_1],
    ["check_unproved_ledger", unproved.ledger],
    ["check_unproved_secret", unproved.secret],
    ["check_unproved", unproved.other],
  ];
  // Beside a problem, a sound signature would seem to vouch for files that it does not cover.
  const attested = problems.length === 0 ? attestorSentences(verdict) : [];
  const sentences = [
    ...(digest && digest !== layout.digest ? [say("check_other_capture")] : []),
    ...counts.filter(([, n]) => n > 0).map(([key, n]) => say(key, { n })),
    ...notes,
    ...(problems.length === 0 ? stampWarnings(verdict) : []),
  ];
  return [
    headline(verdict),
    ...facts.map((fact) => make("p", "", fact)),
    ...sentences.map((sentence) => make("p", "notice", sentence)),
    ...(attested.length > 0 ? [attestorNote(attested)] : []),
  ];
}

/**
 * @param {Verdict} verdict
 * @param {string[]} expected The digests that the reader has pasted.
 * @returns {HTMLElement}
 */
function comparisonNotice(verdict, expected) {
  const { seal, digest, problems, audit, removals, unproved, passesForCaptured } = verdict;
  if (expected.some((each) => each !== seal && each !== digest)) {
    return notice("bad", "check_no_match");
  }
  if (problems.length > 0) return notice("bad", "check_matches_but");
  if (passesForCaptured && expected.includes(digest)) return notice("bad", "check_digest_unproved");
  if (audit.unchecked.size > 0) return notice("", "check_matches_unchecked");
  if (expected.includes(seal)) return notice("good", "check_seal_matches");
  const restsOnSeal = removals.entries.length > 0 || Object.values(unproved).some((n) => n > 0);
  return restsOnSeal ? notice("", "check_digest_partly") : notice("good", "check_digest_matches");
}
