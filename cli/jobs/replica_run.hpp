#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/options/command.hpp"
#include "storage/replica/replicate.hpp"

namespace sitekeep::cli {

[[nodiscard]] Exit exit_of(const storage::Replication& replication);
[[nodiscard]] nlohmann::ordered_json replication_json(const storage::Replication& replication);
/// For people. The last one says whether the replica is up to date.
[[nodiscard]] std::vector<std::string> replication_lines(const storage::Replication& replication);
void print_replication(const storage::Replication& replication);

/// For `--retain-for`, where no store takes it as a lock: a sentence if the archive has no period.
[[nodiscard]] std::optional<std::string> missing_period_warning(
    const storage::Archive& archive, const std::optional<CalendarPeriod>& lock_period);

}  // namespace sitekeep::cli
