#include <fmt/format.h>

#include "tests/end_to_end/custody/copied_site.hpp"
#include "tests/end_to_end/custody/verdict_in_browser.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/pdf.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

/// Runs a shell script in an empty folder, with the sample documents in $1, and serves what it
/// prints.
void serve_made_file(KeptSite& site, const std::string& path, const std::string& script) {
  const TempDir dir;
  const auto made =
      run_process({"sh", "-ec", "cd \"$0\"; " + script, dir / ".", fixture("documents")});
  INFO(made.err);
  REQUIRE(made.exit_code == 0);
  site.server.serve(path, made.out, "application/octet-stream");
  site.link(path);
}

void serve_file(KeptSite& site, const std::string& path, const std::string& bytes,
                const std::string& type) {
  site.server.serve(path, bytes, type);
  site.link(path);
}

/// The paths of the URLs of which a version is "redacted", or "destroyed".
Words paths_with_fate(const KeptSite& site, const Json& answer, const std::string& fate) {
  Words paths;
  for (const auto& each : answer.at("erased")) {
    if (!each.at(fate).empty())
      paths.push_back(each.at("url").get<std::string>().substr(site.server.url().size() - 1));
  }
  return paths;
}

}  // namespace

TEST_CASE("the preview shows each distinct match, and what is redacted and what destroyed") {
  KeptSite site;
  site.page("/a", "<p>Joann Leeds met Ann Lee today. Ann Lee left. <i>ANN LEE</i> &gt;&gt;&gt;");
  site.page("/b", "<p>Joann Leeds");
  serve_made_file(site, "/list.zip", "echo 7,Ann Lee > staff.csv; zip -q z staff.csv; cat z.zip");
  site.capture();

  const auto shown = site.run({"erase", "--containing", "ann lee", "--dry-run"});
  const auto answer = site.decide({"erase", "--containing", "ann lee"});

  CHECK_THAT(shown.out, Contains("\"Ann Lee\", 3 times") && Contains("\"ANN LEE\", 1 time") &&
                            Contains("Joann Leeds met «Ann Lee» today.") &&
                            Contains("stays:\n  " + site.server.url("/a")) &&
                            Contains("no copy:\n  " + site.server.url("/list.zip")));
  CHECK(answer.at("matches").size() == 2);
  CHECK(paths_with_fate(site, answer, "redacted") == Words{"/a"});
  CHECK(paths_with_fate(site, answer, "destroyed") == Words{"/list.zip"});
  CHECK_THAT(site.run({"cat", "/a"}).out, Contains("Joann Leeds met [erased] today."));
  CHECK(site.run({"cat", "/b"}).out == "<p>Joann Leeds");
  CHECK(site.run({"erase", "--containing", "김민수", "--dry-run"}).out ==
        "Nothing is left to erase.\n");
}

