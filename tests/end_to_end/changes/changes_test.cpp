#include <fmt/format.h>

#include "tests/end_to_end/changes/watched_site.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/faults.hpp"

namespace sitekeep::test {

using Catch::Contains;

namespace {

/// Four nights: the first capture, a change of each kind, a quiet night, and the changes' ends.
struct EachKindOfChange : WatchedSite {
  struct Night {
    Kinds kinds;
    Json summary;
    std::map<std::string, Json> lines;
  };

  EachKindOfChange() {
    page("/", links_to(paths) + links_to({"/orphan"}));
    for (const auto& path : paths) page(path, "<p>10 euros");
    page("/token", "<p>10 euros<input type=hidden name=csrf value=9c01>");
    page("/orphan", "<p>alone");
    first = night();
    begin_changes();
    begun = night();
    quiet = night();
    end_changes();
    ended = night();
  }

  void begin_changes() {
    page("/", links_to(paths) + links_to({"/new"}));
    page("/new", "new");
    page("/price", "<p>12 euros");
    page("/token", "<p>10\n  euros<input type=hidden name=csrf value=4f2a>");
    server.remove("/gone");
    server.redirect("/moved", "/new");
    server.serve("/locked", Reply{403});
    server.serve("/broken", Reply{500});
  }

  void end_changes() {
    page("/gone", "<p>10 euros");
    page("/locked", "<p>11 euros");
    page("/broken", "<p>13 euros");
    page("/orphan", "<p>alone and edited");
    server.remove("/moved");
  }

  Night night() { return {capture(), summary, lines("changes.jsonl")}; }

