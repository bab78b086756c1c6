#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace sitekeep::crawl {

/// Decides which of the URLs that wait for a trial are fetched next, and when to stop. It goes by
/// whole rounds, so the order in which answers arrive makes no difference. No I/O.
///
/// A *derived* URL is a view of a view. Their patterns multiply without end, so all those of one
/// path share one allowance, which each find renews.
///
/// URLs with the same parameter names and the same path, apart from its numbers, are a *pattern*. A
/// URL is derived if only pages that added nothing link to it, or if it combines parameters that
/// are known singly, as two filters do. Fetching stops once so many URLs in a row have added
/// nothing:
/// - 100 of one pattern, so a smaller pattern is fetched whole.
/// - 40 derived ones of one path, whatever their patterns. So a calendar that can only be paged
///   through ends after 40 empty pages, on every night.
/// - 4 derived ones of one path, once 200 derived URLs in a row have added nothing on the whole
///   site.
///
/// Addresses with fewer parameters go first, and derived ones last. Each night begins with the URLs
/// that were never fetched, and goes on with those that have waited longest, so that all have their
/// turn. The manifest keeps that time in `downloaded_at`.
class Sampling {
 public:
  struct Candidate {
    std::string url;
    bool is_derived = false;
  };

  /// Those that have waited longest go first. `last_fetched` is a time, or empty for never.
  void add(const Candidate& candidate, const std::string& last_fetched);
  /// What became of a URL that was fetched.
  void note(const Candidate& candidate, bool added_something);
  /// The next round, simplest addresses first. It is empty if no more are worth fetching.
  [[nodiscard]] std::vector<Candidate> draw();
  /// Gives up the URLs that still wait, each with the number of those like it that were fetched in
  /// a row and added nothing.
  void give_up(const std::function<void(const std::string& url, std::size_t run)>& visit);

 private:
  /// The fetches since the last round that had a find.
  struct Run {
    void end_round();

    std::size_t length = 0;
    std::size_t finds = 0;
    bool has_new_find = false;
  };
  struct Lot;
  struct Path {
    Run run;  ///< Of its derived URLs.
    std::vector<Lot*> stopped;
  };
  /// The URLs of one pattern, derived or not.
  struct Lot {
    std::string pattern;
    bool is_derived = false;
    Path* path = nullptr;
    std::set<std::tuple<std::string, std::size_t, std::string>> waiting;  ///< Time, hash and URL.
    Run run;
    bool is_queued = false;
  };
  /// Whether it is derived, its turn, its longest wait, its complexity, and its pattern.
  using Place = std::tuple<bool, std::size_t, std::string, std::size_t, std::string>;

  Lot& lot_of(const Candidate& candidate);
  void end_round();
  void queue(Lot& lot);
  [[nodiscard]] std::size_t allowance_of(const Path& path) const;

  std::map<std::pair<bool, std::string>, Lot> lots_;
  std::map<std::string, Path, std::less<>> paths_;
  Run derived_;  ///< On all paths.
  std::map<Place, Lot*> queue_;
  std::set<Lot*> touched_;  ///< Since the last round.
};

/// Lower for an address that a visitor would call plainer. Turning a page counts for little, so
/// that a list's own pages are stored, and not its other orders.
[[nodiscard]] std::size_t complexity_of(std::string_view url);

}  // namespace sitekeep::crawl
