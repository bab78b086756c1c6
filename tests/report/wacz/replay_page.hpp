#pragma once

#include <fmt/format.h>

#include "tests/report/wacz/exported_site.hpp"

namespace sitekeep::test {

/// Serves the folder in its argument, with ranges.
inline constexpr std::string_view kRangeServer = R"(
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

inline constexpr std::string_view kReplayPage =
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

/// Puts ReplayWeb.page beside the folder's site.wacz, and returns the Browser's prelude.
inline std::string replay_server(const TempDir& folder) {
  write_bytes(folder / "ui.js", read_bytes(kNpmTools / "replay/ui.js"));
  write_bytes(folder / "replay/sw.js", read_bytes(kNpmTools / "replay/sw.js"));
  write_bytes(folder / "server.cjs", kRangeServer);
  write_bytes(folder / "index.html", kReplayPage);
  return fmt::format(
      "node '{0}/server.cjs' '{0}' & while kill -0 $! && [ ! -e '{0}/ready' ]; do sleep 0.05; done",
      folder.path().string());
}

/// Afterwards the script `replayed()` gives the page's document.
inline void replay(Browser& browser, const std::string& url) {
  browser.open("http://127.0.0.1:8000/index.html");
  browser.evaluate("replay('" + url + "')");
  browser.wait_until("replayed()?.body.innerText && replayed().readyState == 'complete'");
}

}  // namespace sitekeep::test
