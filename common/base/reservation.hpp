#pragma once

#include <filesystem>
#include <optional>

#include "common/base/file.hpp"

namespace sitekeep {

/// The claim to a new result's name while the result is being written. It is a locked file,
/// ".<name in lower case>.part", in the result's folder, so every process that exports there sees
/// it. The result is written into that file, and commit() renames it.
///
/// Without commit() the file is removed; if the process dies, the next reservation in that folder
/// clears it. Throws StorageError.
class Reservation {
 public:
  /// What to do if the name is taken.
  enum class IfTaken {
    renumber,   ///< "name (1).zip", "name (2).zip", ignoring letter case.
    refuse,     ///< Throw.
    overwrite,  ///< Replace a regular file, at commit(). Throw if another export is writing it.
  };

  /// Creates the folder if need be.
  Reservation(const std::filesystem::path& wanted, IfTaken if_taken);
  ~Reservation();
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  /// Empty at first, and not in append mode.
  [[nodiscard]] File& file() { return *part_; }

  /// Syncs the file and gives it its name, which is returned as an absolute path. The rule for a
  /// taken name holds at this moment too.
  std::filesystem::path commit();

 private:
  /// Sets path_ to the first name that nobody has, and returns its locked file.
  [[nodiscard]] File reserve_free_name();
  void check_chosen_name() const;

  std::filesystem::path wanted_;
  IfTaken if_taken_;
  std::filesystem::path path_;
  std::optional<File> part_;
};

/// Whether `name` is `wanted`, or what renumbering makes of it.
[[nodiscard]] bool is_numbered_name(const std::filesystem::path& name,
                                    const std::filesystem::path& wanted);

}  // namespace sitekeep
