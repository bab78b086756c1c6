#pragma once

#include <filesystem>
#include <functional>
#include <utility>

#include <string_view>
#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

// `erase` and `verify --repair` delete every part. `expire` keeps the links and texts of the newest
// crawl and the index of the remaining captures, and rewrites those files so that no free page
// keeps what has expired. A replica has no derived/.
//
// Links are computed again when a version, the crawl's settings or sitekeep changes. Texts and the
// search index are computed again when sitekeep changes and, for PDFs, when pdftotext does.

/// Everything that can be computed again from the captures, as one snapshot may use it. It lies in
/// the archive's derived/, and this class alone knows which files are there. Deleting any of them
/// changes no result.
///
/// Writer::derived() gives one. Any thread may call.
class Derived {
 public:
  /// Each is one SQLite file.
  enum class Part {
    links,   ///< Of KnownVersions.
    texts,   ///< What documents say.
    notes,   ///< From one night to the next. They hold nothing of the site but digests.
    search,  ///< The SearchIndex.
  };
  enum class Forget { what_expired, everything };

  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  /// Whether forget() reaches this file, whose path is relative to the archive.
  [[nodiscard]] static bool owns(std::string_view path);
  /// The file need not exist.
  [[nodiscard]] std::filesystem::path path_of(Part part) const;

  /// Calls `write`, which may create or change a part, unless the archive is a replica or is
  /// read-only, or a removal is under way or has happened since the snapshot. Returns whether it
  /// did. It never waits. A removal waits for `write`, which must therefore be quick.
  bool publish(const std::function<void()>& write) const;
  /// Deletes a part that is damaged or out of date, if publish() allows that.
  void discard(Part part) const;

 private:
  friend class Writer;
  using Gate = std::function<bool(const std::function<void()>&)>;

  Derived(Snapshot snapshot, Gate gate) : snapshot_{std::move(snapshot)}, gate_{std::move(gate)} {}

  /// Afterwards no file holds a byte that was derived from what the snapshot lacks. A part that
  /// cannot be cleaned is deleted. Throws StorageError only if that fails too.
  void forget(Forget what) const;
  /// Deletes the stores that sitekeep kept before derived/. What it cannot delete is left for
  /// forget() to name.
  static void remove_former_stores(const Archive& archive);

  Snapshot snapshot_;
  Gate gate_;
};

}  // namespace sitekeep::storage
