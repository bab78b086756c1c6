#include "tests/end_to_end/check/checked_site.hpp"

namespace sitekeep::test {
namespace {

constexpr const char* kBanner = R"js(
  document.body.insertAdjacentHTML(
      'beforeend', `<p>We use ${'cookies'} on 2 sites. <a href="/${'privacy'}">Why</a>`);
)js";

}  // namespace

TEST_CASE("the pages of a kind that script draws are all rendered, and no others") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", "window.visits = 1");
  site.serve_script("/fares.js", CheckedSite::kFillsPrice);
  const std::vector<std::string> fares{"/a", "/b", "/c", "/d", "/e"};
  for (const auto& path : fares) {
    site.server.serve(path, CheckedSite::page("Fare " + path, "/fares.js", "<p id=price>Loading…"));
    site.server.serve("/api" + path, "EUR 4.50 to " + path, "text/plain");
  }
  site.serve_pages(8, fares);
  const auto run = site.night();
  for (const auto& path : fares) CHECK(has(run.bytes(site.dom_key(path)), "EUR 4.50 to " + path));
  CHECK(count_doms(run) == 5);
  CHECK(run.summary["browser_check"]["checked"] == 8);
  CHECK(run.summary["browser_check"]["rendered"] == 5);
  CHECK(run.summary["verdict"]["code"] == "complete");
  site.unpack();
  CHECK(has(
      read_bytes(site.bag / "index.html"),
      "8 sample pages of 2 kinds were opened in a browser. One kind is drawn by script, and its 5 "
      "pages were rendered."));
}

TEST_CASE("a link, a picture, a value or a drawing of a page's own has it rendered") {
  NEED_BROWSER();
  const auto [script, wanted] = GENERATE(table<std::string, std::string>(
      {{"document.body.append(Object.assign(document.createElement('a'), "
        "{href: '/more' + location.pathname, textContent: 'Home'}))",
        "/more/4"},
       {"document.body.append(Object.assign(new Image(200, 100), {src: '/more' + "
        "location.pathname}))",
        "/more/4"},
       {"document.body.appendChild(document.createElement('input')).value = 'Rate' + "
        "location.pathname",
        "/4 dom"},
       {"document.body.appendChild(document.createElement('canvas')).getContext('2d')"
        ".fillRect(0, 0, 9, 9)",
        "/4 dom"}}));
  CheckedSite site;
  site.serve_script("/site.js", script);
  site.serve_pages(4);
  for (const char* path : {"/more/1", "/more/2", "/more/3", "/more/4"})
    site.server.serve(path, kRedGif, "image/gif");
  const auto run = site.night();
  CHECK(run.summary["browser_check"]["rendered"] == 4);
  CHECK(run.field(site.server.url(wanted), "state") == "stored");
}

TEST_CASE("a banner on every page is kept once, and its kind stays plain") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", kBanner);
  site.serve_pages(9);
  site.server.serve("/privacy", "<p>We keep nothing.");
  for (int night = 0; night < 2; ++night) {
    const auto run = site.night();
    CHECK(run.summary["browser_check"]["rendered"] == 0);
    CHECK(count_doms(run) == 1);
    CHECK(run.field(site.server.url("/privacy"), "state") == "stored");
    if (night > 0) CHECK(real_changes(run).empty());
  }
}

TEST_CASE("what a sample asks for and does not show leaves no trace") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js",
                    "new Image(1, 1).src = '/seen?page=' + location.pathname;"
                    "fetch('/state?page=' + location.pathname)");
  site.server.serve("/seen", kRedGif, "image/gif");
  site.serve_json("/state", "{}");
  site.serve_pages(9);
  const auto plain = site.night({"--no-render"});
  for (int night = 0; night < 2; ++night) {
    const auto run = site.night();
    CHECK(run.stored(site.server) == plain.stored(site.server));
    CHECK(run.file("changes.jsonl").empty());
  }
  std::set<std::string> opened;
  for (const auto& request : site.server.requests("/state")) opened.insert(request.target);
  CHECK(opened.size() == 6);  // Three on the first night, and three others on the next.
}

TEST_CASE("the one page in twelve that has a place for a script to fill is found") {
  NEED_BROWSER();
  const std::string slot = GENERATE("<div id=price></div>", "<b id=price>Loading...</b>",
                                    "<b id=price data-slot>on request</b>");
  CheckedSite site;
  site.serve_script("/site.js", CheckedSite::kFillsPrice);
  site.serve_pages(11, {"/offer"});
  site.server.serve("/offer", CheckedSite::page("Our offer", "/site.js", slot));
  site.server.serve("/api/offer", "EUR 4.50", "text/plain");
  CHECK(has(site.night().bytes(site.dom_key("/offer")), "EUR 4.50"));
}

TEST_CASE("the first night with the check changes nothing, and a price edit is then reported") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", std::string{CheckedSite::kFillsPrice} +
                                    "document.body.append(Object.assign(new Image(99, 99), "
                                    "{src: '/bo' + 'at.gif'}))");
  site.server.serve("/boat.gif", kRedGif, "image/gif");
  site.serve_pages(2, {}, "<div id=price></div>");
  site.server.serve("/api/1", "EUR 4.50", "text/plain");
  site.server.serve("/api/2", "EUR 6.00", "text/plain");
  site.night({"--no-render"});
  const auto first = site.night();
  CHECK(first.field(site.server.url("/boat.gif"), "state") == "stored");
  CHECK(real_changes(first).empty());
  site.server.serve("/api/2", "EUR 7.00", "text/plain");
  CHECK(real_changes(site.night()) == std::vector{"changed " + site.server.url("/2")});
}

