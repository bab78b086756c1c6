#include "tests/end_to_end/audit/packed_audit.hpp"
#include "tests/integrity/openssl_office.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

TEST_CASE(
    "an audit holds each version once, and none from outside its period but the one it replaces") {
  DatedSite site;
  int day = 0;
  for (const auto* fee : {"8", "10", "12", "12", "10", "16"}) {
    site.fee(fee);
    site.night('0' + std::to_string(++day));
  }
  const PackedAudit audit{site, "03", "05"};
  CHECK(audit.versions_with("Pay within a month") == 1);
  CHECK(audit.versions_with("is 10 euros") == 1);
  CHECK(audit.versions_with("is 12 euros") == 1);
  CHECK_FALSE(audit.holds("is 8 euros"));
  CHECK_FALSE(audit.holds("is 16 euros"));
  for (std::size_t night = 1; night < site.ids.size(); ++night)
    CHECK(audit.file("data/site-1/" + site.ids[night] + "/capture.json") ==
          read_bytes(site.archive / "captures" / site.ids[night] / "capture.json"));
  const auto verdict = audit.verify();
  CHECK(verdict["unproved"].empty());
  CHECK_THAT(verdict["audit"].dump(), !Contains("Only the seal"));
  CHECK_THAT(PackedAudit(site, "03", "06").verify()["audit"].dump(),
             Contains("Only the seal covers the end of the period"));
}

TEST_CASE(
    "an audit leaves out versions that differ only in noise, except the one that an edit "
    "replaced") {
  DatedSite site;
  for (const std::string day : {"01", "02", "03", "04"}) {
    site.page("/news.html", "<title>News</title><!-- build " + day + " --><p>" +
                                (day == "04" ? "Closed" : "Open") + "</p>");
    site.night(day);
  }
  const PackedAudit audit{site, "01", "04"};
  CHECK(audit.site()["changes"] == 1);
  CHECK(audit.versions_with("<!-- build") == 3);
  CHECK(audit.versions_with("<!-- build 02") == 0);
}

TEST_CASE("a night with more changes than a page of an audit takes goes on in the next") {
  DatedSite site;
  site.night("01");
  for (int page = 0; page < 260; ++page)
    site.page('/' + std::to_string(page) + ".html", "<p>New</p>");
  site.night("02");
  const PackedAudit audit{site, "02", "02"};
  CHECK(audit.site()["changes"] == 261);
  CHECK_THAT(audit.file("data/index/site-1-changes-1.html"), Contains("site-1-changes-2.html"));
  CHECK_THAT(audit.file("data/index/site-1-changes-2.html"),
             Contains("Not reviewed") && !Contains("rel=\"next\""));
}

TEST_CASE("an audit is trusted by the signatures of its nights, or by its own") {
  OpensslOffice office;
  const Words signing{"--sign-key",      office.file("signer.key"),
                      "--sign-cert",     office.file("chain.pem"),
                      "--timestamp-url", office.authority.url()};
  const Words trust{"--trust", office.file("ca.pem")};
  const auto signed_with = [&](Words words) {
    words.insert(words.end(), signing.begin(), signing.end());
    return words;
  };
  DatedSite site;
  site.night("01");
  const Words period{site.archive, "--from", "2020-03-01", "--to", "2020-03-01"};
  CHECK(PackedAudit{period}.verify(1, trust)["problems"][0]["kind"] == "untrusted");
  CHECK(PackedAudit{signed_with(period), 0, {}}.verify(0, trust)["signature"]["trusted"] == true);

  site.process = {};
  const auto id = site.capture(signed_with({"--no-render", "--report", "never"}));
  const PackedAudit audit{period};
  CHECK(audit.file("data/site-1/" + id + "/capture.tsr") ==
        read_bytes(site.archive / "captures" / id / "capture.tsr"));
  CHECK(audit.verify(0, trust)["ok"] == true);

  write_bytes(site.archive / "captures" / id / "capture.p7s", "Not a signature");
  CHECK_THAT((PackedAudit{period, 3}.site()["damage"].dump()), Contains(id + "/capture."));
}

