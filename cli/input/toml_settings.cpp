#include "cli/input/toml_settings.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <toml++/toml.h>

#include <algorithm>
#include <stdexcept>

#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

std::string toml_value_text(const Setting& setting, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return fmt::to_string(number->get());
  if (const auto* number = node.as_floating_point()) return fmt::to_string(number->get());
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  throw std::invalid_argument{
      fmt::format("line {}: {} {}", setting.line, setting.key,
                  node.is_table() ? "is a table, and settings have none; write each as key = value"
                                  : "expects a text in quotes, a number, true or false")};
}

/// The parser makes a table of each part of a dotted key, and walks them recursively.
void refuse_deep_keys(std::string_view toml) {
  constexpr std::size_t kMaxDots = 2000;
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char c : toml) {
    if (c == '\n') ++line;
    dots = c == '\n' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots <= kMaxDots) continue;
    throw std::invalid_argument{
        fmt::format("line {}: has more than {} dots; break it up", line, kMaxDots)};
  }
}

toml::table parse_toml(std::string_view toml) {
  refuse_deep_keys(toml);
  try {
    return toml::parse(toml);
  } catch (const toml::parse_error& error) {
    const auto cause = error.description();
    std::string_view advice = "; write key = \"text\", with straight quotes";
    if (cause.find("redefine") != std::string_view::npos) {
      advice = R"(; for several values write key = ["one", "two"])";
    } else if (cause.find("escape") != std::string_view::npos) {
      advice = "; put a text with backslashes in 'single quotes'";
    }
    throw std::invalid_argument{
        fmt::format("line {}: {}{}", error.source().begin.line, cause, advice)};
  }
}

}  // namespace

std::vector<Setting> parse_settings(std::string_view toml) {
  std::vector<Setting> settings;
  for (const auto& [key, node] : parse_toml(toml)) {
    Setting setting{std::string{key.str()}, key.source().begin.line, {}, node.is_array()};
    if (const auto* list = node.as_array()) {
      for (const auto& item : *list) setting.values.push_back(toml_value_text(setting, item));
    } else {
      setting.values.push_back(toml_value_text(setting, node));
    }
    settings.push_back(std::move(setting));
  }
  std::ranges::sort(settings, {}, &Setting::line);
  return settings;
}

std::vector<std::string> salvage_texts(std::string_view toml, std::string_view key) {
  static const RE2 kKey{R"(\s*["']?-*([\w-]+)["']?\s*[=:])"};
  static const RE2 kText{R"re([\s,\[]*("""[^"]+"""|"(?:[^"\\]|\\.)*"|'[^']*'))re"};
  static const RE2 kListGoesOn{R"([\s,\[]*(#.*)?)"};
  std::vector<std::string> texts;
  bool is_in_list = false;
  for (const auto line : split(toml, '\n')) {
    re2::StringPiece rest{line.data(), line.size()};
    auto after_key = rest;
    const bool is_item = is_in_list && trim(line).find_first_of("\"'") == 0;
    if (std::string name; !is_item && RE2::Consume(&after_key, kKey, &name)) {
      if (replace_all(to_lower(name), "_", "-") != key) {
        is_in_list = false;
        continue;
      }
      rest = after_key;
      is_in_list = trim({rest.data(), rest.size()}).starts_with('[');
    } else if (!is_in_list) {
      continue;
    }
    for (std::string text; RE2::Consume(&rest, kText, &text);) {
      try {
        texts.push_back(parse_settings("text = " + text).at(0).values.at(0));
      } catch (const std::invalid_argument&) {
        continue;  // The error is in this very text.
      }
    }
    is_in_list &= RE2::FullMatch(rest, kListGoesOn);
  }
  return texts;
}

}  // namespace sitekeep::cli
