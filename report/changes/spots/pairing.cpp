#include "report/changes/spots/pairing.hpp"

#include <array>
#include <bit>

#include "common/base/text.hpp"
#include "common/web/url/tokens.hpp"

namespace sitekeep::report {
namespace {

/// Each step aligns what the one before has left.
enum class Step { texts, values, forms, columns, kinds, done };

class SpotPairer {
 public:
  SpotPairer(Outline& before, Outline& after, const std::function<bool(Fingerprint)>& is_shuffled)
      : before_{before.spots, columns_of(before)},
        after_{after.spots, columns_of(after)},
        is_shuffled_{is_shuffled} {}

  std::vector<SpotPair> run() {
    align({0, before_.spots.size()}, {0, after_.spots.size()}, Step::texts);
    return std::move(pairs_);
  }

 private:
  struct Page {
    std::vector<Spot>& spots;
    std::vector<Fingerprint> columns;
  };
  struct Stretch {
    std::size_t begin;
    std::size_t end;
  };
  struct Keys {
    std::vector<std::size_t> spots;
    std::vector<std::array<char, sizeof(std::uint64_t)>> bytes;

    [[nodiscard]] Tokens tokens() const {
      Tokens tokens;
      for (const auto& key : bytes) tokens.emplace_back(key.data(), key.size());
      return tokens;
    }
  };

  [[nodiscard]] Fingerprint key_of(const Spot& spot, Fingerprint column, Step step) const {
    if (step == Step::columns || is_shuffled_(column)) return column;
    if (step == Step::forms) return column.with(wording_of(words_of(spot)).form);
    const auto kind = Fingerprint{}.with(static_cast<std::uint64_t>(spot.kind));
    if (spot.is_text()) return step == Step::kinds ? kind : kind.with(words_of(spot));
    if (step == Step::kinds) return kind.with(spot.lead);
    return kind.with(spot.lead).with(spot.is_address() ? web::masked_address(spot.value)
                                                       : spot.value);
  }

  [[nodiscard]] Keys keys_of(const Page& page, Stretch stretch, Step step) const {
    Keys keys;
    for (auto i = stretch.begin; i < stretch.end; ++i) {
      const auto& spot = page.spots[i];
      // A bare number is as likely to be the one from the next row as its own.
      const bool is_figure = spot.is_text() && !spot.value.empty() && !has_letter(spot.value);
      if (step == Step::texts && (!spot.is_text() || is_figure)) continue;
      auto key = key_of(spot, page.columns[i], step);
      if (step == Step::values && is_figure) key = key.with(page.columns[i].value());
      keys.spots.push_back(i);
      keys.bytes.push_back(std::bit_cast<std::array<char, sizeof(std::uint64_t)>>(key.value()));
    }
    return keys;
  }

  /// Whether the two have the same columns, so that each spot's place is plain to see.
  [[nodiscard]] bool have_same_columns(Stretch was, Stretch now) const {
    if (was.end - was.begin != now.end - now.begin) return false;
    for (std::size_t i = 0; i < was.end - was.begin; ++i) {
      if (before_.columns[was.begin + i].value() != after_.columns[now.begin + i].value())
        return false;
    }
    return true;
  }

  void align(Stretch was, Stretch now, Step step) {
    constexpr std::size_t kMostInRow = 12;
    if (step == Step::done || was.begin == was.end || now.begin == now.end) {
      for (auto i = was.begin; i < was.end; ++i)
        pairs_.push_back({&before_.spots[i], nullptr, before_.columns[i]});
      for (auto i = now.begin; i < now.end; ++i)
        pairs_.push_back({nullptr, &after_.spots[i], after_.columns[i]});
      return;
    }
    if (step == Step::values && was.end - was.begin <= kMostInRow && have_same_columns(was, now)) {
      while (was.begin < was.end) add_pair(was.begin++, now.begin++);
      return;
    }
    const auto next = static_cast<Step>(static_cast<int>(step) + 1);
    const auto old_keys = keys_of(before_, was, step);
    const auto new_keys = keys_of(after_, now, step);
    for (const auto& [old_key, new_key] : common_places(old_keys, new_keys)) {
      const auto [old_spot, new_spot] = std::pair{old_keys.spots[old_key], new_keys.spots[new_key]};
      align({was.begin, old_spot}, {now.begin, new_spot}, next);
      add_pair(old_spot, new_spot);
      was.begin = old_spot + 1;
      now.begin = new_spot + 1;
    }
    align(was, now, next);
  }

  Aligner::Places common_places(const Keys& was, const Keys& now) {
    if (was.bytes != now.bytes) return aligner_.common_places(was.tokens(), now.tokens());
    Aligner::Places places;
    for (std::size_t i = 0; i < was.bytes.size(); ++i) places.emplace_back(i, i);
    return places;
  }

  void add_pair(std::size_t was, std::size_t now) {
    pairs_.push_back({&before_.spots[was], &after_.spots[now], after_.columns[now]});
  }

  Page before_;
  Page after_;
  const std::function<bool(Fingerprint)>& is_shuffled_;
  Aligner aligner_;
  std::vector<SpotPair> pairs_;
};

}  // namespace

std::string_view words_of(const Spot& spot) { return trim(spot.value); }

bool SpotPair::differs() const { return !is_whole() || words_of(*before) != words_of(*after); }

std::vector<SpotPair> pair_spots(Outline& before, Outline& after,
                                 const std::function<bool(Fingerprint)>& is_shuffled) {
  return SpotPairer{before, after, is_shuffled}.run();
}

}  // namespace sitekeep::report