TEST_CASE("erased words and addresses do not come back in an audit") {
  DatedSite site;
  site.page("/team.html", "<title>Zelda Quorn</title><p>Ask Zelda Quorn at desk one.</p>");
  site.page("/xanthe.html", "<title>Private</title><p>Born in spring.</p>");
  site.night("01");
  site.page("/team.html", "<title>Zelda Quorn</title><p>Ask Zelda Quorn at desk two.</p>");
  site.page("/xanthe.html", "<title>Private</title><p>Born in autumn.</p>");
  site.night("02");
  site.ask({"review", "/xanthe.html", "--as", "approved"});
  site.ask({"review", "/team.html", "--as", "approved", "--note", "As on /xanthe.html."});
  site.home = "<title>Home</title>";
  site.link("/team.html");
  site.at("05 09").decide({"erase", "--containing", "Zelda Quorn"}, 3);
  site.decide({"erase", "/xanthe.html", "--address-too"}, 3);
  site.decide({"erase", "--containing", "xanthe"}, 3);

  const PackedAudit audit{site, "01", "02"};
  for (const auto* erased : {"Quorn", "xanthe", "autumn"}) {
    INFO(erased);
    CHECK_FALSE(audit.holds(erased));
  }
  CHECK(audit.versions_with("Ask [erased] at desk two") == 1);
  CHECK(audit.answers() == "yes unknown yes");
  CHECK_THAT(audit.file("index.html"),
             Contains("Content was erased") && Contains("As on [erased]"));
  CHECK_THAT(audit.verify()["audit"].dump(), Contains("2 links of the chain are withheld"));
}

TEST_CASE("an audit has the redacted copy of a page with a secret") {
  DatedSite site;
  const Words token{"--header", "Authorization: Bearer s3cr3t-t0ken-of-ours"};
  site.page("/me.html", "<title>Me</title><p>Hello, s3cr3t-t0ken-of-ours</p>");
  site.night("01", token);
  site.page("/me.html", "<title>Me</title><p>Goodbye, s3cr3t-t0ken-of-ours</p>");
  site.night("02", token);
  const PackedAudit audit{site, "02", "02"};
  CHECK_FALSE(audit.holds("s3cr3t"));
  CHECK(audit.versions_with("Goodbye, [redacted]") == 1);
  CHECK_FALSE(audit.verify()["redacted"].empty());
}

TEST_CASE("an expired night counts as captured, and its changes as not known") {
  DatedSite site;
  site.night("01");
  site.fee("12");
  site.night("02");
  site.night("03");
  site.night("04");
  site.decide({"retain", "--for", "1d"});
  site.decide({"hold", "case-7", "--from", "2020-03-03"});
  site.at("09 09").decide({"expire"});
  const PackedAudit audit{site, "01", "03"};
  CHECK(audit.answers() == "yes unknown yes");
  CHECK(audit.site()["unlisted"] == 1);
  CHECK_FALSE(audit.holds("is 10 euros"));
  CHECK_THAT(audit.file("data/ledger.csv"), Contains("case-7") && Contains("2 captures expired"));
  CHECK(audit.verify()["ok"] == true);
}

TEST_CASE("an import is in an audit, and does not stand for a night") {
  DatedSite other;
  const auto id = other.night("02");
  DatedSite site;
  site.night("01");
  site.night("03");
  site.ask({"import", other.archive / "captures" / id / "00000.warc.gz"});
  const PackedAudit audit{site, "01", "03"};
  CHECK(audit.site()["captures"] == 3);
  CHECK(audit.answers() == "no with_reservations yes");
  CHECK(audit.verify()["ok"] == true);
}

TEST_CASE("an audit of format 1 goes on into format 2, and withholds what an erasure left") {
  DatedSite site;
  REQUIRE(run_process({"tar", "-xzf", fixture("format-1-ledger.tar.gz"), "-C", site.dir.path()})
              .exit_code == 0);
  site.process = with_clock("@2027-01-02 02:00:00", {.env = {{"TZ", "UTC"}}});
  site.capture({"--no-render", "--new-scope", "--report", "never"});
  const PackedAudit audit{{site.archive}, 0, with_clock("@2027-01-03 12:00:00")};
  CHECK(audit.site()["chain_whole"] == "yes");
  CHECK(audit.versions_with("Ask [erased] at the desk") == 1);
  CHECK(exists(audit.bag / "data/site-1/20261230T002325Z/capture.json"));
  CHECK_FALSE(audit.verify()["unproved"].empty());

  site.decide({"hold", "case-1", "--release"});
  // The seed stays in each capture.json of format 1.
  site.decide({"erase", "--without-replica", "http://127.0.0.77:8077/", "--address-too",
               "--despite-retention"},
              3);
  const PackedAudit later{{site.archive}, 0, with_clock("@2027-01-03 12:00:00")};
  CHECK_FALSE(later.holds("http://127.0.0.77:8077/\""));
  CHECK_THAT(later.verify()["audit"].dump(), Contains("3 links of the chain are withheld"));
  CHECK_THAT(later.file("index.html"), Contains("Some records are left out of this audit"));
}

