#include "report/changes/spots/edits.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include <algorithm>
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"
#include "report/changes/hunks.hpp"

namespace sitekeep::report {
namespace {

/// What a value is called if it has no name, and where it stands.
std::pair<std::string_view, std::string_view> whereabouts(Spot::Kind kind) {
  switch (kind) {
    case Spot::Kind::link:
      return {"A link", "on the page"};
    case Spot::Kind::picture:
      return {"A picture", "on the page"};
    case Spot::Kind::script_file:
      return {"A file", "in the page's scripts"};
    case Spot::Kind::style_file:
      return {"A file", "in the styles"};
    case Spot::Kind::control:
      return {"A value", "in the page's controls"};
    case Spot::Kind::description:
      return {"A value", "in what the page tells search engines"};
    case Spot::Kind::data:
      return {"A value", "in the page's data"};
    case Spot::Kind::code:
      return {"Code", "in the page's scripts"};
    case Spot::Kind::style:
      return {"A rule", "in the styles"};
    case Spot::Kind::shape:
      return {"An element", "in the page's styling"};
    case Spot::Kind::attribute:
    case Spot::Kind::text:
      break;
  }
  return {"A value", "in the page's attributes"};
}

/// Finds the words by which a reader knows which of several values is meant.
class Neighbours {
 public:
  explicit Neighbours(const std::vector<SpotPair>& pairs) : pairs_{pairs} {
    for (const auto& pair : pairs) ++counts_[pair.column.value()];
  }

  [[nodiscard]] std::string_view of(std::size_t index) const {
    constexpr std::size_t kFarthest = 12;
    const auto& spot = pairs_[index].either();
    const bool is_data = spot.kind == Spot::Kind::data;
    if (is_data ? counts_.at(pairs_[index].column.value()) == 1
                : spot.kind != Spot::Kind::control && spot.kind != Spot::Kind::attribute &&
                      spot.kind != Spot::Kind::link)
      return {};
    for (auto i = index + 1; !is_data && i < std::min(pairs_.size(), index + kFarthest); ++i) {
      const auto* own = pairs_[index].after != nullptr ? pairs_[i].after : pairs_[i].before;
      if (own != nullptr && own->is_text() && own->node == spot.node) return words_of(*own);
    }
    for (auto i = index; i > 0 && index - i < kFarthest; --i) {
      const auto& other = pairs_[i - 1].either();
      // What stands before the same value of the last item belongs to that item.
      if (is_data && pairs_[i - 1].column.value() == pairs_[index].column.value()) break;
      if (other.kind == (is_data ? Spot::Kind::data : Spot::Kind::text) &&
          !pairs_[i - 1].differs() &&
          (is_data ? has_letter(other.value) : has_label(other.value)) &&
          !web::ascii::is_one_of(other.value, {"null", "true", "false", "$undefined"}))
        return words_of(other);
    }
    return {};
  }

