#include "report/changes/noise/places.hpp"

#include <algorithm>
#include <ranges>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kShortestColumn = 3;

/// The host, the first folder, the depth and the names of the parameters. The last part of the path
/// counts if it has a number, or if `is_list` is set.
Fingerprint kind_of_address(const std::string& url, bool is_list) {
  const auto parts = split(trim(web::without_query(url), "/"), '/');
  constexpr std::size_t kHost = 2;
  auto kind = Fingerprint{}.with(parts.size());
  for (std::size_t i = kHost; i < parts.size(); ++i) {
    const auto wording = wording_of(parts[i]);
    const bool is_last = i + 1 == parts.size();
    if (i == kHost || is_list || (is_last ? !wording.figures.empty() : i == kHost + 1))
      kind = kind.with(wording.form);
  }
  for (const auto& parameter : web::parameters_of(url)) kind = kind.with(parameter.name);
  return kind;
}

/// Whether two passages have so much in common that a real edit could hide in that.
bool have_common_ground(const Tokens& was, const Tokens& now) {
  const std::set old_words(was.begin(), was.end());
  std::size_t words = 0;
  std::size_t shared = 0;
  for (const auto word : now) {
    const bool is_figure = web::ascii::kDigits.find(word) < word.size();
    if (is_figure && old_words.contains(word)) return true;
    if (word.size() < 3) continue;
    ++words;
    shared += old_words.count(word);
  }
  return 2 * shared > words;
}

/// Two texts, cut into what they begin with alike, what differs, and what they end with alike.
struct Frame {
  Tokens was;
  Tokens now;
  std::size_t head = 0;
  std::size_t tail = 0;

  explicit Frame(const SpotPair& pair)
      : was{pieces_of(words_of(*pair.before))}, now{pieces_of(words_of(*pair.after))} {
    const auto shorter = std::min(was.size(), now.size());
    while (head < shorter && was[head] == now[head]) ++head;
    while (head + tail < shorter && was[was.size() - 1 - tail] == now[now.size() - 1 - tail])
      ++tail;
  }

  [[nodiscard]] Tokens middle(const Tokens& words) const {
    return {words.begin() + static_cast<std::ptrdiff_t>(head),
            words.end() - static_cast<std::ptrdiff_t>(tail)};
  }
};

Fingerprint with_words(Fingerprint key, const auto& pieces) {
  for (const std::string_view piece : pieces) {
    if (piece.size() > 1 || web::ascii::is_alnum(piece.front())) key = key.with(piece);
  }
  return key;
}

}  // namespace

Places::Places(const std::string& url, std::string_view title, const std::vector<SpotPair>& pairs)
    : pairs_{pairs},
      kind_{kind_of_address(url, false)},
      list_{kind_of_address(url, true)},
      places_(pairs.size()) {
  count_columns();
  name_rows(title);
}

void Places::count_columns() {
  for (const auto& pair : pairs_) {
    if (pair.differs()) ++columns_[pair.column.value()].altered;
  }
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    const auto& pair = pairs_[i];
    const auto found = columns_.find(pair.column.value());
    if (found == columns_.end()) continue;
    auto& column = found->second;
    if (pair.before != nullptr) column.before.push_back(words_of(*pair.before));
    if (pair.after != nullptr) column.after.push_back(words_of(*pair.after));
    const auto now = wording_of(words_of(pair.either()));
    auto& place = places_[i];
    place.form = pair.column.with(now.form);
    auto& form = forms_[place.form.value()];
    form.count += pair.after != nullptr ? 1 : 0;
    if (!pair.differs()) continue;
    const auto was = pair.is_whole() ? wording_of(words_of(*pair.before)) : Wording{"\n"};
    column.keeps_its_forms &= was.form == now.form;
    if (was.form != now.form) continue;
    auto& figures = place.figures.emplace();
    for (std::size_t figure = 0; figure < now.figures.size(); ++figure) {
      if (was.figures[figure] == now.figures[figure]) continue;
      figures.push_back(figure);
      ++form.altered[figure];
    }
  }
}

void Places::name_rows(std::string_view title) {
  const auto is_landmark = [&](std::size_t i) {
    return i < pairs_.size() && !pairs_[i].differs() && pairs_[i].after->is_text() &&
           has_letter(pairs_[i].after->value);
  };
  std::string_view landmark;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    const auto& pair = pairs_[i];
    if (columns_.contains(pair.column.value())) {
      auto& place = places_[i];
      place.row = pair.column;
      if (!is_from_source(pair.either())) {
        // A page's own heading is as good a landmark on every other page.
        const bool is_heading = title.find(landmark) != std::string_view::npos;
        place.row = place.row.with(is_heading ? "" : wording_of(landmark).form);
        if (is_landmark(i + 1) && pairs_[i + 1].after->lead.find('\n') == std::string::npos)
          place.row = place.row.with(wording_of(words_of(*pairs_[i + 1].after)).form);
      }
      place.ordinal = rows_[place.row.value()]++;
    }
    if (is_landmark(i)) landmark = words_of(*pair.after);
  }
}

