#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/record/database.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

/// A URL that the unfinished capture has met.
struct FrontierItem {
  std::int64_t id = 0;
  std::string url;
  std::string origin;
  std::string via;
  unsigned wants = 0;  ///< Why the crawler wants it, as bits that it defines.
  int depth = 0;       ///< Links followed from a seed.
  int hops = 0;        ///< Redirects followed in a row.
  std::string referrer_charset;
  /// Its place in the queue; 0 once it is settled.
  std::int64_t turn = 0;
  bool sets_cookie = false;
  /// Its manifest line, or null. A pending item has one if only its links are to be read again.
  std::shared_ptr<const ManifestEntry> line;
  std::string setter;  ///< The last URL on the way to it that changed the visitor's cookies.
  /// Every link to it stands on a page that added nothing. Its column is named `nofollow`.
  bool second_hand = false;

  [[nodiscard]] bool pending() const { return turn > 0; }
  /// It waits until nothing is pending.
  [[nodiscard]] bool held() const { return turn == 0 && !line; }
  /// A copy of what `line` points to. Throws DamageError if that is null.
  [[nodiscard]] ManifestEntry entry() const;
};

/// How a URL ended.
struct Settlement {
  const ManifestEntry& entry;
  std::uint64_t warc_end = 0;  ///< The WARC's size once it held this URL's records.
  bool sets_cookie = false;
  std::string dead_letter;  ///< A line for dead-letters.jsonl, or empty.
};

/// The unfinished capture's URLs, in the catalog. Nothing is durable until the catalog commits.
class Frontier {
 public:
  using Visit = std::function<void(const FrontierItem&)>;

  /// `catalog` must outlive the frontier.
  explicit Frontier(Database& catalog);

  [[nodiscard]] std::optional<FrontierItem> find(std::string_view url);

  /// `id` must be that of an item.
  [[nodiscard]] FrontierItem at(std::int64_t id);

  /// Adds a URL as pending, and sets its `id` and `turn`.
  void add(FrontierItem& item);
  /// Saves `via`, `wants`, `depth`, `setter` and `second_hand`.
  void update(const FrontierItem& item);
  /// Makes a URL pending again, behind all others, with the `hops`, `line` and `setter` that it now
  /// has.
  void requeue(FrontierItem& item);
  void hold(const FrontierItem& item);
  /// Ends a URL's wait, and refreshes `wants` and `depth`, which may have changed meanwhile.
  void settle(FrontierItem& item, const Settlement& settlement);

  /// The first `count` pending URLs of an origin that have a later turn than `after`.
  [[nodiscard]] std::vector<FrontierItem> pending(std::string_view origin, std::int64_t after,
                                                  std::int64_t count);
  /// The first `count` URLs, in their bytewise order, that were held since they were last taken
  /// from this object. They stay held.
  [[nodiscard]] std::vector<FrontierItem> take_held(std::int64_t count);
  /// The first `count` stored URLs that are `bare`, or that with a query.
  [[nodiscard]] std::vector<FrontierItem> stored_at(const std::string& bare, std::int64_t count);
  [[nodiscard]] std::vector<std::string> pending_origins();
  [[nodiscard]] std::uint64_t count_pending();
  /// The URLs that have any of these `wants`.
  [[nodiscard]] std::uint64_t count_wanted(unsigned wants);

  /// Visits the URLs settled in this state. `visit` may change the frontier.
  void each_settled(State state, const Visit& visit);
  /// Visits all URLs in their bytewise order, with any dead letter. `visit` must change nothing.
  void each_sorted(const std::function<void(const FrontierItem&, std::string_view)>& visit);

  /// Makes the URLs whose records lie past `warc_size` pending again.
  void forget_beyond(std::uint64_t warc_size);

  /// An origin's robots.txt, and the URL that it came from after redirects.
  void save_robots(std::string_view origin, std::string_view url, std::string_view text);
  void each_robots(const std::function<void(std::string_view origin, std::string_view url,
                                            std::string_view text)>& visit);

  /// Adds to what is known of an origin.
  void note_host(const std::string& origin, const std::string& address,
                 const std::vector<std::string>& certificates);
  /// As lines of kMoreHostsFile, in the order in which they were met.
  void each_host(const std::function<void(std::string_view)>& visit);

  /// The times before which a server wants a URL, or a whole origin, left alone. They outlive
  /// clear().
  using Waits = std::map<std::string, std::string>;
  void save_wait(std::string_view address, std::string_view until);
  /// Those that have not passed.
  [[nodiscard]] Waits waits();
  /// Whether any wait has lasted into the last 30 days.
  [[nodiscard]] bool has_waited();

  void clear();

 private:
  Database& catalog_;
  std::int64_t last_turn_;
  bool has_taken_held_ = false;
  std::string last_noted_host_;
};

}  // namespace sitekeep::storage
