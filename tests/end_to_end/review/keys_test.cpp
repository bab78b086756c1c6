#include "tests/end_to_end/review/reviewed_site.hpp"

namespace sitekeep::test {
namespace {

/// A night on which each of some pages has an edit of its own.
struct EditedSite : ReviewedSite {
  explicit EditedSite(int pages) {
    for (const auto* day : {"01", "02"}) {
      for (int number = 10; number < 10 + pages; ++number)
        page(fmt::format("/{}", number), fmt::format("<p>Clause {0} costs {0}{1}.", number, day));
      night(day);
    }
  }
};

}  // namespace

TEST_CASE("a key decides nothing that is out of view, and then marks what is in view") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const EditedSite site{16};
  Reviewer ann{site};

  for (const auto* key : {"PageDown", "PageDown"}) ann.press(key);
  ann.wait_until("scrollY > 1200");
  // The window glides, and would carry the newly marked change out of view again.
  ann.evaluate(R"((async () => {
    for (let y; y !== scrollY; await new Promise((done) => setTimeout(done, 300))) y = scrollY;
    return true;
  })())");
  ann.press("a");

  CHECK_THAT(ann.text("#answers"), Contains("Nothing was decided"));
  CHECK(site.ledger().empty());
  const auto marked = ann.evaluate("document.activeElement.querySelector('[name=url]').value");
  CHECK(marked != site.server.url("/10"));
  ann.decide("f");
  CHECK(site.ledger().at(0).at("url") == marked);

  // Nor does Enter on a button that has left the view.
  for (const auto* key : {"n", "Tab", "Home"}) ann.press(key);
  ann.wait_until("scrollY == 0");
  ann.press("Enter");
  CHECK_THAT(ann.text("#answers"), Contains("Nothing was decided"));
  CHECK(site.ledger().size() == 1);
}

TEST_CASE("the queue says what was decided, and a key undoes it") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const EditedSite site{1};
  Reviewer ann{site};

  ann.decide("a");
  CHECK_THAT(ann.text("#decided"), Contains("Approved") && Contains(site.server.url("/10")));
  CHECK_THAT(ann.text("#progress"), Contains("All reviewed"));
  ann.decide("u");

  CHECK_THAT(ann.text("#progress"), Contains("1 change is left"));
  CHECK(site.ledger().at(1).at("action") == "withdraw");
  CHECK(site.ledger().at(1).at("entry") == 1);
}

TEST_CASE("undoing a verdict gives its note back") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const EditedSite site{1};
  Reviewer ann{site};
  ann.press("n");
  ann.type("Ask Finance");
  ann.press("Escape");

  ann.decide("a");
  ann.decide("u");

  CHECK(ann.evaluate("document.querySelector('textarea').value") == "Ask Finance");
}

TEST_CASE("a double press does not approve the change that comes next") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const EditedSite site{2};
  Reviewer ann{site};
  // However slow the machine is, no time passes between the two presses.
  ann.send("Page.addScriptToEvaluateOnNewDocument", R"({"source": "Date.now = () => 5000"})");
  ann.follow("nav a[href$='/review']");

  ann.decide("a");
  ann.press("a");

  CHECK_THAT(ann.text("#answers"), Contains("came too soon"));
  CHECK(site.ledger().size() == 1);
}

TEST_CASE("a reviewer whose page is older than a colleague's flag is told, and asked") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const EditedSite site{1};
  Reviewer ann{site};
  site.ask({"review", "/10", "--as", "flagged", "--note", "Ask <b>Legal", "--by", "bo"});

  ann.click("textarea");
  ann.type("Seems right");
  ann.follow("[value=approved]");
  CHECK_THAT(ann.text(), Contains("not recorded") && Contains("Ask <b>Legal"));
  CHECK(site.ledger().size() == 1);

  ann.wait_until("Date.now() - performance.timeOrigin > 600");  // Or it is a double click.
  ann.follow("[value=approved]");
  CHECK(site.ledger().at(1).at("note") == "Seems right");
}

TEST_CASE("a note that is being typed outlasts another verdict, and the session") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const EditedSite site{2};
  Reviewer ann{site};
  ann.press("n");
  ann.type("이사회 \"minutes\"");

  ann.follow("li:last-child [value=flagged]");
  ann.send("Network.clearBrowserCookies");
  ann.follow("[value=approved]");
  ann.sign_in();

  ann.decide("f");
  CHECK(site.ledger().back().at("note") == "이사회 \"minutes\"");
  CHECK(ann.evaluate("Object.keys(localStorage).some((name) => name.includes('note'))") == "false");
}

TEST_CASE("an operator edits a proposed rule, sees what it hides, and puts it in force") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  ReviewedSite site;
  for (const std::string day : {"01", "02", "03"}) {
    site.rate("/a", "1." + day);
    site.rate("/b", "2." + day);
    site.night(day);
  }
  Reviewer ann{site};

  ann.follow("a[href*='/ignore?']");
  CHECK_THAT(ann.text("#tried"), Contains("hidden 2 changes") && Contains("in 3 captures"));
  ann.click("[value=all]");
  ann.follow("[value=save]");
  CHECK_THAT(ann.text("#rule"),
             Contains("edited after its preview") && Contains("hidden 4 changes"));
  CHECK(site.ledger().empty());
  ann.follow("[value=save]");

  CHECK_THAT(ann.text("#progress"),
             Contains("Rules ignore 4 changes") && !Contains("All reviewed"));
  const auto entry = site.ledger().at(0);
  CHECK_THAT(entry.at("pattern"), Contains(R"([\d.,]+)"));
  CHECK_FALSE(entry.contains("url"));
  CHECK_THAT(entry.at("by"), Catch::StartsWith("ann ("));
  ann.follow("a[href$='/rules']");
  ann.follow(".rule-form button");
  CHECK(site.ledger().at(1).at("entry") == 1);
}

}  // namespace sitekeep::test
