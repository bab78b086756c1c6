#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "cli/jobs/site_status.hpp"
#include "report/words/words.hpp"
#include "storage/usage/disks.hpp"

namespace sitekeep::cli {

/// Sentences on the archive's size, its growth, and its size at the end of the retention period.
/// They say which of those is not known, and why.
[[nodiscard]] std::string size_in_words(const SiteStatus& status, const report::Words& words);

/// Sentences on the disk's free room and how long that lasts, and what to do if it is low.
[[nodiscard]] std::string disk_in_words(const storage::Disk& disk, const report::Words& words);

[[nodiscard]] nlohmann::ordered_json disk_json(const storage::Disk& disk);

}  // namespace sitekeep::cli