  const Words paths{"/price", "/token", "/gone", "/moved", "/locked", "/broken"};
  Night first;
  Night begun;
  Night quiet;
  Night ended;
};

}  // namespace

TEST_CASE("every URL of a first capture is added") {
  const auto& first = built_once<EachKindOfChange>().first.kinds;
  CHECK(first.size() == 8);
  for (const auto& line : first) CHECK(line.second == "added");
}

TEST_CASE("each kind of change is reported when it begins") {
  const auto& site = built_once<EachKindOfChange>();
  CHECK(site.begun.kinds == Kinds{{"/", "changed"},
                                  {"/new", "added"},
                                  {"/price", "changed"},
                                  {"/token", "cosmetic"},
                                  {"/gone", "removed"},
                                  {"/moved", "redirected"},
                                  {"/locked", "inaccessible"},
                                  {"/broken", "unchecked"},
                                  {"/orphan", "unlinked"}});
  CHECK(site.begun.summary.at("changes").at("changed") == 2);
  CHECK(site.begun.lines.at("/price").at("since") == site.ids[0]);
}

TEST_CASE("a change is reported once, but a page that cannot be checked every night") {
  CHECK(built_once<EachKindOfChange>().quiet.kinds == Kinds{{"/broken", "unchecked"}});
}

TEST_CASE("each kind of change is reported when it ends") {
  const auto& site = built_once<EachKindOfChange>();
  CHECK(site.ended.kinds == Kinds{{"/gone", "added"},
                                  {"/locked", "changed"},
                                  {"/broken", "changed"},
                                  {"/orphan", "changed"},
                                  {"/moved", "removed"}});
  auto lines = site.ended.lines;
  CHECK(lines["/gone"]["was"] == "removed");
  CHECK(lines["/orphan"]["unlinked"] == true);
  CHECK(lines["/broken"]["since"] == site.ids[0]);
}

TEST_CASE("pages below one that cannot be read are unchecked, not removed") {
  WatchedSite site;
  site.page("/", links_to({"/hub"}));
  site.page("/hub", links_to({"/leaf"}));
  site.page("/leaf", "leaf");
  site.capture();
  CHECK(site.capture({"--max-urls", "1"}) == Kinds{{"/hub", "unchecked"}, {"/leaf", "unchecked"}});
  site.server.serve_raw("/hub", "");
  CHECK(site.capture() == Kinds{{"/hub", "unchecked"}, {"/leaf", "unchecked"}});
  site.page("/hub", links_to({"/leaf"}));
  CHECK(site.capture().empty());
  CHECK(site.ask({"diff", site.ids[1], site.ids[3]})["changes"].empty());
}

TEST_CASE("content is what a reader gets, not how it is written") {
  struct Case {
    std::string before;
    std::string after;
    std::string kind;
    std::string type = "text/html; charset=utf-8";
  };
  const std::vector<Case> cases{
      {"<script nonce=a>x=1</script>Hi", "<script nonce=b>x = 1</script>Hi<!-- 3 ms -->",
       "cosmetic"},
      {"Hi<span hidden>a1f09c3e</span>", "Hi<span hidden>77b2d0ac</span>", "cosmetic"},
      {"<a href='mailto:a@b'>&#233; x</a>", "<A HREF=mailto:a@b>e\xCC\x81&nbsp;x</A>", "cosmetic"},
      {"<a href='//x.test/?_wpnonce=1'>a</a>", "<a href='//x.test/?_wpnonce=2'>a</a>", "cosmetic"},
      {"<meta charset=euc-kr>\xBF\xE4\xB1\xDD", "<meta charset=utf-8>요금", "cosmetic",
       "text/html"},
      {"one\r\ntwo\r\n", "one\ntwo", "cosmetic", "text/plain"},
      {R"(mw.loader.register([["site","1bo05",[1]]]))",
       R"(mw.loader.register([["site","t3imb",[1]]]))", "cosmetic", "text/javascript"},
      {R"(fees([["basic","10eur"]]))", R"(fees([["basic","12eur"]]))", "changed",
       "text/javascript"},
      {"<meta name=generator content=DokuWiki><meta name=robots content=noindex,nofollow>",
       "<meta name=generator content=DokuWiki><meta name=robots content=index,follow>", "cosmetic"},
      {"<meta name=robots content=noindex,nofollow>", "<meta name=robots content=index,follow>",
       "changed"},
      {"<title>A</title>Hi", "<title>B</title>Hi", "changed"},
      {"<a href='//x.test/?v=1'>a</a>", "<a href='//x.test/?v=2'>a</a>", "changed"},
      {"<a href=#1>a</a><a href=#2>b</a>", "<a href=#2>a</a><a href=#1>b</a>", "changed"},
      {"<img src='data:,1'>", "<img src='data:,2'>", "changed"},
      {"<p hidden>We are closed", "<p>We are closed", "changed"},
      {"<td>1<td>23", "<table><td>12<td>3", "changed"},
      {"<html><script/><p>10</p></html>", "<html><script/><p>12</p></html>", "changed",
       "application/xhtml+xml"},
      {"fare \xBF\xE4", "fare \xBE\xE5", "changed", "text/plain"},
      {"a:\n  b", "a:\nb", "changed", "text/plain"},
      {"%PDF-1.4 a", "%PDF-1.4  a", "changed", "application/pdf"}};
  WatchedSite site;
  Words paths;
  Kinds expected;
  for (const auto& item : cases) {
    paths.push_back("/" + std::to_string(paths.size()));
    site.server.serve(paths.back(), item.before, item.type);
    expected[paths.back()] = item.kind;
  }
  site.page("/", links_to(paths));
  site.capture();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    site.server.serve(paths[i], cases[i].after, cases[i].type);
  }
  CHECK(site.capture() == expected);
  for (const auto& change : Json(site.ask({"diff"})["changes"])) {
    if (change["change"] != "changed") continue;
    const auto& diff = change["diff"];
    INFO(change);
    CHECK(std::ranges::any_of(diff, [](const Json& part) { return !part.empty(); }));
  }
}

