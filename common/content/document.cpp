#include "common/content/document.hpp"

#include "common/base/text.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/outline/markup.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {

std::string collapsed_lines(std::string_view text) {
  const auto spaced = replace_all(text, "\u00A0", " ");
  std::string result;
  for (std::string_view rest = spaced; !rest.empty();) {
    const auto written = web::ascii::trim(web::ascii::take_until(rest, '\n'));
    if (written.empty()) continue;
    if (const auto line = web::collapse_text(written); !line.empty()) result.append(line) += '\n';
  }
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

Document read_words(const web::MediaType& type, std::string_view bytes, Detail detail) {
  if (starts_as_document_file(bytes)) {
    auto document = read_document_file(bytes);
    document.text = to_nfc(collapsed_lines(document.text));
    return document;
  }
  if (!is_text_type(type.essence)) return {.unread = std::string{kBinaryFile}};
  auto text = web::decode_body(type, bytes).text;
  if (web::is_html(type.essence) || type.essence == "image/svg+xml") {
    const auto page = words_of_page(web::is_xml(type.essence) ? xml_as_html(text) : text, detail);
    return {.title = to_nfc(web::collapse_text(page.title)),
            .text = to_nfc(collapsed_lines(page.text)),
            .data = to_nfc(page.data)};
  }
  if (text.find('\0') != std::string::npos) return {.unread = std::string{kNoText}};
  // A JSON file's values are read once more only if escapes or tags may hide words in its text.
  const bool has_data = detail == Detail::data && web::is_json(type.essence) &&
                        text.find_first_of("\\<&") != std::string::npos;
  return {.text = to_nfc(trimmed_lines(text)), .data = has_data ? to_nfc(words_of_data(text)) : ""};
}

}  // namespace sitekeep::content