TEST_CASE("words are erased from containers and from every part of a document") {
  KeptSite site;
  const auto with_member = [](const std::string& file, const std::string& name, const char* xml) {
    return fmt::format(
        R"(cp "$1/{0}" .; mkdir -p $(dirname {1}); echo '{2}' > {1}; zip -q {0} {1}; cat {0})",
        file, name, xml);
  };
  serve_made_file(site, "/a.csv.gz", "echo 7,Ann Lee | gzip");
  serve_made_file(site, "/b.epub",
                  "printf application/epub+zip > mimetype; echo '<p>Ann <i>Lee</i></p>' > 1.xhtml; "
                  "zip -q z mimetype 1.xhtml; cat z.zip");
  serve_made_file(
      site, "/c.docx",
      with_member("fares.docx", "docProps/core.xml", "<dc:creator>Ann Lee</dc:creator>"));
  serve_made_file(
      site, "/d.pptx",
      with_member("fares.pptx", "ppt/comments/comment1.xml",
                  "<a:p><a:r><a:t>Ask An</a:t></a:r><a:r><a:t>n Lee</a:t></a:r></a:p>"));
  serve_file(site, "/e.pdf",
             pdf_drawing("BT /F 10 Tf 12 TL 20 150 Td (The first column) Tj (has its own lines) ' "
                         "(and goes on) ' ET BT /F 10 Tf 12 TL 170 150 Td (Write to Ann) Tj "
                         "(Lee for a form) ' (by Monday) ' ET"),
             "application/pdf");
  serve_file(site, "/f.pdf",
             pdf_drawing("BT /F 10 Tf 20 150 Td (Fees) Tj ET",
                         "/Info<</Author<FEFF0041006E006E0020004C00650065>>>"),
             "application/pdf");
  write_bytes(site.dir / "plain.pdf", pdf_saying("Fees"));
  serve_made_file(site, "/attached.pdf",
                  "echo 7,Ann Lee | gzip > a.gz; pdfattach " + (site.dir / "plain.pdf").string() +
                      " a.gz z.pdf; cat z.pdf");
  serve_file(site, "/g.pdf", pdf_saying("Joann Leeds"), "application/pdf");
  site.capture();

  const auto answer = site.decide({"erase", "--containing", "Ann Lee"});

  CHECK(paths_with_fate(site, answer, "destroyed") == Words{"/a.csv.gz", "/b.epub"});
  CHECK(paths_with_fate(site, answer, "redacted") ==
        Words{"/attached.pdf", "/c.docx", "/d.pptx", "/e.pdf", "/f.pdf"});
  CHECK(answer.at("unsearched").empty());
  CHECK_THAT(site.run({"cat", "/e.pdf"}).out, Contains("Write to [erased] for a form"));
  CHECK(site.run({"cat", "/g.pdf"}).out == pdf_saying("Joann Leeds"));
  site.check_whole();
}

namespace {

/// Two captures of a PDF, from which a name is then erased. The site now serves a newer PDF.
struct RedactedTerms : KeptSite {
  RedactedTerms() {
    serve_file(*this, "/terms.pdf", pdf_saying("Ann Lee sets the tariff"), "application/pdf");
    capture();
    capture();
    decide({"erase", "--containing", "Ann Lee"});
    serve_file(*this, "/terms.pdf", pdf_saying("The board sets the tariff"), "application/pdf");
  }
};

struct RecapturedTerms : CopyOf<RedactedTerms> {
  RecapturedTerms() { capture(); }
};

}  // namespace

TEST_CASE("a document's redacted copy is plain text") {
  const auto& site = built_once<RedactedTerms>();
  CHECK(site.run({"cat", "/terms.pdf"}).out == "[erased] sets the tariff\n");
  const auto line = site.ask({"list", "--capture", site.ids[0]}).at("urls").back();
  CHECK(line.at("media_type") == "text/plain");
  CHECK_THAT(line.at("path"), Catch::EndsWith(".redacted.txt"));
  CHECK(read_bytes(site.archive / line.at("path").get<std::string>()) ==
        "[erased] sets the tariff\n");
}

TEST_CASE("search finds a document's redacted copy") {
  const CopyOf<RedactedTerms> site;
  CHECK_THAT(site.run({"search", "tariff"}).out, Contains("/terms.pdf"));
}

TEST_CASE("a document's redacted copy goes into reports and exhibits") {
  const auto& site = built_once<RedactedTerms>();
  site.ask({"exhibit", "/terms.pdf", "--from", "2001", "--output", site.dir / "exhibit.zip"});
  site.check_whole();
}

TEST_CASE("verify.html accepts a report with a document's redacted copy") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& site = built_once<RedactedTerms>();
  site.ask({"report", "--output", site.dir / "bag.zip"});
  CHECK_THAT(verdict_in_browser(site.dir / "bag.zip"), Contains("files match"));
}

TEST_CASE("a document's next version is compared with its redacted copy") {
  const auto& site = built_once<RecapturedTerms>();
  CHECK_THAT(site.run({"diff"}).out, Contains("{+The board+}"));
}

TEST_CASE("a document's redacted copy can be erased in turn, in part and then whole") {
  const CopyOf<RecapturedTerms> site;
  site.decide({"erase", "--containing", "tariff"});
  CHECK(site.run({"cat", "/terms.pdf", "--capture", site.ids[0]}).out ==
        "[erased] sets the [erased]\n");
  site.decide({"erase", "/terms.pdf"});
  CHECK_FALSE(site.holds("sets the"));
  site.check_whole();
}

