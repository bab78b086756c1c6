#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "storage/derived/row_store.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// The reports that earlier nights packed and read back, and that nobody has written to since. It
/// lies in derived/, and only spares opening them again. Paths are relative to the archive.
class SoundReports {
 public:
  struct Hold {
    std::uint64_t entry = 0;
    std::string keeper;
  };

  explicit SoundReports(const storage::Snapshot& snapshot);

  [[nodiscard]] bool has(const std::string& path) const;
  /// A report in reports/ that has just been read back.
  void add(const std::filesystem::path& report);

  /// The hold that was last found to keep the file, sound or not. It may have been released since.
  [[nodiscard]] std::optional<Hold> hold_on(const std::string& path) const;
  void note_hold(const std::string& path, Hold hold);

  /// Forgets the files that have gone or changed.
  void save();

 private:
  struct Known {
    std::uint64_t stamp = 0;
    bool is_sound = false;
    Hold hold;
  };

  [[nodiscard]] std::uint64_t stamp_now(const std::string& path) const;

  storage::Derived derived_;
  storage::RowStore notes_{derived_, storage::Derived::Part::notes};
  std::map<std::string, Known> known_;
};

}  // namespace sitekeep::report
