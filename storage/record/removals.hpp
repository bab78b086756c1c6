#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>

#include "storage/record/capture_info.hpp"
#include "storage/record/change.hpp"
#include "storage/record/held_secret.hpp"
#include "storage/record/ledger.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

/// In a kept folder: a line for each record that an expiry has moved, with its old place and its
/// new offset.
inline constexpr std::string_view kMovedFile = "moved.txt";

/// What the ledger has taken from the captures. Their lists still name all that was captured, so
/// a Snapshot passes what it reads through apply(). Any thread may call.
class Removals {
 public:
  /// Without `captures`, as in a report, it knows of no moved record.
  explicit Removals(Ledger ledger = {}, const std::filesystem::path& captures = {});
  Removals(const Removals&) = delete;
  Removals& operator=(const Removals&) = delete;

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  /// The number of the newest entry that removed something, or 0.
  [[nodiscard]] std::uint64_t newest() const { return newest_; }

  /// An erased line becomes one that is skipped, with Reason::erased, or that of its redacted copy.
  void apply(ManifestEntry& entry) const;
  /// An erased file loses its `report_path` and its `record`.
  void apply(LegacyEntry& file) const;
  /// A `before` that is erased or has expired goes, and `message` says so. A redacted one is
  /// replaced by its copy.
  void apply(Change& change) const;
  /// `files` gets today's digests; an expired capture has none.
  void apply(CaptureInfo& info) const;

  // Each of these three gives the entry that did it, or null.
  [[nodiscard]] const LedgerEntry* expiry_of(const std::string& capture_id) const;
  [[nodiscard]] const LedgerEntry* erasure_of(const RecordLocation& record) const;
  /// Of every version of a URL, which is then never captured again. A fragment does not count.
  [[nodiscard]] const LedgerEntry* erasure_of_url(std::string_view url) const;

  /// Where the record lies today that the manifests place at `record`.
  [[nodiscard]] RecordLocation place_of(const RecordLocation& record) const;
  /// The same for each moved record, by its old place.
  [[nodiscard]] const std::unordered_map<std::string, RecordLocation>& moved() const {
    return moved_;
  }

  /// What a file below captures/ should hold today, if it once had `sha256`.
  [[nodiscard]] std::string digest_now(const std::string& path, std::string sha256) const;
  /// Today's digest of each file in a kept folder, by its path below captures/.
  [[nodiscard]] std::map<std::string, std::string> kept_files() const;

 private:
  using Entries = std::unordered_map<std::string, const LedgerEntry*>;

  void read_moved(const std::filesystem::path& captures, const std::string& path);

  Ledger ledger_;
  std::uint64_t newest_ = 0;
  Entries expired_;
  Entries erased_;
  Entries barred_;
  std::multimap<std::string, const Rewrite*> rewrites_;
  std::unordered_map<std::string, RecordLocation> moved_;
};

/// Whether the line stands for a version that is erased, with no copy.
[[nodiscard]] inline bool is_erased(const ManifestEntry& entry) {
  return entry.reason == Reason::erased && entry.state != State::stored;
}
/// Whether the line stands for a version of which nothing may be shown.
[[nodiscard]] inline bool is_erased_or_withheld(const ManifestEntry& entry) {
  return is_erased(entry) || is_withheld(entry);
}
[[nodiscard]] bool is_redacted(const ManifestEntry& entry);
/// Whether the copy was made at the capture, and not by an erasure.
[[nodiscard]] bool is_redacted_for_secret(const ManifestEntry& entry);
/// Whether the line is shown otherwise than it was captured, because of a secret.
[[nodiscard]] inline bool hides_secret(const ManifestEntry& entry) {
  return is_redacted_for_secret(entry) || is_withheld(entry) || has_redacted_address(entry);
}
/// Whether the line's `message` tells why it does not give what the site sent.
[[nodiscard]] inline bool is_removed_or_redacted(const ManifestEntry& entry) {
  return is_erased_or_withheld(entry) || is_redacted(entry);
}
/// Where the redacted copy of the file at `path` lies: ".redacted" comes before the extension,
/// which is ".txt" for the text of a document.
[[nodiscard]] std::string redacted_path(const std::string& path, bool is_extracted);

}  // namespace sitekeep::storage
