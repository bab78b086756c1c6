#include <fmt/format.h>

#include "tests/end_to_end/custody/copied_site.hpp"

namespace sitekeep::test {

namespace {

/// Imports one page that another crawler saw on that day.
void import_old_page(KeptSite& site, const std::string& day, const std::string& text) {
  const auto block = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + text;
  write_bytes(site.dir / "old.warc",
              fmt::format("WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: "
                          "<urn:{0}>\r\nWARC-Date: {0}T12:00:00Z\r\nWARC-Target-URI: {1}\r\n"
                          "Content-Type: application/http;msgtype=response\r\nContent-Length: "
                          "{2}\r\n\r\n{3}\r\n\r\n",
                          day, site.server.url("/fees"), block.size(), block));
  site.ask({"import", site.dir / "old.warc"});
}

}  // namespace

TEST_CASE("a period is typed in many ways, grows freely, and shrinks only on request") {
  KeptSite site;
  site.page("/a", "A");
  site.capture();

  CHECK(site.ask({"retain"}).at("retention").is_null());
  CHECK(site.decide({"retain", "--for", "90d"}).at("days") == 90);
  CHECK(site.decide({"retain", "--for", " 18 Months"}).at("months") == 18);
  CHECK(site.decide({"retain", "--for", "7년", "--by", "Records"})
            .at("by")
            .get<std::string>()
            .starts_with("Records ("));
  CHECK_THAT(site.decide({"retain", "--for", "6y"}, 1).at("error"),
             Contains("7 years") && Contains("--shorten"));
  CHECK(site.decide({"retain", "--for", "6y", "--shorten"}).at("shortened") == true);
  for (const auto* ambiguous : {"7", "18m", "0d", "1.5y"})
    site.decide({"retain", "--for", ambiguous}, 2);
  site.ask({"retain", "--for", "8y"}, 2);
  CHECK(site.ask({"log"}).at("entries").size() == 4);
  CHECK(site.ask({"status"}).at("sites").at(0).at("retention") == "6 years");
}

namespace {

/// Captures of today, and imported ones of 2001 and 2003.
struct OldFees : KeptSite {
  OldFees() {
    page("/fees", "The fee of today");
    capture();
    import_old_page(*this, "2001-05-01", "The fee of 2001");
    import_old_page(*this, "2003-05-01", "The fee of 2003");
    capture();
  }
};

/// Both old captures are past the period, and that of 2001 is under a hold.
struct HeldFees : CopyOf<OldFees> {
  HeldFees() {
    decide({"retain", "--for", "7y"});
    decide({"hold", "case-1", "--from", "2001", "--to", "2001"});
  }
};

struct ExpiredFees : CopyOf<HeldFees> {
  Json answer = decide({"expire"});
};

struct ReleasedFees : CopyOf<ExpiredFees> {
  ReleasedFees() { decide({"hold", "case-1", "--release"}); }
};

}  // namespace

TEST_CASE("expire refuses to run without a retention period") {
  const CopyOf<OldFees> site;
  site.decide({"expire"}, 1);
}

TEST_CASE("a dry run or an unconfirmed expiry removes nothing") {
  const CopyOf<HeldFees> site;
  const auto before = read_tree(site.archive / "captures");
  CHECK(site.ask({"expire", "--dry-run"}).at("expired").size() == 1);
  site.ask({"expire", "--reason", "No terminal, and no --yes"}, 2);
  CHECK((read_tree(site.archive / "captures") == before));
}

TEST_CASE("only what is past the period and under no hold expires") {
  const auto& site = built_once<ExpiredFees>();
  const auto& answer = site.answer;
  CHECK(answer.at("expired").size() == 1);
  CHECK(answer.at("held").at(0).at("hold") == "case-1");
  CHECK_FALSE(site.holds("The fee of 2003"));
  CHECK(site.run({"cat", "/fees", "--at", "2002"}).out == "The fee of 2001");
}

TEST_CASE("cat says when and by which entry a version expired") {
  const auto& site = built_once<ExpiredFees>();
  CHECK_THAT(site.ask({"cat", "/fees", "--at", "2004"}, 1).at("error"),
             Contains("expired on") && Contains("entry 3"));
}

TEST_CASE("a hold stops an early expiry and an erasure") {
  const CopyOf<ExpiredFees> site;
  CHECK_THAT(site.decide({"expire", "--before", "2999"}, 1).at("error"), Contains("case-1"));
  CHECK_THAT(site.decide({"erase", "/fees", "--despite-retention"}, 1).at("error"),
             Contains("case-1"));
}

TEST_CASE("the retention period stops an erasure, also once the hold is released") {
  const CopyOf<ReleasedFees> site;
  CHECK_THAT(site.decide({"erase", "/fees"}, 1).at("error"), Contains("7 years"));
}

TEST_CASE("once a hold is released, what it kept expires, and nothing younger") {
  CopyOf<ReleasedFees> site;
  site.capture({"--expire"});
  CHECK_FALSE(site.holds("The fee of 2001"));
  CHECK_THAT(site.decide({"expire", "--before", "2999"}, 1).at("error"), Contains("7 years"));
  site.check_whole();
}

TEST_CASE("expiry keeps the records that later captures rest on, and frees all else") {
  KeptSite site;
  site.page("/same", "Never edited");
  site.page("/gone", "Withdrawn offer");
  site.page("/fees", "First fee");
  site.capture();
  site.server.remove("/gone");
  site.page("/fees", "Second fee");
  site.capture();

  CHECK(site.decide({"expire", "--before", "2999"}).at("freed") > 0);

  for (const auto* text : {"Withdrawn offer", "First fee"}) CHECK_FALSE(site.holds(text));
  CHECK(site.run({"cat", "/same"}).out == "Never edited");
  CHECK_THAT(site.front_page(site.ids[1]),
             Contains("The earlier version expired on") && !Contains("damaged"));
  site.check_whole();
  site.page("/same", "Edited at last");
  site.capture();
  CHECK_THAT(site.run({"diff"}).out, Contains("[-Never edited-]"));
  site.decide({"expire", "--before", "2999"});
  CHECK_FALSE(site.holds("Never edited"));
  site.check_whole();
}

TEST_CASE("a hold stops --keep-reports, and a report shows it with the reviews") {
  KeptSite site;
  site.page("/fees", "4");
  site.capture();
  site.decide({"hold", "case-2"});
  site.page("/fees", "5");
  site.capture({"--keep-reports", "1"});
  site.ask({"review", "/fees", "--as", "flagged", "--note", "<b>Not agreed"});
  site.ask({"review", "/", "--capture", site.ids[1], "--as", "approved"}, 1);

  CHECK(read_tree(site.archive / "reports").size() == 2);
  CHECK_THAT(site.front_page(site.ids[1]), Contains("Legal hold: case-2") && Contains("flagged") &&
                                               Contains("&lt;b&gt;Not agreed"));
}

TEST_CASE("a failed night shows in status, list, cat and the next report's chart") {
  KeptSite site;
  site.page("/fees", "4");
  site.capture();
  site.server.stop();
  site.ask({"capture", site.server.url(), "--attempts", "1"}, 75);

  CHECK_THAT(site.run({"status"}).out, Contains("FAILED") && Contains("1 failed run"));
  CHECK(site.ask({"list"}).at("failed_runs").at(0).at("exit") == 75);
  CHECK_THAT(site.run({"cat", "/fees", "--at", "now"}).err, Contains("A later run failed"));
  site.server.start();
  CHECK_THAT(site.front_page(site.capture()), Contains("The run failed"));
  CHECK(site.ask({"status"}).at("sites").at(0).at("failed_runs") == 0);
  CHECK(site.run({"cat", "/fees"}).err.empty());
}

TEST_CASE("cat says so if the date lies in the future") {
  KeptSite site;
  site.page("/fees", "4");
  site.capture();

  CHECK_THAT(site.run({"cat", "/fees", "--at", "2998-01-01"}).err, Contains("in the future"));
  CHECK(site.run({"cat", "/fees", "--at", "today"}).err.empty());
}

TEST_CASE("editing, dropping or reordering an anchored entry is damage") {
  KeptSite site;
  site.page("/a", "A");
  site.capture();
  site.decide({"hold", "one"});
  site.decide({"hold", "two"});
  site.capture();
  const std::string newest = site.decide({"hold", "three"}).at("digest");
  site.ask({"verify", "--expect", newest});
  const auto entry = [&](int number) {
    return site.archive / fmt::format("ledger/00000{}.json", number);
  };
  const auto edit = [&](int number) {
    write_bytes(entry(number), read_bytes(entry(number)) + " ");
  };

  SECTION("an edit") { edit(GENERATE(1, 2, 3)); }
  SECTION("a dropped entry") { remove(entry(GENERATE(1, 2, 3))); }
  SECTION("the dropped end") {
    remove(entry(3));
    remove(entry(2));
    site.ask({"verify"}, 1);
    CHECK_THAT(site.decide({"expire", "--before", "2999"}, 1).at("error"),
               Contains("has lost or altered"));
  }
  SECTION("a swap") {
    const auto first = read_bytes(entry(1));
    write_bytes(entry(1), read_bytes(entry(2)));
    write_bytes(entry(2), first);
  }
  site.ask({"verify", "--expect", newest}, 1);
}

}  // namespace sitekeep::test
