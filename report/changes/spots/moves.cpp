#include "report/changes/spots/moves.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kNoSpot = SIZE_MAX;

/// An element, with all that is inside it.
struct ListItem {
  std::size_t begin = kNoSpot;  ///< Its spots.
  std::size_t end = 0;
  std::size_t name = kNoSpot;  ///< Its first spot with words or a picture.
  std::uint64_t content = 0;
  std::uint32_t list = 0;  ///< The first of the neighbours in a row that have its tag.
  Fingerprint path;
};

std::vector<ListItem> items_of(const Outline& outline) {
  const auto paths = paths_of(outline);
  std::vector<ListItem> items(outline.nodes.size());
  for (std::size_t i = 0; i < outline.spots.size(); ++i) {
    const auto& spot = outline.spots[i];
    auto& item = items[spot.node];
    item.begin = std::min(item.begin, i);
    item.end = i + 1;
    const bool is_name =
        spot.kind == Spot::Kind::picture || (spot.is_text() && has_letter(spot.value));
    if (is_name) item.name = std::min(item.name, i);
    if (is_name || spot.is_text()) item.content += Fingerprint{}.with(spot.value).value();
  }
  for (auto i = items.size() - 1; i > 0; --i) {
    auto& parent = items[outline.nodes[i].parent];
    parent.begin = std::min(parent.begin, items[i].begin);
    parent.end = std::max(parent.end, items[i].end);
    parent.name = std::min(parent.name, items[i].name);
    parent.content += items[i].content;
  }
  std::vector<std::uint32_t> last_children(items.size());
  for (std::uint32_t i = 1; i < items.size(); ++i) {
    if (items[i].begin == kNoSpot) continue;
    const auto& node = outline.nodes[i];
    const auto neighbour = std::exchange(last_children[node.parent], i);
    const bool goes_on = neighbour != 0 && tag_of(outline.nodes[neighbour]) == tag_of(node);
    items[i].list = goes_on ? items[neighbour].list : i;
    items[i].path = paths[node.parent].with(tag_of(node));
    // A cell or a word in another place means something else.
    if (web::ascii::is_one_of(tag_of(node), {"td", "th", "span", "b", "i", "em", "strong"}))
      items[i].name = kNoSpot;
  }
  return items;
}

/// For each item of `after`: the same one in `before`, or 0. It is known by all its words, or else
/// by its first, where no other item has those.
std::vector<std::size_t> match_items(const Outline& before, const std::vector<ListItem>& old_items,
                                     const Outline& after, const std::vector<ListItem>& new_items) {
  std::vector<std::size_t> matches(new_items.size());
  std::vector<bool> is_taken(old_items.size());
  for (const bool by_content : {true, false}) {
    const auto index_of = [&](const Outline& outline, const std::vector<ListItem>& items) {
      std::unordered_map<std::uint64_t, std::size_t> index;
      for (std::size_t i = 1; i < items.size(); ++i) {
        if (items[i].name == kNoSpot) continue;
        const auto key =
            by_content ? items[i].path.with(items[i].content)
                       : items[i].path.with(cut_text(outline.spots[items[i].name].value, 200));
        if (!index.try_emplace(key.value(), i).second) index[key.value()] = 0;
      }
      return index;
    };
    const auto old_index = index_of(before, old_items);
    for (const auto& [key, item] : index_of(after, new_items)) {
      const auto old_item = old_index.find(key);
      if (item == 0 || matches[item] != 0 || old_item == old_index.end() || old_item->second == 0 ||
          is_taken[old_item->second])
        continue;
      matches[item] = old_item->second;
      is_taken[old_item->second] = true;
    }
  }
  return matches;
}

/// The items of one list of `before`, in the order that they have now.
using NewOrder = std::vector<ListItem>;

std::vector<NewOrder> lists_in_new_order(const Outline& before, const Outline& after) {
  const auto old_items = items_of(before);
  const auto new_items = items_of(after);
  const auto matches = match_items(before, old_items, after, new_items);
  std::map<std::pair<std::uint32_t, std::uint32_t>, NewOrder> lists;
  for (std::size_t i = 1; i < matches.size(); ++i) {
    const auto& item = old_items[matches[i]];
    if (matches[i] != 0) lists[{item.list, new_items[i].list}].push_back(item);
  }
  std::vector<NewOrder> moved;
  for (auto& list : lists | std::views::values) {
    if (!std::ranges::is_sorted(list, {}, &ListItem::begin)) moved.push_back(std::move(list));
  }
  return moved;
}

Move describe_move(const std::vector<Spot>& spots, const NewOrder& was, const NewOrder& now) {
  const auto name_of = [&](const ListItem& item) {
    constexpr std::size_t kLongestName = 60;
    return std::string{cut_text(trim(spots[item.name].value), kLongestName)};
  };
  std::size_t first = 0;
  auto last = was.size() - 1;
  while (was[first].begin == now[first].begin) ++first;
  while (was[last].begin == now[last].begin) --last;
  Move move{was.front().path};
  for (auto i = first; i <= last; ++i) {
    move.before.push_back(name_of(was[i]));
    move.after.push_back(name_of(now[i]));
  }
  return move;
}

/// What stands between the items stays where it is.
void reorder_spots(std::vector<Spot>& spots, const NewOrder& was, const NewOrder& now) {
  std::vector<Spot> reordered;
  const auto take = [&](std::size_t begin, std::size_t end) {
    for (auto i = begin; i < end; ++i) reordered.push_back(std::move(spots[i]));
  };
  for (std::size_t i = 0; i < was.size(); ++i) {
    take(now[i].begin, now[i].end);
    if (i + 1 < was.size()) take(was[i].end, was[i + 1].begin);
  }
  std::ranges::move(reordered, spots.begin() + static_cast<std::ptrdiff_t>(was.front().begin));
}

}  // namespace

std::vector<Move> undo_moves(Outline& before, const Outline& after) {
  constexpr int kDeepestLists = 3;
  std::vector<Move> moves;
  for (int depth = 0; depth < kDeepestLists; ++depth) {
    const auto count = moves.size();
    std::size_t done_until = 0;  // A list inside one that has just moved waits for the next round.
    for (const auto& now : lists_in_new_order(before, after)) {
      auto was = now;
      std::ranges::sort(was, {}, &ListItem::begin);
      if (was.front().begin < done_until) continue;
      done_until = was.back().end;
      moves.push_back(describe_move(before.spots, was, now));
      reorder_spots(before.spots, was, now);
    }
    if (moves.size() == count) break;
  }
  return moves;
}

}  // namespace sitekeep::report