bool Places::is_whole_column(const Place& place, std::size_t figure) const {
  const auto& form = forms_.at(place.form.value());
  return form.count >= kShortestColumn && 2 * form.altered.at(figure) > form.count;
}

Fingerprint Places::row_key(std::size_t pair) const {
  const auto& place = places_[pair];
  const auto& spot = pairs_[pair].either();
  const bool speaks_for_itself = place.figures && forms_.at(place.form.value()).count == 1 &&
                                 (is_from_source(spot) || has_label(wording_of(spot.value).form));
  if (speaks_for_itself) return place.form;
  const auto row = place.row.with(place.ordinal).with(rows_.at(place.row.value()));
  return place.figures ? row.with(place.form.value()) : row;
}

std::string Places::column_key(const Place& place, std::size_t figure) const {
  return list_.with(place.form.value()).with("column").with(figure).text();
}

std::string Places::shuffle_key(std::size_t pair) const {
  const auto column = pairs_[pair].column;
  return kind_.with(column.value()).with(columns_.at(column.value()).after.size()).text();
}

std::vector<std::string> Places::wording_keys(std::size_t pair) const {
  constexpr std::size_t kMostByChance = 6;  // Pieces that two random texts may have in common.
  const Frame frame{pairs_[pair]};
  const auto row = kind_.with(row_key(pair).value());
  std::vector<std::string> keys;
  for (std::size_t less = 0; less <= std::min(frame.head, kMostByChance); ++less) {
    const auto head = with_words(row, frame.now | std::views::take(frame.head - less)).with("…");
    for (std::size_t fewer = 0; fewer <= std::min(frame.tail, kMostByChance); ++fewer) {
      const auto tail = frame.now | std::views::drop(frame.now.size() - frame.tail + fewer);
      keys.push_back(with_words(head, tail).text());
    }
  }
  return keys;
}

std::string Places::name_of(std::size_t pair) const {
  const auto& place = places_[pair];
  const auto& column = columns_.at(pairs_[pair].column.value());
  if (place.figures) {
    const auto is_whole = [&](std::size_t figure) { return is_whole_column(place, figure); };
    const bool is_alone = forms_.at(place.form.value()).count == 1;
    if (is_alone || std::ranges::all_of(*place.figures, is_whole)) return place.form.text();
    return place.row.with(place.form.value()).text();
  }
  return (2 * column.altered > column.after.size() ? pairs_[pair].column : place.row).text();
}

bool Places::is_explained(std::size_t pair, const PlaceKeys& known) const {
  if (known.empty() || !pairs_[pair].is_whole()) return false;
  const auto& place = places_[pair];
  const auto& column = columns_.at(pairs_[pair].column.value());
  if (2 * column.altered > column.after.size() && known.contains(shuffle_key(pair))) return true;
  if (!place.figures) {
    return std::ranges::any_of(wording_keys(pair),
                               [&](const std::string& key) { return known.contains(key); });
  }
  const auto row = kind_.with(row_key(pair).value());
  return std::ranges::all_of(*place.figures, [&](std::size_t figure) {
    return known.contains(row.with(figure).text()) ||
           (is_whole_column(place, figure) && known.contains(column_key(place, figure)));
  });
}

void Places::add_keys(std::size_t pair, PlaceKeys& keys) const {
  const auto& place = places_[pair];
  const auto& column = columns_.at(pairs_[pair].column.value());
  const auto is_unlike = [&](std::string_view was, std::string_view now) {
    return was != now && (pairs_[pair].either().is_address() ||
                          !have_common_ground(pieces_of(was), pieces_of(now)));
  };
  if (keys.contains(shuffle_key(pair))) return;
  if (!column.keeps_its_forms && column.after.size() > 1 &&
      std::ranges::equal(column.before, column.after, is_unlike)) {
    keys.insert({shuffle_key(pair), kind_.with(pairs_[pair].column.value()).text()});
  } else if (place.figures) {
    const auto& form = forms_.at(place.form.value());
    for (const auto figure : *place.figures) {
      const bool all_vary = form.count >= kShortestColumn && form.altered.at(figure) == form.count;
      keys.insert(all_vary ? column_key(place, figure)
                           : kind_.with(row_key(pair).value()).with(figure).text());
    }
  } else if (pairs_[pair].is_whole()) {
    const Frame frame{pairs_[pair]};
    if (!have_common_ground(frame.middle(frame.was), frame.middle(frame.now)))
      keys.insert(wording_keys(pair).front());
  }
}

std::string Places::name_of(const Move& move) { return move.list.with("order").text(); }

std::string Places::key_of(const std::string& url, const Move& move) {
  return kind_of_address(url, true).with(name_of(move)).text();
}

std::function<bool(Fingerprint)> Places::shuffled_columns(const std::string& url,
                                                          const PlaceKeys& known) {
  return [kind = kind_of_address(url, false), &known](Fingerprint column) {
    return !known.empty() && known.contains(kind.with(column.value()).text());
  };
}

}  // namespace sitekeep::report
