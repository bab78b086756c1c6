#include "tests/end_to_end/versions/versioned_site.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {

TEST_CASE("each rate that only a script draws is a version") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  VersionedSite site;
  site.server.serve(
      "/",
      "<title>Rates</title><p id=rate></p><script>fetch('rate.json').then((r) => r.json())"
      ".then((r) => rate.textContent = 'The rate is ' + r.rate)</script>");
  for (const std::string rate : {"3.1", "3.2", "3.4"}) {
    site.server.serve("/rate.json", "{\"rate\": " + rate + '}', "application/json");
    site.capture({"--render", "--report", "never"});
  }

  CHECK(site.versions_of("/") == 3);
  const auto later = site.get("step?to=later&at=" + site.ids[0] + "&url=" + site.server.url());
  CHECK_THAT(site.room->get(later.header("Location")).body, Contains("The rate is 3.2"));
}

namespace {

/// Three nights. Before the last, one file that each page shows is changed or lost, except for
/// /other, which only links to such a file.
struct ChangedShownFiles {
  ChangedShownFiles() {
    site.page("/picture", "<p>Offer <img src=offer.png>");
    site.page("/style", "<link rel=stylesheet href=site.css><p class=risk>Your money is at risk");
    site.page("/background", "<link rel=stylesheet href=outer.css><p>Welcome");
    site.page("/frame", "<p>Terms <iframe src=inner></iframe>");
    site.page("/lost", "<p>Seal <img src=seal.png>");
    site.page("/other", "<p>Other <img src=logo.png> <a href=offer.png>Offer</a>");
    site.server.serve("/outer.css", "p { background: url(back.png) }", "text/css");
    const auto serve = [&](bool is_new) {
      for (const auto* path : {"/offer.png", "/back.png"}) site.picture(path, is_new);
      site.server.serve("/site.css", is_new ? ".risk { display: none }" : ".risk { color: red }",
                        "text/css");
      site.server.serve("/inner", is_new ? "<p>Five euros" : "<p>Four euros");
    };
    for (const auto* path : {"/logo.png", "/seal.png"}) site.picture(path, false);
    serve(false);
    site.night();
    site.night();
    serve(true);
    site.server.remove("/seal.png");
    site.night();
  }

  mutable VersionedSite site;  ///< Its first question starts a reading room.
};

/// Each page of ChangedShownFiles, with its file that changed.
const std::map<std::string, std::string> kChangedFileOfPage{{"/picture", "/offer.png"},
                                                            {"/style", "/site.css"},
                                                            {"/background", "/back.png"},
                                                            {"/frame", "/inner"},
                                                            {"/lost", "/seal.png"}};

}  // namespace

TEST_CASE("a change in a file that a page shows is a version of that page, and is named") {
  auto& site = built_once<ChangedShownFiles>().site;
  for (const auto& [page, file] : kChangedFileOfPage) {
    INFO(page);
    CHECK(site.versions_of(page) == 2);
    CHECK_THAT(site.get("versions?url=" + site.server.url(page)).body,
               Contains(site.server.url(file)));
  }
}

TEST_CASE("comparing a page across a change in a file that it shows names the file") {
  auto& site = built_once<ChangedShownFiles>().site;
  for (const auto& [page, file] : kChangedFileOfPage) {
    INFO(page);
    const auto named = Contains(site.server.url(file));
    CHECK_THAT(site.compared(0, 1, page), Contains(kGreenBox));
    for (const std::size_t from : {0U, 1U})
      CHECK_THAT(site.compared(from, 2, page), named && !Contains(kGreenBox));
  }
}

TEST_CASE("a change in a file that a page only links to is no version of that page") {
  auto& site = built_once<ChangedShownFiles>().site;
  CHECK(site.versions_of("/other") == 1);
  CHECK_THAT(site.compared(0, 2, "/other"), Contains(kGreenBox));
}

