#include "cli/commands/status_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <optional>

#include "cli/jobs/size_words.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "cli/output/quoting.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/changes/change.hpp"
#include "storage/record/retention.hpp"

namespace sitekeep::cli {
namespace {

std::uint64_t real_changes(const storage::CaptureInfo& info) {
  std::uint64_t total = 0;
  for (const auto& [change, count] : info.changes) {
    if (storage::has_real_change({{change, count}})) total += count;
  }
  return total;
}

std::string age_text(std::chrono::seconds age) {
  using std::chrono::floor;
  if (age < std::chrono::hours{2}) {
    return fmt::format("{} min", std::chrono::duration_cast<std::chrono::minutes>(age).count());
  }
  if (age < std::chrono::days{3})
    return fmt::format("{} h", floor<std::chrono::hours>(age).count());
  return fmt::format("{} d", floor<std::chrono::days>(age).count());
}

void describe_replica(const ReplicaStatus& replica, std::vector<std::string>& parts) {
  const auto& note = replica.note;
  if (note.replicated_at.empty()) {
    parts.push_back(fmt::format("the replica at {} has never been complete", note.destination));
  } else {
    parts.push_back(fmt::format("replicated to {} at {}", note.destination, note.replicated_at));
    parts.push_back(note.read_back_at.empty()
                        ? "that replica has not been checked for later damage yet; `sitekeep "
                          "replicate --check` does that"
                        : "that replica was last checked for damage at " + note.read_back_at);
  }
  if (!replica.is_behind) return;
  if (!note.problem.empty())
    parts.push_back("the last attempt to copy to it failed: " + note.problem);
  parts.push_back(fmt::format(
      "that replica {}: run `sitekeep replicate` for this site. If you no longer keep that "
      "replica, take it out of the settings{}",
      note.needs_mending ? "has a damaged or missing file" : "is behind",
      note.path.empty() ? "" : fmt::format(", and move {} out of the archive", note.path)));
}

void print_custody(const SiteStatus& status) {
  std::vector<std::string> parts;
  if (!status.damage.empty()) parts.push_back("damaged: " + status.damage);
  if (!status.last && !status.is_running && status.error.empty() &&
      !status.settings_with_replica.empty()) {
    parts.push_back(
        "if this site was captured before, check that its disk is mounted. If the archive is lost, "
        "restore it from its replica before the next capture: sitekeep restore --config " +
        shell_word(status.settings_with_replica.string()));
  }
  if (!status.failed_runs.empty()) {
    parts.push_back(fmt::format("{} since the last capture, the last at {}: {}",
                                format_count(status.failed_runs.size(), "failed run"),
                                status.failed_runs.back().at, status.failed_runs.back().reason));
  }
  for (const auto& entry : status.explained_nights)
    parts.push_back(fmt::format("missed {} (explained by {})", entry_in_words(entry), entry.by));
  if (status.age < -std::chrono::minutes{5})
    parts.emplace_back(
        "the last capture is dated in the future; check the clocks of this machine and of the one "
        "that made it");
  if (status.was_cut_short) parts.emplace_back("a later capture began, and did not finish");
  if (status.lacks_report)
    parts.emplace_back(
        "the last capture is stored, but it stopped before its report was packed; check that the "
        "disk has room, and run the capture again");
  if (status.last && status.last->counts.stored == 0)
    parts.emplace_back("the last capture stored nothing");
  if (const auto urls = unchecked_urls(status); urls > 0)
    parts.push_back(format_count(urls, "known URL") + " not checked by the last capture");
  if (status.known_gaps > 0) parts.push_back(format_count(status.known_gaps, "known gap"));
  if (status.last && status.last->counts.offsite_gaps > 0)
    parts.push_back(format_count(status.last->counts.offsite_gaps, "gap") + " on other hosts");
  if (status.alerts_waiting > 0)
    parts.push_back(fmt::format(
        "{} not sent yet; `sitekeep notify` sends a test message to show which address fails",
        format_count(status.alerts_waiting, "alert")));
  if (status.alerts_given_up > 0)
    parts.push_back(
        fmt::format("{} given up; read outbox/alerts/dead-letters.jsonl, then move that file out "
                    "of the archive to clear this notice",
                    format_count(status.alerts_given_up, "alert")));
  if (status.retention) parts.push_back("kept for " + storage::period_in_words(*status.retention));
  if (!status.holds.empty())
    parts.push_back(fmt::format("holds: {}", fmt::join(status.holds, ", ")));
  for (const auto entry : status.erasures_owed)
    parts.push_back(
        fmt::format("a hold kept the erasure of entry {} from finishing, and is now released: run "
                    "that erasure again if it is still required",
                    entry));
  if (!status.verified_at.empty()) parts.push_back("verified " + status.verified_at);
  for (const auto& replica : status.replicas) describe_replica(replica, parts);
  for (const auto& part : parts) print_line("  " + part);
}

Json size_json(const SiteStatus& status) {
  const auto or_null = [](const std::optional<std::uint64_t>& bytes) {
    return bytes ? Json(*bytes) : Json{};
  };
  const auto& usage = status.usage;
  const auto& forecast = status.forecast;
  return {{"bytes", usage ? Json(usage->sizes.total()) : Json{}},
          {"reports_bytes", usage ? Json(usage->sizes.reports) : Json{}},
          {"measured_at", usage ? Json(usage->measured_at) : Json{}},
          {"growth_per_month", or_null(forecast.per_month)},
          {"end_of_retention",
           forecast.end_of_period ? Json(format_time(*forecast.end_of_period)) : Json{}},
          {"at_end_of_retention", or_null(forecast.size_at_end)},
          {"levels_off", forecast.levels_off}};
}

nlohmann::ordered_json status_json(const SiteStatus& status) {
  const auto& last = status.last;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json{} : Json(text); };
  auto explained = Json::array();
  std::ranges::transform(status.explained_nights, std::back_inserter(explained), entry_json);
  auto replicas = Json::array();
  for (const auto& [replica, is_behind] : status.replicas)
    replicas.push_back(
        {{"destination", replica.destination},
         {"replicated_at", or_null(replica.replicated_at)},
         {"read_back_at", or_null(replica.read_back_at)},
         {"behind", is_behind},
         {"overdue", std::ranges::count(status.overdue_replicas, replica.destination) > 0},
         {"problem", or_null(replica.problem)}});
  return {
      {"archive", status.archive.string()},
      {"name", status.archive.filename().string()},
      {"site", last ? Json(last->site) : Json{}},
      {"capture_id", last ? Json(last->id) : Json{}},
      {"started_at", last ? Json(last->started_at) : Json{}},
      {"age_seconds", last ? Json(status.age.count()) : Json{}},
      {"complete", last ? Json(last->incomplete_reason.empty()) : Json{}},
      {"changes", last ? Json(last->changes) : Json{}},
      {"gaps", last ? Json(last->counts.gaps) : Json{}},
      {"known_gaps", last ? Json(status.known_gaps) : Json{}},
      {"unchecked", last ? Json(unchecked_urls(status)) : Json{}},
      {"destinations", status.destinations},
      {"lagging", status.lagging},
      {"undelivered", status.undelivered},
      {"dead_letters", status.dead_letters},
      {"alerts_waiting", status.alerts_waiting},
      {"alerts_given_up", status.alerts_given_up},
      {"overdue", status.is_overdue},
      {"running", status.is_running},
      {"failed_runs", status.failed_runs.size()},
      {"last_failure", status.failed_runs.empty() ? Json{} : entry_json(status.failed_runs.back())},
      {"explained_nights", explained},
      {"retention", status.retention ? Json(storage::period_in_words(*status.retention)) : Json{}},
      {"holds", status.holds},
      {"erasures_owed", status.erasures_owed},
      {"verified_at", or_null(status.verified_at)},
      {"replicas", replicas},
      {"size", size_json(status)},
      {"disk", status.disk ? disk_json(*status.disk) : Json{}},
      {"state", to_lower(state_word(status))},
      {"damage", or_null(status.damage)},
      {"error", or_null(status.error)}};
}

/// JSON's escapes for a backslash and a quote are Prometheus's too, and no other is left to make.
std::string metric_label(const std::string& text) {
  return nlohmann::ordered_json(printable(text)).dump();
}

}  // namespace

