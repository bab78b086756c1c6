#include "report/pages/entry_facts.hpp"

#include <fmt/format.h>

#include "report/contents/entry_kinds.hpp"

namespace sitekeep::report {

std::string left_out_key(const storage::ManifestEntry& entry) {
  if (entry.gap || entry.state == storage::State::stored || is_own_try(entry) || entry.film_part)
    return {};
  return fmt::format("why_{}{}", to_string(entry.reason),
                     entry.reason == Reason::http_status ? std::to_string(entry.status) : "");
}

std::string found_on(const PageWriter& writer, const storage::ManifestEntry& entry) {
  constexpr int kLongestChain = 32;
  const auto* reached = &entry;
  for (int hop = 0; hop < kLongestChain; ++hop) {
    const auto number = writer.find(reached->via);
    const auto* before = number ? &writer.contents.entries[*number] : nullptr;
    if (before == nullptr || before->state != storage::State::redirect || before->via.empty())
      break;
    reached = before;
  }
  return reached->via;
}

}  // namespace sitekeep::report
