#include "report/changes/periods.hpp"

#include "common/base/error.hpp"
#include "report/changes/changes_between.hpp"
#include "report/changes/comparer.hpp"
#include "storage/record/latest.hpp"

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

bool is_cosmetic(const storage::Snapshot& snapshot, const storage::Sighting& before,
                 const storage::Sighting& now) {
  const auto is_fetched = [](const storage::Sighting& seen) {
    return seen.entry.state == storage::State::stored && !storage::is_from_cache(seen.entry) &&
           !seen.capture->imported;
  };
  try {
    return is_fetched(before) && is_fetched(now) &&
           was_cosmetic(snapshot, *now.capture, now.entry.url) &&
           (now.capture->has_explained_noise || is_cosmetic_afresh(snapshot, before, now));
  } catch (const DamageError&) {
    return false;
  }
}

}  // namespace

std::vector<Period> periods_of(const storage::Snapshot& snapshot,
                               const std::vector<storage::Sighting>& sightings, bool all) {
  std::vector<Period> periods;
  for (const auto& sighting : sightings) {
    const auto* before = periods.empty() ? nullptr : periods.back().last;
    const bool same = before != nullptr &&
                      storage::content_key(before->entry) == storage::content_key(sighting.entry);
    if (!same && before != nullptr && !all && is_cosmetic(snapshot, *before, sighting)) {
      ++periods.back().cosmetic;
    } else if (!same) {
      periods.push_back({&sighting, &sighting});
    }
    periods.back().last = &sighting;
    ++periods.back().captures;
  }
  return periods;
}

}  // namespace sitekeep::report
