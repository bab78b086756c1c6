#include "crawler/import/visits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "common/web/mime/media_type.hpp"
#include "common/web/url/url.hpp"
#include "crawler/cache/report_paths.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::ingest {
namespace {

using Entries = std::vector<storage::ManifestEntry>;

constexpr std::chrono::hours kLongestPause{1};

bool is_pause_between(const storage::ManifestEntry& before, const storage::ManifestEntry& after) {
  const auto from = parse_time(before.fetched_at);
  const auto to = parse_time(after.fetched_at);
  return from && to && *to - *from > kLongestPause;
}

/// Each URL of a visit, with the place of its first answer.
using VisitSoFar = std::unordered_map<std::string, std::size_t>;

/// A tool that watches a page makes no pauses, but the page changes.
bool is_later_version(const storage::ManifestEntry& entry, const VisitSoFar& met,
                      const Entries& answers) {
  const auto place = met.find(entry.url);
  if (place == met.end() || !web::is_html(entry.media_type)) return false;
  const auto& first = answers[place->second];
  return entry.state == storage::State::stored && first.state == entry.state &&
         entry.variant == first.variant && entry.sha256 != first.sha256 &&
         is_pause_between(first, entry);
}

/// Content outweighs the server's word that there is none, and that outweighs a failure.
int weight_of(const storage::ManifestEntry& entry) {
  if (entry.state == storage::State::stored) return 3;
  if (storage::shows_absence(entry)) return 2;
  return entry.state == storage::State::skipped ? 0 : 1;
}

/// The first page of the host that has the most pages, counting those that failed. `entries` are in
/// the order of their times.
std::string first_page(const Entries& entries) {
  const auto is_page = [](const storage::ManifestEntry& entry) {
    return entry.state == storage::State::stored && web::is_html(entry.media_type);
  };
  const auto host_of = [](const storage::ManifestEntry& entry) {
    return std::string{web::Url::parse(entry.url).value().hostname()};
  };
  std::map<std::string, std::size_t> weights;
  for (const auto& entry : entries) {
    weights[host_of(entry)] += is_page(entry) ? 2 : static_cast<std::size_t>(entry.gap);
  }
  return std::ranges::max_element(entries, {},
                                  [&](const storage::ManifestEntry& entry) {
                                    return std::pair{weights[host_of(entry)], is_page(entry)};
                                  })
      ->url;
}

/// `answers` are one URL's, and the last is the one that stands.
void keep_last_answer(std::span<storage::ManifestEntry> answers, ImportedVisit& visit) {
  auto& last = answers.back();
  std::set<std::string> seen{last.sha256};
  for (const auto& other : answers) {
    if (other.state == storage::State::stored && seen.insert(other.sha256).second) {
      visit.unadopted.push_back(Collector::as_unadopted(
          other, Reason::other_version,
          fmt::format("The URL had this content at {}, and other content later in the same visit.",
                      other.fetched_at.empty() ? "some time" : other.fetched_at)));
    } else if (storage::shows_absence(other) && other.fetched_at > last.fetched_at) {
      add_warning(last, fmt::format("Later in the same visit it answered {}.", other.status));
    }
  }
  visit.entries.push_back(std::move(last));
}

void settle_visit(ImportedVisit& visit) {
  auto answers = std::exchange(visit.entries, {});
  visit.first_url = first_page(answers);
  for (const auto& entry : answers) {
    if (entry.fetched_at.empty() || is_carried_redirect(entry)) continue;
    if (visit.started_at.empty()) visit.started_at = entry.fetched_at;
    visit.finished_at = entry.fetched_at;
  }
  const auto key = [](const storage::ManifestEntry& entry) {
    return std::tie(entry.url, entry.variant);
  };
  std::ranges::stable_sort(answers, {}, [&](const storage::ManifestEntry& entry) {
    return std::pair{key(entry), weight_of(entry)};
  });
  for (auto first = answers.begin(); first != answers.end();) {
    const auto end = std::find_if(first, answers.end(),
                                  [&](const auto& entry) { return key(entry) != key(*first); });
    keep_last_answer({first, end}, visit);
    first = end;
  }
  ReportPaths paths;
  for (auto& file : visit.unadopted) file.report_path = paths.assign(file.path);
}

}  // namespace

std::vector<ImportedVisit> divide_into_visits(Entries entries,
                                              std::vector<storage::LegacyEntry> unadopted) {
  if (entries.empty()) return {};
  // Those without a date come last, and so join the last visit. So does a carried redirect, whose
  // date is that of an earlier request.
  std::ranges::stable_sort(entries, {}, [](const storage::ManifestEntry& entry) {
    return std::pair{entry.fetched_at.empty() || is_carried_redirect(entry),
                     std::string_view{entry.fetched_at}};
  });
  std::vector<ImportedVisit> visits(1);
  VisitSoFar met;
  const auto begin_visit = [&] {
    visits.emplace_back();
    met.clear();
  };
  for (auto first = entries.begin(); first != entries.end();) {
    auto end = std::adjacent_find(first, entries.end(), is_pause_between);
    if (end != entries.end()) ++end;
    if (std::any_of(first, end, [&](const auto& entry) { return met.contains(entry.url); })) {
      begin_visit();
    }
    for (; first != end; ++first) {
      if (is_later_version(*first, met, visits.back().entries)) begin_visit();
      met.emplace(first->url, visits.back().entries.size());
      visits.back().entries.push_back(std::move(*first));
    }
  }
  visits.back().unadopted = std::move(unadopted);
  std::ranges::for_each(visits, settle_visit);
  return visits;
}

}  // namespace sitekeep::ingest