TEST_CASE("assets under a new ?ver= are cosmetic until their bytes differ") {
  WatchedSite site;
  const auto release = [&](int version) {
    site.page("/", fmt::format("<link rel=stylesheet href='/s.css?ver={0}'><img src='/a.gif?t={0}'>"
                               "<link rel=stylesheet href=/f.css>Hi",
                               version));
    site.server.serve("/f.css", fmt::format("a{{background:url(/b.gif?v={})}}", version),
                      "text/css");
  };
  site.server.serve("/s.css", "p{}", "text/css");
  site.server.serve("/a.gif", "GIF89a1", "image/gif");
  site.server.serve("/b.gif", "GIF89a2", "image/gif");
  release(1);
  site.capture({}, "changed");
  for (const int version : {2, 3, 1}) {
    release(version);
    site.capture({}, "changed");
    CHECK(site.summary["changes"] == Json{{"cosmetic", 8}});
    CHECK(site.summary["report"].is_null());
  }
  release(4);
  site.server.serve("/a.gif", "GIF89a3", "image/gif");
  auto kinds = site.capture({}, "changed");
  CHECK(kinds["/"] == "changed");
  CHECK(kinds["/a.gif?t=4"] == "added");
  CHECK(site.ask({"diff", "/"})["changes"][0]["diff"]["images_added"] ==
        Json{site.server.url("/a.gif?t=4")});
}

TEST_CASE("ignored parts do not count, and are stored all the same") {
  WatchedSite site;
  const auto html = [](int day, int fare) {
    return fmt::format(
        "<div id=side><p class='a clock'>Day {0}<a href=#{0}></a></p></div><ul><li>Top {0}<li>Fare "
        "{1}</ul>"
        "<h2>Ads</h2><x-ad data-slot=top-1>{0}</x-ad><p>Visitors: {0}</p>",
        day, fare);
  };
  const Words rules{"--ignore-selector", "#side .clock, ul > li:first-child",
                    "--ignore-selector", "h2 + X-AD[data-slot^='top']:not(.real)",
                    "--ignore-pattern",  R"(^Visitors: \d+$)"};
  site.page("/", html(1, 10));
  site.capture(rules);
  site.page("/", html(2, 10));
  CHECK(site.capture(rules) == Kinds{{"/", "cosmetic"}});
  CHECK(site.run({"cat", "/"}).out == html(2, 10));
  site.page("/", html(3, 12));
  CHECK(site.capture(rules) == Kinds{{"/", "changed"}});
  CHECK_THAT(site.run({"diff"}).out, Contains("Fare [-10-]{+12+}") && !Contains("Visitors"));
  CHECK(site.ask({"diff", "--ignore-selector", "li:nth-child(2)"})["counts"] ==
        Json{{"cosmetic", 1}});
  const auto info =
      Json::parse(read_bytes(site.archive / "captures" / site.ids[2] / "details.json"));
  CHECK(info["settings"]["ignore-pattern"] == Json{rules.back()});
}

TEST_CASE("a bad ignore rule is refused before any request") {
  const WatchedSite site;
  const auto [option, rule, message] = GENERATE(
      table<std::string, std::string, std::string>({{"--ignore-selector", "p:hover", "at ':hover'"},
                                                    {"--ignore-selector", "div >", "at its end"},
                                                    {"--ignore-selector", "[a='b", "closing quote"},
                                                    {"--ignore-pattern", "(a", "missing )"}}));
  const auto result = sitekeep(site.capture_words({option, rule}, "never"));
  CHECK(result.exit_code == 2);
  CHECK_THAT(result.err, Contains(option) && Contains(message));
  CHECK(site.server.requests().empty());
  CHECK(!exists(site.archive));
}

TEST_CASE("a page that kills Gumbo is compared by its tokens, and the others by their trees") {
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "<div>";
  const std::map<std::string, std::string> endings{
      {"/a", "<table><svg><select><title><select><td>"},
      {"/b", "<table><svg><title><![CDATA[x]]>y"},
      {"/c", deep},
      {"/d", ""}};
  WatchedSite site;
  site.page("/", links_to({"/a", "/b", "/c", "/d"}));
  for (const auto* fare : {"<p>Fare 10</p>", "<p>Fare 12</p>"}) {
    for (const auto& [path, ending] : endings) site.page(path, fare + ending);
    site.capture();
  }
  for (const auto& [path, line] : site.lines("changes.jsonl")) {
    INFO(path);
    CHECK(line["change"] == "changed");
    CHECK(line.contains("message") == (path != "/d"));
  }
  CHECK_THAT(site.run({"diff", "/a"}).out, Contains("[-10-]{+12+}") && Contains("tokenizer"));
}

