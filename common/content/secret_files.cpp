#include "common/content/secret_files.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "common/base/base64.hpp"
#include "common/base/text.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/phrase/containers.hpp"
#include "common/content/phrase/readings.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::content {
namespace {

/// Text in UTF-16 as UTF-8, known by its byte order mark or by two ASCII characters at its start.
std::optional<std::string> narrowed(std::string_view bytes) {
  if (bytes.size() < 4) return std::nullopt;
  const auto is_ascii_pair = [&](std::size_t low, std::size_t high) {
    return bytes[high] == 0 && bytes[high + 2] == 0 && bytes[low] > '\b' && bytes[low + 2] > '\b';
  };
  const bool is_little = bytes.starts_with("\xFF\xFE") || is_ascii_pair(0, 1);
  if (!is_little && !bytes.starts_with("\xFE\xFF") && !is_ascii_pair(1, 0)) return std::nullopt;
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  auto text = web::decode_text(bytes, is_little ? "UTF-16LE" : "UTF-16BE");
  return text.starts_with(kMark) ? text : text.insert(0, kMark);
}

/// What a redacted copy is made from.
std::optional<RedactedFile> text_to_redact(std::string_view media_type, std::string_view bytes) {
  if (auto text = narrowed(bytes)) return RedactedFile{*std::move(text)};
  if (reads_as_text({std::string{media_type}}, bytes)) return RedactedFile{std::string{bytes}};
  if (!starts_as_document_file(bytes)) return std::nullopt;
  auto document = read_document_file(bytes);
  if (document.text.empty()) return std::nullopt;
  return RedactedFile{std::move(document.text), true};
}

class NestedSearch {
 public:
  explicit NestedSearch(const SecretSearch& secrets) : secrets_{secrets} {}

  bool finds_in(std::string_view bytes, int depth = 0) {
    constexpr int kDeepest = 5;
    // A small file can unpack to any size.
    searched_ += bytes.size();
    if (depth > kDeepest || searched_ > 4 * kLargestUnpacked) return false;
    if (const auto text = narrowed(bytes); text && finds_in(*text, depth + 1)) return true;
    if (stands_in(bytes)) return true;
    if (bytes.find('\0') != std::string_view::npos) {
      std::string strings{bytes};  // With those in UTF-16.
      std::erase(strings, '\0');
      if (stands_in(strings)) return true;
    }
    bool found = std::ranges::any_of(base64_files_in(bytes), [&](const TextSpan& span) {
      return finds_in(from_base64(std::string{bytes.substr(span.begin, span.end - span.begin)}),
                      depth + 1);
    });
    if (const auto container = container_of(bytes); container != Container::none) {
      std::ignore = unpack(container, bytes, [&](const ContainedFile& file) {
        found = found || finds_in(file.bytes, depth + 1);
      });
    }
    if (bytes.starts_with("\x89PNG")) return found || stands_in(compressed_png_texts(bytes));
    return found || (starts_as_document_file(bytes) && finds_in_document(bytes, depth));
  }

 private:
  [[nodiscard]] bool stands_in(std::string_view text) const {
    return !secrets_.find_in(text).empty();
  }

  bool finds_in_document(std::string_view bytes, int depth) {
    const auto document = read_document_file(bytes);
    if (stands_in(document.title) || stands_in(document.text)) return true;
    const auto objects = is_pdf(bytes) ? objects_of_pdf(bytes) : std::nullopt;
    const auto holds = [&](const auto& file) { return finds_in(file, depth + 1); };
    return objects && (stands_in(objects->strings) || std::ranges::any_of(objects->files, holds));
  }

  const SecretSearch& secrets_;
  std::size_t searched_ = 0;
};

/// Empties each data: URL whose file holds a secret.
std::string without_secret_files(const SecretSearch& secrets, std::string_view text) {
  std::string out;
  std::size_t copied = 0;
  for (const auto& [begin, end] : base64_files_in(text)) {
    if (!file_holds_secret(secrets, from_base64(std::string{text.substr(begin, end - begin)})))
      continue;
    out += text.substr(copied, begin - copied);
    copied = end;
  }
  return out.append(text.substr(copied));
}

}  // namespace

bool file_holds_secret(const SecretSearch& secrets, std::string_view bytes) {
  return !secrets.empty() && NestedSearch{secrets}.finds_in(bytes);
}

std::optional<RedactedFile> without_secrets(const SecretSearch& secrets,
                                            std::string_view media_type, std::string_view bytes) {
  auto copy = text_to_redact(media_type, bytes);
  if (!copy) return std::nullopt;
  copy->bytes = secrets.hide(without_secret_files(secrets, copy->bytes));
  return file_holds_secret(secrets, copy->bytes) ? std::nullopt : copy;
}

std::vector<TextSpan> places_of_secrets(const SecretSearch& secrets, std::string_view media_type,
                                        std::string_view bytes) {
  constexpr std::size_t kMostPlaces = 32;
  const auto text = text_to_redact(media_type, bytes).value_or(RedactedFile{}).bytes;
  std::set<std::string> met;
  std::vector<TextSpan> places;
  for (const auto& span : secrets.find_in(text)) {
    if (met.insert(text.substr(span.begin, span.end - span.begin)).second) places.push_back(span);
    if (places.size() > kMostPlaces) return {};  // A part of them would pass for all.
  }
  return places;
}

std::vector<std::string> secrets_at(const std::vector<TextSpan>& places,
                                    std::string_view media_type, std::string_view bytes) {
  const auto text = text_to_redact(media_type, bytes).value_or(RedactedFile{}).bytes;
  std::vector<std::string> secrets;
  for (const auto& [begin, end] : places) {
    if (begin < end && end <= text.size()) secrets.push_back(text.substr(begin, end - begin));
  }
  return secrets;
}

}  // namespace sitekeep::content
