#include <fmt/format.h>

#include <map>

#include "tests/end_to_end/custody/copied_site.hpp"
#include "tests/end_to_end/finding/hit_pages.hpp"
#include "tests/report/pages/opened_report.hpp"

namespace sitekeep::test {
namespace {

struct RefundTerms : KeptSite {
  RefundTerms() {
    page("/terms", "<p>A full refund within 14 days. The monthly fee is 4.50 dollars.");
    capture({"--no-render"});
  }

  [[nodiscard]] std::string reading_of(const std::string& query) const {
    return fmt::to_string(fmt::join(ask({"search", query}).at("reading").get<Words>(), " "));
  }
};

/// Queries without hits, and the spelling that finds the page.
const std::map<std::string, std::string> kRespelledQueries{
    {"refund or reimbursement", "refund OR reimbursement"},
    {"refund|reimbursement", "refund OR reimbursement"},
    {"refund, rebate, or credit", "refund OR rebate OR credit"},
    {"refund and fee", "refund fee"},
    {"refund NOT gift", "refund -gift"},
    {"refund AND NOT \"gift card\"", "refund -\"gift card\""},
    {"refund –gift", "refund -gift"},
    {"fee -4.50", "fee 4.50"},
    {"$4.50", "4.50"},
    {"4.50%", "4.50"}};

/// Queries without hits and without a single other spelling, and a part of what is said of them.
const std::map<std::string, std::string> kUnspellableQueries{
    {"*fund", "only wildcard"},
    {"ref?nd", "only wildcard"},
    {"\"within * days\"", "only wildcard"},
    {"(full refund) OR (gift card)", "group nothing"},
    {"refund -(gift card)", "group nothing"}};

}  // namespace

TEST_CASE("no hits says how the query was read") {
  CHECK(built_once<RefundTerms>().reading_of("zebra OR gnu \"or not\" -gift") ==
        "The search was for pages that hold all of these: “zebra” OR “gnu”, “or not”. "
        "Pages that hold “gift” were left out.");
}

TEST_CASE("a clear query with hits gets no remark") {
  for (const auto* query : {"refund AND fee", "(refund OR rebate) fee*", "\"days, the\""})
    CHECK(built_once<RefundTerms>().reading_of(query).empty());
}

TEST_CASE("a search names the other reading of a query, and its hits") {
  for (const auto& [query, respelled] : kRespelledQueries)
    CHECK_THAT(built_once<RefundTerms>().reading_of(query),
               Catch::EndsWith("There is 1 hit for: " + respelled));
}

TEST_CASE("no hits names the hits of the same words with other endings") {
  const auto [query, respelled] =
      GENERATE(table<std::string, std::string>({{"dollar", "dollar*"},
                                                {"fees", "fee*"},
                                                {"4.5", "4.5*"},
                                                {R"("-fees")", R"("-fee*")"},
                                                {R"("14 day" -gift)", R"("14 day*" -gift)"},
                                                {"zebra OR month 14", "zebra* OR month* 14"}}));

  CHECK_THAT(built_once<RefundTerms>().reading_of(query),
             Catch::EndsWith("There is 1 hit for: " + respelled));
}

TEST_CASE("a statement of absence tells of the same words with other endings") {
  const TempDir out;
  const auto result = sitekeep({"exhibit", "--search", "\"monthly fees\"", "--archive",
                                built_once<RefundTerms>().archive, "--output", out / "a.zip"},
                               {.env = {{"PATH", "/nowhere"}}});
  CHECK_THAT(result.out + result.err, Contains("There is 1 hit for: \"monthly fee*\""));
}

TEST_CASE("a search says which wildcards and groups it cannot read") {
  for (const auto& [query, remark] : kUnspellableQueries)
    CHECK_THAT(built_once<RefundTerms>().reading_of(query), Contains(remark));
}

TEST_CASE("an unclear query gives no statement of absence") {
  const auto& site = built_once<RefundTerms>();
  const TempDir out;
  for (const auto& queries : {kRespelledQueries, kUnspellableQueries}) {
    for (const auto& [query, advice] : queries) {
      const auto result = sitekeep(
          {"exhibit", "--search", query, "--archive", site.archive, "--output", out / "a.zip"});
      CHECK(result.exit_code == 2);
      CHECK_THAT(result.err, Contains("no statement of absence") && Contains(advice));
      CHECK_FALSE(exists(out / "a.zip"));
    }
  }
}

TEST_CASE("a sign in quotes gives a statement of absence, which tells of the amount without it") {
  const TempDir out;
  const auto result = sitekeep({"exhibit", "--search", "\"$4.50\"", "--archive",
                                built_once<RefundTerms>().archive, "--output", out / "a.zip"},
                               {.env = {{"PATH", "/nowhere"}}});
  CHECK(exists(out / "a.zip"));
  CHECK_THAT(result.out + result.err, Contains("There is 1 hit for: \"4.50\""));
}

TEST_CASE("the room says how a query was read") {
  const ServedRoom room{{built_once<RefundTerms>().archive}};
  CHECK_THAT(room.get("/archive/search?q=fee+or+zebra").body,
             Contains("“or” was taken as a word") && Contains("1 hit for: fee OR zebra"));
}

TEST_CASE("the report says of a query what search says") {
  NEED_BROWSER();
  const RefundTerms site;
  OpenedReport report{repacked_bag(site.dir, "bag")};
  for (const auto& queries : {kRespelledQueries, kUnspellableQueries}) {
    for (const auto& [query, advice] : queries) {
      report.open("index.html");
      report.search(query);
      const auto said = site.reading_of(query);
      CHECK(report.text("#reading") == said.substr(0, said.find(" There is 1 hit")));
    }
  }
}

}  // namespace sitekeep::test