TEST_CASE("pictures are named as unsearched, and any other such file also gives exit 3") {
  KeptSite site;
  serve_made_file(site, "/logo.gif", R"(printf 'GIF89a\1\0')");
  site.capture();
  const auto with_picture = site.run({"erase", "--containing", "Ann Lee", "--dry-run"});
  serve_made_file(site, "/locked.zip", "echo Ann Lee > a; zip -q -P secret z a; cat z.zip");
  site.capture();

  const auto answer = site.decide({"erase", "--containing", "Ann Lee"}, 3);

  CHECK(with_picture.exit_code == 0);
  CHECK_THAT(with_picture.out, Contains("/logo.gif") && !Contains("Nothing is left"));
  CHECK_THAT(answer.at("unsearched").at(site.server.url("/locked.zip")), Contains("encrypted"));
}

TEST_CASE("words that cannot be erased are named as left") {
  KeptSite site;
  site.page("/a", "<p>Fee 4");
  site.capture();
  site.page("/a", "<title>김민수</title><p>Fee 5. 김민수는 김민수산");
  site.capture();
  site.ask({"review", "/a", "--as", "approved", "--note", "김민수님이 확인"});
  write_bytes(site.archive / "imports/notes.txt", "From 김민수");

  const auto answer = site.decide({"erase", "--containing", "김민수"}, 3);

  const auto& left = answer.at("left");
  CHECK(left.size() == 3);
  CHECK(left.contains("ledger/000001.json"));
  CHECK(left.contains("imports/notes.txt"));
  CHECK(left.contains("captures/" + site.ids[1] + "/manifest.jsonl"));
  CHECK(answer.at("doubts").at(0).at("match") == "김민수산");
  CHECK_THAT(site.run({"cat", "/a"}).out, Contains("[erased]는 김민수산"));
  CHECK_THAT(site.run({"erase", "--containing", "김민수", "--dry-run"}).out,
             Contains("not complete") && !Contains("Nothing is left"));
}

TEST_CASE("a capture that was set aside loses what is erased, and keeps the rest") {
  KeptSite stray;
  stray.page("/a", "Ann Lee");
  stray.page("/b", "Stays aside");
  stray.capture();
  KeptSite site;
  site.page("/c", "C");
  site.capture();
  create_directories(site.archive / "set-aside");
  for (const auto* folder : {"captures", "reports"}) {
    copy(stray.archive / folder, site.archive / "set-aside" / folder,
         std::filesystem::copy_options::recursive);
  }

  const auto answer = site.decide({"erase", "--containing", "Ann Lee"});

  CHECK(answer.at("files_rewritten").size() == 1);
  CHECK_FALSE(site.holds("Ann Lee"));
  CHECK(site.holds("Stays aside"));
  site.check_whole();
}

TEST_CASE("a waiting alert is sent without what was erased meanwhile") {
  const auto command = GENERATE(Words{"erase", "/ann-lee", "/ann-lee/cv"},
                                Words{"erase", "--containing", "Ann Lee", "--address-too"},
                                Words{"erase", "--containing", "Ann Lee"});
  KeptSite site;
  FixtureServer hook{{.tls = true}};
  const Words notify{
      "--notify",   hook.url("/program"), "--notify",      "slack+" + hook.url("/people"),
      "--alert-on", "promoted",           "--retry-delay", "0",
      "--ca-file",  hook.ca_file()};
  site.page("/fees", "<p>The fee is 4");
  site.capture();
  for (const auto* path : {"/program", "/people"}) hook.serve(path, Reply{503, {}, ""});
  site.page("/fees", "<p>The fee is 5");
  site.page("/ann-lee", "<p>Ann Lee was promoted <a href=/ann-lee/cv>CV</a>");
  site.server.serve("/ann-lee/cv", Reply{500, {}, ""});
  site.server.serve("/sitemap.xml", site.server.url("/ann-lee\n"), "text/plain");
  site.server.serve("/", "<title>Home</title><a href='/fees'>link</a>");
  site.capture(notify, 3);
  REQUIRE_THAT(hook.requests().back().body, Contains("ann-lee"));

  auto erase = command;
  erase.insert(erase.end(), {"--yes", "--reason", "A test"});
  REQUIRE(site.run(erase).out.find("Alerts that are still waiting") != std::string::npos);
  for (const auto* path : {"/program", "/people"}) hook.serve(path, "ok");
  hook.clear_log();
  site.server.serve("/sitemap.xml", Reply{404, {}, ""});
  site.capture(notify);

  std::string sent;
  for (const auto& request : hook.requests()) {
    if (request.body.find(site.ids[1]) != std::string::npos) sent += request.body;
  }
  CHECK_THAT(sent, Contains("/fees") && Contains("\"capture_id\"") && !Contains("ann-lee") &&
                       !Contains("Ann Lee"));
}