TEST_CASE("a kind that was drawn stays rendered on a night when it adds nothing") {
  NEED_BROWSER();
  const bool is_rebuilt = GENERATE(false, true);
  CheckedSite site;
  site.serve_script("/site.js", CheckedSite::kFillsPrice);
  site.serve_pages(1, {}, "<div id=price></div>");
  site.server.serve("/api/1", "No boats today", "text/plain");
  site.night();
  site.server.serve("/api/1", "", "text/plain");
  if (is_rebuilt) {
    site.serve_script("/new.js", CheckedSite::kFillsPrice);
    site.server.serve("/1",
                      CheckedSite::page("Pier 1 is open.", "/new.js", "<div id=price></div>"));
  }
  const auto run = site.night();
  CHECK(run.field(site.dom_key("/1"), "state") == "stored");
  CHECK(std::ranges::count(real_changes(run), "changed " + site.server.url("/1")) == 1);
}

TEST_CASE("a notice that a script begins to show is reported, though nothing served has changed") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", CheckedSite::kFillsPrice);
  site.serve_pages(2, {}, "<div id=price></div>");
  for (const char* path : {"/api/1", "/api/2"}) site.server.serve(path, "", "text/plain");
  CHECK(count_doms(site.night()) == 0);
  site.server.serve("/api/2", "No boats today", "text/plain");
  CHECK(real_changes(site.night()) == std::vector{"changed " + site.server.url("/2")});
  CHECK(has(sitekeep({"diff", "--archive", site.archive}).out, "No boats today"));
  CHECK(real_changes(site.night()).empty());
}

TEST_CASE("a list of links that only a click can follow is followed") {
  NEED_BROWSER();
  CheckedSite site;
  site.server.serve("/",
                    "<a href='javascript:view(1)'>One</a> <a href='javascript:view(2)'>Two</a>"
                    "<script>function view(n) { location.href = '/post/' + n }</script>");
  for (const char* path : {"/post/1", "/post/2"}) site.server.serve(path, "<p>A post");
  const auto run = site.night();
  CHECK(run.exit() == 0);
  CHECK(run.field(site.server.url("/post/2"), "state") == "stored");
}

TEST_CASE("pages whose query only a script reads are no duplicates") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script(
      "/site.js",
      "const id = new URLSearchParams(location.search).get('id');"
      "if (id) document.getElementById('item').textContent = `Ticket ${id} is valid`");
  site.server.serve("/item", CheckedSite::page("Tickets", "/site.js", "<div id=item></div>"));
  site.serve_pages(1, {"/item", "/item?id=1", "/item?id=2", "/item?id=3"});
  const auto run = site.night();
  for (const std::string id : {"1", "2", "3"})
    CHECK(has(run.bytes(site.dom_key("/item?id=" + id)), "Ticket " + id + " is valid"));
}

TEST_CASE("the sort orders of a rendered list are left out if its script does not heed them") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", "document.body.append(`${2 + 1} rows are shown on this page`)");
  site.server.serve(
      "/", CheckedSite::page("Boats", "/site.js", links({"/?sort=a", "/?sort=b", "/?sort=c"})));
  const auto run = site.night();
  CHECK(run.field(site.server.url("/?sort=b"), "reason") == "duplicate");
  CHECK(count_doms(run) == 1);
}

TEST_CASE("the links of a page on trial are not taken for a script's") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", "window.visits = 1");
  site.server.serve("/list", CheckedSite::page("Boats", "/site.js", links({"/boat"})));
  site.server.serve("/", links({"/list?page=2"}));
  CHECK(count_doms(site.night()) == 0);
}

TEST_CASE("a page's requests carry the session that the page has set") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", CheckedSite::kFillsPrice);
  site.server.serve(
      "/", html(links({"/1", "/2", "/3"}), {"Set-Cookie: PHPSESSID=0123456789abcdef0123456780"}));
  for (const std::string name : {"1", "2", "3"}) {
    const auto cookie = "PHPSESSID=0123456789abcdef012345678" + name;
    site.server.serve("/" + name,
                      html(CheckedSite::page("Pier " + name, "/site.js", "<p id=price></p>"),
                           {"Set-Cookie: " + cookie + "; HttpOnly"}));
    site.server.handle("/api/" + name, [=](const Request& request) {
      return Reply{200, {}, request.header("Cookie") == cookie ? "Fare " + name : ""};
    });
  }
  const auto run = site.night();
  for (const std::string name : {"1", "2", "3"}) {
    CHECK(has(run.bytes(site.dom_key("/" + name)), "Fare " + name));
    CHECK(site.server.count("/" + name) == 1);
  }
}

TEST_CASE("a sample whose viewing copy looks wrong is named") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", "document.body.style.background = 'navy'");
  site.serve_script("/quiet.js", "window.visits = 1");
  site.serve_pages(1, {"/good"});
  site.server.serve("/good", CheckedSite::page("All is well.", "/quiet.js"));
  const auto warnings = site.night().summary["warnings"].dump();
  CHECK(has(warnings, "The viewing copy of " + site.server.url("/1") + " looks wrong"));
  CHECK_FALSE(has(warnings, "/good"));
}

}  // namespace sitekeep::test
