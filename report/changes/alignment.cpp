#include "report/changes/alignment.hpp"

// dtl 1.20 assigns to a member in `void enableTrivial() const`, which Clang 19 refuses to parse.
// This moves that `const` to a return type.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-qualifiers"
// clang-format off
#define enableTrivial() neverDefined(); auto enableTrivial() -> void
// clang-format on
#include <dtl/dtl.hpp>
#undef enableTrivial
#pragma GCC diagnostic pop

#include <algorithm>
#include <unordered_map>

#include "common/web/text/ascii.hpp"

namespace sitekeep::report {
namespace {

/// Calls everything equal once its steps are spent, which makes dtl finish at once.
struct MeteredEquality {
  std::int64_t* steps = nullptr;

  bool impl(std::size_t a, std::size_t b) const { return --*steps < 0 || a == b; }
};

/// The tokens that also occur in the other text: only they can be aligned.
struct SharedTokens {
  std::vector<std::size_t> ids;
  std::vector<std::size_t> places;
};

std::pair<SharedTokens, SharedTokens> shared_tokens(const Tokens& before, const Tokens& after) {
  std::unordered_map<std::string_view, std::size_t> ids;
  for (std::size_t i = 0; i < before.size(); ++i) ids.try_emplace(before[i], i);
  std::vector<bool> shared(before.size());
  std::pair<SharedTokens, SharedTokens> result;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const auto found = ids.find(after[i]);
    if (found == ids.end()) continue;
    shared[found->second] = true;
    result.second.ids.push_back(found->second);
    result.second.places.push_back(i);
  }
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto id = ids.at(before[i]);
    if (!shared[id]) continue;
    result.first.ids.push_back(id);
    result.first.places.push_back(i);
  }
  return result;
}

}  // namespace

Aligner::Places Aligner::common_places(const Tokens& before, const Tokens& after) {
  const auto [old_shared, new_shared] = shared_tokens(before, after);
  Places places;
  if (old_shared.ids.empty()) return places;
  // dtl keeps 24 bytes for each step that finds no match.
  const auto allowed = std::min<std::int64_t>(steps_, 1'500'000) + 2 * std::ssize(before);
  auto steps = allowed;
  dtl::Diff<std::size_t, std::vector<std::size_t>, MeteredEquality> diff{
      old_shared.ids, new_shared.ids, MeteredEquality{&steps}};
  diff.compose();
  steps_ = std::max<std::int64_t>(0, steps_ - (allowed - steps));
  if (steps < 0) {
    has_given_up_ = true;
    return places;
  }
  std::size_t old_index = 0;
  std::size_t new_index = 0;
  for (const auto& edit : diff.getSes().getSequence()) {
    const auto type = edit.second.type;
    if (type == dtl::SES_COMMON) {
      places.emplace_back(old_shared.places[old_index], new_shared.places[new_index]);
    }
    if (type != dtl::SES_ADD) ++old_index;
    if (type != dtl::SES_DELETE) ++new_index;
  }
  return places;
}

Tokens lines_of(std::string_view text) {
  Tokens lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, web::ascii::find(text, '\n') + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

}  // namespace sitekeep::report
