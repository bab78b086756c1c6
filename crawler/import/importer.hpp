#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "common/base/progress.hpp"
#include "crawler/import/attempt.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::ingest {

struct ImportSettings {
  std::string operator_name;
  bool keep_session_ids = false;
  bool despite_erasure = false;  ///< Takes an input that may hold what was erased.
  std::uint64_t max_decoded_size = 2'000'000'000;
  /// What `verify` finds wrong with one of our own reports or WACZs, or an empty text.
  std::function<std::string(const std::filesystem::path&)> check_report;
  /// Called often, and may throw to abort.
  Progress progress;
};

/// Imports a file or folder, which it only reads, and records the attempt in imports/. A bad input
/// gives a failed attempt, and changes nothing else. Takes the archive's lock. Throws ArchiveBusy,
/// StorageError if our own machine fails, or std::invalid_argument if there is no such input.
Attempt import_path(const storage::Archive& archive, const std::filesystem::path& given,
                    const ImportSettings& settings);

/// Absolute, and without a closing slash: the path as an Attempt has it.
[[nodiscard]] std::filesystem::path input_path(const std::filesystem::path& path);

}  // namespace sitekeep::ingest
