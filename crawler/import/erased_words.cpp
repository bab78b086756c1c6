#include "crawler/import/erased_words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sitekeep::ingest {
namespace {

/// What has no date may be of any age, and an empty date sorts first.
bool may_be_older(const ImportedVisit& visit, const std::string& time) {
  const auto is_undated_content = [](const storage::ManifestEntry& entry) {
    return entry.state == storage::State::stored && entry.fetched_at.empty();
  };
  const auto is_stray = [](const storage::LegacyEntry& file) {
    return file.reason != Reason::other_version;
  };
  return visit.started_at <= time || std::ranges::any_of(visit.entries, is_undated_content) ||
         std::ranges::any_of(visit.unadopted, is_stray);
}

}  // namespace

std::string erasures_at_risk(const storage::Snapshot& snapshot,
                             const std::vector<ImportedVisit>& visits) {
  std::vector<std::uint64_t> numbers;
  for (const auto& entry : snapshot.abridged_ledger().entries) {
    const auto* erase = entry.as<storage::action::Erase>();
    if (erase == nullptr || !erase->barred.empty()) continue;
    if (std::ranges::any_of(visits,
                            [&](const auto& visit) { return may_be_older(visit, entry.at); }))
      numbers.push_back(entry.sequence);
  }
  if (numbers.empty()) return {};
  return fmt::format("{} {} of the ledger", numbers.size() > 1 ? "entries" : "entry",
                     fmt::join(numbers, ", "));
}

}  // namespace sitekeep::ingest
