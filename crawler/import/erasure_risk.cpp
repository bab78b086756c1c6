#include "crawler/import/erasure_risk.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sitekeep::ingest {
namespace {

/// The other kinds are records of a WARC, whose visit has dates.
bool is_stray_file(const storage::LegacyEntry& file) {
  return file.reason != Reason::other_version && file.reason != Reason::not_get &&
         file.reason != Reason::no_address;
}

/// What has no date may be of any age, and an empty date sorts first.
bool may_be_older(const ImportedVisit& visit, const std::string& time) {
  const auto is_older = [&](const storage::ManifestEntry& entry) {
    return entry.state == storage::State::stored && entry.fetched_at <= time;
  };
  return visit.started_at <= time || std::ranges::any_of(visit.entries, is_older) ||
         std::ranges::any_of(visit.unadopted, is_stray_file);
}

bool has_file_without_address(const ImportedVisit& visit) {
  return std::ranges::any_of(visit.unadopted, [](const storage::LegacyEntry& file) {
    // A capture's WARC names such a file of a cache by its digest.
    return is_stray_file(file) ? file.url.empty() : file.path.starts_with("records/urn:sha256:");
  });
}

}  // namespace

std::string erasures_at_risk(const storage::Snapshot& snapshot,
                             const std::vector<ImportedVisit>& visits) {
  std::vector<std::uint64_t> numbers;
  for (const auto& entry : snapshot.abridged_ledger().entries) {
    const auto* erase = entry.as<storage::action::Erase>();
    const auto could_undo = [&](const ImportedVisit& visit) {
      return has_file_without_address(visit) ||
             (erase->barred.empty() && may_be_older(visit, entry.at));
    };
    if (erase != nullptr && std::ranges::any_of(visits, could_undo))
      numbers.push_back(entry.sequence);
  }
  if (numbers.empty()) return {};
  return fmt::format("{} {} of the ledger", numbers.size() > 1 ? "entries" : "entry",
                     fmt::join(numbers, ", "));
}

}  // namespace sitekeep::ingest
