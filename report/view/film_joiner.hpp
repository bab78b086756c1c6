#pragma once

#include <filesystem>
#include <stdexcept>

#include "common/base/file.hpp"
#include "common/base/progress.hpp"
#include "storage/record/stored_film.hpp"

namespace sitekeep::report {

/// The message is a phrase that says why.
struct FilmNotJoined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Empty if PATH has none.
[[nodiscard]] std::filesystem::path find_ffmpeg();

/// Makes one MP4 of the film's picture and its first track of sound, without encoding them again.
/// ffmpeg reads only files that are written for it in a new folder below `parent`, under our names.
/// It may use only the `file` protocol and the formats of segments, and has no network where we can
/// take that away. The result has no name. Throws FilmNotJoined, DamageError or StorageError.
[[nodiscard]] File join_film(storage::StoredFilm& film, const std::filesystem::path& parent,
                             const Progress& progress = {});

}  // namespace sitekeep::report
