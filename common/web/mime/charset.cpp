#include "common/web/mime/charset.hpp"

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

using FoundCharset = std::optional<std::string_view>;

/// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
FoundCharset declared_charset(std::string_view label) {
  const FoundCharset charset = charset_for_label(label);
  return charset && charset->starts_with("UTF-16") ? kUtf8 : charset;
}

/// HTML, "Algorithm for extracting a character encoding from a meta element", for any `key`.
FoundCharset charset_assigned_to(std::string_view key, std::string_view text) {
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at)) {
    at = ascii::kSpace.skip(text, at + key.size());
    if (ascii::at(text, at) != '=') continue;
    const std::string_view value = text.substr(ascii::kSpace.skip(text, at + 1));
    if (!value.starts_with('"') && !value.starts_with('\'')) {
      return declared_charset(value.substr(0, ascii::kSpace.with(";").find(value)));
    }
    const std::size_t end = value.find(value.front(), 1);
    return end == std::string_view::npos ? std::nullopt
                                         : declared_charset(value.substr(1, end - 1));
  }
  return std::nullopt;
}

/// Reads on past the prescan's 1,024 bytes, since a parser that meets a later <meta> starts over.
FoundCharset charset_from_meta(std::string_view bytes) {
  HtmlTokenizer tokenizer{bytes};
  while (const HtmlToken* token = tokenizer.next()) {
    if (!token->opens("meta")) continue;
    FoundCharset charset = declared_charset(token->value("charset"));
    if (!charset && ascii::equals(token->value("http-equiv"), "content-type")) {
      charset = charset_assigned_to("charset", ascii::lowered(token->value("content")));
    }
    if (charset) return charset == "x-user-defined" ? kWindows1252 : charset;
  }
  return std::nullopt;
}

FoundCharset charset_from_xml_declaration(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("<\0?\0x\0"sv)) return "UTF-16LE";
  if (bytes.starts_with("\0<\0?\0x"sv)) return "UTF-16BE";
  bytes.remove_prefix(ascii::kSpace.skip(bytes));
  if (!bytes.starts_with("<?xml")) return std::nullopt;
  return charset_assigned_to("encoding", bytes.substr(0, bytes.find('>')));
}

FoundCharset charset_from_css_rule(std::string_view bytes) {
  constexpr std::string_view kOpening = "@charset \"";
  if (!bytes.starts_with(kOpening)) return std::nullopt;
  std::string_view rest = bytes.substr(0, 1024).substr(kOpening.size());
  const std::string_view label = ascii::take_until(rest, '"');
  return rest.starts_with(';') ? declared_charset(label) : std::nullopt;
}

}  // namespace

std::optional<std::string_view> named_charset(const MediaType& type, std::string_view body) {
  if (const FoundCharset marked = charset_from_bom(body)) return marked;
  if (const FoundCharset labelled = charset_for_label(type.charset)) return labelled;
  if (type.essence == "text/css") return charset_from_css_rule(body);
  if (const auto declared = type.essence == "text/html" ? charset_from_meta(body) : std::nullopt)
    return declared;
  return type.essence == "text/html" || is_xml(type.essence) ? charset_from_xml_declaration(body)
                                                             : std::nullopt;
}

std::string_view find_charset(const MediaType& type, std::string_view body,
                              std::string_view referrer_charset) {
  if (const FoundCharset named = named_charset(type, body)) return *named;
  if (type.essence == "text/css") return charset_for_label(referrer_charset).value_or(kUtf8);
  return type.essence == "text/html" ? kWindows1252 : kUtf8;
}

DecodedBody decode_body(const MediaType& type, std::string_view body,
                        std::string_view referrer_charset) {
  const std::string_view charset = find_charset(type, body, referrer_charset);
  return {decode_text(body, charset), charset};
}

}  // namespace sitekeep::web
