#include "tests/end_to_end/render/script_app.hpp"

namespace sitekeep::test {

TEST_CASE("the browser's requests obey the crawl's rules, and what is not sent is listed") {
  NEED_BROWSER();
  ScriptSite site;
  FixtureServer unnamed{{.address = "127.0.0.2"}};
  site.server.serve("/robots.txt", "User-agent: *\nDisallow: /closed", "text/plain");
  site.server.serve(
      "/shared.js",
      "onconnect = e => fetch('/from-' + 'worker').then(() => e.ports[0].postMessage(1))",
      "text/javascript");
  site.server.serve("/frame",
                    ScriptSite::shell("fetch('/from-' + 'frame'); show('Framed ' + 'text')"));
  site.server.serve("/", ScriptSite::shell("const other = '" + unnamed.origin() + R"(';
    fetch('/closed/a'); fetch('/closed/b', {method: 'POST', body: 'x'});
    fetch('/excluded'); fetch('/item', {method: 'DELETE'});
    fetch(other + '/secret'); navigator.sendBeacon('/beacon', 'x');
    new WebSocket(location.origin.replace('http', 'ws') + '/socket');
    new SharedWorker('/shared.js').port.onmessage = () => show('<p id=done>Done');
    show(`<iframe src="/${'frame'}"></iframe>`);
    setTimeout(() => location.href = '/' + 'elsewhere', 600);)"));
  const auto run = site.render(
      {"--exclude", "excluded", "--render-wait-for", "#done, :not(:has(iframe)) > #app"});
  INFO(run.process.err << run.file("manifest.jsonl"));
  const auto reason = [&](std::string_view key) {
    return run.field(site.server.url(key), "reason");
  };
  CHECK(reason("/closed/a") == "robots");
  CHECK(reason("/closed/b post-2d711642b726b044") == "robots");
  CHECK(reason("/excluded") == "excluded");
  CHECK(reason("/item unsent-delete") == "not_capturable");
  CHECK(reason("/beacon beacon") == "not_capturable");
  CHECK(run.field("ws" + site.server.url("/socket websocket").substr(4), "reason") ==
        "not_capturable");
  CHECK(run.field(unnamed.url("/secret"), "state") == "skipped");
  CHECK(unnamed.requests().empty());
  for (const char* path : {"/closed/a", "/closed/b", "/excluded", "/item", "/beacon", "/socket"}) {
    CHECK(site.server.count(path) == 0);
  }
  for (const char* path : {"/from-worker", "/from-frame", "/elsewhere"})
    CHECK(site.server.count(path) == 1);
  CHECK(has(run.bytes(site.dom_key("/frame")), "Framed text"));
  CHECK(has(run.bytes(site.dom_key("/")), "<p id=\"done\">"));
  CHECK(has(run.field(site.dom_key("/"), "warnings"), "tried to go on to"));
  CHECK(
      has(run.field(site.dom_key("/"), "warnings"), "did not get " + site.server.url("/closed/a")));
  site.unpack();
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
  refuses({"--browser", "/bin/false", "--render-matching", "("}, 2, "no regular expression");
  NEED_BROWSER();
  refuses({"--render-wait-for", "p[["}, 2, "no CSS selector");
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
