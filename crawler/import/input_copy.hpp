#pragma once

#include <filesystem>

#include "common/base/error.hpp"
#include "common/base/progress.hpp"
#include "crawler/import/attempt.hpp"

namespace sitekeep::ingest {

/// Calls `read`, whose failure is the input's.
template <typename Read>
auto reading_input(const Read& read) {
  try {
    return read();
  } catch (const DamageError&) {
    throw BadInput{Step::complete,
                   "the ZIP has no directory at its end: it is cut short or damaged"};
  } catch (const StorageError& error) {
    throw BadInput{Step::copy, error.what()};
  }
}

/// Copies a file, so that what is checked is what is imported. `facts` has its name, and gains its
/// size, its SHA-256 and the captures in `archive` that were imported from a start of it. Throws
/// BadInput if it cannot be read, else StorageError.
void copy_input(const storage::Snapshot& snapshot, const std::filesystem::path& path,
                const std::filesystem::path& copy, storage::ImportFacts& facts,
                const Progress& progress);

}  // namespace sitekeep::ingest
