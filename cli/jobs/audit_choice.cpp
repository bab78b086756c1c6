#include "cli/jobs/audit_choice.hpp"

#include <algorithm>
#include <tuple>

#include "cli/jobs/site_status.hpp"
#include "cli/options/history_choice.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/checks/catalog_check.hpp"

namespace sitekeep::cli {
namespace {

report::AuditedArchive open_audited(const SiteStatus& status) {
  report::AuditedArchive archive{
      .path = status.archive, .error = status.error, .verified_at = status.verified_at};
  for (const auto& [note, is_behind] : status.replicas)
    archive.replicas.push_back({note, is_behind});
  try {
    // `status` gives up on an archive whose last capture is damaged, and an audit does not.
    if (!status.error.empty() && !storage::looks_like_archive(status.archive)) return archive;
    const storage::Archive layout{status.archive};
    // Before the snapshot, so that neither a witness nor the catalog is ever ahead of it.
    archive.witnesses = report::read_ledger_witnesses(layout);
    for (const auto& [id, link] : storage::read_catalog_facts(storage::Snapshot{layout}).captures)
      archive.remembered[id] = link.digest;
    const storage::Snapshot snapshot{layout};
    std::ignore = snapshot.captures();
    archive.snapshot = snapshot;
  } catch (const std::runtime_error& error) {
    archive.error = error.what();
  }
  return archive;
}

}  // namespace

report::AuditRequest audit_request(const AuditChoice& arguments, const CommandTable& commands) {
  if (arguments.overdue_after < std::chrono::minutes{10})
    throw std::invalid_argument{"--overdue-after is under ten minutes; give its unit, as in 36h"};
  for (const auto& folder : arguments.folders) {
    if (std::error_code absent; !folder.empty() && !std::filesystem::exists(folder, absent))
      throw std::invalid_argument{folder + " does not exist"};
  }
  report::AuditRequest request{
      .now = current_time(),
      .overdue_after = std::chrono::floor<std::chrono::seconds>(arguments.overdue_after)};
  std::tie(request.from, request.to) = period_of(arguments.from, arguments.to);
  if (request.from > format_time(request.now))
    throw std::invalid_argument{"--from lies in the future, so there is nothing to audit yet"};
  if (request.to.empty()) request.to = format_time(request.now);
  for (const auto& status : read_statuses(arguments.folders, arguments.overdue_after, commands))
    request.archives.push_back(open_audited(status));
  if (std::ranges::none_of(request.archives,
                           [](const auto& each) { return each.snapshot.has_value(); }))
    throw std::runtime_error{request.archives.front().error};
  return request;
}

}  // namespace sitekeep::cli
