#include "tests/end_to_end/render/script_app.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {

namespace {

/// One rendering of a page whose script makes requests of every kind, allowed and not.
struct RenderedRequests : ScriptSite {
  RenderedRequests() {
    server.serve("/robots.txt", "User-agent: *\nDisallow: /closed", "text/plain");
    server.serve(
        "/shared.js",
        "onconnect = e => fetch('/from-' + 'worker').then(() => e.ports[0].postMessage(1))",
        "text/javascript");
    server.serve("/frame",
                 ScriptSite::shell("fetch('/from-' + 'frame'); show('Framed ' + 'text')"));
    server.serve("/", ScriptSite::shell("const other = '" + unnamed.origin() + R"(';
    fetch('/closed/a'); fetch('/closed/b', {method: 'POST', body: 'x'});
    fetch('/excluded'); fetch('/item', {method: 'DELETE'});
    fetch(other + '/secret'); navigator.sendBeacon('/beacon', 'x');
    new WebSocket(location.origin.replace('http', 'ws') + '/socket');
    new SharedWorker('/shared.js').port.onmessage = () => show('<p id=done>Done');
    show(`<iframe src="/${'frame'}"></iframe>`);
    setTimeout(() => location.href = '/' + 'elsewhere', 600);)"));
    run =
        render({"--exclude", "excluded", "--render-wait-for", "#done, :not(:has(iframe)) > #app"});
    INFO(run.process.err << run.file("manifest.jsonl"));
    unpack();
  }

  [[nodiscard]] std::string reason(std::string_view key) const {
    return run.field(server.url(key), "reason");
  }

  FixtureServer unnamed{{.address = "127.0.0.2"}};
  Captured run;
};

}  // namespace

TEST_CASE("the browser's requests obey robots.txt and --exclude") {
  NEED_BROWSER();
  const auto& site = built_once<RenderedRequests>();
  CHECK(site.reason("/closed/a") == "robots");
  CHECK(site.reason("/closed/b post-2d711642b726b044") == "robots");
  CHECK(site.reason("/excluded") == "excluded");
  for (const char* path : {"/closed/a", "/closed/b", "/excluded"})
    CHECK(site.server.count(path) == 0);
}

TEST_CASE("a script's DELETE, beacon and WebSocket are listed, and not sent") {
  NEED_BROWSER();
  const auto& site = built_once<RenderedRequests>();
  CHECK(site.reason("/item unsent-delete") == "not_capturable");
  CHECK(site.reason("/beacon beacon") == "not_capturable");
  CHECK(site.run.field("ws" + site.server.url("/socket websocket").substr(4), "reason") ==
        "not_capturable");
  for (const char* path : {"/item", "/beacon", "/socket"}) CHECK(site.server.count(path) == 0);
}

TEST_CASE("a script's request to a local address that nobody named is skipped") {
  NEED_BROWSER();
  const auto& site = built_once<RenderedRequests>();
  CHECK(site.run.field(site.unnamed.url("/secret"), "state") == "skipped");
  CHECK(site.unnamed.requests().empty());
}

TEST_CASE("what a worker, a frame or a redirecting script asks for is captured") {
  NEED_BROWSER();
  const auto& site = built_once<RenderedRequests>();
  for (const char* path : {"/from-worker", "/from-frame", "/elsewhere"})
    CHECK(site.server.count(path) == 1);
  CHECK(has(site.run.bytes(site.dom_key("/frame")), "Framed text"));
  CHECK(has(site.run.bytes(site.dom_key("/")), "<p id=\"done\">"));
}

TEST_CASE("a rendered page warns of where it tried to go and what it did not get") {
  NEED_BROWSER();
  const auto& site = built_once<RenderedRequests>();
  CHECK(has(site.run.field(site.dom_key("/"), "warnings"), "tried to go on to"));
  CHECK(has(site.run.field(site.dom_key("/"), "warnings"),
            "did not get " + site.server.url("/closed/a")));
}

TEST_CASE("--render-matching picks pages, and a selector that never matches is a gap") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", links({"app", "plain"}));
  site.server.serve("/plain", "<p>Plain");
  site.server.serve("/app", ScriptSite::shell("show('Drawn ' + 'anyway')"));
  const auto run = capture(
      site.server.url(), site.archive,
      {"--render-matching", "/app$", "--render-wait-for", ".never", "--render-timeout", "5"});
  CHECK(run.exit() == 3);
  CHECK(run.field(site.dom_key("/plain"), "state") == "unlisted");
  CHECK(run.field(site.dom_key("/app"), "reason") == "render_incomplete");
  CHECK(has(run.bytes(site.dom_key("/app")), "Drawn anyway"));
}

TEST_CASE("with --no-render an empty shell gets a warning, and a page with text does not") {
  ScriptSite site;
  site.server.serve("/", links({"app"}) + "<script>count()</script>");
  site.server.serve("/app", ScriptSite::shell(""));
  const auto run = capture(site.server.url(), site.archive, {"--no-render"});
  CHECK(run.exit() == 0);
  CHECK(has(run.summary["warnings"].dump(), "leave out --no-render"));
  CHECK(has(run.field(site.server.url("/app"), "warnings"), "empty shell"));
  CHECK(run.field(site.server.url(), "warnings").empty());
}

TEST_CASE("a missing or broken browser and bad settings are named, and nothing is captured") {
  ScriptSite site;
  site.server.serve("/", "<p>Home");
  const auto refuses = [&](Arguments extra, int exit, std::string_view words,
                           const ProcessOptions& options = {}) {
    const auto run = site.render(std::move(extra), options);
    INFO(run.process.err << run.process.out);
    CHECK(run.exit() == exit);
    CHECK(has(run.process.err + run.process.out, words));
    CHECK(site.server.count("/") == 0);
  };
  refuses({}, 2, "apt-get install chromium", {.env = {{"PATH", site.dir.path()}}});
  refuses({"--browser", site.dir / "none"}, 2, "there is no program");
  refuses({"--browser", "/bin/false"}, 1, "cannot be run as a headless Chromium");
  refuses({"--browser", "/bin/false", "--render-matching", "("}, 2, "not a regular expression");
  NEED_BROWSER();
  refuses({"--render-wait-for", "p[["}, 2, "not a valid CSS selector");
}

TEST_CASE("an unchanged rendering is a revisit, and a change is reported once") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", "<p>Ten euros");
  const auto first = capture(site.server.url(), site.archive, {"--render"});
  const auto second = capture(site.server.url(), site.archive, {"--render"});
  for (const auto& key : {site.dom_key("/"), site.server.url("/ screenshot")}) {
    CHECK(second.field(key, "original") == first.field(key, "record"));
  }
  CHECK(sitekeep({"verify", site.archive}).exit_code == 0);
  CHECK(sitekeep({"report", "--archive", site.archive, "--format", "wacz"}).exit_code == 0);

  site.server.serve("/", "<p>Twelve euros");
  CHECK(has(capture(site.server.url(), site.archive).file("changes.jsonl"), R"("changed")"));
  CHECK_FALSE(has(capture(site.server.url(), site.archive, {"--render"}).file("changes.jsonl"),
                  R"("changed")"));
}

}  // namespace sitekeep::test
