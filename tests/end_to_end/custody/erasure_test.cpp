#include "tests/end_to_end/custody/copied_site.hpp"
#include "tests/end_to_end/custody/verdict_in_browser.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/pdf.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

namespace {

/// Three captures of /staff/kim, which is then erased. By then its bytes also lie in a delivered
/// report, a renamed WACZ, a file that was set aside, and the page /twin.
struct ErasedStaffPage : KeptSite {
  ErasedStaffPage() {
    page("/staff/kim", "Secret one");
    page("/twin", "Secret two");
    capture({"--deliver", dir / "auditor"});
    server.serve("/staff/kim", Reply{500, {}, "Secret in a failure"});
    capture({}, 3);
    page("/staff/kim", "Secret two");
    capture();
    ask({"report", "--format", "wacz", "--capture", ids[0], "--output", old_wacz});
    std::filesystem::copy(old_wacz, archive / "reports/renamed.wacz");
    const auto stored = ask({"list", "--capture", ids[0]}).at("urls");
    const std::string path =
        std::ranges::find(stored, server.url("/staff/kim"), [](const Json& line) {
          return line.value("url", "");
        })->at("path");
    write_bytes(archive / "set-aside" / path, "Secret one, edited by hand");
    answer = decide({"erase", "/staff/kim"});
  }

  std::filesystem::path old_wacz = dir / "old.wacz";
  Json answer;
};

auto says_erased() {
  return Catch::Matchers::Predicate<std::string>(
      [](const std::string& said) {
        return said.find("erased on") != std::string::npos &&
               said.find("entry 1") != std::string::npos &&
               said.find("damaged") == std::string::npos;
      },
      "says when and by which entry it was erased, and not that it is damaged");
}

}  // namespace

TEST_CASE("an erased URL leaves no trace in the archive") {
  const auto& site = built_once<ErasedStaffPage>();
  for (const auto* text : {"Secret one", "Secret in a failure"}) CHECK_FALSE(site.holds(text));
}

TEST_CASE("an erasure counts the versions and reports that it removed") {
  const auto& answer = built_once<ErasedStaffPage>().answer;
  CHECK(answer.at("erased").at(0).at("versions").size() == 2);
  CHECK(answer.at("reports_removed").size() == 4);
}

TEST_CASE("an erasure names the copies that it did not reach") {
  const auto& site = built_once<ErasedStaffPage>();
  const auto& answer = site.answer;
  CHECK(answer.at("same_bytes") == Json{site.server.url("/twin")});
  CHECK(answer.at("copies_elsewhere").at(0).at("destination") == (site.dir / "auditor").string());
}

TEST_CASE("reading commands call an erased URL erased, not removed or damaged") {
  const auto& site = built_once<ErasedStaffPage>();
  for (const auto& words : {Words{"cat", "/staff/kim"},
                            {"cat", "/staff/kim", "--capture", site.ids[0]},
                            {"history", "/staff/kim"},
                            {"diff"},
                            {"diff", site.ids[0], site.ids[2]}}) {
    const auto result = site.run(words);
    CHECK_THAT(result.out + result.err, says_erased());
    CHECK_THAT(result.out + result.err, !Contains("removed"));
  }
}

TEST_CASE("reports that are packed after an erasure verify, and mention it") {
  const auto& site = built_once<ErasedStaffPage>();
  CHECK_THAT(site.front_page(site.ids[2]), says_erased());
  site.check_whole();
  CHECK_THAT(run_process({"unzip", "-p", site.dir / "packed.zip", "datapackage.json"}).out,
             says_erased());
}

TEST_CASE("an erased URL is never requested again") {
  CopyOf<ErasedStaffPage> site;
  const auto requests_before = site.server.count("/staff/kim");
  site.capture();
  CHECK(site.server.count("/staff/kim") == requests_before);
}

TEST_CASE("importing an older WACZ does not bring an erased URL back") {
  CopyOf<ErasedStaffPage> site;
  site.capture();
  site.ask({"import", built_once<ErasedStaffPage>().old_wacz});
  CHECK_FALSE(site.holds("Secret one"));
  site.check_whole();
}

