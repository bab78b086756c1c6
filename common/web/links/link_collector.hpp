#pragma once

#include <memory_resource>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "common/web/links/link.hpp"

namespace sitekeep::web {

/// Resolves the references of one body into canonical links, each URL and kind once.
///
/// A long base URL makes every short reference long. So that time and memory stay linear, the
/// addresses may add up to 64 MiB plus 16 times the body; later ones are dropped, as problem()
/// says.
class LinkCollector {
 public:
  LinkCollector(std::size_t body_bytes, bool keep_session_ids);

  /// Spares copies, if about this many references will come.
  void expect(std::size_t count) { seen_.reserve(seen_.size() + count); }
  /// Ignores an empty reference, and any that gives no http or https URL.
  void add(std::string_view reference, const Url& base, LinkKind kind,
           std::string_view charset = "UTF-8", bool nofollow = false);
  /// Counts other work on addresses against the limit. False once that is passed.
  [[nodiscard]] bool spend(std::size_t bytes);

  void note_too_many() { problem_ = "it has more than 1,000,000 links; the others were not read"; }

  /// A sentence, or empty.
  [[nodiscard]] std::string problem() const;
  [[nodiscard]] std::vector<Link> take() && { return std::move(links_); }

 private:
  /// Hashes and compares places in `links` by what stands there.
  struct ByLink {
    const std::vector<Link>& links;

    std::size_t operator()(std::size_t place) const {
      return std::hash<std::string>{}(links[place].url.href());
    }
    bool operator()(std::size_t a, std::size_t b) const {
      return links[a].kind == links[b].kind && links[a].url == links[b].url;
    }
  };

  std::size_t budget_;
  bool keep_session_ids_;
  std::string problem_;
  std::vector<Link> links_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_set<std::size_t, ByLink, ByLink> seen_{0, {links_}, {links_}, &arena_};
};

}  // namespace sitekeep::web
