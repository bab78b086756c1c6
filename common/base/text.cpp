#include "common/base/text.hpp"

#include <fmt/format.h>
#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>

namespace sitekeep {
namespace {

/// The first byte at or after `index` that is not ASCII, or the end.
std::size_t skip_ascii(std::string_view bytes, std::size_t index) {
  for (std::uint64_t word = 0; index + sizeof word <= bytes.size(); index += sizeof word) {
    std::memcpy(&word, bytes.data() + index, sizeof word);
    if ((word & 0x8080'8080'8080'8080U) != 0) break;
  }
  while (index < bytes.size() && static_cast<unsigned char>(bytes[index]) < 0x80) ++index;
  return index;
}

bool is_ascii(std::string_view text) { return skip_ascii(text, 0) == text.size(); }

void require_icu(UErrorCode status) {
  if (U_FAILURE(status)) throw std::runtime_error{std::string{"ICU: "} + u_errorName(status)};
}

const icu::Normalizer2& nfc_normalizer() {
  // Kept in a static, since TSan cannot see ICU's own one-time initialisation.
  static const auto* const normalizer = [] {
    UErrorCode status = U_ZERO_ERROR;
    const auto* instance = icu::Normalizer2::getNFCInstance(status);
    require_icu(status);
    return instance;
  }();
  return *normalizer;
}

bool is_composed(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  return is_valid_utf8(text) && nfc_normalizer().isNormalizedUTF8(text, status) != 0;
}

std::string utf8_of(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

/// Removes and returns the text up to the middle of its first endless run of combining marks. ICU
/// sorts such a run in quadratic time, and no language has one (UAX #15, "Stream-Safe Text").
std::string_view take_stream_safe(std::string_view& text) {
  constexpr int kLongestRun = 64;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t next = 0;
  for (int run = 0; next < text.size() && run < kLongestRun;) {
    const auto start = skip_ascii(text, next);
    if (std::exchange(next, start) != start) run = 0;
    if (next == text.size()) break;
    UChar32 c = 0;
    U8_NEXT(bytes, next, text.size(), c);  // NOLINT: ICU's macro.
    run = c < 0 || nfc_normalizer().hasBoundaryBefore(c) != 0 ? 0 : run + 1;
  }
  return std::exchange(text, text.substr(next)).substr(0, next);
}

}  // namespace

bool is_valid_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; (next = skip_ascii(text, next)) < text.size();) {
    UChar32 c = 0;
    U8_NEXT(bytes, next, text.size(), c);  // NOLINT: ICU's macro.
    if (c < 0) return false;
  }
  return true;
}

std::string valid_utf8(std::string_view bytes) {
  if (is_valid_utf8(bytes)) return std::string{bytes};
  return utf8_of(icu::UnicodeString::fromUTF8(bytes));
}

std::string to_nfc(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto piece = take_stream_safe(text);
    if (is_ascii(piece) || is_composed(piece)) {
      result += piece;
    } else {
      UErrorCode status = U_ZERO_ERROR;
      result += utf8_of(nfc_normalizer().normalize(icu::UnicodeString::fromUTF8(piece), status));
      require_icu(status);
    }
  }
  return result;
}

std::string to_lower(std::string_view text) {
  if (!is_ascii(text)) {
    return to_nfc(utf8_of(icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot())));
  }
  std::string lower{text};
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
  return lower;
}

std::string fold_name(std::string_view name) {
  if (is_ascii(name)) return to_lower(name);
  return to_nfc(utf8_of(icu::UnicodeString::fromUTF8(to_nfc(name)).foldCase()));
}

std::string_view cut_text(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  if (is_ascii(text.substr(0, max_bytes + 1))) return text.substr(0, max_bytes);
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks{
      icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status)};
  const icu::LocalUTextPointer view{
      utext_openUTF8(nullptr, text.data(), static_cast<std::int64_t>(text.size()), &status)};
  require_icu(status);
  breaks->setText(view.getAlias(), status);
  std::size_t end = 0;
  for (auto next = breaks->next();
       next != icu::BreakIterator::DONE && static_cast<std::size_t>(next) <= max_bytes;
       next = breaks->next()) {
    end = static_cast<std::size_t>(next);
  }
  return text.substr(0, end);
}

std::string replace_controls(std::string_view text,
                             const std::function<std::string(std::string_view)>& replacement) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string{text};
  std::string result;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const auto start = next;
    UChar32 c = 0;
    U8_NEXT(bytes, next, text.size(), c);  // NOLINT: ICU's macro.
    const auto piece = text.substr(start, next - start);
    const bool unsafe = c < 0 || u_iscntrl(c) != 0 || U_IS_UNICODE_NONCHAR(c);
    // Joiners and tags are part of emoji and of some scripts' spelling.
    const bool joins = c == 0x200C || c == 0x200D || (c >= 0xE0020 && c <= 0xE007F);
    result += unsafe && !joins ? replacement(piece) : std::string{piece};
  }
  return result;
}

std::string printable(std::string_view text) {
  return replace_controls(text, [](std::string_view piece) {
    std::string escaped;
    for (const char c : piece) escaped += fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
    return escaped;
  });
}

std::string_view trim(std::string_view text, std::string_view characters) {
  const auto first = text.find_first_not_of(characters);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(characters) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string format_count(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string format_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string format_size(std::uint64_t bytes) {
  if (bytes < 1000) return format_count(bytes, "byte");
  constexpr std::array kUnits{"kB", "MB", "GB", "TB"};
  auto amount = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; amount >= 999.95 && unit + 1 < kUnits.size(); ++unit) amount /= 1000;
  return fmt::format("{:.1f} {}", amount, kUnits.at(unit));
}

std::string replace_all(std::string_view text, std::string_view old_text,
                        std::string_view new_text) {
  std::string result;
  for (auto at = text.find(old_text); at != std::string_view::npos; at = text.find(old_text)) {
    result.append(text.substr(0, at)).append(new_text);
    text.remove_prefix(at + old_text.size());
  }
  return result.append(text);
}

}  // namespace sitekeep
