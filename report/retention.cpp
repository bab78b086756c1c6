#include "report/retention.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "report/pack.hpp"
#include "report/verify.hpp"
#include "storage/error.hpp"

namespace sitekeep::report {
namespace {

/// Every reason to keep an old report of ours is asked here.
std::optional<std::string> reason_to_keep(const Packed& report, const std::function<void()>& tick) {
  if (!verify_report(report.path, {}, [&](std::uint64_t) { tick(); }).problems.empty()) {
    return "it is no longer as it was packed";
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
  auto ids = archive.finished_ids();
  std::erase_if(ids, [&](const auto& id) { return names.find(id) == std::string::npos; });
  return ids;
}

}  // namespace

std::vector<std::string> remove_old_reports(const storage::Archive& archive, std::size_t keep,
                                            const std::function<void()>& tick) {
  std::vector<Packed> reports;
  for (const auto& id : ids_with_reports(archive)) {
    tick();
    try {
      std::ranges::move(find_reports(archive, id), std::back_inserter(reports));
    } catch (const storage::DamageError&) {
      continue;  // The report may be the last good copy of that capture.
    }
  }
  reports.resize(reports.size() - std::min(keep, reports.size()));

  std::vector<std::string> kept;
  for (const auto& report : reports) {
    std::optional<std::string> reason;
    try {
      reason = reason_to_keep(report, tick);
    } catch (const storage::StorageError& error) {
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
