#include "cli/jobs/site_status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "cli/options/replica_arguments.hpp"
#include "cli/options/site_folder.hpp"
#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "report/changes/reviewing/known_gaps.hpp"
#include "report/pack/pack.hpp"
#include "report/search/missed_nights.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/checks/catalog_check.hpp"
#include "storage/custody/erasure.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/retention.hpp"
#include "storage/usage/measuring.hpp"
#include "storage/writer/archive_lock.hpp"
#include "storage/writer/backlog.hpp"
#include "storage/writer/known_damage.hpp"

namespace sitekeep::cli {
namespace {

/// The chain decides, since a capture's name comes from a clock that may have been wrong.
std::optional<storage::CaptureInfo> last_own_capture(const storage::Snapshot& snapshot) {
  std::optional<storage::CaptureInfo> last;
  snapshot.each_newest_first([&](const storage::CaptureInfo& capture) {
    if (is_site_crawl(capture)) last = capture;
    return !last;
  });
  // Reading a damaged one again gives the cause.
  return last && (last->digest.empty() || last->seeds.empty()) ? snapshot.read_info(last->id)
                                                               : last;
}

void count_alerts(const storage::Archive& archive, SiteStatus& status) {
  for (const auto& outbox : storage::list_outboxes(archive, storage::kAlertsFolder)) {
    for (const auto& [name, state] : outbox.states)
      status.alerts_waiting += state == storage::DeliveryState::pending ? 1 : 0;
  }
  const auto letters = archive.root() / storage::kOutboxFolder / storage::kAlertsFolder /
                       storage::kOutboxDeadLetters;
  if (exists(letters)) read_lines(letters, [&](std::string_view) { ++status.alerts_given_up; });
}

void count_undelivered(const storage::Snapshot& snapshot, SiteStatus& status) {
  std::set<std::string> undelivered;
  std::set<std::string> given_up;
  for (const auto& outbox : storage::list_outboxes(snapshot.archive())) {
    ++status.destinations;
    const auto backlog = storage::find_backlog(snapshot, outbox);
    if (!backlog.empty()) status.lagging.push_back(outbox.destination);
    for (const auto& [name, report] : backlog) undelivered.insert(name);
    for (const auto& [name, state] : outbox.states) {
      if (state == storage::DeliveryState::failed) given_up.insert(name);
    }
  }
  status.undelivered = undelivered.size();
  status.dead_letters = given_up.size();
}

bool is_behind(const storage::ReplicaNote& note, const storage::Ledger& ledger,
               const std::optional<storage::CaptureInfo>& last, std::uint64_t captures) {
  if (!note.problem.empty() || note.needs_mending) return true;
  if (note.captures > 0 || !note.ledger_digest.empty())
    return note.captures != captures || note.ledger_digest != ledger.digest();
  return (last && last->finished_at > note.replicated_at) ||
         (!ledger.entries.empty() && ledger.entries.back().at > note.replicated_at);
}

/// For a replica that is behind: the time of the oldest thing that it lacks. If a run has failed,
/// or the times do not tell, it is when the replica was last complete.
std::optional<Timestamp> behind_since(const storage::ReplicaNote& note,
                                      const storage::Snapshot& snapshot) {
  if (!note.problem.empty() && !note.replicated_at.empty()) return parse_time(note.replicated_at);
  std::set<std::string> times;
  snapshot.each_newest_first([&](const storage::CaptureInfo& capture) {
    times.insert(capture.finished_at);
    return capture.finished_at > note.replicated_at;
  });
  for (const auto& entry : snapshot.abridged_ledger().entries) times.insert(entry.at);
  const auto oldest = times.upper_bound(note.replicated_at);
  return parse_time(oldest == times.end() ? note.replicated_at : *oldest);
}

void find_overdue_replicas(const storage::Snapshot& snapshot, Timestamp now,
                           std::chrono::milliseconds overdue_after, SiteStatus& status) {
  for (const auto& replica : status.replicas) {
    if (!replica.is_behind) continue;
    const auto since = behind_since(replica.note, snapshot);
    if (replica.note.needs_mending || !since || std::chrono::abs(now - *since) > overdue_after)
      status.overdue_replicas.push_back(replica.note.destination);
  }
}

/// The replica that the settings name, if nothing was ever copied to it. Only they can reveal it.
std::optional<ReplicaStatus> unbegun_replica(const FoundSite& site, const CommandTable& commands) {
  if (!site.names_replica || !storage::looks_like_archive(site.archive)) return std::nullopt;
  const auto notes = replica_notes(storage::Archive{site.archive});
  auto name = fmt::format("the place that {} names", site.settings.filename().string());
  try {
    if (const auto replica = replica_in_settings(site.settings, commands))
      name = replica->store->name();
  } catch (const std::exception&) {
    // Whoever asks for the status need not have the capture's secrets. Any note may then be its
    // own.
    if (!notes.empty()) return std::nullopt;
  }
  if (std::ranges::count(notes, name, &storage::ReplicaNote::destination) > 0) return std::nullopt;
  return ReplicaStatus{{.destination = name}, true};
}

std::vector<storage::LedgerEntry> failed_runs_since(
    const storage::Snapshot& snapshot, const std::optional<storage::CaptureInfo>& last) {
  const auto& ledger = snapshot.abridged_ledger();
  // The entry that the capture remembers may be a review that is left out. But a run that failed
  // since then names that capture, or a later one, as the newest.
  const bool is_remembered = !last || last->ledger.empty() || ledger.has_all_after(last->ledger);
  std::set<std::string> since;
  if (!is_remembered) {
    snapshot.each_newest_first([&](const storage::CaptureInfo& capture) {
      since.insert(capture.digest);
      return capture.id != last->id;
    });
  }
  std::vector<storage::LedgerEntry> runs;
  for (const auto& entry : ledger.entries) {
    if (entry.as<storage::action::FailedRun>() &&
        (is_remembered || since.contains(entry.capture_digest)))
      runs.push_back(entry);
    if (last && entry.digest == last->ledger) runs.clear();
  }
  return runs;
}

void read_custody(const storage::Snapshot& snapshot,
                  const std::optional<storage::CaptureInfo>& last, SiteStatus& status) {
  const auto& ledger = snapshot.abridged_ledger();
  status.failed_runs = failed_runs_since(snapshot, last);
  for (const auto& entry : ledger.entries) {
    if (entry.as<storage::action::Erase>()) status.erasures_owed.clear();
    if (const auto* release = entry.as<storage::action::Release>()) {
      for (const auto* erasure : erasures_owed(ledger, release->name))
        status.erasures_owed.insert(erasure->sequence);
    }
  }
  const auto next_day = (last ? parse_time(last->started_at) : std::nullopt).value_or(Timestamp{}) +
                        std::chrono::days{1};
  for (const auto* entry : report::explanations_between(ledger, report::day_of(next_day), ""))
    status.explained_nights.push_back(*entry);
  const storage::InForce in_force{ledger};
  if (in_force.retention != nullptr) status.retention = *in_force.period();
  for (const auto* hold : in_force.holds)
    status.holds.push_back(hold->as<storage::action::Hold>()->name);
  status.verified_at = last_verified(snapshot.archive());
  const auto captures = static_cast<std::uint64_t>(std::ranges::count_if(
      snapshot.begun_ids(), [&](const auto& id) { return snapshot.archive().is_finished(id); }));
  for (const auto& note : replica_notes(snapshot.archive()))
    status.replicas.push_back({note, is_behind(note, ledger, last, captures)});
  // Reading every capture.json is worth it only if something does not add up.
  std::uint64_t newest = 0;
  snapshot.each_newest_first([&](const storage::CaptureInfo& capture) {
    newest = capture.sequence;
    return false;
  });
  if (!noted_damage(snapshot.archive()).empty() || !ledger.damage.empty() || newest != captures ||
      !fits_newest_capture(snapshot) || !snapshot.losses().empty())
    status.damage = known_damage(snapshot, ledger);
}

void count_known_gaps(const storage::Snapshot& snapshot, const storage::CaptureInfo& last,
                      SiteStatus& status) {
  try {
    const auto lines = report::KnownGaps{snapshot}.lines_in(last);
    if (lines.empty()) return;
    std::set<std::string_view> urls;
    for (const auto& line : lines) urls.insert(line.url);
    status.known_unchecked = std::ranges::count_if(snapshot.changes(last), [&](const auto& change) {
      return change.kind == storage::ChangeKind::unchecked && urls.contains(change.url);
    });
    status.known_gaps = std::min<std::uint64_t>(lines.size(), last.counts.gaps);
  } catch (const DamageError& error) {
    if (status.damage.empty()) status.damage = error.what();
  }
}

void fill_status(SiteStatus& status, Timestamp now, std::chrono::milliseconds overdue_after) {
  const storage::Archive archive{status.archive};
  const storage::Snapshot snapshot{archive};
  count_undelivered(snapshot, status);
  count_alerts(archive, status);
  status.is_running = storage::is_being_captured(archive);
  status.is_overdue = !status.is_running;
  auto last = last_own_capture(snapshot);
  read_custody(snapshot, last, status);
  find_overdue_replicas(snapshot, now, overdue_after, status);
  status.usage = usage_now(snapshot);
  if (status.usage) {
    status.forecast = make_forecast(*status.usage, snapshot.abridged_ledger(), now);
    status.usage->growth.most = status.forecast.most_growth;
  }
  if (!last) return;
  const auto started_at = parse_time(last->started_at);
  if (!started_at)
    throw DamageError{archive.capture(last->id),
                      "does not say when it began. Run `sitekeep verify`"};
  // A run that the site has turned away is in the ledger.
  status.was_cut_short = !status.is_running && status.failed_runs.empty() &&
                         std::ranges::any_of(snapshot.begun_ids(), [&](const std::string& id) {
                           return id > last->id && !archive.is_finished(id);
                         });
  // A full disk keeps the failure out of the ledger, but it also leaves the run in the catalog.
  status.lacks_report = !status.is_running && storage::id_of_unended_run(archive) == last->id &&
                        !report::find_report(snapshot, last->id);
  count_known_gaps(snapshot, *last, status);
  status.last = std::move(last);
  status.started_at = *started_at;
  status.age = now - *started_at;
  // A capture from the future would otherwise hide every missed one until then.
  status.is_overdue &= std::chrono::abs(status.age) > overdue_after;
}

void add_disks(std::vector<SiteStatus>& statuses) {
  std::map<std::filesystem::path, std::optional<storage::Usage>> usages;
  for (const auto& status : statuses) usages.emplace(status.archive, status.usage);
  std::map<std::filesystem::path, std::shared_ptr<const storage::Disk>> disks;
  for (auto& each : disks_of(usages)) {
    const auto disk = std::make_shared<const storage::Disk>(std::move(each));
    for (const auto& root : disk->archives) disks.emplace(root, disk);
  }
  for (auto& status : statuses) status.disk = disks[status.archive];
}

}  // namespace

std::vector<SiteStatus> read_statuses(const std::vector<std::string>& folders,
                                      std::chrono::milliseconds overdue_after,
                                      const CommandTable& commands) {
  std::vector<SiteStatus> statuses;
  const auto sites = find_sites(folders, commands);
  for (const auto& site : sites) {
    const auto& path = site.archive.empty() ? site.settings : site.archive;
    statuses.push_back({.archive = path,
                        .error = site.obstacle.empty() ? "" : path.string() + " " + site.obstacle});
  }
  if (std::ranges::none_of(statuses, &std::string::empty, &SiteStatus::error))
    throw std::invalid_argument{statuses.front().error};
  const auto now = current_time();
  for_each_parallel(statuses.size(), [&](std::size_t index) {
    auto& status = statuses[index];
    try {
      if (!status.error.empty()) return;
      status.settings_name_retention = sites[index].names_retention;
      if (sites[index].names_replica) status.settings_with_replica = sites[index].settings;
      if (const auto replica = unbegun_replica(sites[index], commands))
        status.replicas.push_back(*replica);
      fill_status(status, now, overdue_after);
    } catch (const std::runtime_error& error) {
      status.error = error.what();
    }
  });
  add_disks(statuses);
  return statuses;
}

std::filesystem::path settings_of(const std::filesystem::path& archive,
                                  const std::vector<std::string>& folders,
                                  const CommandTable& commands) {
  for (const auto& site : find_sites(folders, commands)) {
    if (site.archive == archive) return site.settings;
  }
  return {};
}

bool has_replica_behind(const SiteStatus& status) {
  return std::ranges::any_of(status.replicas, &ReplicaStatus::is_behind);
}

bool has_low_disk(const SiteStatus& status) { return status.disk && status.disk->is_low(); }

std::vector<const storage::Disk*> disks_in(const std::vector<SiteStatus>& statuses) {
  std::vector<const storage::Disk*> disks;
  for (const auto& status : statuses) {
    if (status.disk && std::ranges::count(disks, status.disk.get()) == 0)
      disks.push_back(status.disk.get());
  }
  return disks;
}

std::uint64_t unchecked_urls(const SiteStatus& status) {
  if (!status.last) return 0;
  const auto& changes = status.last->changes;
  return status.last->counts.reused +
         (changes.contains("unchecked") ? changes.at("unchecked") : 0) - status.known_unchecked;
}

std::uint64_t open_gaps(const SiteStatus& status) {
  return status.last ? status.last->counts.gaps - status.known_gaps : 0;
}

std::string_view state_word(const SiteStatus& status) {
  if (!status.error.empty()) return "UNREADABLE";
  if (!status.damage.empty()) return "DAMAGED";
  if (status.is_running && status.overdue_replicas.empty()) return "running";
  if (status.is_overdue) return "OVERDUE";
  if (!status.failed_runs.empty()) return "FAILED";
  if (has_replica_behind(status)) return "BEHIND";
  if (has_low_disk(status)) return "DISK_LOW";
  if (status.was_cut_short || status.lacks_report || !status.last->incomplete_reason.empty())
    return "incomplete";
  if (open_gaps(status) > 0) return "gaps";
  if (unchecked_urls(status) > 0 || status.last->counts.stored == 0) return "unchecked";
  if (status.undelivered + status.alerts_waiting + status.alerts_given_up > 0) return "unsent";
  return status.known_gaps > 0 ? "known_gaps" : "ok";
}

}  // namespace sitekeep::cli
