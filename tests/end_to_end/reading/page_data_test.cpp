#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/end_to_end/reading/unpacked_report.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

struct DataSample {
  std::string markup;
  std::string phrase;
};

const std::vector<DataSample> kDataSamples{
    {R"(<script type="application/ld+json">{"offers":{"price":"1,299.50"}}</script>)", "1,299.50"},
    {R"(<script id=__NEXT_DATA__ type=application/json>{"a":"\uc6d0\uae08 \ubcf4\uc7a5"}</script>)",
     "원금 보장"},
    {R"(<script>self.__next_f.push([1,"2:{\"note\":\"No hidden\\ncharges\"}"])</script>)",
     "no hidden charges"},
    {R"(<script>var post = {body: "\u003cp>A \u003cb>full\u003c/b>&nbsp;refund\u003c/p>"}</script>)",
     "a full refund"},
    {R"(<script>var fees = {"Overdraft charge": 35}</script>)", "overdraft charge"},
    {R"(<script type=text/x-template><p>Ends <b>next</b> Friday</p></script>)", "ends next friday"},
    {R"(<template><p>Only <b>two</b> left</p></template>)", "only two left"},
    {R"(<input name=plan value="Gold &amp; Silver plan">)", "Gold & Silver plan"},
    {R"(<meta name=description content="Guaranteed returns">)", "guaranteed returns"},
    {R"(<abbr title="Capital is at risk">*</abbr>)", "capital is at risk"},
    {R"(<div data-page="{&quot;rate&quot;:&quot;caf\u00e9 bonus&quot;}"></div>)", "café bonus"}};

const std::string kOfferInData = R"(<script>var offer = {text: "Bicycles travel free"}</script>)";

Json hits_of(const KeptSite& site, const std::string& query) {
  return site.ask({"search", query}).at("hits");
}

}  // namespace

TEST_CASE("words in a page's data are found there, and an erasure reaches them") {
  const auto [markup, phrase] = GENERATE(from_range(kDataSamples));
  INFO(markup);
  KeptSite site;
  site.page("/offer", "<p>Welcome" + markup);
  site.capture();

  const auto hits = hits_of(site, '"' + phrase + '"');
  REQUIRE(hits.size() == 1);
  CHECK(hits.at(0).at("in_data") == true);
  CHECK_FALSE(hits.at(0).at("snippet").get<std::string>().empty());

  CHECK(site.decide({"erase", "--containing", phrase}).at("erased").size() == 1);
  CHECK(hits_of(site, '"' + phrase + '"').empty());
}

TEST_CASE("a value in a page's data is quoted between its neighbours") {
  KeptSite site;
  site.page("/offer", R"(<script>{"name":"Day pass","price":7.77,"unit":"EUR"}</script>)");
  site.capture();
  CHECK(hits_of(site, "7.77").at(0).at("snippet") == "Day pass · 7.77 · EUR");
}

TEST_CASE("words that a JSON file writes with escapes are found") {
  KeptSite site;
  site.server.serve("/api", R"({"note":"\uc815\uae30\uc608\uae08"})", "application/json");
  site.link("/api");
  site.capture();
  CHECK(hits_of(site, "정기예금").at(0).at("snippet") == "정기예금");
}

TEST_CASE("the code of a page's scripts is not searched") {
  KeptSite site;
  site.page("/offer", "<script>function bicycles() { return 'trains'; }</script>");
  site.capture();
  CHECK(hits_of(site, "bicycles").empty());
  CHECK(hits_of(site, "trains").size() == 1);
}

TEST_CASE("a hit ends when its words leave the text, though they stay in the data") {
  KeptSite site;
  site.page("/offer", "<p>Bicycles travel free." + kOfferInData);
  site.capture();
  site.page("/offer", "<p>Bicycles pay." + kOfferInData);
  site.capture();

  const auto hits = hits_of(site, "bicycles travel free");

  REQUIRE(hits.size() == 2);
  CHECK(hits.at(0).at("in_data") == false);
  CHECK(hits.at(0).at("gone_by") == site.ids[1]);
  CHECK(hits.at(1).at("in_data") == true);
  CHECK(hits.at(1).at("first_seen") == site.ids[1]);
}

TEST_CASE("an unwanted word in a page's data does not rule the page out") {
  KeptSite site;
  site.page("/offer", "<p>Tickets for dogs" + kOfferInData);
  site.capture();
  CHECK(hits_of(site, "tickets -bicycles").size() == 1);
  CHECK(hits_of(site, "bicycles -dogs").empty());
}

TEST_CASE("the command and the reading room say that a hit is in the page's data") {
  KeptSite site;
  site.page("/offer", "<p>Welcome" + kOfferInData);
  site.capture();
  const ServedRoom room{{site.archive}};
  CHECK_THAT(site.run({"search", "bicycles"}).out, Contains("In the page's data: [Bicycles]"));
  CHECK_THAT(room.get("/archive/search?q=bicycles").body, Contains("In the page’s data"));
  CHECK_THAT(room.get("/archive/search?q=welcome").body, !Contains("In the page’s data"));
}

TEST_CASE("a report says that a hit is in the page's data") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  KeptSite site;
  site.page("/offer", "<p>Welcome" + kOfferInData);
  site.capture();
  Browser browser;
  browser.open(unpacked_report(site));
  const auto shown_for = [&](const std::string& query) {
    return browser.evaluate("(async () => { queryBox.value = '" + query +
                            "'; await answer(search); return rowList.textContent; })()");
  };
  CHECK_THAT(shown_for("bicycles"), Contains("data: Bicycles travel free"));
  CHECK_THAT(shown_for("welcome -bicycles"), Contains("Welcome") && !Contains("data:"));
}

TEST_CASE("--alert-on watches each side of an OR alone") {
  KeptSite site;
  const auto night = [&](const std::string& page) {
    site.page("/offer", page);
    return site.ask({"capture", site.server.url(), "--alert-on", R"(credit OR "late fee*")"})
        .at("alerts");
  };
  night("<p>Credit is free.");

  const auto alerts = night("<p>Credit is free, apart from late fees.");

  REQUIRE(alerts.size() == 1);
  CHECK(alerts[0].at("phrase") == R"("late fee*")");
  CHECK(alerts[0].at("event") == "appeared");
}

TEST_CASE("--alert-on tells a phrase in a page's text from one in its data") {
  KeptSite site;
  const auto night = [&](const std::string& page) {
    site.page("/offer", page);
    return site.ask({"capture", site.server.url(), "--alert-on", "travel free"}).at("alerts");
  };
  night("<p>Bicycles travel free." + kOfferInData);

  const auto left_text = night("<p>Bicycles pay." + kOfferInData).at(0);
  CHECK(left_text.at("event") == "vanished");
  CHECK_FALSE(left_text.contains("in_data"));

  const auto left_data = night("<p>Bicycles pay.").at(0);
  CHECK(left_data.at("event") == "vanished");
  CHECK(left_data.at("in_data") == true);
}

}  // namespace sitekeep::test
