#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/base/progress.hpp"
#include "report/changes/comparer.hpp"
#include "storage/record/latest.hpp"

namespace sitekeep::report {

/// What a capture is compared with. Called only from the thread that runs the ChangeFinder.
struct Baseline {
  std::string capture;  ///< The newest capture in it; empty if there is none.
  std::function<std::optional<storage::Latest>(const std::string& url)> find;
  /// In the order of the URLs.
  std::function<void(const std::function<void(const storage::Latest&)>&)> each;
};

/// A capture's manifest, in the order of the URLs. It is read twice.
struct Listing {
  std::function<void(const std::function<void(const storage::ManifestEntry&)>&)> each;
  bool complete = true;  ///< Whether the crawl ran to its end.
};

/// Finds every URL in which a capture differs from a baseline.
class ChangeFinder {
 public:
  struct Found {
    Change change;
    std::optional<Version> after;  ///< Set where the bytes differ, unless only the look does.
    bool damaged = false;          ///< Whether a version could not be read.
  };

  /// `archive` must outlive the finder.
  ChangeFinder(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
               Baseline baseline, Listing listing);

  /// Calls `emit` in the order of the URLs, on this thread. Content is compared on all cores.
  /// Call once.
  void run(const std::function<void(const Found&)>& emit, const Progress& progress);

 private:
  struct Pending {
    Found found;
    std::optional<storage::Latest> known;
    /// The page as served, which decides if its DOMs say the same.
    std::unique_ptr<Pending> served;
    std::optional<Change> new_look;  ///< If the screenshots' bytes differ.
    Version screenshot;
  };

  void survey(const Progress& progress);
  void note_rename(Change& change, const storage::ManifestEntry& now) const;
  void settle(Pending& pending);
  void settle_look(Pending& pending);

  Baseline baseline_;
  Listing listing_;
  std::vector<Change> not_met_;
  // Of the files that are no pages: digests by URL, and a URL by digest and query-less address.
  std::unordered_map<std::string, std::string> digests_before_;
  std::unordered_map<std::string, std::string> digests_after_;
  std::unordered_map<std::string, std::string> linked_before_;
  std::unordered_map<std::string, std::string> linked_after_;
  Comparer comparer_;
};

}  // namespace sitekeep::report
