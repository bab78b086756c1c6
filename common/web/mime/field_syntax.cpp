#include "common/web/mime/field_syntax.hpp"

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

std::string unquote_field_value(std::string_view text) {
  if (!text.starts_with('"')) return std::string{text};
  std::string value;
  for (std::size_t i = 1; i < text.size() && text[i] != '"'; ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) ++i;
    value += text[i];
  }
  return value;
}

}  // namespace

std::string_view take_unquoted_until(std::string_view& rest, char separator) {
  std::size_t end = 0;
  for (bool quoted = false; end < rest.size() && (quoted || rest[end] != separator); ++end) {
    if (rest[end] == '"') quoted = !quoted;
    if (quoted && rest[end] == '\\') ++end;
  }
  const std::string_view piece = rest.substr(0, end);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return piece;
}

FieldParameters::FieldParameters(std::string_view text) {
  while (!text.empty()) {
    std::string_view part = take_unquoted_until(text, ';');
    const std::string_view name = ascii::trim(ascii::take_until(part, '='));
    part = ascii::trim(part);
    if (!part.empty()) parameters_.emplace_back(name, unquote_field_value(part));
  }
}

std::optional<std::string_view> FieldParameters::get(std::string_view name) const {
  for (const auto& [key, value] : parameters_) {
    if (ascii::equals(key, name)) return value;
  }
  return std::nullopt;
}

}  // namespace sitekeep::web
