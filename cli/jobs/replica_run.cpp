#include "cli/jobs/replica_run.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "cli/output/quoting.hpp"
#include "common/base/text.hpp"
#include "storage/record/retention.hpp"

namespace sitekeep::cli {

Exit exit_of(const storage::Replication& replication) {
  if (!replication.down.empty()) return Exit::try_later;
  return replication.problems.empty() ? Exit::done : Exit::gaps;
}

nlohmann::ordered_json replication_json(const storage::Replication& replication) {
  return {{"outcome", replication.outcome()},
          {"destination", replication.destination},
          {"sent", replication.sent},
          {"files", replication.files},
          {"removed", replication.removed},
          {"mended", replication.mended},
          {"problems", replication.problems},
          {"notes", replication.notes},
          {"down", replication.down.empty() ? nlohmann::ordered_json{}
                                            : nlohmann::ordered_json(replication.down)},
          {"exit", static_cast<int>(exit_of(replication))}};
}

std::vector<std::string> replication_lines(const storage::Replication& replication) {
  auto lines = replication.notes;
  if (replication.read_back > 0)
    lines.push_back(fmt::format("Read back {} from the replica without finding damage in {}.",
                                format_count(replication.read_back, "file"),
                                replication.read_back > 1 ? "them" : "it"));
  for (const auto& path : replication.mended)
    lines.push_back(path + " was damaged or missing in the replica, and is sent again.");
  lines.insert(lines.end(), replication.problems.begin(), replication.problems.end());
  if (!replication.down.empty())
    lines.push_back(fmt::format("{} is down: {}", replication.destination, replication.down));
  lines.push_back(fmt::format(
      "The replica at {} is {}up to date: {} sent ({}), {} deleted.", replication.destination,
      exit_of(replication) == Exit::done ? "" : "NOT ", format_count(replication.files, "file"),
      format_size(replication.sent), format_count(replication.removed)));
  return lines;
}

void print_replication(const storage::Replication& replication) {
  for (const auto& line : replication_lines(replication)) print_line(line);
}

std::optional<std::string> missing_period_warning(
    const storage::Archive& archive, const std::optional<CalendarPeriod>& lock_period) {
  if (!lock_period || lock_period->empty()) return std::nullopt;
  const auto ledger = storage::Ledger::read_abridged(archive.root());
  if (storage::InForce{ledger}.retention != nullptr) return std::nullopt;
  return fmt::format(
      "No retention period is set. `retain-for` only locks files on S3, so here it keeps nothing. "
      "To set a "
      "period, run: sitekeep retain --for '{}' --reason TEXT --archive {}",
      storage::period_in_words({lock_period->months, lock_period->days}),
      shell_word(archive.root().string()));
}

}  // namespace sitekeep::cli