void print_status_table(const std::vector<SiteStatus>& statuses) {
  constexpr std::string_view kRow = "{:<12}{:<22}{:>7}{:>9}{:>7}{:>13}  {}";
  print_line(
      fmt::format(kRow, "State", "Last capture", "Age", "Changes", "Gaps", "Undelivered", "Site"));
  std::map<std::filesystem::path, int> bearers;
  for (const auto& status : statuses) ++bearers[status.archive.filename()];
  const report::Words english{"en"};
  for (const auto& status : statuses) {
    const auto& last = status.last;
    const auto name = status.archive.filename();
    print_line(fmt::format(kRow, state_word(status), last ? last->started_at : "none",
                           last ? age_text(status.age) : "-",
                           last ? format_count(real_changes(*last)) : "-",
                           last ? format_count(last->counts.gaps) : "-",
                           status.destinations > 0 ? format_count(status.undelivered) : "-",
                           (bearers[name] == 1 && !name.empty() ? name : status.archive).string()));
    if (status.error.empty()) print_line("  " + size_in_words(status, english));
    print_custody(status);
  }
  for (const auto& status : statuses) {
    if (!status.error.empty()) print_line(status.error);
    for (const auto& destination : status.lagging) {
      print_line(fmt::format("{} has reports that {} lacks. `sitekeep deliver` sends them.",
                             status.archive.string(), destination));
    }
  }
  const auto disks = disks_in(statuses);
  for (const auto* disk : disks) {
    const auto which = disks.size() == 1 ? "" : disk->archives.front().string() + ": ";
    print_line(fmt::format("{}{}{}", disk->is_low() ? "Warning: " : "", which,
                           disk_in_words(*disk, english)));
  }
  const auto overdue = std::ranges::count_if(statuses, &SiteStatus::is_overdue);
  print_line(fmt::format("{}, {} overdue.", format_count(statuses.size(), "site"),
                         format_count(static_cast<std::uint64_t>(overdue))));
  for (const auto& status : statuses) {
    for (const auto& destination : status.overdue_replicas)
      print_line(english.say("alert_replica", {{"site", status.archive.filename().string()},
                                               {"destination", destination}}));
  }
}

