#include "crawler/import/erasure_risk.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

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

/// Addresses that usually give the same page as `url`.
std::vector<std::string> likely_aliases(const std::string& url) {
  static const RE2 kPage{R"(^https?(://[^?#]*?)(?:/(?:index\.\w+)?)?(?:[?#]|$))"};
  std::vector<std::string> aliases;
  std::string page;
  if (!RE2::PartialMatch(url, kPage, &page)) return aliases;
  for (const auto* scheme : {"http", "https"}) {
    for (const auto* end : {"", "/", "/index.html", "/index.htm", "/index.php"})
      aliases.push_back(fmt::format("{}{}{}", scheme, page, end));
  }
  return aliases;
}

/// The erasures of the pages that the visit may hold, from before then, under another address.
void add_erasures_of_aliases(const storage::Snapshot& snapshot, const ImportedVisit& visit,
                             std::set<std::uint64_t>& numbers) {
  for (const auto& entry : visit.entries) {
    if (entry.state != storage::State::stored || snapshot.erasure_of_url(entry.url) != nullptr)
      continue;
    for (const auto& alias : likely_aliases(entry.url)) {
      const auto* erasure = snapshot.erasure_of_url(alias);
      if (erasure != nullptr && entry.fetched_at <= erasure->at) numbers.insert(erasure->sequence);
    }
  }
}

}  // namespace

std::string erasures_at_risk(const storage::Snapshot& snapshot,
                             const std::vector<ImportedVisit>& visits) {
  std::set<std::uint64_t> numbers;
  bool has_bars = false;
  for (const auto& entry : snapshot.abridged_ledger().entries) {
    const auto* erase = entry.as<storage::action::Erase>();
    const auto could_undo = [&](const ImportedVisit& visit) {
      return has_file_without_address(visit) ||
             (erase->barred.empty() && may_be_older(visit, entry.at));
    };
    if (erase == nullptr) continue;
    has_bars |= !erase->barred.empty();
    if (std::ranges::any_of(visits, could_undo)) numbers.insert(entry.sequence);
  }
  if (has_bars) {
    for (const auto& visit : visits) add_erasures_of_aliases(snapshot, visit, numbers);
  }
  if (numbers.empty()) return {};
  return fmt::format("{} {} of the ledger", numbers.size() > 1 ? "entries" : "entry",
                     fmt::join(numbers, ", "));
}

}  // namespace sitekeep::ingest