TEST_CASE("diff of a page names the changed file that the page shows") {
  const auto& site = built_once<ChangedShownFiles>().site;
  CHECK_THAT(site.run({"diff", "/picture"}).err, Contains("/offer.png"));
}

TEST_CASE("an exhibit holds a page before and after a change in a file that it shows") {
  const auto& site = built_once<ChangedShownFiles>().site;
  // Without a browser, the exhibit is quick.
  const auto result =
      site.run({"exhibit", "/picture", "--from", "2025", "--output", site.dir / "x.zip", "--json"},
               {.env = {{"PATH", "/nonexistent"}}});
  INFO(result.err);
  REQUIRE(result.exit_code == 0);
  CHECK(Json::parse(result.out).at("items") == 2);
}

TEST_CASE("a style sheet under a new name is a version only if it was edited") {
  VersionedSite site;
  for (const auto& [name, colour] : {std::pair{"/app.3f9a1c7e.css", "red"},
                                     {"/app.b82d04f6.css", "red"},
                                     {"/app.91c5e7d3.css", "white"}}) {
    site.server.serve(name, fmt::format("p {{ color: {} }}", colour), "text/css");
    site.page("/fees", fmt::format("<link rel=stylesheet href={}><p>Your money is at risk", name));
    site.night();
  }

  CHECK(site.versions_of("/fees") == 2);
  CHECK_THAT(site.compared(1, 2, "/fees"), Contains("app.91c5e7d3.css") && !Contains(kGreenBox));
}

TEST_CASE("a comparison is green only if it compared everything") {
  VersionedSite site;
  site.page("/fees", "<p>Fees <img src=chart.png>");
  site.page("/terms", "<p>Terms");
  site.picture("/chart.png", false);
  site.night();
  CHECK_THAT(site.get("compare").body, Contains("first capture") && !Contains(kGreenBox));
  site.night();
  for (const auto* path : {"/chart.png", "/terms"}) site.server.serve(path, Reply{500, {}, "No"});
  site.night();
  site.page("/terms", "<p>Terms");
  site.picture("/chart.png", false);
  site.night();

  CHECK_THAT(site.compared(0, 1), Contains(kGreenBox));
  CHECK_THAT(site.compared(1, 1), Contains("same capture") && !Contains(kGreenBox));
  CHECK_THAT(site.compared(0, 1, "/unknown"), Contains("No capture holds") && !Contains(kGreenBox));
  CHECK_THAT(site.get("compare?url=fees").body, Contains("No capture holds"));
  CHECK_THAT(site.compared(2, 3), Contains("2 gaps") && !Contains(kGreenBox));
  CHECK_THAT(site.compared(2, 3, "/terms"), Contains("has no copy") && !Contains(kGreenBox));
  CHECK_THAT(site.compared(2, 3, "/fees"), Contains("chart.png") && !Contains(kGreenBox));
  CHECK_THAT(site.get("compare?skip=40&to=" + site.ids[2]).body,
             Contains("/terms") && !Contains(kGreenBox));
}

TEST_CASE("the slider shows the new picture at After, and labels each side that shows") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  VersionedSite site;
  site.page("/offer", "<p>Offer <img src=offer.png>");
  for (const bool is_red : {false, true}) {
    site.picture("/offer.png", is_red);
    site.night();
  }
  RoomReader reader{site};
  reader.go("compare?url=" + site.server.url("/offer"));
  const auto shown = [&] {
    return reader.text(".slider-sides") + ' ' +
           reader.evaluate(
               R"({const box = document.querySelector('.slider svg').getBoundingClientRect();
      const top = document.elementFromPoint(box.x + box.width / 3, box.y + box.height / 2);
      top.getAttribute('href').split('/')[2]})");
  };

  reader.click(".slider input");
  CHECK(reader.text(".slider-sides") == "After\nBefore");
  reader.press("End");
  CHECK(shown() == "After " + site.ids[1] + "id_");
  reader.press("Home");
  CHECK(shown() == "Before " + site.ids[0] + "id_");
}

}  // namespace sitekeep::test
