#include <catch2/catch.hpp>

#include "tests/end_to_end/capture/session_board.hpp"

namespace sitekeep::test {
namespace {

const Reply kPdf{200, {"Content-Type: application/pdf"}, "%PDF-1.4 fees"};
const std::string kErrorPage =
    "<!doctype html><title>Town hall</title><a href=/>Home</a> <a href=/a>A</a> <a href=/b>B</a> "
    "<a href=/c>C</a> <a href=/terms.pdf>Terms</a><p>Dieser Aufruf ist so nicht möglich.";

}  // namespace

TEST_CASE("a board's files are captured with the session that read their post") {
  const TempDir dir;
  SessionBoard board;
  Arguments flags;
  SECTION("plainly") {}
  SECTION("with a Referer") { board.checks_referer = true; }
  SECTION("with a nonce") { board.signs_links = true; }
  SECTION("signed in") {
    board.checks_referer = true;
    flags = {"--header", "X-Key: correct-horse-battery"};
  }

  const auto run = capture(board.server.url(), dir.path(), flags);

  CHECK(run.exit() == 0);
  CHECK(board.files_in(run) == SessionBoard::kPosts);
}

TEST_CASE("a board's files are captured on a night when their posts answer 304") {
  const TempDir dir;
  SessionBoard board{{.etags = true}};
  capture(board.server.url(), dir.path());

  const auto run = capture(board.server.url(), dir.path());

  CHECK(run.field(board.server.url(SessionBoard::post_path(1)), "source") == "not_modified");
  CHECK(board.files_in(run) == SessionBoard::kPosts);
  CHECK(run.summary.at("changes").empty());
}

TEST_CASE("a board that signs its links anew on each night reports no change") {
  const TempDir dir;
  SessionBoard board;
  board.signs_links = true;
  capture(board.server.url(), dir.path());

  auto run = capture(board.server.url(), dir.path());

  CHECK(run.exit() == 0);
  run.summary.at("changes").erase("cosmetic");
  CHECK(run.summary.at("changes").empty());
}

TEST_CASE("a file that nothing links to now is asked for from the page that did") {
  const TempDir dir;
  SessionBoard board;
  capture(board.server.url(), dir.path());
  board.shows_files = false;

  const auto run = capture(board.server.url(), dir.path());

  CHECK(run.exit() == 0);
  CHECK(board.files_in(run) == SessionBoard::kPosts);
}

TEST_CASE("a deleted file for which the board gives an alert is a gap only once") {
  const TempDir dir;
  SessionBoard board;
  capture(board.server.url(), dir.path());
  board.shows_files = false;
  board.refuses_all = true;

  CHECK(capture(board.server.url(), dir.path()).exit() == 3);
  CHECK(capture(board.server.url(), dir.path()).exit() == 0);
}

TEST_CASE("a resumed capture gets the files whose posts an earlier run has read") {
  const TempDir dir;
  SessionBoard board;
  board.signs_links = true;
  board.fails_at_first_file = true;
  REQUIRE(capture(board.server.url(), dir.path(), {"--attempts", "1"}).exit() == 75);
  board.fails_at_first_file = false;

  const auto run = capture(board.server.url(), dir.path(), {"--attempts", "1"});

  CHECK(finished_captures(dir.path()) == 1);
  CHECK(run.exit() == 0);
  CHECK(board.files_in(run) == SessionBoard::kPosts);
}

TEST_CASE("a page in place of a file is a gap, and the last good version stands") {
  const std::string answer = GENERATE(
      as<std::string>{}, kErrorPage, "<script>alert('No');history.back()</script>",
      "Invalid request",
      "<title>fees.pdf</title><p>fees.pdf is for members. <a href='/attach?help=1'>Help</a>");
  const auto [link, path] =
      GENERATE(table<std::string, std::string>({{"<a href=/fees.pdf>Fees</a>", "/fees.pdf"},
                                                {"<a href=/f/7>fees.pdf (12 kB)</a>", "/f/7"}}));
  const TempDir dir;
  FixtureServer site;
  site.serve("/", link + "<a href=/terms.pdf>Terms</a>");
  site.serve("/terms.pdf", "%PDF-1.4 terms", "application/pdf");
  site.serve(path, kPdf);
  const auto good = capture(site.url(), dir.path());
  site.serve(path, answer);

  const auto run = capture(site.url(), dir.path());

  CAPTURE(answer, link);
  CHECK(run.exit() == 3);
  CHECK(run.field(site.url(path), "reason") == "not_the_file");
  CHECK(run.summary.at("changes").value("changed", 0) == 0);
  CHECK(good.bytes(site.url(path)) == kPdf.body);
  CHECK(sitekeep({"verify", dir.path()}).exit_code == 0);
}

TEST_CASE("each way of promising a file makes a page in its place a gap on a first night") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/",
             "<a href=/1 download>Fees</a> <a href=/2 type=application/pdf>Fees</a>"
             "<a href=/3>Fees (PDF, 2 MB)</a> <a href=/4><img alt=''></a> <a href=/4>요금.hwp</a>"
             "<a href='/cmm/FileDown.do?atchFileId=9'>Get</a> <a href=/rates.csv>Rates</a>"
             "<img src=/5><script src=/6></script><link rel=stylesheet href=/7>"
             "<p style='background:url(/8.png)'><a href=/terms.pdf>Terms</a>");
  site.serve("/terms.pdf", kPdf);
  const auto paths = {"/1", "/2", "/3",     "/4",         "/5",
                      "/6", "/7", "/8.png", "/rates.csv", "/cmm/FileDown.do?atchFileId=9"};
  for (const auto* path : paths) site.serve(path, kErrorPage);

  const auto run = capture(site.url(), dir.path());

  for (const auto* path : paths) {
    CAPTURE(path);
    CHECK(run.field(site.url(path), "reason") == "not_the_file");
    CHECK(run.field(site.url(path), "state") == "failed");
  }
}

