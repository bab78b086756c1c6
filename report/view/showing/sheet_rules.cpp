#include "report/view/showing/sheet_rules.hpp"

#include <algorithm>
#include <stdexcept>

#include "common/base/text.hpp"
#include "common/content/outline/style_rules.hpp"
#include "common/content/selector_parser.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"
#include "report/view/showing/css_syntax.hpp"

namespace sitekeep::report {
namespace {

using Condition = content::Selectors::Condition;

/// How much it adds to a selector's specificity.
std::size_t weight_of(const Condition& condition) {
  constexpr std::size_t kStep = 256;
  if (condition.kind == Condition::Kind::name) return 1;
  if (condition.kind != Condition::Kind::negation)
    return condition.name == "id" && condition.comparison == '=' ? kStep * kStep : kStep;
  std::size_t weight = 0;
  for (const auto& negated : condition.negated) weight += weight_of(negated);
  return weight;
}

/// 0 if it asks for no name.
std::size_t key_of(const Condition& condition) {
  if (condition.kind == Condition::Kind::name) return name_key('<', condition.name);
  if (condition.kind != Condition::Kind::attribute) return 0;
  if (condition.name == "id" && condition.comparison == '=') return name_key('#', condition.value);
  return condition.name == "class" && condition.comparison == '~' ? name_key('.', condition.value)
                                                                  : name_key('[', condition.name);
}

}  // namespace

std::vector<Declaration> telling_declarations(std::string_view list) {
  static constexpr web::ascii::WordSet kTelling{
      "display",       "visibility", "opacity",    "animation",  "animation-name",
      "height",        "max-height", "min-height", "width",      "overflow",
      "overflow-y",    "position",   "inset",      "top",        "right",
      "bottom",        "left",       "z-index",    "background", "background-color",
      "pointer-events"};
  std::vector<Declaration> declarations;
  for (auto value : split_css(list, ';')) {
    const auto property = web::ascii::trim(web::ascii::take_until(value, ':'));
    if (!kTelling.has(property)) continue;
    const auto mark = value.find('!');
    declarations.push_back({web::ascii::lowered(property),
                            web::ascii::lowered(web::ascii::trim(value.substr(0, mark))),
                            mark != std::string_view::npos});
  }
  return declarations;
}

When when_of_media(std::string_view media) {
  auto when = When::never;
  for (const auto written : split(media, ',')) {
    const auto query = web::ascii::trim(written);
    if (web::ascii::is_one_of(query, {"", "all", "screen", "only screen", "not print"}))
      return When::always;
    when = std::min(when, web::ascii::has_word(query, "print") ? When::in_print : When::sometimes);
  }
  return when;
}

std::size_t name_key(char sign, std::string_view name) {
  return std::hash<std::string_view>{}(name) + static_cast<unsigned char>(sign);
}

SheetRules::SheetRules(std::string_view css) {
  asked_addresses.add_those_of(css);
  std::vector<Block> blocks(1);
  for (const auto& spot : content::style_spots(css)) {
    if (spot.kind == content::Spot::Kind::style_file) imports.push_back(spot.value);
    if (spot.kind != content::Spot::Kind::style || !spot.value.ends_with('}')) continue;
    // A spot opens any number of blocks, and closes one.
    auto parts = split_css(std::string_view{spot.value}.substr(0, spot.value.size() - 1), '{');
    const auto last = parts.back();
    parts.pop_back();
    for (const auto part : parts) {
      const auto prelude = split_css(part, ';').back();
      add_block(blocks.back(), part.substr(0, part.size() - prelude.size()));
      blocks.push_back(block_in(blocks.back(), prelude));
    }
    add_block(blocks.back(), last);
    if (blocks.size() > 1) blocks.pop_back();
  }
}

SheetRules::Block SheetRules::block_in(const Block& outer, std::string_view prelude) {
  constexpr std::size_t kLongestParent = 400;
  if (outer.selectors.size() > kLongestParent) return {.when = When::never};
  const auto is = [&](std::string_view name) { return web::ascii::starts_with(prelude, name); };
  if (is("@")) {
    auto when =
        is("@container") || is("@scope") || is("@supports not") ? When::sometimes : When::never;
    if (is("@media")) when = when_of_media(prelude.substr(std::string_view{"@media"}.size()));
    if (is("@layer") || (is("@supports") && !is("@supports not"))) when = When::always;
    return {outer.selectors, std::max(outer.when, when)};
  }
  if (outer.selectors.empty()) return {std::string{prelude}, outer.when};
  if (prelude.size() > kLongestParent) return {.when = When::never};
  std::string nested;
  for (const auto selector : split_css(prelude, ',')) {
    nested.append(nested.empty() ? "" : ",")
        .append(selector.find('&') == std::string_view::npos ? "& " : "")
        .append(selector);
  }
  return {replace_all(nested, "&", ":is(" + outer.selectors + ')'), outer.when};
}

void SheetRules::add_block(const Block& block, std::string_view declarations) {
  constexpr std::size_t kMostRules = 100'000;
  constexpr std::size_t kMostSelectorBytes = std::size_t{8} << 20U;
  if (block.selectors.empty() || block.when == When::never || count_ > kMostRules ||
      selector_bytes_ > kMostSelectorBytes)
    return;
  const auto telling =
      std::make_shared<const std::vector<Declaration>>(telling_declarations(declarations));
  if (telling->empty()) return;
  selector_bytes_ += block.selectors.size();
  for (const auto& [selector, is_wider] : plain_selectors(block.selectors)) {
    // What is left of "h2 + div" would be about every <div>.
    const bool says_nothing = is_wider && selector.find_first_of(".#[") == std::string::npos &&
                              selector != "html" && !selector.ends_with("body");
    if (!says_nothing)
      add_rule(selector, std::max(block.when, is_wider ? When::sometimes : When::always), telling);
  }
}

void SheetRules::add_rule(std::string_view selector, When when,
                          const std::shared_ptr<const std::vector<Declaration>>& declarations) {
  ++count_;
  try {
    Rule rule{.selector = content::Selectors{{std::string{selector}}},
              .order = count_,
              .when = when,
              .declarations = declarations};
    std::size_t own_key = 0;
    for (const auto& compound : content::parse_selector_list(selector)) {
      own_key = 0;
      for (const auto& condition : compound.conditions) {
        rule.specificity += weight_of(condition);
        const auto key = key_of(condition);
        if (key != 0) rule.names.set(key % rule.names.size());
        if (key != 0) own_key = key;
      }
    }
    rules_[own_key].push_back(std::move(rule));
  } catch (const std::invalid_argument&) {
    return;  // A browser, too, passes over a rule that it cannot read.
  }
}

const std::vector<SheetRules::Rule>* SheetRules::rules_for(std::size_t key) const {
  const auto found = rules_.find(key);
  return found == rules_.end() ? nullptr : &found->second;
}

}  // namespace sitekeep::report
