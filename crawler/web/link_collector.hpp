#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "crawler/web/link.hpp"

namespace sitekeep::web {

/// Resolves the references of one body into canonical links, each URL and kind once.
///
/// A long base URL makes every short reference long. So that time and memory stay linear, the
/// addresses may add up to 64 MiB plus 16 times the body; later ones are dropped, as problem()
/// says.
class LinkCollector {
 public:
  LinkCollector(std::size_t body_bytes, bool keep_session_ids);

  /// Ignores an empty reference, and any that gives no http or https URL.
  void add(std::string_view reference, const Url& base, LinkKind kind,
           std::string_view charset = "UTF-8");
  /// Counts other work on addresses against the limit. False once that is passed.
  [[nodiscard]] bool spend(std::size_t bytes);

  /// A sentence, or empty.
  [[nodiscard]] std::string problem() const;
  [[nodiscard]] std::vector<Link> take() && { return std::move(links_); }

 private:
  std::size_t budget_;
  bool keep_session_ids_;
  std::vector<Link> links_;
  std::array<std::unordered_set<std::string>, 4> seen_;  ///< By kind.
};

}  // namespace sitekeep::web
