#include "report/changes/edit_fingerprint.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "report/changes/word_diff.hpp"

namespace sitekeep::report {
namespace {

/// The words of each replacement, once: a feed may quote a passage twice.
std::string fingerprint_of_words(const Edits& edits) {
  static const RE2 kWord{R"(([\pL\pN]+))"};
  std::set<std::string> replacements;
  std::string edit;
  for (const auto& piece : diff_words(edits.before.text, edits.after.text).pieces) {
    if (piece.kind == Piece::Kind::same) {
      replacements.insert(std::exchange(edit, {}));
      continue;
    }
    re2::StringPiece rest{piece.text};
    for (std::string word; RE2::FindAndConsume(&rest, kWord, &word);)
      edit += (piece.kind == Piece::Kind::added ? " +" : " -") + word;
  }
  replacements.insert(edit);
  replacements.erase("");
  return replacements.empty()
             ? ""
             : sha256_hex(fmt::to_string(fmt::join(replacements, "\n"))).substr(0, kWordDigits);
}

/// The lines that went and came, in order. A bare figure comes with the line that names it.
std::string edited_lines(const Edits& edits) {
  const auto was = lines_of(edits.before.text);
  const auto now = lines_of(edits.after.text);
  auto common = Aligner{}.common_places(was, now);
  common.emplace_back(was.size(), now.size());
  std::string edit;
  std::size_t old_line = 0;
  std::size_t new_line = 0;
  for (const auto& [old_end, new_end] : common) {
    const auto above = new_line > 0 ? now[new_line - 1] : "";
    const auto add = [&](char sign, std::string_view line) {
      if (!has_label(line)) edit += above;
      edit.append(1, sign).append(line);
    };
    if (old_line < old_end || new_line < new_end) edit += "@\n";
    while (old_line < old_end) add('-', was[old_line++]);
    while (new_line < new_end) add('+', now[new_line++]);
    ++old_line;
    ++new_line;
  }
  return edit;
}

}  // namespace

std::string fingerprint_of_edit(const Edits& edits, std::string_view more) {
  auto edit = (edits.text_differs ? edited_lines(edits) : "").append(more);
  for (const auto* side : {&edits.before, &edits.after}) {
    edit += fmt::format("\n\n{}\n{}\n\n{}", side->values, fmt::join(side->links, "\n"),
                        fmt::join(side->images, "\n"));
  }
  for (const auto& move : edits.moves)
    edit += fmt::format("\n\n{}\n\n{}", fmt::join(move.before, "\n"), fmt::join(move.after, "\n"));
  const auto words = edits.text_differs ? fingerprint_of_words(edits) : "";
  return (words + sha256_hex(edit)).substr(0, 2 * kWordDigits);
}

int line_of_edit(const Edits& edits) {
  if (!edits.text_differs) return 0;
  const auto old_lines = split(edits.before.text, '\n');
  const auto lines = split(edits.after.text, '\n');
  const auto first = std::ranges::mismatch(lines, old_lines).in1;
  for (auto line = first; line - lines.begin() > 1;) {
    if (lines.front().starts_with(*--line)) return static_cast<int>(first - line);
  }
  return 0;
}

}  // namespace sitekeep::report
