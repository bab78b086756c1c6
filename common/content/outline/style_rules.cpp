#include "common/content/outline/style_rules.hpp"

#include <re2/re2.h>

#include "common/base/text.hpp"
#include "common/web/links/css_references.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

namespace ascii = web::ascii;

void add_rule(std::string_view rule, std::vector<Spot>& spots) {
  std::vector<web::Reference> references;
  web::find_css_references(rule, references);
  const auto place = spots.size();
  spots.push_back({.kind = Spot::Kind::style});
  const auto kind =
      ascii::starts_with(rule, "@import") ? Spot::Kind::style_file : Spot::Kind::picture;
  std::size_t taken = 0;
  for (auto& reference : references) {
    spots[place].value.append(rule.substr(taken, reference.begin - taken)).append("…");
    taken = reference.end;
    spots.push_back({.kind = kind, .value = std::move(reference.text)});
  }
  spots[place].value += rule.substr(taken);
}

/// The end of the string, comment or escape that begins here, or else of the one byte.
std::size_t end_of_piece(std::string_view css, std::size_t at) {
  if (css.substr(at).starts_with("/*")) return std::min(css.find("*/", at + 2), css.size() - 2) + 2;
  if (css[at] != '"' && css[at] != '\'')
    return std::min(at + (css[at] == '\\' ? 2 : 1), css.size());
  auto end = at + 1;
  while (end < css.size() && css[end] != css[at] && css[end] != '\n')
    end += css[end] == '\\' ? 2 : 1;
  return std::min(end + 1, css.size());
}

}  // namespace

std::vector<Spot> style_spots(std::string_view css) {
  static constexpr ascii::ByteSet kTight{"{};,>"};
  std::vector<Spot> spots;
  std::string rule;
  bool has_space = false;
  for (std::size_t at = 0; at < css.size();) {
    const auto piece = css.substr(at, end_of_piece(css, at) - at);
    at += piece.size();
    if (ascii::is_space(piece.front()) || piece.starts_with("/*")) {
      has_space = true;
      continue;
    }
    if (has_space && !rule.empty() && rule.back() != ':' && !kTight.has(rule.back()) &&
        !kTight.has(piece.front()))
      rule += ' ';
    has_space = false;
    if (piece == "}" && rule.ends_with(';')) rule.pop_back();
    rule += piece;
    if (piece == "}" || (piece == ";" && ascii::starts_with(rule, "@import"))) {
      add_rule(rule, spots);
      rule.clear();
    }
  }
  if (!rule.empty()) add_rule(rule, spots);
  return spots;
}

StyleRules::StyleRules(const std::vector<Spot>& spots) {
  static const RE2 kName{R"(([.#\[]?(?:[\w\-\x{80}-\x{10FFFF}]|\\.)+))"};
  static const RE2 kPartOfName{R"(\[(?:class|id)[~|^$*]?=["']?([^"'\] ]+))"};
  for (const auto& spot : spots) {
    if (spot.kind != Spot::Kind::style) continue;
    const auto block = spot.value.rfind('{');
    const auto selectors = spot.value.substr(0, block);
    const auto effect = std::hash<std::string>{}(spot.value.substr(block + 1));
    std::string name;
    for (re2::StringPiece rest{selectors}; RE2::FindAndConsume(&rest, kName, &name);) {
      name = replace_all(replace_all(name, "\\3", ""), "\\", "");
      effects_.emplace(ascii::is_alpha(ascii::at(name, 0)) ? ascii::lowered(name) : name, effect);
    }
    for (re2::StringPiece rest{selectors}; RE2::FindAndConsume(&rest, kPartOfName, &name);)
      parts_of_names_.emplace_back(name, effect);
  }
}

std::vector<std::size_t> StyleRules::effects_of(const std::string& name) const {
  std::vector<std::size_t> effects;
  for (auto [at, end] = effects_.equal_range(name); at != end; ++at) effects.push_back(at->second);
  for (const auto& [part, effect] : parts_of_names_) {
    if (name.find(part, 1) != std::string::npos) effects.push_back(effect);
  }
  return effects;
}

}  // namespace sitekeep::content
