#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>

#include "crawler/rules/scope.hpp"
#include "crawler/rules/settings.hpp"
#include "crawler/rules/views.hpp"
#include "storage/catalog/frontier.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::crawl {

[[nodiscard]] Reason reason_for(Verdict refusal);

inline constexpr int kMaxRedirects = 20;

/// Puts URLs into the frontier: as pending if scope and limits allow, else as skipped with the
/// reason. What ends up there does not depend on the order in which pages arrive.
///
/// Links outside the scope are listed as skipped. Links to pages of unrelated sites are listed only
/// if a seed has no other links. Each hop of a redirect is checked like a link, and a chain stops
/// after kMaxRedirects hops.
class Admission {
 public:
  /// Where a link was found.
  struct Lead {
    std::string via;
    int depth = 0;  ///< The link's own.
    int hops = 0;
    std::string charset;
    bool echoing = false;  ///< `via` repeats the folders above it, in its bytes or its links.
    std::span<const web::Link> beside;  ///< All links of `via`.
    std::string setter;                 ///< See FrontierItem.
    bool has_own_cookies = false;       ///< The way to it has set others than a seed does.
    bool second_hand = false;           ///< See FrontierItem.
  };

  /// `on_pending` is told the origin of each URL that becomes pending, and `on_withdrawn` gets each
  /// item whose line is about to be dropped. All must outlive the object.
  Admission(const Settings& settings, const Scope& scope, const Views& views,
            const storage::Snapshot& snapshot, storage::Frontier& frontier,
            std::function<void(const std::string&)> on_pending,
            std::function<void(const storage::FrontierItem&)> on_withdrawn);

  /// Offers a link to the scope. If it passes, it is wanted as the verdict says, or as `wants`. A
  /// view is left out. A page is held if it needs a trial, or if a way with fewer cookies may yet
  /// be found.
  void offer(const web::Link& link, const Lead& lead, unsigned wants = 0);
  /// Wants a URL whatever the scope says. The limits still apply.
  void want_url(const web::Url& url, unsigned wants, const Lead& lead);
  /// Lists a URL without fetching it, unless it is wanted already.
  void list(const web::Url& url, const storage::ManifestEntry& entry, const Lead& lead);

  /// Settles a URL. If it has become wanted for more since `item` was read, it is pending again.
  void settle(const storage::FrontierItem& item, const storage::Settlement& settlement);

  /// Makes a held URL pending, as the limits allow, with any `further_wants`.
  void release(const storage::FrontierItem& item, unsigned further_wants);

  /// Has a settled URL fetched again.
  void fetch_again(storage::FrontierItem item);

 private:
  struct Known {
    std::string via;
    unsigned wants;
    int depth;
    bool second_hand;
  };

  /// `refusal` gives the entry that says why the URL is not fetched, or nothing.
  template <typename WhyNot>
  void enter(const web::Url& url, unsigned wants, const Lead& lead, const WhyNot& refusal,
             bool may_hold = false);
  void revisit_if_needed(const storage::FrontierItem& done, storage::FrontierItem& now);
  [[nodiscard]] std::optional<storage::ManifestEntry> past_limit(const web::Url& url,
                                                                 unsigned wants,
                                                                 const Lead& lead) const;

  const Settings& settings_;
  const Scope& scope_;
  const Views& views_;
  const storage::Snapshot& snapshot_;
  storage::Frontier& frontier_;
  std::function<void(const std::string&)> on_pending_;
  std::function<void(const storage::FrontierItem&)> on_withdrawn_;
  std::uint64_t wanted_;
  int year_;
  /// Spares the catalog most lookups. Emptied when full.
  std::unordered_map<std::string, Known> known_;
};

}  // namespace sitekeep::crawl
