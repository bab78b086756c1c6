#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "common/base/timestamp.hpp"
#include "common/formats/warc_writer.hpp"
#include "crawler/import/attempt.hpp"
#include "crawler/rules/settings.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::ingest {

/// What an input holds, in the archive's own terms.
struct Collected {
  /// Each answer for each URL, in the input's order. `fetched_at` is empty where it is unknown.
  std::vector<storage::ManifestEntry> entries;
  /// Bytes that are kept, but not as any URL's content. They have no `report_path` yet.
  std::vector<storage::LegacyEntry> unadopted;
  /// Whatever the input says of itself: seeds, software, operator, dates, warnings.
  storage::CaptureInfo info;
};

/// What all readers write to: the one WARC of an import, and its Collected. Not thread-safe.
class Collector {
 public:
  /// The WARC is that of capture `id` in `staging`. The arguments must outlive the collector.
  /// `progress` is called for each record, and may throw to abort.
  Collector(const storage::Archive& staging, const std::string& id, const crawl::Settings& settings,
            const Progress& progress);

  Collected collected;

  [[nodiscard]] const storage::Snapshot& staging() const { return staging_; }
  [[nodiscard]] Spool new_spool() const { return Spool{staging_.archive().root()}; }
  /// The address under which a crawl would record it. Nothing unless it is http or https.
  [[nodiscard]] std::optional<web::Url> address(std::string_view written) const;
  /// `time` as a manifest has it; empty, with a warning, if it lies in the future.
  [[nodiscard]] std::string date(std::optional<Timestamp> time);
  void warn(const std::string& sentence);

  /// Fills in any missing id and date, and the payload's digest.
  storage::RecordLocation append(RecordDraft draft);

  /// The entry for a response with this head and still encoded body, as a crawl would make it.
  /// `cut` is a phrase if the body is known to be partial.
  [[nodiscard]] storage::ManifestEntry describe(const web::Url& url, const std::string& time,
                                                const HeaderFields& head, const Spool& body,
                                                std::string_view cut = {}) const;
  /// The entry for a status that is known without its response.
  [[nodiscard]] storage::ManifestEntry describe_status(const web::Url& url, const std::string& time,
                                                       int status, std::string_view location) const;

  /// Adds a file that has no real headers, as a `resource` record.
  storage::ManifestEntry& add_file(const web::Url& url, const std::string& time,
                                   std::string_view content_type, const Spool& bytes);
  /// Adds a URL whose content cannot be had, as a gap.
  void add_gap(const web::Url& url, const std::string& time, Reason reason,
               std::string_view phrase);
  /// Keeps bytes that are not adopted. `file` gives the path, reason, message and any URL.
  void add_unadopted(storage::LegacyEntry file, const Spool& bytes);
  /// The same for a stored entry's bytes, which have a record already.
  [[nodiscard]] static storage::LegacyEntry as_unadopted(const storage::ManifestEntry& entry,
                                                         Reason reason, std::string message);

  void sync() { warc_.sync(); }
  [[nodiscard]] std::uint64_t records() const { return records_; }

 private:
  storage::Snapshot staging_;
  std::string file_;
  const crawl::Settings& settings_;
  const Progress& progress_;
  WarcWriter warc_;
  std::uint64_t records_ = 0;
};

/// A head's field under another name, since it describes bytes that are not the ones kept.
void retire_field(std::string& head, std::string_view lowered_name);

}  // namespace sitekeep::ingest
