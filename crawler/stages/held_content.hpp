#pragma once

#include <set>
#include <string>
#include <vector>

#include "crawler/rules/holdings.hpp"
#include "crawler/stages/examiner.hpp"

namespace sitekeep::crawl {

/// Keeps Holdings up to date with the running capture. It reads each stored answer once, and none
/// before the first question, so a site without queries pays nothing.
class HeldContent {
 public:
  /// The arguments must outlive the object.
  HeldContent(storage::Frontier& frontier, const Examiner& examiner)
      : frontier_{frontier}, examiner_{examiner} {}

  /// Tells of an answer that is about to be stored.
  void note(const storage::ManifestEntry& entry);
  [[nodiscard]] Holdings& holdings();

  /// Reads the files that are stored under the same path with fewer parameters, of which this one
  /// may be another order. Returns whether there are any.
  bool read_simpler_files(const storage::ManifestEntry& file);

  /// Empty if the entry is too large or damaged. Any thread may call.
  [[nodiscard]] Blocks read(const storage::ManifestEntry& entry) const;

 private:
  storage::Frontier& frontier_;
  const Examiner& examiner_;
  bool has_begun_ = false;
  std::vector<storage::ManifestEntry> unread_;
  std::set<std::string> files_read_;
  Holdings holdings_;
};

}  // namespace sitekeep::crawl
