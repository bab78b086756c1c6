#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "storage/record/archive.hpp"

namespace sitekeep::ingest {

/// Decides when each file or folder that a sender puts into a folder is ready to import. It only
/// looks: it neither waits nor imports, and changes nothing there.
///
/// A dot file is ignored, and so is a name that ends in .part, .partial, .filepart, .tmp, .temp,
/// .crdownload or .open. An input is the same if its size and modification time are. A NAME.done
/// counts only if it is no older than NAME.
///
/// A writer may stall for longer than the checks take. If it stopped within a record, the file is
/// refused, and is taken when it has grown. If it stopped between two records, the first part looks
/// complete and is imported. The grown file is then imported again, and supersedes it.
class DropFolder {
 public:
  /// An input is ready once it is the same on `checks` checks in a row. What the archive's
  /// imports/ has seen as it is now is never ready again.
  DropFolder(std::filesystem::path folder, const storage::Archive& archive, std::int64_t checks);

  /// One check of everything. Returns what is ready, sorted by name.
  [[nodiscard]] std::vector<std::filesystem::path> check();
  /// What has got a NAME.done since the last call. This is cheap, and counts as no check.
  [[nodiscard]] std::vector<std::filesystem::path> announced();
  /// What the last check found neither ready nor tried.
  [[nodiscard]] std::vector<std::filesystem::path> waiting() const;

  /// False if it has changed since it was found ready, as while another was being imported.
  [[nodiscard]] bool is_still_ready(const std::filesystem::path& input) const;
  /// The input is left alone until its stamp is another.
  void note_tried(const std::filesystem::path& input, const std::string& stamp);

 private:
  struct Watched {
    std::string stamp;
    std::int64_t equal_checks = 0;
  };

  [[nodiscard]] std::vector<std::filesystem::path> inputs() const;

  std::filesystem::path folder_;
  std::filesystem::path archive_;
  std::int64_t checks_;
  std::map<std::filesystem::path, Watched> watched_;
  std::set<std::string> tried_;  ///< Stamps, each of which covers its path.
  std::map<std::filesystem::path, std::filesystem::file_time_type> markers_;
};

}  // namespace sitekeep::ingest
