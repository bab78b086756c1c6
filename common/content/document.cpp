#include "common/content/document.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/outline/markup.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {

std::string collapsed_lines(std::string_view text) {
  auto result = valid_utf8(text) + '\n';
  // The bytes only move to the left, so one pass does it in place.
  char* out = result.data();
  char last = '\n';
  for (const char* in = out, * const end = in + result.size(); in != end; ++in) {
    char c = *in;
    if (static_cast<unsigned char>(c - ' ') > '~' - ' ') {
      if (c == '\n') {
        out -= last == ' ' ? 1 : 0;
        if (last != '\n') *out++ = last = '\n';
        continue;
      }
      // Controls count as white space, and so does U+00A0, which follows the last of them.
      const bool is_wide_space = c == '\xC2' && static_cast<unsigned char>(in[1]) <= 0xA0;
      in += is_wide_space ? 1 : 0;
      if (is_wide_space || web::ascii::is_ascii(c)) c = ' ';
    }
    // Without a branch, which would be guessed wrong at the end of most words.
    const bool is_kept =
        std::max(static_cast<unsigned char>(c), static_cast<unsigned char>(last)) > ' ';
    *out = c;
    out += is_kept ? 1 : 0;
    last = is_kept ? c : last;
  }
  result.resize(static_cast<std::size_t>(out - result.data()));
  return result;
}

std::string trimmed_lines(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto line = web::ascii::take_until(text, '\n');
    result.append(line.substr(0, line.find_last_not_of(" \t\r") + 1)).append("\n");
  }
  result.resize(result.find_last_not_of('\n') + 1);
  return result + "\n";
}

bool is_text_type(std::string_view media_type) {
  return media_type.starts_with("text/") || web::is_xml(media_type) || web::is_json(media_type) ||
         web::is_javascript(media_type) ||
         web::ascii::is_one_of(media_type,
                               {"application/yaml", "application/x-yaml", "application/toml",
                                "application/x-ndjson", "application/x-sh", "application/sql"});
}

Document document_of(const PageWords& page) {
  return {.title = to_nfc(web::collapse_text(page.title)),
          .text = to_nfc(collapsed_lines(page.text)),
          .data = to_nfc(page.data)};
}

Document read_words(const web::MediaType& type, std::string_view bytes, Detail detail) {
  if (starts_as_document_file(bytes)) {
    auto document = read_document_file(bytes);
    document.text = to_nfc(collapsed_lines(document.text));
    return document;
  }
  if (!is_text_type(type.essence)) return {.unread = std::string{kBinaryFile}};
  auto text = web::decode_body(type, bytes).text;
  if (web::is_html(type.essence) || type.essence == "image/svg+xml") {
    if (web::is_xml(type.essence)) text = xml_as_html(text);
    return document_of(words_of_page(text, detail));
  }
  if (text.find('\0') != std::string::npos) return {.unread = std::string{kNoText}};
  // A JSON file's values are read once more only if escapes or tags may hide words in its text.
  const bool has_data = detail == Detail::data && web::is_json(type.essence) &&
                        text.find_first_of("\\<&") != std::string::npos;
  return {.text = to_nfc(trimmed_lines(text)), .data = has_data ? to_nfc(words_of_data(text)) : ""};
}

}  // namespace sitekeep::content
