#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "common/base/spool.hpp"
#include "storage/derived/derived.hpp"
#include "storage/derived/row_store.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

/// The crawler's notes on each URL's last version, with a stamp of its WARC and its file as they
/// were when they were last read.
class KnownVersions {
 public:
  /// Against silent rot, each version is due to be read once in this many crawls.
  static constexpr std::uint64_t kCrawlsPerCheck = 7;

  struct Known {
    std::string notes;
    bool is_untouched = false;  ///< Its record and its file are as they were, and are not due.
  };

  /// Links that were read with another `keeps_session_ids` are not found.
  KnownVersions(Derived derived, bool keeps_session_ids);

  // Any thread may call these two, with a stored entry.
  [[nodiscard]] std::optional<Known> find(const ManifestEntry& version) const;
  /// Looks at no file but the store.
  [[nodiscard]] std::optional<std::string> notes_on(const ManifestEntry& version) const;

  /// For a version whose record and file were written or read tonight. Throws StorageError.
  void add(const ManifestEntry& version, std::string_view notes);
  /// Publishes those that are new, once all files are in place. Throws StorageError.
  void save();

 private:
  [[nodiscard]] std::string warc_of(const ManifestEntry& version) const;
  /// It is zero if either file is missing. The WARC counts as it was when this crawl first asked.
  [[nodiscard]] std::uint64_t joint_stamp(const std::string& warc, const std::string& path) const;
  [[nodiscard]] std::uint64_t crawls() const;

  Derived derived_;
  std::string reader_;
  mutable RowStore links_{derived_, Derived::Part::links};
  mutable RowStore notes_{derived_, Derived::Part::notes};
  mutable std::once_flag has_counted_;
  mutable std::uint64_t crawls_ = 0;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::uint64_t> warc_stamps_;
  Spool added_{derived_.snapshot().archive().tmp()};
};

}  // namespace sitekeep::storage
