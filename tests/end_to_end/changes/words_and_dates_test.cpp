#include <catch2/catch.hpp>

#include <cstdlib>
#include <random>

#include "cli/input/typed_date.hpp"
#include "report/changes/hunks.hpp"
#include "report/changes/word_diff.hpp"

namespace sitekeep::test {
namespace {

using report::Piece;

std::string marked_diff(std::string_view before, std::string_view after) {
  std::string text;
  for (const auto& piece : report::diff_words(before, after).pieces) {
    if (piece.kind == Piece::Kind::same) {
      text += piece.text;
    } else {
      text += piece.kind == Piece::Kind::added ? "{" + piece.text + "}" : "[" + piece.text + "]";
    }
  }
  return text;
}

std::string side_without(const report::WordDiff& diff, Piece::Kind kind) {
  std::string text;
  for (const auto& piece : diff.pieces) text += piece.kind == kind ? "" : piece.text;
  return text;
}

std::string random_words(std::mt19937& random, std::size_t count) {
  static const std::vector<std::string> kWords{"a",      "fare ", " ", "\n", "요금",
                                               "料金は", "10.5",  "(", "é"};
  std::string text;
  while (count-- > 0) text += kWords[random() % kWords.size()];
  return text;
}

/// Typed in Seoul, at two in the morning of 26 December 2026.
std::string moment_typed(std::string_view typed) {
  setenv("TZ", "KST-9", 1);
  tzset();
  return format_time(cli::parse_typed_date(typed, parse_time("2026-12-25T17:00:00Z").value()));
}

}  // namespace

TEST_CASE("a diff marks whole words, in English, Korean and Japanese") {
  CHECK(marked_diff("It costs 10.50 euros.\n", "It costs 10.75 euros.\n") ==
        "It costs [10.50]{10.75} euros.\n");
  CHECK(marked_diff("We never share your data", "We may sell your data") ==
        "We [never share]{may sell} your data");
  CHECK(marked_diff("반려견은 무료입니다.", "반려견은 유료입니다.") ==
        "반려견은 [무료입니다]{유료입니다}.");
  CHECK(marked_diff("自転車の持ち込みは無料です。", "自転車の持ち込みは有料です。") ==
        "自転車の持ち込みは[無料]{有料}です。");
}

TEST_CASE("a diff's pieces make up both texts") {
  std::mt19937 random{1};
  for (int round = 0; round < 500; ++round) {
    const auto before = random_words(random, random() % 40);
    const auto after = random_words(random, random() % 40);
    const auto diff = report::diff_words(before, after);
    REQUIRE(side_without(diff, Piece::Kind::added) == before);
    REQUIRE(side_without(diff, Piece::Kind::removed) == after);
  }
}

TEST_CASE("the diff of huge, wholly different texts is bounded, and says so") {
  std::mt19937 random{2};
  const auto before = random_words(random, 150'000);
  report::Difference difference;
  report::add_hunks(before, random_words(random, 150'000), difference);
  std::size_t bytes = 0;
  for (const auto& hunk : difference.hunks) {
    for (const auto& piece : hunk) bytes += piece.text.size();
  }
  CHECK(bytes < 50'000);
  CHECK(!difference.notes.empty());

  difference = {};
  report::add_hunks(before + " old " + before, before + " new " + before, difference);
  REQUIRE(difference.hunks.size() == 1);
  CHECK(difference.hunks[0].at(2) == Piece{Piece::Kind::added, "new"});
  CHECK(difference.notes.empty());
}

TEST_CASE("a day, however it is typed, means its local end") {
  for (const auto* typed :
       {"2026-12-25", "2026/12/25", "2026.12.25", "2026. 12. 25.", "20261225", "25 Dec 2026",
        "December 25, 2026", "Friday, 25th of December 2026", "25-Dec-2026", "25.12.2026",
        "12/25/2026", "2026년 12월 25일", "2026년 12월 25일 (금)", "2026年12月25日",
        "２０２６／１２／２５", " 2026–12–25\u00A0", "Yesterday", "어제", "1 day ago"}) {
    INFO(typed);
    CHECK(moment_typed(typed) == "2026-12-25T14:59:59Z");
  }
  CHECK(moment_typed("2024-02") == "2024-02-29T14:59:59Z");
  CHECK(moment_typed("2026-12-25 UTC") == "2026-12-25T23:59:59Z");
}

TEST_CASE("a time is read with its zone") {
  for (const auto* typed :
       {"2026-12-25T05:30:59Z", "20261225T053059Z", "2026-12-25T14:30:59.250+09:00",
        "2026-12-25 14:30", "2026-12-25 00:30 -0500", "2026-12-25 11:00 UTC+5:30",
        "Dec 25, 2026 at 2:30\u202FPM KST", "Fri, 25 Dec 2026 05:30:59 GMT",
        "Fri Dec 25 05:30:59 UTC 2026", "2026년 12월 25일 오후 2시 30분", "2026. 12. 25. 오후 2:30",
        "yesterday 14:30"}) {
    INFO(typed);
    CHECK(moment_typed(typed) == "2026-12-25T05:30:59Z");
  }
  CHECK(moment_typed("25 Dec 2026 12am") == "2026-12-24T15:00:59Z");
}

TEST_CASE("an ambiguous or impossible date is refused, with the reason") {
  using Catch::Contains;
  CHECK_THROWS_WITH(moment_typed("03/04/2026"),
                    Contains("3 April or 4 March") && Contains("2026-04-03 or 2026-03-04"));
  CHECK_THROWS_WITH(moment_typed("25/12/26"), Contains("four digits"));
  CHECK_THROWS_WITH(moment_typed("2026-12-25 10:00 CST"), Contains("several zones"));
  CHECK_THROWS_WITH(moment_typed("2026-02-30"), Contains("not a day"));
  CHECK_THROWS_WITH(moment_typed("2026-12-25 25:00"), Contains("no such time"));
  CHECK_THROWS_WITH(moment_typed("soon"), Contains("2026-12-25"));
}

}  // namespace sitekeep::test