 private:
  const std::vector<SpotPair>& pairs_;
  std::map<std::uint64_t, std::size_t> counts_;
};

std::string label_of(const Spot& spot, std::string_view neighbour) {
  constexpr std::size_t kLongestQuote = 40;
  const auto [name, where] = whereabouts(spot.kind);
  const auto beside =
      neighbour.empty() ? "" : fmt::format(", at \"{}\"", cut_text(neighbour, kLongestQuote));
  // A framework's data nests as "children.children.children".
  auto keys = split(spot.lead, '.');
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return fmt::format("{}{} ({}{})", spot.lead.empty() ? name : "", fmt::join(keys, "."), where,
                     beside);
}

/// Lists the address if the other side has it nowhere. Returns whether that tells all about it.
bool list_address(const Spot* spot, std::set<std::string_view>& known, Edits::Side& side) {
  if (spot == nullptr) return true;
  if (!known.insert(spot->value).second) return false;
  (spot->kind == Spot::Kind::link ? side.links : side.images).push_back(spot->value);
  return true;
}

/// Keeps the first of a list, each cut to a length that can be shown.
std::vector<std::string> bounded_addresses(std::vector<std::string> addresses,
                                           std::string_view what, std::vector<std::string>& notes) {
  constexpr std::size_t kMaxAddresses = 50;
  constexpr std::size_t kMaxAddressBytes = 500;
  if (addresses.size() > kMaxAddresses) {
    notes.push_back(fmt::format("Only the first {} of {} {} are listed.", kMaxAddresses,
                                format_count(addresses.size()), what));
    addresses.resize(kMaxAddresses);
  }
  for (auto& address : addresses) {
    if (address.size() <= kMaxAddressBytes) continue;
    address = std::string{cut_text(address, kMaxAddressBytes)} + "…";
  }
  return addresses;
}

std::string move_sentence(const Move& move) {
  const auto listed = [](const std::vector<std::string>& names) {
    constexpr std::ptrdiff_t kMostNamed = 8;
    const auto end = names.begin() + std::min(std::ssize(names), kMostNamed);
    return fmt::format("\"{}\"{}", fmt::join(names.begin(), end, "\", \""),
                       end == names.end() ? "" : " and more");
  };
  return web::collapse_text(fmt::format("{} items only moved. Their order was {}. Now it is {}.",
                                        move.after.size(), listed(move.before),
                                        listed(move.after)));
}

}  // namespace

bool Edits::empty() const {
  return !text_differs && moves.empty() && before.values.empty() && after.values.empty() &&
         before.links.empty() && after.links.empty() && before.images.empty() &&
         after.images.empty();
}

void add_values(const std::vector<SpotPair>& pairs, const std::vector<bool>& counts, Edits& edits) {
  std::set<std::string_view> old_addresses;
  std::set<std::string_view> new_addresses;
  for (const auto& [before, after, column] : pairs) {
    if (before != nullptr && before->is_address()) old_addresses.insert(before->value);
    if (after != nullptr && after->is_address()) new_addresses.insert(after->value);
  }
  const Neighbours neighbours{pairs};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto& pair = pairs[i];
    const auto kind = pair.either().kind;
    if (!counts[i] || kind == Spot::Kind::text) continue;
    if (kind == Spot::Kind::link || kind == Spot::Kind::picture) {
      const bool is_gone = list_address(pair.before, new_addresses, edits.before);
      const bool is_new = list_address(pair.after, old_addresses, edits.after);
      // One more link to a known address comes with its words, which the diff shows.
      if ((is_gone && is_new) || (!pair.is_whole() && edits.text_differs)) continue;
    }
    const auto label = label_of(pair.either(), neighbours.of(i));
    const auto add_line = [&](const Spot* spot, Edits::Side& side) {
      if (spot != nullptr) side.values += replace_all(label + ": " + spot->value, "\n", " ") + '\n';
    };
    add_line(pair.before, edits.before);
    add_line(pair.after, edits.after);
  }
}

void show_edits(const Edits& edits, Difference& difference) {
  constexpr std::size_t kMostMoves = 5;
  const auto& [before, after, text_differs, moves] = edits;
  auto& notes = difference.notes;
  if (text_differs) add_hunks(before.text, after.text, difference);
  if (before.values != after.values) {
    add_hunks(before.values, after.values, difference);
  } else if (!after.values.empty()) {
    notes.push_back(fmt::format("This stands in another place: {}",
                                cut_text(after.values.substr(0, after.values.find('\n')), 200)));
  }
  difference.links_added = bounded_addresses(after.links, "added links", notes);
  difference.links_removed = bounded_addresses(before.links, "removed links", notes);
  difference.images_added = bounded_addresses(after.images, "added images", notes);
  difference.images_removed = bounded_addresses(before.images, "removed images", notes);
  for (std::size_t i = 0; i < std::min(moves.size(), kMostMoves); ++i)
    notes.push_back(move_sentence(moves[i]));
  if (moves.size() > kMostMoves)
    notes.push_back(fmt::format("Items moved in {} too.",
                                format_count(moves.size() - kMostMoves, "more list")));
}

}  // namespace sitekeep::report
