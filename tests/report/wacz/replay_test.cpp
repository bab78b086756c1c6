#include <fmt/format.h>

#include "report/wacz/cdxj.hpp"
#include "tests/report/wacz/exported_site.hpp"

namespace sitekeep::test {
namespace {

/// Serves the folder in its argument, with ranges.
constexpr std::string_view kRangeServer = R"(
const fs = require('fs'), root = process.argv[2];
require('http').createServer((request, response) => {
  const path = root + request.url.split('?')[0];
  if (!fs.existsSync(path) || !fs.statSync(path).isFile()) return response.writeHead(404).end();
  let bytes = fs.readFileSync(path);
  const headers = {'Content-Type': path.endsWith('.js') ? 'text/javascript' : 'text/html'};
  const range = /(\d+)-(\d*)/.exec(request.headers.range);
  if (range) {
    const last = Math.min(range[2] || Infinity, bytes.length - 1);
    headers['Content-Range'] = `bytes ${range[1]}-${last}/${bytes.length}`;
    bytes = bytes.subarray(+range[1], last + 1);
  }
  response.writeHead(range ? 206 : 200, {...headers, 'Content-Length': bytes.length}).end(bytes);
}).listen(8000, '127.0.0.1', () => fs.writeFileSync(root + '/ready', ''));)";

constexpr std::string_view kReplayPage =
    R"(<meta charset=utf-8><script src="/ui.js"></script><script>
async function replay(url) {
  // The element gives up on a worker that is slow to start.
  const worker = await navigator.serviceWorker.register('/replay/sw.js?serveIndex=1');
  while (worker.active?.state != 'activated') await new Promise(go => setTimeout(go, 20));
  document.body.innerHTML = `<replay-web-page source="/site.wacz" url="${url}" embed="replayonly">`;
}
function replayed(root = document) {
  for (const element of root.querySelectorAll('*')) {
    const inner = element.shadowRoot ?? element.contentDocument;
    const found = element.getAttribute('src')?.includes('mp_/') ? inner : inner && replayed(inner);
    if (found) return found;
  }
}</script>)";

std::string run_warcio(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), kNpmTools / "node_modules/.bin/warcio");
  const auto result = run_process(arguments);
  INFO(result.err);
  REQUIRE(result.exit_code == 0);
  return result.out;
}

/// The lines of an index, sorted, and in one spelling.
std::string normal_index(const std::string& index) {
  return run_process({"node", "-e", R"(
    console.log(require('fs').readFileSync(0, 'utf8').trim().split('\n').map(line => {
      const f = JSON.parse(line.slice(line.indexOf(' {')));
      return [...line.split(' ', 2), f.url, f.mime ?? 'unk', f.status == 304 ? 200 : f.status,
              f.digest.replace('sha256:', ''), f.offset, f.length, f.filename].join(' ');
    }).sort().join('\n')))"},
                     {.input = index})
      .out;
}

}  // namespace

TEST_CASE("index keys are those of warcio.js") {
  CHECK(report::surt_key("http://www.other.test/A?b=2&a=1") == "test,other)/a?a=1&b=2");
  CHECK(report::surt_key("http://127.0.0.1:18300/?") == "1,0,0,127:18300)/");
  CHECK(report::surt_key("https://www2.wwwx.test/%C3%A9") == "test,wwwx)/%c3%a9");
}

TEST_CASE("the index of a WACZ agrees with warcio's") {
  NEED_NPM_TOOLS();
  const ExportedSite site;
  site.capture();
  site.export_wacz();
  const auto ours = normal_index(read_bytes(site.folder / "indexes/index.cdxj"));
  CHECK_THAT(ours, Catch::Contains("warc/revisit") && Catch::Contains(" 302 ") &&
                       Catch::Contains(" 404 "));
  CHECK_THAT(ours, !Catch::Contains("/cut"));
  CHECK(ours == normal_index(run_warcio({"cdx-index", site.folder / "archive/data.warc.gz"})));
}

TEST_CASE("warcio reads the archive's own WARC, and finds the bytes that were served") {
  NEED_NPM_TOOLS();
  const ExportedSite site;
  const auto warc =
      std::filesystem::directory_iterator{site.archive / "captures"} -> path() / "00000.warc.gz";
  const auto result = run_process({"node", "--input-type=module", "-e", R"(
    import {WARCParser} from 'warcio';
    import {createReadStream} from 'fs';
    for await (const record of new WARCParser(createReadStream(process.argv[1]))) {
      if (record.warcType != 'response') continue;
      process.stdout.write(`[${record.warcTargetURI} `);
      process.stdout.write(await record.readFully(true));
      process.stdout.write(']');
    })",
                                   warc},
                                  {.cwd = kNpmTools});
  CHECK(result.err.empty());
  CHECK_THAT(result.out, Catch::Contains(site.server.url("/Red.gif?b=2&a=1 ") + kRedGif + ']') &&
                             Catch::Contains("/new.css h1{color:rgb(0,0,7)}]") &&
                             Catch::Contains("/news <p>Old news]"));
}

TEST_CASE("a WACZ replays in ReplayWeb.page with the site stopped") {
  NEED_NPM_TOOLS();
  NEED_BROWSER();
  ExportedSite site;
  std::string news = "Old news";
  SECTION("of a second capture, with its revisits") {
    ExportedSite::wait_for_next_second();
    site.capture();
    news = "New news";
  }
  SECTION("of reused pages") { site.capture({"--reuse-cache", site.archive}); }
  site.server.stop();
  site.export_wacz();

  const auto root = site.dir.path().string();
  write_bytes(site.dir / "ui.js", read_bytes(kNpmTools / "replay/ui.js"));
  write_bytes(site.dir / "replay/sw.js", read_bytes(kNpmTools / "replay/sw.js"));
  write_bytes(site.dir / "server.cjs", kRangeServer);
  write_bytes(site.dir / "index.html", kReplayPage);
  Browser browser{fmt::format(
      "node '{0}/server.cjs' '{0}' & while kill -0 $! && [ ! -e '{0}/ready' ]; do sleep 0.05; done",
      root)};
  browser.open("http://127.0.0.1:8000/index.html");
  browser.evaluate("replay('" + site.server.url() + "')");
  browser.wait_until("replayed()?.body.innerText && replayed().readyState == 'complete'");
  INFO(browser.evaluate("replayed().body.innerText"));
  CHECK(browser.evaluate("replayed().querySelector('h1').innerText") == "한글 page");
  CHECK(browser.evaluate("getComputedStyle(replayed().querySelector('h1')).color") ==
        "rgb(0, 0, 7)");
  CHECK(browser.evaluate("replayed().images[0].naturalWidth") == "1");
  CHECK(browser.evaluate("replayed().querySelector('iframe').contentDocument.body.innerText") ==
        news);
}

}  // namespace sitekeep::test
