#include "common/web/links/link_collector.hpp"

#include <fmt/format.h>

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {

LinkCollector::LinkCollector(std::size_t body_bytes, bool keep_session_ids)
    : budget_{(std::size_t{64} << 20U) + 16 * body_bytes}, keep_session_ids_{keep_session_ids} {}

void LinkCollector::add(std::string_view reference, const Url& base, LinkKind kind,
                        std::string_view charset, bool nofollow) {
  constexpr std::size_t kLongestAddress = std::size_t{2} << 20U;  // As in Chromium.
  if (reference.size() > kLongestAddress) {
    if (!ascii::starts_with(reference, "data:")) problem_ = "an address in it is longer than 2 MiB";
    return;
  }
  if (links_.size() == kMaxLinks) {
    note_too_many();
    return;
  }
  if (ascii::trim(reference).empty() || !spend(base.href().size() + reference.size())) return;
  auto resolved = Url::parse(reference, &base, charset);
  if (!resolved) return;
  links_.push_back({std::move(*resolved).canonical(keep_session_ids_), kind, nofollow});
  if (!seen_.insert(links_.size() - 1).second) links_.pop_back();
}

bool LinkCollector::spend(std::size_t bytes) {
  budget_ -= std::min(budget_, bytes);
  return budget_ > 0;
}

std::string LinkCollector::problem() const {
  if (budget_ > 0) return problem_;
  return fmt::format("the links are too long in total; only the first {} were read", links_.size());
}

}  // namespace sitekeep::web
