#include <fmt/format.h>

#include <set>

#include "tests/end_to_end/custody/copied_site.hpp"
#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/end_to_end/reading/unpacked_report.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/pdf.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

/// Each hit as "PATH FIRST-LAST/GONE", with captures by their numbers from 0.
template <class Site>
Words stretches(const Site& site, Words words, int exit_code = 0) {
  const auto number = [&](const Json& id) {
    return id.is_null() ? ""
                        : std::to_string(std::ranges::find(site.ids, id.get<std::string>()) -
                                         site.ids.begin());
  };
  words.insert(words.begin(), "search");
  const auto answer = site.ask(words, exit_code);
  Words found;
  for (const Json& hit : answer.at("hits")) {
    found.push_back(fmt::format(
        "{} {}-{}/{}", hit.at("url").get<std::string>().substr(site.server.url().size()),
        number(hit.at("first_seen")), number(hit.at("last_seen")), number(hit.at("gone_by"))));
  }
  return found;
}

constexpr const char* kFreeBicycles = R"("bicycles travel free")";

/// Six nights, numbered from 0. The phrase is there on nights 0, 2 and 4. Night 1 gets no answer,
/// night 3 has the words apart, and on night 5 the page is gone. The index is built after night 0.
struct BicycleFees : KeptSite {
  BicycleFees() {
    night("1", "Bicycles travel free.");
    capture_made_index = exists(archive / "derived/search.sqlite");
    after_first_night = stretches(*this, {"bicycles"});
    server.serve("/fees", Reply{500, {}, "Sorry"});
    capture_on(*this, "2025-03-02", 3);
    after_failed_night = stretches(*this, {"bicycles"});
    night("3", "New: bicycles travel free.");
    night("4", "Bicycles pay. Dogs travel free.");
    night("5", "Bicycles travel free.");
    server.serve("/fees", Reply{404, {}, "No"});
    capture_on(*this, "2025-03-06");
    after_last_night = stretches(*this, {kFreeBicycles});
  }

  void night(const std::string& day, const std::string& text) {
    page("/fees", "<title>Fees</title><p>" + text);
    capture_on(*this, "2025-03-0" + day);
  }

  bool capture_made_index = false;
  Words after_first_night;
  Words after_failed_night;
  Words after_last_night;
};

}  // namespace

TEST_CASE("a capture leaves building the search index to the first search") {
  const auto& site = built_once<BicycleFees>();
  CHECK_FALSE(site.capture_made_index);
  CHECK(site.after_first_night == Words{"fees 0-0/"});
}

TEST_CASE(
    "a hit is an unbroken stretch, which a night without an answer neither breaks nor extends") {
  const auto& site = built_once<BicycleFees>();
  CHECK(site.after_failed_night == Words{"fees 0-0/"});
  CHECK(site.after_last_night == Words{"fees 0-2/3", "fees 4-4/5"});
}

TEST_CASE("hits with the words as a phrase come before those with the words apart") {
  const auto& site = built_once<BicycleFees>();
  CHECK(stretches(site, {"bicycles travel free"}) ==
        Words{"fees 0-2/3", "fees 4-4/5", "fees 3-3/4"});
}

TEST_CASE("a search can be narrowed to a time, a period or a URL") {
  const auto& site = built_once<BicycleFees>();
  CHECK(stretches(site, {kFreeBicycles, "--at", "2025-03-02 12:00Z"}) == Words{"fees 0-2/3"});
  CHECK(stretches(site, {kFreeBicycles, "--at", "2025-03-04 12:00Z"}).empty());
  CHECK(stretches(site, {kFreeBicycles, "--from", "2025-03-04 12:00Z", "--to", "2025"}) ==
        Words{"fees 4-4/5"});
  CHECK(stretches(site, {kFreeBicycles, "--url", "/other"}).empty());
}

TEST_CASE("--limit shortens the list of hits, and not their total") {
  const auto& site = built_once<BicycleFees>();
  const auto one = site.ask({"search", kFreeBicycles, "--limit", "1"});
  CHECK(one.at("total") == 2);
  CHECK(one.at("hits").at(0).at("snippet") == "New: bicycles travel free.");
  CHECK(one.at("hits").at(0).at("title") == "Fees");
}

TEST_CASE("a damaged search index is built again") {
  const CopyOf<BicycleFees> site;
  write_bytes(site.archive / "derived/search.sqlite", std::string(8192, 'x'));
  CHECK(stretches(site, {"dogs"}) == Words{"fees 3-3/4"});
}

