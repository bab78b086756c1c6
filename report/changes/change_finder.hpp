#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "common/base/progress.hpp"
#include "report/changes/comparer.hpp"
#include "report/changes/ignoring/rule_judge.hpp"
#include "report/changes/rendered_pages.hpp"
#include "report/changes/survey.hpp"

namespace sitekeep::report {

/// Finds every URL in which a capture differs from a baseline. What the ledger's rules in force
/// explain is marked as ignored.
class ChangeFinder {
 public:
  struct Found {
    Change change;
    std::optional<Version> after;  ///< Set where the bytes differ, unless only the look does.
    bool damaged = false;          ///< Whether a version could not be read.
    std::set<std::string> reported_places;  ///< Of a change that only varies.
  };

  /// The references must outlive the finder. `known_cosmetic` has the URLs whose served versions
  /// need not be compared again.
  ChangeFinder(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
               const storage::VaryingPlaces& varying, Baseline baseline, Listing listing,
               std::unordered_set<std::string> known_cosmetic = {});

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

  [[nodiscard]] Pending pending_of(const PageLines& lines) const;
  void note_rename(Change& change, const storage::ManifestEntry& now) const;
  void settle(Pending& pending);
  void apply_rules(Pending& pending);
  void settle_look(Pending& pending);

  storage::Snapshot snapshot_;
  Baseline baseline_;
  Listing listing_;
  std::unordered_set<std::string> known_cosmetic_;
  Survey survey_;
  Comparer comparer_;
  RuleJudge judge_;
};

}  // namespace sitekeep::report
