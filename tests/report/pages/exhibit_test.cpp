#include <fmt/format.h>

#include "tests/report/pages/captured_site.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {

using Catch::Contains;

namespace {

struct OfferSite : CapturedSite {
  OfferSite() {
    page("/", "<a href=/offer>Offer</a> <a href=/private>Private</a>");
    page("/private", "Nobody's business");
    server.serve("/style.css", "@import 'more.css'; @media print { p { display: none } }",
                 "text/css");
    server.serve("/more.css", "header { position: fixed } main { height: 100vh; overflow: auto }",
                 "text/css");
  }

  nlohmann::json offer(const std::string& rate) {
    std::string html =
        "<title>Offer</title><link rel=stylesheet href=style.css><a "
        "href=/private>More</a><main><p>The rate is " +
        rate;
    for (int line = 1; line <= 60; ++line) html += fmt::format("<p>Term {}", line);
    page("/offer", html);
    return capture();
  }
};

/// An exhibit of /offer with Bates numbers, unpacked.
struct OfferExhibit : OfferSite {
  nlohmann::json captured = offer("3 percent");
  nlohmann::json answer = ask({"exhibit", "/offer", "--bates", "ACME</style>-"});
  std::string zip = answer.at("exhibit");
  std::filesystem::path bag = unzip_bag(zip, dir / "out");
  std::vector<std::string> sheets = sheets_of(read_bytes(bag / "exhibit.pdf"));
};

}  // namespace

TEST_CASE("an exhibit holds a page with its assets, and no other page") {
  NEED_BROWSER();
  const auto& bag = built_once<OfferExhibit>().bag;
  const auto files = read_tree(bag);
  const auto holds = [&](const std::string& bytes) {
    return std::ranges::any_of(
        files, [&](const auto& file) { return file.second.find(bytes) != std::string::npos; });
  };
  CHECK(holds("header { position: fixed }"));
  CHECK_FALSE(holds("Nobody's business"));
  CHECK_THAT(read_bytes(bag / "data/headers.jsonl"), Contains("text/css"));
}

TEST_CASE("an exhibit verifies against its seal and its capture's digest") {
  NEED_BROWSER();
  const auto& site = built_once<OfferExhibit>();
  CHECK(sitekeep({"verify", site.zip, "--expect", site.answer.at("seal"), "--expect",
                  site.captured.at("capture_digest")})
            .exit_code == 0);
}

TEST_CASE("each sheet of an exhibit is numbered, and a page's sheets name their source") {
  NEED_BROWSER();
  const auto& site = built_once<OfferExhibit>();
  const auto& sheets = site.sheets;
  REQUIRE(sheets.size() >= 5);
  const std::string sha256 = site.ask({"cat", "/offer"}).at("sha256");
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    CHECK_THAT(sheets[i], Contains(fmt::format("ACME</style>-{:06}", i + 1)));
    if (i >= 3)
      CHECK_THAT(sheets[i],
                 Contains(site.server.url("/offer")) && Contains(sha256) && Contains(" UTC"));
  }
}

TEST_CASE("an exhibit's PDF has its contents and a declaration, and then the whole page") {
  NEED_BROWSER();
  const auto& sheets = built_once<OfferExhibit>().sheets;
  REQUIRE(sheets.size() >= 5);
  CHECK_THAT(sheets[1], Contains("-000004 –"));
  CHECK_THAT(sheets[2], Contains("under penalty of perjury") && Contains("902(14)"));
  CHECK_THAT(sheets[3], Contains("The rate is 3 percent"));
  CHECK_THAT(sheets.back(), Contains("Term 60"));
}

TEST_CASE("verify.html and verify find a page that was altered in an exhibit") {
  NEED_BROWSER();
  const auto& site = built_once<OfferExhibit>();
  const TempDir dir;
  const auto bag = unzip_bag(site.zip, dir / "out");
  OpenedReport page{bag, "verify.html"};
  CHECK_THAT(outcome_of_check(page, bag), Contains("files match") && !Contains("not the one"));
  const auto version =
      nlohmann::json::parse(read_bytes(bag / "data/exhibit.json")).at("versions").at(0);
  write_bytes(bag / version.at("path").get<std::string>(), "The rate is 9 percent");
  CHECK_THAT(outcome_of_check(page, bag), Contains("lines.jsonl"));
  CHECK_THAT(sitekeep({"verify", bag}).out, Contains("changed") && Contains("capture's line"));
}

TEST_CASE("an exhibit of a period holds each version and its diff, also without Chromium") {
  OfferSite site;
  const auto first = site.offer("3 percent");
  const auto again = site.offer("3 percent<!-- nonce -->");
  site.offer("2 percent");
  site.server.remove("/offer");
  site.capture();
  const auto zip = site.dir / "period.zip";

  const auto result = sitekeep({"exhibit", "/offer", "--from", "2001", "--to", "2999", "--output",
                                zip, "--archive", site.dir / "archive"},
                               {.env = {{"PATH", "/nowhere"}}});

  REQUIRE(result.exit_code == 0);
  CHECK_THAT(result.err, Contains("Print index.html"));
  const auto bag = unzip_bag(zip, site.dir / "out");
  const auto versions = nlohmann::json::parse(read_bytes(bag / "data/exhibit.json")).at("versions");
  REQUIRE(versions.size() == 3);
  CHECK(versions[0].at("last_capture_id") == again.at("capture_id"));
  CHECK(versions[2].at("state") == "http_error");
  CHECK_THAT(read_bytes(bag / "index.html"),
             Contains("<del>3</del><ins>2</ins>") && Contains("Term 60"));
  CHECK(sitekeep({"verify", zip}).exit_code == 0);
  CHECK(sitekeep({"verify", zip, "--expect", first.at("capture_digest")}).exit_code == 1);
}

}  // namespace sitekeep::test