TEST_CASE("expired words leave the search index") {
  const CopyOf<BicycleFees> site;
  site.decide({"expire", "--before", "2025-03-04 12:00Z"});
  CHECK(stretches(site, {kFreeBicycles}) == Words{"fees 4-4/5"});
  CHECK_FALSE(site.holds("dogs"));
  CHECK(site.holds("bicycles"));
}

TEST_CASE("an erased page leaves the search index, and is named as not searched") {
  const CopyOf<BicycleFees> site;
  REQUIRE(site.holds("bicycles"));
  site.decide({"erase", "/fees"});
  const auto erased = site.ask({"search", "bicycles"});
  CHECK(erased.at("total") == 0);
  CHECK_THAT(erased.at("unsearched").at(0).at("reason"), Contains("erased on"));
  CHECK_FALSE(site.holds("bicycles"));
}

namespace {

/// A page for each text. Page N has a path of N + 1 times "x".
struct TextsInManyScripts : KeptSite {
  TextsInManyScripts() {
    const Words texts{"Zoë's oﬃce is in STRAßE ５, Łódź.",
                      "수수료는 요금표에 있습니다. 앱으로 PDF를 받으세요.",
                      "필요 금액은 €10입니다.",
                      "東京都の料金 ｶﾞｲﾄﾞ",
                      "Coffee costs $10.50 at Java™ House",
                      "The fee is 10 dol&shy;lars, or a coffee.",
                      "개인정보 처리방침과 정기<br>예금, 공 고",
                      "개인정보처리방침 <pre>inter-\nnational</pre>",
                      "Fully guaranteed<sup>1</sup> <a>loans</a><a>savings</a>",
                      "From 3,000원 or 1200.50, <a href='mailto:boss@corp.test'>write</a>",
                      "<span>Basic</span><span>Premium</span>",
                      "Pay £25.00 monthly at 4.5%, or 7,90 € or $2,400.00, in version 3.10",
                      "Pay £25 yearly at 4.50%, or 7.9 €, in version 3.1",
                      "Pay £25.05 or £250 or £25.000 at 4.55%"};
    for (std::size_t at = 0; at < texts.size(); ++at)
      page("/" + std::string(at + 1, 'x'), "<p>" + texts[at]);
    capture();
  }
};

/// Each query, and the numbers of the pages that it must find.
std::map<std::string, std::set<std::size_t>> pages_by_query(const TextsInManyScripts& site) {
  const auto port = site.server.origin().substr(site.server.origin().rfind(':') + 1);
  return {{"zoe office strasse lodz", {0}},
          {R"("straße 5")", {0}},
          {"요금", {1}},
          {"수수료", {1}},
          {"개인정보처리방침", {6, 7}},
          {"“개인정보 처리방침”", {6, 7}},
          {"정기예금", {6}},
          {"공고", {6}},
          {"international", {7}},
          {"guaranteed", {8}},
          {"savings", {8}},
          {"premium", {10}},
          {"3000원", {9}},
          {"3,000", {9}},
          {"1,200.50", {9}},
          {"boss@corp.test", {9}},
          {"앱", {1}},
          {"금", {1, 2, 6}},
          {"pdf 받", {1}},
          {"“필요 금액”", {2}},
          {"€10", {2}},
          {"京", {3}},
          {"料金 ガイド", {3}},
          {"fee", {5}},
          {"10.50", {4}},
          {"£25", {11, 12}},
          {"£25.00", {11, 12}},
          {R"("25 monthly")", {11}},
          {"4.5%", {11, 12}},
          {"4.50%", {11, 12}},
          {"7.90€", {11, 12}},
          {"$2400", {11}},
          {"£25.000", {13}},
          {"4.5*", {11, 12, 13}},
          {"monthly 7,9*", {11}},
          {"pay -£25", {13}},
          {R"("version 3.10")", {11}},
          {R"("version 3.1")", {12}},
          {R"("version 3")", {}},
          {"50 coffee", {}},
          {port + " coffee", {}},
          {"127 coffee", {}},
          {"http coffee", {}},
          {"xxxxx coffee", {}},
          {"coffee -127 -http -xxxxx", {4, 5}},
          {port, {}},
          {"java", {4}},
          {"dollars", {5}},
          {"cof*", {4, 5}},
          {"coffee -house", {5}},
          {R"(coffee -"a coffee")", {4}},
          {"office OR 東京 OR house", {0, 3, 4}},
          {"coffee fee OR tea", {5}},
          {R"x((coffee) costs:" ^ \)x", {4}},
          {"coffee OR", {4, 5}},
          {"coffee AND house", {4}},
          {"(cof* OR tea*) AND (hou*)", {4}},
          {"coffee -«a coffee»", {4}},
          {"„house coffee“", {}},
          {"coffee NOT NEAR(", {}}};
}

}  // namespace