TEST_CASE("warcio.js reads a WARC from which a URL was erased") {
  const std::filesystem::path warcio =
      SITEKEEP_BINARY_DIR "/../build/tools/npm/node_modules/.bin/warcio";
  if (!exists(warcio)) SKIP("warcio.js is not installed");
  const auto& site = built_once<ErasedStaffPage>();
  const auto index =
      run_process({warcio, "index", site.archive / "captures" / site.ids[0] / "00000.warc.gz"});
  CHECK(index.err.empty());
  CHECK_THAT(index.out, Contains("/twin") && Contains("metadata") && !Contains("kim"));
}

namespace {

/// Two captures of pages that write one name in several ways. The name is then erased.
struct RedactedName : KeptSite {
  RedactedName() {
    page("/plain", "<p>By Zoë Alpha. The fee is 4.");
    page("/escaped",
         "<p>By ZO&Euml;&nbsp;<b>Al&#112;ha</b>. Stay.<script>x='Zo\\u00eb Alpha'</script><a "
         "href='//x.test/?q=Zo%C3%AB+Alpha'>q</a>");
    page("/other", "<p>Zoë Beta");
    server.serve("/latin", "Zo\xEB Alpha wrote", "text/plain; charset=iso-8859-1");
    server.serve("/terms.pdf",
                 pdf_saying("Zo\\373", "BT /F 12 Tf 20 50 Td [(Officer A)(lpha)] TJ ET"),
                 "application/pdf");
    link("/latin");
    link("/terms.pdf");
    capture();
    page("/plain", "<p>By Zoë Alpha. The fee is 5.");
    capture();
    erased_from_texts = decide({"erase", "--containing", "zoë  alpha"}).at("erased");
    erased_from_pdf = decide({"erase", "--containing", "Officer Alpha"}).at("erased");
  }

  Json erased_from_texts;
  Json erased_from_pdf;
};

struct RedactedTwice : CopyOf<RedactedName> {
  RedactedTwice() { decide({"erase", "--containing", "The fee"}); }
};

struct RedactedAndExpired : CopyOf<RedactedTwice> {
  RedactedAndExpired() { decide({"expire", "--before", "2999"}); }
};

}  // namespace

TEST_CASE("--containing refuses a reason that repeats the words") {
  KeptSite site;
  site.page("/plain", "<p>By Zoë Alpha. The fee is 4.");
  site.capture();
  site.ask({"erase", "--containing", "Zoë Alpha", "--yes", "--reason", "zoë alpha asked"}, 2);
}

TEST_CASE("--containing finds words in any charset and escaping") {
  const auto& site = built_once<RedactedName>();
  CHECK(site.erased_from_texts.size() == 3);
  CHECK(site.erased_from_pdf.at(0).at("url") == site.server.url("/terms.pdf"));
  for (const auto* trace : {"Alpha", "alpha", "lpha", "Al&#112;ha"}) CHECK_FALSE(site.holds(trace));
}

TEST_CASE("--containing keeps a redacted copy of each page with the words") {
  const auto& site = built_once<RedactedName>();
  const auto copy = site.run({"cat", "/plain", "--capture", site.ids[0]});
  CHECK(copy.out == "<p>By [erased]. The fee is 4.");
  CHECK_THAT(copy.err, Contains("redacted copy") && Contains("entry 1"));
  CHECK_THAT(site.run({"cat", "/escaped"}).out, Contains("By [erased]<b></b>. Stay."));
  CHECK(site.run({"cat", "/other"}).out == "<p>Zoë Beta");
}

TEST_CASE("redacted copies can still be compared") {
  const auto& site = built_once<RedactedName>();
  CHECK_THAT(site.run({"diff"}).out, Contains("[-4-]{+5+}") && Contains("redacted"));
}

TEST_CASE("redacted copies go into reports and exhibits") {
  const auto& site = built_once<RedactedName>();
  site.check_whole();
  site.ask({"exhibit", "/plain", "--from", "2001", "--output", site.dir / "exhibit.zip"});
}

TEST_CASE("a redacted copy can be redacted again") {
  const auto& site = built_once<RedactedTwice>();
  CHECK(site.run({"cat", "/plain"}).out == "<p>By [erased]. [erased] is 5.");
}

TEST_CASE("a redacted copy expires with its capture") {
  const auto& site = built_once<RedactedAndExpired>();
  CHECK_FALSE(site.holds("is 4."));
  site.check_whole();
}

TEST_CASE("verify.html accepts a report that was packed after redaction and expiry") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& site = built_once<RedactedAndExpired>();
  CHECK_THAT(site.front_page(site.ids[1]), Contains("Erased since"));
  CHECK_THAT(verdict_in_browser(site.dir / "packed.zip"),
             Contains("files match") && Contains("4 ledger entries"));
}

