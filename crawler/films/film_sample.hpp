#pragma once

#include <string>
#include <vector>

#include "storage/record/stored_film.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Spares a quiet night a film whose server answers no request with 304. A few segments are
/// fetched, and if they are as before, the others are carried over from the last capture.
///
/// Captions and keys are always asked for. A carried segment has the source `carried`, and the
/// capture warns. One that was replaced may go unnoticed until its turn comes, which is within 30
/// days. A film is downloaded each night if its segments have new addresses each night, or if a
/// track is one file on a server without validators.
class FilmSample {
 public:
  /// Is empty unless the film was whole last time, and every playlist has the same bytes. The
  /// references must outlive the object.
  FilmSample(const storage::ManifestEntry& playlist, const storage::StoredFilm& film,
             storage::HistoryIndex& past);

  /// Of each track: the first two files, the last, and the one that was fetched longest ago.
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

  /// Call it once files() are settled. Gives the segments that need no request. Those are none if a
  /// sample has other bytes or validators than before, or was confirmed by a 304.
  [[nodiscard]] std::vector<std::string> vouched_for() const;

 private:
  void add_track(const content::FilmTrack& track);

  const storage::StoredFilm& film_;
  storage::HistoryIndex& past_;
  std::vector<std::string> files_;
  std::vector<std::string> others_;
};

}  // namespace sitekeep::crawl
