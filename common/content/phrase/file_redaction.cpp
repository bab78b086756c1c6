#include "common/base/base64.hpp"
#include "common/content/phrase/file_search.hpp"
#include "common/content/phrase/readings.hpp"
#include "common/content/phrase/searched_text.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::content {
namespace {

/// Empties each data: URL whose file holds the words.
std::string without_matching_files(const Phrase& phrase, std::string_view text) {
  std::string out;
  std::size_t copied = 0;
  for (const auto& [begin, end] : base64_files_in(text)) {
    const auto file = from_base64(std::string{text.substr(begin, end - begin)});
    if (search_file(phrase, "", file).matches.empty()) continue;
    out += text.substr(copied, begin - copied);
    copied = end;
  }
  return out.append(text.substr(copied));
}

std::string redacted_text(const Phrase& phrase, const web::MediaType& type,
                          std::string_view bytes) {
  std::string copy{bytes};
  const auto charsets = charsets_to_read(phrase, type, bytes);
  const auto named = web::charset_for_label(type.charset).value_or(charsets.front());
  for (const auto charset : charsets) {
    // UTF-8 is not decoded, so that its byte order mark and any bad bytes stay as they are.
    const bool is_utf8 = charset == web::kUtf8;
    const auto text = is_utf8 ? copy : web::decode_text(copy, charset);
    auto redacted = without_matching_files(phrase, phrase.redact(text, is_utf8 ? named : charset));
    if (redacted == text) continue;
    copy = is_utf8 ? std::move(redacted) : web::encode_text(redacted, charset);
    if (charset.starts_with("UTF-16")) copy.insert(0, "\xEF\xBB\xBF");  // It is UTF-8 now.
  }
  return copy;
}

}  // namespace

std::optional<RedactedFile> redact_file(const Phrase& phrase, std::string_view content_type,
                                        std::string_view bytes) {
  const auto type = web::compute_media_type(content_type, bytes.substr(0, web::kSniffBytes));
  const auto is_clean = [&](std::string_view its_type, std::string_view copy) {
    return search_file(phrase, its_type, copy).matches.empty();
  };
  if (reads_as_text(type, bytes)) {
    if (auto copy = redacted_text(phrase, type, bytes); is_clean(content_type, copy))
      return RedactedFile{std::move(copy)};
    return std::nullopt;
  }
  const auto document = read_for_search({"application/octet-stream"}, bytes);
  if (document.text.empty()) return std::nullopt;
  auto copy = phrase.redact(fullest_reading(phrase, document.text));
  if (!is_clean("text/plain", copy)) return std::nullopt;
  return RedactedFile{std::move(copy), true};
}

}  // namespace sitekeep::content