TEST_CASE("erased words are captured again if the site still shows them") {
  CopyOf<RedactedAndExpired> site;
  site.capture();
  CHECK(site.run({"cat", "/plain"}).out == "<p>By Zoë Alpha. The fee is 5.");
  site.check_whole();
}

TEST_CASE("--address-too takes the address, the title and the fingerprint out of every file") {
  KeptSite site;
  site.page("/a", "A");
  site.server.serve("/kim-minsu/", "<title>Kim Minsu</title><a href=/a>a</a>");
  site.server.serve("/sitemap.xml", site.server.url("/kim-minsu/\n"), "text/plain");
  site.capture();
  site.capture();
  const auto fingerprint =
      run_process({"sha256sum"}, {.input = site.server.url("/kim-minsu/")}).out.substr(0, 64);

  site.decide({"erase", "/kim-minsu/", "--address-too"});
  site.decide({"erase", "--containing", "kim minsu"});

  for (const auto& trace : {std::string{"kim-minsu"}, std::string{"Kim Minsu"}, fingerprint}) {
    INFO(trace << " in " << run_process({"grep", "-rla", trace, site.archive}).out);
    CHECK_FALSE(site.holds(trace));
  }
  CHECK_THAT(site.run({"verify"}).out, Contains("rest on the ledger"));
  CHECK_THAT(site.ask({"cat", "/kim-minsu/"}, 1).at("error"), Contains("erased on"));
  site.check_whole();
  site.capture();
  CHECK_THAT(read_bytes(site.archive / "captures" / site.ids.back() / "manifest.jsonl"),
             !Contains("kim-minsu"));
}

TEST_CASE("a half-packed report with the words is deleted, and not called left") {
  KeptSite site;
  site.page("/a", "Written by Joann Leeds");
  site.capture();
  const auto part = site.archive / "reports" / ".site-20260101t000000z.zip.part";
  write_bytes(part, "Written by Joann Leeds");

  const auto answer = site.decide({"erase", "--containing", "Joann Leeds"});

  CHECK(answer.at("left").empty());
  CHECK_FALSE(exists(part));
}

TEST_CASE("a removal without its entry is damage") {
  KeptSite site;
  site.page("/a", "A");
  site.capture();
  site.capture();
  site.decide(GENERATE(Words{"erase", "/a"}, Words{"expire", "--before", "2999"}));
  remove(site.archive / "ledger/000001.json");

  site.ask({"verify"}, 1);
}

TEST_CASE("a removal that is killed at any step is finished by the same command") {
  auto command =
      GENERATE(Words{"erase", "/a", "--address-too"}, Words{"erase", "--containing", "Secret"},
               Words{"expire", "--before", "2999"});
  command.insert(command.end(), {"--yes", "--reason", "A test"});
  KeptSite site;
  site.page("/a", "Secret one");
  site.page("/b", "Stays");
  site.capture();
  site.page("/a", "Secret two");
  site.capture();
  std::filesystem::rename(site.archive, site.dir / "before");

  for (std::size_t step = 1;; step += 2) {
    INFO(command.front() << " killed at step " << step);
    remove_all(site.archive);
    copy(site.dir / "before", site.archive, std::filesystem::copy_options::recursive);
    if (site.run(command,
                 with_fault({.folder = site.archive, .at = step, .effect = Fault::Effect::tear}))
            .signal == 0) {
      REQUIRE(step > 10);
      break;
    }
    site.ask(command);
    site.ask({"verify"});
    REQUIRE_FALSE(site.holds("Secret one"));
    REQUIRE(site.run({"cat", "/b"}).out == "Stays");
  }
}

TEST_CASE("an archive of format 1 takes holds, erasure and expiry as it is") {
  KeptSite site;
  copy(fixture("format-1-archive"), site.archive, std::filesystem::copy_options::recursive);
  const auto urls = site.ask({"list", "--at", "now"}).at("urls");
  const auto page = *std::ranges::find(
      urls, "text/html", [](const Json& line) { return line.value("media_type", ""); });

  site.decide({"erase", page.at("url")});
  site.decide({"expire", "--before", "2999"});
  site.ask({"replicate", "--to", site.dir / "replica"});

  CHECK_FALSE(exists(site.archive / page.at("path").get<std::string>()));
  site.check_whole();
}

}  // namespace sitekeep::test
