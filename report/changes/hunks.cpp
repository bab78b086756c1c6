#include "report/changes/hunks.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "common/base/text.hpp"
#include "report/changes/word_diff.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kContextBytes = 120;
constexpr std::size_t kContextLines = 2;  // Beside the edit's own.
constexpr std::size_t kMaxPieceBytes = 8'000;
constexpr std::size_t kMaxDiffBytes = 32'000;
constexpr std::size_t kMaxHunks = 100;

/// The end of `text`, as context before an edit: from the start of a line or word if one is near.
std::string context_before(std::string_view text) {
  auto start = text.size();
  for (std::size_t line = 0; line <= kContextLines && start != std::string_view::npos; ++line)
    start = start == 0 ? std::string_view::npos : text.rfind('\n', start - 1);
  text.remove_prefix(start + 1);
  if (text.size() <= kContextBytes) return std::string{text};
  auto rest = text.substr(text.size() - kContextBytes);
  if (const auto line = rest.find('\n'); line < rest.size() - 1) {
    return std::string{rest.substr(line + 1)};
  }
  if (const auto space = rest.find(' '); space < kContextBytes / 3) rest.remove_prefix(space + 1);
  while ((static_cast<unsigned char>(rest.front()) & 0xC0U) == 0x80U) rest.remove_prefix(1);
  return "…" + std::string{rest};
}

std::string context_after(std::string_view text) {
  auto end = text.find('\n');
  for (std::size_t line = 0; line < kContextLines && end != std::string_view::npos; ++line)
    end = text.find('\n', end + 1);
  text = text.substr(0, end);
  if (text.size() <= kContextBytes) return std::string{text};
  auto start = cut_text(text.substr(0, 2 * kContextBytes), kContextBytes);
  if (const auto line = start.rfind('\n'); line != std::string_view::npos) {
    return std::string{start.substr(0, line)};
  }
  const auto space = start.rfind(' ');
  if (space != std::string_view::npos && space > 2 * kContextBytes / 3)
    start = start.substr(0, space);
  return std::string{start} + "…";
}

class HunkCutter {
 public:
  explicit HunkCutter(std::vector<Hunk>& hunks) : hunks_{hunks} {
    for (const auto& hunk : hunks) {
      for (const auto& piece : hunk) bytes_ += piece.text.size();
    }
  }

  /// Returns how many pieces of edits found no room.
  std::size_t cut(std::vector<Piece> pieces) {
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      auto& piece = pieces[i];
      if (piece.kind != Piece::Kind::same) {
        add_edit(std::move(piece));
        continue;
      }
      const bool last = i + 1 == pieces.size();
      const bool full = bytes_ >= kMaxDiffBytes;
      if (i > 0 && !last && !full && piece.text.size() <= 2 * kContextBytes &&
          std::cmp_less_equal(std::ranges::count(piece.text, '\n'), 2 * kContextLines + 1)) {
        add(std::move(piece));
        continue;
      }
      if (i > 0) add({Piece::Kind::same, context_after(piece.text)});
      end_hunk();
      if (last) break;
      // Only here, so that a removal is never shown without what replaced it.
      if (full || hunks_.size() >= kMaxHunks) return count_edits(pieces, i + 1);
      add({Piece::Kind::same, context_before(piece.text)});
    }
    end_hunk();
    return 0;
  }

  [[nodiscard]] bool shortened() const { return shortened_; }

 private:
  static std::size_t count_edits(const std::vector<Piece>& pieces, std::size_t from) {
    std::size_t count = 0;
    for (auto i = from; i < pieces.size(); ++i) {
      if (pieces[i].kind != Piece::Kind::same && pieces[i - 1].kind == Piece::Kind::same) ++count;
    }
    return count;
  }

  void add_edit(Piece piece) {
    if (piece.text.size() > kMaxPieceBytes) {
      const auto start = std::string_view{piece.text}.substr(0, 2 * kMaxPieceBytes);
      piece.text = std::string{cut_text(start, kMaxPieceBytes)} + "…";
      shortened_ = true;
    }
    add(std::move(piece));
  }

  void add(Piece piece) {
    bytes_ += piece.text.size();
    if (!piece.text.empty()) hunk_.push_back(std::move(piece));
  }

  void end_hunk() {
    if (hunk_.empty()) return;
    auto& last = hunk_.back().text;
    if (last.ends_with('\n') && (last.size() > 1 || hunk_.back().kind == Piece::Kind::same)) {
      last.pop_back();
    }
    if (last.empty()) hunk_.pop_back();
    hunks_.push_back(std::move(hunk_));
    hunk_.clear();
  }

  std::vector<Hunk>& hunks_;
  Hunk hunk_;
  std::size_t bytes_ = 0;
  bool shortened_ = false;
};

}  // namespace

void add_hunks(std::string_view before, std::string_view after, Difference& difference) {
  auto diff = diff_words(before, after);
  HunkCutter cutter{difference.hunks};
  const auto left_out = cutter.cut(std::move(diff.pieces));
  if (diff.coarse) {
    difference.notes.emplace_back(
        "Part of the text differs too much to be aligned word by word, and is shown as replaced.");
  }
  if (cutter.shortened()) {
    difference.notes.emplace_back(
        "A long passage is cut short at \"…\"; the files hold all of it.");
  }
  if (left_out > 0) {
    difference.notes.push_back(fmt::format("The diff is cut here, and leaves out {}.",
                                           format_count(left_out, "more edit")));
  }
}

}  // namespace sitekeep::report
