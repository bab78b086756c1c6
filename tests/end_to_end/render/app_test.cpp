#include "tests/end_to_end/render/script_app.hpp"
#include "tests/report/wacz/replay_page.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/shown_text.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

std::uint32_t png_height(const std::string& png) {
  std::uint32_t height = 0;
  for (const unsigned char byte : png.substr(20, 4)) height = height << 8U | byte;
  return height;
}

void check_verifies(const std::filesystem::path& path) {
  const auto result = sitekeep({"verify", path});
  INFO(result.out << result.err);
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, !Contains("foreign"));
}

/// One capture of the app, with its report unpacked. The server is stopped, so nothing that a case
/// sees can come from it.
struct RenderedApp : ScriptApp {
  RenderedApp() {
    INFO(run.process.err << run.file("manifest.jsonl"));
    REQUIRE(run.exit() == 0);
    server.stop();
    unpack();
  }

  Captured run = render({"--render-pdf"});
};

}  // namespace

TEST_CASE("an app's page is stored as it was sent, and as its scripts draw it") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  const auto& run = app.run;
  CHECK(run.bytes(app.server.url()) ==
        ScriptApp::shell("") + "<script type=module src=/main.js></script>");
  CHECK(run.field(app.dom_key("/"), "source") == "browser");
  CHECK_THAT(run.bytes(app.dom_key("/")), Contains("Ferry timetable 시간표") &&
                                              Contains("first answer and second answer") &&
                                              Contains("In the shadow"));
}

TEST_CASE("what an app draws late, on scrolling or for a fragment is captured") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  const auto& run = app.run;
  CHECK_THAT(run.bytes(app.dom_key("/lazy")),
             Contains("Imported late") && Contains("Worker timetable"));
  CHECK_THAT(run.bytes(app.dom_key("/feed")), Contains("Entry 3"));
  CHECK_THAT(run.bytes(app.dom_key("/#/fares")), Contains("Fares in a fragment"));
}

TEST_CASE("a rendered page has a screenshot of its whole length, and a PDF on request") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  const auto& run = app.run;
  CHECK(png_height(run.bytes(app.server.url("/feed screenshot"))) > 4500);
  CHECK(run.bytes(app.server.url("/ pdf")).starts_with("%PDF"));
}

TEST_CASE("what an app's pages share is requested once") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  for (const char* shared : {"/main.js", "/api/home"}) CHECK(app.server.count(shared) == 1);
  CHECK(app.server.count("/") == 2);  // Once as a phone.
  CHECK(app.server.count("/api/ask") == 2);
}

TEST_CASE("the WARC holds an app's DOM and the bodies that it posted") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  const auto& run = app.run;
  CHECK_THAT(run.file("00000.warc.gz"),
             Contains("urn:dom:" + app.server.url()) && Contains(R"({"query":{"id":2}})"));
}

TEST_CASE("an archive with rendered pages verifies") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  check_verifies(app.archive);
}

TEST_CASE("an altered DOM file is found and repaired") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  const TempDir dir;
  auto run = app.run;
  run.archive = dir / "archive";
  copy(app.archive, run.archive, std::filesystem::copy_options::recursive);
  const auto dom = run.bytes(app.dom_key("/"));
  write_bytes(run.archive / run.field(app.dom_key("/"), "path"), "altered");
  CHECK(sitekeep({"verify", run.archive}).exit_code == 1);
  CHECK(sitekeep({"verify", run.archive, "--repair"}).exit_code == 0);
  CHECK(run.bytes(app.dom_key("/")) == dom);
}

TEST_CASE("the report finds an app's rendered text, and shows it as it was drawn") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  Browser browser;
  browser.open(file_url(app.bag / "index.html"));
  browser.click("#query");
  browser.type("\"In the shadow\"");
  browser.wait_until("rows.children.length == 1 && rows.innerText.includes('In the shadow')");
  CHECK_THAT(browser.evaluate("rows.innerText"), Contains("Rendered in a browser"));
  browser.click("nav a[href='#changes']");
  browser.follow("#home");
  CHECK_THAT(shown_text(browser, "body"), Contains("Ferry timetable 시간표") &&
                                              Contains("rendered in a browser") &&
                                              !Contains("Turn scripts on"));
  CHECK(browser.evaluate("getComputedStyle(document.querySelector('h1')).color") == "rgb(0, 7, 0)");
  CHECK(browser.evaluate("getComputedStyle(document.querySelector('x-card')).color") ==
        "rgb(0, 0, 9)");
  browser.follow("#route");
  CHECK_THAT(browser.evaluate("document.body.innerText"), Contains("Fares in a fragment"));
}

