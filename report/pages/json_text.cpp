#include "report/pages/json_text.hpp"

#include <fmt/format.h>

#include "crawler/web/ascii.hpp"
#include "crawler/web/utf8.hpp"
#include "storage/json_fields.hpp"

namespace sitekeep::report {

std::vector<std::pair<std::string, std::string>> json_members(std::string_view json) {
  const auto object = storage::Json::parse(json);
  std::vector<std::pair<std::string, std::string>> members;
  for (const auto& [name, value] : object.items()) {
    members.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return members;
}

// All the text of a site passes through here, and the JSON library would take it byte by byte.
std::string script_string(std::string_view text) {
  // Without "<", nothing in it can end the element or start a comment.
  static constexpr auto kEscaped = web::ascii::ByteSet{"\"\\<"}.with_range(0, 0x1F);
  constexpr std::string_view kNamed = "\n\"\\\b\f\r\t";
  constexpr std::string_view kNames = "n\"\\bfrt";
  constexpr std::string_view kHex = "0123456789abcdef";
  const auto valid = web::repair_utf8(text);
  std::string json = "\"";
  json.reserve(valid.size() + valid.size() / 8 + 2);
  for (std::size_t from = 0; from < valid.size();) {
    const auto at = kEscaped.find(valid, from);
    json.append(valid, from, at - from);
    if (at == valid.size()) break;
    json += '\\';
    const auto byte = static_cast<unsigned char>(valid[at]);
    if (const auto named = kNamed.find(valid[at]); named != std::string_view::npos) {
      json += kNames[named];
    } else {
      json.append({'u', '0', '0', kHex[byte >> 4U], kHex[byte & 15U]});
    }
    from = at + 1;
  }
  json += '"';
  return json;
}

std::string script_strings(const std::vector<std::string>& texts) {
  std::vector<std::string> quoted(texts.size());
  std::ranges::transform(texts, quoted.begin(), script_string);
  return fmt::format("[{}]", fmt::join(quoted, ","));
}

}  // namespace sitekeep::report
