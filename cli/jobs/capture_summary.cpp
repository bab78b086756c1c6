#include "cli/jobs/capture_summary.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "cli/jobs/delivery_run.hpp"
#include "cli/jobs/size_words.hpp"
#include "cli/jobs/url_patterns.hpp"
#include "cli/options/signing_arguments.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/changes/reviewing/known_gaps.hpp"
#include "report/contents/entry_kinds.hpp"
#include "report/words/capture_verdict.hpp"
#include "report/words/display.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::cli {
namespace {

constexpr std::size_t kExamplesPerCause = 3;

struct GapCause {
  std::uint64_t count = 0;
  std::vector<storage::ManifestEntry> examples;
};

void print_gaps(const storage::Snapshot& snapshot, const storage::CaptureInfo& info, bool offsite) {
  std::map<std::pair<std::string_view, int>, GapCause> causes;
  snapshot.each_entry(info, [&](storage::ManifestEntry entry) {
    if (!entry.gap || entry.offsite != offsite) return;
    auto& cause = causes[{to_string(entry.reason), entry.status}];
    if (++cause.count <= kExamplesPerCause) cause.examples.push_back(std::move(entry));
  });
  for (const auto& [key, cause] : causes) {
    for (const auto& entry : cause.examples) {
      print_line(fmt::format("  {}", cut_text(entry.url, 200)));
      print_line("    " + entry.message.str());
    }
    if (cause.count > kExamplesPerCause) {
      print_line(fmt::format("  and {} more of this kind ({})",
                             format_count(cause.count - kExamplesPerCause), key.first));
    }
  }
}

Json capture_verdict_json(const report::CaptureVerdict& verdict) {
  auto reservations = Json::array();
  for (const auto& [code, count, text] : verdict.reservations)
    reservations.push_back({{"code", code}, {"count", count}, {"text", text}});
  return {{"code", verdict.code},
          {"tone", verdict.tone},
          {"headline", verdict.headline},
          {"reservations", reservations}};
}

/// Only a capture without reservations is said to have no gaps.
void print_capture_verdict(const storage::Snapshot& snapshot, const storage::CaptureInfo& info) {
  const auto& counts = info.counts;
  const auto verdict = verdict_of(snapshot, info);
  std::string gaps = verdict.reservations.empty() ? ", no gaps" : "";
  if (counts.gaps > 0)
    gaps = ", " + gaps_in_words(counts.gaps, report::KnownGaps{snapshot}.count_in(info),
                                report::Words{"en"});
  print_line(fmt::format("Captured {}: {} stored ({}){}.", name_of_site(snapshot.archive().root()),
                         format_count(counts.stored, "URL"), format_size(counts.bytes), gaps));
  if (!verdict.reservations.empty()) print_line(verdict.headline);
  for (const auto& reservation : verdict.reservations) {
    print_line(reservation.text);
    if (reservation.code == "gaps" || reservation.code == "offsite")
      print_gaps(snapshot, info, reservation.code == "offsite");
  }
}

/// "3 redirects, 2 skipped", without the counts that are zero.
std::string nonzero_counts(const std::vector<std::pair<std::uint64_t, std::string>>& counts) {
  std::vector<std::string> parts;
  for (const auto& [count, label] : counts) {
    if (count > 0) parts.push_back(format_count(count) + " " + label);
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

Json browser_check_json(const std::optional<storage::BrowserCheck>& check) {
  if (!check || !check->was_possible()) return {};
  return {{"checked", check->checked},
          {"rendered", check->rendered},
          {"kinds", check->kinds},
          {"unchecked", check->unchecked}};
}

std::vector<UrlPattern> left_out(const storage::Snapshot& snapshot,
                                 const storage::CaptureInfo& info) {
  if (info.counts.skipped == 0) return {};
  return read_patterns(snapshot, info, false);
}

std::vector<std::string> errors_of(const CaptureResult& result) {
  std::vector<std::string> all;
  if (!result.stamp_failure.empty()) {
    all.push_back("The capture is not stamped: " + result.stamp_failure +
                  ". The stamp of a later capture will cover it.");
  }
  if (result.report && !result.report->stamp_failure.empty())
    all.push_back(stamp_warning(*result.report));
  if (!result.delivery_error.empty())
    all.push_back("The delivery did not finish: " + result.delivery_error);
  all.insert(all.end(), result.custody_errors.begin(), result.custody_errors.end());
  return all;
}

std::string_view event_word(const report::PhraseEvent& event) {
  return event.appeared ? "appeared" : "vanished";
}

void print_field(std::string_view name, const std::string& value) {
  if (!value.empty()) print_line(fmt::format("{:<16}{}", name, value));
}

/// The site's broken links are told apart from the files that sitekeep tried by itself.
void print_unstored(const storage::Snapshot& snapshot, const storage::CaptureInfo& info) {
  const auto& counts = info.counts;
  report::HttpErrorCounts errors;
  std::set<std::string> tried;
  if (counts.http_error > 0) {
    snapshot.each_entry(info, [&](const storage::ManifestEntry& entry) {
      errors.add(entry);
      if (entry.state == storage::State::http_error && report::is_own_try(entry))
        tried.insert(entry.url.substr(entry.url.rfind('/') + 1));
    });
  }
  const auto* broken =
      errors.broken == 1 ? "broken link (404 or 410)" : "broken links (404 or 410)";
  print_field("Also listed:", nonzero_counts({{counts.redirect, "redirected"},
                                              {errors.broken, broken},
                                              {errors.unlinked, "gone and no longer linked"},
                                              {errors.gaps + errors.others, "with an HTTP error"},
                                              {counts.failed, "failed"},
                                              {counts.skipped, "skipped"}}));
  if (tried.empty()) return;
  print_field("Also tried:",
              fmt::format("sitekeep asked for {} by itself, and got none. A site need not have {}.",
                          fmt::join(tried, " and "), tried.size() == 1 ? "one" : "them"));
}

void print_journeys(const storage::Snapshot& snapshot, const storage::CaptureInfo& info) {
  if (!storage::has_journeys(info)) return;
  std::map<std::string, std::vector<std::string>> pages;
  snapshot.each_entry(info, [&](const storage::ManifestEntry& entry) {
    if (storage::is_journey_page(entry.url) && is_own_line(entry) &&
        entry.state == storage::State::stored)
      pages[entry.url.substr(0, entry.url.rfind('/'))].push_back(entry.url);
  });
  for (const auto& [journey, urls] : pages) {
    const auto last =
        std::ranges::max(urls, {}, [](const auto& url) { return std::pair{url.size(), url}; });
    print_field("Journey:", fmt::format("{}, ending with {}", format_count(urls.size(), "page"),
                                        report::readable_url(last)));
  }
}

}  // namespace

report::CaptureVerdict verdict_of(const storage::Snapshot& snapshot,
                                  const storage::CaptureInfo& info) {
  report::VerdictFacts facts;
  snapshot.each_entry(info, [&](const storage::ManifestEntry& entry) { facts.add(entry); });
  return judge_capture(info, facts, report::Words{"en"});
}

std::vector<std::string> CaptureResult::warnings() const {
  auto all = info.warnings;
  std::ranges::move(errors_of(*this), std::back_inserter(all));
  if (low_disk) all.push_back(disk_in_words(low_disk->disk, report::Words{"en"}));
  if (!stamped_apart.empty()) {
    all.push_back(fmt::format(
        "The capture ended at {}, but its time-stamp says {}. Unless it was closed late, check "
        "this machine's clock.",
        info.finished_at, stamped_apart));
  }
  std::ranges::copy(phrases.doubts, std::back_inserter(all));
  if (const auto& unread = phrases.unread; !unread.empty()) {
    all.push_back(
        fmt::format("--alert-on could not read a version of {}, such as {}. Check for the phrases "
                    "there yourself.",
                    format_count(unread.size(), "changed URL"), unread.front()));
  }
  return all;
}

std::vector<std::string> CaptureResult::troubles() const {
  auto all = errors_of(*this);
  if (!info.incomplete_reason.empty()) all.push_back("It is incomplete. " + info.incomplete_reason);
  if (delivery && (delivery->pending > 0 || !delivery->failed.empty()))
    all.push_back("A report has not reached " + delivery->destination + '.');
  if (replication && exit_of(*replication) != Exit::done)
    all.push_back(
        fmt::format("The replica at {} is not up to date. `sitekeep replicate` tries again, and "
                    "says why it fails.",
                    replication->destination));
  return all;
}

Exit CaptureResult::exit() const {
  // Not 75, on which a scheduler would capture the site again.
  return info.counts.gaps > 0 || !troubles().empty() ? Exit::gaps : Exit::done;
}

nlohmann::ordered_json summary_json(const storage::Snapshot& snapshot,
                                    const CaptureResult& result) {
  const auto& info = result.info;
  auto alerts = Json::array();
  for (const auto& event : result.phrases.events) {
    alerts.push_back({{"phrase", event.phrase}, {"url", event.url}, {"event", event_word(event)}});
    if (event.in_data) alerts.back()["in_data"] = true;
  }
  const auto device = recorded_device(info);
  return {{"capture_id", info.id},
          {"name", name_of_site(snapshot.archive().root())},
          {"site", info.site},
          {"archive", snapshot.archive().root().string()},
          {"manifest", snapshot.archive().manifest(info.id).string()},
          {"report", result.report ? Json(result.report->path.string()) : Json{}},
          {"capture_digest", info.digest},
          {"seal", result.report ? Json(result.report->seal) : Json{}},
          {"complete", info.incomplete_reason.empty()},
          {"verdict", capture_verdict_json(verdict_of(snapshot, info))},
          {"counts", Json::parse(storage::to_json(info.counts))},
          {"known_gaps", report::KnownGaps{snapshot}.count_in(info)},
          {"device", device ? Json(to_string(*device)) : Json{}},
          {"browser_check", browser_check_json(info.browser_check)},
          {"changes", info.changes},
          {"alerts", alerts},
          {"left_out", patterns_json(left_out(snapshot, info))},
          {"delivery", result.delivery ? delivery_json(*result.delivery) : Json{}},
          {"retention", result.retention ? entry_json(*result.retention) : Json{}},
          {"expiry", result.expiry ? expiry_json(*result.expiry) : Json{}},
          {"replica", result.replication ? replication_json(*result.replication) : Json{}},
          {"low_disk", result.low_disk ? disk_json(result.low_disk->disk) : Json{}},
          {"warnings", result.warnings()},
          {"troubles", result.troubles()},
          {"exit", static_cast<int>(result.exit())}};
}

void print_summary(const storage::Snapshot& snapshot, const CaptureResult& result) {
  const auto& info = result.info;
  const auto& counts = info.counts;
  print_capture_verdict(snapshot, info);
  print_field("Of the stored:", nonzero_counts({{counts.not_modified, "confirmed unchanged (304)"},
                                                {counts.reused, "reused, not fetched"}}));
  if (recorded_device(info) == web::Device::phone) print_field("Device:", "a phone");
  print_field("Browser:", describe_browser_check(info, report::Words{"en"}));
  print_journeys(snapshot, info);
  print_unstored(snapshot, info);
  if (const auto patterns = left_out(snapshot, info); !patterns.empty()) {
    print_field("Left out:", "views and duplicates, which --include or --keep-views brings back");
    print_patterns(patterns, 10);
  }
  std::vector<std::pair<std::uint64_t, std::string>> changes;
  changes.reserve(info.changes.size());
  for (const auto& [change, count] : info.changes) changes.emplace_back(count, change);
  if (info.sequence > 1) {
    const auto text = nonzero_counts(changes);
    print_field("Changes:", text.empty() ? "none" : text);
  }
  for (const auto& event : result.phrases.events)
    print_field("Alert:", fmt::format("'{}' {}{}: {}", event.phrase, event_word(event),
                                      event.in_data ? " (in the page's data)" : "", event.url));
  print_field("Manifest:", snapshot.archive().manifest(info.id).string());
  if (result.report) {
    print_field("Report:", result.report->path.string());
    print_field("Seal:", result.report->seal);
  }
  print_field("Capture digest:", info.digest);
  if (result.retention)
    print_field("Retention:",
                fmt::format("{}, by entry {} of the ledger", entry_in_words(*result.retention),
                            result.retention->sequence));
  if (result.delivery) print_deliveries(*result.delivery);
  if (result.expiry && result.expiry->entry) print_expiry(*result.expiry);
  if (result.replication) print_replication(*result.replication);
}

}  // namespace sitekeep::cli
