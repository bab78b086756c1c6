#include "report/changes/versions/folding.hpp"

#include "common/base/error.hpp"
#include "report/changes/comparer.hpp"
#include "report/changes/ignoring/ledger_rules.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/sightings.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

bool is_cosmetic_afresh(const storage::Snapshot& snapshot, const storage::Sighting& before,
                        const storage::Sighting& now) {
  const StoredFiles files;
  const storage::VaryingPlaces varying;
  Comparer comparer{snapshot, content::rules_in_settings(now.capture->settings_json), files,
                    varying};
  return !comparer.compare({now.entry.url, version_of(before.entry), version_of(now.entry)})
              .differs;
}

/// Empty if the page was not rendered.
std::string digest_of_dom(const storage::Snapshot& snapshot, const storage::Sighting& seen) {
  const auto lines = snapshot.lines_of(*seen.capture, seen.entry.url);
  const auto* dom = storage::find_stored(lines, seen.entry.url, storage::kDomVariant);
  return dom == nullptr ? "" : dom->sha256;
}

/// Spares the digests of all the manifests in which nothing has happened to the URL.
bool seems_unchanged(const storage::Snapshot& snapshot, const storage::Sighting& before,
                     const storage::Sighting& now) {
  const auto answer = seeming_answer(snapshot, *now.capture, now.entry.url);
  return !answer.empty() && answer == seeming_answer(snapshot, *before.capture, before.entry.url);
}

}  // namespace

Folding::Folding(const storage::Snapshot& snapshot, std::set<std::string> urls)
    : snapshot_{snapshot}, urls_{std::move(urls)} {}

Folding::Finding Folding::finding_of(const storage::Sighting& before,
                                     const storage::Sighting& now) {
  const auto is_fetched = [](const storage::Sighting& seen) {
    return seen.entry.state == storage::State::stored && !storage::is_from_cache(seen.entry) &&
           !seen.capture->imported;
  };
  if (!is_fetched(before) || !is_fetched(now)) return Finding::none;
  if (!findings_.contains(now.capture)) {
    std::map<std::string_view, Finding> found;
    const auto rules = rules_in_force(snapshot_.abridged_ledger());
    snapshot_.each_change(*now.capture, [&](const Change& change) {
      const auto url = urls_.find(change.url);
      if (url == urls_.end()) return;
      if (change.looks_only) found[*url] = Finding::looks;
      if (change.varies) found[*url] = Finding::varies;
      if (change.kind == ChangeKind::cosmetic && !has_lapsed(change, rules))
        found[*url] = Finding::cosmetic;
    });
    findings_[now.capture] = std::move(found);
  }
  const auto& found = findings_[now.capture];
  const auto finding = found.find(now.entry.url);
  return finding == found.end() ? Finding::none : finding->second;
}

bool Folding::is_cosmetic(const storage::Sighting& before, const storage::Sighting& now) {
  try {
    return finding_of(before, now) == Finding::cosmetic &&
           (now.capture->has_explained_noise || is_cosmetic_afresh(snapshot_, before, now));
  } catch (const DamageError&) {
    return false;
  }
}

bool Folding::shows_the_same(const storage::Sighting& before, const storage::Sighting& now) {
  try {
    const bool has_same_bytes = content_key(before.entry) == content_key(now.entry);
    if (has_same_bytes && seems_unchanged(snapshot_, before, now)) return true;
    const auto dom_before = digest_of_dom(snapshot_, before);
    const auto dom_now = digest_of_dom(snapshot_, now);
    if (dom_before == dom_now && has_same_bytes)
      return dom_now.empty() || finding_of(before, now) != Finding::looks;
    // A capture compares neither what only a script asked for, nor a DOM with a page that has none.
    if (now.entry.scripted || storage::is_post(now.entry.variant) ||
        dom_before.empty() != dom_now.empty())
      return false;
    if (now.capture->has_explained_noise) {
      const auto finding = finding_of(before, now);
      return finding == Finding::cosmetic || finding == Finding::varies;
    }
    return dom_before == dom_now && is_cosmetic(before, now);
  } catch (const DamageError&) {
    return false;
  }
}

}  // namespace sitekeep::report
