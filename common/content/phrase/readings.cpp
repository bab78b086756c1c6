#include "common/content/phrase/readings.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/phrase/containers.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/mime/signatures.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {

bool reads_as_text(const web::MediaType& type, std::string_view bytes) {
  if (container_of(bytes) != Container::none || starts_as_document_file(bytes)) return false;
  // RTF, PostScript and mail have escapes of their own.
  if (bytes.starts_with("{\\rtf") || bytes.starts_with("%!PS") ||
      type.essence.starts_with("message/") || type.essence.starts_with("multipart/"))
    return false;
  if (web::charset_from_bom(bytes)) return true;
  if (!is_text_type(type.essence)) return !web::has_binary_bytes(bytes);
  // A page may have a stray control character. In compressed data, one byte in 28 is below a tab.
  const auto controls = std::ranges::count_if(bytes, [](unsigned char c) { return c < '\t'; });
  return controls <= 1 + std::ssize(bytes) / 200 ||
         web::find_charset(type, bytes).starts_with("UTF-16");
}

std::vector<std::string_view> charsets_to_read(const Phrase& phrase, const web::MediaType& type,
                                               std::string_view bytes) {
  const auto named = web::named_charset(type, bytes).value_or(web::kUtf8);
  if (named.starts_with("UTF-16") || named == "ISO-2022-JP") return {named};
  // Text in another charset is hardly ever valid UTF-8.
  if (is_valid_utf8(bytes)) return {web::kUtf8};
  std::vector<std::string_view> charsets{named};
  if (named == web::kUtf8) charsets.push_back(web::kWindows1252);
  for (const auto& [charset, start] : phrase.charsets_in(bytes)) {
    if (!charset.starts_with("UTF-16") && std::ranges::count(charsets, charset) == 0)
      charsets.push_back(charset);
  }
  return charsets;
}

std::vector<TextSpan> base64_files_in(std::string_view text) {
  constexpr std::string_view kMark = ";base64,";
  static constexpr auto kBase64Bytes = web::ascii::kAlnum.with("+/=");
  std::vector<TextSpan> files;
  for (auto at = text.find(kMark); at != std::string_view::npos; at = text.find(kMark, at)) {
    const auto begin = at + kMark.size();
    at = kBase64Bytes.skip(text, begin);
    if (at > begin) files.push_back({begin, at});
  }
  return files;
}

std::string_view fullest_reading(const Phrase& phrase, std::string_view searched_text) {
  return std::ranges::max(split(searched_text, kEndOfReading), {}, [&](std::string_view reading) {
    return std::ranges::count_if(phrase.find_in(reading), &PhraseMatch::is_certain);
  });
}

}  // namespace sitekeep::content
