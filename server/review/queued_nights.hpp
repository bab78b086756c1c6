#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "report/changes/reviewing/night_queue.hpp"

namespace sitekeep::server {

/// The rows of one capture. They point into the snapshot that they were read by.
struct QueuedNight {
  const storage::CaptureInfo* capture = nullptr;
  std::shared_ptr<const report::NightQueue> owner;
  std::vector<report::QueueRow> rows;

  /// The row that has this URL among its pages, and that URL's line. Null if there is none.
  [[nodiscard]] std::pair<const report::QueueRow*, const report::Change*> find(
      const std::string& url) const;
};

/// One site's review queue. It remembers what it has read and compared, so that a verdict does not
/// make it read every capture again. Any thread may call.
class QueuedNights {
 public:
  struct All {
    std::vector<QueuedNight> nights;  ///< The newest first.
    std::size_t unreadable = 0;       ///< Captures whose changes are not known.
  };

  struct Waiting {
    std::size_t changes = 0;   ///< The open rows of the captures that were looked at.
    std::size_t captures = 0;  ///< How many those were.
    bool has_older = false;    ///< Whether any capture was not looked at.
    bool is_damaged = false;
  };

  /// Looks only at the newest captures, and only as far back as the abridged ledger has all
  /// reviews, so that the cost does not grow with the archive.
  [[nodiscard]] Waiting waiting(const storage::Snapshot& snapshot, const Progress& progress);
  [[nodiscard]] All all(const storage::Snapshot& snapshot, const Progress& progress);
  /// `capture` must be of the snapshot. Throws DamageError.
  [[nodiscard]] QueuedNight night(const storage::Snapshot& snapshot,
                                  const storage::CaptureInfo& capture, const Progress& progress);

 private:
  /// Locks the mutex, and forgets all if the snapshot has other removals than the last one had.
  [[nodiscard]] std::unique_lock<std::mutex> lock_for(const storage::Snapshot& snapshot);
  [[nodiscard]] QueuedNight read(const storage::Snapshot& snapshot,
                                 const storage::CaptureInfo& capture,
                                 const report::Reviews& reviews, const Progress& progress);

  std::mutex mutex_;
  std::string last_removal_;
  std::map<std::string, std::shared_ptr<report::NightQueue>> nights_;  ///< By the capture's digest.
};

}  // namespace sitekeep::server
