#include "common/content/documents/compare/ole_differences.hpp"

#include <fmt/format.h>

#include "common/content/documents/compare/parts.hpp"
#include "common/content/documents/hwp_file.hpp"

namespace sitekeep::content {
namespace {

/// The title, subject, author, keywords and comments of a property set (MS-OLEPS, 2.21). Its other
/// properties are dates, counts, a thumbnail and the name of who saved it.
std::string lasting_properties(std::string_view set) {
  constexpr std::size_t kOffsetOfFirstSection = 44;
  constexpr std::uint32_t kUnicodeString = 0x1F;
  auto header = set.substr(kOffsetOfFirstSection);
  const auto section = set.substr(take_number(header, 4));
  auto index = section.substr(4);
  std::string kept;
  for (auto left = take_number(index, 4); left > 0; --left) {
    const auto id = take_number(index, 4);
    auto value = section.substr(take_number(index, 4));
    if (id < 2 || id > 6) continue;
    const std::size_t width = take_number(value, 4) == kUnicodeString ? 2 : 1;
    const auto size = width * take_number(value, 4);
    kept += fmt::format("{} {} {}", id, size, take_bytes(value, size));
  }
  return kept;
}

/// Without the place of the cursor, and the line breaks that Hangul computed.
std::string lasting_records(std::string_view stream) {
  constexpr std::uint32_t kDocumentProperties = 16;
  constexpr std::size_t kBeforeCursor = 14;
  constexpr std::uint32_t kLineSegments = 69;
  std::string kept;
  while (!stream.empty()) {
    auto [tag, level, bytes] = take_hwp_record(stream);
    if (tag == kDocumentProperties) bytes = bytes.substr(0, kBeforeCursor);
    if (tag != kLineSegments) kept += fmt::format("{} {} {} {}", tag, level, bytes.size(), bytes);
  }
  return kept;
}

Parts lasting_streams(const char* path) {
  auto streams = read_ole_file(path);
  const bool is_hwp = unpack_hwp(streams);
  for (auto& [name, bytes] : streams) {
    if (name.ends_with("SummaryInformation") && !name.ends_with("DocumentSummaryInformation"))
      bytes = lasting_properties(bytes);
    if (is_hwp && (name == "DocInfo" || name.starts_with("BodyText/")))
      bytes = lasting_records(bytes);
  }
  if (is_hwp) {
    streams.erase("PrvImage");
    streams.erase("PrvText");
  }
  return streams;
}

}  // namespace

std::vector<std::string> ole_differences(const char* before_path, const char* after_path) {
  const auto before = lasting_streams(before_path);
  auto parts = differing_parts(before, lasting_streams(after_path));
  const bool is_text_read = before.contains("BodyText/Section0");
  for (auto& part : parts)
    part = is_text_read ? plain_name_of_part(part) : fmt::format("The part {} differs.", part);
  return is_text_read ? sentences_about(parts) : parts;
}

}  // namespace sitekeep::content