void print_status_json(const std::vector<SiteStatus>& statuses) {
  auto sites = nlohmann::ordered_json::array();
  for (const auto& status : statuses) sites.push_back(status_json(status));
  print_json({{"overdue", std::ranges::count_if(statuses, &SiteStatus::is_overdue)},
              {"sites", std::move(sites)}});
}

void print_status_metrics(const std::vector<SiteStatus>& statuses) {
  std::vector<std::string> labels(statuses.size());
  std::ranges::transform(statuses, labels.begin(), [](const SiteStatus& status) {
    return metric_label(status.archive.string());
  });
  std::string text;
  const auto gauge = [&](std::string_view name, std::string_view help, const auto& value_of) {
    text += fmt::format("# HELP sitekeep_{0} {1}\n# TYPE sitekeep_{0} gauge\n", name, help);
    for (std::size_t i = 0; i < statuses.size(); ++i) {
      if (name.starts_with("last_capture") && !statuses[i].last) continue;
      const std::optional value = std::invoke(value_of, statuses[i]);
      if (value) text += fmt::format("sitekeep_{}{{archive={}}} {:d}\n", name, labels[i], *value);
    }
  };
  using Site = const SiteStatus&;
  gauge("overdue", "Whether the site lacks a recent capture.", &SiteStatus::is_overdue);
  gauge("running", "Whether a capture is under way.", &SiteStatus::is_running);
  gauge("unreadable", "Whether the archive could not be read.",
        [](Site site) { return !site.error.empty(); });
  gauge("damaged", "Whether the archive is known to be damaged.",
        [](Site site) { return !site.damage.empty(); });
  gauge("replica_behind", "Whether a replica lacks something.", has_replica_behind);
  gauge("last_capture_timestamp_seconds", "When the last capture started.",
        [](Site site) { return site.started_at.time_since_epoch().count(); });
  gauge("last_capture_age_seconds", "The time since the last capture started.",
        [](Site site) { return site.age.count(); });
  gauge("last_capture_complete", "Whether the last capture ran to its end.",
        [](Site site) { return site.last->incomplete_reason.empty(); });
  gauge("last_capture_changes",
        "The changes in the last capture, without the cosmetic and the unchecked ones.",
        [](Site site) { return real_changes(*site.last); });
  gauge("last_capture_gaps", "The gaps of the last capture on the site's own hosts.",
        [](Site site) { return site.last->counts.gaps; });
  gauge("last_capture_known_gaps", "The gaps that someone has acknowledged as known.",
        &SiteStatus::known_gaps);
  gauge("last_capture_unchecked", "The known URLs that the last capture did not check.",
        unchecked_urls);
  gauge("failed_runs", "Runs that failed since the last capture.",
        [](Site site) { return site.failed_runs.size(); });
  gauge("undelivered_reports", "Reports that some destination lacks.", &SiteStatus::undelivered);
  gauge("dead_letter_reports", "Reports whose delivery was given up.", &SiteStatus::dead_letters);
  gauge("waiting_alerts", "Alerts that an address has not taken yet.", &SiteStatus::alerts_waiting);
  gauge("dead_letter_alerts", "Alerts that were given up.", &SiteStatus::alerts_given_up);
  using IfKnown = std::optional<std::uint64_t>;
  gauge("size_bytes", "What the archive takes on the disk.",
        [](Site site) { return site.usage ? IfKnown{site.usage->sizes.total()} : std::nullopt; });
  gauge("growth_bytes_per_month", "The steady growth of the archive, per month.",
        [](Site site) { return site.forecast.per_month; });
  gauge(
      "size_at_end_of_retention_bytes",
      "The expected size of the archive once its oldest capture is as old as the retention period.",
      [](Site site) { return site.forecast.size_at_end; });
  gauge("disk_free_bytes", "The free space on the archive's disk.",
        [](Site site) { return site.disk ? IfKnown{site.disk->free} : std::nullopt; });
  gauge("disk_days_left", "The days until the archives on that disk have filled it.",
        [](Site site) { return site.disk ? site.disk->days_left : std::nullopt; });
  gauge("disk_low", "Whether the disk will be full in fewer than 90 days.", has_low_disk);
  print_text(text);
}

}  // namespace sitekeep::cli
