#include "storage/usage/growth.hpp"

#include <algorithm>
#include <chrono>
#include <span>
#include <vector>

#include "common/base/error.hpp"
#include "common/base/timestamp.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/retention.hpp"
#include "storage/usage/disk_use.hpp"
#include "storage/writer/report_names.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::chrono::days kGrowthWindow{30};
/// A week, since sites rest at weekends; less some hours, since crawls do not start on the dot.
constexpr std::chrono::hours kShortestSpan{7 * 24 - 12};

struct Crawl {
  std::string id;
  Timestamp start;
  bool is_complete = false;
  bool is_held = false;
};

/// The newest first. The last one only marks the start of the time in which the others came.
std::vector<Crawl> crawls_of_last_month(const Snapshot& snapshot) {
  std::vector<Crawl> crawls;
  const InForce in_force{snapshot.abridged_ledger()};
  bool has_reached_first = true;
  snapshot.each_newest_first([&](const CaptureInfo& capture) {
    const auto start = parse_time(capture.started_at);
    // A crawl that is dated after a later one had a wrong clock.
    if (!is_site_crawl(capture) || !start || (!crawls.empty() && *start > crawls.back().start))
      return true;
    crawls.push_back({capture.id, *start, capture.incomplete_reason.empty(),
                      !in_force.holds_on(capture).empty()});
    has_reached_first = crawls.front().start - *start < kGrowthWindow;
    return has_reached_first;
  });
  // Until a crawl has reached the whole site, each is a part of the first capture.
  if (has_reached_first && std::ranges::any_of(crawls, &Crawl::is_complete)) {
    while (!crawls.back().is_complete) crawls.pop_back();
  }
  return crawls;
}

std::string end_of_oldest_crawl(const Snapshot& snapshot) {
  for (const auto& id : snapshot.begun_ids()) {
    if (snapshot.expiry_of(id) != nullptr || !snapshot.archive().is_finished(id)) continue;
    try {
      if (const auto facts = snapshot.read_facts(id); is_site_crawl(facts))
        return facts.finished_at;
    } catch (const DamageError&) {
      continue;
    }
  }
  return {};
}

/// Notes how much had been added by the newest crawl, and returns how much since the oldest.
std::uint64_t added_beside(const std::vector<Crawl>& crawls, Usage& usage) {
  auto& by_time = usage.added_by;
  const auto newest = format_time(crawls.front().start);
  by_time.erase(by_time.upper_bound(newest), by_time.end());
  by_time.erase(by_time.begin(), by_time.lower_bound(format_time(crawls.back().start)));
  if (by_time.empty() || !by_time.rbegin()->first.starts_with(newest.substr(0, 10)))
    by_time.emplace(newest, usage.added);
  return static_cast<std::uint64_t>(
      std::max<std::int64_t>(usage.added - by_time.begin()->second, 0));
}

struct ReportsOfCrawls {
  std::uint64_t all = 0;  ///< The number of reports, of these crawls or of others.
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::uint64_t largest = 0;
};

/// Of several reports of one crawl only one counts, since the others were packed by hand.
ReportsOfCrawls reports_of(const Archive& archive, const std::vector<Crawl>& crawls) {
  std::map<std::string, std::string> names;
  each_name_in(archive.reports(), [&](std::string_view name) {
    if (const auto parts = parse_report_name(name); parts && parts->format == "zip")
      names.emplace(parts->capture_id, name);
  });
  ReportsOfCrawls reports{.all = names.size()};
  for (const auto& crawl : crawls) {
    if (!names.contains(crawl.id)) continue;
    const auto bytes = DiskUse{}.of(archive.reports() / names.at(crawl.id));
    reports.largest = std::max(reports.largest, bytes);
    if (&crawl == &crawls.back()) continue;
    ++reports.count;
    reports.bytes += bytes;
  }
  return reports;
}

}  // namespace

void measure_growth(const Snapshot& snapshot, Usage& usage) {
  const auto& archive = snapshot.archive();
  usage.knows_growth = false;
  usage.growth = usage.filling_reports = {};
  usage.kept_since = end_of_oldest_crawl(snapshot);
  const auto crawls = crawls_of_last_month(snapshot);
  if (crawls.empty()) return;
  const auto counted = std::span{crawls}.first(crawls.size() - 1);
  auto bytes = added_beside(crawls, usage);
  for (const auto& crawl : counted) bytes += DiskUse{}.of(archive.capture(crawl.id));
  const auto reports = reports_of(archive, crawls);
  usage.night_needs = reports.largest + (counted.empty() ? 0 : bytes / counted.size());

  const auto span = crawls.front().start - crawls.back().start;
  if (span < kShortestSpan) return;
  const auto per_day = [&](std::uint64_t total) {
    return static_cast<std::uint64_t>(static_cast<double>(total) *
                                      (std::chrono::hours{24} / (span * 1.0)));
  };
  usage.knows_growth = true;
  // There are more than are to be kept if a hold or a delivery keeps them, and then they pile up.
  const auto keep = usage.keeps_reports;
  const bool reports_pile_up =
      keep == 0 || reports.count > keep || (reports.all > keep && crawls.front().is_held);
  usage.growth.per_day = per_day(bytes + (reports_pile_up ? reports.bytes : 0));
  if (reports.all < keep)
    usage.filling_reports = {per_day(reports.bytes), (keep - reports.all) * reports.largest};
}

}  // namespace sitekeep::storage
