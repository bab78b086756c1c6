#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/render/crawl_parts.hpp"

namespace sitekeep::crawl {

[[nodiscard]] std::string short_digest(std::string_view text);

/// The stored pages that load the same scripts, and the choice of samples among them. The choice
/// does not depend on the order in which the pages came.
class PageKind {
 public:
  /// `name` is a ScriptUse's `kind`.
  explicit PageKind(std::string name) : name_{std::move(name)} {}

  /// `id` is the page's in the frontier.
  void add(std::int64_t id, const std::string& url, const std::set<std::string>& slots);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return pages_.size(); }
  [[nodiscard]] bool has(const storage::FrontierItem& page) const;
  [[nodiscard]] std::vector<std::int64_t> ids() const;

  /// Up to `count` pages that are not among `opened`, from the page number `start` on, in a circle.
  [[nodiscard]] std::vector<std::int64_t> in_turn(std::size_t start, std::size_t count,
                                                  const std::set<std::int64_t>& opened) const;

  /// Reads the kind's scripts, if pages have come since the last call.
  void study(const CrawlParts& crawl);
  /// Changes with the kind's name and with the bytes of its scripts. Needs study().
  [[nodiscard]] const std::string& version() const { return version_; }
  /// A page for each slot that the scripts name, by a digest of that slot and the version.
  [[nodiscard]] const std::map<std::string, std::int64_t>& slots() const { return named_slots_; }

 private:
  /// A digest of its address, and its id.
  using Page = std::pair<std::uint64_t, std::int64_t>;

  std::string name_;
  std::set<Page> pages_;
  std::map<std::string, Page> slots_;  ///< The first page with each.
  std::size_t studied_ = 0;
  std::string version_;
  std::map<std::string, std::int64_t> named_slots_;
};

}  // namespace sitekeep::crawl
