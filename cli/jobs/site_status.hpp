#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/options/command.hpp"
#include "common/base/timestamp.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/usage/disks.hpp"
#include "storage/usage/forecast.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::cli {

struct ReplicaStatus {
  storage::ReplicaNote note;
  bool is_behind = false;  ///< It lacks a capture or an entry, is damaged, or its last run failed.
};

/// How one archive stands.
struct SiteStatus {
  std::filesystem::path archive;
  std::optional<storage::CaptureInfo> last;  ///< The newest finished capture that is no import.
  Timestamp started_at;                      ///< Of `last`.
  std::chrono::seconds age{0};
  std::uint64_t known_gaps = 0;       ///< Among the gaps of `last`.
  std::uint64_t known_unchecked = 0;  ///< Those of them that are also among its unchecked URLs.
  /// Also if `last` lies as far in the future. `last` goes by the chain, and not by the clock.
  bool is_overdue = true;
  bool is_running = false;  ///< Then it is not overdue.
  /// A capture began after `last`, and is neither running nor finished.
  bool was_cut_short = false;
  /// `last` is stored, but its run ended before the report was packed, as on a full disk.
  bool lacks_report = false;
  std::uint64_t destinations = 0;
  std::vector<std::string> lagging;  ///< The destinations that lack a report.
  std::uint64_t undelivered = 0;     ///< Reports that some destination lacks.
  std::uint64_t dead_letters = 0;    ///< Those of them that were given up somewhere.
  std::uint64_t alerts_waiting = 0;
  std::uint64_t alerts_given_up = 0;
  std::vector<storage::LedgerEntry> failed_runs;       ///< Since the last capture.
  std::vector<storage::LedgerEntry> explained_nights;  ///< Those after the last capture's day.
  std::optional<storage::action::Retain> retention;
  bool settings_name_retention = false;  ///< A capture records that as `retention`.
  std::filesystem::path
      settings_with_replica;  ///< The site's settings file, if it names a replica.
  std::vector<std::string> holds;
  /// The erasures that a hold cut short, if it was released after the last erasure.
  std::set<std::uint64_t> erasures_owed;
  std::string verified_at;
  std::vector<ReplicaStatus> replicas;  ///< One that only the settings name has no note's `path`.
  /// The destinations of those that are damaged, or have been behind for longer than a capture may
  /// be late. That leaves time for a copy that is running, or that comes with the next capture.
  std::vector<std::string> overdue_replicas;
  std::optional<storage::Usage> usage;  ///< Nothing for a large archive that no capture measured.
  storage::Forecast forecast;
  std::shared_ptr<const storage::Disk> disk;  ///< The same object for all that share it, or null.
  std::string damage;                         ///< What is known to be wrong with it.
  std::string error;  ///< Why the archive cannot be read; it is then overdue.
};

/// Of each archive that is one of `folders`, lies directly in one, or is named by a settings
/// file there, sorted by path. Reads one capture.json of each, and takes no lock. Throws
/// std::invalid_argument if there is no archive.
[[nodiscard]] std::vector<SiteStatus> read_statuses(const std::vector<std::string>& folders,
                                                    std::chrono::milliseconds overdue_after,
                                                    const CommandTable& commands);

/// The settings file among `folders`, or in one of them, that names the archive, or an empty path.
[[nodiscard]] std::filesystem::path settings_of(const std::filesystem::path& archive,
                                                const std::vector<std::string>& folders,
                                                const CommandTable& commands);

[[nodiscard]] bool has_replica_behind(const SiteStatus& status);
[[nodiscard]] bool has_low_disk(const SiteStatus& status);

/// Each of their disks once.
[[nodiscard]] std::vector<const storage::Disk*> disks_in(const std::vector<SiteStatus>& statuses);

/// The URLs of which the last capture did not ask the site, though they are known, apart
/// from its known gaps.
[[nodiscard]] std::uint64_t unchecked_urls(const SiteStatus& status);

/// The last capture's gaps that nobody has acknowledged.
[[nodiscard]] std::uint64_t open_gaps(const SiteStatus& status);

/// As "ok" or "OVERDUE".
[[nodiscard]] std::string_view state_word(const SiteStatus& status);

}  // namespace sitekeep::cli