TEST_CASE("--except-held erases what no hold covers, and the release reminds of the rest") {
  KeptSite site;
  site.page("/loans", "Ann Lee lends");
  site.page("/team", "Ann Lee works");
  site.capture();
  site.decide({"hold", "case-1", "--url", "/loans"});
  site.decide({"erase", "--containing", "Ann Lee"}, 1);
  const Words erase{"erase", "--containing", "Ann Lee", "--except-held"};

  const auto answer = site.decide(erase, 3);

  CHECK(answer.at("held") == Json{{{"url", site.server.url("/loans")}, {"hold", "case-1"}}});
  CHECK(paths_with_fate(site, answer, "redacted") == Words{"/team"});
  CHECK(site.run({"cat", "/loans"}).out == "Ann Lee lends");
  CHECK_FALSE(site.holds("Ann Lee works"));
  CHECK(site.decide(erase, 3).at("entry").is_null());
  site.check_whole();

  CHECK(site.decide({"hold", "case-1", "--release"}).at("owed").at(0).at("sequence") == 2);
  site.decide({"erase", "--containing", "Ann Lee"});
  CHECK_FALSE(site.holds("Ann Lee"));
}

TEST_CASE("status reminds of an erasure from the release of its hold until it is repeated") {
  KeptSite site;
  site.page("/kim", "Ann Lee");
  site.capture();
  const auto owed = [&] { return site.ask({"status"}).at("sites").at(0).at("erasures_owed"); };
  site.decide({"hold", "case-1"});
  site.decide({"erase", "--containing", "Ann Lee", "--except-held"}, 3);
  CHECK(owed().empty());
  site.decide({"hold", "case-1", "--release"});
  CHECK(owed() == Json::array({2}));
  site.decide({"erase", "--containing", "Ann Lee"});
  CHECK(owed().empty());
}

TEST_CASE("nothing denies that a page was captured once its address is erased") {
  KeptSite site;
  site.page("/ann-lee", "She plays chess");
  site.capture();
  site.decide({"erase", "--containing", "Ann Lee", "--address-too"});
  CHECK_THAT(site.ask({"history", "/ann-lee"}, 1).at("error"), Contains("erased"));
  CHECK_THAT(site.run({"search", "chess"}).err, Contains("erased"));
}

TEST_CASE("a URL that is held whole stays readable, and its erasure is owed") {
  KeptSite site;
  site.page("/a", "Held");
  site.capture();
  site.decide({"hold", "case-1"});

  site.decide({"erase", "/a", "--except-held"}, 3);

  CHECK(site.run({"cat", "/a"}).out == "Held");
  site.capture();
  CHECK(site.run({"cat", "/a", "--capture", site.ids[0]}).out == "Held");
  site.check_whole();
  const auto released = site.run({"hold", "case-1", "--release", "--reason", "Settled"});
  CHECK_THAT(released.out, Contains("Entry 2") && Contains(site.server.url("/a")));
  site.decide({"erase", "/a"});
  CHECK_FALSE(site.holds("Held"));
}

}  // namespace sitekeep::test
