#include <algorithm>
#include <functional>
#include <random>
#include <tuple>

#include "common/base/error.hpp"
#include "report/pack/pack.hpp"
#include "tests/integrity/small_site.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {
namespace {

const std::string kSiteKey = "Zq7-hunter-4471";

/// The home page never changes, and depends on every kind of other file.
struct EditedSite : SmallSite {
  EditedSite() {
    server.serve("/",
                 "<link rel=stylesheet href=a.css><title>Home</title><main>Our ferries</main>"
                 "<a href=fares>F</a><a href=news>N</a><a href=new>W</a><a href=moved>M</a>"
                 "<a href=a.pdf>P</a><a href=staff>S</a><a href=account>K</a><a href=latin>L</a>"
                 "<img src=logo.png><svg><use href='icons.svg#a'/></svg>"
                 "<i style='mask:url(logo.png)'></i><iframe title=Film src=//127.0.0.2:" +
                     std::to_string(server.port()) + "/player></iframe>");
    server.serve("/a.css", "@import 'b.css';", "text/css");
    server.serve("/b.css", "p { color: red }", "text/css");
    serve_icons("<image href='dot.png'/>");
    server.serve("/news", "<p>No news.");
    server.redirect("/moved", "/fares");
    server.serve("/a.pdf", "%PDF-1.4 damaged", "application/pdf");
    server.serve("/staff", "<p>Kim Minsu steers.");
    server.serve("/account", "<p>No key.");
    server.serve("/latin", "<p>\xBE\xC8\xB3\xBB\xBE\xC8");  // It is only partly searched.
  }

  void serve_icons(const std::string& icon) {
    server.serve("/icons.svg",
                 "<svg xmlns='http://www.w3.org/2000/svg'><g id='a'>" + icon + "</g></svg>",
                 "image/svg+xml");
  }

  /// Returns the night's report, which must be the same as one that is packed afresh.
  std::filesystem::path night() {
    const auto result = sitekeep({"capture", server.url(), "--archive", root, "--no-render",
                                  "--no-offsite-assets", "--attempts", "1", "--report", "always",
                                  "--header", "X-Key: " + kSiteKey, "--json"});
    INFO(result.err);
    std::filesystem::path report =
        nlohmann::json::parse(result.out).at("report").get<std::string>();
    answer_of({"report", "--archive", root, "--output", dir / "afresh.zip", "--overwrite"});
    const bool is_same = read_bytes(report) == read_bytes(dir / "afresh.zip");
    CHECK(is_same);
    return report;
  }

  void erase(const std::string& words) const {
    const auto result =
        sitekeep({"erase", "--containing", words, "--archive", root, "--reason", "Asked", "--yes"});
    INFO(result.err);
    // It exits 3 while the site has a file that cannot be searched.
    REQUIRE((result.exit_code == 0 || result.exit_code == 3));
  }

  std::vector<std::pair<std::string, std::function<void()>>> edits() {
    const auto* const png = "\x89PNG\r\n\x1A\nother";
    return {
        {"nothing", [] {}},
        {"changed words", [this] { server.serve("/fares", "<p>A ticket costs 12."); }},
        {"a new page",
         [this] {
           server.serve("/news", "<a href=early>A new route</a>");
           server.serve("/early", "<p>At dawn.");
         }},
        {"a page that goes", [this] { server.remove("/news"); }},
        {"a link's target that appears", [this] { server.serve("/new", "<p>New"); }},
        {"a link's target that fails", [this] { server.serve("/latin", Reply{.status = 500}); }},
        {"a changed style sheet",
         [this] { server.serve("/b.css", "main{opacity:0}", "text/css"); }},
        {"a sheet that asks for addresses",
         [this] { server.serve("/a.css", "@import 'b.css';a[href$=pdf]{top:0}", "text/css"); }},
        {"a redirect that leads elsewhere", [this] { server.redirect("/moved", "/account"); }},
        {"a page that becomes a redirect", [this] { server.redirect("/fares", "/"); }},
        {"a changed mask", [=, this] { server.serve("/logo.png", png, "image/png"); }},
        {"a changed sprite", [this] { serve_icons("<rect/><image href='dot.png'/>"); }},
        {"a sprite's picture", [=, this] { server.serve("/dot.png", png, "image/png"); }},
        {"a document", [this] { server.serve("/a.pdf", pdf_saying("Terms"), "application/pdf"); }},
        {"a secret", [this] { server.serve("/account", "<p>Your key is " + kSiteKey); }},
        {"an erasure", [this] { erase("Kim Minsu"); }},
        {"lost links", [this] { std::filesystem::remove(root / "derived/texts.sqlite"); }},
    };
  }
};

/// Packs as a capture does at its end, so that a test can come between the two.
struct PackedSite : SmallSite {
  PackedSite() {
    server.serve("/fares", "<p>A ticket costs 10. <a href=./>Home</a><a href=maps>Maps</a>");
    capture({"--report", "never", "--no-render"});
    pack();
  }

  void pack() const {
    std::ignore = report::pack_report(storage::Snapshot{storage::Archive{root}}, ids.back(),
                                      {.follows_capture = true});
  }

  /// A report that reads that page from its WARC fails.
  void capture_and_damage_fares() {
    capture({"--report", "never", "--no-render"});
    damage_record("/fares");
  }
};

}  // namespace

TEST_CASE_METHOD(EditedSite, "whatever is edited, a report with reused members is a fresh one") {
  auto all = edits();
  std::mt19937 random{Catch::rngSeed()};
  std::ranges::shuffle(all, random);
  night();
  for (const auto& [name, edit] : all) {
    INFO("after " << name << ", with --rng-seed " << Catch::rngSeed());
    edit();
    night();
  }
}

TEST_CASE_METHOD(EditedSite, "a last report that was altered lends nothing") {
  const auto first = night();
  flip_bit(first, file_size(first) / 2);
  night();
}

TEST_CASE_METHOD(PackedSite, "an unchanged page is not read again, though the site has new pages") {
  server.serve("/", "<title>Home</title><a href=fares>Fares</a><a href=boats>Boats</a>");
  server.serve("/boats", "<p>We have two.");
  capture_and_damage_fares();
  CHECK_NOTHROW(pack());
}

TEST_CASE_METHOD(PackedSite,
                 "an unchanged page is read again if one of its links leads elsewhere") {
  server.serve("/maps", "<p>The routes.");
  capture_and_damage_fares();
  CHECK_THROWS_AS(pack(), DamageError);
}

}  // namespace sitekeep::test
