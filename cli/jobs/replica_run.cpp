#include "cli/jobs/replica_run.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {

Exit exit_of(const report::Replication& replication) {
  if (!replication.down.empty()) return Exit::try_later;
  return replication.problems.empty() ? Exit::done : Exit::gaps;
}

nlohmann::ordered_json replication_json(const report::Replication& replication) {
  return {{"outcome", replication.outcome()},
          {"destination", replication.destination},
          {"sent", replication.sent},
          {"files", replication.files},
          {"removed", replication.removed},
          {"mended", replication.mended},
          {"problems", replication.problems},
          {"down", replication.down.empty() ? nlohmann::ordered_json{}
                                            : nlohmann::ordered_json(replication.down)},
          {"exit", static_cast<int>(exit_of(replication))}};
}

void print_replication(const report::Replication& replication) {
  for (const auto& path : replication.mended)
    print_line(path + " was damaged in the replica, and is sent again.");
  for (const auto& problem : replication.problems) print_line(problem);
  if (!replication.down.empty())
    print_line(fmt::format("{} is down: {}", replication.destination, replication.down));
  print_line(fmt::format("The replica at {} is {}up to date: {} sent ({}), {} deleted.",
                         replication.destination, exit_of(replication) == Exit::done ? "" : "NOT ",
                         format_count(replication.files, "file"), format_size(replication.sent),
                         format_count(replication.removed)));
}

}  // namespace sitekeep::cli
