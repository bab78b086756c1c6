#include "report/changes/spots/layout.hpp"

#include <map>

#include <algorithm>
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/tokens.hpp"

namespace sitekeep::report {
namespace {

/// The first class or the id, without its figures and made-up words. Rows and the whole page often
/// have classes of their own, such as "odd" or "page-about".
std::string role_of(const content::Node& node) {
  std::string_view names = node.names;
  const auto tag = web::ascii::take_until(names, '\n');
  const auto first = web::ascii::take_until(names, '\n');
  const bool has_role = (first.starts_with('.') || first.starts_with('#')) &&
                        !web::ascii::is_one_of(tag, {"html", "body", "tr", "li"});
  if (!has_role) return {};
  constexpr std::size_t kLongestNumbered = 5;  // As "col2". A longer word with a digit is made up.
  std::string role{first.front()};
  const auto name = replace_all(first.substr(1), "_", "-");
  for (const auto word : split(name, '-')) {
    const bool has_digit = std::ranges::any_of(word, web::ascii::is_digit);
    if (!web::looks_random(word) && (!has_digit || word.size() <= kLongestNumbered)) role += word;
  }
  std::erase_if(role, web::ascii::is_digit);
  return role;
}

/// The text of each <th> that heads a column, by its table and its position.
using Headings = std::map<std::pair<std::uint32_t, std::uint32_t>, std::string_view>;

/// For each element: the cell and the table that it is in, or is.
struct TablePlace {
  std::uint32_t table = 0;
  std::uint32_t cell = 0;
};

}  // namespace

std::string_view tag_of(const content::Node& node) {
  return std::string_view{node.names}.substr(0, node.names.find('\n'));
}

bool is_from_source(const Spot& spot) {
  using enum Spot::Kind;
  return spot.kind == data || spot.kind == code || spot.kind == style || spot.kind == script_file ||
         spot.kind == style_file;
}

bool is_visible(const Spot& spot) {
  using enum Spot::Kind;
  return !spot.hidden &&
         (spot.kind == text || spot.kind == link || spot.kind == picture || spot.kind == control);
}

std::vector<Fingerprint> paths_of(const Outline& outline) {
  const auto& nodes = outline.nodes;
  std::vector<TablePlace> places(nodes.size());
  for (std::uint32_t i = 1; i < nodes.size(); ++i) {
    const auto tag = tag_of(nodes[i]);
    places[i] = tag == "table" ? TablePlace{i} : places[nodes[i].parent];
    if (tag == "td" || tag == "th") places[i].cell = i;
  }
  Headings headings;
  for (const auto& spot : outline.spots) {
    const auto [table, cell] = places[spot.node];
    if (spot.is_text() && tag_of(nodes[cell]) == "th")
      headings.try_emplace({table, nodes[cell].position}, spot.value);
  }
  std::vector<Fingerprint> paths(nodes.size());
  for (std::uint32_t i = 1; i < nodes.size(); ++i) {
    auto path = paths[nodes[i].parent].with(tag_of(nodes[i])).with(role_of(nodes[i]));
    if (places[i].cell == i) {
      const auto heading = headings.find({places[i].table, nodes[i].position});
      path = path.with(nodes[i].position);
      if (heading != headings.end()) path = path.with(wording_of(heading->second).form);
    }
    paths[i] = path;
  }
  return paths;
}

std::vector<Fingerprint> columns_of(const Outline& outline) {
  const auto paths = paths_of(outline);
  std::vector<Fingerprint> columns;
  columns.reserve(outline.spots.size());
  for (const auto& spot : outline.spots) {
    const auto path = is_from_source(spot) ? Fingerprint{} : paths[spot.node];
    columns.push_back(path.with(static_cast<std::uint64_t>(spot.kind))
                          .with(spot.is_text() ? std::string_view{} : spot.lead));
  }
  return columns;
}

}  // namespace sitekeep::report
