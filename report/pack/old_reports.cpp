#include "report/pack/old_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "report/contents/backlog.hpp"
#include "report/contents/contents.hpp"
#include "report/contents/report_names.hpp"
#include "report/pack/pack.hpp"
#include "report/verify/verify.hpp"
#include "storage/custody/retention.hpp"
#include "storage/record/history.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/writer/outbox.hpp"

namespace sitekeep::report {
namespace {

bool can_be_packed_again(const storage::Archive& archive, const Verdict& report,
                         const Progress& progress) {
  try {
    const auto& id = report.capture_id;
    const auto contents = read_contents(archive, id, archive.read_info(id), progress);
    const auto is_only_in_report = [&](const Change& change) {
      if (change.before_path.empty() || contents.earlier.has(change)) return false;
      const auto path = std::string{kPayloadFolder} + change.before_path;
      return std::ranges::count(report.unavailable, path) == 0;
    };
    if (std::ranges::any_of(contents.changes, is_only_in_report)) return false;
    const auto& entries = contents.entries;
    // An unchanged file lies in an earlier capture, which read_contents has not checked.
    for_each_parallel(entries.size(), [&](std::size_t index) {
      const auto& entry = entries[index];
      if (entry.state != storage::State::stored || !entry.original) return;
      read_record(archive, *entry.original, [&](std::string_view) { progress.advance(); });
    });
    return true;
  } catch (const DamageError&) {
    return false;
  }
}

/// Every reason to keep an old report of ours is asked here.
std::optional<std::string> reason_to_keep(const storage::Archive& archive, const Packed& report,
                                          const Progress& progress) {
  const auto name = parse_report_name(report.path.filename().native());
  const storage::Ledger ledger =
      storage::Ledger::read(archive.root());  // A hold does not wait for a capture.
  if (!ledger.damage.empty()) return "the ledger is damaged, and may have placed a hold";
  if (const auto holds =
          storage::InForce{ledger}.holds_on(archive.read_info(name.value().capture_id));
      !holds.empty())
    return fmt::format("it is under the hold \"{}\"", holds.front()->name);
  for (const auto& outbox : storage::list_outboxes(archive)) {
    const auto holds_it = [&](const auto& waiting) {
      return std::ranges::count(waiting.second.files, report.path) > 0;
    };
    if (std::ranges::none_of(find_backlog(archive, outbox), holds_it)) continue;
    return fmt::format("it awaits delivery to {} (to give that destination up, remove {})",
                       outbox.destination, outbox.folder.string());
  }
  const auto verdict = verify_report(report.path, {}, progress);
  if (!verdict.problems.empty()) return "it is no longer as it was packed";
  if (!can_be_packed_again(archive, verdict, progress)) {
    return "a record that it was packed from is damaged, so it may be the last good copy";
  }
  return std::nullopt;
}

/// The ids that occur in the names in reports/, oldest first.
std::vector<std::string> ids_with_reports(const storage::Archive& archive) {
  std::string names;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator{archive.reports(), absent}) {
    names += file.path().filename().string() + "/";
  }
  std::vector<std::string> ids;
  for (const storage::History history{archive}; const auto* capture : history.chain()) {
    if (names.find(capture->id) != std::string::npos) ids.push_back(capture->id);
  }
  return ids;
}

}  // namespace

std::vector<std::string> remove_old_reports(const storage::Archive& archive, std::size_t keep,
                                            const std::vector<std::filesystem::path>& spared,
                                            const Progress& progress) {
  std::vector<Packed> reports;
  for (const auto& id : ids_with_reports(archive)) {
    progress.advance();
    try {
      std::ranges::move(find_reports(archive, id), std::back_inserter(reports));
    } catch (const DamageError&) {
      continue;  // The report may be the last good copy of that capture.
    }
  }
  reports.resize(reports.size() - std::min(keep, reports.size()));

  std::vector<std::string> kept;
  for (const auto& report : reports) {
    if (std::ranges::count(spared, report.path.filename()) > 0) continue;
    std::optional<std::string> reason;
    try {
      reason = reason_to_keep(archive, report, progress);
    } catch (const StorageError& error) {
      reason = error.what();
    }
    if (std::error_code error; !reason && !remove(report.path, error) && error) {
      reason = error.message();
    }
    if (reason)
      kept.push_back(fmt::format("{} is not removed: {}.", report.path.string(), *reason));
  }
  return kept;
}

}  // namespace sitekeep::report