TEST_CASE("an app runs again when its WACZ is replayed") {
  NEED_BROWSER();
  const auto& app = built_once<RenderedApp>();
  const auto wacz = app.dir / "site.wacz";
  const auto packed =
      sitekeep({"report", "--archive", app.archive, "--format", "wacz", "--output", wacz});
  INFO(packed.err);
  REQUIRE(packed.exit_code == 0);
  NEED_NPM_TOOLS();
  Browser browser{replay_server(app.dir)};
  for (const auto& [path, text] : {std::pair{"/", "first answer and second answer"},
                                   {"/lazy", "Imported late"},
                                   {"/feed", "Entry 1"}}) {
    replay(browser, app.server.url(path));
    browser.wait_until(fmt::format("replayed().body.innerText.includes('{}')", text));
  }
  browser.wait_until(
      "(replayed().defaultView.scrollBy(0, 400), replayed().body.innerText.includes('Entry 3'))");
}

namespace {

/// An app that is captured with a login, and on the next night without one.
struct SignedInApp : ScriptSite {
  SignedInApp() {
    server.handle("/login", [](const Request& request) {
      if (!has(request.body, "pass=opensesame")) {
        return html("<form method=post><input name=user><input type=password name=pass></form>");
      }
      return Reply{
          302,
          {"Location: /", "Set-Cookie: session=s3ss10n-value; HttpOnly", "Set-Cookie: csrf=t0k3n"}};
    });
    server.serve("/", shell(R"(
    document.cookie = 'theme=dark';
    fetch('/logout');
    fetch('/api/me', {headers: {'X-Token': 't0k3n'}});
    fetch('/api/me', {method: 'POST', body: 'again=open' + 'sesame', headers: {'X-Token': /csrf=(\w+)/.exec(document.cookie)[1]}})
      .then(r => r.json()).then(me => show(`<p>Hello ${me.name}, ${document.cookie.includes('session')}`));)"));
    server.handle("/api/me", [](const Request& request) {
      const auto cookies = request.header("Cookie");
      const bool known = has(cookies, "session=s3ss10n-value") && has(cookies, "theme=dark") &&
                         request.header("X-Token") == "t0k3n";
      return Reply{known ? 200 : 400, {"Content-Type: application/json"}, R"({"name": "Mina"})"};
    });
    signed_in =
        render({"--login-url", "/login", "--login-user", "mina", "--login-password", "opensesame",
                "--logged-in-text", "Hello Mina", "--follow-post", "/api/me"});
    INFO(signed_in.process.err);
    REQUIRE(signed_in.exit() == 0);
    signed_in_dom = signed_in.bytes(dom_key("/"));
    logouts_while_signed_in = server.count("/logout");

    serve_json("/api/me", R"({"name": "guest"})");
    signed_out = render({"--logged-in-text", "Hello Mina", "--follow-post", "/api/me"});
  }

  Captured signed_in;
  std::string signed_in_dom;
  std::size_t logouts_while_signed_in = 0;
  Captured signed_out;
};

}  // namespace

TEST_CASE("a signed-in app gets its cookies and sends its own fields") {
  NEED_BROWSER();
  const auto& app = built_once<SignedInApp>();
  CHECK_THAT(app.signed_in_dom, Contains("Hello Mina, false"));
  CHECK(app.signed_in.field(app.server.url("/api/me"), "state") == "stored");
}

TEST_CASE("a signed-in app's script cannot sign the capture out") {
  NEED_BROWSER();
  const auto& app = built_once<SignedInApp>();
  CHECK(app.logouts_while_signed_in == 0);
}

TEST_CASE("a signed-in app's password and session are not recorded") {
  NEED_BROWSER();
  const auto& app = built_once<SignedInApp>();
  CHECK_THAT(app.signed_in.file("00000.warc.gz"),
             !Contains("opensesame") && !Contains("s3ss10n-value"));
}

TEST_CASE("an app that is drawn signed out is a gap, and its signed-in page stays") {
  NEED_BROWSER();
  const auto& app = built_once<SignedInApp>();
  CHECK(app.signed_out.exit() == 3);
  CHECK(app.signed_out.field(app.dom_key("/"), "reason") == "login_required");
  CHECK_THAT(app.signed_in.bytes(app.dom_key("/")), Contains("Hello Mina"));
}

TEST_CASE("a change is found in served text that a script hides, in a frame, and on a route") {
  NEED_BROWSER();
  ScriptSite site;
  const auto capture_with = [&](const std::string& fare) {
    site.server.serve(
        "/app/", "<p id=tab>Fine: " + fare + "</p><iframe src=/widget></iframe><a href=#/b>b</a>" +
                     ScriptSite::shell("tab.remove(); if (location.hash) fetch('/fare', {method: "
                                       "'POST'}).then(r => r.text()).then(show)"));
    site.server.serve(
        "/widget",
        ScriptSite::shell("fetch('/fare', {method: 'POST'}).then(r => r.text()).then(show)"));
    site.server.handle("/fare", [fare](const Request&) {
      return Reply{200, {"Content-Type: text/plain"}, "Fare: " + fare};
    });
    return capture(site.server.url("/app/"), site.archive, {"--render"});
  };
  REQUIRE(capture_with("10").exit() == 0);
  std::map<std::string, bool> changed;
  for (const auto& line : json_lines(capture_with("20").file("changes.jsonl"))) {
    if (line["change"] == "changed") changed[line["url"]] = line.value("rendered", false);
  }
  CHECK(changed == std::map<std::string, bool>{{site.server.url("/app/"), false},
                                               {site.server.url("/app/#/b"), true},
                                               {site.server.url("/widget"), true}});
  CHECK_THAT(sitekeep({"cat", "/app/#/b", "--archive", site.archive}).out, Contains("Fare: 20"));
  CHECK_THAT(sitekeep({"diff", "/app/#/b", "--archive", site.archive}).out, Contains("Fare:"));
}

TEST_CASE("a page sees nothing that another left in its storage") {
  NEED_BROWSER();
  ScriptSite site;
  const auto page = links({"a"}) + ScriptSite::shell(R"(
    for (const box of [localStorage, sessionStorage]) {
      show(`[${box.getItem('n')} ${box.length} `);
      box.setItem('n', 1), box.m = 2, box.key2 = 3, box.removeItem('key2');
      show(`${box.n + box.getItem('m')} ${Object.keys(box)} ${box.key(1)}]`);
    })");
  site.server.serve("/", page);
  site.server.serve("/a", page);
  const auto run = site.render({"--render-tabs", "1"});
  for (const auto* path : {"/", "/a"}) {
    CHECK_THAT(run.bytes(site.dom_key(path)), Contains("[null 0 12 n,m m][null 0 12 n,m m]"));
  }
}

TEST_CASE("a change that only a script shows is found, with screenshots before and after") {
  NEED_BROWSER();
  ScriptSite site;
  const auto page = ScriptSite::shell(
      "fetch('/fare').then(r => r.json()).then(n => show(`<p>A ticket costs ${n} euros`))");
  site.server.serve("/", page);
  site.serve_json("/fare", "10");
  REQUIRE(site.render().exit() == 0);
  site.serve_json("/fare", "12");
  const auto run = site.render();
  const auto changes = json_lines(run.file("changes.jsonl"));
  REQUIRE(changes.size() == 2);
  CHECK(changes[0]["change"] == "changed");
  CHECK(changes[0]["rendered"] == true);
  CHECK_THAT(sitekeep({"diff", "--archive", site.archive}).out, Contains("A ticket costs"));

  site.unpack();
  check_verifies(site.bag);
  check_verifies(site.archive);
  Browser browser;
  browser.open(file_url(site.bag / "index.html"));
  CHECK(browser.evaluate("document.querySelector('#changes ins').innerText") == "12");
  browser.evaluate("document.querySelector('.pictures').scrollIntoView()");
  browser.wait_until(
      "[...document.images].filter(image => image.naturalWidth == 1280).length == 2");
  browser.open(file_url(site.bag / "verify.html"));
  browser.choose("#folder", site.bag);
  browser.wait_until("document.querySelector('#outcome p')");
  CHECK(browser.evaluate("document.querySelectorAll('#problems .head').length") == "0");

  // Without a browser the page is compared by its bytes, which are as they were.
  CHECK(capture(site.server.url(), site.archive).summary["changes"].empty());
}

}  // namespace sitekeep::test
