#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/content/documents/compare/pdf_differences.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/documents/pdf_losses.hpp"
#include "common/content/documents/reader_process.hpp"

namespace sitekeep::content {
namespace {

constexpr std::size_t kMostSentences = 20;

/// Nothing unless every page was drawn with all of its fonts.
std::optional<std::string> digest_of_drawn_pages(std::string_view pdf) {
  Hasher hasher;
  const auto [exit, complaints] = run_reader("pdf-pages", {pdf}, [&](std::string_view piece) {
    hasher.update(piece);
    return true;
  });
  if (exit != ReaderExit::read || !losses_in_fonts(complaints).empty()) return std::nullopt;
  return hasher.hex();
}

/// Two programs may draw the same page with other commands.
void explain_by_drawing(std::vector<std::string>& differences, std::string_view before,
                        std::string_view after) {
  const auto commands = std::ranges::find(differences, kOtherPageCommands);
  if (commands == differences.end()) return;
  const auto drawn_before = digest_of_drawn_pages(before);
  const auto drawn_after = drawn_before ? digest_of_drawn_pages(after) : std::nullopt;
  if (!drawn_after) return;
  if (drawn_before == drawn_after) {
    differences.erase(commands);
  } else {
    *commands = "The text is the same, but the pages look different.";
  }
}

}  // namespace

std::vector<std::string> differences_beside_text(std::string_view before, std::string_view after) {
  if (before == after) return {};
  std::string lines;
  const auto end = run_reader("compare", {before, after}, [&](std::string_view piece) {
    return lines.append(piece).size() <= kMaxDocumentBytes;
  });
  if (end.exit != ReaderExit::read)
    return {"The bytes differ, and the parts of the two files could not be compared."};
  std::vector<std::string> differences;
  for (const auto line : split(lines, '\n')) {
    if (!line.empty()) differences.emplace_back(cut_text(line, 500));
  }
  explain_by_drawing(differences, before, after);
  if (const auto count = differences.size(); count > kMostSentences) {
    differences.resize(kMostSentences - 1);
    differences.push_back(
        fmt::format("{} more parts differ.", format_count(count - differences.size())));
  }
  return differences;
}

}  // namespace sitekeep::content