TEST_CASE("a file that is refused by a 403 or a redirect is asked for as a visitor would") {
  const auto refusal = GENERATE(Reply{403}, Reply{302, {"Location: /"}});
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"/post"}));
  site.serve("/post", links({"/fees.pdf", "/secret.pdf"}));
  site.handle("/fees.pdf", [&](const Request& request) {
    return request.header("Referer").ends_with("/post") ? kPdf : refusal;
  });
  site.serve("/secret.pdf", refusal);

  const auto run = capture(site.url(), dir.path());

  CHECK(run.bytes(site.url("/fees.pdf")) == kPdf.body);
  CHECK(run.field(site.url("/secret.pdf"), "gap") == "true");
}

TEST_CASE("a page that leads to the file, or that a link only seems to promise, is no gap") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/",
             "<a href=/wiki/File:Fee_list.pdf>File</a> <a href=/attachments/1>plan.pdf</a>"
             "<a href=/tree/README.txt>README.txt</a> <a href=/issues/7>Cannot open a.pdf</a>"
             "<a href=/log/plan.pdf>History</a> <a href=/report>Report (PDF, 2 MB)</a>"
             "<a href=/density>Probability density function (PDF)</a>"
             "<a href=/downloads>Downloads</a> <a href=/guide.md>Guide</a>"
             "<a href='/download.php?id=3'>Get</a> <a href=/blob/kept.pdf>kept.pdf</a>"
             "<iframe src=/frame></iframe><script src=/menu.php></script><img src=/count.php>");
  site.serve("/wiki/File:Fee_list.pdf", links({"/images/a/Fee_list.pdf"}));
  site.serve("/attachments/1", "<h2>plan.pdf</h2>" + links({"/attachments/download/1/plan.pdf"}));
  site.serve("/tree/README.txt", "<html><h1>README.txt</h1><pre>Read me</pre>");
  site.serve("/issues/7", "<title>Bug 7: Cannot open a.pdf</title><p>It is broken.");
  site.serve("/log/plan.pdf", "<h1>History of plan.pdf</h1>");
  site.serve("/report", "<h1>Report</h1>" + links({"/media/r2024.pdf"}));
  site.serve("/density", "<p>Its integral is one.");
  site.serve("/downloads", "<p>Nothing yet.");
  site.serve("/guide.md", "<html><h1>Guide</h1>");
  site.serve("/download.php", "<meta http-equiv=refresh content='3;url=/mirror/3'>Thank you");
  site.serve("/blob/kept.pdf", "<h1>kept.pdf</h1>" + links({"/raw/kept.pdf"}));
  site.serve("/frame", "<p>A frame");
  site.serve("/menu.php", "document.write('<p>Menu')");
  site.serve("/count.php", "");
  for (const auto* path : {"/images/a/Fee_list.pdf", "/attachments/download/1/plan.pdf",
                           "/media/r2024.pdf", "/mirror/3"})
    site.serve(path, kPdf);

  const auto run = capture(site.url(), dir.path(), {"--exclude", "/raw/"});

  for (const auto& [url, line] : run.manifest) {
    CAPTURE(url);
    CHECK_FALSE(line.contains("gap"));
  }
  CHECK(run.field(site.url("/attachments/1"), "state") == "stored");
  CHECK(site.count("/attachments/1") == 1);
}

