#include "common/content/documents/pdf_losses.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "common/base/text.hpp"

namespace sitekeep::content {
namespace {

bool mentions(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

}  // namespace

std::string losses_in_fonts(std::string_view complaints) {
  static const RE2 kNoTables{"Missing language pack"};
  static const RE2 kNoFont{"CMap|Unknown font tag|No font in|Unknown character collection"};
  if (mentions(complaints, kNoTables))
    return "the character map of one of its fonts is not installed (poppler-data)";
  return mentions(complaints, kNoFont) ? "one of its fonts, or a font's character map, is missing"
                                       : "";
}

std::string losses_of_pdf(std::string_view pdf, std::string_view text,
                          std::string_view complaints) {
  static const RE2 kDamage{
      "(?i)flate stream|LZW stream|Unknown (operator|filter)|XObject .* is (unknown|wrong)|"
      "Weird page contents|Page .*wrong type|Kid object|Leftover args|Unterminated string"};
  // One or two may be a bullet or a part of a formula. More in a row are a word.
  static const RE2 kUnmapped{R"([\x01-\x08\x0E-\x1F\x{E000}-\x{F8FF}\x{FFFD}]{3})"};
  // The dictionary of a stream is never compressed, so these stand in the file's bytes.
  static const RE2 kPicture{R"(/Subtype\s*/Image)", RE2::Latin1};
  static const RE2 kAttachment{R"(/EmbeddedFiles?\b|/FileAttachment\b)", RE2::Latin1};

  if (auto losses = losses_in_fonts(complaints); !losses.empty()) return losses;
  if (mentions(complaints, kDamage)) return "a part of it is damaged";
  if (mentions(text, kUnmapped)) return "one of its fonts does not say which letters it draws";
  auto pages = split(text, '\f');
  pages.pop_back();
  const auto blank = std::ranges::count_if(pages, [](auto page) { return trim(page).empty(); });
  if (blank > 0 && mentions(pdf, kPicture))
    return fmt::format("there is no text on {} of its {} pages, which may be scanned", blank,
                       pages.size());
  return mentions(pdf, kAttachment) ? "the files that are attached to it are not read" : "";
}

}  // namespace sitekeep::content
