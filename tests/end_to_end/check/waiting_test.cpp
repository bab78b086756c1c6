#include <thread>

#include "tests/end_to_end/check/checked_site.hpp"

namespace sitekeep::test {
namespace {

/// Keeps every core busy for as long as it lives.
struct BusyCores {
  BusyCores() {
    for (unsigned count = 0; count < 2 * std::thread::hardware_concurrency(); ++count) {
      threads.emplace_back([](const std::stop_token& token) {
        while (!token.stop_requested()) {
        }
      });
    }
  }
  std::vector<std::jthread> threads;
};

/// A list of `rows`, of which `draw(first, count)` shows those in sight.
std::string scrolling_list(int rows, const std::string& draw) {
  return "<!doctype html><meta charset=utf-8><h1>Crossings</h1>"
         "<div id=pane style='height:200px;width:300px;overflow:auto'>"
         "<div id=list style='position:relative;height:" +
         std::to_string(rows * 20) +
         "px'></div></div><script>const rows = " + std::to_string(rows) +
         "; const place = (row, n) => { row.textContent = `Boat ${n} sails.`;"
         "row.style.cssText = `position:absolute;height:20px;top:${n * 20}px`; return row };" +
         draw +
         "const update = () => draw(Math.min(rows - 12, Math.floor(pane.scrollTop / 20)), 12);"
         "pane.addEventListener('scroll', update); update()</script>";
}

constexpr const char* kReplacesRows =
    "const draw = (first, count) => list.replaceChildren(...[...Array(count).keys()].map("
    "n => place(document.createElement('div'), first + n)));";

}  // namespace

TEST_CASE("on a busy machine, a page is awaited until its own work is done") {
  NEED_BROWSER();
  ScriptSite site;
  site.serve_json("/offer",
                  Json{{"text", "EUR 4.50"}, {"filler", std::string(3'000'000, 'x')}}.dump());
  site.server.serve("/late.js", "onmessage = e => setTimeout(() => postMessage(e.data), 300)",
                    "text/javascript");
  const std::map<std::string, std::string> ways{
      {"/body", "done(text)"},
      {"/slices",
       "const {port1, port2} = new MessageChannel(); let left = 80; port1.onmessage = () => {"
       "for (const end = performance.now() + 5; performance.now() < end;);"
       "--left ? port2.postMessage(0) : done(text) }; port2.postMessage(0)"},
      {"/worker", "worker.onmessage = e => done(e.data); worker.postMessage(text)"},
      {"/key",
       "crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveKey']).then("
       "key => crypto.subtle.deriveKey({name: 'PBKDF2', salt: new Uint8Array(8), iterations: 1e6, "
       "hash: 'SHA-256'}, key, {name: 'AES-GCM', length: 128}, false, ['decrypt'])).then("
       "() => done(text))"}};
  std::vector<std::string> paths;
  for (const auto& [path, way] : ways) {
    site.server.serve(
        path,
        ScriptSite::shell("show('Loading…'); const done = text => app.textContent = 'At ' + text;"
                          "const worker = location.pathname == '/worker' && new Worker('/late.js');"
                          "fetch('/offer').then(r => r.json()).then(({text}) => {" +
                          way + "})"));
    paths.push_back(path);
  }
  site.server.serve("/", links(paths));
  const BusyCores load;
  const auto run = site.render();
  for (const auto& path : paths) {
    INFO(path);
    CHECK(has(run.bytes(site.dom_key(path)), "At EUR 4.50"));
  }
}

TEST_CASE("a page that says that it is loading is awaited past a late timer") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", "setTimeout(() => price.textContent = 'EUR ' + 4.5, 2500)");
  site.serve_pages(1, {}, "<p id=price>Loading…</p>");
  CHECK(has(site.night().bytes(site.dom_key("/1")), "EUR 4.5"));
}

TEST_CASE("a page that goes on loading is not called complete") {
  NEED_BROWSER();
  const auto flags = GENERATE(Arguments{}, Arguments{"--render"});
  CheckedSite site;
  site.serve_pages(1, {}, "<p>Loading…</p>");  // Its script is missing.
  CHECK(site.night(flags).summary["verdict"]["code"] == (flags.empty() ? "unchecked" : "gaps"));
}

TEST_CASE("a sample that never comes to rest leaves its kind unchecked") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", "fetch('/sl' + 'ow')");
  site.serve_pages(1);
  site.server.handle_raw("/slow",
                         [](const Request&, Connection& connection) { connection.stall(); });
  CHECK(site.night({"--render-timeout", "3"}).summary["verdict"]["code"] == "unchecked");
}

TEST_CASE("content that one rendering lacks is looked for again before it is reported") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve(
      "/",
      ScriptSite::shell("fetch('/mood').then(r => r.text()).then(mood => {"
                        "const fails = mood == 'shaky' && !document.cookie.includes('tried');"
                        "document.cookie = 'tried=1'; show(fails ? 'Loading…' : 'EUR ' + 4.5)})"));
  site.server.serve("/mood", "sound", "text/plain");
  site.render();
  site.server.serve("/mood", "shaky", "text/plain");
  const auto run = site.render();
  CHECK(has(run.bytes(site.dom_key("/")), "EUR 4.5"));
  CHECK(real_changes(run).empty());
}

TEST_CASE("a list that shows only the rows in sight is kept with all its rows") {
  NEED_BROWSER();
  const std::string draw = GENERATE(
      as<std::string>{}, kReplacesRows,
      // It gives the same twelve elements new texts.
      "for (let n = 0; n < 12; ++n) list.append(document.createElement('div'));"
      "const draw = (first, count) => { for (let n = first; n < first + count; ++n) "
      "place(list.children[n % 12], n) };",
      // It waits until the scrolling has paused.
      "let timer; const draw = (first, count) => { clearTimeout(timer); timer = setTimeout(() => "
      "list.replaceChildren(...[...Array(count).keys()].map("
      "n => place(document.createElement('div'), first + n))), 80) };");
  CheckedSite site;
  site.server.serve("/", scrolling_list(90, draw));
  const auto run = site.night();
  CHECK(run.exit() == 0);
  const auto dom = run.bytes(site.dom_key("/"));
  std::size_t at = 0;
  for (int row = 0; row < 90 && at != std::string::npos; ++row)
    at = dom.find(">Boat " + std::to_string(row) + " sails.", at);
  CHECK(at != std::string::npos);
}

TEST_CASE("such a list is a gap if it is too long to go through") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", scrolling_list(500'000, kReplacesRows));
  const auto run = site.render({"--render-timeout", "4", "--render-scrolls", "5"});
  CHECK(run.exit() == 3);
  CHECK(run.field(site.dom_key("/"), "reason") == "render_incomplete");
}

}  // namespace sitekeep::test
