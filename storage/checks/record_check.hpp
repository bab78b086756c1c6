#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

/// Ends the message of a problem that is no damage, and that no backup mends.
inline constexpr std::string_view kEraseAgain =
    "Run `sitekeep erase` for that address again, and then `sitekeep verify`";

/// Checks the files of one capture after another, oldest first. Each record is unpacked once,
/// however many revisits rest on it. Memory grows with the versions, not with the captures.
class RecordCheck {
 public:
  /// The arguments must outlive the check.
  RecordCheck(const Snapshot& snapshot, ArchiveVerdict& verdict, const Progress& progress)
      : snapshot_{snapshot}, verdict_{verdict}, progress_{progress} {}

  /// Adds to the verdict's problems, losses and foreign files. Returns whether the capture's
  /// manifest is as it was written.
  bool check(const CaptureInfo& capture);

  /// A record that has been shown to hold these bytes.
  [[nodiscard]] std::optional<RecordLocation> holder_of(const std::string& sha256) const;

 private:
  /// What a manifest expects of a record. `sha256` is empty if that is not its content.
  struct Use {
    RecordLocation location;
    std::string url;
    std::string sha256;
  };

  void check_erasures(const CaptureInfo& capture, const std::vector<Use>& uses);
  void check_root(const CaptureInfo& capture);
  std::set<std::string> check_files(const CaptureInfo& capture);
  std::vector<Use> read_uses(const CaptureInfo& capture, const std::set<std::string>& sound) const;
  /// Returns whether it named any damage.
  bool check_warc(const std::string& file, const std::vector<Use>& uses);
  void account_for(const Use& use, const std::string& capture);

  const Snapshot& snapshot_;
  ArchiveVerdict& verdict_;
  const Progress& progress_;
  std::unordered_map<std::string, bool> whole_;  ///< By location and digest.
  std::unordered_map<std::string, RecordLocation> holders_;
  std::unordered_map<std::string, std::size_t> losses_;  ///< Indexes into the verdict's.
};

/// The SHA-256 of the content of each record in the folder's WARCs, up to the first that is cut or
/// damaged. It stands in for a manifest that is not written yet, or cannot be trusted.
[[nodiscard]] std::set<std::string> content_digests(const std::filesystem::path& folder);

}  // namespace sitekeep::storage
