// What a hold, the period and the outbox keep, by whichever way someone tries to remove it.

#include <atomic>
#include <memory>

#include "tests/end_to_end/custody/kept_site.hpp"

namespace sitekeep::test {
namespace {

/// `/fees` first answers 503, with words that no manifest leads to.
void serve_one_failure(KeptSite& site, const std::string& words) {
  site.link("/fees");
  site.server.handle("/fees",
                     [words, asked = std::make_shared<std::atomic<int>>(0)](const Request&) {
                       return ++*asked == 1 ? Reply{503, {"Content-Type: text/html"}, words}
                                            : Reply{200, {"Content-Type: text/html"}, "The fee"};
                     });
}

void capture_with_retries(KeptSite& site, const Words& options = {}) {
  Words words{"capture", site.server.url(), "--attempts", "2", "--retry-delay", "1ms"};
  words.insert(words.end(), options.begin(), options.end());
  site.ask(words);
}

TEST_CASE("records that no manifest names are kept like any other") {
  KeptSite site;
  if (GENERATE(true, false)) {
    serve_one_failure(site, "Call Ann Lee");
    capture_with_retries(site);
  } else {
    site.page("/fees", "The fee");
    site.capture({"--user-agent", "Ann Lee"});
  }
  const auto [keeper, name] =
      GENERATE(table<Words, std::string>({{{"hold", "case-1"}, "case-1"},
                                          {{"hold", "case-1", "--url", "/fees"}, "case-1"},
                                          {{"retain", "--for", "7y"}, "7 years"}}));
  site.decide(keeper);
  const auto before = read_tree(site.archive / "captures");
  CHECK_THAT(site.decide({"erase", "--containing", "Ann Lee"}, 1).at("error"), Contains(name));
  CHECK((read_tree(site.archive / "captures") == before));
}

TEST_CASE("a hold on other URLs does not keep a failed attempt") {
  KeptSite site;
  site.page("/loans", "A loan");
  serve_one_failure(site, "Call Ann Lee");
  capture_with_retries(site);
  site.decide({"hold", "case-1", "--url", "/loans"});
  site.decide({"erase", "--containing", "Ann Lee"});
  CHECK_FALSE(site.holds("Ann Lee"));
}

TEST_CASE("a hold keeps the earlier record on which a held capture rests") {
  KeptSite site;
  site.page("/team", "Ann Lee");
  site.process = with_clock("@2020-01-01 00:00:00");
  site.capture();
  site.process = {};
  site.capture();
  site.decide({"hold", "case-1", "--from", "2021"});
  CHECK_THAT(site.decide({"erase", "--containing", "Ann Lee"}, 1).at("error"),
             Contains("case-1") && Contains(site.ids[1]));
}

TEST_CASE("a pasted address is held, and the hold says how many URLs it matches") {
  KeptSite site;
  const auto [link, pasted] =
      GENERATE(table<std::string, std::string>({{"/view.php?id=7", "/view.php?id=7"},
                                                {"/view.php?id=7", "/view.php?id=7#comments"},
                                                {"/c++/a(1", "/c++/a(1"},
                                                {"/%EA%B3%B5%EC%A7%80%20a?no=1", "/공지 a?no=1"}}));
  site.page(link, "The notice");
  site.page("/other", "Another");
  site.capture();
  const auto typed = GENERATE(true, false) ? site.server.url(pasted) : pasted;
  CHECK(site.decide({"hold", "case-1", "--url", typed}).at("matches").at("urls") == 1);
  CHECK_THAT(site.run({"hold"}).out, Contains("It matches 1 URL in 1 capture."));
  site.decide({"erase", link}, 1);
  site.decide({"erase", "/other"});
}

TEST_CASE("a hold that matches nothing says so") {
  KeptSite site;
  site.page("/fees", "The fee");
  site.capture();
  CHECK_THAT(site.run({"hold", "case-1", "--url", "/fess", "--reason", "A test"}).err,
             Contains("matches nothing"));
  site.decide({"hold", "case-2", "--url", "fees("}, 2);
}

/// Two captures, of which the second one's report shows the first one's fee.
struct ChangedSite : KeptSite {
  ChangedSite() {
    page("/fees", "First fee");
    process = with_clock("@2020-01-01 00:00:00");
    capture({"--report", "never"});
    process = {};
    page("/fees", "Second fee");
  }
};

TEST_CASE_METHOD(ChangedSite,
                 "a held report outlasts the expiry of what it quotes, until the release") {
  capture();
  decide({"hold", "case-1", "--from", "2021"});
  CHECK(decide({"expire", "--before", "2021"}).at("reports_kept").size() == 1);
  CHECK(holds("First fee"));
  decide({"hold", "case-1", "--release"});
  CHECK(decide({"expire", "--before", "2021"}).at("reports_removed").size() == 1);
  CHECK_FALSE(holds("First fee"));
}

TEST_CASE_METHOD(ChangedSite, "an undelivered report outlasts an expiry, until it is sent") {
  const auto share = dir / "share";
  write_bytes(share, "This is no folder yet.");
  std::ignore = run({"capture", server.url(), "--deliver", share, "--attempts", "1"});
  CHECK(decide({"expire", "--before", "2021"}).at("reports_removed").empty());
  remove(share);
  create_directory(share);
  ask({"deliver", "--to", share});
  CHECK_THAT(all_unpacked(share), Contains("First fee"));
  decide({"expire", "--before", "2021"});
  CHECK_FALSE(holds("First fee"));
}

TEST_CASE_METHOD(ChangedSite,
                 "an erasure reaches a report that outlasted an expiry, unless it is held") {
  capture();
  decide({"hold", "case-1", "--from", "2021"});
  decide({"expire", "--before", "2021"});
  CHECK_THAT(decide({"erase", "--containing", "First fee"}, 1).at("error"), Contains("case-1"));
  decide({"hold", "case-1", "--release"});
  CHECK(decide({"erase", "--containing", "First fee"}).at("reports_removed").size() == 1);
  CHECK_FALSE(holds("First fee"));
}

TEST_CASE_METHOD(ChangedSite, "capture --expire names a report that exists") {
  decide({"retain", "--for", "30d"});
  const auto answer = ask({"capture", server.url(), "--expire"});
  CHECK(answer.at("expiry").at("expired").size() == 1);
  CHECK(answer.at("expiry").at("reports_kept").size() == 1);
  CHECK(sitekeep({"verify", answer.at("report")}).exit_code == 0);
}

TEST_CASE_METHOD(ChangedSite, "a report that was packed after an expiry stays") {
  capture();
  decide({"expire", "--before", "2021"});
  const std::string report = ask({"report"}).at("report");
  decide({"expire", "--before", "2021"});
  CHECK(std::filesystem::exists(report));
}

TEST_CASE_METHOD(ChangedSite, "report --overwrite spares a held report and the ledger") {
  const std::string report = ask({"report"}).at("report");
  decide({"hold", "case-1"});
  const auto before = read_tree(archive);
  for (const auto& target : {report, (archive / "ledger/000001.json").string()})
    ask({"report", "--language", "ko", "--output", target, "--overwrite"}, 1);
  CHECK((read_tree(archive) == before));
}

TEST_CASE("a period can be set before the first capture") {
  KeptSite site;
  site.decide({"retain", "--for", "7y"});
  site.page("/fees", "The fee");
  site.capture();
  CHECK_THAT(site.decide({"erase", "/fees"}, 1).at("error"), Contains("7 years"));
  site.check_whole();
}

}  // namespace
}  // namespace sitekeep::test