TEST_CASE("an audit of a damaged archive is packed, and says what is damaged") {
  DatedSite site;
  site.night("01");
  site.fee("12");
  const auto folder = site.archive / "captures" / site.night("02");
  site.night("03");
  const auto damage = [&] {
    const PackedAudit audit{site, "01", "03", 3};
    CHECK(audit.site()["chain_whole"] == "no");
    CHECK_FALSE(audit.holds(site.dir.path()));
    return std::pair{audit.site()["damage"].dump(), sitekeep({"verify", audit.zip}).out};
  };
  SECTION("a record") {
    write_bytes(folder / "00000.warc.gz", "");
    CHECK_THAT(damage().first, Contains("/fees.html"));
  }
  SECTION("a list") {
    write_bytes(folder / "changes.jsonl", "");
    CHECK_THAT(damage().first, Contains("changes.jsonl"));
  }
  SECTION("a night") {
    remove_all(folder);
    CHECK_THAT(damage().second,
               Contains("FAILED") && Contains("between " + site.ids[0] + " and " + site.ids[2]));
  }
  SECTION("the last capture.json") {
    write_bytes(site.archive / "captures" / site.ids[2] / "capture.json", "{");
    CHECK_THAT(damage().second, Contains("the audit itself says that the archive was damaged"));
  }
}

TEST_CASE("an audit has both DOMs and both screenshots of a rendered page that changed") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  KeptSite site;
  for (const std::string rate : {"3", "4"}) {
    site.server.serve("/",
                      "<p id=a></p><script>a.textContent = 'The rate is ' + " + rate + "</script>");
    site.capture({"--render", "--report", "never"});
  }
  const auto start = Json::parse(
      read_bytes(site.archive / "captures" / site.ids[1] / "capture.json"))["started_at"];
  const PackedAudit audit{{site.archive, "--from", start}, 0, {}};
  CHECK(audit.versions_with(">The rate is 3<") == 1);
  CHECK(audit.versions_with(">The rate is 4<") == 1);
  CHECK_THAT(audit.file("data/index/site-1-changes-1.html"),
             Contains("<del>3</del><ins>4</ins>") && Contains("class=\"slider\""));
}

TEST_CASE("an audit opens from disk, leads from its calendar to a version, and prints") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  DatedSite site;
  site.night("01");
  site.fee("<img src=x onerror=alert(1)>&lt;script&gt;alert(2)&lt;/script&gt;");
  site.night("02");
  const PackedAudit audit{site, "01", "02"};
  Browser browser;
  browser.open(file_url(audit.bag / "index.html"));
  CHECK(browser.evaluate("[...document.querySelectorAll('.answer')].filter((each) => "
                         "each.getBoundingClientRect().bottom < innerHeight).map((each) => "
                         "each.textContent).join(' ')") == "Yes. No. Yes.");
  write_bytes(audit.dir / "index.pdf", browser.print());
  CHECK_THAT(run_process({"pdftotext", "-f", "2", audit.dir / "index.pdf", "-"}).out,
             Contains("2020-03-01 00:00:00 UTC to 2020-03-02"));
  browser.follow(".days .changed");
  CHECK_THAT(browser.evaluate("document.querySelector('.diff').textContent"),
             Contains("<script>alert(2)"));
  CHECK(browser.errors().empty());
  browser.follow(".links a");
  CHECK_THAT(browser.evaluate("document.body.innerText"), Contains("The fee is 10 euros."));
  CHECK(browser.dialogs().empty());
}

}  // namespace
}  // namespace sitekeep::test