TEST_CASE("documents on other hosts are captured, without credentials and by their rules") {
  const TempDir dir;
  FixtureServer site;
  FixtureServer host;
  site.serve("/", links({host.url("/a.pdf"), host.url("/private/b.pdf"), host.url("/draft.pdf"),
                         "/download/7", host.url("/share/c.pdf"), host.url("/talk.mp4")}) +
                      "<a href=" + host.url("/d/9") + ">minutes.hwp</a>");
  site.redirect("/download/7", host.url("/blob/8f3a"));
  host.serve("/robots.txt", "User-agent: *\nDisallow: /private/", "text/plain");
  host.serve("/share/c.pdf",
             "<h1>c.pdf</h1><img src=/logo.png>" + links({"/raw/c.pdf", "/pricing"}));
  for (const auto* path : {"/a.pdf", "/blob/8f3a", "/d/9", "/raw/c.pdf"}) host.serve(path, kPdf);

  const auto run = capture(site.url(), dir.path(),
                           {"--exclude", "draft", "--header", "X-Key: correct-horse-battery"});

  CHECK(run.stored(host) == std::set<std::string>{"/a.pdf", "/blob/8f3a", "/d/9", "/raw/c.pdf",
                                                  "/robots.txt", "/share/c.pdf"});
  CHECK(host.requests().size() == 6);
  for (const auto& request : host.requests()) CHECK(request.header("X-Key").empty());
  const auto& reservations = run.summary.at("verdict").at("reservations");
  REQUIRE(reservations.size() == 1);
  CHECK(reservations.at(0).at("code") == "files_elsewhere");
  CHECK(reservations.at(0).at("count") == 3);
}

TEST_CASE("a document on a private address that was not named is not asked for") {
  const TempDir dir;
  FixtureServer site;
  FixtureServer host{{.address = "127.0.0.2"}};
  site.serve("/", links({host.url("/a.pdf")}));

  const auto run = capture(site.url(), dir.path());

  CHECK(host.requests().empty());
  CHECK(run.summary.at("verdict").at("code") == "offsite");
}

TEST_CASE("documents that earlier captures left on another host are said not to be new") {
  const TempDir dir;
  FixtureServer site;
  FixtureServer host;
  site.serve("/", links({host.url("/a.pdf")}));
  host.serve("/a.pdf", kPdf);
  const auto without = capture(site.url(), dir.path(), {"--no-offsite-assets"});
  CHECK(without.summary.at("verdict").at("code") == "files_elsewhere");

  const auto run = capture(site.url(), dir.path());

  CHECK(has(run.summary.at("warnings").dump(), "1 document on other hosts had been linked before"));
}

}  // namespace sitekeep::test
