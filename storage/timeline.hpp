#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "storage/archive.hpp"
#include "storage/manifest.hpp"

namespace sitekeep::storage {

/// A capture's line for a URL that it stored, or found gone, moved or forbidden.
struct Sighting {
  const CaptureInfo* capture = nullptr;
  ManifestEntry entry;
  /// When the server said so. For a reused file of unknown age, when the capture began; for an
  /// imported one, empty.
  std::string time;
};

/// Reads an archive's history from captures/ alone, by binary search in each manifest. It needs no
/// catalog and no lock, and writes nothing. Not thread-safe.
class Timeline {
 public:
  /// `archive` must outlive the timeline. Throws StorageError if its format is newer than ours.
  explicit Timeline(const Archive& archive);

  /// The finished captures, oldest first; an import stands at its original date. One whose
  /// capture.json is damaged has no `digest`, and only its id and start.
  [[nodiscard]] const std::vector<CaptureInfo>& captures() const { return captures_; }

  /// The import of the same file after it had grown, or an empty text.
  [[nodiscard]] std::string superseded_by(const CaptureInfo& capture) const;

  /// The path of a capture's file, once it has matched capture.json. Throws DamageError.
  std::filesystem::path checked_file(const CaptureInfo& capture, const std::string& name);

  /// The capture's own line for the URL: its plain GET, or a route's DOM. Unproven without
  /// checked_file(). Throws DamageError.
  [[nodiscard]] std::optional<ManifestEntry> find(const CaptureInfo& capture,
                                                  std::string_view url) const;

  /// In the order of their times, without a reused copy of bytes that were fetched before. The
  /// newest manifest is checked, and each one whose answer differs from the one before. A damaged
  /// capture is passed over, and joins damaged().
  [[nodiscard]] std::vector<Sighting> sightings(std::string_view url);

  [[nodiscard]] const std::set<std::string>& damaged() const { return damaged_; }

  /// The captures whose `previous` is not the digest of the one written before them.
  [[nodiscard]] const std::set<std::string>& breaks() const { return breaks_; }

  /// Whether neither damage nor a break has been met so far.
  [[nodiscard]] bool is_whole() const { return damaged_.empty() && breaks_.empty(); }

 private:
  const Archive& archive_;
  std::vector<CaptureInfo> captures_;
  std::set<std::filesystem::path> checked_;
  std::set<std::string> damaged_;
  std::set<std::string> breaks_;
};

}  // namespace sitekeep::storage
