#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "storage/writer/outbox.hpp"

namespace sitekeep::storage {

/// The report of one capture in one format, which may have been packed several times.
struct WaitingReport {
  std::string capture_id;
  std::string format;
  std::string capture_digest;                ///< Empty if the archive has lost that capture.json.
  std::vector<std::filesystem::path> files;  ///< By their numbers. None if all were removed.
};

/// What has not been settled at the outbox's destination, by name, failures included. A report that
/// is signed or stamped after a lesser one was settled waits under a name of its own. Only a file
/// that may be such a one is opened.
[[nodiscard]] std::map<std::string, WaitingReport> find_backlog(const Snapshot& snapshot,
                                                                const OutboxListing& outbox);

}  // namespace sitekeep::storage
