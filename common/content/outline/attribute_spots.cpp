#include "common/content/outline/attribute_spots.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "common/base/text.hpp"
#include "common/content/outline/markup.hpp"
#include "common/content/outline/script_values.hpp"
#include "common/web/links/attribute_references.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"
#include "common/web/text/word_set.hpp"
#include "common/web/url/tokens.hpp"

namespace sitekeep::content {
namespace {

namespace ascii = web::ascii;
using web::HtmlToken;

/// A framework's stamp for the scope of its styles, as data-v-5d98c3a5.
bool is_scope_stamp(const web::HtmlAttribute& attribute) {
  return attribute.value.empty() && ascii::kDigits.find(attribute.name) < attribute.name.size();
}

bool says_nothing(const HtmlToken& tag) {
  if (tag.name == "meta")
    return tag.find("charset") || ascii::equals(tag.value("http-equiv"), "content-type");
  const auto relation = tag.name == "link" ? tag.value("rel") : "";
  return !ascii::has_word(relation, "stylesheet") &&
         std::ranges::any_of(
             std::array{"preload", "modulepreload", "prefetch", "preconnect", "dns-prefetch"},
             [&](const char* hint) { return ascii::has_word(relation, hint); });
}

bool is_passed_over(const HtmlToken& tag, std::string_view name) {
  static constexpr ascii::WordSet kNoMeaning{
      "class",   "id",       "nonce", "integrity", "crossorigin",   "srcdoc",      "xmlns",
      "loading", "decoding", "async", "defer",     "fetchpriority", "data-cfemail"};
  return kNoMeaning.has(name) || (tag.name == "img" && name == "alt") ||
         (tag.name == "base" && name == "href") || (tag.name == "style" && name == "type") ||
         (tag.name == "form" && name == "name");
}

Spot::Kind kind_of_address(const HtmlToken& tag, const web::UrlAttribute& use) {
  if (tag.name == "script") return Spot::Kind::script_file;
  if (tag.name == "link" && ascii::has_word(tag.value("rel"), "stylesheet"))
    return Spot::Kind::style_file;
  const bool is_embedded = ascii::is_one_of(use.name, {"src", "data"}) &&
                           ascii::is_one_of(tag.name, {"iframe", "frame", "embed", "object",
                                                       "video", "audio", "source"});
  return use.role == web::Role::asset && !is_embedded ? Spot::Kind::picture : Spot::Kind::link;
}

Spot::Kind kind_of_value(const HtmlToken& tag, std::string_view name) {
  static constexpr ascii::WordSet kControls{"input",  "select",   "option",   "optgroup",
                                            "button", "textarea", "fieldset", "form",
                                            "meter",  "progress", "output"};
  if (name.starts_with("data-") || name.starts_with("on")) return Spot::Kind::data;
  if (kControls.has(tag.name) && name != "name") return Spot::Kind::control;
  return tag.name == "meta" || tag.name == "link" ? Spot::Kind::description : Spot::Kind::attribute;
}

/// As "input amount, value". A name that a server may have made up is left out, so that its element
/// is known again in the next version. That name is still a value of its own.
std::string name_of_value(const HtmlToken& tag, std::string_view attribute) {
  constexpr std::size_t kLongestName = 100;
  static const RE2 kHexadecimal{"[0-9a-f]{8}"};
  if (tag.name == "form" || ascii::equals(tag.value("type"), "radio"))
    return fmt::format("{}, {}", tag.name, attribute);
  for (const auto* key : {"name", "property", "itemprop", "http-equiv"}) {
    const auto* name = tag.find(key);
    if (name == nullptr || attribute == key) continue;
    const std::string text{cut_text(name->value, kLongestName)};
    if (!web::looks_random(text) && !RE2::PartialMatch(text, kHexadecimal))
      return fmt::format("{} {}, {}", tag.name, text, attribute);
  }
  return fmt::format("{}, {}", tag.name, attribute);
}

/// Adds the addresses in a value, and returns what is left of it.
std::string take_addresses(const HtmlToken& tag, std::string_view name, std::string value,
                           std::vector<Spot>& spots) {
  const auto* entry = web::find_url_attribute(name);
  const auto use = entry != nullptr ? web::apply_to(*entry, tag) : std::nullopt;
  if (!use || ascii::starts_with(ascii::trim(value), "javascript:")) return value;
  std::vector<web::Reference> references;
  web::find_attribute_references(value, use->form, use->role, references);
  std::string rest;
  std::size_t taken = 0;
  for (auto& reference : references) {
    rest += value.substr(taken, std::max(reference.begin, taken) - taken);
    taken = std::min(reference.end, value.size());
    if (const auto email = protected_email(reference.text)) reference.text = "mailto:" + *email;
    spots.push_back({.kind = kind_of_address(tag, *use), .value = std::move(reference.text)});
  }
  return rest + value.substr(taken);
}

}  // namespace

std::vector<Spot> attribute_spots(const HtmlToken& tag) {
  std::vector<Spot> spots;
  if (says_nothing(tag)) return spots;
  std::set<std::string> names;
  for (const auto& attribute : tag.attributes) {
    if (!is_scope_stamp(attribute)) names.insert(ascii::lowered(attribute.name));
  }
  const bool hidden = tag.name == "input" && ascii::equals(tag.value("type"), "hidden");
  for (const auto& name : names) {
    if (is_passed_over(tag, name)) continue;
    const auto count = spots.size();
    auto value = web::collapse_text(take_addresses(tag, name, tag.value(name), spots));
    if (name == "style" || (spots.size() > count && value.empty())) continue;
    const auto kind = kind_of_value(tag, name);
    if (kind == Spot::Kind::data && (value.starts_with('{') || value.starts_with('['))) {
      std::ranges::move(script_values(value, name), std::back_inserter(spots));
      continue;
    }
    // `checked`, `checked=""` and `checked="checked"` are one state.
    if ((value.empty() && name != "value") || ascii::equals(value, name)) value = "(set)";
    spots.push_back(
        {.kind = kind, .hidden = hidden, .lead = name_of_value(tag, name), .value = value});
  }
  return spots;
}

std::string names_of(const HtmlToken& tag) {
  std::string names{tag.name};
  if (tag.attributes.empty()) return names;
  const auto classes = web::collapse_text(tag.value("class"));
  for (const auto name : split(classes, ' ')) {
    if (!name.empty()) names.append("\n.").append(name);
  }
  if (const auto id = web::collapse_text(tag.value("id")); !id.empty()) names += "\n#" + id;
  for (const auto& attribute : tag.attributes) {
    if (is_scope_stamp(attribute)) names.append("\n[").append(attribute.name);
  }
  std::vector<Spot> addresses;
  auto style = take_addresses(tag, "style", tag.value("style"), addresses);
  std::erase_if(style, ascii::is_space);
  if (const auto rules = trim(style, ";"); !rules.empty()) names.append("\nstyle=").append(rules);
  return names;
}

}  // namespace sitekeep::content
