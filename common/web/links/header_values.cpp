#include "common/web/links/header_values.hpp"

#include "common/base/text.hpp"
#include "common/web/links/link_relations.hpp"
#include "common/web/mime/field_syntax.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::web {
namespace {

/// RFC 8187: charset'language'percent-encoded.
std::string decode_extended_value(std::string_view value) {
  const auto charset = charset_for_label(ascii::take_until(value, '\''));
  ascii::take_until(value, '\'');
  return charset ? decode_text(percent_decode(value), *charset) : "";
}

/// Servers put raw or percent-encoded UTF-8 where the RFC has Latin-1, and browsers accept both.
std::string decode_plain_filename(std::string_view value) {
  if (std::string decoded = percent_decode(value); is_valid_utf8(decoded)) return decoded;
  return decode_text(value, is_valid_utf8(value) ? kUtf8 : kWindows1252);
}

std::string last_path_part(std::string_view path) {
  const std::string name = collapse_text(path.substr(path.find_last_of("/\\") + 1));
  return name == "." || name == ".." ? "" : name;
}

}  // namespace

std::vector<Link> parse_link_header(std::string_view value, const Url& base,
                                    bool keep_session_ids) {
  std::vector<Link> links;
  while (!(value = ascii::trim(value)).empty()) {
    std::string_view target;
    if (value.starts_with('<')) target = ascii::take_until(value, '>').substr(1);
    const FieldParameters parameters{take_unquoted_until(value, ',')};
    const auto get = [&](std::string_view name) { return parameters.get(name).value_or(""); };
    const auto kind = link_kind(role_of_relation(get("rel"), get("type"), get("as")));
    if (!kind || target.empty()) continue;
    if (const auto url = Url::parse_header_value(target, base)) {
      links.push_back({url->canonical(keep_session_ids), *kind});
    }
  }
  return links;
}

std::optional<std::string_view> parse_refresh(std::string_view value) {
  const auto skip_space = [&value] { value.remove_prefix(ascii::kSpace.skip(value)); };
  skip_space();
  const std::size_t time_length = ascii::kDigits.with(".").skip(value);
  if (time_length == 0 || !ascii::kSpace.with(";,").has(ascii::at(value, time_length))) {
    return std::nullopt;
  }
  value.remove_prefix(time_length);
  skip_space();
  if (value.starts_with(';') || value.starts_with(',')) value.remove_prefix(1);
  skip_space();
  if (ascii::starts_with(value, "url")) {
    const std::size_t equals = ascii::kSpace.skip(value, 3);
    if (ascii::at(value, equals) == '=') value.remove_prefix(ascii::kSpace.skip(value, equals + 1));
  }
  if (value.starts_with('"') || value.starts_with('\'')) {
    value = value.substr(1, ascii::find(value, value.front(), 1) - 1);
  }
  value = ascii::trim(value);
  return value.empty() ? std::nullopt : std::optional{value};
}

std::string offered_filename(std::string_view content_disposition) {
  const FieldParameters parameters{content_disposition};
  std::string name =
      last_path_part(decode_extended_value(parameters.get("filename*").value_or("")));
  if (!name.empty()) return name;
  return last_path_part(decode_plain_filename(parameters.get("filename").value_or("")));
}

}  // namespace sitekeep::web
