#include <fmt/format.h>

#include "tests/end_to_end/audit/dated_site.hpp"
#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

void write_accounts(const std::filesystem::path& path) {
  std::string lines;
  for (const auto& [name, rights] : {std::pair{"ann", ":*:operate\n"}, {"bo", ":*:review\n"}}) {
    const auto line = run_process({"htpasswd", "-nbB", name, "pass"}).out;
    lines += line.substr(0, line.find('\n')).append(rights);
  }
  write_bytes(path, lines);
}

Json last_entry(const std::filesystem::path& archive) {
  return Json::parse(
      run_process({"sh", "-c", R"x(cat "$(ls "$0"/ledger/*.json | tail -1)")x", archive}).out);
}

/// A room for a site that was captured on the 1st and the 5th.
struct OperatedSite : DatedSite {
  explicit OperatedSite(bool with_settings = true) {
    night("01");
    night("05");
    write_accounts(dir / "users");
    write_bytes(dir / "sites/site.toml",
                fmt::format("url = '{}'\narchive = '{}'\nno-render = true\n", server.url(),
                            archive.string()));
    room.emplace(Words{with_settings ? dir / "sites" : archive, "--users", dir / "users"});
  }

  [[nodiscard]] Answer post(const std::string& action, const Words& fields,
                            const std::string& user = "ann") const {
    Words words{"--user", user + ":pass"};
    for (const auto& field : fields) words.insert(words.end(), {"--data-urlencode", field});
    return room.value().get("/archive/" + action, words);
  }

  std::optional<ServedRoom> room;
};

TEST_CASE("an operator's capture of a page goes into the ledger under that name") {
  OperatedSite site;
  site.fee("99");

  REQUIRE(site.post("capture", {"url=/fees.html"}).status == 303);

  const auto entry = last_entry(site.archive);
  CHECK(entry.at("action") == "capture_now");
  CHECK_THAT(entry.at("by"), Catch::StartsWith("ann ("));
  CHECK_THAT(site.run({"cat", "/fees.html", "--capture", entry.at("captures").at(0)}).out,
             Contains("99 euros"));
}

TEST_CASE("the result of a capture is green only if the page is on record and was compared") {
  OperatedSite site;
  const auto result = [&](const std::string& path) {
    const auto posted = site.post("capture", {"url=" + path});
    return site.room.value().get(posted.header("Location"), {"--user", "ann:pass"}).body;
  };
  site.server.redirect("/old", "/gone");
  site.server.redirect("/fees", "/fees.html");

  CHECK_THAT(result("/old"), Contains("404") && !Contains("notice good"));
  CHECK_THAT(result("/fees"), Contains("Open the copy") && Contains("notice good"));
}

TEST_CASE("an address outside the site is refused in Korean too") {
  const OperatedSite site;

  const auto answer = site.room.value().get(
      "/archive/capture",
      {"--user", "ann:pass", "-H", "Accept-Language: ko", "-d", "url=http://127.0.0.2:9/"});

  CHECK_THAT(answer.body, Contains("범위 밖") && !Contains("cannot be captured"));
}

TEST_CASE("what is typed as a page's address is never taken for an option") {
  const OperatedSite site;

  for (const auto* url : {"--new-scope", "file:///etc/hostname", "http://127.0.0.2:9/", " "})
    CHECK(site.post("capture", {std::string{"url="} + url}).status == 400);
  CHECK(site.ask({"list"}).at("captures").size() == 2);
}

TEST_CASE("no action is taken without the right, or without the site's settings") {
  const bool has_settings = GENERATE(true, false);
  const OperatedSite site{has_settings};

  for (const auto* action : {"capture", "hold", "night"}) {
    CHECK(site.post(action, {"url=/", "name=a", "reason=b", "from=2020-03-02", "note=c"},
                    has_settings ? "bo" : "ann")
              .status == 403);
  }
  CHECK_FALSE(exists(site.archive / "ledger/000001.json"));
}

TEST_CASE("a hold that is placed in the room keeps a page from being erased") {
  const OperatedSite site;

  REQUIRE(site.post("hold", {"name=case 7", "reason=A letter", "url=/fees.html"}).status == 303);

  const auto erasure = site.run({"erase", "/fees.html", "--reason", "Asked", "--yes"});
  CHECK_THAT(erasure.out + erasure.err, Contains("case 7"));
  CHECK(site.holds("The fee is 10"));
}

TEST_CASE("a hold on a page keeps the files that the page loads, and no others") {
  KeptSite site;
  site.server.serve("/map.png", "The held picture", "image/png");
  site.server.serve("/back.png", "The held background", "image/png");
  site.server.serve("/other.png", "Another picture", "image/png");
  site.server.serve("/look.css", "p { background: url(back.png) }", "text/css");
  site.server.serve("/frame.html", "<p>The held frame</p>");
  site.page("/a", "<img src=/map.png><img src=/other.png>");
  site.page(
      "/fees/map.html",
      "<link rel=stylesheet href=/look.css><img src=/map.png><iframe src=/frame.html></iframe>");
  site.capture({"--no-render", "--report", "never"});
  site.decide({"hold", "case 7", "--url", "/fees/"});

  for (const auto* path : {"/map.png", "/back.png", "/frame.html"})
    CHECK_THAT(site.run({"erase", path, "--reason", "Asked", "--yes"}).err, Contains("case 7"));
  site.decide({"erase", "/other.png"});

  CHECK(site.holds("The held picture"));
  CHECK_FALSE(site.holds("Another picture"));
}

TEST_CASE("a search that cannot be made gives no count of hits") {
  const OperatedSite site;

  for (const auto* query : {"q=-fee", "q=fee&from=2020-03-05&to=2020-03-01"}) {
    const auto page =
        site.room.value().get(std::string{"/archive/search?"} + query, {"--user", "bo:pass"});
    CHECK_THAT(page.body, Contains("notice note") && !Contains("0 hits"));
  }
}

TEST_CASE("a hit that the page hides is labelled so") {
  KeptSite site;
  site.page("/faq", "<p>Open words</p><div style='display:none'>Draft: penalty waived.</div>");
  const auto id = site.capture({"--no-render", "--report", "never"});
  const ServedRoom room{{site.archive}};
  const auto hit = [&](const std::string& word) {
    return room.get(fmt::format("/archive/hit?q={}&copy={}/{}", word, id, site.server.url("/faq")))
        .body;
  };

  CHECK_THAT(hit("penalty"), Contains("data-note=\"sitekeep: hidden"));
  CHECK_THAT(hit("open"), Contains("sitekeep-hit") && !Contains("data-note=\""));
}

TEST_CASE("a hold that is refused leaves no entry, and keeps what was typed") {
  const OperatedSite site;
  REQUIRE(site.post("hold", {"name=taken", "reason=First"}).status == 303);

  for (Words fields :
       {Words{"name=taken"}, Words{"name= "}, Words{"name=a", "from=2020-02-30"},
        Words{"name=a", "from=2020-03-05", "to=2020-03-01"}, Words{"name=a", "url=a("}}) {
    fields.emplace_back("reason=<b>Mine");
    const auto answer = site.post("hold", fields);
    CHECK(answer.status / 100 == 4);
    CHECK_THAT(answer.body, Contains("&lt;b&gt;Mine"));
  }
  CHECK(last_entry(site.archive).at("sequence") == 1);
}

TEST_CASE("only a missed night can be explained, and only once") {
  const OperatedSite site;
  const auto explain = [&](const std::string& from, const std::string& to) {
    return site.post("night", {"from=2020-03-" + from, "to=2020-03-" + to, "note=No power"}).status;
  };

  CHECK(explain("04", "05") == 409);
  CHECK(explain("02", "03") == 303);
  CHECK(explain("03", "04") == 409);
  const auto entry = last_entry(site.archive);
  CHECK(entry.at("sequence") == 1);
  CHECK(entry.at("until") == "2020-03-03");
}

/// A shell command that serves a shop, captures it on 1 March 2020, and starts its room.
std::string shop_beside_browser(const TempDir& dir) {
  write_accounts(dir / "users");
  write_bytes(dir / "www/index.html", "<title>Home</title><p>The fee is 10 euros.</p>");
  write_bytes(dir / "sites/site.toml",
              "url = 'http://127.0.0.1:8000/'\narchive = '../shop'\nno-render = true\n");
  const auto clock = with_clock("@2020-03-01 02:00:00").env;
  return fmt::format(
      R"(cd '{0}'; exec 8>log
         python3 -m http.server --bind 127.0.0.1 --directory www 8000 >&8 2>&8 3>&- 4>&- &
         until curl -s --noproxy '*' http://127.0.0.1:8000/ >&8; do sleep 0.05; done
         unset http_proxy all_proxy ALL_PROXY
         LD_PRELOAD='{2}' FAKETIME='{3}' '{1}/sitekeep' capture --config sites/site.toml >&8 2>&8
         '{1}/sitekeep' serve sites --users users >ready 2>&8 3>&- 4>&- &
         until grep -qs http ready; do sleep 0.05; done)",
      dir.path().string(), SITEKEEP_BINARY_DIR, clock.at("LD_PRELOAD").value_or(""),
      clock.at("FAKETIME").value_or(""));
}

/// Ann, signed in at the shop's screen for operators.
struct ColleagueInBrowser {
  ColleagueInBrowser() {
    browser.open("http://127.0.0.1:8420/shop/operate");
    sign_in();
  }

  void fill(const std::string& field, const std::string& text) {
    browser.click(field);
    browser.type(text);
  }

  void sign_in() {
    fill("[name=name]", "ann");
    fill("[name=password]", "pass");
    browser.follow("main button");
  }

  std::string done() { return browser.evaluate("document.querySelector('#done').innerText"); }

  TempDir dir;
  Browser browser{shop_beside_browser(dir)};
};

TEST_CASE("a colleague captures a page in a browser, and opens its copy") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  ColleagueInBrowser ann;
  write_bytes(ann.dir / "www/offer.html", "<title>Offer</title><p>Only today.</p>");
  ann.fill("[action$=capture] [name=url]", "127.0.0.1:8000/offer.html");
  ann.browser.follow("[action$=capture] button");
  CHECK_THAT(ann.done(), Contains("is new"));
  ann.browser.follow("#done a");
  CHECK_THAT(ann.browser.evaluate("document.body.innerText"), Contains("Only today."));
}

TEST_CASE("a hold that covers nothing is placed only when its form is sent again") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  ColleagueInBrowser ann;
  ann.fill("[action$=hold] [name=name]", "case 7");
  ann.fill("[action$=hold] [name=reason]", "A letter");
  ann.fill("[action$=hold] [name=url]", "/mistyped");
  ann.browser.follow("[action$=hold] button");
  CHECK_FALSE(exists(ann.dir / "shop/ledger/000001.json"));
  ann.browser.follow("[action$=hold] button");
  CHECK_THAT(ann.done(), Contains("covers nothing"));
  CHECK(last_entry(ann.dir / "shop").at("url") == "/mistyped");
}

TEST_CASE("a night's explanation survives a session that ends while it is typed") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  ColleagueInBrowser ann;
  ann.fill("[action$=night] [name=note]", "The site was closed");
  ann.browser.send("Network.clearBrowserCookies");
  ann.browser.follow("[action$=night] button");
  CHECK_THAT(ann.browser.evaluate("document.body.innerText"), Contains("nothing was recorded"));
  ann.sign_in();
  ann.browser.follow("[action$=night] button");
  CHECK(last_entry(ann.dir / "shop").at("note") == "The site was closed");
  CHECK(last_entry(ann.dir / "shop").at("night") == "2020-03-02");
}

}  // namespace
}  // namespace sitekeep::test
