#pragma once

#include <thread>

#include "common/base/timestamp.hpp"
#include "tests/report/view/viewed_site.hpp"

namespace sitekeep::test {

inline const std::filesystem::path kNpmTools = SITEKEEP_BINARY_DIR "/../build/tools/npm";

#define NEED_NPM_TOOLS()                                            \
  if (!find_program("node") || !exists(kNpmTools / "replay/sw.js")) \
  SKIP("warcio.js and ReplayWeb.page are not installed")

/// A site whose second capture holds a 304, an identical payload, a change, a redirect and a 404.
struct ExportedSite : ViewedSite {
  std::filesystem::path wacz = dir / "site.wacz";
  std::filesystem::path folder = dir / "unpacked";

  ExportedSite() {
    server.serve(
        "/",
        "<title>Home</title><link rel=stylesheet href=old.css><h1>한글 page</h1>"
        "<img src='Red.gif?b=2&a=1'><iframe src=news></iframe><a href=gone>x</a><a href=cut>x</a>",
        "text/html; charset=utf-8");
    server.redirect("/old.css", "/new.css");
    server.serve_raw("/new.css",
                     "HTTP/1.1 200 OK\r\nContent-Type: text/css\r\nTransfer-Encoding: chunked\r\n"
                     "Connection: close\r\n\r\n14\r\nh1{color:rgb(0,0,7)}\r\n0\r\n\r\n");
    server.serve_raw("/cut", "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nhalf");
    server.serve("/Red.gif", kRedGif, "image/gif");
    server.serve("/news", "<p>Old news");
    capture();
    server.serve("/news", "<p>New news");
  }

  /// Replay tools tell a revisit from its original by the second.
  static void wait_for_next_second() {
    for (const auto now = current_time(); current_time() == now;) {
      std::this_thread::sleep_for(std::chrono::milliseconds{20});
    }
  }

  void export_wacz() const {
    const auto result =
        sitekeep({"report", "--archive", archive, "--format", "wacz", "--output", wacz});
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
    REQUIRE(run_process({"unzip", "-q", wacz, "-d", folder}).exit_code == 0);
  }
};

}  // namespace sitekeep::test