TEST_CASE("search finds the pages that match a query, in any script and spelling") {
  const auto& site = built_once<TextsInManyScripts>();
  for (const auto& [query, pages] : pages_by_query(site)) {
    std::set<std::size_t> found;
    for (const auto& hit : stretches(site, {query})) found.insert(hit.find(' ') - 1);
    INFO(query);
    CHECK(found == pages);
  }
}

TEST_CASE("a query without a word to look for finds nothing") {
  const auto& site = built_once<TextsInManyScripts>();
  for (const auto* nothing : {"\"", "*", " -coffee", "\xFF"})
    CHECK(stretches(site, {nothing}).empty());
}

TEST_CASE("a query of more than 2,000 characters is refused") {
  const auto& site = built_once<TextsInManyScripts>();
  site.ask({"search", std::string(2001, 'a')}, 2);
}

TEST_CASE("the report finds the same pages as search") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& site = built_once<TextsInManyScripts>();
  Browser browser;
  browser.open(unpacked_report(site));
  for (const auto& [query, pages] : pages_by_query(site)) {
    const auto found = browser.evaluate(fmt::format(
        R"((async () => {{ queryBox.value = {}; await answer(search); return hits.map((hit) => hit.row.url.split("/").pop().length - 1); }})())",
        Json(query).dump()));
    INFO(query);
    CHECK(Json::parse(found).get<std::set<std::size_t>>() == pages);
  }
}

namespace {

/// Two nights that say "overdraft": in a PDF, and then in a page too. The index is built after the
/// first, so it is a night behind.
struct OverdraftTerms : KeptSite {
  OverdraftTerms() {
    server.serve("/terms.pdf", pdf_saying("Overdraft charge"), "application/pdf");
    server.serve("/broken.pdf", "%PDF-1.4 and no more", "application/pdf");
    link("/terms.pdf");
    link("/broken.pdf");
    capture();
    first_answer = ask({"search", "overdraft"});
    page("/new", "Overdraft news");
    capture();
  }

  Json first_answer;
};

}  // namespace

TEST_CASE("search reads documents, and names those that it could not read") {
  const auto& site = built_once<OverdraftTerms>();
  const auto& answer = site.first_answer;
  CHECK(answer.at("hits").at(0).at("snippet") == "Overdraft charge");
  CHECK(answer.at("unsearched").at(0).at("url") == site.server.url("/broken.pdf"));
}

TEST_CASE("search writes nothing into a replica") {
  const CopyOf<OverdraftTerms> site;
  site.ask({"replicate", "--to", site.dir / "replica"});
  const auto replica = all_unpacked(site.dir / "replica");
  CHECK_THAT(sitekeep({"search", "overdraft", "--archive", site.dir / "replica"}).out,
             Contains("2 hits"));
  CHECK((all_unpacked(site.dir / "replica") == replica));
}

TEST_CASE("search finds the newest night in a read-only archive whose index is behind") {
  if (run_process({"unshare", "-rm", "true"}).exit_code != 0)
    SKIP("no mount namespace can be made");
  const CopyOf<OverdraftTerms> site;
  const auto behind = read_bytes(site.archive / "derived/search.sqlite");
  const auto read_only =
      run_process({"unshare", "-rm", "sh", "-c",
                   R"(mount --bind -o ro "$1" "$1" && "$0" search overdraft --archive "$1")",
                   std::string{SITEKEEP_BINARY_DIR} + "/sitekeep", site.archive});
  CHECK_THAT(read_only.out + read_only.err, Contains("2 hits"));
  CHECK((read_bytes(site.archive / "derived/search.sqlite") == behind));
}

TEST_CASE("search passes over a damaged capture, and exits 3") {
  const CopyOf<OverdraftTerms> site;
  write_bytes(site.archive / "captures" / site.ids[1] / "manifest.jsonl", "");
  CHECK(stretches(site, {"overdraft"}, 3) == Words{"terms.pdf 0-0/"});
}

}  // namespace sitekeep::test