TEST_CASE("a capture that dies while comparing resumes with the same changes") {
  WatchedSite site;
  site.page("/", "one");
  site.capture();
  site.page("/", "two");
  const auto killed = sitekeep(
      site.capture_words({}, "never"),
      with_fault(
          {.folder = site.archive, .at = 1, .calls = "rename", .path_part = "changes.jsonl"}));
  REQUIRE(killed.signal == SIGKILL);
  CHECK(site.ask({"list"})["captures"].size() == 1);
  site.server.clear_log();
  CHECK(site.capture() == Kinds{{"/", "changed"}});
  CHECK(site.server.requests().empty());
}

TEST_CASE("unchanged content is a revisit of its original, however far back") {
  const bool etags = GENERATE(true, false);
  WatchedSite site{etags};
  site.page("/", links_to({"/child"}));
  site.page("/child", "one");
  site.capture();
  const auto original = site.lines("manifest.jsonl")["/"]["record"];
  CHECK(site.capture().empty());
  site.page("/child", "two");
  CHECK(site.capture() == Kinds{{"/child", "changed"}});
  auto parent = site.lines("manifest.jsonl")["/"];
  CHECK(parent["source"] == (etags ? "not_modified" : "network"));
  CHECK(parent["original"] == original);

  site.server.clear_log();
  CHECK(site.capture({"--refetch"}).empty());
  CHECK(site.server.requests("/").at(0).header("If-None-Match").empty());
  CHECK(site.lines("manifest.jsonl")["/"]["original"] == original);

  const auto bag = site.unpack(site.ask({"report", "--capture", site.ids[1]})["report"]);
  site.ids.resize(2);
  auto past = site.lines("manifest.jsonl");
  remove_all(site.archive);
  CHECK(read_bytes(bag / "data" / past["/child"]["path"].get<std::string>()) == "one");
  CHECK(sitekeep({"verify", bag.string()}).exit_code == 0);
}

TEST_CASE("a reused page is unchecked, and hides no later change") {
  WatchedSite site;
  site.page("/", "one");
  site.capture();
  site.page("/", "two");
  const auto cache = (site.folder / "cache").string();
  REQUIRE(
      sitekeep({"capture", site.server.url(), "--archive", cache, "--report", "never"}).exit_code ==
      0);
  CHECK(site.capture({"--reuse-cache", cache}) == Kinds{{"/", "unchecked"}});
  CHECK(site.capture() == Kinds{{"/", "changed"}});
  CHECK(site.capture().empty());
}

TEST_CASE_METHOD(WatchedSite, "a change to any address that the crawler knows is a change") {
  const std::map<std::string, std::string> pages{
      {"/lazy", "<img data-lazy-src='/@.png'>"},
      {"/set", "<img data-srcset='/@.png 2x'>"},
      {"/refresh", "<meta http-equiv=refresh content='9; /@'>"},
      {"/form", "<form action='/@?a&amp;b'></form>"}};
  page("/", links_to({"lazy", "set", "refresh", "form"}));
  Kinds kinds;
  for (const char* name : {"old", "new"}) {
    for (auto [path, html] : pages) page(path, html.replace(html.find('@'), 1, name));
    kinds = capture();
  }
  CHECK(kinds == Kinds{{"/form", "changed"},
                       {"/lazy", "changed"},
                       {"/refresh", "changed"},
                       {"/set", "changed"}});
}

TEST_CASE_METHOD(WatchedSite,
                 "a change that a cache brought first is reported once it is fetched") {
  int changes = 0;
  for (const std::string version : {"A", "B"}) {
    page("/", "<p>Version " + version);
    const auto cache = (folder / version).string();
    REQUIRE(
        sitekeep({"capture", server.url(), "--archive", cache, "--report", "never"}).exit_code ==
        0);
    changes += capture({"--reuse-cache", cache})["/"] == "changed" ? 1 : 0;
    changes += capture()["/"] == "changed" ? 1 : 0;
  }
  CHECK(changes == 1);
  CHECK_THAT(run({"diff"}).out, Catch::Contains("[-A-]{+B+}"));
}

}  // namespace sitekeep::test
